#include "list.h"

#include <stdlib.h>

struct node {
    int value;
    struct node *next;
};

struct list {
    struct node *first;
};

list *list_new(void) { return calloc(1, sizeof(list)); }

void list_push(list *numbers, int value) {
    struct node *node = malloc(sizeof *node);
    *node = (struct node){value, numbers->first};
    numbers->first = node;
}

bool list_pop(list *numbers, int *value) {
    struct node *node = numbers->first;
    if (!node) return false;
    *value = node->value;
    numbers->first = node->next;
    free(node);
    return true;
}

void list_free(list *numbers) {
    int value;
    while (list_pop(numbers, &value)) continue;
    free(numbers);
}
