/* Moving an FFT's data between a matrix and contiguous lines, in one precision. */
#ifndef AR_BACKEND_CPU_FFT_MOVES_H
#define AR_BACKEND_CPU_FFT_MOVES_H

#include <stdint.h>

/* Neighbouring columns of a matrix, and the lines that hold them. Pitches are in bytes. */
typedef struct {
    char *matrix; /* at the first of the columns */
    int64_t rows, row_pitch;
    int64_t columns;
    char *lines;
    int64_t line_pitch;
} ar_strip;

/* Power e of a root of unity is coarse[e >> shift] * fine[e % 2^shift]. */
typedef struct {
    double (*coarse)[2], (*fine)[2];
    int shift;
} ar_roots;

typedef struct {
    /* Each complex column to a line, and back. */
    void (*gather)(ar_strip strip);
    void (*scatter)(ar_strip strip);
    /* Each real column to a real line, and back. */
    void (*gather_real)(ar_strip strip);
    void (*scatter_real)(ar_strip strip);
    /* Each real column to a complex line. */
    void (*gather_widened)(ar_strip strip);
    /* Each two real columns to the parts of one line. An odd one out is paired with zeros. */
    void (*gather_pairs)(ar_strip strip);
    /* Parts the spectra of such pairs, into rows 0 to rows / 2 of complex columns. */
    void (*scatter_pairs)(ar_strip strip);
    /* to[length - j] = conj(from[j]) for j from 1 to `count`. */
    void (*mirror)(void *to, const void *from, int64_t length, int64_t count);
    /* *to = conj(*from) */
    void (*conjugate)(void *to, const void *from);
    /* to[j] = from[j] * root(j * step) */
    void (*twiddle)(void *to, const void *from, int64_t length, const ar_roots *roots,
                    int64_t step);
} ar_fft_moves;

extern const ar_fft_moves ar_fft_moves_float, ar_fft_moves_double;

#endif
