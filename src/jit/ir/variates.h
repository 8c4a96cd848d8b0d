/* Draws that loop for each element, as rejection does. A VARIATE is an elementwise function of a
 * key, which is 64 bits of a Philox stream, and of up to three parameters of one float type. So it
 * fuses like any other op, and an element's value does not depend on how it is read.
 *
 * variates.kernel defines the functions. The interpreter compiles that file and the emitters print
 * it. Each ends on any input, since a kernel may also call it for points that it then leaves out.
 */
#ifndef AR_JIT_IR_VARIATES_H
#define AR_JIT_IR_VARIATES_H

/* X(its constant, its function, the type of its result) */
#define AR_VARIATES(X)                                                                             \
    X(GAMMA, gamma, real)                                                                          \
    X(VON_MISES, von_mises, real)                                                                  \
    X(POISSON, poisson, i64)                                                                       \
    X(BINOMIAL, binomial, i64)                                                                     \
    X(HYPERGEOMETRIC, hypergeometric, i64)                                                         \
    X(ZIPF, zipf, i64)

#define AR_VARIATE_CONSTANT(constant, function, result) AR_VARIATE_##constant,
typedef enum { AR_VARIATES(AR_VARIATE_CONSTANT) AR_VARIATE_COUNT } ar_variate;

#endif
