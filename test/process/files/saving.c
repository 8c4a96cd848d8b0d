/* What ar_save does to the file system, whatever the format. */
#include "support/files.h"

#include <fcntl.h>
#include <pthread.h>
#include <stdio.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

#define TEXT "%%MatrixMarket matrix array integer general\n1 1\n7\n"
#define AS_TEXT SAVE_OPTIONS(.file_type = AR_FILE_MATRIX_MARKET)
#define NOBODY 65534

static ar_array small(void)
{
    return ar_from_host((int32_t[]){7}, AR_I32, AR_SHAPE(1, 1));
}

static ar_array large(void)
{
    return ar_ones(AR_F32, AR_SHAPE(600, 600));
}

static struct stat about(const char *path)
{
    struct stat result;
    assert_int_equal(lstat(path, &result), 0);
    return result;
}

static void assert_no_draft(void)
{
    assert_int_equal(count_paths(".*.tmp"), 0);
}

/* The limit stands in for a full disk. Its signal would end this program. */
static void a_failed_write_leaves_the_old_file(void **state)
{
    (void)state;
    const char *const paths[] = {"old.npy", "old.mtx", "new.npy"};
    struct rlimit before;
    getrlimit(RLIMIT_FSIZE, &before);
    for (int i = 0; i < COUNT(paths); i++) {
        if (i < 2)
            write_file(paths[i], "old", 3);
        setrlimit(RLIMIT_FSIZE, &(struct rlimit){300000, before.rlim_max});
        ar_status status = ar_save(large(), paths[i], NULL);
        setrlimit(RLIMIT_FSIZE, &before);
        assert_fails(status, AR_ERR_IO, paths[i], "too large");
        if (i < 2)
            assert_file_holds(paths[i], "old");
        assert_no_draft();
    }
    assert_int_equal(access("new.npy", F_OK), -1);
}

static void permissions_are_kept(void **state)
{
    (void)state;
    mode_t before = umask(027);
    assert_ok(ar_save(small(), "mode.mtx", NULL));
    assert_int_equal(about("mode.mtx").st_mode & 07777, 0640);
    chmod("mode.mtx", 0664);
    uid_t owner = chown("mode.mtx", NOBODY, NOBODY) == 0 ? NOBODY : geteuid();
    assert_ok(ar_save(small(), "mode.mtx", NULL));
    assert_int_equal(about("mode.mtx").st_mode & 07777, 0664);
    assert_int_equal(about("mode.mtx").st_uid, owner);
    umask(before);
    assert_no_draft();
}

/* Nothing is closed to root, so root tries as another user. */
static ar_status save_as_user(const char *path)
{
    ar_array a = small();
    bool dropped = geteuid() == 0 && seteuid(NOBODY) == 0;
    ar_status status = ar_save(a, path, NULL);
    if (dropped)
        assert_int_equal(seteuid(0), 0);
    return status;
}

static void protected_files_and_folders(void **state)
{
    (void)state;
    write_file("locked.mtx", "old", 3);
    chmod("locked.mtx", 0444);
    chmod(".", 0777);
    assert_fails(save_as_user("locked.mtx"), AR_ERR_IO, "locked.mtx", "denied");
    chmod("locked.mtx", 0666);
    chmod(".", 0555);
    ar_status status = save_as_user("locked.mtx");
    chmod(".", 0700);
    assert_fails(status, AR_ERR_IO, "beside", "denied");
    assert_file_holds("locked.mtx", "old");
}

static void links_are_followed(void **state)
{
    (void)state;
    mkdir("inner", 0700);
    assert_int_equal(symlink("inner/second", "first.mtx") | symlink("target", "inner/second"), 0);
    for (int exists = 0; exists < 2; exists++) {
        assert_ok(ar_save(small(), "first.mtx", NULL));
        assert_true(S_ISLNK(about("first.mtx").st_mode) && S_ISLNK(about("inner/second").st_mode));
        assert_file_holds("inner/target", TEXT);
        write_file("inner/target", "old", 3);
    }
    assert_int_equal(symlink("loop.mtx", "loop.mtx"), 0);
    assert_fails(ar_save(small(), "loop.mtx", NULL), AR_ERR_IO, "symbolic links");
}

static void paths_of_every_kind(void **state)
{
    (void)state;
    char name[5000] = {0};
    memset(name, 'n', 255);
    assert_ok(ar_save(small(), name, AS_TEXT));
    assert_file_holds(name, TEXT);
    memset(name, 'n', sizeof name - 1);
    assert_fails(ar_save(small(), name, AS_TEXT), AR_ERR_IO, "too long");
    assert_fails(ar_save(small(), ".", AS_TEXT), AR_ERR_IO, "folder");
    assert_fails(ar_save(small(), "", AS_TEXT), AR_ERR_IO, "No such");
    assert_fails(ar_save(small(), "absent/%s.npy", NULL), AR_ERR_IO, "absent/%s.npy", "No such");
}

static void *read_one_byte(void *path)
{
    char byte;
    int descriptor = open(path, O_RDONLY);
    ssize_t got = read(descriptor, &byte, 1);
    close(descriptor);
    return got == 1 ? path : NULL;
}

static void pipes_are_written_directly(void **state)
{
    (void)state;
    char path[] = "pipe.mtx", text[sizeof TEXT] = {0};
    assert_int_equal(mkfifo(path, 0600), 0);
    int reader = open(path, O_RDONLY | O_NONBLOCK);
    assert_ok(ar_save(small(), path, NULL));
    assert_int_equal(read(reader, text, sizeof text), strlen(TEXT));
    assert_string_equal(text, TEXT);
    close(reader);
    pthread_t thread;
    assert_int_equal(pthread_create(&thread, NULL, read_one_byte, path), 0);
    assert_fails(ar_save(large(), path, NULL), AR_ERR_IO, "Broken pipe");
    pthread_join(thread, NULL);
    assert_true(S_ISFIFO(about(path).st_mode));
}

/* As /dev/stdout is, when a shell has sent it to a file. */
static void an_open_file_is_added_to(void **state)
{
    (void)state;
    write_file("log", "old\n", 4);
    int descriptor = open("log", O_WRONLY | O_APPEND);
    char path[32];
    snprintf(path, sizeof path, "/dev/fd/%d", descriptor);
    assert_ok(ar_save(small(), path, AS_TEXT));
    close(descriptor);
    assert_file_holds("log", "old\n" TEXT);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(a_failed_write_leaves_the_old_file),
        TEST(permissions_are_kept),
        TEST(protected_files_and_folders),
        TEST(links_are_followed),
        TEST(paths_of_every_kind),
        TEST(pipes_are_written_directly),
        TEST(an_open_file_is_added_to),
    };
    return RUN_FILE_TESTS(tests);
}
