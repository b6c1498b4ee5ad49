/* What a few neighbouring lanes share, such as the scale of a block of quantised numbers. Up to eight scalars would
 * each be loaded, unpacked and converted, and then put into vectors piece by piece. One short vector does that work
 * once, and a shuffle for each register hands out the result. */
#include "compiler/cpu/vector/vector.h"

enum { WORD = 4, LEAST_GROUPS = 4, WORDS_IN_A_HALF = 4 };

bool rh_has_short_groups(const struct rh_emitter *e, const struct rh_traits *traits)
{
    unsigned group = traits->shape.group;
    return !traits->doubt && rh_is_flat(&traits->shape) && group * LEAST_GROUPS <= e->width &&
           group * WORD < e->simd->processor->vector_bytes;
}

struct rh_emitter rh_group_emitter(const struct rh_emitter *e, unsigned group)
{
    struct rh_emitter few = *e;
    few.width = e->width / group;
    few.mask_type = LLVMIntTypeInContext(e->simd->unit->context, few.width);
    uint64_t lanes = LLVMIsAConstantInt(e->mask) ? LLVMConstIntGetZExtValue(e->mask) : UINT64_MAX, groups = 0;
    for (unsigned lane = 0; lane < e->width; lane++)
        groups |= (lanes >> lane & 1) << lane / group;
    few.mask = LLVMConstInt(few.mask_type, groups, false);
    return few;
}

/* Where a vector of `count` elements has a group's. If shuffles between the halves of a register are slow, each lies in
 * the half that its lanes do. */
static unsigned place_of(const struct rh_emitter *e, unsigned count, unsigned group)
{
    bool is_dealt =
        e->simd->processor->slow_crossing && count == RH_MAX_GROUPS && e->analysis->width == count * WORDS_IN_A_HALF;
    return is_dealt ? group % 2 * WORDS_IN_A_HALF + group / 2 : group;
}

LLVMValueRef rh_deal_groups(struct rh_emitter *few, LLVMValueRef vector)
{
    int sources[RH_MAX_GROUPS];
    for (unsigned group = 0; group < few->width; group++)
        sources[place_of(few, few->width, group)] = (int)(group * rh_member_count(LLVMTypeOf(vector)) / few->width);
    return rh_pick(few, vector, sources, few->width);
}

static LLVMValueRef kept_by_group(struct rh_emitter *e, LLVMValueRef operand)
{
    return LLVMIsAInstruction(operand) ? rh_value_of(e, operand)->by_group : NULL;
}

LLVMValueRef rh_by_group(struct rh_emitter *few, LLVMValueRef operand)
{
    struct rh_shape shape = rh_traits_of(few->analysis, operand).shape;
    unsigned step = rh_flat_group(&shape), count = shape.width / step;
    LLVMValueRef scalars[RH_MAX_GROUPS], kept = kept_by_group(few, operand);
    if (kept)
        return count == few->width ? kept : rh_deal_groups(few, kept);
    for (unsigned i = 0; i < count; i++)
        scalars[i] = rh_scalar(few, operand, i * step);
    return rh_deal_groups(few, rh_concat(few, scalars, count));
}

void rh_define_by_group(struct rh_emitter *e, LLVMValueRef instruction, LLVMValueRef vector)
{
    struct rh_value value = {.by_group = vector};
    for (unsigned count = rh_member_count(LLVMTypeOf(vector)), group = 0; group < count; group++)
        value.bases[group] = rh_get_member(e, vector, place_of(e, count, group));
    *rh_value_of(e, instruction) = value;
}

LLVMValueRef rh_where_group_is_active(struct rh_emitter *e, LLVMValueRef active, LLVMValueRef idle)
{
    unsigned count = rh_member_count(LLVMTypeOf(active)), size = e->width / count;
    LLVMValueRef ranges[RH_MAX_GROUPS];
    for (unsigned group = 0; group < count; group++)
        ranges[place_of(e, count, group)] = rh_lane_range(e, group * size, size);
    LLVMValueRef lanes = LLVMBuildAnd(e->builder, rh_splat(e, e->mask, count), LLVMConstVector(ranges, count), "");
    return LLVMBuildSelect(e->builder, LLVMBuildIsNotNull(e->builder, lanes, ""), active, idle, "");
}

LLVMValueRef rh_expand_groups(struct rh_emitter *e, LLVMValueRef vector)
{
    int sources[RH_MAX_WIDTH];
    for (unsigned count = rh_member_count(LLVMTypeOf(vector)), lane = 0; lane < e->width; lane++)
        sources[lane] = (int)place_of(e, count, lane * count / e->width);
    return rh_pick(e, vector, sources, e->width);
}

static bool is_plain_arithmetic(LLVMValueRef instruction)
{
    if (LLVMIsACallInst(instruction))
        return rh_extremum(instruction) || rh_name_starts(rh_callee(instruction), "llvm.fma.");
    return LLVMIsACastInst(instruction) || LLVMIsACmpInst(instruction) || LLVMIsASelectInst(instruction) ||
           rh_opcode_of(instruction) == LLVMFNeg ||
           (LLVMIsABinaryOperator(instruction) && !rh_is_division(rh_opcode_of(instruction)));
}

static bool is_number(LLVMValueRef value)
{
    return !rh_is_compound(LLVMTypeOf(value)) && LLVMGetTypeKind(LLVMTypeOf(value)) != LLVMPointerTypeKind;
}

/* Scalar integers leave the vector units free, and are often wanted for addresses. Floating-point ones do neither. */
bool rh_compute_by_groups(struct rh_emitter *e, LLVMValueRef instruction)
{
    struct rh_traits traits = rh_traits_of(e->analysis, instruction);
    if (!rh_has_short_groups(e, &traits) || !is_plain_arithmetic(instruction) || !is_number(instruction))
        return false;
    bool gains = !rh_integer_bits(instruction);
    for (unsigned i = 0; i < rh_input_count(instruction); i++) {
        LLVMValueRef input = LLVMGetOperand(instruction, i);
        struct rh_shape shape = rh_traits_of(e->analysis, input).shape;
        if (!is_number(input) || rh_flat_group(&shape) < traits.shape.group)
            return false;
        gains |= kept_by_group(e, input) != NULL;
    }
    if (!gains || !rh_pass_choose(e->simd->unit, RH_PASS_VECTORS_FOR_GROUPS))
        return false;
    struct rh_emitter few = rh_group_emitter(e, traits.shape.group);
    rh_define_by_group(e, instruction, e->widen(&few, instruction));
    return true;
}
