/* Closes device memory to the host whenever no command runs. One system call closes all of it, but that and the opening
 * cost time for each page that changes. So once there are many, a kernel is let only into the memory around its
 * arguments, and into more when it faults. */
#include <errno.h>
#include <pthread.h>
#include <signal.h>
#include <sys/mman.h>
#include <unistd.h>

#include "check/run.h"
#include "util/log.h"

/* Bytes of slots. Opening so few costs about as much as a few system calls. */
enum { NARROW_SPAN = 4 << 20 };
/* A part is an allocation, or this much of it. After so many parts, all is opened. */
enum { LARGEST_PART = 16 << 20, MOST_PARTS = 48, MOST_POINTERS = 8 };

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static unsigned visitors, kernels; /* the second are those that count on their faults being met */
static bool is_all_open, has_run_kernel;
static struct rh_range parts[MOST_PARTS];
static size_t part_count;

static void protect(struct rh_range range, int protection)
{
    size_t excess = (uintptr_t)range.start % (size_t)getpagesize();
    if (mprotect(range.start - excess, range.size + excess, protection))
        rh_log_error("the checker cannot change the protection of device memory: %s", strerror(errno));
}

static void open_all(void)
{
    if (!is_all_open)
        protect(rh_check_device_memory(), PROT_READ | PROT_WRITE);
    is_all_open = true;
}

/* `region` has the address in its slot, or is NULL. */
static void open_part(const struct rh_check_region *region, uintptr_t address)
{
    for (size_t i = 0; i < part_count; i++)
        if (rh_range_holds(&parts[i], (void *)address, 1))
            return;
    if (is_all_open || !region || part_count == MOST_PARTS) {
        open_all();
        return;
    }
    struct rh_range part = region->slot;
    if (part.size > LARGEST_PART) {
        part.start += (address - (uintptr_t)part.start) / LARGEST_PART * LARGEST_PART;
        part.size = LARGEST_PART;
    }
    protect(parts[part_count++] = part, PROT_READ | PROT_WRITE);
}

void rh_check_open(const void *start, size_t size)
{
    if (!(rh_check_kinds & RH_CHECKS(HOST_ACCESS)))
        return;
    pthread_mutex_lock(&lock);
    visitors++;
    if (!start)
        open_all();
    else if (rh_check_is_closed((uintptr_t)start) && !is_all_open)
        protect((struct rh_range){(char *)start, size}, PROT_READ | PROT_WRITE);
    pthread_mutex_unlock(&lock);
}

/* The engine installs its handler during the first launch. A kernel that polls may outlast the checker's too. */
static bool can_meet_faults(const struct rh_check_kernel *kernel)
{
    sigset_t blocked;
    return has_run_kernel && !kernel->polls && !pthread_sigmask(SIG_BLOCK, NULL, &blocked) &&
           !sigismember(&blocked, SIGSEGV) && rh_check_catch_faults();
}

/* That spares faults. But a kernel that is given all of a program's arrays in one struct uses few of them. */
static void open_arguments(const struct rh_launch *launch)
{
    uintptr_t pointers[MOST_POINTERS], word;
    size_t count = 0;
    for (size_t at = 0; at + sizeof word <= launch->argument_size; at += sizeof word) {
        memcpy(&word, (const char *)launch->arguments + at, sizeof word);
        if (!rh_check_is_closed(word))
            continue;
        if (count == MOST_POINTERS)
            return;
        pointers[count++] = word;
    }
    while (count--) {
        const struct rh_check_region *region = rh_check_region_find(pointers[count]);
        if (region)
            open_part(region, pointers[count]);
    }
}

void rh_check_open_to_kernel(struct rh_check_run *run)
{
    if (!(rh_check_kinds & RH_CHECKS(HOST_ACCESS)))
        return;
    pthread_mutex_lock(&lock);
    visitors++;
    bool is_partial = !is_all_open && rh_check_device_span() > NARROW_SPAN && can_meet_faults(run->command.kernel);
    kernels += run->watch.may_fault = is_partial;
    if (is_partial)
        open_arguments(&run->work->launch);
    else
        open_all();
    pthread_mutex_unlock(&lock);
}

void rh_check_note_kernel_end(const struct rh_check_run *run, bool failed)
{
    pthread_mutex_lock(&lock);
    kernels -= run->watch.may_fault;
    has_run_kernel |= !failed;
    pthread_mutex_unlock(&lock);
}

bool rh_check_let_kernel_in(uintptr_t address)
{
    const struct rh_check_region *region = rh_check_region_find(address);
    pthread_mutex_lock(&lock);
    bool is_running = kernels;
    if (is_running)
        open_part(region, address);
    pthread_mutex_unlock(&lock);
    return is_running;
}

static void leave(unsigned count)
{
    if (!(rh_check_kinds & RH_CHECKS(HOST_ACCESS)))
        return;
    pthread_mutex_lock(&lock);
    if (!(visitors -= count) && rh_check_catch_faults()) {
        protect(rh_check_device_memory(), PROT_NONE);
        is_all_open = false;
        part_count = 0;
    }
    pthread_mutex_unlock(&lock);
}

void rh_check_close(void)
{
    leave(1);
}

void rh_check_close_again(void)
{
    leave(0);
}
