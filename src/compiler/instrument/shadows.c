/* Computes the shadow of a result from those of its operands, much as MemorySanitizer does (Stepanov and Serebryany,
 * 2015). Moves, masks and shifts are followed bit by bit. Arithmetic spoils its whole result, so there one maximum of
 * sources does for an operation, and none if an operand already has all of them. What goes unused is deleted later. */
#include "compiler/instrument/shadows.h"

#include "compiler/ir/compound.h"
#include "compiler/ir/ops.h"

/* They stand for the primitives, but are pure, so that they can be deleted. */
static const char shuffle_name[] = "rh.shadow_shuffle", ballot_name[] = "rh.shadow_ballot";

const struct rh_shadow *rh_shadow_of(const struct rh_shadows *shadows, LLVMValueRef value)
{
    return rh_map_get(&shadows->by_value, value).pointer;
}

LLVMValueRef rh_source_of(const struct rh_shadows *shadows, LLVMValueRef value)
{
    const struct rh_shadow *shadow = rh_shadow_of(shadows, value);
    return shadow ? shadow->source : shadows->none;
}

static LLVMValueRef hint_of(const struct rh_shadows *shadows, LLVMValueRef value)
{
    const struct rh_shadow *shadow = rh_shadow_of(shadows, value);
    return shadow ? shadow->hint : shadows->none;
}

static LLVMValueRef spread(LLVMBuilderRef builder, LLVMValueRef condition, LLVMTypeRef type)
{
    if (!rh_is_compound(type))
        return LLVMBuildSExt(builder, condition, type, "");
    LLVMValueRef result = LLVMConstNull(type);
    for (unsigned i = 0; i < rh_member_count(type); i++)
        result = rh_build_with_member(builder, result, i, spread(builder, condition, rh_member_type(type, i)));
    return result;
}

static LLVMValueRef has_any(LLVMBuilderRef builder, LLVMValueRef bits)
{
    if (!rh_is_compound(LLVMTypeOf(bits)))
        return LLVMBuildIsNotNull(builder, bits, "");
    LLVMValueRef any = LLVMConstNull(LLVMInt1TypeInContext(LLVMGetValueContext(bits)));
    for (unsigned i = 0; i < rh_member_count(LLVMTypeOf(bits)); i++)
        any = LLVMBuildOr(builder, any, has_any(builder, rh_build_member(builder, bits, i)), "");
    return any;
}

static LLVMValueRef either(LLVMBuilderRef builder, LLVMValueRef a, LLVMValueRef b)
{
    if (LLVMIsNull(a) || LLVMIsNull(b))
        return LLVMIsNull(a) ? b : a;
    if (!rh_is_compound(LLVMTypeOf(a)) || LLVMGetTypeKind(LLVMTypeOf(a)) == LLVMVectorTypeKind)
        return LLVMBuildOr(builder, a, b, "");
    for (unsigned i = 0; i < rh_member_count(LLVMTypeOf(a)); i++) {
        LLVMValueRef member = rh_build_member(builder, a, i);
        a = rh_build_with_member(builder, a, i, either(builder, member, rh_build_member(builder, b, i)));
    }
    return a;
}

LLVMValueRef rh_shadow_bits(const struct rh_shadows *shadows, const struct rh_shadow *shadow, LLVMTypeRef type)
{
    if (shadow && shadow->bits)
        return shadow->bits;
    type = rh_bits_type(shadows->unit, type);
    return shadow ? spread(shadows->builder, LLVMBuildIsNotNull(shadows->builder, shadow->source, ""), type)
                  : LLVMConstNull(type);
}

LLVMValueRef rh_bits_of(const struct rh_shadows *shadows, LLVMValueRef value)
{
    return rh_shadow_bits(shadows, rh_shadow_of(shadows, value), LLVMTypeOf(value));
}

LLVMValueRef rh_greater_source(const struct rh_shadows *shadows, LLVMValueRef a, LLVMValueRef b)
{
    if (a == b || LLVMIsNull(a) || LLVMIsNull(b))
        return LLVMIsNull(a) ? b : a;
    return rh_build_intrinsic(shadows->builder, "llvm.umax", RH_TYPES(LLVMTypeOf(a)), RH_VALUES(a, b));
}

