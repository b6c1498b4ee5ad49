/* Clang fills a local such as `int *sides[] = {front, back}` by a copy from a constant, even if those are shared
 * variables, whose addresses differ from block to block. Such addresses leave the constant, and are stored after each
 * copy. */
#include <llvm-c/Target.h>

#include "compiler/ir/compound.h"
#include "compiler/ir/types.h"
#include "compiler/pack/steps.h"

struct address {
    LLVMValueRef value;
    uint64_t offset;
};

struct search {
    struct rh_unit *unit;
    struct address *addresses;
    size_t count;
};

static bool names_shared(LLVMValueRef constant)
{
    if (LLVMIsAGlobalValue(constant))
        return LLVMGetPointerAddressSpace(LLVMTypeOf(constant)) == RH_SPACE_SHARED;
    for (int i = 0; i < LLVMGetNumOperands(constant); i++)
        if (names_shared(LLVMGetOperand(constant, i)))
            return true;
    return false;
}

/* Returns the constant with zeros in their place. */
static LLVMValueRef take_addresses(struct search *search, LLVMValueRef constant, uint64_t offset)
{
    LLVMTargetDataRef layout = LLVMGetModuleDataLayout(search->unit->module);
    LLVMTypeRef type = LLVMTypeOf(constant);
    if (!names_shared(constant))
        return constant;
    if (!LLVMIsAConstantStruct(constant) && !LLVMIsAConstantArray(constant)) {
        RH_PUSH(&search->unit->arena, search->addresses, search->count, ((struct address){constant, offset}));
        return LLVMConstNull(type);
    }
    LLVMValueRef *members = RH_NEW(&search->unit->arena, LLVMValueRef, rh_member_count(type));
    for (unsigned i = 0; i < rh_member_count(type); i++) {
        uint64_t inner = LLVMIsAConstantStruct(constant) ? LLVMOffsetOfElement(layout, type, i)
                                                         : i * LLVMABISizeOfType(layout, LLVMGetElementType(type));
        members[i] = take_addresses(search, LLVMGetOperand(constant, i), offset + inner);
    }
    return rh_constant_compound(type, members);
}

static uint64_t size_of(const struct rh_unit *unit, LLVMValueRef variable)
{
    return LLVMABISizeOfType(LLVMGetModuleDataLayout(unit->module), LLVMGlobalGetValueType(variable));
}

static bool is_generic(LLVMValueRef pointer)
{
    return LLVMGetTypeKind(LLVMTypeOf(pointer)) == LLVMPointerTypeKind &&
           !LLVMGetPointerAddressSpace(LLVMTypeOf(pointer));
}

/* Whether a copy can stand in for the variable in this use of it, or of a pointer into it. */
static bool can_be_local(const struct rh_unit *unit, LLVMValueRef variable, LLVMValueRef pointer, LLVMValueRef user)
{
    if (LLVMIsAConstantExpr(user)) {
        RH_EACH_USE (use, user)
            if (!can_be_local(unit, variable, user, LLVMGetUser(use)))
                return false;
        return rh_opcode_of(user) == LLVMAddrSpaceCast || rh_opcode_of(user) == LLVMGetElementPtr;
    }
    if (pointer != variable)
        return LLVMIsAInstruction(user) && is_generic(pointer);
    LLVMValueRef length = LLVMIsAMemCpyInst(user) ? LLVMGetOperand(user, 2) : NULL;
    return LLVMIsAConstantInt(length) && LLVMConstIntGetZExtValue(length) == size_of(unit, variable);
}

/* A `static` variable's address may outlive the function, and clang does not call it unnamed. */
static bool is_value_of_local(const struct rh_unit *unit, LLVMValueRef variable)
{
    if (!LLVMGetInitializer(variable) || !LLVMIsGlobalConstant(variable) ||
        LLVMGetLinkage(variable) != LLVMInternalLinkage || LLVMGetUnnamedAddress(variable) != LLVMGlobalUnnamedAddr ||
        !names_shared(LLVMGetInitializer(variable)))
        return false;
    RH_EACH_USE (use, variable)
        if (!can_be_local(unit, variable, variable, LLVMGetUser(use)))
            return false;
    return true;
}

/* The generic pointer to the same place in a new copy. */
static LLVMValueRef build_in_copy(const struct rh_unit *unit, LLVMValueRef pointer)
{
    LLVMBuilderRef builder = unit->builder;
    if (LLVMIsAGlobalVariable(pointer)) {
        unsigned alignment = LLVMGetAlignment(pointer);
        LLVMValueRef copy = LLVMBuildAlloca(builder, LLVMGlobalGetValueType(pointer), "");
        LLVMSetAlignment(copy, alignment);
        copy = LLVMBuildPointerCast(builder, copy, LLVMPointerTypeInContext(unit->context, 0), "");
        LLVMBuildMemCpy(builder, copy, alignment, pointer, alignment,
                        LLVMConstInt(LLVMInt64TypeInContext(unit->context), size_of(unit, pointer), false));
        return copy;
    }
    LLVMValueRef base = build_in_copy(unit, LLVMGetOperand(pointer, 0));
    if (rh_opcode_of(pointer) == LLVMAddrSpaceCast)
        return base;
    unsigned count = LLVMGetNumOperands(pointer) - 1;
    LLVMValueRef indices[count + 1];
    for (unsigned i = 0; i < count; i++)
        indices[i] = LLVMGetOperand(pointer, i + 1);
    return LLVMBuildGEP2(builder, LLVMGetGEPSourceElementType(pointer), base, indices, count, "");
}

/* A constexpr local is also read where it lies, as by a lambda that does not capture it. */
static void use_copies(const struct rh_unit *unit, LLVMValueRef pointer)
{
    RH_EACH_USE (use, pointer) {
        LLVMValueRef user = LLVMGetUser(use);
        if (LLVMIsAConstantExpr(user)) {
            use_copies(unit, user);
        } else if (LLVMIsAConstantExpr(pointer)) {
            rh_position_before(unit->builder, LLVMGetFirstInstruction(LLVMGetEntryBasicBlock(rh_function_of(user))));
            LLVMSetOperand(user, rh_operand_number(use), build_in_copy(unit, pointer));
        }
    }
}

static void store_after(const struct search *search, LLVMValueRef copy)
{
    const struct rh_unit *unit = search->unit;
    rh_position_before(unit->builder, LLVMGetNextInstruction(copy));
    for (const struct address *address = search->addresses; address < search->addresses + search->count; address++) {
        LLVMValueRef offset = LLVMConstInt(LLVMInt64TypeInContext(unit->context), address->offset, false);
        LLVMValueRef place =
            LLVMBuildGEP2(unit->builder, LLVMInt8TypeInContext(unit->context), LLVMGetOperand(copy, 0), &offset, 1, "");
        LLVMSetAlignment(LLVMBuildStore(unit->builder, address->value, place), 1); /* the struct may be packed */
    }
}

void rh_pack_store_shared_addresses(struct rh_unit *unit)
{
    RH_EACH_GLOBAL (variable, unit->module) {
        if (!is_value_of_local(unit, variable))
            continue;
        struct search search = {.unit = unit};
        LLVMSetInitializer(variable, take_addresses(&search, LLVMGetInitializer(variable), 0));
        use_copies(unit, variable);
        RH_EACH_USE (use, variable)
            if (LLVMIsAInstruction(LLVMGetUser(use)))
                store_after(&search, LLVMGetUser(use));
    }
}
