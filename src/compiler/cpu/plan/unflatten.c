/* Turns a flat index back into the nest of loops that it stands for. One vector runs a whole tile:
 *
 *     row:    work out each break for the thread at `start`, and how many threads further they all stay straight
 *     trip:   if (done + lane is among those) {
 *                 the kernel, with each break as its first value, plus its stride times (done + lane)
 *             }
 *             if ((done += width) is still among them) goto trip
 *             if ((start += their number) is still in the tile) goto row
 *
 * The divisions are then done once for each row, and only its last vector has a mask. Threads change lanes and
 * neighbours, so they must have nothing to do with one another. */
#include <stdlib.h>

#include "compiler/analysis/effects.h"
#include "compiler/cfg/clone.h"
#include "compiler/cpu/machine/thread_block.h"
#include "compiler/cpu/plan/segments.h"
#include "compiler/ir/ops.h"

enum {
    LEAST_ROW = 12,   /* threads */
    UNKNOWN_ROW = 56, /* is taken for the choice of a width */
    MOST_IDLE = 25,   /* percent of a row's length */
};

static bool find_region(const struct rh_analysis *analysis, struct rh_region *region)
{
    *region = (struct rh_region){
        .analysis = analysis, .spans_tile = true, .late = {.arena = analysis->arena}, .least_row = LEAST_ROW};
    rh_trace_lines(region);
    RH_EACH_OF (block, analysis->cfg.blocks)
        if (!rh_take_block(region, block))
            return false;
    return region->access_count <= RH_MOST_REGION_ACCESSES && rh_keeps_lockstep(region, NULL);
}

/* Such as that of `i % 4`, which rests on where a vector starts. */
static bool loses_shape(const struct rh_region *region, LLVMValueRef value)
{
    struct rh_line line = rh_line_of(region, value);
    return line.moves && !line.is_straight && rh_has_sure_shape(region->analysis, value);
}

static bool gains(const struct rh_region *region)
{
    bool gains = false;
    RH_EACH_OF (block, region->analysis->cfg.blocks)
        RH_EACH_INSTRUCTION (instruction, block->ref) {
            /* A large output that is written in order may go past the caches, if its vectors stay aligned. */
            bool streams = LLVMIsAStoreInst(instruction) && region->analysis->unit->request->facts.huge &&
                           rh_has_sure_shape(region->analysis, rh_accessed_pointer(instruction));
            if (streams || loses_shape(region, instruction))
                return false;
            gains |= rh_gains_from_segments(region, instruction);
        }
    return gains;
}

/* In threads; 0 if there is a row that is too short, or none in which a vector could end. */
static uint64_t shortest_row(const struct rh_region *region)
{
    uint64_t shortest = UINT64_MAX;
    bool ends_in_vectors = false;
    for (size_t i = 0; i < region->break_count; i++) {
        LLVMValueRef instruction = region->breaks[i];
        uint64_t period = rh_period_of(instruction);
        if (!period && region->analysis->instruction_count > RH_LARGEST_REGION_COPY)
            return 0;
        period = period ? period / llabs(rh_line_of(region, LLVMGetOperand(instruction, 0)).stride) : UNKNOWN_ROW;
        shortest = RH_MIN(shortest, period);
        ends_in_vectors |= LLVMIsABinaryOperator(instruction) && !rh_has_sure_shape(region->analysis, instruction);
    }
    unsigned least = shortest % RH_MIN_GROUP ? LEAST_ROW : 2 * LEAST_ROW; /* or shapes have groups, and do well */
    return ends_in_vectors && shortest >= least ? shortest : 0;
}

unsigned rh_lanes_to_unflatten(struct rh_simd *simd, const struct rh_analysis *analysis)
{
    struct rh_unit *unit = simd->unit;
    struct rh_region region;
    if (!(simd->header->flags & RH_CPU_ROWS) || rh_block_threads(unit) != unit->request->facts.block[0] ||
        !rh_pass_may_choose(unit, RH_PASS_UNFLATTEN_INDEX) || !find_region(analysis, &region) || !gains(&region))
        return 0;
    uint64_t row = shortest_row(&region);
    unsigned lanes = RH_MAX_WIDTH;
    while (lanes > simd->processor->vector_bytes / 4 && rh_align_up(row, lanes) * 100 > row * (100 + MOST_IDLE))
        lanes /= 2;
    return row ? lanes : 0;
}

