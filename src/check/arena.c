/* The memory of a checked process. Each allocation lies in the middle of a slot at least twice its size, and all of
 * the arena is mapped, so a stray access lands where it does no harm and says which allocation it strayed from. A
 * freed slot waits in a queue, and keeps its story, until many others of its size have been freed.
 *
 * Device memory is one stretch of addresses, so that door.c can close it with one system call. */
#include <errno.h>
#include <pthread.h>
#include <sys/mman.h>
#include <unistd.h>

#include "check/check.h"
#include "check/region.h"
#include "util/log.h"

enum area { DEVICE_SMALL, DEVICE_LARGE, VISIBLE_SMALL, VISIBLE_LARGE, AREAS };

enum {
    MOST_AREA_BITS = 40,
    LEAST_AREA_BITS = 30,
    LEAST_LARGE = 1 << 20, /* gets huge pages, unless touched.c will ask about them */
    GAP = 64 << 10,        /* at least, on each side */
    DENSE_GAP = 32,
    NEGATIVE_ROOM = 32, /* this part of an area stays empty, for negative indices */
    QUARANTINE = 8192,  /* slots of one size */
    STAGGER_COUNT = 16,
    ALIGNMENT = 256,
    DENSE_ALIGNMENT = 16,
};

struct queue {
    struct rh_check_region *first, *last;
    size_t count;
};

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static char *arena;
static size_t area_size, used[AREAS], stagger;
static struct queue freed[AREAS][MOST_AREA_BITS + 1];

bool rh_check_arena_init(void)
{
    for (int bits = MOST_AREA_BITS; bits >= LEAST_AREA_BITS; bits--) {
        area_size = (size_t)1 << bits;
        arena =
            mmap(NULL, AREAS * area_size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
        if (arena == MAP_FAILED)
            continue;
        madvise(arena, AREAS * area_size, MADV_DONTDUMP);
        for (int area = 0; area < AREAS; area++) {
            madvise(arena + area * area_size, area_size, area == DEVICE_LARGE ? MADV_HUGEPAGE : MADV_NOHUGEPAGE);
            used[area] = area_size / NEGATIVE_ROOM;
        }
        return true;
    }
    rh_log_error("the checker cannot reserve its addresses: %s", strerror(errno));
    return false;
}

static struct rh_check_region *take_slot(enum area area, int bits)
{
    struct queue *queue = &freed[area][bits];
    size_t size = (size_t)1 << bits;
    size_t offset = rh_align_up((uintptr_t)arena + used[area], RH_MIN(size, 2 * LEAST_LARGE)) - (uintptr_t)arena;
    bool has_room = offset + size <= area_size;
    struct rh_check_region *region = queue->first;
    if (region && (!has_room || queue->count > QUARANTINE || queue->count * size > area_size / 16)) {
        queue->first = region->next;
        queue->count--;
        rh_check_region_clear(region);
        return region;
    }
    if (!has_room || !(region = rh_check_region_create((struct rh_range){arena + area * area_size + offset, size})))
        return NULL;
    used[area] = offset + size;
    region->area = area + 1;
    return region;
}

struct rh_check_region *rh_check_arena_take(size_t size, bool host_visible, bool dense)
{
    if (size > area_size / 4)
        return NULL;
    size_t gap = dense ? DENSE_GAP : GAP, page = (size_t)getpagesize();
    int bits = 64 - __builtin_clzl(2 * size + 2 * gap - 1);
    pthread_mutex_lock(&lock);
    struct rh_check_region *region =
        take_slot((host_visible ? VISIBLE_SMALL : DEVICE_SMALL) + (size >= LEAST_LARGE), bits);
    /* Were slots and their contents evenly spaced, an index that is off by a power of two would hit another's. */
    size_t shift = dense ? 0 : stagger++ % STAGGER_COUNT * (GAP / 2 / STAGGER_COUNT + ALIGNMENT);
    pthread_mutex_unlock(&lock);
    if (region)
        region->start = ((uintptr_t)region->slot.start + (region->slot.size - size) / 2 + shift) &
                        -(uintptr_t)(dense          ? DENSE_ALIGNMENT
                                     : host_visible ? page
                                                    : ALIGNMENT);
    return region;
}

void rh_check_arena_give_back(struct rh_check_region *region)
{
    rh_check_region_end(region);
    if (region->slot.size >= (size_t)getpagesize())
        madvise(region->slot.start, region->slot.size, MADV_DONTNEED);
    pthread_mutex_lock(&lock);
    struct queue *queue = &freed[region->area - 1][__builtin_ctzl(region->slot.size)];
    region->next = NULL;
    *(queue->count++ ? &queue->last->next : &queue->first) = region;
    queue->last = region;
    pthread_mutex_unlock(&lock);
}

/* Small slots keep their pages, which would cost a fault each at the next launch. */
void rh_check_arena_empty(const struct rh_check_region *region)
{
    if (region->size >= GAP)
        madvise(region->slot.start, region->slot.size, MADV_DONTNEED);
}

void *rh_check_take(size_t size, bool host_visible)
{
    struct rh_check_region *region = rh_check_arena_take(size, host_visible, false);
    return region ? (void *)region->start : NULL;
}

void rh_check_give_back(void *address)
{
    rh_check_arena_give_back(rh_check_region_find((uintptr_t)address));
}

bool rh_check_is_closed(uintptr_t address)
{
    return address - (uintptr_t)arena < VISIBLE_SMALL * area_size;
}

struct rh_range rh_check_device_memory(void)
{
    return (struct rh_range){arena, VISIBLE_SMALL * area_size};
}

/* Page tables outlast what is freed, and huge pages may not be had. */
size_t rh_check_device_span(void)
{
    pthread_mutex_lock(&lock);
    size_t span = used[DEVICE_SMALL] + used[DEVICE_LARGE] - 2 * (area_size / NEGATIVE_ROOM);
    pthread_mutex_unlock(&lock);
    return span;
}
