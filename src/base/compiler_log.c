#include "base/compiler_log.h"

#include "base/util.h"

#include <string.h>

/* Of what comes before the first error. The callers' prefixes need room too. */
#define MAX_PREAMBLE_BYTES 1000

/* The line with the first "error:", which ptxas pads and some passes capitalise; else null. */
static const char *first_error(const char *log)
{
    for (const char *word = log; (word = strcasestr(word, "error"));) {
        word += strlen("error");
        if (word[strspn(word, " ")] == ':') {
            const char *before = memrchr(log, '\n', (size_t)(word - log));
            return before ? before + 1 : log;
        }
    }
    return NULL;
}

bool ar_log_states_error(const char *log)
{
    return first_error(log);
}

static bool is_about_limits(const char *line)
{
    static const char *const signs[] = {
        "uses too much",              /* ptxas: shared data, local data, parameter space */
        "parameter space overflowed", /* NVRTC */
        "allocation failed",          /* ptxas: registers */
        "exceeds limit",              /* LLVM: local memory, registers, stack */
        "limit exceeded",             /* likewise */
        "exceeds hardware limit",
    };
    size_t length = strcspn(line, "\n");
    for (int i = 0; i < AR_COUNT(signs); i++)
        if (memmem(line, length, signs[i], strlen(signs[i])))
            return true;
    return false;
}

ar_status ar_add_compiler_log(ar_error *error, const char *log)
{
    const char *first = first_error(log);
    if (!first)
        first = log;
    if (first - log > MAX_PREAMBLE_BYTES)
        ar_error_append(error, ":\n[%td bytes before the first error are left out]\n%s",
                        first - log, first);
    else if (*log)
        ar_error_append(error, ":\n%s", log);
    return error->status = is_about_limits(first) ? AR_ERR_LIMIT : AR_ERR_COMPILE;
}
