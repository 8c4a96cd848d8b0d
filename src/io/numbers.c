/* Decimal numbers. Nearly all that files hold are converted exactly in 128-bit integers. */
#include "io/numbers.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define WORD_DIGITS 19      /* that always fit 64 bits */
#define WORD_FIVES 27       /* likewise, factors of 5 */
#define DECIDING_DIGITS 768 /* of those that follow, it matters only whether any is not 0 */
#define HUGE_EXPONENT 100000000

__extension__ typedef unsigned __int128 wide;

/* The digits times ten to the exponent. */
typedef struct {
    char digits[DECIDING_DIGITS + 32];
    int count;
    int64_t exponent;
    uint64_t mantissa; /* their value, if there are at most WORD_DIGITS */
} decimal;

static bool is_digit(char c)
{
    return c >= '0' && c <= '9';
}

bool ar_is_word(const char *word, const char *lower)
{
    for (; *lower; word++, lower++)
        if ((*word >= 'A' && *word <= 'Z' ? *word - 'A' + 'a' : *word) != *lower)
            return false;
    return !*word;
}

static const char *skip_sign(const char *word)
{
    return word + (*word == '-' || *word == '+');
}

static ar_parse_result parse_magnitude(const char *word, uint64_t *magnitude)
{
    const char *first = skip_sign(word), *at = first;
    uint64_t sum = 0;
    bool overflow = false;
    for (; is_digit(*at); at++) {
        overflow |= __builtin_mul_overflow(sum, 10, &sum);
        overflow |= __builtin_add_overflow(sum, *at - '0', &sum);
    }
    *magnitude = sum;
    if (at == first || *at)
        return AR_MALFORMED;
    return overflow ? AR_OUT_OF_RANGE : AR_PARSED;
}

ar_parse_result ar_parse_unsigned(const char *word, uint64_t *value)
{
    ar_parse_result result = parse_magnitude(word, value);
    return result == AR_PARSED && *word == '-' && *value ? AR_OUT_OF_RANGE : result;
}

ar_parse_result ar_parse_signed(const char *word, int64_t *value)
{
    uint64_t magnitude;
    ar_parse_result result = parse_magnitude(word, &magnitude);
    bool negative = *word == '-';
    *value = (int64_t)(negative ? 0 - magnitude : magnitude);
    return result == AR_PARSED && magnitude > (uint64_t)INT64_MAX + negative ? AR_OUT_OF_RANGE
                                                                             : result;
}

/* Gives the end of the digits and their point, or null if there is no digit. */
static const char *scan_digits(const char *first, decimal *number)
{
    const char *at = first;
    uint64_t mantissa = 0;
    int count = 0, exponent = 0;
    bool fraction = false, inexact = false;
    for (; is_digit(*at) || (*at == '.' && !fraction); at++) {
        if (*at == '.') {
            fraction = true;
        } else if (count == DECIDING_DIGITS) {
            inexact |= *at != '0';
            exponent += !fraction;
        } else {
            mantissa = 10 * mantissa + (uint64_t)(*at - '0');
            number->digits[count] = *at;
            count += count || *at != '0';
            exponent -= fraction;
        }
    }
    number->digits[count] = '1';
    number->count = count + inexact;
    number->exponent = exponent - inexact;
    number->mantissa = mantissa;
    return at - first > fraction ? at : NULL;
}

static bool scan_exponent(const char *at, decimal *number)
{
    if (!*at)
        return true;
    uint64_t magnitude;
    ar_parse_result result = parse_magnitude(at + 1, &magnitude);
    if (result == AR_OUT_OF_RANGE || magnitude > HUGE_EXPONENT)
        magnitude = HUGE_EXPONENT;
    number->exponent += at[1] == '-' ? -(int64_t)magnitude : (int64_t)magnitude;
    return result != AR_MALFORMED && (*at == 'e' || *at == 'E' || *at == 'd' || *at == 'D');
}

static double power_of_two(int exponent)
{
    uint64_t bits = (uint64_t)(1023 + exponent) << 52;
    double power;
    memcpy(&power, &bits, sizeof power);
    return power;
}

static uint64_t power_of_five(int exponent)
{
    uint64_t power = 1;
    for (uint64_t base = 5; exponent; exponent /= 2, base *= base)
        power *= exponent % 2 ? base : 1;
    return power;
}

/* Rounds once, in the conversion to double. A quotient has at least 64 bits, and its last one says
 * whether there was a remainder. */
static double scale(uint64_t mantissa, int exponent)
{
    uint64_t fives = power_of_five(abs(exponent));
    if (exponent >= 0)
        return (double)((wide)mantissa * fives) * power_of_two(exponent);
    int shift = 64 + __builtin_clzll(mantissa);
    wide dividend = (wide)mantissa << shift, quotient = dividend / fives;
    return (double)(quotient | (quotient * fives != dividend)) * power_of_two(exponent - shift);
}

static double convert(decimal *number)
{
    if (!number->count)
        return 0;
    if (number->count <= WORD_DIGITS && llabs(number->exponent) <= WORD_FIVES)
        return scale(number->mantissa, (int)number->exponent);
    /* Without a decimal point, no locale changes what strtod reads. */
    snprintf(number->digits + number->count, sizeof number->digits - (size_t)number->count, "e%d",
             (int)number->exponent);
    return strtod(number->digits, NULL);
}

ar_parse_result ar_parse_real(const char *word, double *value)
{
    decimal number;
    const char *body = skip_sign(word), *stop = scan_digits(body, &number);
    double magnitude;
    if (stop && scan_exponent(stop, &number))
        magnitude = convert(&number);
    else if (ar_is_word(body, "inf") || ar_is_word(body, "infinity"))
        magnitude = INFINITY;
    else if (ar_is_word(body, "nan"))
        magnitude = NAN;
    else
        return AR_MALFORMED;
    *value = *word == '-' ? -magnitude : magnitude;
    return stop && isinf(magnitude) ? AR_OUT_OF_RANGE : AR_PARSED;
}
