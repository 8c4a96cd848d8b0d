/* Starting a thread of the library's own. */
#ifndef AR_BASE_THREAD_H
#define AR_BASE_THREAD_H

#include <pthread.h>
#include <stdbool.h>

/* pthread_create, for a thread that takes no signals: those are the application's. */
bool ar_start_thread(pthread_t *thread, const pthread_attr_t *attributes, void *(*run)(void *),
                     void *argument);

#endif
