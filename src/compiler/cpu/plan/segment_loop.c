/* Writes the loop over a vector's segments:
 *
 *     head:    work out each break for the first active lane, and how many lanes further it stays straight
 *              if (this lane is among those) {
 *     region:      with each break as its value in the first lane, plus its stride times the distance from there
 *              }
 *     latch:   if (it was not) goto head
 *
 * Shapes then follow from plain sums, with no guess. */
#include <stdlib.h>

#include "compiler/cfg/clone.h"
#include "compiler/cfg/hoist.h"
#include "compiler/cpu/plan/segments.h"
#include "compiler/ir/ops.h"
#include "compiler/prepare/prepare.h"

struct writer {
    struct rh_region *region;
    struct rh_unit *unit;
    LLVMBuilderRef builder;
    LLVMTypeRef i64;
    LLVMValueRef first_lane, distance; /* the first active lane, and how far each lane is from it */
    LLVMValueRef reach;                /* the greatest distance within the segment */
    LLVMValueRef rows_are_long;        /* NULL if they surely are */
    struct rh_map leads;
    LLVMBasicBlockRef *blocks; /* of the region */
    size_t block_count;
};

static LLVMValueRef lesser(struct writer *w, LLVMValueRef a, LLVMValueRef b)
{
    return rh_build_intrinsic(w->builder, "llvm.umin", RH_TYPES(LLVMTypeOf(a)), RH_VALUES(a, b));
}

static LLVMValueRef along(struct writer *w, LLVMValueRef start, int64_t stride)
{
    if (!stride)
        return start;
    LLVMValueRef distance = LLVMBuildTrunc(w->builder, w->distance, LLVMTypeOf(start), "");
    return LLVMBuildAdd(w->builder, start,
                        LLVMBuildMul(w->builder, distance, rh_integer(LLVMTypeOf(start), stride), ""), "");
}

static LLVMValueRef frozen(struct writer *w, LLVMValueRef value)
{
    return LLVMIsAConstantInt(value) ? value : LLVMBuildFreeze(w->builder, value, "");
}

static LLVMValueRef divide(struct writer *w, LLVMOpcode opcode, LLVMValueRef a, LLVMValueRef b)
{
    LLVMValueRef result = LLVMBuildBinOp(w->builder, opcode, a, b, "");
    return LLVMIsAInstruction(result) ? rh_guard_division(w->builder, result) : result;
}

/* An early value in the first active lane. That lane may not go on to compute it, so no promise is kept. */
static LLVMValueRef lead(struct writer *w, LLVMValueRef value)
{
    LLVMValueRef result = rh_map_get(&w->leads, value).pointer;
    if (result)
        return result;
    if (rh_has_sure_shape(w->region->analysis, value)) {
        result = frozen(w, along(w, value, -rh_line_of(w->region, value).stride));
    } else if (LLVMIsAFreezeInst(value)) {
        result = lead(w, LLVMGetOperand(value, 0));
    } else if (LLVMIsACastInst(value)) {
        result = LLVMBuildCast(w->builder, LLVMGetInstructionOpcode(value), lead(w, LLVMGetOperand(value, 0)),
                               LLVMTypeOf(value), "");
    } else if (LLVMIsABinaryOperator(value)) {
        LLVMOpcode opcode = rh_shape_opcode(value);
        LLVMValueRef a = lead(w, LLVMGetOperand(value, 0)), b = lead(w, LLVMGetOperand(value, 1));
        result = rh_is_division(opcode) ? divide(w, opcode, a, b) : LLVMBuildBinOp(w->builder, opcode, a, b, "");
        if (opcode == LLVMShl || opcode == LLVMLShr || opcode == LLVMAShr)
            result = frozen(w, result);
    } else {
        result = LLVMInstructionClone(value);
        for (unsigned i = 0; i < rh_input_count(value); i++)
            LLVMSetOperand(result, i, lead(w, LLVMGetOperand(value, i)));
        LLVMInsertIntoBuilder(w->builder, result);
        result = frozen(w, result);
    }
    return rh_map_at(&w->leads, value)->pointer = result;
}

