/* Chooses where the lanes of a warp wait for one another. Lanes that are together stay so until a branch parts them,
 * but the hardware need not bring them together again. The halves of a 64-lane warp never stay together.
 *
 * A write to shared memory counts as parting them too. The assembler would move a later read of a neighbour's element
 * above it, even out of a branch, which AMD's compiler does not do and reductions count on. */
#include "compiler/analysis/effects.h"
#include "compiler/analysis/uniformity.h"
#include "compiler/ir/ops.h"
#include "compiler/lockstep/lockstep.h"
#include "compiler/prepare/prepare.h"
#include "compiler/ptx/warps/warps.h"

static bool is_volatile_exchange(LLVMValueRef access)
{
    return (LLVMIsALoadInst(access) || LLVMIsAStoreInst(access)) && LLVMGetVolatile(access) &&
           !LLVMIsAAllocaInst(rh_root_of(rh_accessed_pointer(access)));
}

/* Programs written for lockstep use these where CUDA would have __syncwarp(). Nothing reorders volatile accesses, so
 * lanes that are together need not wait at one, and it is only given a role. */
static void note_volatiles_and_fences(struct rh_unit *unit, struct rh_map *roles, LLVMBasicBlockRef block)
{
    bool only_reads_since = false;
    RH_EACH_INSTRUCTION (instruction, block) {
        bool reads = LLVMIsALoadInst(instruction);
        if (is_volatile_exchange(instruction) && !rh_ptx_has_pairs(unit)) {
            rh_map_at(roles, instruction)->number |= RH_EXCHANGE_LATER;
        } else if (is_volatile_exchange(instruction)) {
            if (!reads || !only_reads_since)
                rh_synchronise_before(unit, instruction);
            only_reads_since = reads;
        } else if (LLVMIsAFenceInst(instruction)) {
            rh_synchronise_before(unit, instruction);
        } else if (!reads && rh_accessed_pointer(instruction)) {
            only_reads_since = false;
        }
    }
}

static bool is_barrier(LLVMValueRef instruction)
{
    return rh_op_of_call(instruction) == RH_OP_BARRIER || rh_op_of_call(instruction) == RH_OP_BARRIER_COUNT;
}

static bool gathers_lanes(LLVMValueRef instruction)
{
    return is_barrier(instruction) || (rh_op_of_call(instruction) == RH_OP_WARP_SYNC &&
                                       rh_op_of_call(LLVMGetOperand(instruction, 0)) == RH_OP_ACTIVE_MASK);
}

/* An atomic on anything but an integer of a word or two may become a loop. */
static bool may_part_within(LLVMValueRef instruction)
{
    if (LLVMIsAAtomicRMWInst(instruction) || LLVMIsAAtomicCmpXchgInst(instruction)) {
        LLVMTypeRef type = LLVMTypeOf(LLVMGetOperand(instruction, 1));
        return LLVMGetTypeKind(type) != LLVMIntegerTypeKind || LLVMGetIntTypeWidth(type) < 32;
    }
    LLVMValueRef callee = rh_callee(instruction);
    return callee && !LLVMGetIntrinsicID(callee) && !rh_op_of_function(callee) && !rh_is_meeting_mark(instruction);
}

struct search {
    struct rh_unit *unit;
    const struct rh_map *roles;
    struct rh_uniformity uniformity;
    bool *apart, *leads_to_exchange; /* by block, at its start */
};

static bool is_later(const struct search *search, LLVMValueRef instruction)
{
    return rh_map_get(search->roles, instruction).number & RH_EXCHANGE_LATER;
}

/* Whether an exchange may follow an instruction before anything gathers the lanes. A wait further on may gather only
 * some of a pair's, and the vote that chooses those does not order memory. */
static bool leads_to_exchange(const struct search *search, const struct rh_basic_block *block, LLVMValueRef first)
{
    for (LLVMValueRef at = first; at; at = LLVMGetNextInstruction(at))
        if (is_later(search, at) || (rh_ptx_has_pairs(search->unit) ? is_barrier(at) : gathers_lanes(at)))
            return !gathers_lanes(at);
    RH_EACH_OF (next, block->successors)
        if (search->leads_to_exchange[next->index])
            return true;
    return false;
}

/* Returns whether lanes may be apart at the block's end. They wait where they meet if that is marked, which is usually
 * outside the branches and loops that the exchange is in. */
