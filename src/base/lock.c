#include "base/lock.h"

#include <time.h>

#define SPINS 200
#define NAP_NANOSECONDS 20000

void ar_lock_wait(ar_lock *lock)
{
    for (int spins = 0; atomic_load_explicit(&lock->held, memory_order_relaxed);) {
        if (spins < SPINS) {
            spins++;
            ar_relax();
        } else {
            nanosleep(&(struct timespec){0, NAP_NANOSECONDS}, NULL);
        }
    }
}
