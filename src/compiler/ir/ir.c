#include "compiler/ir/ir.h"

#include <assert.h>
#include <llvm-c/DebugInfo.h>
#include <string.h>

#include "util/macros.h"

enum { MAX_DECLARED_PARAMETERS = 16 };

const char *rh_name(LLVMValueRef value)
{
    size_t length;
    const char *name = LLVMGetValueName2(value, &length);
    return length ? name : "";
}

bool rh_name_starts(LLVMValueRef value, const char *prefix)
{
    return !strncmp(rh_name(value), prefix, strlen(prefix));
}

LLVMValueRef rh_callee(LLVMValueRef value)
{
    return LLVMIsACallInst(value) ? LLVMIsAFunction(LLVMGetCalledValue(value)) : NULL;
}

bool rh_is_assembly(LLVMValueRef value)
{
    return LLVMIsACallInst(value) && LLVMIsAInlineAsm(LLVMGetCalledValue(value));
}

LLVMValueRef rh_function_of(LLVMValueRef instruction)
{
    return LLVMGetBasicBlockParent(LLVMGetInstructionParent(instruction));
}

LLVMOpcode rh_opcode_of(LLVMValueRef value)
{
    return LLVMIsAConstantExpr(value) ? LLVMGetConstOpcode(value) : LLVMGetInstructionOpcode(value);
}

bool rh_is_lifetime_mark(LLVMValueRef value)
{
    return rh_callee(value) && rh_name_starts(rh_callee(value), "llvm.lifetime.");
}

unsigned rh_integer_bits(LLVMValueRef value)
{
    return LLVMGetTypeKind(LLVMTypeOf(value)) == LLVMIntegerTypeKind ? LLVMGetIntTypeWidth(LLVMTypeOf(value)) : 0;
}

int64_t rh_small_constant(LLVMValueRef value)
{
    unsigned bits = rh_integer_bits(value);
    int64_t number = bits && bits <= 64 && LLVMIsAConstantInt(value) ? LLVMConstIntGetSExtValue(value) : 0;
    return number > -(INT64_C(1) << 40) && number < INT64_C(1) << 40 ? number : 0;
}

LLVMValueRef rh_root_of(LLVMValueRef pointer)
{
    while (LLVMIsAGetElementPtrInst(pointer) || LLVMIsAAddrSpaceCastInst(pointer))
        pointer = LLVMGetOperand(pointer, 0);
    return pointer;
}

LLVMValueRef rh_incoming(LLVMValueRef phi, LLVMBasicBlockRef predecessor)
{
    unsigned i = 0;
    while (LLVMGetIncomingBlock(phi, i) != predecessor)
        i++;
    return LLVMGetIncomingValue(phi, i);
}

unsigned rh_operand_number(LLVMUseRef use)
{
    unsigned operand = 0;
    while (LLVMGetOperandUse(LLVMGetUser(use), operand) != use)
        operand++;
    return operand;
}

LLVMBasicBlockRef rh_block_of_use(LLVMUseRef use)
{
    LLVMValueRef user = LLVMGetUser(use);
    return LLVMIsAPHINode(user) ? LLVMGetIncomingBlock(user, rh_operand_number(use)) : LLVMGetInstructionParent(user);
}

LLVMValueRef rh_first_after_phis(LLVMBasicBlockRef block)
{
    LLVMValueRef instruction = LLVMGetFirstInstruction(block);
    while (LLVMIsAPHINode(instruction))
        instruction = LLVMGetNextInstruction(instruction);
    return instruction;
}

void rh_position_before(LLVMBuilderRef builder, LLVMValueRef instruction)
{
    LLVMPositionBuilderBefore(builder, instruction);
    LLVMSetCurrentDebugLocation2(builder, LLVMInstructionGetDebugLoc(instruction));
}

void rh_move_to_builder(LLVMBuilderRef builder, LLVMValueRef instruction)
{
    LLVMInstructionRemoveFromParent(instruction);
    LLVMInsertIntoBuilder(builder, instruction);
}

