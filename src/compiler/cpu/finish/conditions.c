/* Without mask registers LLVM keeps a vector of conditions in the narrowest integers that fill a register. It packs
 * comparisons to combine them, and unpacks the result to select with it. Here a condition stays as wide as what was
 * compared, in the signs of a vector of integers, and is tested anew beside each use. */
#include <llvm-c/Target.h>

#include "compiler/cfg/cfg.h"
#include "compiler/cpu/finish/finish.h"
#include "compiler/cpu/shape/shape.h"
#include "compiler/ir/compound.h"
#include "compiler/ir/ir.h"
#include "compiler/ir/map.h"
#include "compiler/pass/pass.h"

struct conditions {
    struct rh_unit *unit;
    unsigned vector_bytes;
    struct rh_map signs; /* of each condition that has them */
};

static bool is_condition(LLVMValueRef value)
{
    LLVMTypeRef type = LLVMTypeOf(value);
    return LLVMGetTypeKind(type) == LLVMVectorTypeKind &&
           LLVMGetElementType(type) == LLVMInt1TypeInContext(LLVMGetTypeContext(type));
}

static unsigned element_bits(const struct conditions *c, LLVMValueRef vector)
{
    return LLVMSizeOfTypeInBits(LLVMGetModuleDataLayout(c->unit->module), LLVMGetElementType(LLVMTypeOf(vector)));
}

static LLVMTypeRef integers(const struct conditions *c, LLVMValueRef like, unsigned bits)
{
    return LLVMVectorType(LLVMIntTypeInContext(c->unit->context, bits), rh_member_count(LLVMTypeOf(like)));
}

static LLVMValueRef test(const struct conditions *c, LLVMValueRef signs)
{
    return LLVMBuildICmp(c->unit->builder, LLVMIntSLT, signs, LLVMConstNull(LLVMTypeOf(signs)), "");
}

/* The scalar that a vector has in every lane, if it was built so; else NULL. */
static LLVMValueRef splatted(LLVMValueRef vector)
{
    LLVMValueRef first = LLVMIsAShuffleVectorInst(vector) ? LLVMGetOperand(vector, 0) : NULL;
    if (!LLVMIsAInsertElementInst(first) || !LLVMIsNull(LLVMGetOperand(first, 2)))
        return NULL;
    for (unsigned i = 0; i < LLVMGetNumMaskElements(vector); i++)
        if (LLVMGetMaskValue(vector, i) > 0)
            return NULL;
    return LLVMGetOperand(first, 1);
}

/* Takes signs, or a condition that has none. */
static LLVMValueRef resize(const struct conditions *c, LLVMValueRef value, unsigned bits)
{
    LLVMBuilderRef b = c->unit->builder;
    LLVMValueRef scalar = is_condition(value) ? splatted(value) : NULL;
    if (scalar)
        return rh_build_splat(b, LLVMBuildSExt(b, scalar, LLVMIntTypeInContext(c->unit->context, bits), ""),
                              rh_member_count(LLVMTypeOf(value)));
    if (element_bits(c, value) > bits)
        value = test(c, value);
    return LLVMBuildSExtOrBitCast(c->unit->builder, value, integers(c, value, bits), "");
}

static LLVMValueRef signs_of(struct conditions *c, LLVMValueRef condition);

static LLVMValueRef choose(const struct conditions *c, LLVMValueRef select, const LLVMValueRef *in)
{
    LLVMBuilderRef b = c->unit->builder;
    if (!is_condition(LLVMGetOperand(select, 0)))
        return LLVMBuildSelect(b, in[0], in[1], in[2], "");
    if (LLVMIsNull(in[2]))
        return LLVMBuildAnd(b, in[0], LLVMBuildFreeze(b, in[1], ""), "");
    if (in[1] == LLVMConstAllOnes(LLVMTypeOf(in[1])))
        return LLVMBuildOr(b, in[0], LLVMBuildFreeze(b, in[2], ""), "");
    return LLVMBuildSelect(b, test(c, in[0]), in[1], in[2], "");
}

static LLVMValueRef shuffle(const struct conditions *c, LLVMValueRef old, const LLVMValueRef *in)
{
    unsigned count = LLVMGetNumMaskElements(old);
    int *order = RH_NEW(&c->unit->arena, int, count);
    for (unsigned i = 0; i < count; i++)
        order[i] = LLVMGetMaskValue(old, i);
    return rh_build_shuffle(c->unit->builder, &c->unit->arena, in[0], in[1], order, 0, count);
}

static LLVMValueRef combine(struct conditions *c, LLVMValueRef old, LLVMOpcode opcode)
{
    LLVMValueRef in[3] = {0};
    unsigned count = LLVMGetNumOperands(old), bits = 1;
    for (unsigned i = 0; i < count; i++)
        if (is_condition(in[i] = LLVMGetOperand(old, i))) {
            in[i] = signs_of(c, in[i]);
            bits = RH_MAX(bits, element_bits(c, in[i]));
        }
    if (bits == 1)
        return old;
    rh_position_before(c->unit->builder, old);
    for (unsigned i = 0; i < count; i++)
        in[i] = is_condition(LLVMGetOperand(old, i)) ? resize(c, in[i], bits) : in[i];
    return opcode == LLVMSelect          ? choose(c, old, in)
           : opcode == LLVMShuffleVector ? shuffle(c, old, in)
           : opcode == LLVMFreeze        ? LLVMBuildFreeze(c->unit->builder, in[0], "")
                                         : LLVMBuildBinOp(c->unit->builder, opcode, in[0], in[1], "");
}

