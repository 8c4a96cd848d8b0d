/* Compiled kernels on disk. An entry is a header, its whole key and its data. It holds code, so it
 * is used only if this user alone could have written it and its checksum holds. Any trouble is a
 * miss, never an error. */
#include "base/folders.h"
#include "base/util.h"
#include "unified/device/device.h"
#include "unified/device/log.h"
#include "unified/device/trace.h"

#include <dirent.h>
#include <fcntl.h>
#include <inttypes.h>
#include <limits.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/uio.h>
#include <unistd.h>

#define MAGIC 0x3165686361637261u
#define MAX_TOTAL_BYTES ((int64_t)256 << 20)
/* A trim lists the whole folder, so it is rare. */
#define STORES_BETWEEN_TRIMS 128
#define NAME_DIGITS 16
#define SUFFIX ".arcache"

typedef struct {
    uint64_t magic, key_bytes, data_bytes, checksum;
} header;

static bool find_path(const void *key, size_t key_bytes, char folder[PATH_MAX - 64],
                      char path[PATH_MAX])
{
    if (!ar_find_cache_folder(folder, PATH_MAX - 64))
        return false;
    snprintf(path, PATH_MAX, "%s/%016" PRIx64 SUFFIX, folder, ar_hash(key, key_bytes, 0));
    return true;
}

static char *read_entry(int file, const void *key, size_t key_bytes, size_t *bytes)
{
    struct stat about;
    header head;
    if (fstat(file, &about) != 0 || !S_ISREG(about.st_mode) || about.st_uid != geteuid() ||
        about.st_mode & (S_IWGRP | S_IWOTH) || about.st_size > MAX_TOTAL_BYTES ||
        read(file, &head, sizeof head) != sizeof head)
        return NULL;
    size_t rest = (size_t)about.st_size - sizeof head;
    if (head.magic != MAGIC || head.key_bytes != key_bytes || rest < key_bytes ||
        head.data_bytes != rest - key_bytes)
        return NULL;
    char *content = malloc(rest + 1);
    if (content && read(file, content, rest) == (ssize_t)rest &&
        memcmp(content, key, key_bytes) == 0 &&
        ar_hash(content + key_bytes, head.data_bytes, MAGIC) == head.checksum) {
        *bytes = head.data_bytes;
        return memmove(content, content + key_bytes, *bytes);
    }
    free(content);
    return NULL;
}

static void *cache_load(const void *key, size_t key_bytes, size_t *bytes)
{
    char folder[PATH_MAX - 64], path[PATH_MAX];
    int file = find_path(key, key_bytes, folder, path)
                   ? open(path, O_RDONLY | O_CLOEXEC | O_NOFOLLOW | O_NONBLOCK)
                   : -1;
    if (file < 0)
        return NULL;
    char *data = read_entry(file, key, key_bytes, bytes);
    if (data)
        futimens(file, NULL); /* so that trimming spares what is in use */
    close(file);
    return data;
}

typedef struct {
    char name[NAME_DIGITS + 24];
    time_t used;
    int64_t bytes;
} listed;

static int oldest_first(const void *a, const void *b)
{
    time_t first = ((const listed *)a)->used, second = ((const listed *)b)->used;
    return (first > second) - (first < second);
}

/* The folder may be the user's own, so only entries and their abandoned drafts are touched. */
static bool is_ours(const char *name)
{
    return strspn(name, "0123456789abcdef") == NAME_DIGITS &&
           strncmp(name + NAME_DIGITS, SUFFIX, strlen(SUFFIX)) == 0 &&
           strlen(name) < sizeof(((listed *)NULL)->name);
}

static void trim(const char *folder)
{
    DIR *listing = opendir(folder);
    if (!listing)
        return;
    listed *files = NULL;
    int count = 0, capacity = 0;
    int64_t total = 0;
    struct stat about;
    for (struct dirent *next;
         (next = readdir(listing)) && AR_RESERVE(files, capacity, count + 1);) {
        if (!is_ours(next->d_name) ||
            fstatat(dirfd(listing), next->d_name, &about, AT_SYMLINK_NOFOLLOW) != 0)
            continue;
        files[count] = (listed){.used = about.st_mtime, .bytes = about.st_size};
        memcpy(files[count].name, next->d_name, strlen(next->d_name) + 1);
        total += files[count++].bytes;
    }
    if (files && total > MAX_TOTAL_BYTES) {
        qsort(files, (size_t)count, sizeof *files, oldest_first);
        for (int i = 0; i < count && total > MAX_TOTAL_BYTES / 4 * 3; total -= files[i++].bytes)
            unlinkat(dirfd(listing), files[i].name, 0);
    }
    free(files);
    closedir(listing);
}

static bool write_whole(char *folder, const char *path, const struct iovec *parts, int count)
{
    static atomic_uint stores;
    char draft[PATH_MAX + 8];
    ar_make_folders(folder);
    if (stores++ % STORES_BETWEEN_TRIMS == 0)
        trim(folder);
    snprintf(draft, sizeof draft, "%s.XXXXXX", path);
    int file = mkostemp(draft, O_CLOEXEC);
    if (file < 0)
        return false;
    size_t bytes = 0;
    for (int i = 0; i < count; i++)
        bytes += parts[i].iov_len;
    bool whole = writev(file, parts, count) == (ssize_t)bytes;
    if (close(file) == 0 && whole && rename(draft, path) == 0)
        return true;
    unlink(draft);
    return false;
}

static void cache_store(const void *key, size_t key_bytes, const void *data, size_t bytes)
{
    char folder[PATH_MAX - 64], path[PATH_MAX];
    header head = {MAGIC, key_bytes, bytes, ar_hash(data, bytes, MAGIC)};
    struct iovec parts[] = {{&head, sizeof head}, {(void *)key, key_bytes}, {(void *)data, bytes}};
    if (find_path(key, key_bytes, folder, path) &&
        !write_whole(folder, path, parts, AR_COUNT(parts)))
        ar_note("cannot write to the kernel cache in %s", folder);
}

/* It is named like an entry, so that it is trimmed like one. */
bool ar_save_source(const char *source, const char *extension, char path[PATH_MAX])
{
    char folder[PATH_MAX - 64];
    struct iovec text = {(void *)source, strlen(source)};
    if (!find_path(source, text.iov_len, folder, path))
        return false;
    size_t length = strlen(path);
    snprintf(path + length, PATH_MAX - length, ".%s", extension);
    return write_whole(folder, path, &text, 1);
}

const ar_host ar_host_services = {cache_load, cache_store, ar_note, ar_tracing};
