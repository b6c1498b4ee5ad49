#include "compiler/analysis/pointers.h"

int64_t rh_walk_gep(LLVMTargetDataRef layout, LLVMValueRef gep,
                    void (*visit)(void *context, LLVMValueRef index, int64_t scale), void *context)
{
    LLVMTypeRef type = LLVMGetGEPSourceElementType(gep);
    uint64_t offset = 0;
    for (int i = 1; i < LLVMGetNumOperands(gep); i++) {
        LLVMValueRef index = LLVMGetOperand(gep, i);
        if (i > 1 && LLVMGetTypeKind(type) == LLVMStructTypeKind) {
            unsigned field = LLVMConstIntGetZExtValue(index);
            offset += LLVMOffsetOfElement(layout, type, field);
            type = LLVMStructGetTypeAtIndex(type, field);
            continue;
        }
        type = i > 1 ? LLVMGetElementType(type) : type;
        uint64_t scale = LLVMABISizeOfType(layout, type);
        if (LLVMIsAConstantInt(index))
            offset += (uint64_t)LLVMConstIntGetSExtValue(index) * scale;
        else
            visit(context, index, (int64_t)scale);
    }
    return (int64_t)offset;
}

struct sum {
    LLVMBuilderRef builder;
    LLVMValueRef value;
};

static void add_term(void *context, LLVMValueRef index, int64_t scale)
{
    struct sum *sum = context;
    LLVMTypeRef type = LLVMTypeOf(sum->value);
    index = LLVMBuildIntCast2(sum->builder, index, type, true, "");
    index = LLVMBuildMul(sum->builder, index, rh_integer(type, scale), "");
    sum->value = LLVMBuildAdd(sum->builder, sum->value, index, "");
}

LLVMValueRef rh_add_gep_offset(struct rh_unit *unit, LLVMValueRef start, LLVMValueRef gep)
{
    struct sum sum = {unit->builder, start};
    int64_t constant = rh_walk_gep(LLVMGetModuleDataLayout(unit->module), gep, add_term, &sum);
    return LLVMBuildAdd(unit->builder, sum.value, rh_integer(LLVMTypeOf(start), constant), "");
}

static void note_index(void *varies, LLVMValueRef index, int64_t scale)
{
    (void)index, (void)scale;
    *(bool *)varies = true;
}

LLVMValueRef rh_constant_root(LLVMTargetDataRef layout, LLVMValueRef pointer, int64_t *offset)
{
    bool varies = false;
    for (*offset = 0; rh_opcode_of(pointer) == LLVMGetElementPtr || rh_opcode_of(pointer) == LLVMAddrSpaceCast;
         pointer = LLVMGetOperand(pointer, 0)) {
        int64_t step =
            rh_opcode_of(pointer) == LLVMGetElementPtr ? rh_walk_gep(layout, pointer, note_index, &varies) : 0;
        if (varies)
            break;
        *offset = (int64_t)((uint64_t)*offset + (uint64_t)step);
    }
    return pointer;
}

static void redirect_offset(struct rh_unit *unit, LLVMValueRef offset, LLVMValueRef base)
{
    unsigned count = LLVMGetNumOperands(offset) - 1;
    LLVMValueRef *indices = RH_NEW(&unit->arena, LLVMValueRef, count);
    for (unsigned i = 0; i < count; i++)
        indices[i] = LLVMGetOperand(offset, i + 1);
    LLVMValueRef copy = LLVMBuildGEPWithNoWrapFlags(unit->builder, LLVMGetGEPSourceElementType(offset), base, indices,
                                                    count, "", LLVMGEPGetNoWrapFlags(offset));
    rh_redirect_reads(unit, offset, copy);
}

static unsigned alignment_of(LLVMValueRef call, unsigned operand)
{
    unsigned kind = LLVMGetEnumAttributeKindForName("align", sizeof "align" - 1);
    LLVMAttributeRef attribute = LLVMGetCallSiteEnumAttribute(call, operand + 1, kind);
    return attribute ? (unsigned)LLVMGetEnumAttributeValue(attribute) : 1;
}

static void redirect_read(struct rh_unit *unit, LLVMValueRef user, LLVMValueRef replacement)
{
    rh_position_before(unit->builder, user);
    if (LLVMIsALoadInst(user)) {
        LLVMSetOperand(user, 0, replacement);
        if (!LLVMGetVolatile(user) && !LLVMIsAtomic(user))
            rh_set_metadata(user, "invariant.load", LLVMMDNodeInContext2(unit->context, NULL, 0));
    } else if (LLVMIsAGetElementPtrInst(user)) {
        redirect_offset(unit, user, replacement);
    } else if (LLVMIsAAddrSpaceCastInst(user)) {
        rh_replace(user, LLVMBuildPointerCast(unit->builder, replacement, LLVMTypeOf(user), ""));
    } else if (LLVMIsAMemCpyInst(user) || LLVMIsAMemMoveInst(user)) {
        LLVMBuildMemCpy(unit->builder, LLVMGetOperand(user, 0), alignment_of(user, 0), replacement,
                        alignment_of(user, 1), LLVMGetOperand(user, 2));
        LLVMInstructionEraseFromParent(user);
    }
}

void rh_redirect_reads(struct rh_unit *unit, LLVMValueRef old, LLVMValueRef replacement)
{
    RH_EACH_USE (use, old)
        redirect_read(unit, LLVMGetUser(use), replacement);
}
