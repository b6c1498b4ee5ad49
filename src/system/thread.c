#include "system/thread.h"

#include <errno.h>
#include <pthread.h>
#include <signal.h>

#include "system/cores.h"
#include "util/macros.h"

static bool create_on_all_cores(pthread_t *thread, void *(*run)(void *context), void *context)
{
    pthread_attr_t attributes;
    size_t size;
    const cpu_set_t *cores = rh_cores_mask(&size);
    pthread_attr_init(&attributes);
    pthread_attr_setaffinity_np(&attributes, size, cores);
    int cause = pthread_create(thread, &attributes, run, context);
    pthread_attr_destroy(&attributes);
    /* The process may have been moved to other cores, or be forbidden to choose. */
    return !cause || (cause != EAGAIN && !pthread_create(thread, NULL, run, context));
}

sigset_t rh_thread_block_signals(void)
{
    /* A fault's signal kills the process if it is blocked, and a profiler wants to see every thread. */
    static const int own_signals[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGTRAP, SIGSYS, SIGABRT, SIGPROF};
    sigset_t blocked, previous;
    sigfillset(&blocked);
    for (size_t i = 0; i < RH_COUNT(own_signals); i++)
        sigdelset(&blocked, own_signals[i]);
    pthread_sigmask(SIG_SETMASK, &blocked, &previous);
    return previous;
}

bool rh_thread_start(const char *name, void *(*run)(void *context), void *context)
{
    sigset_t previous = rh_thread_block_signals();
    pthread_t thread;
    bool started = create_on_all_cores(&thread, run, context);
    pthread_sigmask(SIG_SETMASK, &previous, NULL);
    if (started) {
        pthread_setname_np(thread, name);
        pthread_detach(thread);
    }
    return started;
}