struct nest {
    struct rh_segment segment;
    LLVMBasicBlockRef *body; /* the first is its entry */
    size_t block_count;
    LLVMValueRef *old, *renewed; /* values of the body, and what stands for each there */
    size_t count, renewed_count;
};

static void renew(struct nest *nest, LLVMValueRef old, LLVMValueRef renewed)
{
    RH_PUSH(&nest->segment.unit->arena, nest->old, nest->count, old);
    RH_PUSH(&nest->segment.unit->arena, nest->renewed, nest->renewed_count, renewed);
}

/* Leaves only the variables in the entry block, and has the rest go on to `after`. */
static void detach_body(struct nest *nest, LLVMBasicBlockRef entry, LLVMBasicBlockRef after)
{
    LLVMBuilderRef b = nest->segment.builder;
    RH_EACH_OF (block, nest->segment.region->analysis->cfg.blocks) {
        RH_PUSH(&nest->segment.unit->arena, nest->body, nest->block_count, block->ref);
        LLVMPositionBuilderAtEnd(b, entry);
        for (LLVMValueRef first; LLVMIsAAllocaInst(first = LLVMGetFirstInstruction(block->ref));)
            rh_move_to_builder(b, first);
        if (LLVMIsAReturnInst(LLVMGetBasicBlockTerminator(block->ref))) {
            LLVMInstructionEraseFromParent(LLVMGetBasicBlockTerminator(block->ref));
            LLVMPositionBuilderAtEnd(b, block->ref);
            LLVMBuildBr(b, after);
        }
    }
}

/* LLVM would not take a division out of the loop, unless by a constant. */
static void write_row(struct nest *nest, LLVMValueRef start)
{
    struct rh_segment *s = &nest->segment;
    LLVMValueRef whole = s->reach;
    for (size_t i = 0; i < nest->block_count; i++)
        RH_EACH_INSTRUCTION (value, nest->body[i]) {
            struct rh_line line = rh_line_of(s->region, value);
            if (rh_op_of_call(value) == RH_OP_CPU_THREAD)
                rh_map_at(&s->leads, value)->pointer = start;
            else if (line.is_break)
                rh_end_at_break(s, value);
            else if (line.is_early && rh_is_division(LLVMGetInstructionOpcode(value)))
                renew(nest, value, rh_lead(s, value));
        }
    if (s->rows_are_long)
        s->reach = LLVMBuildSelect(s->builder, s->rows_are_long, s->reach, whole, "");
}

/* Returns whether the lane has a thread. */
static LLVMValueRef write_trip(struct nest *nest, LLVMValueRef block, LLVMValueRef start, LLVMValueRef done)
{
    struct rh_segment *s = &nest->segment;
    LLVMBuilderRef b = s->builder;
    s->distance = LLVMBuildAdd(b, done, rh_build_lane(s), "");
    LLVMValueRef column = LLVMBuildAdd(b, start, LLVMBuildTrunc(b, done, LLVMTypeOf(start), ""), "");
    LLVMSetVolatile(LLVMBuildStore(b, column, rh_build_field_address(s->unit, block, RH_BLOCK_FIELD(column))), true);
    for (size_t i = 0; i < s->region->break_count; i++)
        renew(nest, s->region->breaks[i], rh_straighten(s, s->region->breaks[i]));
    LLVMValueRef left = LLVMBuildSub(b, s->reach, done, ""), last_lane = rh_integer(s->i64, s->width - 1);
    return rh_is_up_to_lane(s, rh_build_intrinsic(b, "llvm.umin", RH_TYPES(s->i64), RH_VALUES(left, last_lane)));
}

/* Returns the block in which a thread starts. Short rows have a copy of the body as it was. */
static LLVMBasicBlockRef connect_body(struct nest *nest, LLVMValueRef position, LLVMBasicBlockRef after)
{
    struct rh_segment *s = &nest->segment;
    struct rh_map clones = {.arena = &s->unit->arena};
    LLVMBasicBlockRef first = nest->body[0];
    for (size_t i = 0; i < nest->block_count; i++)
        RH_EACH_INSTRUCTION (value, nest->body[i])
            if (rh_op_of_call(value) == RH_OP_CPU_THREAD)
                rh_replace(value, position);
    if (s->rows_are_long) {
        rh_clone_blocks(s->builder, &clones, nest->body, nest->block_count, after);
        first = LLVMInsertBasicBlockInContext(s->unit->context, first, "");
        LLVMPositionBuilderAtEnd(s->builder, first);
        LLVMBuildCondBr(s->builder, s->rows_are_long, nest->body[0], rh_clone_of(&clones, nest->body[0]));
    }
    for (size_t i = 0; i < nest->count; i++) {
        if (s->rows_are_long && LLVMIsABinaryOperator(nest->old[i]))
            rh_forbid_guess(rh_clone_of(&clones, nest->old[i]));
        rh_replace(nest->old[i], nest->renewed[i]);
    }
    return first;
}

