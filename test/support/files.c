#include "support/files.h"

#include <ftw.h>
#include <glob.h>
#include <limits.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static char folder[PATH_MAX];

int enter_scratch_folder(void **state)
{
    (void)state;
    const char *root = getenv("TMPDIR");
    snprintf(folder, sizeof folder, "%s/arrayrt-test-XXXXXX", root && *root ? root : "/tmp");
    return mkdtemp(folder) ? chdir(folder) : -1;
}

static int remove_entry(const char *path, const struct stat *about, int kind, struct FTW *place)
{
    (void)about, (void)kind, (void)place;
    return remove(path);
}

int remove_folder(const char *path)
{
    return nftw(path, remove_entry, 8, FTW_DEPTH | FTW_PHYS);
}

int remove_scratch_folder(void **state)
{
    (void)state;
    return remove_folder(folder);
}

size_t count_paths(const char *pattern)
{
    glob_t found = {0};
    int result = glob(pattern, 0, NULL, &found);
    size_t count = found.gl_pathc;
    globfree(&found);
    assert_true(result == 0 || result == GLOB_NOMATCH);
    return count;
}

void write_file(const char *path, const void *data, size_t bytes)
{
    FILE *file = fopen(path, "wb");
    if (!file)
        abort();
    assert_int_equal(fwrite(data, 1, bytes, file), bytes);
    assert_int_equal(fclose(file), 0);
}

char *read_file(const char *path, size_t *bytes)
{
    struct stat about;
    assert_int_equal(stat(path, &about), 0);
    FILE *file = fopen(path, "rb");
    char *data = calloc((size_t)about.st_size + 1, 1);
    if (!file || !data)
        abort();
    *bytes = fread(data, 1, (size_t)about.st_size, file);
    fclose(file);
    return data;
}

void assert_file_holds(const char *path, const char *text)
{
    size_t bytes;
    char *data = read_file(path, &bytes);
    assert_string_equal(data, text);
    assert_int_equal(bytes, strlen(text));
    free(data);
}

ar_array load_bytes(const void *data, size_t bytes)
{
    write_file("sample", data, bytes);
    return ar_load("sample");
}

typedef struct {
    const char *data;
    size_t bytes;
    int descriptor;
} feed;

/* The first bytes go one at a time, as a slow writer's would. */
static void *fill_pipe(void *argument)
{
    const feed *in = argument;
    sigset_t all;
    sigfillset(&all);
    pthread_sigmask(SIG_BLOCK, &all, NULL);
    ssize_t written = 0;
    for (size_t done = 0; done < in->bytes && written >= 0; done += (size_t)written)
        written = write(in->descriptor, in->data + done, done < 16 ? 1 : in->bytes - done);
    close(in->descriptor);
    return NULL;
}

ar_array load_piped(const void *data, size_t bytes)
{
    int ends[2];
    assert_int_equal(pipe(ends), 0);
    feed in = {data, bytes, ends[1]};
    pthread_t thread;
    assert_int_equal(pthread_create(&thread, NULL, fill_pipe, &in), 0);
    char path[32];
    snprintf(path, sizeof path, "/dev/fd/%d", ends[0]);
    ar_array a = ar_load(path);
    close(ends[0]);
    pthread_join(thread, NULL);
    return a;
}

char *make_npy(int major, const char *header, const void *data, size_t data_bytes, size_t *bytes)
{
    size_t start = major == 1 ? 10 : 12, length = strlen(header);
    *bytes = start + length + data_bytes;
    char *file = calloc(*bytes + 1, 1);
    if (!file)
        abort();
    snprintf(file, start, "\x93NUMPY%c", major);
    for (size_t i = 8; i < start; i++)
        file[i] = (char)(length >> 8 * (i - 8));
    memcpy(stpcpy(file + start, header), data, data_bytes);
    return file;
}