static struct rh_shadow *keep(const struct rh_shadows *shadows, struct rh_shadow shadow)
{
    struct rh_shadow *kept = RH_NEW(&shadows->unit->arena, struct rh_shadow, 1);
    *kept = shadow;
    return kept;
}

const struct rh_shadow *rh_whole_shadow(const struct rh_shadows *shadows, LLVMValueRef source)
{
    return LLVMIsNull(source) ? NULL : keep(shadows, (struct rh_shadow){source, NULL, source, {source}, 1});
}

const struct rh_shadow *rh_bits_shadow(const struct rh_shadows *shadows, LLVMValueRef bits, LLVMValueRef hint,
                                       LLVMValueRef source)
{
    if (LLVMIsNull(bits) || LLVMIsNull(hint))
        return NULL;
    if (!source)
        source = LLVMBuildSelect(shadows->builder, has_any(shadows->builder, bits), hint, shadows->none, "");
    return keep(shadows, (struct rh_shadow){source, bits, hint, {source}, 1});
}

/* The same bits in other places, or all of them if `bits` is NULL. */
static const struct rh_shadow *with_bits(const struct rh_shadows *shadows, const struct rh_shadow *shadow,
                                         LLVMValueRef bits)
{
    if (!shadow || shadow->bits == bits)
        return shadow;
    struct rh_shadow *changed = keep(shadows, *shadow);
    changed->bits = bits;
    changed->hint = bits ? shadow->hint : shadow->source;
    return changed;
}

static bool has_leaf(const struct rh_shadow *shadow, LLVMValueRef leaf)
{
    for (unsigned i = 0; i < shadow->leaf_count; i++)
        if (shadow->leaves[i] == leaf)
            return true;
    return false;
}

/* Wholly unwritten if any of either is. */
static const struct rh_shadow *join(const struct rh_shadows *shadows, const struct rh_shadow *a,
                                    const struct rh_shadow *b)
{
    if (!a || !b)
        return with_bits(shadows, a ? a : b, NULL);
    struct rh_shadow both = *a;
    unsigned count = a->leaf_count;
    for (unsigned i = 0; i < b->leaf_count; i++)
        if (!has_leaf(a, b->leaves[i]) && count++ < RH_MOST_LEAVES)
            both.leaves[both.leaf_count++] = b->leaves[i];
    if (count == a->leaf_count || count == b->leaf_count)
        return with_bits(shadows, count == a->leaf_count ? a : b, NULL);
    both.bits = NULL;
    both.source = both.hint = rh_greater_source(shadows, a->source, b->source);
    return count > RH_MOST_LEAVES ? rh_whole_shadow(shadows, both.source) : keep(shadows, both);
}

const struct rh_shadow *rh_spoil(const struct rh_shadows *shadows, const struct rh_shadow *shadow, LLVMTypeRef type,
                                 const struct rh_shadow *cause)
{
    if (!cause)
        return shadow;
    const struct rh_shadow *whole = join(shadows, shadow, cause);
    if (!shadow || !shadow->bits)
        return whole;
    LLVMValueRef all = rh_shadow_bits(shadows, with_bits(shadows, cause, NULL), type);
    return with_bits(shadows, whole, either(shadows->builder, shadow->bits, all));
}

static const struct rh_shadow *of_operand(const struct rh_shadows *shadows, LLVMValueRef instruction, unsigned index)
{
    return rh_shadow_of(shadows, LLVMGetOperand(instruction, index));
}

static LLVMValueRef hint_of_two(const struct rh_shadows *shadows, LLVMValueRef a, LLVMValueRef b)
{
    return rh_greater_source(shadows, hint_of(shadows, a), hint_of(shadows, b));
}

static bool is_vector(LLVMValueRef value)
{
    return LLVMGetTypeKind(LLVMTypeOf(value)) == LLVMVectorTypeKind;
}

