/* Follows the strides of values past the divisions and extensions at which their shapes become guesses, or are lost. */
#include <stdlib.h>

#include "compiler/analysis/pointers.h"
#include "compiler/cfg/hoist.h"
#include "compiler/cpu/plan/segments.h"
#include "compiler/ir/ops.h"

enum { STEEPEST = 1 << 20, SHORTEST_ROW = 4 /* lanes */ };

bool rh_has_sure_shape(const struct rh_analysis *analysis, LLVMValueRef value)
{
    struct rh_traits traits = rh_traits_of(analysis, value);
    return !traits.doubt && !rh_is_varying(&traits.shape) &&
           (traits.shape.group > RH_MIN_GROUP || traits.shape.group == analysis->width);
}

static struct rh_line line_from_shape(const struct rh_analysis *analysis, LLVMValueRef value)
{
    struct rh_shape shape = rh_traits_of(analysis, value).shape;
    struct rh_line line = {.is_early = true, .stride = rh_shape_offset(&shape, 1, 0)};
    line.is_straight = shape.group == shape.width && line.stride >= -STEEPEST && line.stride <= STEEPEST;
    for (unsigned lane = 2; line.is_straight && lane < shape.width; lane++)
        line.is_straight = rh_shape_offset(&shape, lane, 0) == lane * line.stride;
    return line;
}

struct rh_line rh_line_of(const struct rh_region *region, LLVMValueRef value)
{
    const struct rh_line *line = rh_map_get(&region->lines, value).pointer;
    return line ? *line : LLVMIsAInstruction(value) ? (struct rh_line){0} : line_from_shape(region->analysis, value);
}

uint64_t rh_period_of(LLVMValueRef instruction)
{
    LLVMOpcode opcode = LLVMGetInstructionOpcode(instruction);
    if (opcode == LLVMICmp)
        return UINT64_MAX;
    if (LLVMIsACastInst(instruction))
        return UINT64_C(1) << rh_integer_bits(LLVMGetOperand(instruction, 0));
    int64_t constant = rh_small_constant(LLVMGetOperand(instruction, 1));
    if (opcode == LLVMLShr || opcode == LLVMAShr)
        return constant > 0 && constant < rh_integer_bits(instruction) ? UINT64_C(1) << constant : 0;
    if (opcode == LLVMAnd)
        return constant > 0 && !(constant & (constant + 1)) ? constant + 1 : 0;
    return rh_is_division(opcode) ? llabs(constant) : 0;
}

static bool divides(const struct rh_region *region, LLVMValueRef instruction)
{
    if (!LLVMIsABinaryOperator(instruction) || rh_forbids_guess(instruction))
        return false;
    struct rh_line number = rh_line_of(region, LLVMGetOperand(instruction, 0)),
                   divisor = rh_line_of(region, LLVMGetOperand(instruction, 1));
    if (!number.is_straight || number.stride <= 0 || !divisor.is_straight || divisor.stride)
        return false;
    uint64_t period = rh_period_of(instruction);
    return period ? period / number.stride >= SHORTEST_ROW : rh_is_division(LLVMGetInstructionOpcode(instruction));
}

struct sum {
    const struct rh_region *region;
    int64_t stride;
};

static void add_index(void *context, LLVMValueRef index, int64_t scale)
{
    struct sum *sum = context;
    sum->stride += rh_line_of(sum->region, index).stride * RH_MIN(llabs(scale), STEEPEST + 1) * (scale < 0 ? -1 : 1);
}

/* Of an instruction whose operands are all straight, and not all level. More than STEEPEST if it has none. */
static int64_t stride_of(const struct rh_region *region, LLVMValueRef instruction)
{
    struct sum sum = {region, rh_line_of(region, LLVMGetOperand(instruction, 0)).stride};
    LLVMOpcode opcode = rh_shape_opcode(instruction);
    int64_t constant = LLVMIsABinaryOperator(instruction) ? rh_small_constant(LLVMGetOperand(instruction, 1)) : 0;
    switch (opcode) {
    case LLVMAdd:
    case LLVMSub:
        return sum.stride + (opcode == LLVMAdd ? 1 : -1) * rh_line_of(region, LLVMGetOperand(instruction, 1)).stride;
    case LLVMMul:
        return constant && constant >= -STEEPEST && constant <= STEEPEST ? sum.stride * constant : INT64_MAX;
    case LLVMShl:
        return constant > 0 && constant < RH_MIN(rh_integer_bits(instruction), 32)
                   ? sum.stride * (INT64_C(1) << constant)
                   : INT64_MAX;
    case LLVMGetElementPtr:
        rh_walk_gep(region->analysis->layout, instruction, add_index, &sum);
        return sum.stride;
    case LLVMZExt:
    case LLVMSExt:
        return rh_period_of(instruction) / llabs(sum.stride) >= SHORTEST_ROW ? sum.stride : INT64_MAX;
    case LLVMTrunc:
    case LLVMFreeze:
    case LLVMAddrSpaceCast:
        return sum.stride;
    default:
        if (!divides(region, instruction))
            return INT64_MAX;
        return opcode == LLVMURem || opcode == LLVMSRem || opcode == LLVMAnd ? sum.stride : 0;
    }
}

