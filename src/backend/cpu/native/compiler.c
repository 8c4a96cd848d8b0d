/* Finds the system's C compiler, runs it on a kernel, and loads what it makes. */
#include "backend/cpu/native/compiler.h"

#include "base/compiler_log.h"
#include "base/folders.h"
#include "base/text.h"
#include "base/util.h"

#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <signal.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#define LOG_BYTES 4096
#define TMPDIR "TMPDIR="

/* The vectors are explicit, and GCC 12's vectoriser contracts complex products even when told not
 * to contract. With -fno-trapping-math it would turn (float)(int)-0.5 into -0. */
static const char *const options[] = {"-O2",
                                      "-std=gnu11",
                                      "-shared",
                                      "-fPIC",
                                      "-pipe",
                                      "-w",
                                      "-nostdlib",
                                      "-fwrapv",
                                      "-ffp-contract=off",
                                      "-fno-math-errno",

                                      "-fno-strict-aliasing",
                                      "-fno-stack-protector",
                                      "-fno-tree-vectorize"};
static const char *const wide_options[] = {"-mavx2", "-mfma"};

static struct {
    char path[PATH_MAX]; /* empty if there is none */
    struct stat identity;
    ar_label absence;
} compiler;

static bool try_path(const char *folder, size_t length, const char *name)
{
    int needed = snprintf(compiler.path, sizeof compiler.path, "%.*s%s%s", (int)length, folder,
                          length ? "/" : "", name);
    if (needed < (int)sizeof compiler.path && stat(compiler.path, &compiler.identity) == 0 &&
        S_ISREG(compiler.identity.st_mode) && access(compiler.path, X_OK) == 0)
        return true;
    compiler.path[0] = '\0';
    return false;
}

/* A path is made absolute, as the working directory may change. */
static bool search(const char *name)
{
    char here[PATH_MAX];
    if (*name == '/')
        return try_path("", 0, name);
    if (strchr(name, '/'))
        return getcwd(here, sizeof here) && try_path(here, strlen(here), name);
    for (const char *next = secure_getenv("PATH"); next && *next; next += *next == ':') {
        size_t length = strcspn(next, ":");
        if (*next == '/' && try_path(next, length, name))
            return true;
        next += length;
    }
    return false;
}

void ar_find_compiler(void)
{
    const char *chosen = secure_getenv("AR_CC");
    if (!chosen || !*chosen) {
        if (!search("cc") && !search("gcc") && !search("clang"))
            compiler.absence = ar_label_of("no cc, gcc or clang on PATH");
    } else if (strcmp(chosen, "none") == 0) {
        compiler.absence = ar_label_of("AR_CC=none");
    } else if (!search(chosen)) {
        compiler.absence = ar_label_of("AR_CC=%.80s is not a program", chosen);
    }
}

bool ar_have_compiler(void)
{
    return compiler.path[0];
}

static bool write_all(int file, const char *data, size_t bytes)
{
    while (bytes) {
        ssize_t written = write(file, data, bytes);
        if (written < 0 && errno != EINTR)
            return false;
        data += written > 0 ? written : 0;
        bytes -= written > 0 ? (size_t)written : 0;
    }
    return true;
}

/* A file in memory with this content, read from its start; or -1. */
static int memory_file(const void *data, size_t bytes)
{
    int file = memfd_create("arrayrt", MFD_CLOEXEC);
    if (file >= 0 && (!write_all(file, data, bytes) || lseek(file, 0, SEEK_SET) != 0)) {
        close(file);
        return -1;
    }
    return file;
}

