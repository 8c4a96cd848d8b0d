/* bench_floor: what the hardware allows, in the rows of bench_suite. */
#include "floor.h"

#include <getopt.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <strings.h>

static const char help[] =
    "usage: bench_floor [--backend cpu|cuda] [--device N]\n\n"
    "Times the floors without arrayrt, and prints them as bench_suite prints its rows.\n"
    "  memcpy        a copy of the size of bench_suite's copy row; its GB/s go to stderr\n"
    "  bare_launch   on cuda, the launch of an empty kernel\n\n"
    "The default backend is cpu, on all the cores that the process may use.\n";

bool measure_floor(const char *name, size_t bytes, batch_function *batch, void *state)
{
    double first = time_batch(batch, state, 1);
    double seconds = first < 0 ? -1 : time_steady(batch, state);
    if (seconds < 0)
        return false;
    print_row(name, "floor", seconds, first);
    if (bytes > 0)
        print_bandwidth(name, bytes, seconds);
    return true;
}

static int refuse(const char *text, const char *cause)
{
    fprintf(stderr, "bench_floor: '%s' %s\n", text, cause);
    return 2;
}

int main(int argc, char **argv)
{
    static const struct option known[] = {{"backend", required_argument, NULL, 'b'},
                                          {"device", required_argument, NULL, 'd'},
                                          {"help", no_argument, NULL, 'h'},
                                          {0}};
    const char *backend = "cpu", *device_text = "0";
    for (int letter; (letter = getopt_long(argc, argv, "h", known, NULL)) != -1;) {
        if (letter == 'b') {
            backend = optarg;
        } else if (letter == 'd') {
            device_text = optarg;
        } else {
            fputs(help, letter == 'h' ? stdout : stderr);
            return letter == 'h' ? 0 : 2;
        }
    }
    if (optind < argc)
        return refuse(argv[optind], "is not an option");
    char *end;
    long device = strtol(device_text, &end, 10);
    if (end == device_text || *end || device < 0 || device > INT_MAX)
        return refuse(device_text, "is not a device number");
    if (strcasecmp(backend, "cuda") == 0)
        return measure_cuda_floors((int)device) ? 0 : 1;
    if (strcasecmp(backend, "cpu") != 0)
        return refuse(backend, "is neither cpu nor cuda");
    if (device != 0)
        return refuse(device_text, "is not a device of the cpu backend");
    return measure_cpu_floors() ? 0 : 1;
}
