/* Chooses the variants to ship for a kernel. Their facts must be guessed, and each guess costs a compilation and some
 * kilobytes. On the CPU the block's shape is worth far more than any other fact, so every guess there has one. */
#include <string.h>

#include "tools/hipcc/ship.h"

enum { MAX_THREADS = 1024, USUAL_BLOCKS = 6, LIKELY_BLOCKS = 3 };

/* For kernels that read threadIdx along one, two and three axes; the likeliest first. A kernel may read more axes than
 * its blocks have, as the rank of a cooperative group does. */
static const struct block usual_blocks[3][USUAL_BLOCKS] = {
    {{{256, 1, 1}}, {{128, 1, 1}}, {{64, 1, 1}}, {{512, 1, 1}}, {{1024, 1, 1}}, {{32, 1, 1}}},
    {{{16, 16, 1}}, {{32, 8, 1}}, {{32, 32, 1}}, {{8, 8, 1}}, {{32, 4, 1}}, {{256, 1, 1}}},
    {{{256, 1, 1}}, {{8, 8, 8}}, {{16, 16, 1}}, {{8, 8, 4}}, {{32, 8, 1}}, {{128, 1, 1}}},
};

struct guesser {
    const struct rh_object_kernel *kernel;
    bool on_cpu;
    uint32_t pointers, member_pointers; /* masks of arguments */
    struct rh_facts *guesses;
    size_t count;
};

static void add(struct guesser *guesser, struct rh_facts facts, uint32_t pointers)
{
    facts.small_grid = true;
    facts.aligned = facts.distinct = pointers;
    facts.small_arrays = guesser->on_cpu && pointers;
    for (size_t i = 0; i < guesser->count; i++)
        if (!memcmp(&guesser->guesses[i], &facts, sizeof facts))
            return;
    guesser->guesses[guesser->count++] = facts;
}

/* The lower the rank, the likelier the block, and the more kinds of launch it gets a variant for. */
static void add_block(struct guesser *guesser, struct block block, size_t rank)
{
    const uint32_t *size = block.size;
    if (size[0] * size[1] * size[2] > guesser->kernel->max_threads)
        return;
    struct rh_facts any = {.block = {size[0], size[1], size[2]}}, large = any;
    large.long_rows = guesser->on_cpu;
    add(guesser, large, guesser->pointers);
    if (!rank)
        add(guesser, large, guesser->pointers | guesser->member_pointers);
    if (!guesser->on_cpu || rank >= LIKELY_BLOCKS)
        return;
    add(guesser, any, 0);
    if (!rank)
        add(guesser, large, 0);
    /* Kernels that take their row from x, and are better run along another axis, have square blocks. */
    large.long_axes = (uint32_t)(size[1] == size[0]) << 1 | (uint32_t)(size[2] == size[0]) << 2;
    if (size[0] > 1)
        add(guesser, large, guesser->pointers);
}

static void guess_blocks(struct guesser *guesser, uint32_t thread_axes)
{
    size_t row = thread_axes & 4 ? 2 : thread_axes & 2 ? 1 : 0, rank = 0;
    uint32_t bound = guesser->kernel->max_threads;
    /* A launch bound is nearly always the size of the block. */
    bool follows_bound = bound < MAX_THREADS && row != 1;
    if (follows_bound)
        add_block(guesser, (struct block){{bound, 1, 1}}, rank++);
    size_t most = follows_bound && !row ? LIKELY_BLOCKS : USUAL_BLOCKS;
    for (const struct block *block = usual_blocks[row]; block < usual_blocks[row] + USUAL_BLOCKS && rank < most;
         block++)
        if (block->size[0] * block->size[1] * block->size[2] <= bound && !(follows_bound && block->size[0] == bound))
            add_block(guesser, *block, rank++);
}

size_t guess_facts(const struct shipment *shipment, const struct rh_object_kernel *kernel, bool on_cpu,
                   const struct rh_code_info *general, struct rh_facts guesses[static MAX_GUESSES])
{
    struct guesser guesser = {.kernel = kernel, .on_cpu = on_cpu, .guesses = guesses};
    for (uint32_t i = 0; i < RH_MIN(kernel->argument_count, RH_FACT_ARGUMENTS); i++)
        guesser.pointers |= (uint32_t)(kernel->arguments[i].kind == RH_ARGUMENT_POINTER) << i;
    for (uint32_t i = 0; i < general->member_count; i++)
        guesser.member_pointers |= (uint32_t)general->members[i].is_pointer << (kernel->argument_count + i);
    if (shipment->only_general && !shipment->block_count)
        return 0;
    if (!on_cpu)
        add(&guesser, (struct rh_facts){0}, guesser.pointers);
    for (size_t i = 0; i < shipment->block_count; i++)
        add_block(&guesser, shipment->blocks[i], 0);
    if (!shipment->block_count)
        guess_blocks(&guesser, general->thread_axes);
    return guesser.count;
}
