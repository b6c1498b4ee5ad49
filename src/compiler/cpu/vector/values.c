/* A value with a shape is kept as scalars, and becomes a vector only where something needs one. */
#include <assert.h>
#include <llvm-c/DebugInfo.h>

#include "compiler/cpu/vector/vector.h"
#include "compiler/prepare/prepare.h"

struct rh_value *rh_value_of(struct rh_emitter *e, LLVMValueRef instruction)
{
    const struct rh_traits *traits = rh_map_get(&e->analysis->traits, instruction).pointer;
    return &e->values[traits->index];
}

void rh_define_vector(struct rh_emitter *e, LLVMValueRef instruction, LLVMValueRef vector)
{
    if (vector)
        *rh_value_of(e, instruction) = (struct rh_value){.vector = vector};
}

void rh_define_uniform(struct rh_emitter *e, LLVMValueRef instruction, LLVMValueRef scalar)
{
    *rh_value_of(e, instruction) = (struct rh_value){.bases = {scalar}};
}

static bool is_pointer(LLVMValueRef value)
{
    return LLVMGetTypeKind(LLVMTypeOf(value)) == LLVMPointerTypeKind;
}

LLVMValueRef rh_scalar(struct rh_emitter *e, LLVMValueRef operand, unsigned lane)
{
    if (LLVMIsAArgument(operand))
        return rh_map_get(&e->parameters, operand).pointer;
    const struct rh_traits *traits = rh_map_get(&e->analysis->traits, operand).pointer;
    if (!traits)
        return operand;
    const struct rh_shape *shape = &traits->shape;
    assert(!rh_is_varying(shape));
    if (rh_is_known(shape) && !is_pointer(operand))
        return rh_integer(LLVMTypeOf(operand), shape->lanes[lane]);
    LLVMValueRef base = e->values[traits->index].bases[lane / shape->group];
    int64_t offset = rh_shape_offset(shape, lane, lane - lane % shape->group);
    if (is_pointer(operand))
        return rh_byte_offset(e, base, offset);
    return offset ? LLVMBuildAdd(e->builder, base, rh_integer(LLVMTypeOf(base), offset), "") : base;
}

LLVMValueRef rh_guard(struct rh_emitter *e, LLVMValueRef operand)
{
    return LLVMIsAInstruction(operand) ? rh_value_of(e, operand)->guard : NULL;
}

/* Fills each group of lanes with its own scalar, member by member. */
static LLVMValueRef spread(struct rh_emitter *e, LLVMValueRef *scalars, unsigned groups)
{
    LLVMTypeRef type = LLVMTypeOf(scalars[0]), wide = rh_wide(e, type);
    LLVMValueRef parts[RH_MAX_GROUPS];
    if (LLVMGetTypeKind(wide) == LLVMVectorTypeKind) {
        for (unsigned g = 0; g < groups; g++)
            parts[g] = rh_splat(e, scalars[g], e->width / groups);
        return rh_concat(e, parts, groups);
    }
    LLVMValueRef result = LLVMGetPoison(wide);
    for (unsigned i = 0; i < rh_member_count(type); i++) {
        for (unsigned g = 0; g < groups; g++)
            parts[g] = rh_get_member(e, scalars[g], i);
        result = rh_set_member(e, result, i, spread(e, parts, groups));
    }
    return result;
}

static LLVMValueRef lanes_from_shape(struct rh_emitter *e, LLVMValueRef condition, const struct rh_shape *shape)
{
    LLVMValueRef none = LLVMConstNull(e->mask_type), mask = NULL;
    unsigned step = rh_is_known(shape) ? 1 : shape->group;
    for (unsigned lane = 0; lane < e->width; lane += step) {
        LLVMValueRef holds = rh_scalar(e, condition, lane);
        holds = LLVMIsAConstantInt(holds) ? holds : LLVMBuildFreeze(e->builder, holds, "");
        LLVMValueRef part = LLVMBuildSelect(e->builder, holds, rh_lane_range(e, lane, step), none, "");
        mask = mask ? LLVMBuildOr(e->builder, mask, part, "") : part;
    }
    return mask;
}

