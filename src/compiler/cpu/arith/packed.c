/* Arithmetic on the bytes or shorts of a word, as in a saturating difference of four bytes. The scalar code takes the
 * word apart, does the same to each part, and puts them together again. Taking vectors apart costs more than the
 * arithmetic, so where all parts are computed alike from the same parts of other words, one long vector holds them all.
 * See Larsen and Amarasinghe, "Exploiting superword level parallelism with multimedia instruction sets". */
#include "compiler/cpu/arith/arith.h"

enum { MAX_INPUTS = 3, MOST_VISITS = 64 };

static unsigned bits_of(const struct rh_emitter *e, LLVMValueRef value)
{
    return LLVMSizeOfTypeInBits(e->analysis->layout, LLVMTypeOf(value));
}

/* The number of which a value is the part at that place, or NULL. */
static LLVMValueRef whole_of(const struct rh_emitter *e, LLVMValueRef part, unsigned place)
{
    if (LLVMIsAExtractElementInst(part)) {
        LLVMValueRef cast = LLVMGetOperand(part, 0), index = LLVMGetOperand(part, 1);
        bool fits = LLVMIsABitCastInst(cast) && LLVMIsAConstantInt(index) && rh_small_constant(index) == place;
        return fits && rh_integer_bits(LLVMGetOperand(cast, 0)) ? LLVMGetOperand(cast, 0) : NULL;
    }
    LLVMValueRef shifted = LLVMIsATruncInst(part) ? LLVMGetOperand(part, 0) : NULL;
    if (!shifted || !place)
        return shifted;
    bool fits = rh_opcode_of(shifted) == LLVMLShr &&
                rh_small_constant(LLVMGetOperand(shifted, 1)) == (int64_t)place * bits_of(e, part);
    return fits ? LLVMGetOperand(shifted, 0) : NULL;
}

static LLVMValueRef common_whole(const struct rh_emitter *e, const struct rh_pack *pack)
{
    LLVMValueRef whole = whole_of(e, pack->parts[0], 0);
    for (unsigned i = 1; whole && i < pack->count; i++)
        if (whole_of(e, pack->parts[i], i) != whole)
            return NULL;
    unsigned bits = bits_of(e, pack->parts[0]);
    return whole && bits >= 8 && bits_of(e, whole) == pack->count * bits ? whole : NULL;
}

static bool is_constant(const struct rh_pack *pack)
{
    for (unsigned i = 0; i < pack->count; i++)
        if (!LLVMIsAConstantInt(pack->parts[i]))
            return false;
    return true;
}

static bool saturates(LLVMValueRef callee)
{
    return rh_name_starts(callee, "llvm.sadd.sat.") || rh_name_starts(callee, "llvm.uadd.sat.") ||
           rh_name_starts(callee, "llvm.ssub.sat.") || rh_name_starts(callee, "llvm.usub.sat.");
}

/* Whether an operation works on vectors as it does on scalars, and cannot trap. */
static bool is_elementwise(LLVMValueRef value)
{
    if (LLVMIsACallInst(value))
        return rh_extremum(value) || (rh_callee(value) && saturates(rh_callee(value)));
    return LLVMIsAICmpInst(value) || LLVMIsASelectInst(value) || LLVMIsASExtInst(value) || LLVMIsAZExtInst(value) ||
           LLVMIsATruncInst(value) || (LLVMIsABinaryOperator(value) && !rh_is_division(rh_opcode_of(value)));
}

static bool are_alike(LLVMValueRef a, LLVMValueRef b)
{
    return is_elementwise(b) && rh_opcode_of(a) == rh_opcode_of(b) && rh_callee(a) == rh_callee(b) &&
           (!LLVMIsAICmpInst(a) || LLVMGetICmpPredicate(a) == LLVMGetICmpPredicate(b));
}

static struct rh_pack inputs_of(const struct rh_pack *pack, unsigned index)
{
    struct rh_pack inputs = {.count = pack->count};
    for (unsigned i = 0; i < pack->count; i++)
        inputs.parts[i] = LLVMGetOperand(pack->parts[i], index);
    return inputs;
}

