/* Copies that are large enough for a GPU to take in pieces, on several threads. */
#include "support/harness.h"

#include <stdlib.h>

/* More pieces than threads, and a last one that is not whole. */
#define N ((10 << 20) + 12345)
#define BYTES (N * sizeof(int32_t))

/* The addition is still queued when the download starts. */
static void add_one_on_the_device(int32_t *host)
{
    for (int32_t i = 0; i < N; i++)
        host[i] = i;
    ar_array a = ar_from_host(host, AR_I32, AR_SHAPE(N));
    for (int32_t i = 0; i < N; i++)
        host[i] = -1;
    assert_ok(ar_to_host(ar_add(a, ar_int(1)), host, BYTES));
    int wrong = 0;
    for (int32_t i = 0; i < N; i++)
        wrong += host[i] != i + 1;
    assert_int_equal(wrong, 0);
}

static void pageable_memory_makes_the_round_trip(void **state)
{
    (void)state;
    int32_t *host = calloc(N + 2, sizeof *host);
    assert_non_null(host);
    add_one_on_the_device(host + 1);
    assert_true(host[0] == 0 && host[N + 1] == 0);
    free(host);
}

static void pinned_memory_makes_the_round_trip(void **state)
{
    (void)state;
    void *host;
    assert_ok(ar_trim_memory());
    assert_ok(ar_allocate_pinned(NULL, ar_get_device(), BYTES, &host));
    add_one_on_the_device(host);
    assert_ok(ar_free_pinned(host));
}

int main(void)
{
    const struct CMUnitTest tests[] = {TEST(pageable_memory_makes_the_round_trip),
                                       TEST(pinned_memory_makes_the_round_trip)};
    return RUN_TESTS(tests);
}
