/* The text that source is built with has no limit, and a label shows that it has been cut. */
#include "base/text.h"
#include "graphs.h"

#include <stdlib.h>
#include <string.h>

static void fragments_have_any_length_and_last_until_the_end(void **state)
{
    (void)state;
    enum { DEPTH = 500 };
    ar_text text = {0};
    const char *first = ar_text_fragment(&text, "v%d", 7), *nested = first;
    for (int i = 0; i < DEPTH; i++)
        nested = ar_text_fragment(&text, "(%s)", nested);
    ar_text_add(&text, "%s=%s", first, nested);
    char *source = ar_text_finish(&text);
    assert_int_equal(strlen(source), strlen("v7=v7") + (size_t)2 * DEPTH);
    assert_memory_equal(source, "v7=((", 5);
    assert_memory_equal(source + strlen("v7=") + DEPTH, "v7))", 4);
    free(source);
}

static void a_label_ends_in_dots_only_if_it_is_cut(void **state)
{
    (void)state;
    const int most = (int)sizeof(ar_label) - 1;
    ar_label whole = ar_label_of("%*s", most, "end"), cut = ar_label_of("%*s", most + 1, "end");
    assert_string_equal(whole.text + most - 3, "end");
    assert_string_equal(cut.text + most - 3, "...");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(fragments_have_any_length_and_last_until_the_end),
        cmocka_unit_test(a_label_ends_in_dots_only_if_it_is_cut),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
