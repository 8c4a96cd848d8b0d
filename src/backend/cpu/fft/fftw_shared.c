/* FFTW from its shared libraries, opened in a namespace of their own. */
#include "backend/cpu/fft/fftw.h"

#include <dlfcn.h>

ar_fftw_table ar_fftw;

/* From where the build found it, or else from the loader's path. */
static ar_status load(const char *path, const char *soname, const char *const *names, void *table,
                      ar_error *error)
{
    static Lmid_t space = LM_ID_NEWLM;
    void *library = dlmopen(space, path, RTLD_NOW);
    if (!library)
        library = dlmopen(space, soname, RTLD_NOW);
    if (!library || dlinfo(library, RTLD_DI_LMID, &space) != 0)
        return AR_FAIL(error, AR_ERR_BACKEND, "an FFT needs FFTW: %s", dlerror());
    return ar_bind_symbols(library, names, table, error);
}

#define LOAD(soname, prefix, table)                                                                \
    load(AR_FFTW_FOLDER "/" soname, soname,                                                        \
         (const char *const[]){AR_FFTW_SYMBOLS(AR_SYMBOL, prefix) NULL}, table, error)

ar_status ar_open_fftw(ar_error *error)
{
    static bool is_open;
    if (is_open)
        return AR_OK;
    AR_TRY(LOAD("libfftw3f.so.3", fftwf_, &ar_fftw.f32));
    AR_TRY(LOAD("libfftw3.so.3", fftw_, &ar_fftw.f64));
    is_open = true;
    return AR_OK;
}
