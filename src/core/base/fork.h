/* A child that is forked once the runtime has threads gets locks that they held, and tables that they were changing.
 * So it starts with these as they were before the first use: every lookup then fails, and none hangs. */
#ifndef RH_CORE_BASE_FORK_H
#define RH_CORE_BASE_FORK_H

#include <stddef.h>

struct rh_forgotten {
    void *variable, *initial;
    void *abandoned; /* the parent's value, only so that a leak checker sees what it holds */
    size_t size;
    struct rh_forgotten *next;
};

/* Keeps the variable's present value as its initial one. */
void rh_fork_register(struct rh_forgotten *entry);
/* For the child. */
void rh_fork_forget(void);

/* Follows the definition of a static variable. */
#define RH_FORGET_AT_FORK(name)                                                                                        \
    __attribute__((constructor)) static void forget_##name(void)                                                       \
    {                                                                                                                  \
        static _Alignas(void *) char initial[sizeof(name)], abandoned[sizeof(name)];                                   \
        static struct rh_forgotten entry = {(void *)&(name), initial, abandoned, sizeof(name), NULL};                  \
        rh_fork_register(&entry);                                                                                      \
    }                                                                                                                  \
    struct rh_forgotten

#endif