LLVMBasicBlockRef rh_split_before(LLVMBuilderRef builder, LLVMValueRef instruction)
{
    LLVMBasicBlockRef back = LLVMGetInstructionParent(instruction);
    LLVMBasicBlockRef front = LLVMInsertBasicBlockInContext(LLVMGetValueContext(instruction), back, "");
    for (LLVMUseRef use; (use = LLVMGetFirstUse(LLVMBasicBlockAsValue(back)));) {
        LLVMValueRef jump = LLVMGetUser(use);
        for (unsigned i = 0; i < LLVMGetNumSuccessors(jump); i++)
            if (LLVMGetSuccessor(jump, i) == back)
                LLVMSetSuccessor(jump, i, front);
    }
    LLVMPositionBuilderAtEnd(builder, front);
    while (LLVMGetFirstInstruction(back) != instruction)
        rh_move_to_builder(builder, LLVMGetFirstInstruction(back));
    LLVMBuildBr(builder, back);
    return front;
}

void rh_replace(LLVMValueRef instruction, LLVMValueRef value)
{
    if (LLVMGetFirstUse(instruction))
        LLVMReplaceAllUsesWith(instruction, value);
    LLVMInstructionEraseFromParent(instruction);
}

void rh_replace_operand(LLVMValueRef user, LLVMValueRef old, LLVMValueRef value)
{
    for (int i = 0; i < LLVMGetNumOperands(user); i++)
        if (LLVMGetOperand(user, i) == old)
            LLVMSetOperand(user, i, value);
}

static unsigned metadata_kind(LLVMValueRef instruction, const char *kind)
{
    return LLVMGetMDKindIDInContext(LLVMGetValueContext(instruction), kind, strlen(kind));
}

LLVMValueRef rh_metadata(LLVMValueRef instruction, const char *kind)
{
    return LLVMGetMetadata(instruction, metadata_kind(instruction, kind));
}

void rh_set_metadata(LLVMValueRef instruction, const char *kind, LLVMMetadataRef node)
{
    LLVMValueRef value = node ? LLVMMetadataAsValue(LLVMGetValueContext(instruction), node) : NULL;
    LLVMSetMetadata(instruction, metadata_kind(instruction, kind), value);
}

LLVMMetadataRef rh_distinct_node(struct rh_arena *arena, LLVMContextRef context, const LLVMMetadataRef *operands,
                                 unsigned count)
{
    LLVMMetadataRef *all = RH_NEW(arena, LLVMMetadataRef, count + 1);
    all[0] = LLVMTemporaryMDNode(context, NULL, 0);
    for (unsigned i = 0; i < count; i++)
        all[i + 1] = operands[i];
    LLVMMetadataRef node = LLVMMDNodeInContext2(context, all, count + 1);
    LLVMMetadataReplaceAllUsesWith(all[0], node);
    return node;
}

static unsigned attribute_kind(const char *name)
{
    unsigned kind = LLVMGetEnumAttributeKindForName(name, strlen(name));
    assert(kind);
    return kind;
}

void rh_add_attribute(LLVMValueRef function, LLVMAttributeIndex index, const char *name, uint64_t value)
{
    LLVMContextRef context = LLVMGetValueContext(function);
    LLVMAddAttributeAtIndex(function, index, LLVMCreateEnumAttribute(context, attribute_kind(name), value));
}

void rh_remove_attribute(LLVMValueRef function, LLVMAttributeIndex index, const char *name)
{
    LLVMRemoveEnumAttributeAtIndex(function, index, attribute_kind(name));
}

LLVMAttributeRef rh_attribute(LLVMValueRef function, LLVMAttributeIndex index, const char *name)
{
    return LLVMGetEnumAttributeAtIndex(function, index, attribute_kind(name));
}

void rh_add_string_attribute(LLVMValueRef function, const char *name, const char *value)
{
    LLVMAttributeRef attribute =
        LLVMCreateStringAttribute(LLVMGetValueContext(function), name, strlen(name), value, strlen(value));
    LLVMAddAttributeAtIndex(function, LLVMAttributeFunctionIndex, attribute);
}

