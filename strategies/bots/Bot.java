// A Battleship bot that shoots and hides its own fleet. Check it with:
//
//     battleship check-bot .
//
// Start from here: `shoot` and `place` are the two methods to improve.
// Print only shots and fleets to System.out. Use System.err for anything else.

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;

public class Bot {
    static int width;
    static int height;
    static List<Integer> fleet = new ArrayList<>();
    static boolean mayTouch;
    static boolean lettersAreColumns;
    static int firstNumber = 1;
    /** The answer at each cell, such as "miss" or "hit", or null if it has not been shot. */
    static String[][] answers;
    static Random random;

    static String spell(int row, int column) {
        int letter = lettersAreColumns ? column : row;
        int number = lettersAreColumns ? row : column;
        return (char) ('A' + letter) + Integer.toString(number + firstNumber);
    }

    static boolean isHit(int row, int column) {
        boolean isOnBoard = 0 <= row && row < height && 0 <= column && column < width;
        return isOnBoard && answers[row][column] != null && answers[row][column].startsWith("hit");
    }

    /** Fires beside a hit, or else on a dark square of a chessboard. */
    static String shoot() {
        String best = null;
        int bestScore = -1;
        for (int row = 0; row < height; row++) {
            for (int column = 0; column < width; column++) {
                if (answers[row][column] != null) continue;
                int score = random.nextInt(100) + 100 * ((row + column) % 2);
                if (isHit(row - 1, column) || isHit(row + 1, column)) score += 200;
                if (isHit(row, column - 1) || isHit(row, column + 1)) score += 200;
                if (score > bestScore) {
                    best = spell(row, column);
                    bestScore = score;
                }
            }
        }
        return best;
    }

    static class Ship {
        int top;
        int left;
        int bottom;
        int right;

        boolean clashesWith(Ship other) {
            int gap = mayTouch ? 0 : 1;
            return top <= other.bottom + gap && other.top <= bottom + gap
                    && left <= other.right + gap && other.left <= right + gap;
        }
    }

    /** Places the ships at random, and starts over if one finds no room. */
    static String place() {
        List<Ship> ships = new ArrayList<>();
        for (int tries = 1; ships.size() < fleet.size(); tries++) {
            if (tries % 10000 == 0) ships.clear();
            int length = fleet.get(ships.size());
            boolean isDown = random.nextBoolean();
            Ship ship = new Ship();
            ship.top = random.nextInt(height);
            ship.left = random.nextInt(width);
            ship.bottom = ship.top + (isDown ? length - 1 : 0);
            ship.right = ship.left + (isDown ? 0 : length - 1);
            boolean isOnBoard = ship.bottom < height && ship.right < width;
            if (isOnBoard && ships.stream().noneMatch(ship::clashesWith)) ships.add(ship);
        }
        List<String> names = new ArrayList<>();
        for (Ship ship : ships) {
            names.add(spell(ship.top, ship.left) + "-" + spell(ship.bottom, ship.right));
        }
        return String.join(" ", names);
    }

    /** Reads a setting such as size=10x10. */
    static void readRule(String setting) {
        String[] parts = setting.split("[=x,]");
        if (setting.startsWith("size=")) {
            width = Integer.parseInt(parts[1]);
            height = Integer.parseInt(parts[2]);
        } else if (setting.startsWith("fleet=")) {
            for (int i = 1; i < parts.length; i++) fleet.add(Integer.parseInt(parts[i]));
        } else if (setting.startsWith("touch=")) {
            mayTouch = parts[1].equals("yes");
        } else if (setting.startsWith("letters=")) {
            lettersAreColumns = parts[1].equals("columns");
        } else if (setting.startsWith("first=")) {
            firstNumber = Integer.parseInt(parts[1]);
        }
    }

    // After each game come the lines their-fleet, their-shots and result, which a bot may learn from.
    public static void main(String[] arguments) throws IOException {
        BufferedReader input = new BufferedReader(new InputStreamReader(System.in));
        for (String line = input.readLine(); line != null; line = input.readLine()) {
            String[] words = line.split(" ");
            if (words[0].equals("battleship")) {
                for (String setting : words) readRule(setting);
            } else if (words[0].equals("game")) {
                random = new Random(Long.parseLong(words[1]));
                answers = new String[height][width];
            } else if (words[0].equals("place")) {
                System.out.println(place());
            } else if (words[0].equals("shoot")) {
                System.out.println(shoot());
            } else if (words[0].equals("answer")) {
                int letter = words[1].charAt(0) - 'A';
                int number = Integer.parseInt(words[1].substring(1)) - firstNumber;
                int row = lettersAreColumns ? number : letter;
                int column = lettersAreColumns ? letter : number;
                answers[row][column] = words[2];
            }
        }
    }
}
