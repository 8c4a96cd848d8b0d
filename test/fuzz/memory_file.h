/* What the fuzzers share. They abort when a reader breaks a promise. */
#ifndef TEST_FUZZ_MEMORY_FILE_H
#define TEST_FUZZ_MEMORY_FILE_H

#include "io/common/host.h"

#include <stdlib.h>

#define REQUIRE(condition) ((condition) ? (void)0 : abort())

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t bytes);

/* The path of a file in memory that now holds just these bytes. It is the same file each time. */
const char *memory_file(const void *data, size_t bytes);
/* Whether the file was read. If not, its fault must have been named. */
bool read_or_refuse(const char *path, ar_host_array *array);
/* The same type, shape, structure and values. */
void require_same(const ar_host_array *a, const ar_host_array *b);

#endif