static unsigned debug_kind(LLVMValueRef value)
{
    return LLVMGetMDKindIDInContext(LLVMGetValueContext(value), "dbg", strlen("dbg"));
}

LLVMMetadataRef rh_variable_description(LLVMValueRef variable)
{
    size_t count;
    LLVMMetadataRef description = NULL;
    LLVMValueMetadataEntry *entries = LLVMGlobalCopyAllMetadata(variable, &count);
    for (unsigned i = 0; i < count; i++)
        if (LLVMValueMetadataEntriesGetKind(entries, i) == debug_kind(variable))
            description = LLVMValueMetadataEntriesGetMetadata(entries, i);
    LLVMDisposeValueMetadataEntries(entries);
    return description;
}

void rh_describe_variable(LLVMValueRef variable, LLVMMetadataRef description)
{
    LLVMGlobalSetMetadata(variable, debug_kind(variable), description);
}

void rh_set_range(LLVMValueRef instruction, uint32_t least, uint32_t most)
{
    LLVMTypeRef type = LLVMTypeOf(instruction);
    LLVMMetadataRef ends[] = {LLVMValueAsMetadata(rh_integer(type, least)),
                              LLVMValueAsMetadata(rh_integer(type, (int64_t)most + 1))};
    rh_set_metadata(instruction, "range", LLVMMDNodeInContext2(LLVMGetTypeContext(type), ends, 2));
}

/* A loop's properties are a node whose first operand is the node itself. */
void rh_forbid_unrolling(LLVMValueRef latch)
{
    static const char name[] = "llvm.loop.unroll.disable";
    LLVMContextRef context = LLVMGetValueContext(latch);
    LLVMMetadataRef word = LLVMMDStringInContext2(context, name, strlen(name));
    LLVMMetadataRef items[] = {LLVMTemporaryMDNode(context, NULL, 0), LLVMMDNodeInContext2(context, &word, 1)};
    LLVMMetadataRef properties = LLVMMDNodeInContext2(context, items, RH_COUNT(items));
    LLVMMetadataReplaceAllUsesWith(items[0], properties);
    rh_set_metadata(latch, "llvm.loop", properties);
}

void rh_mark_pure(LLVMValueRef function)
{
    static const char *const flags[] = {"nounwind", "willreturn", "nosync", "speculatable"};
    rh_add_attribute(function, LLVMAttributeFunctionIndex, "memory", RH_MEMORY_NONE);
    for (size_t i = 0; i < sizeof flags / sizeof *flags; i++)
        rh_add_attribute(function, LLVMAttributeFunctionIndex, flags[i], 0);
}

bool rh_is_pure(LLVMValueRef function)
{
    LLVMAttributeRef memory = rh_attribute(function, LLVMAttributeFunctionIndex, "memory");
    return memory && LLVMGetEnumAttributeValue(memory) == RH_MEMORY_NONE &&
           rh_attribute(function, LLVMAttributeFunctionIndex, "willreturn");
}

LLVMValueRef rh_integer(LLVMTypeRef type, int64_t value)
{
    unsigned bits = LLVMGetIntTypeWidth(type);
    return bits < 64 ? LLVMConstInt(type, (uint64_t)value & ((UINT64_C(1) << bits) - 1), false)
                     : LLVMConstInt(type, (uint64_t)value, true);
}

bool rh_is_linear(LLVMValueRef value)
{
    LLVMOpcode opcode = LLVMGetInstructionOpcode(value);
    return opcode == LLVMAdd || opcode == LLVMSub || opcode == LLVMMul || opcode == LLVMShl ||
           (opcode == LLVMOr && LLVMGetIsDisjoint(value));
}

bool rh_cannot_wrap(LLVMValueRef value, bool is_signed)
{
    return rh_is_linear(value) &&
           (LLVMGetInstructionOpcode(value) == LLVMOr || (is_signed ? LLVMGetNSW(value) : LLVMGetNUW(value)));
}

