/* Chooses the code that runs in segments. It reaches from the first division of a flat index to the last access that
 * gains, and has one way in and one way out, where all the lanes meet. */
#include "compiler/cpu/plan/segments.h"

#include <stdlib.h>

#include "compiler/analysis/effects.h"
#include "compiler/cfg/hoist.h"
#include "compiler/ir/ops.h"
#include "compiler/lockstep/lockstep.h"

/* Costs are in quarters of a cycle. */
enum {
    SEGMENT_COST = 60, /* of going round, with a branch that is often mispredicted */
    BREAK_COST = 10,
    SLOW_STORE = 60,   /* for the register that a segment ends in */
    REGISTER_COST = 6, /* of a masked access */
    GATHERED_LANE = 6, /* with its index */
    INNER_TRIPS = 8,   /* taken for each inner loop */
    SELDOM = 16,       /* a row of so many vectors ends too seldom for the cost to matter */
    MOST_TRIES = 8,
};

bool rh_gains_from_segments(const struct rh_region *region, LLVMValueRef access)
{
    LLVMValueRef pointer = rh_accessed_pointer(access);
    if (!pointer || rh_has_sure_shape(region->analysis, pointer))
        return false;
    struct rh_line line = rh_line_of(region, pointer);
    struct rh_traits traits = rh_traits_of(region->analysis, pointer);
    int64_t stride = line.is_straight ? line.stride
                     : traits.doubt   ? rh_shape_offset(&traits.shape, 1, 0)
                                      : RH_CACHE_LINE;
    return line.is_broken && line.is_divided && stride > -RH_CACHE_LINE && stride < RH_CACHE_LINE;
}

/* Whether lanes could tell from the instruction alone that they did not run it together. */
static bool is_obstacle(LLVMValueRef instruction)
{
    enum rh_op op = rh_op_of_call(instruction);
    if (LLVMIsACallInst(instruction))
        return op ? rh_op_effect(op) != RH_EFFECT_NONE : !rh_is_pure_call(instruction);
    return rh_interactions(instruction) || LLVMIsAAllocaInst(instruction);
}

/* Returns the block of the first instruction; NULL if the loop's own blocks have no break that follows a division. */
static struct rh_basic_block *find_start(struct rh_region *region, const struct rh_loop *loop)
{
    const struct rh_cfg *cfg = &region->analysis->cfg;
    struct rh_basic_block *start = NULL;
    LLVMValueRef earliest = NULL;
    for (size_t i = 0; i < region->break_count; i++) {
        struct rh_basic_block *block = rh_cfg_block_of(cfg, region->breaks[i]);
        if (block->loop != loop || !rh_line_of(region, region->breaks[i]).is_divided)
            continue;
        start = start ? rh_common_dominator(start, block) : block;
        earliest = earliest ? earliest : region->breaks[i];
    }
    if (!start || start->loop != loop)
        return NULL;
    region->first = rh_cfg_block_of(cfg, earliest) == start ? earliest : LLVMGetBasicBlockTerminator(start->ref);
    return start;
}

/* Adds instructions up to the end of their block, or to an obstacle, and returns the one that it stopped at. */
static LLVMValueRef take_run(struct rh_region *region, LLVMValueRef instruction, unsigned *gaining)
{
    for (; !LLVMIsATerminatorInst(instruction) && !is_obstacle(instruction);
         instruction = LLVMGetNextInstruction(instruction)) {
        rh_map_at(&region->late, instruction)->number = RH_LATE;
        if (rh_accessed_pointer(instruction))
            RH_PUSH(region->analysis->arena, region->accesses, region->access_count, instruction);
        *gaining -= rh_gains_from_segments(region, instruction);
    }
    return instruction;
}

static bool take_terminator(struct rh_region *region, LLVMValueRef instruction)
{
    rh_map_at(&region->late, instruction)->number = RH_MUST_STAY;
    return LLVMIsATerminatorInst(instruction);
}

bool rh_take_block(struct rh_region *region, const struct rh_basic_block *block)
{
    LLVMValueRef first = LLVMGetFirstInstruction(block->ref);
    while (LLVMIsAAllocaInst(first) && !block->dominator)
        first = LLVMGetNextInstruction(first);
    return take_terminator(region, take_run(region, first, &(unsigned){0}));
}

/* Marks the blocks that a block dominates, in an array by their index. */
static bool *find_dominated(const struct rh_analysis *analysis, const struct rh_basic_block *top)
{
    bool *below = RH_NEW(analysis->arena, bool, analysis->cfg.blocks.count);
    RH_EACH_OF (block, analysis->cfg.blocks)
        below[block->index] = block == top || (block->dominator && below[block->dominator->index]);
    return below;
}

/* Where other paths lead to the block that follows too, the region needs a last block of its own. */
static bool find_ways_out(struct rh_region *region, const bool *below, const struct rh_basic_block *next)
{
    RH_EACH_OF (from, next->predecessors)
        if (below[from->index])
            rh_edges_add(region->analysis->arena, &region->ways_out, from, next);
    RH_EACH_PHI (phi, next->ref)
        if (rh_has_sure_shape(region->analysis, phi))
            return false;
    return true;
}

