/* A long double has the host's format in memory and among a kernel's arguments, and is a double everywhere else. The
 * other type that no target has, clang's for one of AMD's buffers, becomes a vector of words in the same walk.
 *
 * LLVM-C cannot change a value's type, so each instruction is built anew. Meanwhile a stand-in of the old type serves
 * the uses of each new value, and one of the new type serves a new instruction whose operand is not yet rebuilt. */
#include <llvm-c/DebugInfo.h>
#include <string.h>

#include "compiler/analysis/effects.h"
#include "compiler/analysis/origins.h"
#include "compiler/dialect/builtins.h"
#include "compiler/ir/compound.h"
#include "compiler/ir/types.h"
#include "compiler/opt/split_accesses.h"
#include "compiler/prepare/passes.h"

struct lowering {
    struct rh_unit *unit;
    struct rh_retyping types;
    struct rh_map functions;          /* from the old to the new */
    LLVMValueRef *results, *operands; /* the two kinds of stand-in */
    size_t result_count, operand_count;
};

static bool is_long_double(LLVMTypeRef type)
{
    return LLVMGetTypeKind(type) == LLVMX86_FP80TypeKind;
}

static LLVMTypeRef lower_number(LLVMTypeRef type)
{
    if (rh_is_buffer(type))
        return LLVMVectorType(LLVMInt32TypeInContext(LLVMGetTypeContext(type)), 4);
    return is_long_double(type) ? LLVMDoubleTypeInContext(LLVMGetTypeContext(type)) : type;
}

static bool changes(struct lowering *lowering, LLVMValueRef value)
{
    return rh_retype(&lowering->types, LLVMTypeOf(value)) != LLVMTypeOf(value);
}

/* Stand-ins */

static LLVMValueRef build_stand_in(struct rh_unit *unit, LLVMTypeRef type, LLVMValueRef value)
{
    LLVMValueRef nothing = LLVMGetPoison(LLVMPointerTypeInContext(unit->context, 0));
    return LLVMBuildCall2(unit->builder, LLVMFunctionType(type, RH_TYPES(LLVMTypeOf(value)), false), nothing,
                          RH_VALUES(value), "");
}

static LLVMValueRef lower_constant(struct lowering *lowering, LLVMValueRef constant)
{
    LLVMTypeRef type = rh_retype(&lowering->types, LLVMTypeOf(constant));
    if (rh_is_buffer(LLVMTypeOf(constant)))
        return LLVMConstNull(type);
    if (!rh_is_compound(type))
        return LLVMBuildFPCast(lowering->unit->builder, constant, type, "");
    LLVMValueRef *members = RH_NEW(&lowering->unit->arena, LLVMValueRef, rh_member_count(type));
    for (unsigned i = 0; i < rh_member_count(type); i++) {
        members[i] = LLVMGetAggregateElement(constant, i);
        if (changes(lowering, members[i]))
            members[i] = lower_constant(lowering, members[i]);
    }
    return rh_constant_compound(type, members);
}

static LLVMValueRef lowered(struct lowering *lowering, LLVMValueRef value)
{
    if (!changes(lowering, value))
        return value;
    if (LLVMIsAConstant(value))
        return lower_constant(lowering, value);
    value = build_stand_in(lowering->unit, rh_retype(&lowering->types, LLVMTypeOf(value)), value);
    RH_PUSH(&lowering->unit->arena, lowering->operands, lowering->operand_count, value);
    return value;
}

static void give_uses(struct lowering *lowering, LLVMValueRef old, LLVMValueRef value)
{
    if (!LLVMGetFirstUse(old))
        return;
    if (changes(lowering, old)) {
        value = build_stand_in(lowering->unit, LLVMTypeOf(old), value);
        RH_PUSH(&lowering->unit->arena, lowering->results, lowering->result_count, value);
    }
    LLVMReplaceAllUsesWith(old, value);
}

static void remove_stand_ins(struct lowering *lowering)
{
    for (size_t i = 0; i < lowering->operand_count; i++)
        rh_replace(lowering->operands[i], LLVMGetOperand(LLVMGetOperand(lowering->operands[i], 0), 0));
    for (size_t i = 0; i < lowering->result_count; i++)
        rh_replace(lowering->results[i], LLVMGetPoison(LLVMTypeOf(lowering->results[i])));
}

/* The host's format */

static LLVMTypeRef bits_type(struct rh_unit *unit)
{
    return LLVMInt128TypeInContext(unit->context);
}

static LLVMValueRef decode(struct rh_unit *unit, LLVMValueRef bits)
{
    bits = LLVMBuildZExtOrBitCast(unit->builder, bits, bits_type(unit), "");
    return rh_build_call(unit->builder, "__rh_from_long_double", LLVMDoubleTypeInContext(unit->context),
                         RH_VALUES(bits));
}

static LLVMValueRef encode(struct rh_unit *unit, LLVMValueRef value)
{
    return rh_build_call(unit->builder, "__rh_to_long_double", bits_type(unit), RH_VALUES(value));
}

