/* The lock of the live graph. It lies below the graph, as it guards some of each device too. */
#include "unified/device/device.h"

static pthread_mutex_t graph_lock = PTHREAD_MUTEX_INITIALIZER;

void ar_lock_graph(void)
{
    pthread_mutex_lock(&graph_lock);
}

void ar_unlock_graph(void)
{
    pthread_mutex_unlock(&graph_lock);
}