/* Hoists the values with sure shapes that an early one comes from. */
static void hoist_roots(struct writer *w, struct rh_map *seen, LLVMValueRef value)
{
    if (rh_map_at(seen, value)->number++)
        return;
    if (rh_has_sure_shape(w->region->analysis, value))
        rh_hoist(w->builder, &w->region->late, value);
    else
        for (unsigned i = 0; i < rh_input_count(value); i++)
            hoist_roots(w, seen, LLVMGetOperand(value, i));
}

static bool reads_signed(LLVMValueRef instruction)
{
    LLVMOpcode opcode = LLVMGetInstructionOpcode(instruction);
    return opcode == LLVMSExt || opcode == LLVMSDiv || opcode == LLVMSRem;
}

/* Ends the segment before a value has moved by more than `room`. */
static void limit(struct writer *w, LLVMValueRef room, int64_t stride)
{
    room = LLVMBuildZExt(w->builder, room, w->i64, "");
    w->reach = lesser(w, w->reach, LLVMBuildUDiv(w->builder, room, rh_integer(w->i64, llabs(stride)), ""));
}

static void keep_from_wrapping(struct writer *w, LLVMValueRef value, bool is_signed)
{
    struct rh_line line = rh_line_of(w->region, value);
    struct rh_traits traits = rh_traits_of(w->region->analysis, value);
    if (line.is_break ? !LLVMIsACastInst(value) && reads_signed(value) == is_signed /* a remainder */
                      : !traits.doubt && rh_settled_group(&traits.shape) == traits.shape.width)
        return;
    LLVMValueRef least = LLVMConstInt(LLVMTypeOf(value), (uint64_t)is_signed << (rh_integer_bits(value) - 1), false);
    LLVMValueRef below = LLVMBuildSub(w->builder, lead(w, value), least, "");
    limit(w, line.stride > 0 ? LLVMBuildNot(w->builder, below, "") : below, line.stride);
}

/* A negative number's quotient is taken to end where its remainder is zero. */
static void keep_in_row(struct writer *w, LLVMValueRef division, int64_t stride)
{
    LLVMBuilderRef b = w->builder;
    LLVMValueRef number = lead(w, LLVMGetOperand(division, 0)), length = lead(w, LLVMGetOperand(division, 1));
    LLVMTypeRef type = LLVMTypeOf(number);
    bool is_signed = reads_signed(division);
    LLVMValueRef column = divide(w, is_signed ? LLVMSRem : LLVMURem, number, length);
    if (is_signed)
        length = rh_build_intrinsic(b, "llvm.abs", RH_TYPES(type),
                                    RH_VALUES(length, LLVMConstNull(LLVMInt1TypeInContext(w->unit->context))));
    LLVMValueRef last = LLVMBuildSub(b, length, rh_integer(type, 1), "");
    if (is_signed)
        last = LLVMBuildSelect(b, LLVMBuildICmp(b, LLVMIntSLT, number, LLVMConstNull(type), ""), LLVMConstNull(type),
                               last, "");
    limit(w, LLVMBuildSub(b, last, column, ""), stride);
    if (rh_period_of(division))
        return;
    LLVMValueRef is_long = LLVMBuildICmp(b, LLVMIntUGE, LLVMBuildZExt(b, length, w->i64, ""),
                                         rh_integer(w->i64, w->region->least_row * stride), "");
    w->rows_are_long = w->rows_are_long ? LLVMBuildAnd(b, w->rows_are_long, is_long, "") : is_long;
}

/* Returns what stands for the break in a segment. */
static LLVMValueRef straighten(struct writer *w, LLVMValueRef instruction)
{
    LLVMValueRef subject = LLVMGetOperand(instruction, 0), start = lead(w, instruction);
    LLVMTypeRef type = LLVMTypeOf(instruction);
    LLVMOpcode opcode = LLVMGetInstructionOpcode(instruction);
    int64_t stride = rh_line_of(w->region, subject).stride;
    if (rh_is_division(opcode))
        keep_in_row(w, instruction, stride);
    if (rh_is_division(opcode) || LLVMIsACastInst(instruction))
        keep_from_wrapping(w, subject, reads_signed(instruction));
    else
        limit(w,
              LLVMBuildAnd(w->builder, LLVMBuildNot(w->builder, lead(w, subject), ""),
                           rh_integer(type, (int64_t)rh_period_of(instruction) - 1), ""),
              stride);
    if (!rh_line_of(w->region, instruction).stride)
        return start;
    /* The promise spares a later extension its guess. */
    bool is_signed = reads_signed(instruction);
    LLVMValueRef wide = along(w, LLVMBuildIntCast2(w->builder, start, w->i64, is_signed, ""), stride);
    LLVMValueRef result = LLVMBuildTrunc(w->builder, wide, type, "");
    if (result != wide && !LLVMIsACastInst(instruction)) {
        uint64_t period = rh_period_of(instruction);
        LLVMSetNSW(result, is_signed || (period && period <= UINT64_C(1) << (rh_integer_bits(result) - 1) &&
                                         (opcode == LLVMAnd || rh_small_constant(LLVMGetOperand(instruction, 1)) > 0)));
        LLVMSetNUW(result, !is_signed);
    }
    return result;
}

