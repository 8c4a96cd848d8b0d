/* Files for tests, in a folder of the program's own that becomes its working directory. */
#ifndef TEST_FILES_H
#define TEST_FILES_H

#include "support/harness.h"

int enter_scratch_folder(void **state);
int remove_scratch_folder(void **state);
#define RUN_FILE_TESTS(tests)                                                                      \
    (require_backend(),                                                                            \
     cmocka_run_group_tests(tests, enter_scratch_folder, remove_scratch_folder) != 0)

/* How many paths match a shell pattern. */
size_t count_paths(const char *pattern);

/* With all that it holds. Gives 0 on success. */
int remove_folder(const char *path);

void write_file(const char *path, const void *data, size_t bytes);
/* With a null after it. Release it with free(). */
char *read_file(const char *path, size_t *bytes);
void assert_file_holds(const char *path, const char *text);

/* ar_load, on a file named "sample" or on a pipe that another thread fills. */
ar_array load_bytes(const void *data, size_t bytes);
ar_array load_piped(const void *data, size_t bytes);

/* A .npy file of version `major`. Release it with free(). */
char *make_npy(int major, const char *header, const void *data, size_t data_bytes, size_t *bytes);

#define SAVE_OPTIONS(...) (&(ar_save_options){.size = sizeof(ar_save_options), __VA_ARGS__})

#endif
