/* A fortified longjmp refuses to leave the stack that it is on, which is what a fault here has to do. */
#undef _FORTIFY_SOURCE

#include "backend/cpu/engine/thread.h"

#include <pthread.h>
#include <setjmp.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

#include "backend/cpu/engine/excuse.h"
#include "system/float_modes.h"
#include "system/signals.h"
#include "system/stack.h"
#include "util/macros.h"

enum {
    DEEP_STACK_SIZE = 256 << 20, /* 64 lanes of the 512 KB that a thread may declare, and recursion on top */
    GUARD_SIZE = 64 << 10,
    SIGNAL_STACK_SIZE = 256 << 10, /* the program's own handlers may run on it too */
};

struct guard {
    sigjmp_buf escape;
    struct rh_thread *thread;
    void (*body)(void *context);
    void *context;
};

/* The thread's guard is read in a signal handler, where a thread-local variable could be allocated on first use. One
 * of the initial-exec model would not be, but then dlopen fails for want of static TLS. */
static pthread_key_t key, running_key;
static const int fault_signals[] = {SIGSEGV, SIGBUS, SIGILL, SIGFPE};
static struct sigaction earlier_handlers[NSIG];
static bool has_key;
static bool (*_Atomic excuse)(const void *address);

static struct guard *running_guard(void)
{
    return has_key ? pthread_getspecific(running_key) : NULL;
}

bool rh_region_fit(struct rh_region *region, size_t size)
{
    if (size <= region->size)
        return true;
    rh_region_finish(region);
    size = rh_align_up(size, GUARD_SIZE);
    void *start =
        mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | MAP_STACK, -1, 0);
    if (start != MAP_FAILED)
        *region = (struct rh_region){start, size};
    return start != MAP_FAILED;
}

void rh_region_finish(struct rh_region *region)
{
    if (region->start)
        munmap(region->start, region->size);
    *region = (struct rh_region){0};
}

static bool is_excused(int number, const siginfo_t *info)
{
    return number == SIGSEGV && info->si_code == SEGV_ACCERR && excuse && excuse(info->si_addr);
}

/* A fault outside a kernel is the program's own, and goes where it would have gone. */
static void on_fault(int number, siginfo_t *info, void *context)
{
    if (is_excused(number, info))
        return;
    bool was_sent = info->si_code <= 0;
    struct guard *running = was_sent ? NULL : running_guard();
    if (running) {
        running->thread->fault_address = info->si_addr;
        /* A handler that was installed later, and has passed the signal on, may have blocked it. */
        pthread_sigmask(SIG_SETMASK, &((const ucontext_t *)context)->uc_sigmask, NULL);
        siglongjmp(running->escape, number == SIGSEGV || number == SIGBUS ? RH_ENGINE_ILLEGAL_ADDRESS : RH_ENGINE_TRAP);
    }
    rh_signal_pass_on(&earlier_handlers[number], number, info, context);
}

static void destroy(void *pointer)
{
    struct rh_thread *thread = pointer;
    stack_t current;
    if (sigaltstack(NULL, &current) == 0 && current.ss_sp == thread->signal_stack.start)
        sigaltstack(&(stack_t){.ss_flags = SS_DISABLE}, NULL);
    rh_region_finish(&thread->signal_stack);
    rh_region_finish(&thread->deep_stack);
    rh_region_finish(&thread->lane_stacks);
    rh_region_finish(&thread->block_memory);
    munmap(thread, sizeof *thread);
}

static void set_up_process(void)
{
    struct sigaction action = {.sa_sigaction = on_fault, .sa_flags = SA_SIGINFO | SA_ONSTACK | SA_NODEFER};
    has_key = pthread_key_create(&key, destroy) == 0 && pthread_key_create(&running_key, NULL) == 0;
    for (size_t i = 0; i < RH_COUNT(fault_signals); i++)
        sigaction(fault_signals[i], &action, &earlier_handlers[fault_signals[i]]);
}

static pthread_once_t once = PTHREAD_ONCE_INIT;

static struct sigaction displaced;

static void on_fault_meanwhile(int number, siginfo_t *info, void *context)
{
    if (!is_excused(number, info))
        rh_signal_pass_on(&displaced, number, info, context);
}

