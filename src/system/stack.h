/* Running on a stack that is not the thread's own. */
#ifndef RH_SYSTEM_STACK_H
#define RH_SYSTEM_STACK_H

#include <stdbool.h>
#include <stddef.h>
#include <ucontext.h>

/* As swapcontext, over which AddressSanitizer would print a warning in the user's program. */
void rh_stack_switch(ucontext_t *from, const ucontext_t *to);

/* Calls `body` on the `size` bytes at `stack`. It may leave by longjmp. */
void rh_stack_call(void *stack, size_t size, void (*body)(void *context), void *context);

/* Whether the caller is on its thread's own stack, with so many bytes of it left. */
bool rh_stack_has_room(size_t size);

#endif
