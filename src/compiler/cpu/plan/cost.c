/* What a trip round a loop costs a vector, and one lane by itself. Costs are in quarters of a
 * cycle, and only their ratio matters. */
#include <stdlib.h>

#include "compiler/analysis/counters.h"
#include "compiler/analysis/effects.h"
#include "compiler/analysis/retries.h"
#include "compiler/cpu/plan/plan.h"
#include "compiler/ir/ops.h"
#include "compiler/lockstep/lockstep.h"

enum {
    LARGEST_LOOP = 600, /* instructions */
    DEEPEST_NEST = 4,   /* of loops within one that has a tail; each of them may be copied into a tail of its own too */
    INNER_TRIPS = 4,    /* taken for each inner loop */
    LEAST_SHARE = 8,    /* a copy for fewer than one in so many lanes is not worth compiling */
    MISPREDICTION = 60,
    GATHERED_LANE = 8, /* by an instruction too: that is little faster, and waits for its slowest lane */
    /* Rows this far apart, or a multiple, compete for a few sets of the caches, and are fetched again on every trip. */
    CONFLICTING_PITCH = 1024,
    CONFLICTING_LANE = 32,
    WIDE_BUNDLE = 4,
    DIVISION = 40,
    SCALAR_FLOAT_DIVISION = 14,
    MATHS_CALL = 160,
    SCALAR_PARTS = 20, /* a dot product or a choice of bytes, spelt out */
    LOAD_LATENCY = 40, /* between that of the nearest cache and the next */
    FLOAT_LATENCY = 14,
    INTEGER_LATENCY = 4,
};

struct cost {
    uint64_t vector, scalar;
};

struct costing {
    const struct rh_processor *processor;
    const struct rh_analysis *analysis;
    const struct rh_map *bundles;
};

static bool is_free(LLVMValueRef instruction)
{
    return LLVMIsAGetElementPtrInst(instruction) || LLVMIsAAddrSpaceCastInst(instruction) ||
           LLVMIsASExtInst(instruction) || LLVMIsAZExtInst(instruction) || LLVMIsAFreezeInst(instruction) ||
           LLVMIsAPHINode(instruction);
}

static bool divides(LLVMValueRef instruction)
{
    LLVMOpcode opcode = LLVMGetInstructionOpcode(instruction);
    return opcode == LLVMFDiv || (rh_is_division(opcode) && !LLVMIsAConstant(LLVMGetOperand(instruction, 1))) ||
           (rh_callee(instruction) && rh_name_starts(rh_callee(instruction), "llvm.sqrt."));
}

static bool is_maths(LLVMValueRef instruction)
{
    return rh_callee(instruction) && rh_name_starts(rh_callee(instruction), "Sleef_");
}

static bool works_on_parts(LLVMValueRef instruction)
{
    return rh_callee(instruction) && rh_name_starts(rh_callee(instruction), RH_PARTS_PREFIX);
}

static unsigned vectors_of(const struct costing *c, LLVMTypeRef type)
{
    uint64_t bytes = LLVMTypeIsSized(type) ? LLVMStoreSizeOfType(c->analysis->layout, type) : 0;
    return rh_divide_up(c->analysis->width * RH_MAX(bytes, 4), c->processor->vector_bytes);
}

bool rh_shares_cache_sets(const struct rh_analysis *analysis, const struct rh_map *bundles, LLVMValueRef access)
{
    struct rh_shape shape = rh_traits_of(analysis, rh_accessed_pointer(access)).shape;
    int64_t pitch = rh_is_varying(&shape) ? 0 : rh_shape_offset(&shape, 1, 0);
    return pitch && pitch % CONFLICTING_PITCH == 0 && !rh_map_get(bundles, access).pointer &&
           rh_cfg_block_of(&analysis->cfg, access)->loop;
}

/* Of loading all that the lanes span, and shuffling each register of it. */
static uint64_t windows_cost(const struct costing *c, const struct rh_shape *shape)
{
    if (rh_is_varying(shape) || rh_shape_widest_span(shape) > INT32_MAX)
        return UINT64_MAX;
    return 4 * (rh_shape_widest_span(shape) / c->processor->vector_bytes + 1) * (shape->width / shape->group);
}

