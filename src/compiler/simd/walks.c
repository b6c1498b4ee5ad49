/* A loop in which each lane walks along memory of its own, such as a row of a matrix, gathers one element a trip from
 * as many cache lines as there are lanes. Unrolled, the trips' accesses become a bundle: each lane moves a whole line
 * at once, and the lanes' lines are transposed. */
#include <stdlib.h>

#include "compiler/cpu/slopes.h"
#include "compiler/ir/counted.h"
#include "compiler/ir/effects.h"
#include "compiler/simd/emit.h"

enum {
    UNROLLED_SIZE = 500, /* instructions */
    LEAST_COPIES = 2,
    REMAINDER_COPIES = 4,
    MOST_LOOPS = 6,
    ACCUMULATIONS = 3,
    LIGHT_TRIP = 20, /* instructions */
    LONG_WALK = 64,  /* trips, which make vectors enough by themselves */
};

struct walking {
    struct rh_unit *unit;
    const struct rh_analysis *analysis;
    struct rh_map bundles;
    struct rh_slopes slopes, small_slopes; /* for any memory, and for that of less than 4 GiB */
    struct rh_counter counter;
    struct rh_map starts;
};

/* The bytes that an access, with the rest of its bundle, covers in a lane. */
static unsigned share(const struct walking *w, LLVMValueRef access)
{
    const struct rh_bundle *bundle = rh_map_get(&w->bundles, access).pointer;
    return rh_element_size(w->analysis->layout, access) * (bundle ? bundle->count : 1);
}

static bool is_scattered(const struct walking *w, LLVMValueRef access)
{
    LLVMValueRef pointer = rh_accessed_pointer(access);
    struct rh_shape shape = rh_fact_of(w->analysis, pointer).shape;
    return !LLVMIsAAllocaInst(rh_root_of(pointer)) &&
           (rh_is_varying(&shape) || rh_shape_widest_span(&shape) > UINT64_C(2) * share(w, access) * shape.group);
}

static int64_t slope_of(struct walking *w, LLVMValueRef pointer)
{
    const struct rh_facts *facts = &w->unit->request->facts;
    bool small = rh_fact_of(w->analysis, pointer).place == RH_PLACE_SHARED ||
                 (facts->small_arrays && rh_derives_from_argument(w->unit, pointer, facts->distinct));
    return rh_slope(small ? &w->small_slopes : &w->slopes, pointer);
}

static bool steps_on(struct walking *w, LLVMValueRef access)
{
    int64_t slope = slope_of(w, rh_accessed_pointer(access));
    return slope != RH_NO_SLOPE && slope && llabs(slope) == share(w, access);
}

/* How many trips to join; less than LEAST_COPIES if that would not pay. */
static unsigned choose_copies(struct walking *w, const struct rh_loop *loop, const struct rh_trips *trips)
{
    unsigned size = 0, copies = RH_MAX_BUNDLE, walks = 0, gathers = 0;
    RH_EACH_INSTRUCTION (instruction, loop->header->ref) {
        size++;
        bool plain = LLVMIsALoadInst(instruction) || LLVMIsAStoreInst(instruction);
        if (plain ? LLVMGetVolatile(instruction) || !share(w, instruction)
                  : rh_accessed_pointer(instruction) || LLVMIsAFenceInst(instruction) ||
                        (LLVMIsACallInst(instruction) && !rh_is_pure_call(instruction)))
            return 0;
        if (!plain || !is_scattered(w, instruction))
            continue;
        bool walks_on = steps_on(w, instruction);
        walks += walks_on;
        gathers += !walks_on;
        unsigned most = RH_MIN(RH_CACHE_LINE, RH_MAX_BUNDLE * rh_element_size(w->analysis->layout, instruction));
        while (walks_on && copies * share(w, instruction) > most)
            copies /= 2;
    }
    /* Where lanes leave at different times, trips are often few, and lanes that go solo do as well. */
    if (!walks || (rh_loop_splits(w->analysis, loop) && (gathers || loop->depth > 1)))
        return 0;
    while (copies * size > UNROLLED_SIZE || (trips->count && copies > trips->count))
        copies /= 2;
    return copies;
}