static LLVMValueRef begin_loop(LLVMBuilderRef b, LLVMBasicBlockRef header, LLVMValueRef first)
{
    LLVMBasicBlockRef before = LLVMGetInsertBlock(b);
    LLVMBuildBr(b, header);
    LLVMPositionBuilderAtEnd(b, header);
    LLVMValueRef counter = LLVMBuildPhi(b, LLVMTypeOf(first), "");
    LLVMAddIncoming(counter, &first, &before, 1);
    return counter;
}

static void end_loop(LLVMBuilderRef b, LLVMValueRef counter, LLVMValueRef step, LLVMValueRef last,
                     LLVMBasicBlockRef after)
{
    LLVMBasicBlockRef latch = LLVMGetInsertBlock(b);
    LLVMValueRef next = LLVMBuildAdd(b, counter, step, "");
    LLVMAddIncoming(counter, &next, &latch, 1);
    LLVMBuildCondBr(b, LLVMBuildICmp(b, LLVMIntULE, next, last, ""), LLVMGetInstructionParent(counter), after);
    LLVMPositionBuilderAtEnd(b, after);
}

void rh_unflatten(struct rh_simd *simd, const struct rh_analysis *analysis)
{
    struct rh_unit *unit = simd->unit;
    struct rh_region region;
    find_region(analysis, &region);
    struct nest nest = {.segment = rh_begin_segment(&region, simd->width)};
    struct rh_segment *s = &nest.segment;
    LLVMBuilderRef b = unit->builder;
    LLVMTypeRef i32 = LLVMInt32TypeInContext(unit->context);
    LLVMBasicBlockRef old_entry = LLVMGetEntryBasicBlock(unit->kernel);
    LLVMBasicBlockRef entry = LLVMInsertBasicBlockInContext(unit->context, old_entry, ""),
                      row = LLVMInsertBasicBlockInContext(unit->context, old_entry, ""),
                      trip = LLVMInsertBasicBlockInContext(unit->context, old_entry, ""),
                      latch = LLVMAppendBasicBlockInContext(unit->context, unit->kernel, "");
    LLVMSetCurrentDebugLocation2(b, NULL);
    detach_body(&nest, entry, latch);

    LLVMPositionBuilderAtEnd(b, entry);
    LLVMValueRef block = rh_build_op(b, RH_OP_CPU_BLOCK, LLVMPointerTypeInContext(unit->context, 0));
    LLVMValueRef last =
        LLVMBuildSub(b, rh_build_field(unit, block, RH_BLOCK_FIELD(end_column), i32), rh_integer(i32, 1), "");
    LLVMValueRef start = begin_loop(b, row, rh_build_field(unit, block, RH_BLOCK_FIELD(first_column), i32));
    s->reach = LLVMBuildZExt(b, LLVMBuildSub(b, last, start, ""), s->i64, "");
    write_row(&nest, start);

    LLVMValueRef done = begin_loop(b, trip, LLVMConstNull(s->i64));
    LLVMValueRef takes_part = write_trip(&nest, block, start, done);
    LLVMValueRef position = LLVMBuildAdd(b, start, LLVMBuildTrunc(b, s->distance, i32, ""), "");
    LLVMBasicBlockRef body = connect_body(&nest, position, latch);
    LLVMPositionBuilderAtEnd(b, trip);
    LLVMBuildCondBr(b, takes_part, body, latch);

    LLVMPositionBuilderAtEnd(b, latch);
    end_loop(b, done, rh_integer(s->i64, s->width), s->reach,
             LLVMAppendBasicBlockInContext(unit->context, unit->kernel, ""));
    end_loop(b, start, LLVMBuildAdd(b, LLVMBuildTrunc(b, s->reach, i32, ""), rh_integer(i32, 1), ""), last,
             LLVMAppendBasicBlockInContext(unit->context, unit->kernel, ""));
    LLVMBuildRetVoid(b);
}
