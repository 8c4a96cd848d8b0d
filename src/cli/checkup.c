#include "checkup.h"

#include "base/folders.h"
#include "checks.h"

#include <dirent.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

typedef enum { PASSED, SKIPPED, FAILED } verdict;

typedef struct {
    report *out;
    const char *backend;
    int device; /* -1 for the backend as a whole */
    int failures;
} checkup;

static char cache[PATH_MAX - 128];

bool begin_checkup(void)
{
    ar_error error;
    if (ar_make_work_folder(cache, sizeof cache, &error) != AR_OK) {
        fprintf(stderr, "ar_info: %s\n", error.message);
        return false;
    }
    prepare_compiler_check();
    return setenv("AR_CACHE_DIR", cache, 1) == 0;
}

/* The source of a kernel that failed stays, as a message points to it. */
void end_checkup(void)
{
    DIR *listing = opendir(cache);
    if (!listing)
        return;
    for (const struct dirent *next; (next = readdir(listing));) {
        const char *suffix = strrchr(next->d_name, '.');
        if (suffix && strcmp(suffix, ".arcache") == 0)
            unlinkat(dirfd(listing), next->d_name, 0);
    }
    closedir(listing);
    rmdir(cache);
}

static void print_detail(const char *label, const char *text)
{
    for (; *text; label = "") {
        int length = (int)strcspn(text, "\n");
        printf("    %-8s%.*s\n", label, length, text);
        text += length + (text[length] == '\n');
    }
}

static void tell(checkup *state, const char *name, verdict result, const char *cause,
                 const char *remedy)
{
    static const char *const words[] = {"ok", "skipped", "failed"};
    report *out = state->out;
    state->failures += result == FAILED;
    if (out->json) {
        report_open_record(out);
        report_text(out, "backend", state->backend);
        if (state->device >= 0)
            report_number(out, "device", (uint64_t)state->device);
        report_text(out, "check", name);
        report_text(out, "result", words[result]);
        report_text(out, "cause", cause);
        report_text(out, "remedy", remedy);
        report_close_record(out);
    } else {
        if (state->device >= 0)
            printf("%s:%d %s: %s\n", state->backend, state->device, name, words[result]);
        else
            printf("%s %s: %s\n", state->backend, name, words[result]);
        print_detail("cause:", cause);
        print_detail("remedy:", remedy);
    }
    /* If a driver crashes, what came before is on record. */
    fflush(stdout);
}

static const char *remedy_for(const checkup *state, ar_status status)
{
    switch (status) {
    case AR_ERR_BACKEND:
    case AR_ERR_DEVICE:
        return "install or correct what the cause names; AR_LOG=1 shows what was loaded";
    case AR_ERR_ARGUMENT:
    case AR_ERR_IO:
        return "correct or unset the variable that the cause names";
    case AR_ERR_MEMORY:
        return "stop other programs that use the device, or raise AR_MEMORY_LIMIT";
    case AR_ERR_UNSUPPORTED:
        return "build arrayrt with the library for it; the configure summary names the package";
    case AR_ERR_COMPILE:
    case AR_ERR_LIMIT:
        return strcmp(state->backend, "cuda") == 0
                   ? "try another NVRTC in AR_NVRTC; if that fails too, report the saved source"
                   : "update the driver; if that fails too, report the saved source";
    default:
        return "update the driver and the vendor's libraries, and test the hardware; on OpenCL, "
               "try AR_OPENCL_PORTABLE=1";
    }
}

static void conclude(checkup *state, const char *name, ar_status status, const char *remedy)
{
    if (status == AR_OK)
        tell(state, name, PASSED, "", "");
    else
        tell(state, name, status == AR_ERR_UNSUPPORTED ? SKIPPED : FAILED, ar_last_error(),
             remedy ? remedy : remedy_for(state, status));
}

static void run_check(checkup *state, const char *name, ar_status (*check)(void),
                      const char *remedy)
{
    ar_scope scope = ar_scope_begin();
    conclude(state, name, check(), remedy);
    ar_scope_end(scope, AR_NONE);
}

static void check_device(checkup *state)
{
    ar_status status = ar_set_thread_device(state->backend, state->device);
    conclude(state, "open", status, NULL);
    if (status != AR_OK)
        return;
    run_check(state, "memory", check_memory, NULL);
    run_check(state, "kernel", check_kernel, NULL);
    run_check(state, "matmul", check_matmul, NULL);
    run_check(state, "fft", check_fft, NULL);
    if (strcmp(state->backend, "cpu") == 0)
        run_check(state, "compiler", check_compiler,
                  "install gcc or clang with the C library's headers, or name one in AR_CC; "
                  "until then kernels are interpreted, and users' own cannot run on the CPU");
}

static void check_backend(checkup *state, const char *name, bool is_required)
{
    ar_backend_info info = {0};
    ar_status status = ar_get_backend_info(name, &info);
    state->backend = status == AR_OK ? info.name : name;
    state->device = -1;
    if (!info.available)
        tell(state, "load", is_required || status != AR_OK ? FAILED : SKIPPED,
             status == AR_OK ? info.reason : ar_last_error(),
             is_required ? remedy_for(state, AR_ERR_BACKEND) : "");
    for (state->device = 0; state->device < info.device_count; state->device++)
        check_device(state);
    state->backend = NULL;
}

/* What a program that selects nothing would meet. It shows only as a failure. */
static void check_default(checkup *state)
{
    state->backend = ar_get_backend();
    state->device = -1;
    if (strcmp(state->backend, "none") == 0)
        conclude(state, "default", AR_ERR_BACKEND,
                 "mend the cause, or change AR_BACKEND and AR_DEVICE");
}

bool run_checkup(report *out)
{
    checkup state = {.out = out};
    const char *named = getenv("AR_BACKEND");
    if (out->json)
        report_open_list(out, "checks");
    check_default(&state);
    if (named && *named)
        check_backend(&state, named, true);
    else
        for (int i = 0; i < ar_backend_count(); i++)
            check_backend(&state, ar_backend_name(i), false);
    if (out->json) {
        report_close_list(out);
        report_flag(out, "passed", !state.failures);
    }
    return !state.failures;
}
