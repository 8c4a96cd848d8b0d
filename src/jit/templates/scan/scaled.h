/* A running product of floats, with an exponent kept apart so that no node of a scan's tree leaves
 * the range unless the result does. It is a part of arithmetic.h, and uses its T and operate. */
#ifndef AR_JIT_TEMPLATES_SCAN_SCALED_H
#define AR_JIT_TEMPLATES_SCAN_SCALED_H

/* BY_PART is the number whose parts are f(part, y), and SIZE the magnitude of the larger part. */
#if IS_COMPLEX
#define BY_PART(x, f, y) pair(f((x).re, y), f((x).im, y))
#define SIZE(x) (fabs((x).re) > fabs((x).im) ? fabs((x).re) : fabs((x).im))
#else
#define BY_PART(x, f, y) f(x, y)
#define SIZE(x) fabs(x)
#endif

/* 2^e, which must be a normal number. */
#define TWO_TO(e) REAL_OF((real_bits)((e) + MAX_EXPONENT) << FRACTION_BITS)

/* A product's value is 0, not finite, or within this many powers of 2 of 1. That leaves it room to
 * take a few normalised factors unchecked. */
#define SAFE_EXPONENT (MAX_EXPONENT / 5)

typedef struct {
    T value;
    int64_t exponent;
} scaled;

INLINE scaled scaled_of(T value, int64_t exponent)
{
    scaled made = {value, exponent};
    return made;
}

INLINE int is_finite(real part)
{
    return part - part == 0;
}

/* With a value from 1 to 2 in size, unless that is 0, infinite or NaN. */
RARE scaled normalised(scaled x)
{
    int shift;
    if (!is_finite(SIZE(x.value)))
        return x;
    (void)frexp(SIZE(x.value), &shift);
    return scaled_of(BY_PART(x.value, ldexp, 1 - shift), x.exponent + shift - 1);
}

INLINE scaled unchecked_product(scaled a, scaled b)
{
    return scaled_of(operate(a.value, b.value), a.exponent + b.exponent);
}

RARE scaled rescaled_product(scaled a, scaled b)
{
    if (SIZE(a.value) == 0 || SIZE(b.value) == 0)
        return unchecked_product(a, b);
    return unchecked_product(normalised(a), normalised(b));
}

INLINE scaled scaled_product(scaled a, scaled b)
{
    scaled product = unchecked_product(a, b);
    real size = SIZE(product.value);
    if (size > TWO_TO(-SAFE_EXPONENT) && size < TWO_TO(SAFE_EXPONENT))
        return product;
    return rescaled_product(a, b);
}

INLINE real times(real part, real factor)
{
    return part * factor;
}

/* part * 2^exponent, in two steps, of which only the second can round. A factor of 0 spares the
 * processor an underflow, which is slow. */
INLINE real shifted(real part, int exponent)
{
    if (exponent < -MAX_EXPONENT * 3 / 2)
        return is_finite(part) ? part * 0 : part;
    return part * TWO_TO(exponent >> 1) * TWO_TO(exponent - (exponent >> 1));
}

/* The plain value, which overflows or underflows only if the product itself does. */
INLINE T unscaled(scaled x)
{
    const int most = 2 * (MAX_EXPONENT - 1);
    if (x.exponent > -MAX_EXPONENT && x.exponent < MAX_EXPONENT)
        return BY_PART(x.value, times, TWO_TO((int)x.exponent));
    int exponent = x.exponent < -most ? -most : x.exponent > most ? most : (int)x.exponent;
    return BY_PART(x.value, shifted, exponent);
}

#endif
