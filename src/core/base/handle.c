#include "core/base/handle.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stdint.h>
#include <stdlib.h>

#include "core/base/fork.h"
#include "core/base/lifetime.h"

/* From the top: 32 bits of generation (never 0, so no handle is a small number), 6 of kind, 26 of slot. */
enum { SLOT_BITS = 26, CHUNK_BITS = 12, CHUNK_SIZE = 1 << CHUNK_BITS, KIND_MASK = 63 };

struct slot {
    _Atomic uint64_t handle; /* 0 while it is free */
    void *object;
    uint32_t generation;
    uint32_t next_free; /* a slot's number plus one */
};

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static struct slot *chunks[1 << (SLOT_BITS - CHUNK_BITS)];
static _Atomic uint32_t slot_count;
static uint32_t first_free;
RH_FORGET_AT_FORK(lock);
RH_FORGET_AT_FORK(slot_count);
RH_FORGET_AT_FORK(first_free);

static struct slot *slot_at(uint32_t number)
{
    return &chunks[number >> CHUNK_BITS][number % CHUNK_SIZE];
}

static uint32_t number_of(const void *handle)
{
    return (uintptr_t)handle % (1u << SLOT_BITS);
}

static struct slot *claim_slot(uint32_t *number)
{
    if (first_free) {
        *number = first_free - 1;
        first_free = slot_at(*number)->next_free;
        return slot_at(*number);
    }
    *number = slot_count;
    if (*number == 1u << SLOT_BITS)
        return NULL;
    if (*number % CHUNK_SIZE == 0 && !(chunks[*number >> CHUNK_BITS] = calloc(CHUNK_SIZE, sizeof(struct slot))))
        return NULL;
    slot_count++;
    return slot_at(*number);
}

void *rh_handle_create(enum rh_handle_kind kind, void *object)
{
    uint64_t handle = 0;
    uint32_t number;
    pthread_mutex_lock(&lock);
    struct slot *slot = rh_process_check() ? NULL : claim_slot(&number);
    if (slot) {
        slot->generation = slot->generation % INT32_MAX + 1;
        slot->object = object;
        slot->handle = handle = (uint64_t)slot->generation << 32 | (uint64_t)kind << SLOT_BITS | number;
    }
    pthread_mutex_unlock(&lock);
    return (void *)(uintptr_t)handle;
}

void *rh_handle_get(enum rh_handle_kind kind, const void *handle)
{
    if (((uintptr_t)handle >> SLOT_BITS & KIND_MASK) != kind || number_of(handle) >= slot_count)
        return NULL;
    struct slot *slot = slot_at(number_of(handle));
    return slot->handle == (uintptr_t)handle ? slot->object : NULL;
}

void *rh_handle_take(enum rh_handle_kind kind, const void *handle)
{
    pthread_mutex_lock(&lock);
    void *object = rh_handle_get(kind, handle);
    if (object) {
        struct slot *slot = slot_at(number_of(handle));
        slot->handle = 0;
        slot->next_free = first_free;
        first_free = number_of(handle) + 1;
    }
    pthread_mutex_unlock(&lock);
    return object;
}

void rh_handle_each(enum rh_handle_kind kind, void (*visit)(void *object, void *context), void *context)
{
    for (uint32_t number = 0; number < slot_count; number++) {
        void *object = rh_handle_get(kind, (void *)(uintptr_t)slot_at(number)->handle);
        if (object)
            visit(object, context);
    }
}
