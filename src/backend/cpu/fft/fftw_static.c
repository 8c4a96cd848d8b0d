/* FFTW where it is linked into the plugin. */
#include "backend/cpu/fft/fftw.h"

#define ADDRESS(name) &(name),

ar_fftw_table ar_fftw = {{AR_FFTW_SYMBOLS(ADDRESS, fftwf_)}, {AR_FFTW_SYMBOLS(ADDRESS, fftw_)}};

ar_status ar_open_fftw(ar_error *error)
{
    (void)error;
    return AR_OK;
}