/* Of vectors, each element is spoilt by its own. */
static const struct rh_shadow *of_arithmetic(const struct rh_shadows *shadows, LLVMValueRef instruction)
{
    const struct rh_shadow *whole = NULL;
    LLVMValueRef elements = NULL;
    bool is_by_element = is_vector(instruction);
    for (int i = 0; i < LLVMGetNumOperands(instruction); i++) {
        LLVMValueRef operand = LLVMGetOperand(instruction, i);
        if (!rh_shadow_of(shadows, operand))
            continue;
        whole = join(shadows, whole, rh_shadow_of(shadows, operand));
        is_by_element = is_by_element && is_vector(operand) &&
                        rh_member_count(LLVMTypeOf(operand)) == rh_member_count(LLVMTypeOf(instruction));
        if (is_by_element) {
            LLVMValueRef spoilt = LLVMBuildIsNotNull(shadows->builder, rh_bits_of(shadows, operand), "");
            elements = elements ? LLVMBuildOr(shadows->builder, elements, spoilt, "") : spoilt;
        }
    }
    if (!whole || !is_by_element)
        return whole;
    LLVMTypeRef type = rh_bits_type(shadows->unit, LLVMTypeOf(instruction));
    return with_bits(shadows, whole, LLVMBuildSExt(shadows->builder, elements, type, ""));
}

/* The program may drop a value that is poison, but a shadow is branched on. */
static LLVMValueRef frozen(const struct rh_shadows *shadows, LLVMValueRef value)
{
    if (LLVMIsUndef(value))
        return LLVMConstNull(LLVMTypeOf(value));
    return LLVMIsAConstantInt(value) ? value : LLVMBuildFreeze(shadows->builder, value, "");
}

/* A written zero makes a product of integers written. */
static const struct rh_shadow *of_product(const struct rh_shadows *shadows, LLVMValueRef product)
{
    LLVMValueRef a = LLVMGetOperand(product, 0), b = LLVMGetOperand(product, 1);
    const struct rh_shadow *whole = of_arithmetic(shadows, product);
    if (!whole || is_vector(product) || LLVMIsAConstant(a) || LLVMIsAConstant(b))
        return whole;
    LLVMValueRef source = whole->source;
    for (int i = 0; i < 2; i++) {
        LLVMValueRef factor = i ? b : a;
        if (rh_shadow_of(shadows, i ? a : b))
            source = LLVMBuildSelect(shadows->builder, LLVMBuildIsNull(shadows->builder, frozen(shadows, factor), ""),
                                     rh_source_of(shadows, factor), source, "");
    }
    return rh_whole_shadow(shadows, source);
}

/* A written 0 decides an `and`, and a written 1 an `or`. */
static const struct rh_shadow *of_mask(const struct rh_shadows *shadows, LLVMValueRef instruction, bool is_or)
{
    LLVMBuilderRef builder = shadows->builder;
    LLVMValueRef values[2], bits[2], open[2];
    for (int i = 0; i < 2; i++) {
        values[i] = LLVMGetOperand(instruction, i);
        bits[i] = rh_bits_of(shadows, values[i]);
        open[i] = frozen(shadows, values[i]);
        open[i] = either(builder, is_or ? LLVMBuildNot(builder, open[i], "") : open[i], bits[i]);
    }
    LLVMValueRef result = either(builder, bits[0], bits[1]);
    for (int i = 0; i < 2; i++)
        if (!LLVMIsNull(bits[!i]))
            result = LLVMBuildAnd(builder, result, open[i], "");
    return rh_bits_shadow(shadows, result, hint_of_two(shadows, values[0], values[1]), NULL);
}

static const struct rh_shadow *of_xor(const struct rh_shadows *shadows, LLVMValueRef instruction)
{
    LLVMValueRef a = LLVMGetOperand(instruction, 0), b = LLVMGetOperand(instruction, 1);
    const struct rh_shadow *first = rh_shadow_of(shadows, a), *second = rh_shadow_of(shadows, b);
    if (!first || !second)
        return first ? first : second;
    const struct rh_shadow *whole = join(shadows, first, second);
    if (!first->bits && !second->bits)
        return whole;
    LLVMValueRef bits = rh_bits_of(shadows, a);
    return with_bits(shadows, whole, either(shadows->builder, bits, rh_bits_of(shadows, b)));
}

