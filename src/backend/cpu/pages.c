/* The allocator of device memory. Sizes are rounded up to classes, four to each doubling. Small runs of pages are cut
 * from arenas, so that a great many need few mappings; a large run is a mapping of its own. Both ask for huge pages.
 * Freed runs are kept for the next request of their class, since faulting pages in costs more than all the rest.
 * Nothing is stored in the memory itself, which a faulty kernel may overwrite. */
#include <pthread.h>
#include <sys/mman.h>
#include <unistd.h>

#include "backend/cpu/cpu.h"
#include "util/buffer.h"

enum {
    HUGE_PAGE = 2 << 20,
    LARGEST_SMALL = 1 << 20,
    ARENA_SIZE = 32 << 20,
    CLASS_COUNT = 4 * 64,
    /* Large arrays that all began on a huge page would have a[i], b[i] and c[i] compete for one set of each cache,
     * and loads wait on stores to another array, so successive ones begin at different offsets. */
    STAGGER_STEP = 4096 + 256,
    STAGGER_COUNT = 16,
};

struct size_class {
    size_t size;
    struct rh_buffer warm; /* addresses of free runs that still have their pages */
    struct rh_buffer cold; /* small ones that have given them back */
};

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static struct size_class classes[CLASS_COUNT];
static size_t warm_bytes;
static char *arena, *arena_end;
static _Atomic size_t charged;

size_t rh_page_size(void)
{
    return (size_t)getpagesize();
}

/* What is said to be available can be had in one piece, although that may overdraw the budget by a huge page. */
static bool charge(size_t needed, size_t size)
{
    size_t budget = rh_machine()->memory_available, seen = charged;
    while (seen <= budget && needed <= budget - seen)
        if (atomic_compare_exchange_weak(&charged, &seen, seen + size))
            return true;
    return false;
}

bool rh_pages_charge(size_t size)
{
    return charge(size, size);
}

void rh_pages_refund(size_t size)
{
    charged -= size;
}

size_t rh_pages_available(void)
{
    size_t budget = rh_machine()->memory_available, seen = charged;
    return budget - RH_MIN(budget, seen);
}

static size_t with_stagger(size_t size)
{
    return size > LARGEST_SMALL ? size + (size_t)STAGGER_STEP * STAGGER_COUNT : size;
}

static size_t run_size(size_t size, size_t *index)
{
    size_t last_page = (with_stagger(size) - 1) / rh_page_size();
    int shift = last_page < 8 ? 0 : 61 - __builtin_clzl(last_page);
    *index = 4 * (size_t)shift + (last_page >> shift);
    return (((last_page >> shift) + 1) << shift) * rh_page_size();
}

static struct size_class *class_for(size_t size)
{
    size_t index, whole = run_size(size, &index);
    classes[index].size = whole;
    return &classes[index];
}

/* How much of its run an allocation can make resident. */
static size_t footprint(size_t size)
{
    if (rh_check_kinds)
        return rh_align_up(size, rh_page_size());
    return RH_MIN(run_size(size, &(size_t){0}), rh_align_up(with_stagger(size), HUGE_PAGE));
}

static char *map_huge(size_t size, size_t alignment)
{
    char *mapping =
        mmap(NULL, size + alignment, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (mapping == MAP_FAILED)
        return NULL;
    char *start = (char *)rh_align_up((uintptr_t)mapping, alignment);
    if (start != mapping)
        munmap(mapping, (size_t)(start - mapping));
    munmap(start + size, (size_t)(mapping + alignment - start));
    madvise(start, size, MADV_HUGEPAGE);
    return start;
}

static char *pop(struct rh_buffer *stack)
{
    char *run = NULL;
    if (stack->size) {
        stack->size -= sizeof run;
        memcpy(&run, stack->bytes + stack->size, sizeof run);
    }
    return run;
}

static bool push(struct rh_buffer *stack, char *run)
{
    stack->failed = false;
    return rh_buffer_append(stack, &run, sizeof run);
}

static void cool(struct size_class *class, char *run)
{
    if (class->size > LARGEST_SMALL) {
        munmap(run, class->size);
    } else {
        /* Or the system would fill the hole again, to make a huge page. */
        madvise(run - (uintptr_t)run % ARENA_SIZE, ARENA_SIZE, MADV_NOHUGEPAGE);
        madvise(run, class->size, MADV_DONTNEED);
        push(&class->cold, run);
    }
}

/* Gives free pages back to the system, the largest runs first. */
static void cool_until(size_t kept_bytes)
{
    for (size_t i = CLASS_COUNT; i-- && warm_bytes > kept_bytes;)
        for (char *run; warm_bytes > kept_bytes && (run = pop(&classes[i].warm)); warm_bytes -= classes[i].size)
            cool(&classes[i], run);
}

/* Free pages that are kept never crowd out memory that the program is entitled to. */
static size_t warm_limit(void)
{
    return RH_MIN(rh_machine()->memory_size / 16, rh_pages_available() / 2);
}

static char *cut_from_arena(size_t size)
{
    if ((size_t)(arena_end - arena) < size) {
        char *fresh = map_huge(ARENA_SIZE, ARENA_SIZE);
        if (!fresh)
            return NULL;
        arena = fresh;
        arena_end = fresh + ARENA_SIZE;
    }
    arena += size;
    return arena - size;
}

static char *take_run(struct size_class *class)
{
    char *run = pop(&class->warm);
    if (run) {
        warm_bytes -= class->size;
        return run;
    }
    cool_until(warm_limit());
    if (class->size > LARGEST_SMALL)
        return map_huge(class->size, HUGE_PAGE);
    return (run = pop(&class->cold)) ? run : cut_from_arena(class->size);
}

static char *take(size_t size, bool page_aligned)
{
    static size_t stagger;
    size_t unit = page_aligned ? rh_page_size() : 1;
    pthread_mutex_lock(&lock);
    struct size_class *class = class_for(size);
    bool is_used = class->warm.size;
    char *run = take_run(class);
    if (is_used && footprint(size) < class->size)
        madvise(run + footprint(size), class->size - footprint(size), MADV_DONTNEED);
    if (run && size > LARGEST_SMALL)
        run += stagger++ % STAGGER_COUNT * STAGGER_STEP / unit * unit;
    pthread_mutex_unlock(&lock);
    return run;
}

hipError_t rh_pages_allocate(size_t size, bool for_host, void **address)
{
    size_t rounded = footprint(size);
    if (!charge(rh_align_up(size, rh_page_size()), rounded))
        return hipErrorOutOfMemory;
    char *run = rh_check_kinds ? rh_check_take(size, for_host) : take(size, for_host);
    if (!run)
        rh_pages_refund(rounded);
    *address = run;
    return run ? hipSuccess : hipErrorOutOfMemory;
}

void rh_pages_free(void *address, size_t size)
{
    rh_pages_refund(footprint(size));
    if (!rh_cpu_withdraw(address))
        return;
    if (rh_check_kinds) {
        rh_check_give_back(address);
        return;
    }
    char *run = (char *)address - (size > LARGEST_SMALL ? (uintptr_t)address % HUGE_PAGE : 0);
    pthread_mutex_lock(&lock);
    struct size_class *class = class_for(size);
    size_t limit = warm_limit();
    if (class->size <= limit)
        cool_until(limit - class->size);
    if (class->size <= limit && push(&class->warm, run))
        warm_bytes += class->size;
    else
        cool(class, run);
    pthread_mutex_unlock(&lock);
}
