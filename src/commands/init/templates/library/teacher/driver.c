/* Reads `push N` and `pop`, and prints what each pop gives. */
#include <stdio.h>
#include <string.h>

#include "list.h"

int main(void) {
    list *numbers = list_new();
    char command[8];
    int value;
    while (scanf("%7s", command) == 1) {
        if (strcmp(command, "push") == 0 && scanf("%d", &value) == 1) {
            list_push(numbers, value);
        } else if (list_pop(numbers, &value)) {
            printf("%d\n", value);
        } else {
            puts("empty");
        }
    }
    list_free(numbers);
    return 0;
}