static const struct rh_shadow *of_shift(const struct rh_shadows *shadows, LLVMValueRef shift)
{
    LLVMValueRef value = LLVMGetOperand(shift, 0), count = LLVMGetOperand(shift, 1);
    const struct rh_shadow *shadow = NULL;
    if (rh_shadow_of(shadows, value)) {
        LLVMValueRef bits =
            LLVMBuildBinOp(shadows->builder, LLVMGetInstructionOpcode(shift), rh_bits_of(shadows, value), count, "");
        bits = LLVMIsAConstantInt(count) ? bits : frozen(shadows, bits);
        shadow = rh_bits_shadow(shadows, bits, hint_of(shadows, value), NULL);
    }
    return rh_spoil(shadows, shadow, LLVMTypeOf(shift), rh_shadow_of(shadows, count));
}

static const struct rh_shadow *of_cast(const struct rh_shadows *shadows, LLVMValueRef cast)
{
    LLVMValueRef value = LLVMGetOperand(cast, 0);
    LLVMOpcode opcode = LLVMGetInstructionOpcode(cast);
    const struct rh_shadow *shadow = rh_shadow_of(shadows, value);
    if (!shadow || rh_integer_bits(value) == 1 || (!shadow->bits && opcode != LLVMZExt))
        return with_bits(shadows, shadow, NULL);
    LLVMTypeRef type = rh_bits_type(shadows->unit, LLVMTypeOf(cast));
    LLVMValueRef bits = rh_bits_of(shadows, value);
    if (opcode == LLVMBitCast)
        return with_bits(shadows, shadow, LLVMBuildBitCast(shadows->builder, bits, type, ""));
    bits = LLVMBuildIntCast2(shadows->builder, bits, type, opcode == LLVMSExt, "");
    return opcode == LLVMZExt || opcode == LLVMSExt ? with_bits(shadows, shadow, bits)
                                                    : rh_bits_shadow(shadows, bits, shadow->hint, NULL);
}

static const struct rh_shadow *of_select(const struct rh_shadows *shadows, LLVMValueRef select)
{
    LLVMBuilderRef builder = shadows->builder;
    LLVMValueRef condition = LLVMGetOperand(select, 0), a = LLVMGetOperand(select, 1), b = LLVMGetOperand(select, 2);
    const struct rh_shadow *yes = rh_shadow_of(shadows, a), *no = rh_shadow_of(shadows, b), *shadow = NULL;
    const struct rh_shadow *cause = rh_shadow_of(shadows, condition);
    LLVMValueRef choice = frozen(shadows, condition), bits = NULL;
    if (is_vector(select) || (yes && yes->bits) || (no && no->bits)) {
        bits = rh_bits_of(shadows, a);
        bits = LLVMBuildSelect(builder, choice, bits, rh_bits_of(shadows, b), "");
    }
    if (is_vector(condition)) {
        bits = either(builder, bits, LLVMBuildSExt(builder, rh_bits_of(shadows, condition), LLVMTypeOf(bits), ""));
        LLVMValueRef hint = hint_of_two(shadows, a, b);
        return rh_bits_shadow(shadows, bits, rh_greater_source(shadows, hint, hint_of(shadows, condition)), NULL);
    }
    if (yes || no) {
        LLVMValueRef source = LLVMBuildSelect(builder, choice, rh_source_of(shadows, a), rh_source_of(shadows, b), "");
        shadow = with_bits(shadows, rh_whole_shadow(shadows, source), bits);
    }
    if (cause && rh_integer_bits(select) == 1) { /* a logical `and` or `or` */
        LLVMValueRef differs =
            either(builder, frozen(shadows, LLVMBuildXor(builder, a, b, "")), rh_bits_of(shadows, a));
        differs = either(builder, differs, rh_bits_of(shadows, b));
        cause = rh_whole_shadow(shadows, LLVMBuildSelect(builder, differs, cause->source, shadows->none, ""));
    }
    return rh_spoil(shadows, shadow, LLVMTypeOf(select), cause);
}

static LLVMValueRef insert_at(LLVMBuilderRef builder, LLVMValueRef compound, LLVMValueRef member, const unsigned *path,
                              unsigned depth)
{
    if (depth > 1)
        member = insert_at(builder, rh_build_member(builder, compound, *path), member, path + 1, depth - 1);
    return rh_build_with_member(builder, compound, *path, member);
}

