/* Finds the host's accesses to device memory, which fault while the arena is closed. The handler reports the fault,
 * opens the allocation and lets the program go on. On x86-64 it runs that one instruction and closes it again, so that
 * the next line is seen too. */
#include <errno.h>
#include <signal.h>
#include <sys/mman.h>
#include <ucontext.h>
#include <unistd.h>

#include "check/region.h"
#include "system/signals.h"

/* Each step costs tens of microseconds. After so many at one place, the allocation stays open until the next command.
 */
enum { MOST_STEPS = 1024 };

static struct sigaction earlier_fault, earlier_trap;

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

/* The faulting code was reading or writing device memory, so it is not inside malloc or the checker. */
static void on_fault(int number, siginfo_t *info, void *context)
{
    uintptr_t address = (uintptr_t)info->si_addr, page = (uintptr_t)getpagesize();
    if (info->si_code != SEGV_ACCERR || !rh_check_is_closed(address)) {
        rh_signal_pass_on(&earlier_fault, number, info, context);
        return;
    }
    int error = errno;
    struct rh_check_region *region = rh_check_region_find(address);
    struct rh_check_fault fault = {.kind = RH_CHECK_HOST_ACCESS,
                                   .problem = "of device memory",
                                   .address = address,
                                   .party = {.action = action_of(context),
                                             .agent = "the host",
                                             .place = rh_check_place_here(instruction_of(context))}};
    if (region) {
        fault.memory = rh_check_describe(region, address, address);
        region->written = region->size; /* the host may write any of it from now on */
    }
    /* An MPI that knows of GPUs takes device memory, and on the CPU every MPI does. */
    uint64_t count = rh_check_place_passes(fault.party.place, "/libmpi") ? MOST_STEPS : rh_check_record(&fault);
    rh_check_flush();
    struct rh_range opened = region ? region->slot : (struct rh_range){(char *)(address & -page), page};
    if (mprotect(opened.start, opened.size, PROT_READ | PROT_WRITE))
        rh_signal_pass_on(&earlier_fault, number, info, context);
    set_stepping(context, count < MOST_STEPS);
    errno = error;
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
    rh_check_place_here(NULL); /* the first backtrace loads a library */
    sigaction(SIGSEGV, &(struct sigaction){.sa_sigaction = on_fault, .sa_flags = SA_SIGINFO | SA_ONSTACK},
              &earlier_fault);
    sigaction(SIGTRAP, &(struct sigaction){.sa_sigaction = on_trap, .sa_flags = SA_SIGINFO}, &earlier_trap);
    rh_check_close_again();
}
