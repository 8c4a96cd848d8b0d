/* The static functions give 0, or the errno of their failure. */
#include "io/common/sink.h"

#include "base/util.h"
#include "io/common/source.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <linux/magic.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/vfs.h>
#include <sys/xattr.h>
#include <unistd.h>

#define MOST_LINKS 40
#define MOST_DRAFTS 100
#define ACCESS_LIST "system.posix_acl_access"

static void leave_folder(ar_sink *sink)
{
    if (sink->folder >= 0)
        close(sink->folder);
    sink->folder = -1;
}

/* Moves the folder and the name to those of `path`, which is relative to the folder so far. */
static int enter_folder(ar_sink *sink, char *path)
{
    char *slash = strrchr(path, '/'), *name = slash ? slash + 1 : path;
    if (!*name || strlen(name) >= sizeof sink->name)
        return *name ? ENAMETOOLONG : ENOENT;
    memcpy(sink->name, name, strlen(name) + 1);
    *name = '\0';
    int folder = openat(sink->folder >= 0 ? sink->folder : AT_FDCWD, slash ? path : ".",
                        O_PATH | O_DIRECTORY | O_CLOEXEC);
    if (folder < 0)
        return errno;
    leave_folder(sink);
    sink->folder = folder;
    return 0;
}

/* A link stays, and the file that it names is replaced. The links in /proc, as behind /dev/stdout,
 * stand for files that are open, which a rename would take from under their owners. */
static int follow_links(ar_sink *sink)
{
    char path[PATH_MAX];
    if (snprintf(path, sizeof path, "%s", sink->path) >= (int)sizeof path)
        return ENAMETOOLONG;
    for (int links = 0; links < MOST_LINKS; links++) {
        int failure = enter_folder(sink, path);
        if (failure)
            return failure;
        struct statfs system;
        if (fstatfs(sink->folder, &system) == 0 && system.f_type == PROC_SUPER_MAGIC) {
            leave_folder(sink);
            return 0;
        }
        ssize_t length = readlinkat(sink->folder, sink->name, path, sizeof path - 1);
        if (length < 0)
            return errno == EINVAL || errno == ENOENT ? 0 : errno;
        path[length] = '\0';
    }
    return ELOOP;
}

/* Without the old list, the bits for the group would let in more than they did. */
static bool copy_access_list(const ar_sink *sink)
{
    ssize_t bytes = getxattr(sink->path, ACCESS_LIST, NULL, 0);
    if (bytes <= 0) {
        fremovexattr(sink->descriptor, ACCESS_LIST);
        return true;
    }
    void *list = malloc((size_t)bytes);
    bool copied = list && getxattr(sink->path, ACCESS_LIST, list, (size_t)bytes) == bytes &&
                  fsetxattr(sink->descriptor, ACCESS_LIST, list, (size_t)bytes, 0) == 0;
    free(list);
    return copied;
}

/* As far as the process and the file system allow, and never so that more people may read it. */
static void copy_access(const ar_sink *sink, const struct stat *old)
{
    bool same_group = fchown(sink->descriptor, old->st_uid, old->st_gid) == 0 ||
                      fchown(sink->descriptor, (uid_t)-1, old->st_gid) == 0;
    mode_t group = same_group && copy_access_list(sink) ? S_IRWXG : 0;
    fchmod(sink->descriptor, old->st_mode & (S_IRWXU | group | S_IRWXO));
}

static int open_draft(ar_sink *sink, const struct stat *old)
{
    /* A rename would replace a file that is marked read-only. */
    if (old && faccessat(sink->folder, sink->name, W_OK, AT_EACCESS) != 0)
        return errno;
    for (int attempt = 0; attempt < MOST_DRAFTS; attempt++) {
        double time = ar_now();
        snprintf(sink->draft, sizeof sink->draft, ".arrayrt-%016" PRIx64 ".tmp",
                 ar_hash(&time, sizeof time, (uint64_t)gettid() << 8 | (uint64_t)attempt));
        sink->descriptor = openat(sink->folder, sink->draft,
                                  O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, old ? 0600 : 0666);
        if (sink->descriptor >= 0 || errno != EEXIST)
            break;
    }
    if (sink->descriptor < 0)
        return errno;
    if (old)
        copy_access(sink, old);
    return 0;
}

