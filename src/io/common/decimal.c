/* snprintf and strtod do the conversions. The locale changes only their decimal point, which is
 * skipped in what snprintf writes and left out of what strtod reads. */
#include "io/common/decimal.h"

#include "io/common/host.h"
#include "io/common/numbers.h"

#include <float.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define MOST_DIGITS 19 /* that always fit 64 bits */

static ar_decimal convert(double value, int decimals, bool scientific)
{
    char text[128];
    snprintf(text, sizeof text, scientific ? "%.*e" : "%.*f", decimals, value);
    ar_decimal number = {0, -decimals};
    const char *at = text;
    for (; *at && *at != 'e'; at++)
        if (ar_is_digit(*at))
            number.digits = 10 * number.digits + (uint64_t)(*at - '0');
    if (*at)
        number.place += (int)strtol(at + 1, NULL, 10);
    return number;
}

static double value_of(ar_decimal number)
{
    char text[48];
    char *at = stpcpy(text + ar_spell_natural(text, number.digits), number.place < 0 ? "e-" : "e");
    ar_spell_natural(at, (uint64_t)abs(number.place));
    return strtod(text, NULL);
}

static ar_decimal without_zeros(ar_decimal number)
{
    for (; number.digits && number.digits % 10 == 0; number.digits /= 10)
        number.place++;
    return number;
}

ar_decimal ar_decimal_fixed(double value, int decimals)
{
    return without_zeros(convert(value, decimals, false));
}

ar_decimal ar_decimal_scientific(double value, int decimals)
{
    return without_zeros(convert(value, decimals, true));
}

/* Rounds a value to `count` digits, given its first MOST_DIGITS. That saves a slow snprintf, except
 * where the dropped digits look like a tie, which only the value itself can decide. */
static ar_decimal shorten(double value, ar_decimal longest, int count)
{
    uint64_t unit = 1;
    for (int i = count; i < MOST_DIGITS; i++)
        unit *= 10;
    uint64_t dropped = longest.digits % unit;
    if (count && dropped == unit / 2)
        return convert(value, count - 1, true);
    return (ar_decimal){longest.digits / unit + (dropped > unit / 2),
                        longest.place + MOST_DIGITS - count};
}

ar_decimal ar_decimal_shortest(double value, ar_dtype dtype)
{
    ar_decimal longest = convert(value, MOST_DIGITS - 1, true);
    /* Floats lie twice as far apart above a power of two as below it, so there the decimal above
     * may read back where the nearest does not. */
    int exponent, tries = frexp(value, &exponent) == 0.5 ? 2 : 1;
    /* A normal double keeps any 15 digits, so a shorter spelling shows as trailing zeros. */
    for (int count = dtype == AR_F64 && value >= DBL_MIN ? DBL_DIG : 0;; count++) {
        ar_decimal number = shorten(value, longest, count);
        for (int i = 0; i < tries; i++, number.digits++)
            if (count == DBL_DECIMAL_DIG || ar_round_to(dtype, value_of(number)) == value)
                return without_zeros(number);
    }
}

int ar_spell_natural(char *text, uint64_t value)
{
    char digits[20];
    int count = 0;
    do
        digits[sizeof digits - (size_t)++count] = (char)('0' + value % 10);
    while (value /= 10);
    memcpy(text, digits + sizeof digits - count, (size_t)count);
    text[count] = '\0';
    return count;
}
