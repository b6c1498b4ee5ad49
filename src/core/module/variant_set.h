/* The variants that one kernel has, or is getting, on one device. variant.c decides which those should be. */
#ifndef RH_CORE_MODULE_VARIANT_SET_H
#define RH_CORE_MODULE_VARIANT_SET_H

#include "core/jit/job.h"
#include "core/jit/mode.h"
#include "core/jit/shipped.h"
#include "core/module/observer.h"
#include "core/module/variant.h"

/* A variant, with what it takes to get its code. */
struct rh_slot {
    struct rh_variant variant; /* only its facts mean anything until the slot is ready */
    _Atomic bool is_ready;
    bool is_shipped;
    struct rh_variants *set;
    struct rh_slot *next;
    struct rh_slot *lesser; /* of one with constants: the same without them */
    struct rh_prospect prospect;
    struct rh_job job;
    uint64_t charged_at; /* where launches are not timed */
};

struct rh_variants {
    struct rh_function *function;
    struct rh_device *device;
    pthread_mutex_t lock; /* held while a launch waits for code, so that threads do not compile the same thing */
    enum rh_jit_mode mode;
    bool is_open;
    bool is_strict;          /* any variant that fails makes launches fail */
    struct rh_recipe recipe; /* but for the facts */
    void *data;              /* the module's */
    struct rh_slot *slots;
    struct rh_slot *general;               /* NULL until it has a slot */
    struct rh_variants *_Atomic unchecked; /* see rh_variants_for_query() */
    const struct rh_program *_Atomic quick;
    struct rh_observer observer;
    /* What a variant that is ready has told, since all of them agree. */
    uint32_t specialisable, instructions;
    bool is_delicate;
    unsigned completions; /* by rh_slot_complete() */
    int plain_count, constant_count, put_off;
    struct rh_shipped shipped;
    struct rh_offer {
        struct rh_facts facts;
        bool was_taken;
    } offers[]; /* one for each variant that was shipped */
};

/* Makes the set if there is none. Everything else here needs its lock. */
hipError_t rh_variants_of(struct rh_function *function, struct rh_device *device, struct rh_variants **result);
/* The same, but under the checker a set without its checks, which is far sooner compiled and gives the usual answers.
 */
hipError_t rh_variants_for_query(struct rh_function *function, struct rh_device *device, struct rh_variants **result);

/* Comes before any slot is added. It may add the first tier's. */
hipError_t rh_variants_open(struct rh_variants *set);

/* The slot with these very facts, or NULL. A shipped one counts only if it assumes nothing. */
struct rh_slot *rh_slot_with(const struct rh_variants *set, const struct rh_facts *facts);
/* Adds a slot that is ready, if the cache has its code. */
struct rh_slot *rh_slot_from_cache(struct rh_variants *set, const struct rh_facts *facts);
/* Adds a slot that is ready, with the shipped code. */
hipError_t rh_slot_from_offer(struct rh_variants *set, struct rh_offer *offer, struct rh_slot **slot);
/* Adds a slot whose job has yet to run. NULL if memory ran out. */
struct rh_slot *rh_slot_add(struct rh_variants *set, const struct rh_facts *facts);
/* Makes a slot ready, however long that takes. */
hipError_t rh_slot_complete(struct rh_slot *slot);

/* It never will be ready. */
static inline bool rh_slot_has_failed(const struct rh_slot *slot)
{
    return slot->job.state == RH_JOB_DONE && slot->job.status;
}

#endif