LLVMIntPredicate rh_extremum(LLVMValueRef instruction)
{
    static const struct {
        const char *prefix;
        LLVMIntPredicate predicate;
    } kinds[] = {
        {"llvm.smin.", LLVMIntSLT}, {"llvm.smax.", LLVMIntSGT}, {"llvm.umin.", LLVMIntULT}, {"llvm.umax.", LLVMIntUGT}};
    LLVMValueRef callee = rh_callee(instruction);
    for (size_t i = 0; callee && i < RH_COUNT(kinds); i++)
        if (rh_name_starts(callee, kinds[i].prefix))
            return kinds[i].predicate;
    return (LLVMIntPredicate)0;
}

bool rh_is_division(LLVMOpcode opcode)
{
    return opcode == LLVMUDiv || opcode == LLVMSDiv || opcode == LLVMURem || opcode == LLVMSRem;
}

LLVMValueRef rh_converted_real(LLVMValueRef value, bool *is_signed)
{
    LLVMValueRef callee = rh_callee(value);
    *is_signed = callee && rh_name_starts(callee, "llvm.fptosi.sat.i");
    return *is_signed || (callee && rh_name_starts(callee, "llvm.fptoui.sat.i")) ? LLVMGetOperand(value, 0) : NULL;
}

static LLVMModuleRef module_of(LLVMBuilderRef builder)
{
    return LLVMGetGlobalParent(LLVMGetBasicBlockParent(LLVMGetInsertBlock(builder)));
}

LLVMValueRef rh_build_call(LLVMBuilderRef builder, const char *name, LLVMTypeRef result, LLVMValueRef *arguments,
                           unsigned count)
{
    LLVMValueRef function = LLVMGetNamedFunction(module_of(builder), name);
    if (!function) {
        LLVMTypeRef types[MAX_DECLARED_PARAMETERS];
        assert(count <= MAX_DECLARED_PARAMETERS);
        for (unsigned i = 0; i < count; i++)
            types[i] = LLVMTypeOf(arguments[i]);
        function = LLVMAddFunction(module_of(builder), name, LLVMFunctionType(result, types, count, false));
    }
    return LLVMBuildCall2(builder, LLVMGlobalGetValueType(function), function, arguments, count, "");
}

LLVMValueRef rh_build_intrinsic(LLVMBuilderRef builder, const char *name, LLVMTypeRef *types, unsigned type_count,
                                LLVMValueRef *arguments, unsigned count)
{
    unsigned id = LLVMLookupIntrinsicID(name, strlen(name));
    assert(id);
    LLVMValueRef function = LLVMGetIntrinsicDeclaration(module_of(builder), id, types, type_count);
    return LLVMBuildCall2(builder, LLVMGlobalGetValueType(function), function, arguments, count, "");
}

bool rh_has_string_attribute(LLVMValueRef function, const char *name)
{
    return LLVMGetStringAttributeAtIndex(function, LLVMAttributeFunctionIndex, name, strlen(name));
}

void rh_copy_attributes(struct rh_arena *arena, LLVMValueRef to, LLVMValueRef from, LLVMAttributeIndex index)
{
    unsigned count = LLVMGetAttributeCountAtIndex(from, index);
    LLVMAttributeRef *attributes = RH_NEW(arena, LLVMAttributeRef, count);
    LLVMGetAttributesAtIndex(from, index, attributes);
    for (unsigned i = 0; i < count; i++)
        LLVMAddAttributeAtIndex(to, index, attributes[i]);
}

void rh_move_body(struct rh_arena *arena, LLVMValueRef to, LLVMValueRef from)
{
    RH_EACH_BLOCK (block, from) {
        LLVMRemoveBasicBlockFromParent(block);
        LLVMAppendExistingBasicBlock(to, block);
    }
    rh_copy_attributes(arena, to, from, LLVMAttributeFunctionIndex);
    if (LLVMGetSubprogram(from))
        LLVMSetSubprogram(to, LLVMGetSubprogram(from));
}
