/* Works out each break in a segment's first lane, and how many lanes further they all stay straight. */
#include <stdlib.h>

#include "compiler/cpu/plan/segments.h"
#include "compiler/ir/ops.h"
#include "compiler/prepare/prepare.h"

struct rh_segment rh_begin_segment(const struct rh_region *region, unsigned width)
{
    struct rh_unit *unit = region->analysis->unit;
    return (struct rh_segment){
        region, unit, unit->builder, LLVMInt64TypeInContext(unit->context), width, .leads = {.arena = &unit->arena}};
}

static LLVMValueRef lesser(struct rh_segment *s, LLVMValueRef a, LLVMValueRef b)
{
    return rh_build_intrinsic(s->builder, "llvm.umin", RH_TYPES(LLVMTypeOf(a)), RH_VALUES(a, b));
}

static LLVMValueRef along(struct rh_segment *s, LLVMValueRef start, int64_t stride)
{
    if (!stride)
        return start;
    LLVMValueRef distance = LLVMBuildTrunc(s->builder, s->distance, LLVMTypeOf(start), "");
    return LLVMBuildAdd(s->builder, start,
                        LLVMBuildMul(s->builder, distance, rh_integer(LLVMTypeOf(start), stride), ""), "");
}

static LLVMValueRef frozen(struct rh_segment *s, LLVMValueRef value)
{
    return LLVMIsAConstantInt(value) || !rh_integer_bits(value) ? value : LLVMBuildFreeze(s->builder, value, "");
}

static LLVMValueRef divide(struct rh_segment *s, LLVMOpcode opcode, LLVMValueRef a, LLVMValueRef b)
{
    LLVMValueRef result = LLVMBuildBinOp(s->builder, opcode, a, b, "");
    return LLVMIsAInstruction(result) ? rh_guard_division(s->builder, result) : result;
}

/* The first lane may not go on to compute the value, so no promise is kept. */
LLVMValueRef rh_lead(struct rh_segment *s, LLVMValueRef value)
{
    LLVMValueRef result = rh_map_get(&s->leads, value).pointer;
    if (result)
        return result;
    if (s->region->spans_tile ? !LLVMIsAInstruction(value) : rh_has_sure_shape(s->region->analysis, value)) {
        result = frozen(s, along(s, value, -rh_line_of(s->region, value).stride));
    } else if (LLVMIsAFreezeInst(value)) {
        result = rh_lead(s, LLVMGetOperand(value, 0));
    } else if (LLVMIsACastInst(value)) {
        result = LLVMBuildCast(s->builder, LLVMGetInstructionOpcode(value), rh_lead(s, LLVMGetOperand(value, 0)),
                               LLVMTypeOf(value), "");
    } else if (LLVMIsAICmpInst(value)) {
        LLVMValueRef a = rh_lead(s, LLVMGetOperand(value, 0)), b = rh_lead(s, LLVMGetOperand(value, 1));
        result = LLVMBuildICmp(s->builder, LLVMGetICmpPredicate(value), a, b, "");
    } else if (LLVMIsABinaryOperator(value)) {
        LLVMOpcode opcode = rh_shape_opcode(value);
        LLVMValueRef a = rh_lead(s, LLVMGetOperand(value, 0)), b = rh_lead(s, LLVMGetOperand(value, 1));
        result = rh_is_division(opcode) ? divide(s, opcode, a, b) : LLVMBuildBinOp(s->builder, opcode, a, b, "");
        if (opcode == LLVMShl || opcode == LLVMLShr || opcode == LLVMAShr)
            result = frozen(s, result);
    } else {
        result = LLVMInstructionClone(value);
        for (unsigned i = 0; i < rh_input_count(value); i++)
            LLVMSetOperand(result, i, rh_lead(s, LLVMGetOperand(value, i)));
        LLVMInsertIntoBuilder(s->builder, result);
        result = frozen(s, result);
    }
    return rh_map_at(&s->leads, value)->pointer = result;
}

static bool reads_signed(LLVMValueRef instruction)
{
    LLVMOpcode opcode = LLVMGetInstructionOpcode(instruction);
    if (opcode == LLVMICmp)
        return LLVMGetICmpPredicate(instruction) >= LLVMIntSGT;
    return opcode == LLVMSExt || opcode == LLVMSDiv || opcode == LLVMSRem;
}

/* Ends the segment before a value has moved by more than `room`. */
static void limit(struct rh_segment *s, LLVMValueRef room, int64_t stride)
{
    room = LLVMBuildZExt(s->builder, room, s->i64, "");
    s->reach = lesser(s, s->reach, LLVMBuildUDiv(s->builder, room, rh_integer(s->i64, llabs(stride)), ""));
}

static void keep_from_wrapping(struct rh_segment *s, LLVMValueRef value, bool is_signed)
{
    struct rh_line line = rh_line_of(s->region, value);
    struct rh_traits traits = rh_traits_of(s->region->analysis, value);
    if (line.is_break
            ? !LLVMIsACastInst(value) && reads_signed(value) == is_signed /* a remainder */
            : !s->region->spans_tile && !traits.doubt && rh_settled_group(&traits.shape) == traits.shape.width)
        return;
    LLVMValueRef least = LLVMConstInt(LLVMTypeOf(value), (uint64_t)is_signed << (rh_integer_bits(value) - 1), false);
    LLVMValueRef below = LLVMBuildSub(s->builder, rh_lead(s, value), least, "");
    limit(s, line.stride > 0 ? LLVMBuildNot(s->builder, below, "") : below, line.stride);
}

