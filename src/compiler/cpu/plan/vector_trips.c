/* Finds the loops that make better vectors of their trips than of their lanes. They run as scalar code, for one lane
 * after another, and LLVM vectorises that. */
#include "compiler/analysis/effects.h"
#include "compiler/cpu/plan/plan.h"
#include "compiler/cpu/plan/unroll_row_loops.h"

enum {
    ACCUMULATIONS = 3, /* in one trip */
    LIGHT_TRIP = 20,   /* instructions */
    LONG_ROW = 64,     /* trips, which make vectors enough by themselves */
};

/* Whether all that the loop does with a value is to combine others into it, and to choose between such results. */
static bool only_accumulates(const struct rh_row_loop *w, LLVMValueRef value, unsigned depth)
{
    RH_EACH_USE (use, value) {
        LLVMValueRef user = LLVMGetUser(use);
        LLVMOpcode opcode = LLVMGetInstructionOpcode(user);
        const struct rh_basic_block *block = rh_cfg_block_of(&w->analysis->cfg, user);
        if (!rh_loop_has(w->loop, block) || (opcode == LLVMPHI && block == w->loop->header))
            continue;
        bool combines = opcode == LLVMAdd || opcode == LLVMAnd || opcode == LLVMOr || opcode == LLVMXor ||
                        rh_extremum(user) || opcode == LLVMPHI || opcode == LLVMSelect;
        if (!combines || !depth || !only_accumulates(w, user, depth - 1))
            return false;
    }
    return true;
}

/* A counter, or integers that may be combined in any order and are only read afterwards. */
static bool is_reduction(const struct rh_row_loop *w, LLVMValueRef phi)
{
    struct rh_counter counter;
    return rh_find_counter(&w->analysis->cfg, w->loop, phi, &counter) ||
           (rh_shape_bits(LLVMTypeOf(phi)) && only_accumulates(w, phi, ACCUMULATIONS));
}

/* The two sides of a branch each work out their own. */
static bool is_same_address(LLVMValueRef a, LLVMValueRef b)
{
    if (a == b || !LLVMIsAGetElementPtrInst(a) || !LLVMIsAGetElementPtrInst(b))
        return a == b;
    bool same = LLVMGetNumOperands(a) == LLVMGetNumOperands(b) &&
                LLVMGetGEPSourceElementType(a) == LLVMGetGEPSourceElementType(b);
    for (int i = 0; same && i < LLVMGetNumOperands(a); i++)
        same = LLVMGetOperand(a, i) == LLVMGetOperand(b, i);
    return same;
}

/* Whether no other trip can read or write what a store does. Without scopes, any might. */
static bool stands_alone(const struct rh_row_loop *w, LLVMValueRef store)
{
    LLVMValueRef pointer = rh_accessed_pointer(store);
    RH_EACH_OF (block, rh_loop_blocks(&w->analysis->cfg, w->loop))
        RH_EACH_INSTRUCTION (other, block->ref) {
            LLVMValueRef place = rh_accessed_pointer(other);
            if (place && !is_same_address(place, pointer) && rh_root_of(place) == rh_root_of(pointer))
                return false;
        }
    return LLVMIsAStoreInst(store) && rh_metadata(store, "alias.scope");
}

static bool spans_trips(struct rh_row_loop *w, const struct rh_basic_block *block, LLVMValueRef instruction)
{
    LLVMValueRef pointer = rh_accessed_pointer(instruction);
    if (LLVMIsAPHINode(instruction))
        return block != w->loop->header || is_reduction(w, instruction);
    if (!pointer)
        return LLVMIsACallInst(instruction) ? rh_is_pure_call(instruction) && LLVMGetIntrinsicID(rh_callee(instruction))
                                            : !rh_is_division(LLVMGetInstructionOpcode(instruction));
    return (LLVMIsALoadInst(instruction) || stands_alone(w, instruction)) &&
           rh_slope_in_loop(w->unit, &w->analysis->cfg, w->loop, pointer, false) ==
               rh_element_size(w->analysis->layout, instruction);
}

/* Whether all lanes do the same, and that is worth a vector. */
static bool is_shared_sweep(struct rh_row_loop *w, const struct rh_trips *trips)
{
    bool stores = false;
    RH_EACH_OF (block, rh_loop_blocks(&w->analysis->cfg, w->loop))
        RH_EACH_INSTRUCTION (instruction, block->ref) {
            struct rh_traits traits = rh_traits_of(w->analysis, instruction);
            if (!spans_trips(w, block, instruction) ||
                (LLVMTypeIsSized(LLVMTypeOf(instruction)) && !rh_surely_uniform(&traits)))
                return false;
            stores |= LLVMIsAStoreInst(instruction) != NULL;
        }
    return stores && (!trips->count || trips->count >= LONG_ROW);
}

static bool is_vector_of_trips(struct rh_row_loop *w, const struct rh_trips *trips, unsigned least_masked)
{
    struct rh_basic_blocks blocks = rh_loop_blocks(&w->analysis->cfg, w->loop);
    unsigned rows = 0, size = 0;
    RH_EACH_OF (block, blocks)
        RH_EACH_INSTRUCTION (instruction, block->ref) {
            size++;
            if (!spans_trips(w, block, instruction))
                return false;
            if (!rh_accessed_pointer(instruction))
                continue;
            bool can_mask = least_masked && rh_element_size(w->analysis->layout, instruction) >= least_masked;
            if (blocks.count > 1 && (!can_mask || rh_may_lie_together(w->analysis, rh_accessed_pointer(instruction))))
                return false;
            rows += rh_is_scattered(w->analysis, &w->bundles, instruction);
        }
    /* A loop that may turn out to be short runs as scalar code, so it must have little to lose. One with branches has
     * less, since its trips cannot be bundled. */
    if (blocks.count > 1)
        return rows && (trips->count ? trips->count >= RH_MAX_BUNDLE : size <= rows * LIGHT_TRIP);
    return rows && (trips->count ? trips->count >= LONG_ROW : size <= LIGHT_TRIP);
}

bool rh_row_loops_are_vectors(struct rh_simd *simd, const struct rh_analysis *analysis)
{
    struct rh_row_loop w = {.unit = simd->unit, .analysis = analysis, .bundles = rh_find_bundles(analysis)};
    for (unsigned i = 0; i < analysis->cfg.loop_count; i++) {
        struct rh_trips trips;
        if (!rh_enter_row_loop(&w, analysis->cfg.loops[i], &trips) ||
            !is_vector_of_trips(&w, &trips, simd->processor->least_masked))
            return false;
    }
    return true;
}

struct rh_map rh_find_trip_vectors(struct rh_simd *simd, const struct rh_analysis *analysis)
{
    struct rh_row_loop w = {.unit = simd->unit, .analysis = analysis, .bundles = {.arena = analysis->arena}};
    struct rh_map found = {.arena = analysis->arena};
    for (unsigned i = 0; i < analysis->cfg.loop_count; i++) {
        const struct rh_loop *loop = analysis->cfg.loops[i];
        struct rh_trips trips;
        if (!rh_enter_row_loop(&w, loop, &trips))
            continue;
        bool by_lane = rh_loop_blocks(&analysis->cfg, loop).count > 1 &&
                       is_vector_of_trips(&w, &trips, simd->processor->least_masked);
        if ((!by_lane && !is_shared_sweep(&w, &trips)) || !rh_pass_choose(simd->unit, RH_PASS_VECTORS_OF_TRIPS))
            continue;
        rh_map_at(&found, loop)->number = by_lane;
        simd->header->flags |= RH_CPU_SCALAR_LOOPS;
    }
    return found;
}
