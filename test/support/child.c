#include "support/child.h"

#include "support/harness.h"

#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

void run_child(void (*body)(void), const char *const *settings)
{
    fflush(NULL);
    pid_t child = fork();
    if (child == 0) {
        /* A failed assertion must end the child, not go on to the next test in it. */
        setenv("CMOCKA_TEST_ABORT", "1", 1);
        signal(SIGABRT, SIG_DFL);
        for (; *settings; settings++)
            putenv((char *)*settings);
        body();
        fflush(NULL);
        _exit(0);
    }
    int status = -1;
    assert_int_equal(waitpid(child, &status, 0), child);
    assert_int_equal(status, 0);
}
