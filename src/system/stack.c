#include "system/stack.h"

#include <pthread.h>
#include <stdint.h>

extern void __asan_init(void) __attribute__((weak, visibility("default")));

struct call {
    void (*body)(void *context);
    void *context;
};

/* It takes one more system call. */
static void switch_unseen(ucontext_t *from, const ucontext_t *to)
{
    volatile bool has_left = false;
    getcontext(from);
    if (!has_left) {
        has_left = true;
        setcontext(to);
    }
}

void rh_stack_switch(ucontext_t *from, const ucontext_t *to)
{
    if (__asan_init)
        switch_unseen(from, to);
    else
        swapcontext(from, to);
}

/* makecontext passes only integers. */
static void start(unsigned high, unsigned low)
{
    const struct call *call = (const struct call *)((uintptr_t)high << 32 | low);
    call->body(call->context);
}

void rh_stack_call(void *stack, size_t size, void (*body)(void *context), void *context)
{
    struct call call = {body, context};
    ucontext_t caller, callee;
    getcontext(&callee);
    callee.uc_stack = (stack_t){.ss_sp = stack, .ss_size = size};
    callee.uc_link = &caller;
    makecontext(&callee, (void (*)(void))start, 2, (unsigned)((uintptr_t)&call >> 32), (unsigned)(uintptr_t)&call);
    rh_stack_switch(&caller, &callee);
}

bool rh_stack_has_room(size_t size)
{
    static _Thread_local struct {
        void *start;
        size_t size;
    } own;
    pthread_attr_t attributes;
    if (!own.start && !pthread_getattr_np(pthread_self(), &attributes)) {
        pthread_attr_getstack(&attributes, &own.start, &own.size);
        pthread_attr_destroy(&attributes);
    }
    size_t left = (uintptr_t)__builtin_frame_address(0) - (uintptr_t)own.start;
    return left >= size && left <= own.size;
}