/* Goes from one meeting to the next until the region has all the accesses that gain. Any that it left out would lose
 * their guesses. */
static bool find_end(struct rh_region *region, const struct rh_basic_block *start)
{
    const struct rh_analysis *analysis = region->analysis;
    const bool *below = find_dominated(analysis, start);
    unsigned gaining = 0;
    RH_EACH_OF (block, analysis->cfg.blocks)
        for (LLVMValueRef access = block == start ? region->first : LLVMGetFirstInstruction(block->ref);
             below[block->index] && access; access = LLVMGetNextInstruction(access))
            gaining += rh_gains_from_segments(region, access);
    if (!gaining)
        return false;
    for (const struct rh_basic_block *block = start;;) {
        LLVMValueRef stop =
            take_run(region, block == start ? region->first : LLVMGetFirstInstruction(block->ref), &gaining);
        if (!gaining)
            return (region->end = stop);
        const struct rh_basic_block *next = rh_node(analysis, block)->meeting;
        if (!next || !take_terminator(region, stop))
            return false;
        for (unsigned i = block->index + 1; i < next->index; i++) {
            LLVMValueRef first = LLVMGetFirstInstruction(analysis->cfg.blocks.items[i]->ref);
            if (below[i] && !take_terminator(region, take_run(region, first, &gaining)))
                return false;
        }
        if (!below[next->index])
            return !gaining && find_ways_out(region, below, next);
        block = next;
    }
}

static bool is_late(const struct rh_region *region, LLVMValueRef value)
{
    return rh_map_get(&region->late, value).number;
}

/* What leaves the segments' loop is put together from their parts, and so has no shape. */
static bool keeps_shapes(const struct rh_region *region)
{
    RH_EACH_OF (block, region->analysis->cfg.blocks)
        RH_EACH_INSTRUCTION (value, block->ref)
            if (is_late(region, value) && rh_has_sure_shape(region->analysis, value))
                RH_EACH_USE (use, value)
                    if (!is_late(region, LLVMGetUser(use)) && !rh_can_hoist(&region->late, value))
                        return false;
    return true;
}

static bool may_meet(const struct rh_analysis *analysis, LLVMValueRef a, LLVMValueRef b)
{
    enum rh_place first = rh_traits_of(analysis, rh_accessed_pointer(a)).place,
                  second = rh_traits_of(analysis, rh_accessed_pointer(b)).place;
    if (first != second && (first == RH_PLACE_SHARED || second == RH_PLACE_SHARED))
        return !LLVMIsAArgument(rh_root_of(rh_accessed_pointer(first == RH_PLACE_SHARED ? b : a)));
    return second != RH_PLACE_PRIVATE && !rh_metadata(b, "invariant.load") && !rh_rules_out(a, b) &&
           !rh_rules_out(b, a);
}

/* Whether a write may be half of an exchange within one pass through the region. Segments run in the order of their
 * lanes, so one that each lane makes once is no exchange with itself. */
static bool may_exchange(const struct rh_region *region, const struct rh_loop *loop, LLVMValueRef write)
{
    const struct rh_analysis *analysis = region->analysis;
    if (!(loop ? rh_needs_trips_in_step(analysis->unit, write) : analysis->unit->lockstep.exchanges) ||
        rh_traits_of(analysis, rh_accessed_pointer(write)).place == RH_PLACE_PRIVATE)
        return false;
    for (size_t i = 0; i < region->access_count; i++)
        if (region->accesses[i] != write && may_meet(analysis, write, region->accesses[i]))
            return true;
    return rh_cfg_block_of(&analysis->cfg, write)->loop != loop;
}

bool rh_keeps_lockstep(const struct rh_region *region, const struct rh_loop *loop)
{
    for (size_t i = 0; i < region->access_count; i++)
        if (!LLVMIsALoadInst(region->accesses[i]) && may_exchange(region, loop, region->accesses[i]))
            return false;
    return true;
}

struct costs {
    uint64_t segment, gathers; /* of each segment after the first, and of the gathers in its place */
    unsigned size;
};

/* If not, it only extends what could wrap, and a guess at that is all but always right. */
static bool has_rows(const struct rh_region *region)
{
    for (size_t i = 0; i < region->break_count; i++)
        if (LLVMIsABinaryOperator(region->breaks[i]))
            return true;
    return false;
}

static bool may_gather(const struct rh_region *region, LLVMValueRef access)
{
    struct rh_traits address = rh_traits_of(region->analysis, rh_accessed_pointer(access));
    return rh_is_varying(&address.shape) || has_rows(region);
}

