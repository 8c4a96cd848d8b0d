/* Each event is one write that ends in the closing bracket, which the next overwrites. So nothing
 * is buffered, and the file is whole JSON whenever the process dies. */
#include "unified/device/trace.h"

#include "unified/device/log.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <unistd.h>

#define ENDING "\n]\n"
/* Above any thread's number. */
#define FIRST_DEVICE_TRACK 100000000

atomic_bool ar_trace_is_on;
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static int file = -1;
static off_t length; /* without the ending */
static double origin;
static ar_error failure;

/* A full disk ends the trace after the last whole event. */
static void append(const char *event, int bytes)
{
    pthread_mutex_lock(&lock);
    if (ar_tracing() && pwrite(file, event, (size_t)bytes, length) == bytes) {
        length += bytes - (off_t)strlen(ENDING);
    } else if (atomic_exchange(&ar_trace_is_on, false)) {
        bool whole = pwrite(file, ENDING, strlen(ENDING), length) > 0 &&
                     ftruncate(file, length + (off_t)strlen(ENDING)) == 0;
        ar_note("the trace ends early%s: its file cannot be written", whole ? "" : ", unclosed");
    }
    pthread_mutex_unlock(&lock);
}

/* False if another process is writing its trace there. */
static bool claim(const char *path)
{
    file = open(path, O_WRONLY | O_CREAT | O_CLOEXEC | O_NONBLOCK, 0666);
    if (file < 0 || flock(file, LOCK_EX | LOCK_NB) == 0 || errno != EWOULDBLOCK)
        return true;
    close(file);
    file = -1;
    return false;
}

static void open_trace(void)
{
    const char *path = secure_getenv("AR_TRACE");
    char text[PATH_MAX + 16];
    if (!path || !*path)
        return;
    if (!claim(path)) {
        snprintf(text, sizeof text, "%s.%d", path, (int)getpid());
        claim(text);
    }
    int bytes = snprintf(text, sizeof text,
                         "[\n{\"ph\":\"M\",\"name\":\"process_name\",\"pid\":%d,\"args\":{\"name\":"
                         "\"arrayrt\"}}" ENDING,
                         (int)getpid());
    if (file < 0 || ftruncate(file, 0) != 0 || pwrite(file, text, (size_t)bytes, 0) != bytes) {
        ar_error_format(&failure, AR_ERR_IO, "AR_TRACE=%.1000s cannot be written as a file: %s",
                        path, strerror(errno));
        ar_abandon_trace();
        return;
    }
    length = bytes - (off_t)strlen(ENDING);
    origin = ar_now();
    ar_trace_is_on = true;
}

ar_status ar_start_trace(ar_error *error)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, open_trace);
    if (failure.status != AR_OK)
        *error = failure;
    return failure.status;
}

void ar_abandon_trace(void)
{
    ar_trace_is_on = false;
    if (file >= 0)
        close(file);
    file = -1;
}

typedef struct {
    char text[6 * sizeof(ar_label) + 1];
} escaped;

/* A name may have been cut in the middle of a character, so only ASCII is passed on. */
static escaped escape(const char *name)
{
    escaped out;
    char *next = out.text;
    for (size_t i = 0; name[i] && i < sizeof(ar_label); i++) {
        unsigned char byte = (unsigned char)name[i];
        if (byte < ' ' || byte > '~' || byte == '"' || byte == '\\')
            next += snprintf(next, 7, "\\u%04x", byte < 0x80 ? byte : 0xfffd);
        else
            *next++ = (char)byte;
    }
    *next = '\0';
    return out;
}

static int64_t nanoseconds(double time)
{
    return time > origin ? (int64_t)((time - origin) * 1e9) : 0;
}

/* From integers, which no locale changes. */
static ar_label microseconds(int64_t time)
{
    return ar_label_of("%" PRId64 ".%03d", time / 1000, (int)(time % 1000));
}

void ar_trace_device(const ar_device *device)
{
    char event[512];
    if (ar_tracing())
        append(event, snprintf(event, sizeof event,
                               ",\n{\"ph\":\"M\",\"name\":\"thread_name\",\"pid\":%d,\"tid\":%d,"
                               "\"args\":{\"name\":\"%s\"}}" ENDING,
                               (int)getpid(), FIRST_DEVICE_TRACK + device->number,
                               device->pool.name.text));
}

void ar_trace_span(const ar_device *device, bool on_device, const char *category, const char *name,
                   double start, double end)
{
    char event[sizeof(escaped) + 640];
    int64_t first = nanoseconds(start), last = ar_max64(nanoseconds(end), first);
    append(event, snprintf(event, sizeof event,
                           ",\n{\"ph\":\"X\",\"cat\":\"%s\",\"name\":\"%s\",\"ts\":%s,\"dur\":%s,"
                           "\"pid\":%d,\"tid\":%d,\"args\":{\"device\":\"%s\"}}" ENDING,
                           category, escape(name).text, microseconds(first).text,
                           microseconds(last - first).text, (int)getpid(),
                           on_device ? FIRST_DEVICE_TRACK + device->number : (int)gettid(),
                           device->pool.name.text));
}
