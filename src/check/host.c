/* Handles the host's faults: on guards, and on device memory while the arena is closed. The handler reports the fault,
 * opens the memory and lets the program go on. On x86-64 it runs that one instruction and closes device memory again,
 * so that the next line is seen too. */
#include <errno.h>
#include <pthread.h>
#include <signal.h>
#include <sys/mman.h>
#include <ucontext.h>
#include <unistd.h>

#include "check/watch.h"
#include "system/signals.h"

/* Each step costs tens of microseconds. After so many at one place, the allocation stays open until the next command.
 */
enum { MOST_STEPS = 1024 };

/* The program or a library may put a handler of its own in place of the checker's, and may pass faults on to that. So
 * the checker has a different one to go in front of each, lest a fault go round in a circle. */
enum { HANDLERS = 6 };

static struct sigaction earlier_faults[HANDLERS], earlier_trap;

#if defined(__x86_64__)
enum { TRAP_FLAG = 0x100, WRITE_ERROR = 2 };

static void *instruction_of(const ucontext_t *context)
{
    return (void *)context->uc_mcontext.gregs[REG_RIP];
}

static const char *action_of(const ucontext_t *context)
{
    return context->uc_mcontext.gregs[REG_ERR] & WRITE_ERROR ? "write" : "read";
}

/* Returns whether the thread was stepping. */
static bool set_stepping(ucontext_t *context, bool steps)
{
    greg_t *flags = &context->uc_mcontext.gregs[REG_EFL], before = *flags;
    *flags = steps ? before | TRAP_FLAG : before & ~TRAP_FLAG;
    return before & TRAP_FLAG;
}
#else
static void *instruction_of(const ucontext_t *context)
{
    return (void *)context->uc_mcontext.pc;
}

/* The fault's syndrome is in one of the records that follow the registers. */
static const char *action_of(const ucontext_t *context)
{
    enum { WRITE_NOT_READ = 1 << 6 };
    for (const struct _aarch64_ctx *record = (const void *)context->uc_mcontext.__reserved; record->magic;
         record = (const void *)((const char *)record + record->size))
        if (record->magic == ESR_MAGIC)
            return ((const struct esr_context *)record)->esr & WRITE_NOT_READ ? "write" : "read";
    return "access";
}

static bool set_stepping(ucontext_t *context, bool steps)
{
    (void)context, (void)steps;
    return false;
}
#endif

static struct rh_check_party host_at(const ucontext_t *context)
{
    return (struct rh_check_party){
        .action = action_of(context), .agent = "the host", .place = rh_check_place_here(instruction_of(context))};
}

/* Returns whether the access can now be made. */
static bool meet_device_memory(uintptr_t address, ucontext_t *context)
{
    if (rh_check_let_kernel_in(address))
        return true;
    uintptr_t page = (uintptr_t)getpagesize();
    struct rh_check_region *region = rh_check_region_find(address);
    struct rh_check_fault fault = {
        .kind = RH_CHECK_HOST_ACCESS, .problem = "of device memory", .address = address, .party = host_at(context)};
    if (region) {
        fault.memory = rh_check_describe(region, address, address);
        rh_check_region_expose(region);
    }
    /* An MPI that knows of GPUs takes device memory, and on the CPU every MPI does. */
    uint64_t count = rh_check_place_passes(fault.party.place, "/libmpi") ? MOST_STEPS : rh_check_record(&fault);
    rh_check_flush();
    struct rh_range opened = region ? region->slot : (struct rh_range){(char *)(address & -page), page};
    if (mprotect(opened.start, opened.size, PROT_READ | PROT_WRITE))
        return false;
    set_stepping(context, count < MOST_STEPS);
    return true;
}

/* If the fault is the checker's, the code was reading or writing an allocation, so it is not inside malloc. A jump
 * into one would fault for ever. */
static void on_fault(const struct sigaction *earlier, int number, siginfo_t *info, void *context)
{
    int error = errno;
    uintptr_t address = (uintptr_t)info->si_addr;
    bool is_met = info->si_code == SEGV_ACCERR && info->si_addr != instruction_of(context) &&
                  (rh_check_kinds & RH_CHECKS(HOST_ACCESS) && rh_check_is_closed(address)
                       ? meet_device_memory(address, context)
                       : rh_check_may_be_guarded(address) && rh_check_meet_guard(address, host_at(context)));
    errno = error;
    if (!is_met)
        rh_signal_pass_on(earlier, number, info, context);
}

#define HANDLER(index)                                                                                                 \
    static void on_fault_##index(int number, siginfo_t *info, void *context)                                           \
    {                                                                                                                  \
        on_fault(&earlier_faults[index], number, info, context);                                                       \
    }
HANDLER(0)
HANDLER(1)
HANDLER(2)
HANDLER(3)
HANDLER(4)
HANDLER(5)

static bool put_in_front(const struct sigaction *present)
{
    static void (*const handlers[HANDLERS])(int, siginfo_t *, void *) = {on_fault_0, on_fault_1, on_fault_2,
                                                                         on_fault_3, on_fault_4, on_fault_5};
    static size_t used;
    size_t index = 0;
    for (size_t i = 0; i < used; i++)
        if (present->sa_sigaction == handlers[i])
            return true;
    while (index < used && earlier_faults[index].sa_sigaction != present->sa_sigaction)
        index++;
    if (index == HANDLERS)
        return false;
    if (!used)
        rh_check_place_here(NULL); /* the first backtrace loads a library */
    used += index == used;
    earlier_faults[index] = *present;
    return !sigaction(SIGSEGV,
                      &(struct sigaction){.sa_sigaction = handlers[index], .sa_flags = SA_SIGINFO | SA_ONSTACK}, NULL);
}

bool rh_check_catch_faults(void)
{
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    struct sigaction present;
    pthread_mutex_lock(&lock);
    bool catches = !sigaction(SIGSEGV, NULL, &present) && put_in_front(&present);
    pthread_mutex_unlock(&lock);
    return catches;
}

static void on_trap(int number, siginfo_t *info, void *context)
{
    if (set_stepping(context, false))
        rh_check_close_again();
    else
        rh_signal_pass_on(&earlier_trap, number, info, context);
}

void rh_check_watch_host(void)
{
    sigaction(SIGTRAP, &(struct sigaction){.sa_sigaction = on_trap, .sa_flags = SA_SIGINFO}, &earlier_trap);
    rh_check_close_again();
}