static LLVMValueRef vector_from_shape(struct rh_emitter *e, LLVMValueRef operand, const struct rh_shape *shape)
{
    /* LLVM shuffles bits by way of whole vectors. */
    if (LLVMTypeOf(operand) == e->i1 && e->simd->processor->mask_registers && rh_is_flat(shape))
        return LLVMBuildBitCast(e->builder, lanes_from_shape(e, operand, shape), rh_wide(e, e->i1), "");
    if (rh_value_of(e, operand)->by_group)
        return rh_expand_groups(e, rh_value_of(e, operand)->by_group);
    LLVMValueRef bases[RH_MAX_GROUPS] = {0}, offsets[RH_MAX_WIDTH];
    for (unsigned lane = 0; lane < e->width; lane += shape->group)
        bases[lane / shape->group] = rh_scalar(e, operand, lane);
    LLVMValueRef vector = spread(e, bases, e->width / shape->group);
    if (rh_is_flat(shape))
        return vector;
    for (unsigned lane = 0; lane < e->width; lane++)
        offsets[lane] = rh_integer(is_pointer(operand) ? e->i64 : LLVMTypeOf(operand),
                                   rh_shape_offset(shape, lane, lane - lane % shape->group));
    LLVMValueRef constant = LLVMConstVector(offsets, e->width);
    return is_pointer(operand) ? LLVMBuildGEP2(e->builder, e->i8, vector, &constant, 1, "")
                               : LLVMBuildAdd(e->builder, vector, constant, "");
}

/* The true value of an instruction whose shape may be wrong. */
static LLVMValueRef recompute(struct rh_emitter *e, LLVMValueRef instruction)
{
    bool was_cold = e->cold;
    LLVMValueRef mask = e->mask;
    e->cold = true;
    e->mask = LLVMConstAllOnes(e->mask_type); /* the result may be used again under another mask */
    LLVMValueRef vector = e->widen(e, instruction);
    vector = vector ? vector : rh_serialize(e, instruction);
    e->cold = was_cold;
    e->mask = mask;
    return vector;
}

static LLVMValueRef make_vector(struct rh_emitter *e, LLVMValueRef instruction, const struct rh_traits *traits)
{
    if (!traits->doubt)
        return vector_from_shape(e, instruction, &traits->shape);
    LLVMValueRef otherwise = rh_value_of(e, instruction)->otherwise;
    if (otherwise)
        return rh_blend(e, rh_guard(e, instruction), vector_from_shape(e, instruction, &traits->shape), otherwise);
    if (!traits->costly || e->cold)
        return recompute(e, instruction);
    struct rh_if branch = rh_begin_if(e, rh_guard(e, instruction), RH_LIKELY);
    LLVMValueRef guessed = vector_from_shape(e, instruction, &traits->shape);
    rh_else(e, &branch);
    LLVMValueRef computed = recompute(e, instruction);
    rh_end_if(e, &branch);
    return rh_either(e, &branch, guessed, computed);
}

LLVMValueRef rh_vector(struct rh_emitter *e, LLVMValueRef operand)
{
    if (e->width < e->analysis->width)
        return rh_by_group(e, operand);
    const struct rh_traits *traits = rh_map_get(&e->analysis->traits, operand).pointer;
    if (!traits) {
        LLVMValueRef value = rh_scalar(e, operand, 0);
        return LLVMIsAArgument(operand) && !e->analysis->is_kernel ? value : spread(e, &value, 1);
    }
    struct rh_value *value = &e->values[traits->index];
    if (!value->vector || (value->vector_in && value->vector_in != LLVMGetInsertBlock(e->builder))) {
        value->vector = make_vector(e, operand, traits);
        value->vector_in = LLVMGetInsertBlock(e->builder);
    }
    return value->vector;
}

static LLVMValueRef lanes_from_vector(struct rh_emitter *e, LLVMValueRef vector)
{
    return LLVMBuildBitCast(e->builder, LLVMBuildFreeze(e->builder, vector, ""), e->mask_type, "");
}

