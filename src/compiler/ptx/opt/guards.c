/* Finds the runs of guarded loads that an unrolled stencil or convolution leaves, and gives each an interior. */
#include "compiler/analysis/effects.h"
#include "compiler/ptx/opt/interior.h"
#include "compiler/ptx/opt/opt.h"

enum { LEAST_GUARDS = 6, MOST_INSTRUCTIONS = 3000 };

/* Code that stores under a guard is more likely to be for the edges than to avoid them. */
static bool only_reads(const struct rh_basic_block *block, unsigned *size)
{
    RH_EACH_INSTRUCTION (instruction, block->ref)
        if (!rh_interior_allows(instruction) || (rh_accessed_pointer(instruction) && !LLVMIsALoadInst(instruction)) ||
            ++*size > MOST_INSTRUCTIONS)
            return false;
    return true;
}

static bool is_entered_from(const struct rh_basic_block *block, const struct rh_basic_block *first)
{
    RH_EACH_OF (before, block->predecessors)
        if (before->index < first->index || before->index >= block->index)
            return false;
    return block->loop == first->loop;
}

/* The furthest block where all the paths from `first` meet, with only such code between; `first` if there is none. */
static struct rh_basic_block *find_end(const struct rh_cfg *cfg, struct rh_basic_block *first)
{
    struct rh_basic_block *end = first;
    unsigned furthest = 0, size = 0;
    for (struct rh_basic_block *block = first;
         block->successors.count && (block == first || only_reads(block, &size));) {
        RH_EACH_OF (next, block->successors)
            furthest = RH_MAX(furthest, next->index > block->index ? next->index : cfg->blocks.count);
        if (furthest == cfg->blocks.count || !is_entered_from(block = cfg->blocks.items[block->index + 1], first))
            break;
        end = block->index == furthest ? block : end;
    }
    return end;
}

void rh_ptx_skip_guards(struct rh_unit *unit)
{
    struct rh_cfg cfg;
    rh_cfg_init(&cfg, &unit->arena, unit->kernel);
    bool changed = false;
    for (unsigned i = 0; i < cfg.blocks.count;) {
        struct rh_basic_block *first = cfg.blocks.items[i], *last = find_end(&cfg, first);
        i = RH_MAX(last->index, i + 1);
        if (last == first)
            continue;
        struct rh_interior interior;
        rh_interior_init(&interior, unit, first,
                         (struct rh_basic_blocks){cfg.blocks.items + first->index + 1, last->index - first->index - 1},
                         last);
        if (interior.guard_count < LEAST_GUARDS)
            continue;
        rh_interior_split(&interior);
        changed = true;
    }
    if (changed)
        rh_pass_tidy(unit);
}