/* Runs the compiler, with no shell. What it prints goes to `log`. */
static bool run(const char *const *arguments, char *const *environment, const char *input,
                char *log, size_t capacity)
{
    int in = memory_file(input, strlen(input)), out = memory_file("", 0), status = 0;
    posix_spawn_file_actions_t actions;
    pid_t child;
    int failure = in < 0 || out < 0 ? errno : posix_spawn_file_actions_init(&actions);
    if (!failure) {
        posix_spawn_file_actions_adddup2(&actions, in, STDIN_FILENO);
        posix_spawn_file_actions_adddup2(&actions, out, STDOUT_FILENO);
        posix_spawn_file_actions_adddup2(&actions, out, STDERR_FILENO);
        failure = posix_spawn(&child, compiler.path, &actions, NULL, (char *const *)arguments,
                              environment);
        posix_spawn_file_actions_destroy(&actions);
    }
    /* If the application reaps children itself the status is lost, and the output decides. */
    while (!failure && waitpid(child, &status, 0) < 0 && errno == EINTR)
        ;
    ssize_t length = failure ? 0 : pread(out, log, capacity - 1, 0);
    log[length > 0 ? length : 0] = '\0';
    if (failure)
        ar_copy_string(log, capacity, strerror(failure));
    if (in >= 0)
        close(in);
    if (out >= 0)
        close(out);
    return !failure && status == 0;
}

void ar_describe_compiler(char *text, size_t capacity)
{
    char version[160];
    if (!ar_have_compiler()) {
        snprintf(text, capacity, "none (%s), so kernels are interpreted", compiler.absence.text);
    } else if (run((const char *[]){compiler.path, "--version", NULL}, environ, "", version,
                   sizeof version)) {
        snprintf(text, capacity, "%.*s, at %.90s", (int)strcspn(version, "\n"), version,
                 compiler.path);
    } else {
        snprintf(text, capacity, "none (%.150s does not run), so kernels are interpreted",
                 compiler.path);
    }
}

static int count_wide_options(const ar_context *context)
{
    return context->primitives->vector_bytes == 32 ? AR_COUNT(wide_options) : 0;
}

static char *cache_key(const ar_context *context, const char *source)
{
    ar_text key = {0};
    ar_text_add(&key, "cpu %s %lld %lld", compiler.path, (long long)compiler.identity.st_size,
                (long long)compiler.identity.st_mtime);
    for (int i = 0; i < AR_COUNT(options); i++)
        ar_text_add(&key, " %s", options[i]);
    for (int i = 0; i < count_wide_options(context); i++)
        ar_text_add(&key, " %s", wide_options[i]);
    ar_text_add(&key, "\n%s", source);
    return ar_text_finish(&key);
}

/* Appends a number to a path without changing where it leads: "./" for each bit that is 1, and "/"
 * for each 0. */
static char *spell(char *path, uint64_t number)
{
    for (int bit = 0; bit < 64; bit++)
        path = stpcpy(path, number >> bit & 1 ? "./" : "/");
    return path;
}

/* The loader takes two libraries of one name for the same, and descriptors get reused. So the path
 * holds a serial number, and its address: a process may have several copies of this plugin. It goes
 * through the thread, as the process lists no descriptors once its main thread has ended. */
static void *open_library(int file)
{
    static uint64_t serial;
    char path[320] = "/proc/thread-self/fd/";
    char *end = spell(spell(path + strlen(path), (uintptr_t)&serial), ++serial);
    snprintf(end, sizeof path - (size_t)(end - path), "%d", file);
    return dlopen(path, RTLD_NOW | RTLD_LOCAL);
}

/* The library is loaded from memory, so that nothing can change it after its checksum has held. */
static bool load_image(const void *image, size_t bytes, ar_native *native)
{
    int file = memory_file(image, bytes);
    if (file < 0)
        return false;
    native->library = open_library(file);
    close(file);
    void *symbol = native->library ? dlsym(native->library, AR_KERNEL_NAME) : NULL;
    memcpy(&native->function, &symbol, sizeof symbol);
    if (!symbol)
        ar_unload_native(native);
    return symbol;
}

