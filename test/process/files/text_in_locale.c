/* Files and printing in a locale whose decimal mark is a comma. */
#include "support/files.h"

#include <fcntl.h>
#include <locale.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#define HEADER "%%MatrixMarket matrix array real general\n1 4\n"

static ar_status print_to(const char *path, ar_array a)
{
    fflush(stdout);
    int before = dup(STDOUT_FILENO), file = open(path, O_WRONLY | O_CREAT, 0600);
    dup2(file, STDOUT_FILENO);
    ar_status status = ar_print(a);
    fflush(stdout);
    dup2(before, STDOUT_FILENO);
    close(before);
    close(file);
    return status;
}

static void numbers_keep_their_point(void **state)
{
    (void)state;
    assert_non_null(setlocale(LC_ALL, "comma"));
    assert_string_equal(localeconv()->decimal_point, ",");
    const char text[] =
        HEADER "1000.25\n4.9e-324\n4503599627370497.5\n9007199254740993.0000000001\n";
    ar_array a = load_bytes(text, strlen(text));
    assert_values(a, 1000.25, 5e-324, 0x1p52 + 2, 0x1p53 + 2);
    assert_ok(ar_save(a, "a.mtx", NULL));
    assert_file_holds("a.mtx", HEADER "1000.25\n5e-324\n4503599627370498\n9007199254740994\n");
    assert_ok(print_to("printed", ar_from_host((float[]){1000.25F, 1.5F}, AR_F32, AR_SHAPE(2))));
    assert_file_holds("printed", "[1000.25    1.5 ]\n");
}

int main(void)
{
    const struct CMUnitTest tests[] = {TEST(numbers_keep_their_point)};
    return RUN_FILE_TESTS(tests);
}