static bool walk_block(const struct search *search, const struct rh_basic_block *block, bool adds_waits)
{
    bool apart = search->apart[block->index], has_pairs = rh_ptx_has_pairs(search->unit);
    RH_EACH_INSTRUCTION (at, block->ref) {
        bool is_last_chance = has_pairs && LLVMIsATerminatorInst(at) && rh_may_part(&search->uniformity, block);
        bool waits = apart && (is_later(search, at) ||
                               ((rh_is_meeting_mark(at) || is_last_chance) && leads_to_exchange(search, block, at)));
        if (waits && adds_waits)
            rh_synchronise_before(search->unit, at);
        apart = (apart && !waits && !gathers_lanes(at)) || may_part_within(at) ||
                rh_map_get(search->roles, at).number & (has_pairs ? RH_EXCHANGE_EARLIER : RH_EXCHANGE_SHARES);
    }
    return apart;
}

static bool has_exchange(const struct rh_map *roles, LLVMValueRef function)
{
    RH_EACH_BLOCK (block, function)
        RH_EACH_INSTRUCTION (instruction, block)
            if (rh_map_get(roles, instruction).number)
                return true;
    return false;
}

static bool has_volatile_exchange(LLVMValueRef function)
{
    RH_EACH_BLOCK (block, function)
        RH_EACH_INSTRUCTION (instruction, block)
            if (is_volatile_exchange(instruction))
                return true;
    return false;
}

/* A function that has an exchange is entered together, since its call is one too. One that only reads may not be. */
static void wait_at_exchanges(struct rh_unit *unit, const struct rh_map *roles, LLVMValueRef function)
{
    struct search search = {.unit = unit, .roles = roles};
    rh_uniformity_init(&search.uniformity, unit, function, unit->request->target.warp_size);
    struct rh_basic_blocks blocks = search.uniformity.cfg.blocks;
    search.apart = RH_NEW(&unit->arena, bool, blocks.count);
    search.leads_to_exchange = RH_NEW(&unit->arena, bool, blocks.count);
    for (bool changed = true; changed;) {
        changed = false;
        for (unsigned i = blocks.count; i--;)
            if (!search.leads_to_exchange[i] &&
                leads_to_exchange(&search, blocks.items[i], LLVMGetFirstInstruction(blocks.items[i]->ref)))
                changed = search.leads_to_exchange[i] = true;
    }
    RH_EACH_OF (block, blocks)
        search.apart[block->index] = search.uniformity.nodes[block->index].joins;
    search.apart[0] = function != unit->kernel && has_volatile_exchange(function);
    for (bool changed = true; changed;) {
        changed = false;
        RH_EACH_OF (block, blocks)
            if (walk_block(&search, block, false))
                RH_EACH_OF (next, block->successors) {
                    changed |= !search.apart[next->index];
                    search.apart[next->index] = true;
                }
    }
    RH_EACH_OF (block, blocks)
        walk_block(&search, block, true);
}

/* A function starts with the lanes that the hardware brings into it. */
static void wait_at_calls(struct rh_unit *unit)
{
    struct rh_map interactions = rh_find_interactions(unit);
    RH_EACH_FUNCTION (function, unit->module)
        if (rh_map_get(&interactions, function).number & RH_READS_LANES)
            RH_EACH_USE (use, function)
                rh_synchronise_before(unit, LLVMGetUser(use));
}

void rh_ptx_place_waits(struct rh_unit *unit)
{
    struct rh_exchanges exchanges = {.roles = {.arena = &unit->arena}};
    bool may_wait = unit->lockstep.exchanges;
    RH_EACH_FUNCTION (function, unit->module)
        may_wait = may_wait || has_volatile_exchange(function);
    if (may_wait)
        rh_pass_require(unit, NULL, RH_FORM_CLOSED);
    if (unit->lockstep.exchanges)
        exchanges = rh_find_exchanges(unit);
    RH_EACH_FUNCTION (function, unit->module) {
        /* In the heap and in printf, a lane may hold what another waits for. */
        if (rh_has_string_attribute(function, RH_FROM_LIBRARY))
            continue;
        RH_EACH_BLOCK (block, function)
            note_volatiles_and_fences(unit, &exchanges.roles, block);
        if (has_exchange(&exchanges.roles, function))
            wait_at_exchanges(unit, &exchanges.roles, function);
    }
    wait_at_calls(unit);
}
