/* A lock for sections of tens of nanoseconds. It takes one atomic operation where a mutex takes
 * two, which is a fifth of recording an op. Waiters spin briefly and then nap. All zeros is
 * unlocked. */
#ifndef AR_BASE_LOCK_H
#define AR_BASE_LOCK_H

#include <stdatomic.h>
#include <stdbool.h>

typedef struct {
    atomic_bool held;
} ar_lock;

void ar_lock_wait(ar_lock *lock);

static inline void ar_lock_take(ar_lock *lock)
{
    while (atomic_exchange_explicit(&lock->held, true, memory_order_acquire))
        ar_lock_wait(lock);
}

static inline void ar_lock_drop(ar_lock *lock)
{
    atomic_store_explicit(&lock->held, false, memory_order_release);
}

/* Eases a busy wait. */
static inline void ar_relax(void)
{
#if defined(__x86_64__)
    __builtin_ia32_pause();
#endif
}

#endif
