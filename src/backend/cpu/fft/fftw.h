/* A copy of FFTW that is ours alone. FFTW keeps its planner, wisdom and time limit in globals, so a
 * copy shared with the application would let either break the other's plans. It is linked in where
 * there is a static library, and is otherwise opened in a namespace of its own. */
#ifndef AR_BACKEND_CPU_FFT_FFTW_H
#define AR_BACKEND_CPU_FFT_FFTW_H

#include "base/symbols.h"

#include <fftw3.h>

#define AR_FFTW_SYMBOLS(X, prefix)                                                                 \
    X(prefix##version)                                                                             \
    X(prefix##plan_guru64_dft)                                                                     \
    X(prefix##plan_guru64_dft_r2c)                                                                 \
    X(prefix##plan_guru64_dft_c2r)                                                                 \
    X(prefix##execute_dft)                                                                         \
    X(prefix##execute_dft_r2c)                                                                     \
    X(prefix##execute_dft_c2r)                                                                     \
    X(prefix##destroy_plan)                                                                        \
    X(prefix##set_timelimit)                                                                       \
    X(prefix##import_wisdom_from_string)                                                           \
    X(prefix##export_wisdom)

typedef struct {
    struct {
        AR_FFTW_SYMBOLS(AR_MEMBER, fftwf_)
    } f32;
    struct {
        AR_FFTW_SYMBOLS(AR_MEMBER, fftw_)
    } f64;
} ar_fftw_table;

/* Good after ar_open_fftw, which may be called again. */
extern ar_fftw_table ar_fftw;
ar_status ar_open_fftw(ar_error *error);

#endif