/* What an open file holds already is kept. */
static int open_directly(ar_sink *sink, bool regular)
{
    do
        sink->descriptor =
            open(sink->path, O_WRONLY | O_CLOEXEC | O_NOCTTY | (regular ? O_APPEND : 0));
    while (sink->descriptor < 0 && errno == EINTR);
    return sink->descriptor < 0 ? errno : 0;
}

ar_status ar_sink_open(ar_sink *sink, const char *path, ar_error *error)
{
    *sink = (ar_sink){.path = path, .error = error, .descriptor = -1, .folder = -1};
    struct stat old;
    bool exists = stat(path, &old) == 0;
    int failure = exists || errno == ENOENT ? 0 : errno;
    bool regular = !exists || S_ISREG(old.st_mode);
    if (!failure && regular)
        failure = follow_links(sink);
    if (!failure)
        failure = sink->folder >= 0 ? open_draft(sink, exists ? &old : NULL)
                                    : open_directly(sink, regular);
    if (!failure)
        return AR_OK;
    leave_folder(sink);
    return ar_refuse_path(error, exists && *sink->draft ? "make a new file beside" : "write", path,
                          failure);
}

static int write_all(int descriptor, const char *data, size_t bytes)
{
    for (size_t done = 0; done < bytes;) {
        ssize_t written = write(descriptor, data + done, bytes - done);
        if (written == 0 || (written < 0 && errno != EINTR))
            return written ? errno : ENOSPC;
        done += (size_t)ar_max64(written, 0);
    }
    return 0;
}

/* A closed pipe and a limit on file sizes each raise a signal that would end the process. It is
 * held back and taken, unless the caller holds it back too. */
void ar_sink_write(ar_sink *sink, const void *data, size_t bytes)
{
    if (sink->failure)
        return;
    sigset_t fatal, before;
    sigemptyset(&fatal);
    sigaddset(&fatal, SIGPIPE);
    sigaddset(&fatal, SIGXFSZ);
    pthread_sigmask(SIG_BLOCK, &fatal, &before);
    sink->failure = write_all(sink->descriptor, data, bytes);
    int raised = sink->failure == EPIPE ? SIGPIPE : sink->failure == EFBIG ? SIGXFSZ : 0;
    if (raised && !sigismember(&before, raised)) {
        sigemptyset(&fatal);
        sigaddset(&fatal, raised);
        sigtimedwait(&fatal, NULL, &(struct timespec){0});
    }
    pthread_sigmask(SIG_SETMASK, &before, NULL);
}

static void note(ar_sink *sink, int result)
{
    if (result != 0 && !sink->failure)
        sink->failure = errno;
}

/* The new name survives a power cut once its folder is flushed. Either file is whole, so a folder
 * that cannot be flushed is no failure. */
static void flush_folder(const ar_sink *sink)
{
    int folder = openat(sink->folder, ".", O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (folder >= 0) {
        fsync(folder);
        close(folder);
    }
}

ar_status ar_sink_close(ar_sink *sink)
{
    bool drafted = sink->folder >= 0;
    if (drafted && !sink->failure && fsync(sink->descriptor) != 0 && errno != EINVAL)
        sink->failure = errno;
    note(sink, close(sink->descriptor));
    if (drafted && !sink->failure)
        note(sink, renameat(sink->folder, sink->draft, sink->folder, sink->name));
    if (drafted && sink->failure)
        unlinkat(sink->folder, sink->draft, 0);
    else if (drafted)
        flush_folder(sink);
    leave_folder(sink);
    return sink->failure ? ar_refuse_path(sink->error, "write", sink->path, sink->failure) : AR_OK;
}