static LLVMValueRef shuffle_like(const struct rh_shadows *shadows, LLVMValueRef shuffle, LLVMValueRef a, LLVMValueRef b)
{
    unsigned count = LLVMGetNumMaskElements(shuffle);
    int *indices = RH_NEW(&shadows->unit->arena, int, count);
    LLVMValueRef *kept = RH_NEW(&shadows->unit->arena, LLVMValueRef, count);
    for (unsigned i = 0; i < count; i++) {
        indices[i] = RH_MAX(LLVMGetMaskValue(shuffle, i), 0);
        kept[i] = rh_integer(LLVMGetElementType(LLVMTypeOf(a)), LLVMGetMaskValue(shuffle, i) < 0 ? 0 : -1);
    }
    return LLVMBuildAnd(shadows->builder,
                        rh_build_shuffle(shadows->builder, &shadows->unit->arena, a, b, indices, 0, count),
                        LLVMConstVector(kept, count), "");
}

/* Takes a compound apart, or puts one together. */
static const struct rh_shadow *of_members(const struct rh_shadows *shadows, LLVMValueRef instruction)
{
    LLVMBuilderRef builder = shadows->builder;
    LLVMOpcode opcode = LLVMGetInstructionOpcode(instruction);
    bool extracts = opcode == LLVMExtractValue || opcode == LLVMExtractElement;
    LLVMValueRef a = LLVMGetOperand(instruction, 0), b = extracts ? a : LLVMGetOperand(instruction, 1), index = NULL;
    LLVMValueRef bits = rh_bits_of(shadows, a), other = extracts ? NULL : rh_bits_of(shadows, b);
    if (opcode == LLVMExtractValue) {
        for (unsigned i = 0; i < LLVMGetNumIndices(instruction); i++)
            bits = rh_build_member(builder, bits, LLVMGetIndices(instruction)[i]);
    } else if (opcode == LLVMInsertValue) {
        bits = insert_at(builder, bits, other, LLVMGetIndices(instruction), LLVMGetNumIndices(instruction));
    } else if (opcode == LLVMShuffleVector) {
        bits = shuffle_like(shadows, instruction, bits, other);
    } else {
        index = LLVMGetOperand(instruction, extracts ? 1 : 2);
        bits = extracts ? LLVMBuildExtractElement(builder, bits, index, "")
                        : LLVMBuildInsertElement(builder, bits, other, index, "");
        bits = LLVMIsAConstantInt(index) ? bits : frozen(shadows, bits);
    }
    return rh_spoil(shadows, rh_bits_shadow(shadows, bits, hint_of_two(shadows, a, b), NULL), LLVMTypeOf(instruction),
                    index ? rh_shadow_of(shadows, index) : NULL);
}

/* The third operand, if there is one, is a count. */
static const struct rh_shadow *of_moved_bits(const struct rh_shadows *shadows, LLVMValueRef call)
{
    unsigned count = LLVMGetNumArgOperands(call);
    LLVMValueRef a = LLVMGetOperand(call, 0), b = count > 1 ? LLVMGetOperand(call, 1) : a;
    LLVMValueRef inputs[3] = {rh_bits_of(shadows, a)};
    inputs[1] = rh_bits_of(shadows, b);
    inputs[2] = count > 2 ? frozen(shadows, LLVMGetOperand(call, 2)) : NULL;
    LLVMValueRef bits =
        LLVMBuildCall2(shadows->builder, LLVMGetCalledFunctionType(call), rh_callee(call), inputs, count, "");
    return rh_spoil(shadows, rh_bits_shadow(shadows, bits, hint_of_two(shadows, a, b), NULL), LLVMTypeOf(call),
                    count > 2 ? of_operand(shadows, call, 2) : NULL);
}

static LLVMValueRef call_stand_in(const struct rh_shadows *shadows, const char *name, LLVMTypeRef result,
                                  LLVMValueRef *arguments, unsigned count)
{
    LLVMValueRef call = rh_build_call(shadows->builder, name, result, arguments, count);
    rh_mark_pure(rh_callee(call));
    return call;
}

static LLVMValueRef from_lane(const struct rh_shadows *shadows, LLVMValueRef mask, LLVMValueRef value,
                              LLVMValueRef lane)
{
    return call_stand_in(shadows, shuffle_name, LLVMTypeOf(value), RH_VALUES(mask, value, lane));
}

