/* A loop in which each lane walks along memory of its own, such as a row of a matrix, gathers one element a trip from
 * as many cache lines as there are lanes. Unrolled, the trips' accesses become a bundle: each lane moves a whole line
 * at once, and the lanes' lines are transposed. */
#include "compiler/analysis/counters.h"
#include "compiler/analysis/slopes.h"

#include <stdlib.h>

#include "compiler/analysis/effects.h"
#include "compiler/analysis/window.h"
#include "compiler/cpu/plan/plan.h"

enum {
    UNROLLED_SIZE = 500, /* instructions */
    LEAST_COPIES = 2,
    REMAINDER_COPIES = 4,
    MOST_LOOPS = 6,
};

/* The bytes that an access, with the rest of its bundle, covers in a lane. */
static unsigned share(const struct rh_analysis *analysis, const struct rh_map *bundles, LLVMValueRef access)
{
    const struct rh_bundle *bundle = rh_map_get(bundles, access).pointer;
    return rh_element_size(analysis->layout, access) * (bundle ? bundle->count : 1);
}

struct row_loop {
    struct rh_unit *unit;
    const struct rh_analysis *analysis;
    struct rh_map bundles;
    const struct rh_loop *loop;
    struct rh_counter counter;
    struct rh_map starts;
};

bool rh_is_scattered(const struct rh_analysis *analysis, const struct rh_map *bundles, LLVMValueRef access)
{
    LLVMValueRef pointer = rh_accessed_pointer(access);
    struct rh_shape shape = rh_traits_of(analysis, pointer).shape;
    return !LLVMIsAAllocaInst(rh_root_of(pointer)) &&
           (rh_is_varying(&shape) ||
            rh_shape_widest_span(&shape) > UINT64_C(2) * share(analysis, bundles, access) * shape.group);
}

static int64_t slope_of(struct row_loop *w, LLVMValueRef pointer)
{
    return rh_slope_in_loop(w->unit, &w->analysis->cfg, w->loop, pointer, rh_is_in_small_array(w->analysis, pointer));
}

static bool steps_on(struct row_loop *w, LLVMValueRef access)
{
    int64_t slope = slope_of(w, rh_accessed_pointer(access));
    return slope != RH_NO_SLOPE && slope && llabs(slope) == share(w->analysis, &w->bundles, access);
}

/* How many trips to join; less than LEAST_COPIES if that would not pay. */
static unsigned choose_copies(struct row_loop *w, const struct rh_loop *loop, const struct rh_trips *trips)
{
    unsigned size = 0, copies = RH_MAX_BUNDLE, rows = 0, gathers = 0;
    RH_EACH_INSTRUCTION (instruction, loop->header->ref) {
        size++;
        bool plain = LLVMIsALoadInst(instruction) || LLVMIsAStoreInst(instruction);
        if (plain ? LLVMGetVolatile(instruction) || !share(w->analysis, &w->bundles, instruction)
                  : rh_accessed_pointer(instruction) || LLVMIsAFenceInst(instruction) ||
                        (LLVMIsACallInst(instruction) && !rh_is_pure_call(instruction)))
            return 0;
        if (!plain || !rh_is_scattered(w->analysis, &w->bundles, instruction))
            continue;
        bool along_row = steps_on(w, instruction);
        rows += along_row;
        gathers += !along_row;
        unsigned most = RH_MIN(RH_CACHE_LINE, RH_MAX_BUNDLE * rh_element_size(w->analysis->layout, instruction));
        while (along_row && copies * share(w->analysis, &w->bundles, instruction) > most)
            copies /= 2;
    }
    /* Where lanes leave at different times, trips are often few, and a scalar tail does as well. */
    if (!rows || (rh_loop_splits(w->analysis, loop) && (gathers || loop->depth > 1)))
        return 0;
    uint64_t usual = trips->count ? trips->count : rh_window_trips(w->unit, &w->analysis->cfg, loop);
    while (copies * size > UNROLLED_SIZE || (usual && copies > usual))
        copies /= 2;
    return copies;
}

/* A value with a slope, as it is on the first trip. */
static LLVMValueRef at_start(struct row_loop *w, LLVMValueRef value)
{
    if (rh_is_invariant(&w->analysis->cfg, w->loop, value))
        return value;
    if (LLVMIsAPHINode(value))
        return rh_incoming(value, w->counter.preheader->ref);
    LLVMValueRef copy = rh_map_get(&w->starts, value).pointer;
    if (copy)
        return copy;
    copy = LLVMInstructionClone(value);
    for (int i = 0; i < LLVMGetNumOperands(value); i++)
        LLVMSetOperand(copy, i, at_start(w, LLVMGetOperand(value, i)));
    LLVMInsertIntoBuilder(w->unit->builder, copy);
    return rh_map_at(&w->starts, value)->pointer = copy;
}

