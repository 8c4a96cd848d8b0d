/* Writes the lines of AR_LOG. */
#include "unified/device/log.h"

#include <fcntl.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static int destination = -1;

/* "1" is standard error, and so is a file that cannot be opened: the user has asked to be told. */
static void open_destination(void)
{
    const char *chosen = secure_getenv("AR_LOG");
    if (!chosen || !*chosen || strcmp(chosen, "0") == 0)
        return;
    if (strcmp(chosen, "1") != 0)
        destination = open(chosen, O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0666);
    if (destination < 0)
        destination = STDERR_FILENO;
}

/* One write a line, so that the lines of threads and processes do not mix. */
void ar_note(const char *format, ...)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, open_destination);
    if (destination < 0)
        return;
    char line[sizeof(ar_error) + 256] = "arrayrt: ";
    size_t length = strlen(line);
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(line + length, sizeof line - length, format, arguments);
    va_end(arguments);
    length = strlen(line);
    line[length] = '\n';
    if (write(destination, line, length + 1) < 0)
        return;
}
