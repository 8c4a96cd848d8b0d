#include "base/folders.h"

#include "base/util.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

/* Several times the object file and the library of the largest kernel. */
#define WORK_BYTES (1 << 20)

bool ar_find_cache_folder(char *folder, size_t capacity)
{
    const char *chosen = secure_getenv("AR_CACHE_DIR"), *xdg = secure_getenv("XDG_CACHE_HOME");
    const char *home = secure_getenv("HOME");
    int length = chosen && *chosen      ? snprintf(folder, capacity, "%s", chosen)
                 : xdg && *xdg == '/'   ? snprintf(folder, capacity, "%s/arrayrt", xdg)
                 : home && *home == '/' ? snprintf(folder, capacity, "%s/.cache/arrayrt", home)
                                        : 0;
    return length > 0 && (size_t)length < capacity;
}

void ar_make_folders(char *folder)
{
    for (char *slash = folder; (slash = strchr(slash + 1, '/'));) {
        *slash = '\0';
        mkdir(folder, 0700);
        *slash = '/';
    }
    mkdir(folder, 0700);
}

/* Taking the room finds a quota too, which asking the file system does not. Gives an errno. */
static int try_room(const char *folder)
{
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/room", folder);
    int file = open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600);
    if (file < 0)
        return errno;
    int failure = posix_fallocate(file, 0, WORK_BYTES);
    close(file);
    unlink(path);
    return failure;
}

static bool make_in(const char *parent, char *folder, size_t capacity, ar_error *notes)
{
    bool fits = snprintf(folder, capacity, "%s/arrayrt-XXXXXX", parent) < (int)capacity;
    bool made = fits && mkdtemp(folder);
    int failure = made ? try_room(folder) : fits ? errno : ENAMETOOLONG;
    if (failure)
        ar_error_append(notes, "; in %s: %s", parent, strerror(failure));
    if (failure && made)
        rmdir(folder);
    return !failure;
}

ar_status ar_make_work_folder(char *folder, size_t capacity, ar_error *error)
{
    const char *chosen = secure_getenv("TMPDIR");
    const char *temporary = chosen && *chosen == '/' ? chosen : "/tmp";
    char cache[PATH_MAX];
    ar_error_format(error, AR_ERR_COMPILE, "there is no folder to compile in; set TMPDIR to one");
    if (make_in(temporary, folder, capacity, error))
        return AR_OK;
    if (ar_find_cache_folder(cache, sizeof cache)) {
        ar_make_folders(cache);
        if (make_in(cache, folder, capacity, error))
            return AR_OK;
    }
    return temporary == chosen && make_in("/tmp", folder, capacity, error) ? AR_OK : error->status;
}