static void begin_head(struct writer *w)
{
    LLVMBuilderRef b = w->builder;
    LLVMValueRef last_lane = rh_integer(w->i64, w->region->analysis->width - 1);
    LLVMValueRef active = rh_build_lanes_op(b, RH_OP_ACTIVE_MASK, w->i64, NULL, 0);
    LLVMValueRef thread = rh_build_op(b, RH_OP_CPU_THREAD, LLVMInt32TypeInContext(w->unit->context));
    LLVMValueRef lane = LLVMBuildAnd(b, LLVMBuildZExt(b, thread, w->i64, ""), last_lane, "");
    w->first_lane = rh_build_intrinsic(b, "llvm.cttz", RH_TYPES(w->i64),
                                       RH_VALUES(active, LLVMConstAllOnes(LLVMInt1TypeInContext(w->unit->context))));
    w->distance = LLVMBuildSub(b, lane, w->first_lane, "");
    w->reach = LLVMBuildSub(b, last_lane, w->first_lane, "");
}

static LLVMValueRef is_in_segment(struct writer *w)
{
    LLVMBuilderRef b = w->builder;
    LLVMValueRef beyond = LLVMBuildShl(b, rh_integer(w->i64, -2), LLVMBuildAdd(b, w->first_lane, w->reach, ""), "");
    return rh_build_lanes_op(b, RH_OP_CPU_AMONG, LLVMInt1TypeInContext(w->unit->context),
                             RH_VALUES(LLVMBuildNot(b, beyond, "")));
}

static void list_blocks(struct writer *w, struct rh_map *inside, LLVMBasicBlockRef entry, LLVMBasicBlockRef last)
{
    RH_PUSH(&w->unit->arena, w->blocks, w->block_count, entry);
    rh_map_at(inside, entry)->number = 1;
    for (size_t i = 0; i < w->block_count; i++) {
        LLVMValueRef terminator = LLVMGetBasicBlockTerminator(w->blocks[i]);
        for (unsigned j = 0; w->blocks[i] != last && j < LLVMGetNumSuccessors(terminator); j++)
            if (!rh_map_at(inside, LLVMGetSuccessor(terminator, j))->number++)
                RH_PUSH(&w->unit->arena, w->blocks, w->block_count, LLVMGetSuccessor(terminator, j));
    }
}

static bool is_inside(const struct rh_map *inside, LLVMUseRef use)
{
    return rh_map_get(inside, LLVMGetInstructionParent(LLVMGetUser(use))).number;
}

static void replace_uses(LLVMValueRef value, LLVMValueRef replacement, const struct rh_map *inside, bool within)
{
    RH_EACH_USE (use, value)
        if (is_inside(inside, use) == within)
            LLVMSetOperand(LLVMGetUser(use), rh_operand_number(use), replacement);
}

/* Lists the values that are used after the region, and hoists those that have shapes. */
static LLVMValueRef *find_results(struct writer *w, const struct rh_map *inside, size_t *count)
{
    LLVMValueRef *used = NULL;
    size_t used_count = 0;
    for (size_t i = 0; i < w->block_count; i++)
        RH_EACH_INSTRUCTION (value, w->blocks[i])
            RH_EACH_USE (use, value)
                if (!is_inside(inside, use)) {
                    RH_PUSH(&w->unit->arena, used, used_count, value);
                    break;
                }
    *count = 0;
    for (size_t i = 0; i < used_count; i++)
        if (rh_map_get(&w->region->analysis->traits, used[i]).pointer &&
            rh_has_sure_shape(w->region->analysis, used[i]))
            rh_hoist(w->builder, &w->region->late, used[i]);
        else
            used[(*count)++] = used[i];
    return used;
}

