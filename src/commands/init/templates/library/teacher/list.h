#ifndef LIST_H
#define LIST_H

#include <stdbool.h>

typedef struct list list;

list *list_new(void);
void list_push(list *numbers, int value);
/* Takes out the value that was pushed last. Returns false if there is none. */
bool list_pop(list *numbers, int *value);
/* Frees the list, with whatever is still in it. */
void list_free(list *numbers);

#endif