static struct cost access_cost(const struct costing *c, LLVMValueRef access)
{
    struct rh_traits address = rh_traits_of(c->analysis, rh_accessed_pointer(access));
    const struct rh_bundle *bundle = rh_map_get(c->bundles, access).pointer;
    if (!LLVMIsALoadInst(access) && !LLVMIsAStoreInst(access)) /* a lane's own atomic costs the same either way */
        return (struct cost){MISPREDICTION, rh_surely_uniform(&address) && !address.place ? MISPREDICTION : 2};
    unsigned size = rh_element_size(c->analysis->layout, access);
    if (!rh_is_varying(&address.shape) && rh_shape_widest_span(&address.shape) <= 4 * size * address.shape.group)
        return (struct cost){rh_surely_uniform(&address) ? 2 : 4 * vectors_of(c, rh_accessed_type(access)), 2};
    uint64_t by_windows = windows_cost(c, &address.shape);
    /* Members share their accesses, but less so stores, which cannot overlap or take in a neighbour. */
    unsigned sharing = !bundle ? 1 : RH_MIN(bundle->count, LLVMIsALoadInst(access) || bundle->count % 2 == 0 ? 3 : 1);
    bool conflicts = c->analysis->width > RH_CACHE_WAYS && rh_shares_cache_sets(c->analysis, c->bundles, access);
    uint64_t by_lanes = c->analysis->width * (conflicts ? CONFLICTING_LANE : GATHERED_LANE) / sharing;
    return (struct cost){LLVMIsALoadInst(access) ? RH_MIN(by_lanes, by_windows) : by_lanes, 2};
}

static struct cost branch_cost(const struct costing *c, const struct rh_basic_block *block)
{
    if (block->successors.count < 2 || !rh_node(c->analysis, block)->splits)
        return (struct cost){1, 1};
    bool leaves = block->successors.items[0]->loop != block->successors.items[1]->loop;
    return (struct cost){MISPREDICTION / 4 +
                             3 * vectors_of(c, LLVMTypeOf(LLVMGetCondition(LLVMGetBasicBlockTerminator(block->ref)))),
                         MISPREDICTION / (leaves ? 16 : 4)};
}

static struct cost cost_of(const struct costing *c, const struct rh_basic_block *block, LLVMValueRef instruction)
{
    if (rh_accessed_pointer(instruction))
        return access_cost(c, instruction);
    if (LLVMIsATerminatorInst(instruction))
        return branch_cost(c, block);
    struct rh_traits traits = rh_traits_of(c->analysis, instruction);
    LLVMTypeRef type = LLVMTypeOf(instruction);
    unsigned each = is_free(instruction) ? 0 : divides(instruction) ? DIVISION : is_maths(instruction) ? MATHS_CALL : 1;
    if (!rh_is_varying(&traits.shape))
        return (struct cost){each, each};
    if (LLVMIsAPHINode(instruction))
        return (struct cost){rh_node(c->analysis, block)->joins ? 3 * vectors_of(c, type) : 0, 0};
    if (works_on_parts(instruction))
        return (struct cost){6 * vectors_of(c, type), SCALAR_PARTS};
    if (divides(instruction) && rh_shape_bits(type) > 32 &&
        !c->processor->long_integers) /* done lane by lane either way */
        return (struct cost){MISPREDICTION, 1};
    return (struct cost){(each == 1 ? 2 : each) * vectors_of(c, type),
                         divides(instruction) && !rh_shape_bits(type) ? SCALAR_FLOAT_DIVISION : each};
}

uint64_t rh_vector_cost(const struct rh_function_plan *plan, LLVMValueRef instruction)
{
    struct costing costing = {plan->simd->processor, plan->analysis, plan->bundles};
    return cost_of(&costing, rh_cfg_block_of(&plan->analysis->cfg, instruction), instruction).vector;
}

uint64_t rh_simple_cost(const struct rh_function_plan *plan)
{
    return 2 * rh_divide_up(plan->analysis->width * sizeof(int32_t), plan->simd->processor->vector_bytes);
}

static unsigned latency_of(LLVMValueRef instruction)
{
    LLVMTypeKind kind = LLVMGetTypeKind(LLVMTypeOf(instruction));
    return is_free(instruction)                                      ? 0
           : LLVMIsALoadInst(instruction)                            ? LOAD_LATENCY
           : divides(instruction)                                    ? DIVISION
           : kind == LLVMFloatTypeKind || kind == LLVMDoubleTypeKind ? FLOAT_LATENCY
                                                                     : INTEGER_LATENCY;
}

/* How long a value that goes round the loop takes to do so, which a vector spends once for all its lanes. */
static uint64_t recurrence(const struct rh_analysis *analysis, const struct rh_loop *loop, LLVMValueRef phi)
{
    struct rh_map ready = {.arena = analysis->arena}; /* one more than the time, for what depends on the phi */
    uint64_t round = 0;
    rh_map_at(&ready, phi)->number = 1;
    RH_EACH_OF (block, rh_loop_blocks(&analysis->cfg, loop))
        RH_EACH_INSTRUCTION (instruction, block->ref) {
            uint64_t start = 0;
            for (int i = 0; i < LLVMGetNumOperands(instruction); i++)
                start = RH_MAX(start, rh_map_get(&ready, LLVMGetOperand(instruction, i)).number);
            if (start && (block != loop->header || !LLVMIsAPHINode(instruction)))
                rh_map_at(&ready, instruction)->number = start + latency_of(instruction);
        }
    for (unsigned i = 0; i < LLVMCountIncoming(phi); i++)
        round = RH_MAX(round, rh_map_get(&ready, LLVMGetIncomingValue(phi, i)).number);
    return round;
}

