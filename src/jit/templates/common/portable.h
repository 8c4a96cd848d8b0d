/* Code that is written once for the CPU and for GPUs. It lies in a .def file, within
 * AR_PORTABLE(...), which a template turns into text and a routine of the CPU compiles. It may use
 * INLINE, GLOBAL, the integers of stdint.h and the modes of padding. */
#ifndef AR_JIT_TEMPLATES_COMMON_PORTABLE_H
#define AR_JIT_TEMPLATES_COMMON_PORTABLE_H

#include "jit/templates/common/source.h"

#include <arrayrt/manipulation.h>

/* Its arguments as a string, once macros have been expanded. */
#define AR_QUOTE(...) AR_QUOTE_(__VA_ARGS__)
#define AR_QUOTE_(...) #__VA_ARGS__

/* ar_begin_source, then what such code may use, fold.def, and an argument_list of `fields`. */
ar_text ar_begin_portable(const ar_target *target, int threads, const char *fields);
/* Adds pieces of text, up to a null one. */
void ar_print_pieces(ar_text *out, const char *const *pieces);

#endif