LLVMValueRef rh_lanes_where(struct rh_emitter *e, LLVMValueRef condition)
{
    struct rh_traits traits = rh_traits_of(e->analysis, condition);
    if (!rh_is_flat(&traits.shape) && !rh_is_known(&traits.shape))
        return lanes_from_vector(e, rh_vector(e, condition));
    if (!traits.doubt)
        return lanes_from_shape(e, condition, &traits.shape);

    struct rh_if branch = rh_begin_if(e, rh_guard(e, condition), RH_EVEN);
    LLVMValueRef guessed = lanes_from_shape(e, condition, &traits.shape);
    rh_else(e, &branch);
    LLVMValueRef computed = lanes_from_vector(e, rh_vector(e, condition));
    rh_end_if(e, &branch);
    return rh_either(e, &branch, guessed, computed);
}

LLVMValueRef rh_copy(struct rh_emitter *e, LLVMValueRef instruction, LLVMValueRef *inputs)
{
    LLVMValueRef copy = LLVMInstructionClone(instruction);
    for (unsigned i = 0; i < rh_input_count(instruction); i++)
        LLVMSetOperand(copy, i, inputs[i]);
    LLVMInsertIntoBuilder(e->builder, copy);
    LLVMInstructionSetDebugLoc(copy, NULL);
    return copy;
}

/* What the program promised of an instruction holds in its active lanes alone. */
static void drop_promises(LLVMValueRef instruction)
{
    switch (LLVMGetInstructionOpcode(instruction)) {
    case LLVMAdd:
    case LLVMSub:
    case LLVMMul:
    case LLVMShl:
    case LLVMTrunc:
        LLVMSetNSW(instruction, false);
        LLVMSetNUW(instruction, false);
        break;
    case LLVMUDiv:
    case LLVMSDiv:
    case LLVMLShr:
    case LLVMAShr:
        LLVMSetExact(instruction, false);
        break;
    case LLVMZExt:
    case LLVMUIToFP:
        LLVMSetNNeg(instruction, false);
        break;
    case LLVMICmp:
        LLVMSetICmpSameSign(instruction, false);
        break;
    case LLVMGetElementPtr:
        LLVMGEPSetNoWrapFlags(instruction, 0);
        break;
    default:
        break;
    }
}

/* The lane may be idle, with a divisor that a branch keeps from the active ones. Only here does LLVM no longer see that
 * branch, and so leave the guard alone. */
static LLVMValueRef keep_from_trapping(struct rh_emitter *e, LLVMValueRef division)
{
    if (!LLVMIsAConstantInt(LLVMGetOperand(division, 1))) {
        LLVMValueRef divisor = LLVMBuildFreeze(e->builder, LLVMGetOperand(division, 1), "");
        LLVMSetOperand(division, 1, divisor);
    }
    return rh_guard_division(e->builder, division);
}

static LLVMValueRef compute_in_lane(struct rh_emitter *e, LLVMValueRef instruction, const struct rh_traits *traits,
                                    unsigned lane)
{
    unsigned count = rh_input_count(instruction);
    LLVMValueRef *inputs = RH_NEW(e->analysis->arena, LLVMValueRef, count);
    bool alike = true;
    for (unsigned i = 0; i < count; i++) {
        struct rh_traits input = rh_traits_of(e->analysis, LLVMGetOperand(instruction, i));
        alike &= rh_surely_uniform(&input);
        inputs[i] = rh_scalar(e, LLVMGetOperand(instruction, i), lane);
    }
    LLVMValueRef result = e->scalar_maths(e, instruction, inputs);
    if (result)
        return result;
    if (rh_shape_opcode(instruction) == LLVMAdd && !alike)
        return LLVMBuildAdd(e->builder, inputs[0], inputs[1], "");
    result = rh_copy(e, instruction, inputs);
    if (!alike || traits->doubt)
        drop_promises(result);
    return rh_is_division(LLVMGetInstructionOpcode(result)) ? keep_from_trapping(e, result) : result;
}

static bool reads_signed(LLVMValueRef instruction)
{
    switch (LLVMGetInstructionOpcode(instruction)) {
    case LLVMICmp:
        return LLVMGetICmpPredicate(instruction) >= LLVMIntSGT;
    case LLVMCall:
        return rh_name_starts(rh_callee(instruction), "llvm.s");
    case LLVMSExt:
    case LLVMSDiv:
    case LLVMSRem:
    case LLVMAShr:
        return true;
    default:
        return false;
    }
}

