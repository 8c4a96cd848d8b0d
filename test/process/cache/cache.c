/* The disk cache across processes, and the CPU backend when its compiler lets it down. */
#include "support/child.h"
#include "support/harness.h"

#include <glob.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

static char folder[] = "cache-XXXXXX";

static ar_stats compute(void)
{
    ar_array a = ar_from_host((float[]){2, 4}, AR_F32, AR_SHAPE(2));
    assert_values(ar_add(ar_mul(a, ar_num(1.5)), ar_num(1000.25)), 1003.25, 1006.25);
    return ar_get_stats();
}

static void compiles(void)
{
    ar_stats stats = compute();
    assert_true(stats.compilations > 0 && stats.disk_hits == 0);
}

static void loads(void)
{
    ar_stats stats = compute();
    assert_true(stats.compilations == 0 && stats.disk_hits > 0);
}

typedef enum { TRUNCATE, FLIP, SHARE, REMOVE } harm;

static void harm_entries(harm how)
{
    char pattern[64];
    glob_t found;
    snprintf(pattern, sizeof pattern, "%s/*", folder);
    assert_int_equal(glob(pattern, 0, NULL, &found), 0);
    for (char **path = found.gl_pathv; *path; path++) {
        FILE *file = fopen(*path, "r+b");
        assert_int_equal(fseek(file, -20, SEEK_END), 0);
        int byte = fgetc(file);
        assert_int_equal(fseek(file, -20, SEEK_END), 0);
        fputc(byte ^ (how == FLIP), file);
        fclose(file);
        assert_int_equal(how == TRUNCATE ? truncate(*path, 100)
                         : how == SHARE  ? chmod(*path, 0666)
                         : how == REMOVE ? unlink(*path)
                                         : 0,
                         0);
    }
    globfree(&found);
}

static void only_sound_entries_are_used(void **state)
{
    (void)state;
    char setting[64];
    assert_non_null(mkdtemp(folder));
    assert_int_equal(rmdir(folder), 0);
    snprintf(setting, sizeof setting, "AR_CACHE_DIR=%s", folder);
    IN_CHILD(compiles, setting);
    for (harm how = TRUNCATE; how <= REMOVE; how++) {
        IN_CHILD(loads, setting);
        harm_entries(how);
        if (how != REMOVE)
            IN_CHILD(compiles, setting);
    }
    assert_int_equal(rmdir(folder), 0);
}

static void a_folder_that_cannot_be_written_does_no_harm(void **state)
{
    (void)state;
    IN_CHILD(compiles, "AR_CACHE_DIR=/dev/null/cache");
}

static void interprets(void)
{
    assert_int_equal(compute().compilations, 0);
}

static void stays_right_once_hot(void)
{
    ar_array sum = ar_zeros(AR_F32, AR_SCALAR_SHAPE), ones = ar_ones(AR_F32, AR_SHAPE(1 << 22));
    assert_ok(AR_EVAL(sum, ones));
    for (int round = 0; round < 100000 && !ar_get_stats().compilations; round++)
        assert_values(ar_sum(ones, AR_ALL_AXES), 1 << 22);
    assert_true(ar_get_stats().compilations > 0);
    assert_values(ar_sum(ones, AR_ALL_AXES), 1 << 22);
}

static void the_cpu_needs_no_compiler(void **state)
{
    (void)state;
    IN_CHILD(interprets, "AR_BACKEND=cpu", "AR_CC=no-such-compiler");
    IN_CHILD(stays_right_once_hot, "AR_BACKEND=cpu", "AR_CC=false", "AR_CC_EAGER=0");
}

int main(void)
{
    /* Asking loads the backend, which a process that forks must not do. */
    int status = 0;
    if (fork() == 0) {
        require_backend();
        _exit(0);
    }
    if (wait(&status) > 0 && WIFEXITED(status) && WEXITSTATUS(status) == EXIT_SKIPPED)
        return EXIT_SKIPPED;
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(only_sound_entries_are_used),
        cmocka_unit_test(a_folder_that_cannot_be_written_does_no_harm),
        cmocka_unit_test(the_cpu_needs_no_compiler),
    };
    return cmocka_run_group_tests(tests, NULL, NULL) != 0;
}
