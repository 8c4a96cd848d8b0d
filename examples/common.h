/* What the examples share: options, giving up on an error, and timing. */
#ifndef EXAMPLES_COMMON_H
#define EXAMPLES_COMMON_H

#include <arrayrt.h>

typedef struct {
    const char *name, *purpose;
    int least_size;
    bool takes_matrix;
} program;

typedef struct {
    int64_t first_size, last_size; /* sizes double from one to the other */
    const char *matrix;            /* null if none was given */
} options;

/* Reads the command line, then selects and prints the device. Exits with 2 on a bad option. */
options start(const program *self, int argc, char **argv);

/* Prints a message and exits. */
_Noreturn void quit(int status, const char *format, ...) __attribute__((format(printf, 2, 3)));
/* Quits with the library's message if a call failed. */
void require(ar_status status);

/* The one element of an array. */
double number(ar_array a);

/* Seconds to record and evaluate work(inputs), once its kernels are compiled. */
double seconds_for(ar_array (*work)(const ar_array *inputs), const ar_array *inputs);

#endif