static const struct rh_shadow *of_shuffle(const struct rh_shadows *shadows, LLVMValueRef call)
{
    LLVMValueRef mask = LLVMGetOperand(call, 0), lane = LLVMGetOperand(call, 2);
    const struct rh_shadow *given = of_operand(shadows, call, 1), *shadow = NULL;
    if (given) {
        shadow = rh_whole_shadow(shadows, from_lane(shadows, mask, given->source, lane));
        shadow = with_bits(shadows, shadow, given->bits ? from_lane(shadows, mask, given->bits, lane) : NULL);
    }
    return rh_spoil(shadows, shadow, LLVMTypeOf(call), rh_shadow_of(shadows, lane));
}

/* Each lane's vote is a bit of its own. */
static const struct rh_shadow *of_ballot(const struct rh_shadows *shadows, LLVMValueRef call)
{
    LLVMBuilderRef builder = shadows->builder;
    LLVMValueRef mask = LLVMGetOperand(call, 0), vote = LLVMGetOperand(call, 1);
    if (!rh_shadow_of(shadows, vote))
        return NULL;
    LLVMValueRef bits =
        call_stand_in(shadows, ballot_name, LLVMTypeOf(call), RH_VALUES(mask, rh_bits_of(shadows, vote)));
    LLVMValueRef first = rh_build_intrinsic(builder, "llvm.cttz", RH_TYPES(LLVMTypeOf(bits)),
                                            RH_VALUES(bits, LLVMConstNull(LLVMTypeOf(vote))));
    first = LLVMBuildTrunc(builder, first, LLVMTypeOf(shadows->none), "");
    return rh_bits_shadow(shadows, bits, from_lane(shadows, mask, rh_source_of(shadows, vote), first), NULL);
}

const struct rh_shadow *rh_compute_shadow(const struct rh_shadows *shadows, LLVMValueRef instruction)
{
    switch (LLVMGetInstructionOpcode(instruction)) {
    case LLVMFreeze:
        return of_operand(shadows, instruction, 0);
    case LLVMMul:
        return of_product(shadows, instruction);
    case LLVMAnd:
    case LLVMOr:
        return of_mask(shadows, instruction, LLVMGetInstructionOpcode(instruction) == LLVMOr);
    case LLVMXor:
        return of_xor(shadows, instruction);
    case LLVMShl:
    case LLVMLShr:
    case LLVMAShr:
        return of_shift(shadows, instruction);
    case LLVMTrunc:
    case LLVMZExt:
    case LLVMSExt:
    case LLVMBitCast:
    case LLVMPtrToInt:
    case LLVMIntToPtr:
        return of_cast(shadows, instruction);
    case LLVMSelect:
        return of_select(shadows, instruction);
    case LLVMExtractValue:
    case LLVMInsertValue:
    case LLVMExtractElement:
    case LLVMInsertElement:
    case LLVMShuffleVector:
        return of_members(shadows, instruction);
    default:
        return rh_op_of_call(instruction) == RH_OP_SHUFFLE  ? of_shuffle(shadows, instruction)
               : rh_op_of_call(instruction) == RH_OP_BALLOT ? of_ballot(shadows, instruction)
               : rh_moves_bits(instruction)                 ? of_moved_bits(shadows, instruction)
                                                            : of_arithmetic(shadows, instruction);
    }
}

static void replace_stand_in(struct rh_unit *unit, const char *name, enum rh_op op)
{
    LLVMValueRef function = LLVMGetNamedFunction(unit->module, name);
    if (!function)
        return;
    RH_EACH_USE (use, function) {
        LLVMValueRef call = LLVMGetUser(use), arguments[3];
        for (unsigned i = 0; i < LLVMGetNumArgOperands(call); i++)
            arguments[i] = LLVMGetOperand(call, i);
        rh_position_before(unit->builder, call);
        rh_replace(call,
                   rh_build_lanes_op(unit->builder, op, LLVMTypeOf(call), arguments, LLVMGetNumArgOperands(call)));
    }
    LLVMDeleteFunction(function);
}

void rh_finish_shadows(struct rh_unit *unit)
{
    replace_stand_in(unit, shuffle_name, RH_OP_SHUFFLE);
    replace_stand_in(unit, ballot_name, RH_OP_BALLOT);
}
