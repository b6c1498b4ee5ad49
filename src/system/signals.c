#include "system/signals.h"

#include <stdbool.h>
#include <stddef.h>

void rh_signal_pass_on(const struct sigaction *earlier, int number, siginfo_t *info, void *context)
{
    bool was_sent = info->si_code <= 0;
    if (earlier->sa_handler == SIG_IGN && was_sent)
        return;
    if (earlier->sa_handler == SIG_DFL || earlier->sa_handler == SIG_IGN || earlier->sa_flags & SA_RESETHAND) {
        sigaction(number, earlier, NULL);
        if (was_sent || number == SIGTRAP) /* a fault comes again by itself */
            raise(number);
        return;
    }
    sigset_t blocked = earlier->sa_mask;
    if (!(earlier->sa_flags & SA_NODEFER))
        sigaddset(&blocked, number);
    pthread_sigmask(SIG_BLOCK, &blocked, NULL);
    if (earlier->sa_flags & SA_SIGINFO)
        earlier->sa_sigaction(number, info, context);
    else
        earlier->sa_handler(number);
}
