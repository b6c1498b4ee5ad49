#include "core/base/lifetime.h"

#include <pthread.h>
#include <stdatomic.h>

#include "core/base/fork.h"
#include "util/log.h"

static atomic_bool forked, exiting;

static void note_fork(void)
{
    forked = true;
    rh_fork_forget();
}

void rh_process_commit(void)
{
    static atomic_bool done;
    if (!atomic_exchange(&done, true))
        pthread_atfork(NULL, NULL, note_fork);
}

hipError_t rh_process_check(void)
{
    static atomic_bool told;
    if (!forked)
        return hipSuccess;
    if (!atomic_exchange(&told, true))
        rh_log_error("this process was forked after its parent began to use HIP: fork first, or exec");
    return hipErrorNotInitialized;
}

bool rh_process_ending(void)
{
    return forked || exiting;
}

bool rh_process_was_forked(void)
{
    return forked;
}

void rh_process_note_exit(void)
{
    exiting = true;
}
