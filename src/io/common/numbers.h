/* Numbers in text, whatever the locale. */
#ifndef AR_IO_COMMON_NUMBERS_H
#define AR_IO_COMMON_NUMBERS_H

#include <stdbool.h>
#include <stdint.h>

typedef enum { AR_PARSED, AR_MALFORMED, AR_OUT_OF_RANGE } ar_parse_result;

static inline bool ar_is_digit(char c)
{
    return c >= '0' && c <= '9';
}

/* Appends a run of digits to `sum`, which wraps, and gives the run's end. */
static inline const char *ar_scan_digits(const char *at, uint64_t *sum)
{
    uint64_t value = *sum;
    for (uint64_t digit; (digit = (uint64_t)(unsigned char)*at - '0') < 10; at++)
        value = 10 * value + digit;
    *sum = value;
    return at;
}

/* Reads the decimal number that the text begins with, and gives its end; or null if there is none.
 * Correctly rounded, to infinity or 0 if need be. */
const char *ar_scan_real(const char *text, double *value);

/* These take whole words. */
ar_parse_result ar_parse_unsigned(const char *word, uint64_t *value);
ar_parse_result ar_parse_signed(const char *word, int64_t *value);
/* Also inf, nan and Fortran's D exponent. A number that rounds to infinity is out of range. The
 * word is changed meanwhile, and put back. */
ar_parse_result ar_parse_real(char *word, double *value);

/* Whether `word` is `lower` in any letter case. */
bool ar_is_word(const char *word, const char *lower);

#endif