static bool is_only_accessed_whole(struct rh_arena *arena, LLVMValueRef slot)
{
    struct rh_derived derived = rh_derived_from(arena, slot, RH_BY_OFFSETS);
    bool is_whole = true;
    for (size_t i = 0; i < derived.pointer_count; i++)
        is_whole &= !LLVMIsAGetElementPtrInst(derived.pointers[i]);
    for (size_t i = 0; i < derived.use_count; i++) {
        LLVMValueRef user = LLVMGetUser(derived.uses[i]);
        is_whole &=
            rh_is_address_use(derived.uses[i]) ? is_long_double(rh_accessed_type(user)) : rh_is_lifetime_mark(user);
    }
    return is_whole;
}

/* A local variable whose bytes nobody sees, not even a debugger, can hold a double. */
static void find_plain_slots(struct rh_map *plain, LLVMValueRef function)
{
    if (LLVMIsDeclaration(function) || LLVMGetSubprogram(function))
        return;
    RH_EACH_INSTRUCTION (slot, LLVMGetEntryBasicBlock(function))
        if (LLVMIsAAllocaInst(slot) && is_only_accessed_whole(plain->arena, slot))
            rh_map_at(plain, slot)->number = true;
}

static LLVMValueRef lower_access(struct lowering *lowering, LLVMValueRef old, bool is_plain)
{
    struct rh_unit *unit = lowering->unit;
    LLVMValueRef pointer = rh_accessed_pointer(old), access;
    is_plain |= rh_is_buffer(rh_accessed_type(old));
    if (LLVMIsAStoreInst(old)) {
        LLVMValueRef value = lowered(lowering, LLVMGetOperand(old, 0));
        access = LLVMBuildStore(unit->builder, is_plain ? value : encode(unit, value), pointer);
    } else {
        access = LLVMBuildLoad2(unit->builder, is_plain ? lower_number(LLVMTypeOf(old)) : bits_type(unit), pointer, "");
    }
    rh_access_like(access, old, LLVMGetAlignment(old));
    LLVMSetVolatile(access, LLVMGetVolatile(old));
    LLVMSetOrdering(access, LLVMGetOrdering(old));
    return is_plain || LLVMIsAStoreInst(old) ? access : decode(unit, access);
}

/* Functions */

/* Returns NULL if it takes and gives no long double. */
static LLVMValueRef declare(struct lowering *lowering, LLVMValueRef old)
{
    struct rh_unit *unit = lowering->unit;
    LLVMTypeRef type = LLVMGlobalGetValueType(old);
    LLVMTypeRef *parameters = RH_NEW(&unit->arena, LLVMTypeRef, LLVMCountParamTypes(type));
    LLVMGetParamTypes(type, parameters);
    for (unsigned i = 0; i < LLVMCountParamTypes(type); i++)
        parameters[i] = old == unit->kernel && is_long_double(parameters[i])
                            ? bits_type(unit)
                            : rh_retype(&lowering->types, parameters[i]);
    LLVMTypeRef new_type = LLVMFunctionType(rh_retype(&lowering->types, LLVMGetReturnType(type)), parameters,
                                            LLVMCountParamTypes(type), LLVMIsFunctionVarArg(type));
    if (new_type == type)
        return NULL;

    char *name = RH_NEW(&unit->arena, char, strlen(rh_name(old)) + 1);
    stpcpy(name, rh_name(old));
    LLVMSetValueName2(old, "", 0);
    if (!strncmp(name, "llvm.", strlen("llvm.")))
        for (char *suffix = name; (suffix = strstr(suffix, ".f80"));)
            suffix[2] = '6', suffix[3] = '4';
    rh_rename_for_buffer_words(name);
    LLVMValueRef function = LLVMGetNamedFunction(unit->module, name);
    return function ? function : LLVMAddFunction(unit->module, name, new_type);
}

static void move_body(struct lowering *lowering, LLVMValueRef function, LLVMValueRef old)
{
    struct rh_unit *unit = lowering->unit;
    rh_move_body(&unit->arena, function, old);
    LLVMSetLinkage(function, LLVMGetLinkage(old));
    rh_position_before(unit->builder, LLVMGetFirstInstruction(LLVMGetEntryBasicBlock(function)));
    for (unsigned i = 0; i < LLVMCountParams(old); i++) {
        LLVMValueRef value = LLVMGetParam(function, i);
        rh_copy_attributes(&unit->arena, function, old, i + 1);
        if (is_long_double(LLVMTypeOf(LLVMGetParam(old, i))) && old == unit->kernel) {
            rh_remove_attribute(function, i + 1, "nofpclass");
            value = decode(unit, value);
        }
        give_uses(lowering, LLVMGetParam(old, i), value);
    }
    if (old == unit->kernel)
        unit->kernel = function;
}

static LLVMValueRef lower_call(struct lowering *lowering, LLVMValueRef old, LLVMValueRef *arguments)
{
    LLVMValueRef callee = rh_map_get(&lowering->functions, rh_callee(old)).pointer;
    callee = callee ? callee : rh_callee(old);
    return LLVMBuildCall2(lowering->unit->builder, LLVMGlobalGetValueType(callee), callee, arguments,
                          LLVMGetNumArgOperands(old), "");
}