/* A negative number's quotient is taken to end where its remainder is zero. */
static void keep_in_row(struct rh_segment *s, LLVMValueRef division, int64_t stride)
{
    LLVMBuilderRef b = s->builder;
    LLVMValueRef number = rh_lead(s, LLVMGetOperand(division, 0)), length = rh_lead(s, LLVMGetOperand(division, 1));
    LLVMTypeRef type = LLVMTypeOf(number);
    bool is_signed = reads_signed(division);
    LLVMValueRef column = divide(s, is_signed ? LLVMSRem : LLVMURem, number, length);
    if (is_signed)
        length = rh_build_intrinsic(b, "llvm.abs", RH_TYPES(type),
                                    RH_VALUES(length, LLVMConstNull(LLVMInt1TypeInContext(s->unit->context))));
    LLVMValueRef last = LLVMBuildSub(b, length, rh_integer(type, 1), "");
    if (is_signed)
        last = LLVMBuildSelect(b, LLVMBuildICmp(b, LLVMIntSLT, number, LLVMConstNull(type), ""), LLVMConstNull(type),
                               last, "");
    limit(s, LLVMBuildSub(b, last, column, ""), stride);
    if (rh_period_of(division))
        return;
    LLVMValueRef is_long = LLVMBuildICmp(b, LLVMIntUGE, LLVMBuildZExt(b, length, s->i64, ""),
                                         rh_integer(s->i64, s->region->least_row * stride), "");
    s->rows_are_long = s->rows_are_long ? LLVMBuildAnd(b, s->rows_are_long, is_long, "") : is_long;
}

/* The result changes where the first operand reaches the second, or passes it. */
static void keep_on_one_side(struct rh_segment *s, LLVMValueRef comparison, int64_t stride)
{
    LLVMBuilderRef b = s->builder;
    LLVMIntPredicate test = LLVMGetICmpPredicate(comparison);
    LLVMValueRef number = rh_lead(s, LLVMGetOperand(comparison, 0)), bound = rh_lead(s, LLVMGetOperand(comparison, 1));
    LLVMValueRef room = LLVMBuildSub(b, bound, number, "");
    if (test == LLVMIntSLT || test == LLVMIntULT || test == LLVMIntSGE || test == LLVMIntUGE)
        room = LLVMBuildSub(b, room, rh_integer(LLVMTypeOf(room), 1), "");
    limit(s, room, stride); /* past the bound, the difference wraps to more than is left before the number does */
}

void rh_end_at_break(struct rh_segment *s, LLVMValueRef instruction)
{
    LLVMValueRef subject = LLVMGetOperand(instruction, 0);
    LLVMOpcode opcode = LLVMGetInstructionOpcode(instruction);
    int64_t stride = rh_line_of(s->region, subject).stride;
    rh_lead(s, instruction);
    if (rh_is_division(opcode))
        keep_in_row(s, instruction, stride);
    if (opcode == LLVMICmp)
        keep_on_one_side(s, instruction, stride);
    if (rh_is_division(opcode) || !LLVMIsABinaryOperator(instruction))
        keep_from_wrapping(s, subject, reads_signed(instruction));
    else
        limit(s,
              LLVMBuildAnd(s->builder, LLVMBuildNot(s->builder, rh_lead(s, subject), ""),
                           rh_integer(LLVMTypeOf(instruction), (int64_t)rh_period_of(instruction) - 1), ""),
              stride);
}

LLVMValueRef rh_straighten(struct rh_segment *s, LLVMValueRef instruction)
{
    LLVMValueRef start = rh_lead(s, instruction);
    LLVMTypeRef type = LLVMTypeOf(instruction);
    LLVMOpcode opcode = LLVMGetInstructionOpcode(instruction);
    int64_t stride = rh_line_of(s->region, instruction).stride;
    if (!stride)
        return start;
    /* The promise spares a later extension its guess. */
    bool is_signed = reads_signed(instruction);
    LLVMValueRef wide = along(s, LLVMBuildIntCast2(s->builder, start, s->i64, is_signed, ""), stride);
    LLVMValueRef result = LLVMBuildTrunc(s->builder, wide, type, "");
    if (result != wide && !LLVMIsACastInst(instruction)) {
        uint64_t period = rh_period_of(instruction);
        LLVMSetNSW(result, is_signed || (period && period <= UINT64_C(1) << (rh_integer_bits(result) - 1) &&
                                         (opcode == LLVMAnd || rh_small_constant(LLVMGetOperand(instruction, 1)) > 0)));
        LLVMSetNUW(result, !is_signed);
    }
    return result;
}

LLVMValueRef rh_is_up_to_lane(struct rh_segment *s, LLVMValueRef last)
{
    LLVMValueRef beyond = LLVMBuildShl(s->builder, rh_integer(s->i64, -2), last, "");
    return rh_build_lanes_op(s->builder, RH_OP_CPU_AMONG, LLVMInt1TypeInContext(s->unit->context),
                             RH_VALUES(LLVMBuildNot(s->builder, beyond, "")));
}

LLVMValueRef rh_build_lane(struct rh_segment *s)
{
    LLVMValueRef thread = rh_build_op(s->builder, RH_OP_CPU_THREAD, LLVMInt32TypeInContext(s->unit->context));
    return LLVMBuildAnd(s->builder, LLVMBuildZExt(s->builder, thread, s->i64, ""), rh_integer(s->i64, s->width - 1),
                        "");
}