static bool can_pack(const struct rh_emitter *e, const struct rh_pack *pack, unsigned *visits)
{
    LLVMValueRef first = pack->parts[0];
    for (unsigned i = 0; i < pack->count; i++)
        if (LLVMTypeOf(pack->parts[i]) != LLVMTypeOf(first))
            return false;
    unsigned bits = rh_integer_bits(first);
    if (!bits || bits > 64 || bits & (bits - 1) || ++*visits > MOST_VISITS)
        return false;
    if (is_constant(pack) || common_whole(e, pack))
        return true;
    for (unsigned i = 0; i < pack->count; i++)
        if (!are_alike(first, pack->parts[i]))
            return false;
    for (unsigned i = 0; i < rh_input_count(first); i++) {
        struct rh_pack inputs = inputs_of(pack, i);
        if (!can_pack(e, &inputs, visits))
            return false;
    }
    return true;
}

static LLVMValueRef repeat_constants(struct rh_emitter *e, const struct rh_pack *pack)
{
    LLVMValueRef elements[RH_MAX_WIDTH * RH_MAX_PARTS];
    for (unsigned i = 0; i < e->width * pack->count; i++)
        elements[i] = pack->parts[i % pack->count];
    return LLVMConstVector(elements, e->width * pack->count);
}

/* Gives all parts of the first lane, then those of the next, and so on. */
static LLVMValueRef build(struct rh_emitter *e, const struct rh_pack *pack)
{
    LLVMValueRef first = pack->parts[0], whole = common_whole(e, pack), in[MAX_INPUTS] = {0};
    if (is_constant(pack))
        return repeat_constants(e, pack);
    if (whole)
        return rh_as_parts(e, rh_vector(e, whole), bits_of(e, first));
    for (unsigned i = 0; i < rh_input_count(first); i++) {
        struct rh_pack inputs = inputs_of(pack, i);
        in[i] = build(e, &inputs);
    }
    LLVMTypeRef type = LLVMVectorType(LLVMTypeOf(first), e->width * pack->count);
    switch (rh_opcode_of(first)) {
    case LLVMCall: {
        LLVMValueRef callee =
            LLVMGetIntrinsicDeclaration(e->simd->unit->module, LLVMGetIntrinsicID(rh_callee(first)), &type, 1);
        return LLVMBuildCall2(e->builder, LLVMGlobalGetValueType(callee), callee, in, 2, "");
    }
    case LLVMICmp:
        return LLVMBuildICmp(e->builder, LLVMGetICmpPredicate(first), in[0], in[1], "");
    case LLVMSelect:
        return LLVMBuildSelect(e->builder, in[0], in[1], in[2], "");
    default:
        return LLVMIsACastInst(first) ? LLVMBuildCast(e->builder, rh_opcode_of(first), in[0], type, "")
                                      : LLVMBuildBinOp(e->builder, rh_opcode_of(first), in[0], in[1], "");
    }
}

bool rh_find_parts(LLVMValueRef vector, struct rh_pack *pack)
{
    *pack = (struct rh_pack){.count = rh_member_count(LLVMTypeOf(vector))};
    if (pack->count < 2 || pack->count > RH_MAX_PARTS)
        return false;
    for (unsigned found = 0; found < pack->count; found++, vector = LLVMGetOperand(vector, 0)) {
        if (!LLVMIsAInsertElementInst(vector) || !LLVMIsAConstantInt(LLVMGetOperand(vector, 2)))
            return false;
        uint64_t place = LLVMConstIntGetZExtValue(LLVMGetOperand(vector, 2));
        if (place >= pack->count || pack->parts[place])
            return false;
        pack->parts[place] = LLVMGetOperand(vector, 1);
    }
    return true;
}

LLVMValueRef rh_widen_packed(struct rh_emitter *e, LLVMValueRef cast)
{
    struct rh_pack pack;
    unsigned visits = 0;
    if (!rh_integer_bits(cast) || !rh_find_parts(LLVMGetOperand(cast, 0), &pack) ||
        rh_integer_bits(pack.parts[0]) < 8 || !can_pack(e, &pack, &visits) ||
        !rh_pass_choose(e->simd->unit, RH_PASS_PACKED_PARTS))
        return NULL;
    /* An undefined part must not spoil its neighbours. */
    LLVMValueRef parts = LLVMBuildFreeze(e->builder, build(e, &pack), "");
    return LLVMBuildBitCast(e->builder, parts, rh_wide(e, LLVMTypeOf(cast)), "");
}
