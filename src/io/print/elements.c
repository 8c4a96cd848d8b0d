/* Spelling the elements of an array, so that they have one width and their points line up. */
#include "io/common/decimal.h"
#include "io/print/print.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#define LEAST_PLAIN 1e-4
#define WIDEST_RATIO 1000
#define MOST_PLAIN_IN_ARRAY 1e8

/* A finite float, split at its point. */
typedef struct {
    ar_label whole; /* with the sign */
    ar_label fraction;
    int exponent;
} numeral;

static int length_of(const ar_label *word)
{
    return (int)strlen(word->text);
}

/* The least value that takes an exponent: the type tells apart all whole numbers below it. */
static double plain_limit(ar_dtype dtype)
{
    return dtype == AR_F64 ? 1e16 : dtype == AR_F32 ? 1e6 : dtype == AR_F16 ? 1e3 : 1e2;
}

/* The fewest digits that identify a value, within the style's precision. If `filled`, scientific
 * notation takes the whole precision even where fewer digits would do. */
static ar_decimal digits_of(const ar_float_style *style, double size, bool filled)
{
    if (size == 0)
        return (ar_decimal){0};
    ar_decimal number = ar_decimal_shortest(size, style->dtype);
    if (!style->scientific)
        return -number.place > style->precision ? ar_decimal_fixed(size, style->precision) : number;
    char digits[24];
    int decimals = ar_spell_natural(digits, number.digits) - 1;
    if (decimals == style->precision || (decimals < style->precision && !filled))
        return number;
    return ar_decimal_scientific(size, style->precision);
}

static numeral split(const ar_float_style *style, double value, bool filled)
{
    ar_decimal number = digits_of(style, signbit(value) ? -value : value, filled);
    char digits[24];
    int count = ar_spell_natural(digits, number.digits);
    int first = number.digits ? number.place + count - 1 : 0;
    numeral spelled = {.exponent = style->scientific ? first : 0};
    first -= spelled.exponent;
    char *whole = spelled.whole.text, *fraction = spelled.fraction.text;
    if (signbit(value) || style->with_plus)
        *whole++ = signbit(value) ? '-' : '+';
    int last = filled && style->scientific ? -style->precision : first - count + 1;
    for (int place = first > 0 ? first : 0; place >= 0 || place >= last; place--)
        *(place >= 0 ? whole++ : fraction++) =
            (char)(place <= first && first - place < count ? digits[first - place] : '0');
    return spelled;
}

static ar_label name_of(const ar_float_style *style, double value)
{
    const char *sign = value < 0 ? "-" : style->with_plus ? "+" : "";
    return ar_label_of("%s%s", sign, isnan(value) ? "nan" : "inf");
}

static ar_label exponent_of(const ar_float_style *style, const numeral *spelled)
{
    if (!style->scientific)
        return (ar_label){""};
    return ar_label_of("e%+0*d", style->exponent_digits + 1, spelled->exponent);
}

/* One part of each element. */
typedef struct {
    const void *values;
    ar_dtype dtype;
    int64_t count;
    int part;
} floats;

static double float_at(const floats *list, int64_t i)
{
    return ar_read_element(list->values, list->dtype, i).part[list->part].real;
}

static bool needs_exponents(const floats *list, bool suppress_small)
{
    ar_dtype dtype = ar_dtypes[list->dtype].part;
    double least = INFINITY, most = 0;
    for (int64_t i = 0; i < list->count; i++) {
        double value = float_at(list, i), size = value < 0 ? -value : value;
        if (isfinite(size) && size > 0) {
            least = size < least ? size : least;
            most = size > most ? size : most;
        }
    }
    if (most >= plain_limit(dtype) || most >= MOST_PLAIN_IN_ARRAY)
        return true;
    return !suppress_small && (least < ar_round_to(dtype, LEAST_PLAIN) ||
                               ar_round_to(dtype, most / least) > WIDEST_RATIO);
}

static void widen(int *width, int needed)
{
    *width = needed > *width ? needed : *width;
}

