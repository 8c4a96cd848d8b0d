/* Writes one tree of named values to standard output, as indented text or as JSON. */
#ifndef AR_CLI_REPORT_H
#define AR_CLI_REPORT_H

#include <stdbool.h>
#include <stdint.h>

typedef struct {
    bool json;
    int depth;
    bool empty; /* nothing has been written in the innermost list or record */
} report;

void report_open_record(report *out);
void report_close_record(report *out);
void report_open_list(report *out, const char *key);
void report_close_list(report *out);

/* An empty text is left out. */
void report_text(report *out, const char *key, const char *text);
void report_flag(report *out, const char *key, bool flag);
void report_number(report *out, const char *key, uint64_t number);
void report_bytes(report *out, const char *key, uint64_t bytes);

#endif