void rh_faults_begin_excusing(bool (*is_passing)(const void *address))
{
    pthread_once(&once, set_up_process);
    excuse = is_passing;
    sigaction(SIGSEGV, NULL, &displaced);
    if (displaced.sa_sigaction != on_fault)
        sigaction(SIGSEGV, &(struct sigaction){.sa_sigaction = on_fault_meanwhile, .sa_flags = SA_SIGINFO | SA_ONSTACK},
                  NULL);
}

/* A thread that has faulted may not have been given its signal yet. */
void rh_faults_end_excusing(void)
{
    enum { GRACE_MICROSECONDS = 20000 };
    if (displaced.sa_sigaction == on_fault)
        return;
    usleep(GRACE_MICROSECONDS);
    sigaction(SIGSEGV, &displaced, NULL);
}

/* Some programs block every signal in their threads, and a fault whose signal is blocked kills the process. */
static void admit_faults(void)
{
    sigset_t faults;
    sigemptyset(&faults);
    for (size_t i = 0; i < RH_COUNT(fault_signals); i++)
        sigaddset(&faults, fault_signals[i]);
    pthread_sigmask(SIG_UNBLOCK, &faults, NULL);
}

/* A stack that has overflowed has no room for the handler. */
static bool provide_signal_stack(struct rh_thread *thread)
{
    stack_t current;
    if (sigaltstack(NULL, &current) == 0 && !(current.ss_flags & SS_DISABLE))
        return true;
    return rh_region_fit(&thread->signal_stack, SIGNAL_STACK_SIZE) &&
           sigaltstack(&(stack_t){.ss_sp = thread->signal_stack.start, .ss_size = SIGNAL_STACK_SIZE}, NULL) == 0;
}

struct rh_thread *rh_thread_self(void)
{
    pthread_once(&once, set_up_process);
    struct rh_thread *thread = has_key ? pthread_getspecific(key) : NULL;
    if (thread || !has_key)
        return thread;
    /* Not on the heap: a forked child lacks this thread, and LeakSanitizer would find nothing pointing here. */
    thread = mmap(NULL, sizeof *thread, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (thread == MAP_FAILED)
        return NULL;
    admit_faults();
    if (provide_signal_stack(thread) && pthread_setspecific(key, thread) == 0)
        return thread;
    destroy(thread);
    return NULL;
}

_Noreturn void rh_thread_trap(void)
{
    siglongjmp(running_guard()->escape, RH_ENGINE_TRAP);
}

_Noreturn void rh_thread_give_up(void)
{
    siglongjmp(running_guard()->escape, RH_ENGINE_DEADLOCK);
}

static bool run_deep(const struct guard *guard)
{
    struct rh_region *stack = &guard->thread->deep_stack;
    if (!stack->start &&
        (!rh_region_fit(stack, DEEP_STACK_SIZE) || mprotect(stack->start, GUARD_SIZE, PROT_NONE) != 0)) {
        rh_region_finish(stack);
        return false;
    }
    rh_stack_call(stack->start, stack->size, guard->body, guard->context);
    return true;
}

static enum rh_engine_status run_guarded(struct guard *guard, bool deep)
{
    switch (sigsetjmp(guard->escape, 0)) {
    case 0:
        if (pthread_setspecific(running_key, guard))
            return RH_ENGINE_OUT_OF_MEMORY;
        if (deep)
            return run_deep(guard) ? RH_ENGINE_OK : RH_ENGINE_OUT_OF_MEMORY;
        guard->body(guard->context);
        return RH_ENGINE_OK;
    case RH_ENGINE_TRAP:
        return RH_ENGINE_TRAP;
    case RH_ENGINE_DEADLOCK:
        return RH_ENGINE_DEADLOCK;
    default:
        return RH_ENGINE_ILLEGAL_ADDRESS;
    }
}

enum rh_engine_status rh_thread_guard(struct rh_thread *thread, bool deep, void (*body)(void *context), void *context)
{
    struct guard guard = {.thread = thread, .body = body, .context = context};
    rh_float_modes modes = rh_float_modes_reset();
    enum rh_engine_status status = run_guarded(&guard, deep);
    rh_float_modes_restore(&modes);
    pthread_setspecific(running_key, NULL);
    return status;
}