/* A test of one bit in each lane, as makes a mask into a vector, need only move that bit up. NULL for any other. */
static LLVMValueRef shift_bit(const struct conditions *c, LLVMValueRef comparison, unsigned bits)
{
    LLVMValueRef kept = LLVMGetOperand(comparison, 0), shifts[RH_MAX_WIDTH];
    LLVMIntPredicate predicate = LLVMGetICmpPredicate(comparison);
    unsigned count = rh_member_count(LLVMTypeOf(kept));
    if ((predicate != LLVMIntEQ && predicate != LLVMIntNE) || bits < 32 || count > RH_MAX_WIDTH ||
        !LLVMIsNull(LLVMGetOperand(comparison, 1)) || !LLVMIsAInstruction(kept) ||
        LLVMGetInstructionOpcode(kept) != LLVMAnd || !LLVMIsAConstant(LLVMGetOperand(kept, 1)))
        return NULL;
    for (unsigned i = 0; i < count; i++) {
        LLVMValueRef bit = LLVMIsAConstantInt(LLVMGetAggregateElement(LLVMGetOperand(kept, 1), i));
        if (!bit || __builtin_popcountll(LLVMConstIntGetZExtValue(bit)) != 1)
            return NULL;
        shifts[i] = rh_integer(LLVMTypeOf(bit), bits - 1 - __builtin_ctzll(LLVMConstIntGetZExtValue(bit)));
    }
    LLVMValueRef word = LLVMGetOperand(kept, 0);
    word = predicate == LLVMIntEQ ? LLVMBuildNot(c->unit->builder, word, "") : word;
    return LLVMBuildShl(c->unit->builder, word, LLVMConstVector(shifts, count), "");
}

static LLVMValueRef extend_comparison(const struct conditions *c, LLVMValueRef comparison)
{
    unsigned bits = element_bits(c, LLVMGetOperand(comparison, 0));
    if (bits < 8 || bits > 64 || bits & (bits - 1))
        return comparison;
    rh_position_before(c->unit->builder, LLVMGetNextInstruction(comparison));
    LLVMValueRef shifted = LLVMIsAICmpInst(comparison) ? shift_bit(c, comparison, bits) : NULL;
    if (shifted)
        return shifted;
    /* Halves are compared as floats. */
    return resize(c, comparison, LLVMIsAFCmpInst(comparison) ? RH_MAX(bits, 32) : bits);
}

/* Gives the condition itself if no comparison leads to it. */
static LLVMValueRef signs_of(struct conditions *c, LLVMValueRef condition)
{
    LLVMValueRef signs = rh_map_get(&c->signs, condition).pointer;
    if (signs || !LLVMIsAInstruction(condition))
        return signs ? signs : condition;
    LLVMOpcode opcode = LLVMGetInstructionOpcode(condition);
    bool combines = opcode == LLVMAnd || opcode == LLVMOr || opcode == LLVMXor || opcode == LLVMSelect ||
                    opcode == LLVMShuffleVector || opcode == LLVMFreeze;
    signs = combines                    ? combine(c, condition, opcode)
            : LLVMIsACmpInst(condition) ? extend_comparison(c, condition)
                                        : condition;
    return rh_map_at(&c->signs, condition)->pointer = signs;
}

/* The bits of a mask. Each register's are taken by themselves, since packing across its halves is slow. */
static LLVMValueRef collect(const struct conditions *c, LLVMValueRef signs, LLVMTypeRef type)
{
    LLVMBuilderRef b = c->unit->builder;
    unsigned count = LLVMGetIntTypeWidth(type), most = 8 * c->vector_bytes / element_bits(c, signs);
    LLVMValueRef all = NULL;
    for (unsigned first = 0; first < count; first += most) {
        unsigned lanes = RH_MIN(count - first, most);
        LLVMValueRef part = rh_build_shuffle(b, &c->unit->arena, signs, NULL, NULL, first, lanes);
        part = LLVMBuildBitCast(b, test(c, part), LLVMIntTypeInContext(c->unit->context, lanes), "");
        part = LLVMBuildShl(b, LLVMBuildZExt(b, part, type, ""), rh_integer(type, first), "");
        all = all ? LLVMBuildOr(b, all, part, "") : part;
    }
    return all;
}

static void rewrite_use(struct conditions *c, LLVMValueRef user, unsigned index)
{
    LLVMValueRef condition = LLVMGetOperand(user, index);
    bool collects = LLVMIsABitCastInst(user) && LLVMGetTypeKind(LLVMTypeOf(user)) == LLVMIntegerTypeKind;
    LLVMValueRef signs = signs_of(c, condition);
    bool is_plain_comparison = LLVMIsACmpInst(condition) && LLVMIsASExtInst(signs);
    if (signs == condition || (is_plain_comparison && !collects))
        return;
    rh_position_before(c->unit->builder, user);
    if (collects)
        LLVMReplaceAllUsesWith(user, collect(c, signs, LLVMTypeOf(user)));
    else
        LLVMSetOperand(user, index, test(c, signs));
}

void rh_widen_conditions(struct rh_unit *unit, unsigned vector_bytes)
{
    struct conditions c = {unit, vector_bytes, {.arena = &unit->arena}};
    LLVMValueRef *users = NULL;
    size_t count = 0;
    RH_EACH_FUNCTION (function, unit->module)
        RH_EACH_BLOCK (block, function)
            RH_EACH_INSTRUCTION (instruction, block)
                if (!is_condition(instruction))
                    RH_PUSH(&unit->arena, users, count, instruction);
    for (size_t i = 0; i < count; i++)
        for (int operand = 0; operand < LLVMGetNumOperands(users[i]); operand++)
            if (is_condition(LLVMGetOperand(users[i], operand)))
                rewrite_use(&c, users[i], operand);
    if (c.signs.count)
        rh_pass_tidy(unit);
}
