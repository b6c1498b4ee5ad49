#include "check/place.h"

#include <dlfcn.h>
#include <execinfo.h>
#include <pthread.h>
#include <search.h>
#include <stdlib.h>
#include <string.h>

#include "system/timeline.h"
#include "util/macros.h"

enum { OWN_FRAMES = 16 };
/* A program may give each step a range of its own. Launches in later ones than these go without. */
enum { MOST_RANGES = 1 << 16 };

struct rh_check_stack {
    void *frames[RH_CHECK_FRAMES]; /* return addresses, innermost first; NULL past the last */
    struct rh_check_place place;
    bool is_resolved;
};

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static void *stacks, *ranges;
static unsigned range_count;

static int compare_stacks(const void *a, const void *b)
{
    return memcmp(a, b, RH_CHECK_FRAMES * sizeof(void *));
}

static struct rh_check_place *intern(const struct rh_check_stack *wanted)
{
    pthread_mutex_lock(&lock);
    struct rh_check_stack **known = tfind(wanted, &stacks, compare_stacks), *stack = known ? *known : NULL;
    if (!stack && (stack = malloc(sizeof *stack))) {
        *stack = *wanted;
        stack->place.stack = stack;
        tsearch(stack, &stacks, compare_stacks);
    }
    pthread_mutex_unlock(&lock);
    return stack ? &stack->place : NULL;
}

struct rh_check_place *rh_check_place_here(const void *fault)
{
    void *frames[OWN_FRAMES + RH_CHECK_FRAMES];
    int count = backtrace(frames, RH_COUNT(frames)), first = 0;
    while (first < count && (fault ? frames[first] != fault : rh_check_is_runtimes(frames[first])))
        first++;
    struct rh_check_stack stack = {.frames = {0}};
    memcpy(stack.frames, frames + first, RH_MIN(count - first, RH_CHECK_FRAMES) * sizeof *frames);
    if (fault)
        stack.frames[0] = (char *)fault + 1;
    return intern(&stack);
}

static int compare_ranges(const void *first, const void *second)
{
    const struct rh_check_place *a = first, *b = second;
    return a->stack != b->stack ? ((uintptr_t)a->stack < (uintptr_t)b->stack ? -1 : 1) : strcmp(a->range, b->range);
}

struct rh_check_place *rh_check_place_of_launch(void)
{
    struct rh_check_place *bare = rh_check_place_here(NULL);
    if (!bare || !rh_innermost_range)
        return bare;
    struct rh_check_place wanted = {.stack = bare->stack, .range = rh_innermost_range};
    size_t size = strlen(wanted.range) + 1;
    pthread_mutex_lock(&lock);
    struct rh_check_place **known = tfind(&wanted, &ranges, compare_ranges), *place = known ? *known : NULL;
    if (!place && range_count < MOST_RANGES && (place = malloc(sizeof *place + size))) {
        *place = wanted;
        place->range = memcpy(place + 1, wanted.range, size);
        tsearch(place, &ranges, compare_ranges);
        range_count++;
    }
    pthread_mutex_unlock(&lock);
    return place ? place : bare;
}

struct rh_check_place *rh_check_place_bare(struct rh_check_place *place)
{
    return place && place->stack ? &place->stack->place : place;
}

bool rh_check_place_passes(const struct rh_check_place *place, const char *library)
{
    Dl_info symbol;
    for (int i = 0; place && i < RH_CHECK_FRAMES && place->stack->frames[i]; i++)
        if (dladdr(place->stack->frames[i], &symbol) && strstr(symbol.dli_fname, library))
            return true;
    return false;
}

void rh_check_place_announce(struct rh_check_place *place)
{
    const struct rh_check_stack *stack = place ? place->stack : NULL;
    for (int i = 0; stack && !stack->is_resolved && i < RH_CHECK_FRAMES && stack->frames[i]; i++)
        rh_check_address_announce(stack->frames[i]);
}

void rh_check_place_resolve(struct rh_check_place *place)
{
    struct rh_check_stack *stack = place ? place->stack : NULL;
    if (!stack)
        return;
    rh_check_place_announce(place);
    struct rh_check_place *last = &stack->place;
    for (int i = 0; !stack->is_resolved && i < RH_CHECK_FRAMES && stack->frames[i]; i++)
        for (const struct rh_check_place *line = rh_check_address_lines(stack->frames[i]);
             line && (last->caller = malloc(sizeof *last)); line = line->caller) {
            *(last = last->caller) = *line;
            last->caller = NULL;
        }
    stack->is_resolved = true;
    place->caller = stack->place.caller;
}