static ar_float_style choose_floats(const floats *list, const ar_print_options *options)
{
    ar_float_style style = {.dtype = ar_dtypes[list->dtype].part,
                            .scientific = needs_exponents(list, options->suppress_small),
                            .with_plus = list->part == 1,
                            .precision = options->precision,
                            .exponent_digits = 2};
    int longest_name = 0;
    for (int64_t i = 0; i < list->count; i++) {
        double value = float_at(list, i);
        if (!isfinite(value)) {
            widen(&longest_name, 3 + (value < 0 || style.with_plus));
            continue;
        }
        numeral spelled = split(&style, value, false);
        widen(&style.left, length_of(&spelled.whole));
        widen(&style.right, length_of(&spelled.fraction));
        widen(&style.exponent_digits, abs(spelled.exponent) >= 100 ? 3 : 2);
    }
    if (style.scientific) {
        style.precision = style.right;
        style.right += 2 + style.exponent_digits;
    }
    widen(&style.left, longest_name - style.right - 1);
    return style;
}

static ar_label spell_float(const ar_float_style *style, double value, const char *unit)
{
    if (!isfinite(value))
        return ar_label_of("%*s%s", style->left + 1 + style->right, name_of(style, value).text,
                           unit);
    numeral spelled = split(style, value, true);
    int spaces = style->scientific ? 0 : style->right - length_of(&spelled.fraction);
    return ar_label_of("%*s.%s%s%s%*s", style->left, spelled.whole.text, spelled.fraction.text,
                       exponent_of(style, &spelled).text, unit, spaces, "");
}

static ar_label spell_whole(ar_dtype dtype, ar_part value, int width)
{
    if (dtype == AR_BOOL)
        return ar_label_of("%*s", width, value.natural ? "True" : "False");
    return ar_dtype_is(dtype, AR_KIND_SIGNED) ? ar_label_of("%*" PRId64, width, value.whole)
                                              : ar_label_of("%*" PRIu64, width, value.natural);
}

ar_style ar_choose_style(const void *values, ar_dtype dtype, int64_t count,
                         const ar_print_options *options)
{
    ar_style style = {.dtype = dtype, .width = dtype == AR_BOOL ? (int)strlen("False") : 0};
    bool inexact = ar_dtype_is(dtype, AR_KINDS_INEXACT);
    for (int part = 0; inexact && part < ar_dtype_parts(dtype); part++)
        style.part[part] = choose_floats(&(floats){values, dtype, count, part}, options);
    for (int64_t i = 0; !inexact && i < count; i++) {
        ar_label word = spell_whole(dtype, ar_read_element(values, dtype, i).part[0], 0);
        widen(&style.width, length_of(&word));
    }
    return style;
}

ar_label ar_spell_element(const ar_style *style, ar_element value)
{
    if (!ar_dtype_is(style->dtype, AR_KINDS_INEXACT))
        return spell_whole(style->dtype, value.part[0], style->width);
    ar_label real = spell_float(&style->part[0], value.part[0].real, "");
    if (ar_dtype_is(style->dtype, AR_KIND_FLOAT))
        return real;
    return ar_label_of("%s%s", real.text,
                       spell_float(&style->part[1], value.part[1].real, "j").text);
}

/* `no_fraction` follows a whole number that has no exponent. */
static ar_label spell_alone(ar_dtype dtype, double value, bool with_plus, const char *no_fraction)
{
    double size = value < 0 ? -value : value;
    ar_float_style style = {.dtype = dtype,
                            .scientific =
                                size >= plain_limit(dtype) || (size > 0 && size < LEAST_PLAIN),
                            .with_plus = with_plus,
                            .precision = AR_MOST_PRECISION,
                            .exponent_digits = 2};
    if (!isfinite(value))
        return name_of(&style, value);
    numeral spelled = split(&style, value, false);
    const char *point = *spelled.fraction.text ? "." : style.scientific ? "" : no_fraction;
    return ar_label_of("%s%s%s%s", spelled.whole.text, point, spelled.fraction.text,
                       exponent_of(&style, &spelled).text);
}

ar_label ar_spell_scalar(ar_dtype dtype, ar_element value)
{
    ar_dtype part = ar_dtypes[dtype].part;
    if (!ar_dtype_is(dtype, AR_KINDS_INEXACT))
        return spell_whole(dtype, value.part[0], 0);
    if (ar_dtype_is(dtype, AR_KIND_FLOAT))
        return spell_alone(part, value.part[0].real, false, ".0");
    if (!value.part[0].natural)
        return ar_label_of("%sj", spell_alone(part, value.part[1].real, false, "").text);
    return ar_label_of("(%s%sj)", spell_alone(part, value.part[0].real, false, "").text,
                       spell_alone(part, value.part[1].real, true, "").text);
}