/* A value with a slope, as it is on the first trip. */
static LLVMValueRef at_start(struct walking *w, LLVMValueRef value)
{
    if (rh_is_invariant(w->slopes.cfg, w->slopes.loop, value))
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

static LLVMValueRef count_trips(const struct walking *w, const struct rh_loop *loop)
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
static void restate_walks(struct walking *w, const struct rh_loop *loop)
{
    LLVMBuilderRef builder = w->unit->builder;
    LLVMTypeRef i8 = LLVMInt8TypeInContext(w->unit->context);
    LLVMValueRef trip = count_trips(w, loop);
    RH_EACH_INSTRUCTION (access, loop->header->ref) {
        if (!rh_accessed_pointer(access) || !is_scattered(w, access) || !steps_on(w, access))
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
static bool enter_loop(struct walking *w, const struct rh_loop *loop, struct rh_trips *trips)
{
    const struct rh_cfg *cfg = &w->analysis->cfg;
    w->slopes = w->small_slopes = (struct rh_slopes){.unit = w->unit, .cfg = cfg, .loop = loop};
    w->small_slopes.wraps_far = true;
    w->starts = (struct rh_map){.arena = w->analysis->arena};
    return rh_is_innermost(cfg, loop) && rh_find_trips(cfg, loop, &w->counter, trips);
}

/* Whether all that the loop does with a value is to combine others into it, and to choose between such results. */
static bool only_accumulates(const struct walking *w, LLVMValueRef value, unsigned depth)
{
    RH_EACH_USE (use, value) {
        LLVMValueRef user = LLVMGetUser(use);
        LLVMOpcode opcode = LLVMGetInstructionOpcode(user);
        const struct rh_block *block = rh_cfg_block_of(w->slopes.cfg, user);
        if (!rh_loop_has(w->slopes.loop, block) || (opcode == LLVMPHI && block == w->slopes.loop->header))
            continue;
        bool combines = opcode == LLVMAdd || opcode == LLVMAnd || opcode == LLVMOr || opcode == LLVMXor ||
                        rh_extremum(user) || opcode == LLVMPHI || opcode == LLVMSelect;
        if (!combines || !depth || !only_accumulates(w, user, depth - 1))
            return false;
    }
    return true;
}

/* A counter, or integers that may be combined in any order and are only read afterwards. */
static bool is_reduction(const struct walking *w, LLVMValueRef phi)
{
    struct rh_counter counter;
    return rh_find_counter(w->slopes.cfg, w->slopes.loop, phi, &counter) ||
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
static bool stands_alone(const struct walking *w, LLVMValueRef store)
{
    LLVMValueRef pointer = rh_accessed_pointer(store);
    RH_EACH_OF (block, rh_loop_blocks(w->slopes.cfg, w->slopes.loop))
        RH_EACH_INSTRUCTION (other, block->ref) {
            LLVMValueRef place = rh_accessed_pointer(other);
            if (place && !is_same_address(place, pointer) && rh_root_of(place) == rh_root_of(pointer))
                return false;
        }
    return LLVMIsAStoreInst(store) && rh_metadata(store, "alias.scope");
}

static bool spans_trips(struct walking *w, const struct rh_block *block, LLVMValueRef instruction)
{
    LLVMValueRef pointer = rh_accessed_pointer(instruction);
    if (LLVMIsAPHINode(instruction))
        return block != w->slopes.loop->header || is_reduction(w, instruction);
    if (!pointer)
        return LLVMIsACallInst(instruction) ? rh_is_pure_call(instruction) && LLVMGetIntrinsicID(rh_callee(instruction))
                                            : !rh_is_division(LLVMGetInstructionOpcode(instruction));
    return (LLVMIsALoadInst(instruction) || stands_alone(w, instruction)) &&
           rh_slope(&w->slopes, pointer) == rh_element_size(w->analysis->layout, instruction);
}

/* Whether all lanes do the same, and that is worth a vector. */
static bool is_shared_sweep(struct walking *w, const struct rh_trips *trips)
{
    bool stores = false;
    RH_EACH_OF (block, rh_loop_blocks(w->slopes.cfg, w->slopes.loop))
        RH_EACH_INSTRUCTION (instruction, block->ref) {
            struct rh_fact fact = rh_fact_of(w->analysis, instruction);
            if (!spans_trips(w, block, instruction) ||
                (LLVMTypeIsSized(LLVMTypeOf(instruction)) && !rh_surely_uniform(&fact)))
                return false;
            stores |= LLVMIsAStoreInst(instruction) != NULL;
        }
    return stores && (!trips->count || trips->count >= LONG_WALK);
}

static bool is_vector_of_trips(struct walking *w, const struct rh_trips *trips, unsigned least_masked)
{
    struct rh_blocks blocks = rh_loop_blocks(w->slopes.cfg, w->slopes.loop);
    unsigned walks = 0, size = 0;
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
            walks += is_scattered(w, instruction);
        }
    /* A loop that may turn out to be short runs as scalar code, so it must have little to lose. One with branches has
     * less, since its trips cannot be bundled. */
    if (blocks.count > 1)
        return walks && (trips->count ? trips->count >= RH_MAX_BUNDLE : size <= walks * LIGHT_TRIP);
    return walks && (trips->count ? trips->count >= LONG_WALK : size <= LIGHT_TRIP);
}

bool rh_walks_are_vectors(struct rh_simd *simd, const struct rh_analysis *analysis)
{
    struct walking w = {.unit = simd->unit, .analysis = analysis, .bundles = rh_find_bundles(analysis)};
    for (unsigned i = 0; i < analysis->cfg.loop_count; i++) {
        struct rh_trips trips;
        if (!enter_loop(&w, analysis->cfg.loops[i], &trips) ||
            !is_vector_of_trips(&w, &trips, simd->processor->least_masked))
            return false;
    }
    return true;
}

struct rh_map rh_find_trip_vectors(struct rh_simd *simd, const struct rh_analysis *analysis)
{
    struct walking w = {.unit = simd->unit, .analysis = analysis, .bundles = {.arena = analysis->arena}};
    struct rh_map found = {.arena = analysis->arena};
    for (unsigned i = 0; i < analysis->cfg.loop_count; i++) {
        const struct rh_loop *loop = analysis->cfg.loops[i];
        struct rh_trips trips;
        if (!enter_loop(&w, loop, &trips))
            continue;
        bool by_lane = rh_loop_blocks(&analysis->cfg, loop).count > 1 &&
                       is_vector_of_trips(&w, &trips, simd->processor->least_masked);
        rh_map_at(&found, loop)->number = by_lane;
        if (by_lane || is_shared_sweep(&w, &trips))
            simd->header->flags |= RH_CPU_SCALAR_LOOPS;
    }
    return found;
}

bool rh_unroll_walks(struct rh_simd *simd, const struct rh_analysis *analysis)
{
    const struct rh_cfg *cfg = &analysis->cfg;
    struct walking w = {.unit = simd->unit, .analysis = analysis, .bundles = rh_find_bundles(analysis)};
    unsigned unrolled = 0;
    for (unsigned i = 0; i < cfg->loop_count && unrolled < MOST_LOOPS; i++) {
        const struct rh_loop *loop = cfg->loops[i];
        struct rh_trips trips;
        if (rh_loop_blocks(cfg, loop).count > 1 || !enter_loop(&w, loop, &trips))
            continue;
        unsigned copies = choose_copies(&w, loop, &trips);
        if (copies < LEAST_COPIES)
            continue;
        restate_walks(&w, loop);
        bool halves = copies > REMAINDER_COPIES && !rh_loop_splits(analysis, loop);
        rh_request_unrolling(w.unit, LLVMGetBasicBlockTerminator(loop->header->ref), copies,
                             halves ? REMAINDER_COPIES : 1);
        unrolled++;
    }
    return unrolled;
}