static struct costs find_costs(const struct rh_region *region, struct rh_simd *simd, const struct rh_loop *loop)
{
    const struct rh_analysis *analysis = region->analysis;
    struct rh_map bundles = rh_find_bundles(analysis);
    struct costs costs = {.segment = SEGMENT_COST + BREAK_COST * region->break_count};
    RH_EACH_OF (block, analysis->cfg.blocks) {
        uint64_t times = 1;
        for (const struct rh_loop *inner = block->loop; inner && inner != loop && times < UINT16_MAX;
             inner = inner->parent)
            times *= INNER_TRIPS;
        RH_EACH_INSTRUCTION (instruction, block->ref) {
            if (!is_late(region, instruction))
                continue;
            costs.size++;
            if (rh_gains_from_segments(region, instruction)) {
                uint64_t bytes = analysis->width * llabs(rh_line_of(region, rh_accessed_pointer(instruction)).stride);
                costs.segment += times * REGISTER_COST * RH_MAX(rh_divide_up(bytes, simd->processor->vector_bytes), 1);
                if (LLVMIsAStoreInst(instruction) && simd->processor->slow_masked_stores)
                    costs.segment += times * SLOW_STORE;
                costs.gathers += may_gather(region, instruction) ? times * GATHERED_LANE * analysis->width : 0;
            } else {
                costs.segment +=
                    times * (rh_line_of(region, instruction).is_straight
                                 ? 1
                                 : rh_vector_cost(&(struct rh_function_plan){simd, analysis, &bundles}, instruction));
            }
        }
    }
    return costs;
}

/* A vector in which rows end takes one more segment for each, where it would have taken the gathers once. With a
 * divisor that is not constant, a copy of the region serves the short rows. */
static bool pays(struct rh_region *region, struct rh_simd *simd, const struct rh_loop *loop)
{
    const struct rh_analysis *analysis = region->analysis;
    struct costs costs = find_costs(region, simd, loop);
    if (!costs.gathers)
        return false;
    bool is_cheap = costs.segment < costs.gathers;
    region->least_row =
        is_cheap ? rh_divide_up(analysis->width * costs.segment, costs.gathers) : SELDOM * analysis->width;
    for (size_t i = 0; i < region->break_count; i++) {
        uint64_t period = rh_period_of(region->breaks[i]);
        int64_t stride = rh_line_of(region, LLVMGetOperand(region->breaks[i], 0)).stride;
        if (period ? period / llabs(stride) < region->least_row : !is_cheap || costs.size > RH_LARGEST_REGION_COPY)
            return false;
    }
    return true;
}

/* Keeps the breaks that lie in the region, and those that it takes a value from. */
static void drop_other_breaks(struct rh_region *region)
{
    const struct rh_cfg *cfg = &region->analysis->cfg;
    struct rh_map needed = {.arena = region->analysis->arena};
    for (unsigned i = cfg->blocks.count; i--;)
        RH_EACH (LLVMValueRef, user, LLVMGetLastInstruction(cfg->blocks.items[i]->ref), LLVMGetPreviousInstruction)
            if (is_late(region, user) || (rh_map_get(&needed, user).number && rh_line_of(region, user).is_early))
                for (int j = 0; j < LLVMGetNumOperands(user); j++)
                    rh_map_at(&needed, LLVMGetOperand(user, j))->number = 1;
    size_t kept = 0;
    for (size_t i = 0; i < region->break_count; i++)
        if (is_late(region, region->breaks[i]) || rh_map_get(&needed, region->breaks[i]).number)
            region->breaks[kept++] = region->breaks[i];
    region->break_count = kept;
}

static bool plan_region(struct rh_simd *simd, struct rh_region *region, const struct rh_basic_block *start)
{
    if (!find_end(region, start) || region->access_count > RH_MOST_REGION_ACCESSES ||
        !rh_keeps_lockstep(region, start->loop) || !keeps_shapes(region))
        return false;
    rh_trace_lines(region);
    drop_other_breaks(region);
    return pays(region, simd, start->loop);
}

/* Tries the loops from the inside out, and then the code outside them. */
static bool find_region(struct rh_simd *simd, const struct rh_analysis *analysis, struct rh_region *region)
{
    struct rh_region whole = {.analysis = analysis, .late = {.arena = analysis->arena}};
    if (simd->unit->request->target.checks || !analysis->is_kernel || !rh_pass_may_choose(simd->unit, RH_PASS_SEGMENTS))
        return false;
    rh_trace_lines(&whole);
    for (unsigned i = 0, tries = 0; i <= analysis->cfg.loop_count && tries < MOST_TRIES; i++) {
        *region = whole;
        const struct rh_basic_block *start =
            find_start(region, i < analysis->cfg.loop_count ? analysis->cfg.loops[i] : NULL);
        if (start && plan_region(simd, region, start))
            return true;
        tries += start != NULL;
    }
    return false;
}

bool rh_may_run_in_segments(struct rh_simd *simd, const struct rh_analysis *analysis)
{
    struct rh_region region;
    return find_region(simd, analysis, &region);
}

bool rh_run_in_segments(struct rh_simd *simd, const struct rh_analysis *analysis)
{
    struct rh_region region;
    if (!find_region(simd, analysis, &region))
        return false;
    rh_write_segment_loop(&region);
    return true;
}
