/* Chooses where the lanes of a warp wait for one another. Lanes that are together stay so until a branch parts them,
 * but the hardware need not bring them together again. A wait orders what they do, but leaves apart those that a loop
 * has let run ahead. The halves of a 64-lane warp never stay together.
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

static bool has_volatile_exchange(LLVMValueRef function)
{
    RH_EACH_BLOCK (block, function)
        RH_EACH_INSTRUCTION (instruction, block)
            if (is_volatile_exchange(instruction))
                return true;
    return false;
}

static bool has_parted_after(bool has_parted, LLVMValueRef instruction)
{
    return (has_parted && !is_barrier(instruction)) || may_part_within(instruction);
}

/* The blocks before which lanes may have parted, since the kernel's start or a barrier. */
static struct rh_map find_parted(struct rh_unit *unit, LLVMValueRef function)
{
    struct rh_map parted = {.arena = &unit->arena};
    struct rh_uniformity lanes;
    rh_uniformity_init(&lanes, unit, function, unit->request->target.warp_size);
    RH_EACH_OF (block, lanes.cfg.blocks)
        rh_map_at(&parted, block->ref)->number = lanes.nodes[block->index].joins || function != unit->kernel;
    for (bool changed = true; changed;) {
        changed = false;
        RH_EACH_OF (block, lanes.cfg.blocks) {
            bool has_parted = rh_map_get(&parted, block->ref).number;
            RH_EACH_INSTRUCTION (instruction, block->ref)
                has_parted = has_parted_after(has_parted, instruction);
            RH_EACH_OF (next, block->successors)
                changed |= has_parted && !rh_map_at(&parted, next->ref)->number++;
        }
    }
    return parted;
}

/* Programs written for lockstep use these where CUDA would have __syncwarp(). Nothing reorders volatile accesses, so
 * lanes that have never parted need not wait at one. */
static void wait_at_volatiles_and_fences(struct rh_unit *unit, LLVMValueRef function)
{
    struct rh_map parted = has_volatile_exchange(function) ? find_parted(unit, function) : (struct rh_map){0};
    RH_EACH_BLOCK (block, function) {
        bool only_reads_since = false, has_parted = rh_map_get(&parted, block).number;
        RH_EACH_INSTRUCTION (instruction, block) {
            bool reads = LLVMIsALoadInst(instruction);
            if (is_volatile_exchange(instruction)) {
                if ((has_parted || rh_ptx_has_pairs(unit)) && (!reads || !only_reads_since))
                    rh_synchronise_before(unit, instruction);
                only_reads_since = reads;
            } else if (LLVMIsAFenceInst(instruction)) {
                rh_synchronise_before(unit, instruction);
            } else if (!reads && rh_accessed_pointer(instruction)) {
                only_reads_since = false;
            }
            has_parted = has_parted_after(has_parted, instruction);
        }
    }
}

struct search {
    struct rh_unit *unit;
    const struct rh_map *roles;
    struct rh_uniformity uniformity;
    bool *apart, *leads_to_exchange; /* by block, at its start */
    bool stay_apart;                 /* even after a wait */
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
                rh_map_get(search->roles, at).number & (search->stay_apart ? RH_EXCHANGE_EARLIER : RH_EXCHANGE_SHARES);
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

/* In a loop that could be waiting for other lanes, the hardware lets those go on past the place where they would have
 * met it. A function that is called may have such a loop, and so may its caller. */
static bool lets_lanes_run_ahead(const struct rh_uniformity *lanes)
{
    RH_EACH_OF (block, lanes->cfg.blocks) {
        bool is_in_parted_loop = block->loop && lanes->nodes[block->index].masked;
        RH_EACH_INSTRUCTION (instruction, block->ref) {
            bool calls_library = rh_callee(instruction) && LLVMIsDeclaration(rh_callee(instruction));
            if ((is_in_parted_loop && rh_interactions(instruction)) || (may_part_within(instruction) && !calls_library))
                return true;
        }
    }
    return lanes->cfg.function != lanes->unit->kernel;
}

/* A function that has an exchange is entered together, since its call is one too. Returns whether the waits will not
 * do, since they were placed as if they brought lanes together. */
static bool wait_at_exchanges(struct rh_unit *unit, const struct rh_map *roles, LLVMValueRef function, bool stay_apart)
{
    struct search search = {.unit = unit, .roles = roles, .stay_apart = stay_apart};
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
    return !stay_apart && lets_lanes_run_ahead(&search.uniformity);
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
    struct rh_exchanges exchanges = {0};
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
        wait_at_volatiles_and_fences(unit, function);
        if (has_exchange(&exchanges.roles, function) &&
            wait_at_exchanges(unit, &exchanges.roles, function, rh_ptx_has_pairs(unit)))
            wait_at_exchanges(unit, &exchanges.roles, function, true);
    }
    wait_at_calls(unit);
}
