/* The panels and the folded axes of a CPU kernel (jit/schedule/cpu_panels.c). Panel<access> is an
 * array of vectors that lives for one trip of the vector loop. A tail does without. */
#ifndef AR_JIT_EMIT_CPU_PANELS_H
#define AR_JIT_EMIT_CPU_PANELS_H

#include "jit/emit/cpu/writer.h"

void ar_cpu_print_panel_helpers(const ar_cpu_writer *writer);
/* Declares the panels, fills those that are loaded, and opens the loops of the folded axes. */
void ar_cpu_open_trip(const ar_cpu_writer *writer);
/* Closes those loops, and empties the panels that are stored. */
void ar_cpu_close_trip(const ar_cpu_writer *writer);

bool ar_cpu_is_in_panel(const ar_cpu_writer *writer, int access);
/* The vector of a panel that holds one part of the element that an access is at. */
void ar_cpu_print_panel_vector(const ar_cpu_writer *writer, int access, int part);

/* Opens a loop along an axis whose extent is a literal, and unrolls it if the kernel is small. */
void ar_cpu_print_known_loop(const ar_cpu_writer *writer, int axis);

#endif
