/* Running on a stack that is not the thread's own. */
#ifndef RH_SYSTEM_STACK_H
#define RH_SYSTEM_STACK_H

#include <stdbool.h>
#include <stddef.h>
#include <ucontext.h>

/* Where a stack was left. It keeps no signal mask, where that would take a system call for each switch. */
struct rh_stack_place {
#ifdef __x86_64__
    void *top;
#else
    ucontext_t context;
#endif
};

/* Makes a place at which `body`, which must not return, starts on the `size` bytes at `stack`. */
void rh_stack_prepare(struct rh_stack_place *place, void *stack, size_t size, void (*body)(void));
void rh_stack_switch(struct rh_stack_place *from, const struct rh_stack_place *to);

/* Calls `body` on the `size` bytes at `stack`. It may leave by longjmp. */
void rh_stack_call(void *stack, size_t size, void (*body)(void *context), void *context);

/* Whether the caller is on its thread's own stack, with so many bytes of it left. */
bool rh_stack_has_room(size_t size);

#endif
