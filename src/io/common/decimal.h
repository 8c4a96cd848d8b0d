/* The decimal digits of a float, whatever the locale. Values are finite and positive. A result is
 * correctly rounded, with ties to even, and has no trailing zeros. */
#ifndef AR_IO_COMMON_DECIMAL_H
#define AR_IO_COMMON_DECIMAL_H

#include <arrayrt/types.h>

/* digits * 10^place */
typedef struct {
    uint64_t digits;
    int place;
} ar_decimal;

/* Rounded to so many digits after the point, as "%f" does. At most 19 may be significant. */
ar_decimal ar_decimal_fixed(double value, int decimals);
/* The same with one digit before the point, as "%e" does. */
ar_decimal ar_decimal_scientific(double value, int decimals);
/* The fewest digits that read back as the same value of a float type. */
ar_decimal ar_decimal_shortest(double value, ar_dtype dtype);

/* Writes the digits and a null, at most 21 characters, and gives the number of digits. */
int ar_spell_natural(char *text, uint64_t value);

#endif