/* Of the launch's arguments, or of the block's record. */
static bool reads_a_field(const struct rh_analysis *analysis, LLVMValueRef load)
{
    if (!LLVMIsALoadInst(load) || !rh_metadata(load, "invariant.load"))
        return false;
    LLVMValueRef root = rh_constant_root(analysis->layout, LLVMGetOperand(load, 0), &(int64_t){0});
    for (unsigned i = 0; i < LLVMCountParams(analysis->function); i++)
        if (root == LLVMGetParam(analysis->function, i))
            return rh_attribute(analysis->function, i + 1, "byref");
    return rh_op_of_call(root) == RH_OP_CPU_BLOCK;
}

/* A test such as `i < n`, which changes once in a tile at most. That of a column would cut every row. */
static bool bounds_the_number(const struct rh_region *region, LLVMValueRef test)
{
    if (!region->spans_tile || !LLVMIsAICmpInst(test) || LLVMGetICmpPredicate(test) <= LLVMIntNE)
        return false;
    struct rh_line number = rh_line_of(region, LLVMGetOperand(test, 0));
    return number.stride > 0 && !number.is_divided && rh_integer_bits(LLVMGetOperand(test, 0)) >= 32 &&
           !rh_line_of(region, LLVMGetOperand(test, 1)).stride;
}

static struct rh_line trace(const struct rh_region *region, LLVMValueRef instruction)
{
    if (region->spans_tile && rh_op_of_call(instruction) == RH_OP_CPU_THREAD)
        return (struct rh_line){.is_straight = true, .is_early = true, .moves = true, .stride = 1};
    bool computes = rh_shape_bits(LLVMTypeOf(instruction)) &&
                    (rh_is_speculatable(instruction) || rh_is_division(LLVMGetInstructionOpcode(instruction)) ||
                     (region->spans_tile && reads_a_field(region->analysis, instruction)));
    bool is_sure = rh_has_sure_shape(region->analysis, instruction), is_bound = bounds_the_number(region, instruction);
    bool is_division = computes && divides(region, instruction), slopes = false;
    struct rh_line line = {.is_straight = computes, .is_early = computes, .is_divided = is_division};
    for (unsigned i = 0; i < rh_input_count(instruction) && !LLVMIsATerminatorInst(instruction); i++) {
        struct rh_line input = rh_line_of(region, LLVMGetOperand(instruction, i));
        line.is_straight &= input.is_straight;
        line.is_early &= input.is_early;
        line.is_divided |= input.is_divided;
        line.is_broken |= input.is_broken;
        line.moves |= input.moves;
        slopes |= input.stride != 0;
    }
    /* A shape holds only within a vector. */
    if (is_sure && !(region->spans_tile && line.moves && computes)) {
        struct rh_line sure = line_from_shape(region->analysis, instruction);
        sure.is_early = region->spans_tile ? line.is_early : rh_can_hoist(&region->late, instruction);
        sure.is_divided = line.is_divided;
        sure.moves = line.moves;
        return sure;
    }
    line.stride = line.is_straight && slopes && !is_bound ? stride_of(region, instruction) : 0;
    line.is_straight &= line.stride >= -STEEPEST && line.stride <= STEEPEST;
    line.is_early &= line.is_straight && rh_integer_bits(instruction);
    bool extends = slopes && (LLVMIsASExtInst(instruction) || LLVMIsAZExtInst(instruction));
    line.is_break = line.is_early && (is_division || extends || is_bound);
    line.is_straight &= line.is_break || !(is_division || is_bound);
    line.is_broken |= line.is_break;
    return line;
}

void rh_trace_lines(struct rh_region *region)
{
    struct rh_arena *arena = region->analysis->arena;
    region->lines = (struct rh_map){.arena = arena};
    region->breaks = NULL;
    region->break_count = 0;
    RH_EACH_OF (block, region->analysis->cfg.blocks)
        RH_EACH_INSTRUCTION (instruction, block->ref) {
            struct rh_line *line = RH_NEW(arena, struct rh_line, 1);
            *line = trace(region, instruction);
            line->stride = line->is_straight ? line->stride : 0;
            rh_map_at(&region->lines, instruction)->pointer = line;
            if (line->is_break)
                RH_PUSH(arena, region->breaks, region->break_count, instruction);
        }
}
