/* The two forms of a report. They share their keys, so neither can lack what the other has. */
#include "report.h"

#include <inttypes.h>
#include <stdio.h>

/* The length of the character at `text`, or 0 if it is not well-formed UTF-8. */
static int character_length(const unsigned char *text)
{
    static const uint32_t least[] = {0, 0, 0x80, 0x800, 0x10000};
    if (*text < 0x80)
        return 1;
    if (*text < 0xc0 || *text >= 0xf8)
        return 0;
    int length = 2 + (*text >= 0xe0) + (*text >= 0xf0);
    uint32_t code = *text & (0x7fU >> length);
    for (int i = 1; i < length; i++) {
        if ((text[i] & 0xc0) != 0x80)
            return 0;
        code = code << 6 | (text[i] & 0x3fU);
    }
    bool surrogate = code >= 0xd800 && code <= 0xdfff;
    return code < least[length] || code > 0x10ffff || surrogate ? 0 : length;
}

static void write_string(const report *out, const char *text)
{
    fputs(out->json ? "\"" : "", stdout);
    while (*text) {
        unsigned char byte = (unsigned char)*text;
        int length = character_length((const unsigned char *)text);
        if (!length || byte < ' ' || byte == 0x7f)
            printf(out->json ? "\\u%04x" : "\\x%02x", out->json && !length ? 0xfffd : byte);
        else
            printf("%s%.*s", out->json && (byte == '"' || byte == '\\') ? "\\" : "", length, text);
        text += length ? length : 1;
    }
    fputs(out->json ? "\"" : "", stdout);
}

static void start_item(report *out, const char *key)
{
    if (out->json && out->depth)
        printf("%s\n%*s", out->empty ? "" : ",", 2 * out->depth, "");
    else if (!out->json && key && out->depth == 1)
        fputs(out->empty ? "" : "\n", stdout);
    else if (!out->json && key)
        printf("\n%*s", 2 * out->depth - 2, out->empty ? "- " : "");
    if (key)
        printf(out->json ? "\"%s\": " : "%s: ", key);
    out->empty = false;
}

static void open_group(report *out, const char *key, const char *bracket)
{
    start_item(out, key);
    fputs(out->json ? bracket : "", stdout);
    out->depth++;
    out->empty = true;
}

static void close_group(report *out, const char *bracket)
{
    out->depth--;
    if (out->empty)
        fputs(out->json ? bracket : "none", stdout);
    else if (out->json)
        printf("\n%*s%s", 2 * out->depth, "", bracket);
    if (!out->depth)
        putchar('\n');
    out->empty = false;
}

void report_open_record(report *out)
{
    open_group(out, NULL, "{");
}

void report_close_record(report *out)
{
    close_group(out, "}");
}

void report_open_list(report *out, const char *key)
{
    open_group(out, key, "[");
}

void report_close_list(report *out)
{
    close_group(out, "]");
}

void report_text(report *out, const char *key, const char *text)
{
    if (!*text)
        return;
    start_item(out, key);
    write_string(out, text);
}

void report_flag(report *out, const char *key, bool flag)
{
    static const char *const words[2][2] = {{"no", "yes"}, {"false", "true"}};
    start_item(out, key);
    fputs(words[out->json][flag], stdout);
}

void report_number(report *out, const char *key, uint64_t number)
{
    start_item(out, key);
    printf("%" PRIu64, number);
}

void report_bytes(report *out, const char *key, uint64_t bytes)
{
    report_number(out, key, bytes);
    int unit = (bytes >= 1 << 20) + (bytes >= 1 << 30);
    if (!out->json)
        printf(" (%.1f %ciB)", (double)bytes / (1024 << 10 * unit), "KMG"[unit]);
}
