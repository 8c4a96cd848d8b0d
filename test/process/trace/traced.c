/* Work for check_trace.py to look at. It prints its launches, and then dies without warning. */
#include "support/harness.h"

#include <signal.h>
#include <stdio.h>

int main(void)
{
    static const float data[1 << 16] = {0};
    double total;
    require_backend();
    ar_scope scope = ar_scope_begin();
    for (int round = 0; round < 5; round++) {
        ar_array a = ar_from_host(data, AR_F32, AR_SHAPE(COUNT(data)));
        if (ar_to_double(ar_sum(ar_exp(a), AR_ALL_AXES), &total) != AR_OK) {
            puts(ar_last_error());
            return 1;
        }
        AR_SWEEP(scope);
    }
    (void)!ar_from_host(data, AR_F32, AR_SHAPE(COUNT(data) / 2)).bits;
    ar_set_backend("broken");
    ar_sync();
    printf("%llu\n", (unsigned long long)ar_get_stats().launches);
    fflush(stdout);
    return raise(SIGKILL);
}
