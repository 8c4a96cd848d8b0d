/* Letting go of the GIL only once a call turns out to compute or wait. Doing so for every call
 * would take about as long as recording an op. */
#include "binding.h"

static ar_work_hook earlier_hook;
/* Whether the thread is in RECORDING and has the GIL, and its state once it has let go. */
static _Thread_local struct {
    bool holds;
    PyThreadState *saved;
} thread;

static void let_go(void)
{
    if (thread.holds) {
        thread.holds = false;
        thread.saved = PyEval_SaveThread();
    }
    if (earlier_hook)
        earlier_hook();
}

void watch_for_work(void)
{
    ar_work_hook earlier = ar_set_work_hook(let_go);
    if (earlier != let_go)
        earlier_hook = earlier;
}

/* A deleter may run Python code that records, but only after the outer call has let go. */
PyThreadState *begin_recording(void)
{
    PyThreadState *outer = thread.saved;
    thread.holds = true;
    thread.saved = NULL;
    return outer;
}

void end_recording(PyThreadState *outer)
{
    if (thread.saved)
        PyEval_RestoreThread(thread.saved);
    thread.holds = false;
    thread.saved = outer;
}
