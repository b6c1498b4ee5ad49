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

/* As swapcontext, over which AddressSanitizer would print a warning in the user's program. */
static void switch_context(ucontext_t *from, const ucontext_t *to)
{
    if (__asan_init)
        switch_unseen(from, to);
    else
        swapcontext(from, to);
}

#ifdef __x86_64__
enum { SAVED_REGISTERS = 6 };

/* It leaves by a jump, since the processor would predict a return to its own caller. */
__asm__(".pushsection .text\n"
        ".globl rh_stack_switch\n"
        ".hidden rh_stack_switch\n"
        ".type rh_stack_switch, @function\n"
        "rh_stack_switch:\n"
        "    push %rbp; push %rbx; push %r12; push %r13; push %r14; push %r15\n"
        "    mov %rsp, (%rdi)\n"
        "    mov (%rsi), %rsp\n"
        "    pop %r15; pop %r14; pop %r13; pop %r12; pop %rbx; pop %rbp\n"
        "    pop %rax\n"
        "    notrack jmp *%rax\n"
        ".size rh_stack_switch, . - rh_stack_switch\n"
        ".popsection");

void rh_stack_prepare(struct rh_stack_place *place, void *stack, size_t size, void (*body)(void))
{
    uintptr_t *words = (uintptr_t *)(((uintptr_t)stack + size) & -(uintptr_t)16) - (SAVED_REGISTERS + 2);
    for (int i = 0; i < SAVED_REGISTERS + 2; i++)
        words[i] = i == SAVED_REGISTERS ? (uintptr_t)body : 0;
    place->top = words;
}
#else
void rh_stack_switch(struct rh_stack_place *from, const struct rh_stack_place *to)
{
    switch_context(&from->context, &to->context);
}

void rh_stack_prepare(struct rh_stack_place *place, void *stack, size_t size, void (*body)(void))
{
    getcontext(&place->context);
    place->context.uc_stack = (stack_t){.ss_sp = stack, .ss_size = size};
    place->context.uc_link = NULL;
    makecontext(&place->context, body, 0);
}
#endif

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
    switch_context(&caller, &callee);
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