/* Lanes must have no way to tell that they are no longer in step. */
static bool may_have_tail(const struct rh_analysis *analysis, const struct rh_loop *loop)
{
    unsigned size = 0;
    RH_EACH_OF (block, rh_loop_blocks(&analysis->cfg, loop))
        RH_EACH_INSTRUCTION (instruction, block->ref) {
            bool loads = LLVMIsALoadInst(instruction), stores = LLVMIsAStoreInst(instruction);
            if (++size > LARGEST_LOOP || block->loop->depth > loop->depth + DEEPEST_NEST ||
                LLVMIsAFenceInst(instruction) || (LLVMIsACallInst(instruction) && !rh_is_pure_call(instruction)) ||
                ((loads || stores) && (LLVMGetVolatile(instruction) || LLVMIsAtomic(instruction))))
                return false;
            if (!loads && rh_accessed_pointer(instruction) && rh_needs_trips_in_step(analysis->unit, instruction) &&
                rh_traits_of(analysis, rh_accessed_pointer(instruction)).place != RH_PLACE_PRIVATE)
                return false;
        }
    return loop->exits.count;
}

static struct cost block_cost(const struct costing *c, const struct rh_basic_block *block)
{
    struct cost sum = {0};
    RH_EACH_INSTRUCTION (instruction, block->ref) {
        struct cost one = cost_of(c, block, instruction);
        sum.vector += one.vector;
        sum.scalar += one.scalar;
    }
    return sum;
}

static struct cost trip_cost(const struct costing *c, const struct rh_loop *loop)
{
    struct cost trip = {0};
    RH_EACH_OF (block, rh_loop_blocks(&c->analysis->cfg, loop)) {
        uint64_t times = 1;
        for (unsigned depth = loop->depth; depth < block->loop->depth; depth++)
            times *= INNER_TRIPS;
        struct cost once = block_cost(c, block);
        trip.vector += times * once.vector;
        trip.scalar += times * once.scalar;
    }
    RH_EACH_PHI (phi, loop->header->ref) {
        uint64_t latency = recurrence(c->analysis, loop, phi);
        trip.scalar = RH_MAX(trip.scalar, latency);
    }
    return trip;
}

static bool lanes_may_share_lines(const struct rh_analysis *analysis, LLVMValueRef pointer)
{
    struct rh_traits address = rh_traits_of(analysis, pointer);
    if (rh_is_varying(&address.shape))
        return rh_may_lie_together(analysis, pointer);
    return !rh_surely_uniform(&address) && llabs(rh_shape_offset(&address.shape, 1, 0)) < RH_CACHE_LINE;
}

/* Of a loop that all lanes leave together. Lanes that took turns would each fetch a line that they share, and would
 * lose the transposition of wide bundles. A value with a shape could not be put together from theirs. */
static bool may_take_turns(const struct rh_function_plan *plan, const struct rh_loop *loop)
{
    unsigned accesses = 0, transposed = 0;
    RH_EACH_OF (block, rh_loop_blocks(&plan->analysis->cfg, loop))
        RH_EACH_INSTRUCTION (access, block->ref) {
            if (!rh_accessed_pointer(access))
                continue;
            if (lanes_may_share_lines(plan->analysis, rh_accessed_pointer(access)))
                return false;
            const struct rh_bundle *bundle = rh_map_get(plan->bundles, access).pointer;
            transposed += bundle && bundle->count >= WIDE_BUNDLE;
            accesses++;
        }
    RH_EACH_PHI (phi, loop->exits.items[0]->ref) {
        struct rh_traits traits = rh_traits_of(plan->analysis, phi);
        if (!rh_is_varying(&traits.shape))
            return false;
    }
    return loop->exits.count == 1 && rh_is_innermost(&plan->analysis->cfg, loop) && 5 * transposed < 2 * accesses;
}

unsigned rh_tail_lanes(const struct rh_function_plan *plan, const struct rh_loop *loop)
{
    bool splits = rh_loop_splits(plan->analysis, loop);
    /* Of lanes that try to swap at one address together, only one succeeds in each trip. */
    if (splits && rh_is_retry_loop(&plan->analysis->cfg, loop) &&
        rh_pass_choose(plan->simd->unit, RH_PASS_RETRY_BY_LANE))
        return plan->simd->width;
    if (!may_have_tail(plan->analysis, loop) || (!splits && !may_take_turns(plan, loop)))
        return 0;
    struct cost trip = trip_cost(&(struct costing){plan->simd->processor, plan->analysis, plan->bundles}, loop);
    uint64_t lanes = trip.vector / RH_MAX(trip.scalar, 1);
    bool pays = lanes * (splits ? LEAST_SHARE : 1) >= plan->simd->width;
    return pays && rh_pass_choose(plan->simd->unit, RH_PASS_SCALAR_TAILS) ? RH_MIN(lanes, plan->simd->width) : 0;
}
