#include "base/text.h"

#include "base/util.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

struct ar_fragment {
    struct ar_fragment *next;
    char text[];
};

static void add(ar_text *text, const char *format, va_list arguments)
{
    int needed = 256;
    while (!text->failed) {
        text->failed = !AR_RESERVE(text->data, text->capacity, (int64_t)text->length + needed + 1);
        if (text->failed)
            return;
        int room = text->capacity - text->length;
        va_list copy;
        va_copy(copy, arguments);
        needed = vsnprintf(text->data + text->length, (size_t)room, format, copy);
        va_end(copy);
        text->failed = needed < 0;
        if (!text->failed && needed < room) {
            text->length += needed;
            return;
        }
    }
}

void ar_text_add(ar_text *text, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    add(text, format, arguments);
    va_end(arguments);
}

void ar_text_line(ar_text *text, const char *format, ...)
{
    text->depth -= format[0] == '}';
    ar_text_add(text, "%*s", 2 * text->depth, "");
    va_list arguments;
    va_start(arguments, format);
    add(text, format, arguments);
    va_end(arguments);
    text->depth += !text->failed && text->length && text->data[text->length - 1] == '{';
    ar_text_add(text, "\n");
}

const char *ar_text_fragment(ar_text *text, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    int length = vsnprintf(NULL, 0, format, arguments);
    va_end(arguments);
    struct ar_fragment *fragment =
        length < 0 ? NULL : malloc(sizeof *fragment + (size_t)length + 1);
    if (!fragment) {
        text->failed = true;
        return "";
    }
    va_start(arguments, format);
    vsnprintf(fragment->text, (size_t)length + 1, format, arguments);
    va_end(arguments);
    fragment->next = text->fragments;
    text->fragments = fragment;
    return fragment->text;
}

char *ar_text_finish(ar_text *text)
{
    while (text->fragments) {
        struct ar_fragment *next = text->fragments->next;
        free(text->fragments);
        text->fragments = next;
    }
    ar_text_add(text, "%s", "");
    char *data = text->data;
    if (text->failed) {
        free(data);
        data = NULL;
    }
    *text = (ar_text){0};
    return data;
}

ar_label ar_label_of(const char *format, ...)
{
    ar_label label;
    va_list arguments;
    va_start(arguments, format);
    int length = vsnprintf(label.text, sizeof label.text, format, arguments);
    va_end(arguments);
    if (length >= (int)sizeof label.text)
        memcpy(label.text + sizeof label.text - sizeof "...", "...", sizeof "...");
    return label;
}

void ar_copy_string(char *to, size_t capacity, const char *from)
{
    size_t length = strnlen(from, capacity - 1);
    memcpy(to, from, length);
    to[length] = '\0';
}

void ar_list_once(char *list, size_t capacity, const char *item)
{
    size_t used = strlen(list);
    if (!strstr(list, item))
        snprintf(list + used, capacity - used, "%s%s", used ? "; " : "", item);
}

void ar_format_uuid(char *text, const void *sixteen_bytes)
{
    const unsigned char *bytes = sixteen_bytes;
    for (int i = 0; i < 16; i++)
        text += snprintf(text, 4, "%s%02x", i >= 4 && i <= 10 && i % 2 == 0 ? "-" : "", bytes[i]);
}
