/* A Battleship bot that shoots and hides its own fleet. Check it with:
 *
 *     battleship check-bot .
 *
 * Start from here: `shoot` and `place` are the two functions to improve.
 * Print only shots and fleets to stdout. Use stderr for anything else.
 */
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_SIDE = 26, MAX_SHIPS = 32 };
typedef enum { UNSHOT, MISS, HIT, SUNK } Mark;
typedef struct {
    int top, left, bottom, right;
} Ship;

static int width;
static int height;
static int fleet[MAX_SHIPS];
static int fleet_size;
static bool may_touch;
static bool letters_are_columns;
static int first_number;
static Mark marks[MAX_SIDE][MAX_SIDE];
static uint64_t random_state;

/* A random number from 0 up to `bound`. Unlike rand(), it is the same on every system. */
static int random_below(int bound) {
    random_state = random_state * 6364136223846793005u + 1442695040888963407u;
    return (int)(random_state >> 33) % bound;
}

/* Prints a cell's name, and then one more character. */
static void print_cell(int row, int column, char after) {
    int letter = letters_are_columns ? column : row;
    int number = letters_are_columns ? row : column;
    printf("%c%d%c", 'A' + letter, number + first_number, after);
}

static void record(char letter, int number, Mark mark) {
    if (letters_are_columns) {
        marks[number - first_number][letter - 'A'] = mark;
    } else {
        marks[letter - 'A'][number - first_number] = mark;
    }
}

static bool is_hit(int row, int column) {
    return 0 <= row && row < height && 0 <= column && column < width && marks[row][column] == HIT;
}

/* Fires beside a hit, or else on a dark square of a chessboard. */
static void shoot(void) {
    int best_row = 0;
    int best_column = 0;
    int best_score = -1;
    for (int row = 0; row < height; row++) {
        for (int column = 0; column < width; column++) {
            if (marks[row][column] != UNSHOT) continue;
            int score = random_below(100) + 100 * ((row + column) % 2);
            if (is_hit(row - 1, column) || is_hit(row + 1, column)) score += 200;
            if (is_hit(row, column - 1) || is_hit(row, column + 1)) score += 200;
            if (score > best_score) {
                best_row = row;
                best_column = column;
                best_score = score;
            }
        }
    }
    print_cell(best_row, best_column, '\n');
}

static bool clash(Ship one, Ship other) {
    int gap = may_touch ? 0 : 1;
    return one.top <= other.bottom + gap && other.top <= one.bottom + gap &&
           one.left <= other.right + gap && other.left <= one.right + gap;
}

/* Places the ships at random, and starts over if one finds no room. */
static void place(void) {
    Ship ships[MAX_SHIPS];
    int placed = 0;
    for (int tries = 1; placed < fleet_size; tries++) {
        if (tries % 10000 == 0) placed = 0;
        bool is_down = random_below(2);
        Ship ship;
        ship.top = random_below(height);
        ship.left = random_below(width);
        ship.bottom = ship.top + (is_down ? fleet[placed] - 1 : 0);
        ship.right = ship.left + (is_down ? 0 : fleet[placed] - 1);
        bool fits = ship.bottom < height && ship.right < width;
        for (int i = 0; i < placed; i++) fits = fits && !clash(ship, ships[i]);
        if (fits) ships[placed++] = ship;
    }
    for (int i = 0; i < placed; i++) {
        print_cell(ships[i].top, ships[i].left, '-');
        print_cell(ships[i].bottom, ships[i].right, ' ');
    }
    printf("\n");
}

/* Reads a line such as: battleship 1 size=10x10 fleet=5,4,3,3,2 touch=yes announce=sunk */
static void read_rules(char *line) {
    sscanf(strstr(line, "size="), "size=%dx%d", &width, &height);
    may_touch = strstr(line, "touch=yes") != NULL;
    letters_are_columns = strstr(line, "letters=columns") != NULL;
    first_number = strstr(line, "first=0") ? 0 : 1;
    char *separator = strchr(strstr(line, "fleet="), '=');
    while (*separator == '=' || *separator == ',') {
        fleet[fleet_size++] = (int)strtol(separator + 1, &separator, 10);
    }
}

/* After each game come the lines their-fleet, their-shots and result, which a bot may learn from. */
int main(void) {
    char line[4096];
    while (fgets(line, sizeof line, stdin)) {
        char letter;
        int number;
        char answer;
        if (strncmp(line, "battleship ", 11) == 0) {
            read_rules(line);
        } else if (strncmp(line, "game ", 5) == 0) {
            random_state = strtoull(line + 5, NULL, 10);
            memset(marks, 0, sizeof marks);
        } else if (strcmp(line, "place\n") == 0) {
            place();
        } else if (strcmp(line, "shoot\n") == 0) {
            shoot();
        } else if (sscanf(line, "answer %c%d %c", &letter, &number, &answer) == 3) {
            record(letter, number, answer == 'm' ? MISS : answer == 'h' ? HIT : SUNK);
        }
        /* Without this, a reply would wait in a buffer. */
        fflush(stdout);
    }
    return 0;
}