/* Tests a guess in one group of lanes, from the two in which its subject is least and greatest. */
static LLVMValueRef test_guess(struct rh_emitter *e, LLVMValueRef instruction, const struct rh_traits *traits,
                               unsigned first)
{
    LLVMBuilderRef b = e->builder;
    if (traits->guess == RH_GUESS_SELECTED) {
        LLVMValueRef condition = rh_scalar(e, LLVMGetOperand(instruction, 0), first);
        return traits->subject == 1 ? condition : LLVMBuildNot(b, condition, "");
    }
    LLVMValueRef subject = LLVMGetOperand(instruction, traits->subject);
    struct rh_shape shape = rh_traits_of(e->analysis, subject).shape;
    unsigned least, most;
    uint64_t span = rh_shape_span(&shape, first, traits->shape.group, &least, &most);

    if (traits->guess == RH_GUESS_LOW_BITS || traits->guess == RH_GUESS_UNEQUAL) {
        LLVMValueRef other = rh_scalar(e, LLVMGetOperand(instruction, 1 - traits->subject), first);
        LLVMTypeRef type = LLVMTypeOf(other);
        if (traits->guess == RH_GUESS_UNEQUAL) {
            type = LLVMIntTypeInContext(e->simd->unit->context, shape.bits);
            LLVMValueRef distance = LLVMBuildSub(b, rh_reinterpret(e, other, type),
                                                 rh_reinterpret(e, rh_scalar(e, subject, least), type), "");
            return LLVMBuildICmp(b, LLVMIntUGT, distance, rh_integer(type, (int64_t)span), "");
        }
        uint64_t differing = 0;
        for (unsigned lane = first; lane < first + traits->shape.group; lane++)
            differing |= (uint64_t)(shape.lanes[lane] ^ shape.lanes[first]);
        other = LLVMGetInstructionOpcode(instruction) == LLVMAnd ? LLVMBuildNot(b, other, "") : other;
        return LLVMBuildIsNull(b, LLVMBuildAnd(b, other, rh_integer(type, (int64_t)differing), ""), "");
    }

    LLVMValueRef low = compute_in_lane(e, instruction, traits, least),
                 high = compute_in_lane(e, instruction, traits, most);
    if (traits->guess == RH_GUESS_FOLLOWS)
        low = LLVMBuildAdd(b, low, rh_integer(LLVMTypeOf(low), (int64_t)span), "");
    LLVMValueRef holds = LLVMBuildICmp(b, LLVMIntEQ, low, high, "");
    if (LLVMIsACastInst(instruction) || rh_settled_group(&shape) >= traits->shape.group)
        return holds;
    LLVMValueRef in_order = LLVMBuildICmp(b, reads_signed(instruction) ? LLVMIntSLE : LLVMIntULE,
                                          rh_scalar(e, subject, least), rh_scalar(e, subject, most), "");
    return rh_both(e, holds, in_order);
}

void rh_emit_bases(struct rh_emitter *e, LLVMValueRef instruction)
{
    const struct rh_traits *traits = rh_map_get(&e->analysis->traits, instruction).pointer;
    if (rh_compute_by_groups(e, instruction))
        return;
    struct rh_value value = {0};
    for (unsigned i = 0; traits->doubt && i < rh_input_count(instruction); i++)
        value.guard = rh_both(e, value.guard, rh_guard(e, LLVMGetOperand(instruction, i)));
    for (unsigned lane = 0; lane < e->width; lane += traits->shape.group) {
        value.bases[lane / traits->shape.group] = compute_in_lane(e, instruction, traits, lane);
        if (traits->guess && rh_pass_choose(e->simd->unit, RH_PASS_GUESS_SHAPES))
            value.guard =
                rh_both(e, value.guard, LLVMBuildFreeze(e->builder, test_guess(e, instruction, traits, lane), ""));
    }
    if (traits->costly && rh_is_division(LLVMGetInstructionOpcode(instruction))) {
        struct rh_if fails = rh_begin_if(e, LLVMBuildNot(e->builder, value.guard, ""), RH_UNLIKELY);
        LLVMValueRef computed = recompute(e, instruction);
        rh_end_if(e, &fails);
        value.otherwise = rh_either(e, &fails, computed, LLVMGetPoison(LLVMTypeOf(computed)));
    }
    e->values[traits->index] = value;
}
