/* A bot in C that fires at every cell in reading order.
 *
 *     cc -O2 -o sweep sweep.c
 *     battleship check-bot exec:./sweep
 */
#include <stdio.h>
#include <string.h>

int main(void) {
    char line[256], shot[26][26] = {{0}}, row;
    int width = 1, column, next = 0;

    while (fgets(line, sizeof line, stdin)) {
        if (strcmp(line, "shoot\n") == 0) {
            while (shot[next / width][next % width]) next++;
            printf("%c%d\n", 'A' + next / width, next % width + 1);
            fflush(stdout);
        } else if (sscanf(line, "answer %c%d", &row, &column) == 2) {
            shot[row - 'A'][column - 1] = 1;
        } else if (strncmp(line, "game ", 5) == 0) {
            memset(shot, 0, sizeof shot);
            next = 0;
        } else {
            sscanf(line, "battleship 1 size=%d", &width);
        }
    }
    return 0;
}
