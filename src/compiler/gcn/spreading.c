/* Decides whether two warps of 32 lanes may share a wave of 64 (abi/gcn.h). In one wave they run in step, which they
 * could tell in two ways: one waits in a loop for the other, or they go to different barriers, which the wave would
 * then pass one after the other. */
#include "compiler/analysis/effects.h"
#include "compiler/analysis/polling.h"
#include "compiler/analysis/uniformity.h"
#include "compiler/gcn/gcn.h"
#include "compiler/prepare/prepare.h"

static bool is_barrier(const struct rh_map *interactions, LLVMValueRef instruction)
{
    enum rh_op op = rh_op_of_call(instruction);
    if (op)
        return op == RH_OP_BARRIER || op == RH_OP_BARRIER_COUNT;
    return rh_all_interactions(interactions, instruction) & RH_WAITS;
}

/* For each block, the set of barriers that a thread may come to first from its start. The last bit stands for all that
 * have no bit of their own. */
static uint64_t *find_next_barriers(struct rh_unit *unit, const struct rh_map *interactions, const struct rh_cfg *cfg)
{
    uint64_t *next = RH_NEW(&unit->arena, uint64_t, cfg->blocks.count);
    bool *has_own = RH_NEW(&unit->arena, bool, cfg->blocks.count);
    unsigned count = 0;
    RH_EACH_OF (block, cfg->blocks) {
        RH_EACH_INSTRUCTION (instruction, block->ref)
            has_own[block->index] = has_own[block->index] || is_barrier(interactions, instruction);
        next[block->index] = (uint64_t)has_own[block->index] << RH_MIN(count, 63);
        count += has_own[block->index];
    }
    for (bool changed = true; changed;) {
        changed = false;
        for (unsigned i = cfg->blocks.count; i--;)
            RH_EACH_OF (successor, cfg->blocks.items[i]->successors)
                if (!has_own[i] && next[successor->index] & ~next[i]) {
                    next[i] |= next[successor->index];
                    changed = true;
                }
    }
    return next;
}

/* A thread that goes on to no barrier has left the block. */
static bool chooses_barrier(const struct rh_basic_block *block, const uint64_t *next)
{
    uint64_t earlier = 0;
    RH_EACH_OF (successor, block->successors) {
        uint64_t own = next[successor->index];
        if (earlier && own && (own != earlier || own >> 63))
            return true;
        earlier |= own;
    }
    return false;
}

/* A block that is too large to spread runs all the same if the choice is not one between whole warps. Its lanes must
 * then agree, or its barriers would not be right on any GPU. */
static bool parts_at_barriers(struct rh_unit *unit, const struct rh_map *interactions, LLVMValueRef function)
{
    const uint32_t *shape = unit->request->facts.block;
    bool has_room = shape[0] * shape[1] * shape[2] <= RH_GCN_MAX_SPREAD_THREADS;
    struct rh_uniformity waves, warps;
    rh_uniformity_init(&waves, unit, function, rh_gcn_wave_size(unit));
    rh_uniformity_init(&warps, unit, function, unit->request->target.warp_size);
    const uint64_t *next = find_next_barriers(unit, interactions, &waves.cfg);
    RH_EACH_OF (block, waves.cfg.blocks)
        if (rh_may_part(&waves, block) && chooses_barrier(block, next) && (has_room || !rh_may_part(&warps, block)))
            return true;
    return false;
}

static bool may_hang(struct rh_unit *unit)
{
    struct rh_map interactions = rh_find_interactions_without(unit, RH_FROM_LIBRARY);
    RH_EACH_FUNCTION (function, unit->module) {
        if (LLVMIsDeclaration(function) || rh_has_string_attribute(function, RH_FROM_LIBRARY))
            continue;
        rh_pass_require(unit, function, RH_FORM_LOOPS);
        if (rh_may_poll_for_ever(unit, &interactions, function))
            return true;
    }
    return false;
}

bool rh_gcn_must_spread(struct rh_unit *unit)
{
    const uint32_t *shape = unit->request->facts.block;
    if (shape[0] && shape[0] * shape[1] * shape[2] <= unit->request->target.warp_size)
        return false;
    if (unit->info.may_wait && may_hang(unit))
        return true;
    struct rh_map interactions = rh_find_interactions(unit);
    RH_EACH_FUNCTION (function, unit->module)
        if (rh_map_get(&interactions, function).number & RH_WAITS && parts_at_barriers(unit, &interactions, function))
            return true;
    return false;
}