static LLVMValueRef count_trips(const struct row_loop *w, const struct rh_loop *loop)
{
    LLVMBuilderRef builder = w->unit->builder;
    LLVMTypeRef i64 = LLVMInt64TypeInContext(w->unit->context);
    rh_position_before(builder, LLVMGetFirstInstruction(loop->header->ref));
    LLVMValueRef trip = LLVMBuildPhi(builder, i64, "");
    rh_position_before(builder, LLVMGetBasicBlockTerminator(loop->header->ref));
    LLVMValueRef values[] = {LLVMConstNull(i64), LLVMBuildAdd(builder, trip, rh_integer(i64, 1), "")};
    LLVMAddIncoming(trip, values, (LLVMBasicBlockRef[]){w->counter.preheader->ref, loop->header->ref}, 2);
    return trip;
}

/* Spells each walk as its start plus a multiple of the trip's number, in which the copies show as neighbours. */
static void restate_rows(struct row_loop *w, const struct rh_loop *loop)
{
    LLVMBuilderRef builder = w->unit->builder;
    LLVMTypeRef i8 = LLVMInt8TypeInContext(w->unit->context);
    LLVMValueRef trip = count_trips(w, loop);
    RH_EACH_INSTRUCTION (access, loop->header->ref) {
        if (!rh_accessed_pointer(access) || !rh_is_scattered(w->analysis, &w->bundles, access) || !steps_on(w, access))
            continue;
        struct rh_bundle *bundle = rh_map_get(&w->bundles, access).pointer;
        LLVMValueRef *members = bundle ? bundle->members : &access, pointer = rh_accessed_pointer(*members);
        if (*members != access)
            continue;
        int64_t slope = slope_of(w, pointer);
        rh_position_before(builder, LLVMGetBasicBlockTerminator(w->counter.preheader->ref));
        LLVMValueRef start = at_start(w, pointer);
        for (unsigned i = 0; i < (bundle ? bundle->count : 1); i++) {
            rh_position_before(builder, members[i]);
            LLVMValueRef index = slope < 0 ? LLVMBuildNeg(builder, trip, "") : trip;
            LLVMValueRef place = LLVMBuildGEP2(builder, LLVMArrayType2(i8, llabs(slope)), start, &index, 1, "");
            index = rh_integer(LLVMTypeOf(trip), i * rh_element_size(w->analysis->layout, access));
            LLVMSetOperand(members[i], !LLVMIsALoadInst(access), LLVMBuildGEP2(builder, i8, place, &index, 1, ""));
        }
    }
}

/* Readies `w` for a loop, if that has a counter and no loop inside. */
static bool enter_row_loop(struct row_loop *w, const struct rh_loop *loop, struct rh_trips *trips)
{
    const struct rh_cfg *cfg = &w->analysis->cfg;
    w->loop = loop;
    w->starts = (struct rh_map){.arena = w->analysis->arena};
    return rh_is_innermost(cfg, loop) && rh_find_trips(cfg, loop, &w->counter, trips);
}

bool rh_unroll_row_loops(struct rh_simd *simd, const struct rh_analysis *analysis)
{
    const struct rh_cfg *cfg = &analysis->cfg;
    struct row_loop w = {.unit = simd->unit, .analysis = analysis, .bundles = rh_find_bundles(analysis)};
    unsigned unrolled = 0;
    for (unsigned i = 0; i < cfg->loop_count && unrolled < MOST_LOOPS; i++) {
        const struct rh_loop *loop = cfg->loops[i];
        struct rh_trips trips;
        if (rh_loop_blocks(cfg, loop).count > 1 || !enter_row_loop(&w, loop, &trips))
            continue;
        unsigned copies = choose_copies(&w, loop, &trips);
        if (copies < LEAST_COPIES)
            continue;
        restate_rows(&w, loop);
        bool halves = copies > REMAINDER_COPIES && !rh_loop_splits(analysis, loop);
        rh_request_unrolling(w.unit, LLVMGetBasicBlockTerminator(loop->header->ref), copies,
                             halves ? REMAINDER_COPIES : 1);
        unrolled++;
    }
    return unrolled;
}
