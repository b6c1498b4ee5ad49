#include "util/thread.h"

#include <pthread.h>
#include <signal.h>

#include "util/macros.h"

bool rh_thread_start(const char *name, void *(*run)(void *context), void *context)
{
    /* A fault's signal kills the process if it is blocked, and a profiler wants to see every thread. */
    static const int own_signals[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGTRAP, SIGSYS, SIGABRT, SIGPROF};
    sigset_t blocked, previous;
    sigfillset(&blocked);
    for (size_t i = 0; i < RH_COUNT(own_signals); i++)
        sigdelset(&blocked, own_signals[i]);
    pthread_sigmask(SIG_SETMASK, &blocked, &previous);
    pthread_t thread;
    bool started = !pthread_create(&thread, NULL, run, context);
    pthread_sigmask(SIG_SETMASK, &previous, NULL);
    if (started) {
        pthread_setname_np(thread, name);
        pthread_detach(thread);
    }
    return started;
}