static void retarget(LLVMBasicBlockRef block, LLVMBasicBlockRef to)
{
    LLVMSetSuccessor(LLVMGetBasicBlockTerminator(block), 0, to);
}

void rh_write_segment_loop(struct rh_region *region)
{
    struct rh_unit *unit = region->analysis->unit;
    LLVMBuilderRef b = unit->builder;
    struct writer w = {region, unit, b, LLVMInt64TypeInContext(unit->context), .leads = {.arena = &unit->arena}};
    struct rh_map inside = {.arena = &unit->arena}, seen = inside, clones = inside;
    LLVMSetCurrentDebugLocation2(b, NULL);
    LLVMValueRef end =
        region->end ? region->end : LLVMGetBasicBlockTerminator(rh_route_through_hub(unit, &region->ways_out));
    LLVMBasicBlockRef before = rh_split_before(b, region->first), last = rh_split_before(b, end);
    LLVMBasicBlockRef entry = LLVMGetSuccessor(LLVMGetBasicBlockTerminator(before), 0),
                      after = LLVMGetInstructionParent(end);
    list_blocks(&w, &inside, entry, last);

    size_t result_count;
    LLVMPositionBuilderBefore(b, LLVMGetBasicBlockTerminator(before));
    for (size_t i = 0; i < region->break_count; i++)
        hoist_roots(&w, &seen, region->breaks[i]);
    LLVMValueRef *results = find_results(&w, &inside, &result_count);

    LLVMBasicBlockRef head = LLVMInsertBasicBlockInContext(unit->context, entry, ""), test = head,
                      latch = LLVMInsertBasicBlockInContext(unit->context, after, "");
    retarget(before, head);
    retarget(last, latch);
    LLVMPositionBuilderAtEnd(b, head);
    begin_head(&w);
    LLVMValueRef *straight = RH_NEW(&unit->arena, LLVMValueRef, region->break_count);
    for (size_t i = 0; i < region->break_count; i++)
        straight[i] = straighten(&w, region->breaks[i]);
    LLVMValueRef takes_part = is_in_segment(&w);
    if (w.rows_are_long) { /* the copy is outside the loop, or its divisions would be hoisted, and always run */
        rh_clone_blocks(b, &clones, w.blocks, w.block_count, after);
        retarget(rh_clone_of(&clones, last), after);
        LLVMPositionBuilderAtEnd(b, head);
        test = LLVMInsertBasicBlockInContext(unit->context, entry, "");
        LLVMBuildCondBr(b, w.rows_are_long, test, rh_clone_of(&clones, entry));
        LLVMPositionBuilderAtEnd(b, test);
    }
    LLVMBuildCondBr(b, takes_part, entry, latch);

    for (size_t i = 0; i < result_count; i++) {
        LLVMTypeRef type = LLVMTypeOf(results[i]);
        LLVMPositionBuilder(b, after, LLVMGetFirstInstruction(after));
        LLVMValueRef whole = LLVMBuildPhi(b, type, "");
        replace_uses(results[i], whole, &inside, false);
        LLVMPositionBuilderAtEnd(b, latch);
        LLVMValueRef part = LLVMBuildPhi(b, type, "");
        LLVMAddIncoming(part, (LLVMValueRef[]){results[i], LLVMGetPoison(type)}, (LLVMBasicBlockRef[]){last, test}, 2);
        LLVMAddIncoming(whole, (LLVMValueRef[]){part, rh_clone_of(&clones, results[i])},
                        (LLVMBasicBlockRef[]){latch, rh_clone_of(&clones, last)}, w.rows_are_long ? 2 : 1);
    }
    LLVMPositionBuilderAtEnd(b, latch);
    LLVMBuildCondBr(b, takes_part, after, head);

    rh_map_at(&inside, latch)->number = 1;
    for (size_t i = 0; i < region->break_count; i++) {
        if (rh_map_get(&clones, region->breaks[i]).pointer)
            rh_forbid_guess(rh_clone_of(&clones, region->breaks[i]));
        replace_uses(region->breaks[i], straight[i], &inside, true);
    }
}
