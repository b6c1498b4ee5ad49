/* The device heap, with threads of the host standing in for a device's. */
#include <pthread.h>

#include "devlib/services.h"
#include "test.h"

enum { SIZE = 4 << 20, WHOLE = SIZE + RH_HEAP_HEADER_SIZE, SLOTS = 200, THREADS = 6 };

static _Alignas(128) unsigned char memory[WHOLE + RH_HEAP_MAP_SIZE(WHOLE)];
static struct rh_services services;

struct block {
    uint64_t address, size;
};

static void begin(void)
{
    memset(memory, 0xff, sizeof memory);
    memset(memory, 0, RH_HEAP_HEADER_SIZE);
    services.heap = memory;
    services.heap_size = WHOLE;
}

static void check_whole(void)
{
    CHECK_EQ(rh_services_allocate(&services, SIZE + 1, 0), 0);
    CHECK_EQ(rh_services_allocate(&services, SIZE, 0), memory + RH_HEAP_HEADER_SIZE);
    CHECK_EQ(rh_services_allocate(&services, 1, 0), 0);
}

static uint64_t random_size(unsigned *seed)
{
    unsigned bits = rand_r(seed) % 21;
    return 1 + rand_r(seed) % (1u << bits);
}

/* The largest block that surely fits between the live ones. A small one may have up to half more than it asked for. */
static uint64_t largest_gap(const struct block *blocks)
{
    uint64_t largest = 0, heap_end = (uint64_t)memory + WHOLE;
    for (int i = -1; i < SLOTS; i++) {
        if (i >= 0 && !blocks[i].address)
            continue;
        uint64_t start = i < 0 ? heap_end - SIZE : blocks[i].address, end = heap_end;
        for (int j = 0; j < SLOTS; j++)
            if (j != i && blocks[j].address >= start && blocks[j].address - 16 < end)
                end = blocks[j].address - 16;
        if (i >= 0)
            start += blocks[i].size + 32 + (blocks[i].size < 128 << 10 ? blocks[i].size / 2 + 32 : 0);
        if (end > start && end - start > largest)
            largest = end - start;
    }
    return largest;
}

TEST(refuses_only_what_no_gap_holds)
{
    static struct block blocks[SLOTS];
    unsigned seed = 1, refusals = 0;
    begin();
    for (unsigned step = 0; step < 10000; step++) {
        struct block *block = &blocks[rand_r(&seed) % SLOTS];
        rh_services_free(&services, block->address, step);
        block->size = random_size(&seed);
        block->address = rh_services_allocate(&services, block->size, step);
        if (!block->address) {
            refusals++;
            REQUIRE(block->size > largest_gap(blocks));
        }
        for (struct block *other = blocks; block->address && other < blocks + SLOTS; other++)
            REQUIRE(other == block || other->address >= block->address + block->size + 16 || !other->address ||
                    block->address >= other->address + other->size + 16);
    }
    CHECK(refusals > 100);
    for (unsigned i = 0; i < SLOTS; i++)
        rh_services_free(&services, blocks[i].address, i);
    check_whole();
}

/* Atomic, since a thread that loses a race in the heap may read any block. */
static uint64_t *last_word(const struct block *block)
{
    return (uint64_t *)(block->address + (block->size - 1) / 8 * 8);
}

static void *churn(void *number)
{
    struct block blocks[SLOTS / THREADS] = {0};
    unsigned seed = (unsigned)(uintptr_t)number, steps = 20000;
    for (unsigned step = 0; step < steps + SLOTS / THREADS; step++) {
        struct block *block = &blocks[step % (SLOTS / THREADS)];
        if (block->address)
            CHECK_EQ(__atomic_load_n(last_word(block), __ATOMIC_RELAXED), block);
        rh_services_free(&services, block->address, step % 3);
        block->size = random_size(&seed);
        block->address = step < steps ? rh_services_allocate(&services, block->size, step % 3) : 0;
        if (block->address)
            __atomic_store_n(last_word(block), (uint64_t)block, __ATOMIC_RELAXED);
    }
    return NULL;
}

TEST(threads_share_no_block_and_lose_none)
{
    pthread_t threads[THREADS];
    begin();
    for (uintptr_t i = 0; i < THREADS; i++)
        REQUIRE(!pthread_create(&threads[i], NULL, churn, (void *)i));
    for (int i = 0; i < THREADS; i++)
        pthread_join(threads[i], NULL);
    check_whole();
}
