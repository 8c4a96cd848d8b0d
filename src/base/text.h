/* Text that grows, which generated source is built with, and short labels for names and messages.
 */
#ifndef AR_BASE_TEXT_H
#define AR_BASE_TEXT_H

#include "base/error.h"

/* Starts as {0}. A failed allocation is remembered, so writers check once, at the end. */
typedef struct {
    char *data;
    int length, capacity;
    int depth; /* of braces, for ar_text_line */
    bool failed;
    struct ar_fragment *fragments;
} ar_text;

void ar_text_add(ar_text *text, const char *format, ...) AR_PRINTF(2);

/* Adds a line of C, indented by the braces that begin and end lines. */
void ar_text_line(ar_text *text, const char *format, ...) AR_PRINTF(2);

/* Formats a string of any length, such as an expression, to be added later. It lasts until the text
 * is finished. If memory runs out, it is empty and the text has failed. */
const char *ar_text_fragment(ar_text *text, const char *format, ...) AR_PRINTF(2);

/* Hands over the string, to be released with free(). Null if memory ran out. */
char *ar_text_finish(ar_text *text);

/* A short string by value: a name, a number or a part of a message. Generated source takes from one
 * only single names and numbers of its own making, which always fit. */
typedef struct {
    char text[120];
} ar_label;

/* What is too long is cut, and then ends in "...". */
ar_label ar_label_of(const char *format, ...) AR_PRINTF(1);

/* A bounded copy that always ends in a null. */
void ar_copy_string(char *to, size_t capacity, const char *from);

/* Adds an item to a bounded list that semicolons separate, unless it is there. */
void ar_list_once(char *list, size_t capacity, const char *item);

/* Writes the usual 36 characters and a null. */
void ar_format_uuid(char *text, const void *sixteen_bytes);

#endif
