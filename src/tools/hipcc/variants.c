/* Chooses the variants to ship for a kernel. Their facts must be guessed, and each guess costs a compilation and some
 * kilobytes, so they are those that nearly all launches bear out. */
#include <string.h>

#include "tools/hipcc/ship.h"

enum { MAX_THREADS = 1024, USUAL_SIZE = 256 };

static const struct block lines[] = {{{256, 1, 1}}, {{128, 1, 1}}, {{64, 1, 1}}, {{512, 1, 1}}, {{1024, 1, 1}}};
static const struct block planes[] = {{{16, 16, 1}}, {{32, 8, 1}}, {{32, 32, 1}}, {{8, 8, 1}}, {{256, 1, 1}}};
static const struct block boxes[] = {{{8, 8, 8}}, {{8, 8, 4}}, {{16, 16, 1}}, {{32, 8, 1}}, {{256, 1, 1}}};

static uint32_t pointers_of(const struct rh_object_kernel *kernel)
{
    uint32_t mask = 0;
    for (uint32_t i = 0; i < RH_MIN(kernel->argument_count, RH_FACT_ARGUMENTS); i++)
        mask |= (uint32_t)(kernel->arguments[i].kind == RH_ARGUMENT_POINTER) << i;
    return mask;
}

size_t guess_facts(const struct shipment *shipment, const struct rh_object_kernel *kernel, bool on_cpu,
                   const struct rh_code_info *general, struct rh_facts guesses[static MAX_GUESSES])
{
    size_t count = 0;
    uint32_t pointers = pointers_of(kernel);
    struct rh_facts usual = {.small_grid = true, .aligned = pointers, .distinct = pointers, .small_arrays = on_cpu};
    if (shipment->only_general)
        return 0;
    guesses[count++] = usual;
    const struct block *blocks = shipment->block_count      ? shipment->blocks
                                 : general->thread_axes & 4 ? boxes
                                 : general->thread_axes & 2 ? planes
                                                            : lines;
    size_t block_count = shipment->block_count ? shipment->block_count : RH_COUNT(lines);
    for (size_t i = 0; i < block_count; i++) {
        guesses[count] = usual;
        memcpy(guesses[count].block, blocks[i].size, sizeof blocks[i].size);
        guesses[count++].long_rows = on_cpu;
    }
    return count;
}
