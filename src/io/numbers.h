/* Whole words as numbers, whatever the locale. */
#ifndef AR_IO_NUMBERS_H
#define AR_IO_NUMBERS_H

#include <stdbool.h>
#include <stdint.h>

typedef enum { AR_PARSED, AR_MALFORMED, AR_OUT_OF_RANGE } ar_parse_result;

ar_parse_result ar_parse_unsigned(const char *word, uint64_t *value);
ar_parse_result ar_parse_signed(const char *word, int64_t *value);
/* Correctly rounded. Takes inf, nan and Fortran's D exponent. Too large is out of range, and too
 * small rounds to 0. */
ar_parse_result ar_parse_real(const char *word, double *value);

/* Whether `word` is `lower` in any letter case. */
bool ar_is_word(const char *word, const char *lower);

#endif