/* Other instructions */

static LLVMValueRef lower_phi(struct lowering *lowering, LLVMValueRef old, LLVMTypeRef type)
{
    LLVMBuilderRef builder = lowering->unit->builder;
    LLVMValueRef phi = LLVMBuildPhi(builder, type, "");
    for (unsigned i = 0; i < LLVMCountIncoming(old); i++) {
        LLVMValueRef value = lowered(lowering, LLVMGetIncomingValue(old, i));
        LLVMAddIncoming(phi, &value, &(LLVMBasicBlockRef){LLVMGetIncomingBlock(old, i)}, 1);
    }
    return phi;
}

/* Returns NULL for what it does not know. */
static LLVMValueRef rebuild(struct lowering *lowering, LLVMValueRef old)
{
    struct rh_unit *unit = lowering->unit;
    LLVMBuilderRef builder = unit->builder;
    LLVMTypeRef type = rh_retype(&lowering->types, LLVMTypeOf(old));
    LLVMOpcode opcode = LLVMGetInstructionOpcode(old);
    if (opcode == LLVMPHI)
        return lower_phi(lowering, old, type);
    LLVMValueRef *in = RH_NEW(&unit->arena, LLVMValueRef, LLVMGetNumOperands(old));
    for (int i = 0; i < LLVMGetNumOperands(old); i++)
        in[i] = lowered(lowering, LLVMGetOperand(old, i));
    switch (opcode) {
    case LLVMCall:
        return rh_callee(old) ? lower_call(lowering, old, in) : NULL;
    case LLVMRet:
        return LLVMBuildRet(builder, *in);
    case LLVMFNeg:
        return LLVMBuildFNeg(builder, *in, "");
    case LLVMFreeze:
        return LLVMBuildFreeze(builder, *in, "");
    case LLVMFCmp:
        return LLVMBuildFCmp(builder, LLVMGetFCmpPredicate(old), in[0], in[1], "");
    case LLVMSelect:
        return LLVMBuildSelect(builder, in[0], in[1], in[2], "");
    case LLVMFPExt:
    case LLVMFPTrunc:
        return LLVMBuildFPCast(builder, *in, type, "");
    case LLVMBitCast:
        return changes(lowering, old) ? decode(unit, *in) : LLVMBuildTrunc(builder, encode(unit, *in), type, "");
    case LLVMExtractValue:
        for (unsigned i = 0; i < LLVMGetNumIndices(old); i++)
            *in = LLVMBuildExtractValue(builder, *in, LLVMGetIndices(old)[i], "");
        return *in;
    case LLVMInsertValue:
        return LLVMGetNumIndices(old) == 1 ? LLVMBuildInsertValue(builder, in[0], in[1], *LLVMGetIndices(old), "")
                                           : NULL;
    default:
        return LLVMIsABinaryOperator(old) ? LLVMBuildBinOp(builder, opcode, in[0], in[1], "")
               : LLVMIsACastInst(old)     ? LLVMBuildCast(builder, opcode, *in, type, "")
                                          : NULL;
    }
}

static bool involves_long_double(struct lowering *lowering, LLVMValueRef instruction)
{
    bool found = changes(lowering, instruction);
    for (int i = 0; i < LLVMGetNumOperands(instruction); i++)
        found |= changes(lowering, LLVMGetOperand(instruction, i));
    return found;
}

bool rh_lower_long_double(struct rh_unit *unit)
{
    struct lowering lowering = {unit, {lower_number, {.arena = &unit->arena}}, .functions.arena = &unit->arena};
    struct rh_map plain = {.arena = &unit->arena};
    LLVMValueRef *pending = NULL;
    size_t count = 0;
    RH_EACH (LLVMValueRef, old, LLVMGetLastFunction(unit->module), LLVMGetPreviousFunction) {
        size_t before = count;
        RH_EACH_BLOCK (block, old)
            RH_EACH_INSTRUCTION (instruction, block)
                if (involves_long_double(&lowering, instruction))
                    RH_PUSH(&unit->arena, pending, count, instruction);
        if (count > before)
            find_plain_slots(&plain, old);
        LLVMValueRef function = declare(&lowering, old);
        rh_map_at(&lowering.functions, old)->pointer = function;
        if (function && !LLVMIsDeclaration(old))
            move_body(&lowering, function, old);
    }
    for (LLVMValueRef *old = pending; old < pending + count; old++) {
        rh_position_before(unit->builder, *old);
        LLVMValueRef value =
            LLVMIsALoadInst(*old) || LLVMIsAStoreInst(*old)
                ? lower_access(&lowering, *old, rh_map_get(&plain, rh_root_of(rh_accessed_pointer(*old))).number)
                : rebuild(&lowering, *old);
        if (!value)
            return rh_unit_refuse(unit, *old, "this operation on a long double");
        give_uses(&lowering, *old, value);
        LLVMInstructionEraseFromParent(*old);
    }
    remove_stand_ins(&lowering);
    RH_EACH_FUNCTION (old, unit->module)
        if (rh_map_get(&lowering.functions, old).pointer)
            LLVMDeleteFunction(old);
    return true;
}
