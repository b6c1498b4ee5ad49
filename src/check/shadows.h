/* What a running block keeps to follow unwritten values and local variables. */
#ifndef RH_CHECK_SHADOWS_H
#define RH_CHECK_SHADOWS_H

#include "abi/shadows.h"
#include "check/report.h"

struct rh_check_block;
struct rh_check_region;

/* A read of unwritten memory whose value has yet to matter. */
struct rh_check_reading {
    const struct rh_check_region *region;
    uintptr_t address;
    uint32_t site, size;
    uint16_t thread;
    bool is_partial, is_reported;
};

struct rh_check_stack {
    struct rh_check_frame *innermost;
    uintptr_t left_at; /* the frame that it last left */
    uint32_t left_site, left_count;
};

struct rh_check_shadows {
    struct rh_check_slots slots;
    struct rh_check_reading *readings;
    uint32_t reading_count, reading_room;
    /* For each word of shared memory, the source of the unwritten value that was last stored there. */
    uint32_t *shared_sources;
    size_t shared_words;
    bool has_shared_sources, has_frames;
    struct rh_check_stack stacks[RH_MOST_THREADS];
};

static inline void rh_check_tell(struct rh_check_shadows *shadows, uint32_t thread, uint32_t source, uint32_t bytes)
{
    if (source && bytes) {
        shadows->slots.sources[thread] = source >> RH_SOURCE_SHIFT << RH_SOURCE_SHIFT | bytes;
        shadows->slots.in_use = true;
    }
}

/* unwritten.c */
/* As a block begins. */
void rh_check_shadows_clear(struct rh_check_shadows *shadows);
void rh_check_shadows_finish(struct rh_check_shadows *shadows);

/* locals.c */
struct rh_check_shade {
    uint8_t *bits; /* those that are unwritten, for each byte. NULL if the variable has no shadow */
    uint32_t *source;
};

/* Fails unless all the bytes are in one of the thread's exposed variables. */
bool rh_check_find_shade(const struct rh_check_block *state, uint32_t thread, uintptr_t address, size_t size,
                         struct rh_check_shade *shade);
struct rh_check_memory rh_check_describe_local(const struct rh_check_block *state, const struct rh_check_site *site,
                                               int64_t offset);

#endif