bool ar_load_native(const ar_context *context, const char *source, ar_native *native)
{
    size_t bytes;
    char *key = ar_have_compiler() ? cache_key(context, source) : NULL;
    void *image = key ? context->host->cache_load(key, strlen(key), &bytes) : NULL;
    bool loaded = image && load_image(image, bytes, native);
    context->counters->disk_hits += loaded;
    free(image);
    free(key);
    return loaded;
}

static ar_status adopt(const ar_context *context, const char *source, const char *path,
                       ar_native *native, ar_error *error)
{
    struct stat about;
    int file = open(path, O_RDONLY | O_CLOEXEC);
    size_t bytes = file >= 0 && fstat(file, &about) == 0 ? (size_t)about.st_size : 0;
    char *image = malloc(bytes + 1), *key = cache_key(context, source);
    bool loaded = bytes && image && key && read(file, image, bytes) == (ssize_t)bytes &&
                  load_image(image, bytes, native);
    if (loaded)
        context->host->cache_store(key, strlen(key), image, bytes);
    free(image);
    free(key);
    if (file >= 0)
        close(file);
    const char *cause = loaded ? NULL : dlerror();
    return loaded ? AR_OK
                  : AR_FAIL(error, AR_ERR_COMPILE, "what %s built cannot be loaded: %s",
                            compiler.path, cause ? cause : "it cannot be read into memory");
}

/* The process's environment, with `setting` in place of its TMPDIR. Release the list with free().
 */
static char **with_temporary_folder(char *setting)
{
    size_t count = 0, kept = 0;
    while (environ && environ[count])
        count++;
    char **environment = calloc(count + 2, sizeof *environment);
    if (!environment)
        return NULL;
    environment[kept++] = setting;
    for (size_t i = 0; i < count; i++)
        if (strncmp(environ[i], TMPDIR, strlen(TMPDIR)) != 0)
            environment[kept++] = environ[i];
    return environment;
}

static ar_status build(const ar_context *context, const char *source, const char *path,
                       char *const *environment, ar_native *native, ar_error *error)
{
    char log[LOG_BYTES];
    const char *arguments[AR_COUNT(options) + 12] = {compiler.path, "-o", path, "-x",
                                                     "c",           "-",  "-lm"};
    memcpy(arguments + 7, options, sizeof options);
    memcpy(arguments + 7 + AR_COUNT(options), wide_options,
           (size_t)count_wide_options(context) * sizeof *wide_options);
    context->counters->compilations++;
    if (run(arguments, environment, source, log, sizeof log) && access(path, F_OK) == 0)
        return adopt(context, source, path, native, error);
    ar_error_format(error, AR_ERR_COMPILE, "%s failed on a kernel", compiler.path);
    return ar_add_compiler_log(error, log);
}

/* The compiler's own temporary files go in the same folder. Nothing is run from there. */
ar_status ar_build_native(const ar_context *context, const char *source, ar_native *native,
                          ar_error *error)
{
    char setting[PATH_MAX - 16] = TMPDIR, *folder = setting + strlen(TMPDIR), path[PATH_MAX];
    AR_TRY(ar_make_work_folder(folder, sizeof setting - strlen(TMPDIR), error));
    snprintf(path, sizeof path, "%s/kernel.so", folder);
    char **environment = with_temporary_folder(setting);
    ar_status status = environment ? build(context, source, path, environment, native, error)
                                   : AR_FAIL_MEMORY(error);
    free(environment);
    unlink(path);
    rmdir(folder);
    return status;
}

ar_status ar_require_native(const ar_context *context, const char *source, ar_native *native,
                            ar_error *error)
{
    if (!ar_have_compiler())
        return AR_FAIL(error, AR_ERR_UNSUPPORTED,
                       "on the CPU a user's kernel or function needs a C compiler, and there is "
                       "none (%s); install gcc or clang, or name one in AR_CC",
                       compiler.absence.text);
    return ar_load_native(context, source, native)
               ? AR_OK
               : ar_build_native(context, source, native, error);
}

void ar_unload_native(ar_native *native)
{
    if (native->library)
        dlclose(native->library);
    *native = (ar_native){0};
}
