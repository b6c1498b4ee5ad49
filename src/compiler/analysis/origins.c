#include "compiler/analysis/origins.h"

#include "compiler/analysis/pointers.h"
#include "compiler/ir/map.h"

static bool is_choice(LLVMValueRef value)
{
    return LLVMIsAPHINode(value) || LLVMIsASelectInst(value);
}

static bool collect(struct rh_origins *origins, struct rh_map *seen, LLVMValueRef pointer)
{
    while (rh_opcode_of(pointer) == LLVMGetElementPtr || rh_opcode_of(pointer) == LLVMAddrSpaceCast ||
           LLVMIsAFreezeInst(pointer))
        pointer = LLVMGetOperand(pointer, 0);
    if (is_choice(pointer)) {
        bool fits = true, is_new = !rh_map_at(seen, pointer)->number++;
        for (int i = !LLVMIsAPHINode(pointer); is_new && fits && i < LLVMGetNumOperands(pointer); i++)
            fits = collect(origins, seen, LLVMGetOperand(pointer, i));
        return fits;
    }
    origins->may_be_null |= LLVMIsNull(pointer);
    bool is_known = LLVMIsNull(pointer) || LLVMIsUndef(pointer);
    for (unsigned i = 0; i < origins->count; i++)
        is_known |= origins->items[i] == pointer;
    if (is_known || origins->count == RH_MAX_ORIGINS)
        return is_known;
    origins->items[origins->count++] = pointer;
    return true;
}

struct rh_origins rh_origins_of(struct rh_arena *arena, LLVMValueRef pointer)
{
    struct rh_origins origins = {0};
    return collect(&origins, &(struct rh_map){.arena = arena}, pointer) ? origins
                                                                        : (struct rh_origins){{pointer}, 1, true};
}

LLVMValueRef rh_base_of(struct rh_arena *arena, LLVMValueRef pointer)
{
    struct rh_origins origins = rh_origins_of(arena, pointer);
    return origins.count == 1 && !origins.may_be_null ? origins.items[0] : NULL;
}

/* In order of what they rule out. */
enum kind {
    ANYWHERE,
    GLOBAL,   /* a member of a struct argument */
    ARGUMENT, /* the same, but outside what a distinct one points into */
    VARIABLE, /* in the data segment, whose address an argument may hold */
    DISTINCT, /* an argument with that fact */
    OWN,      /* a local or shared variable, or a struct argument */
};

static enum kind kind_of(const struct rh_unit *unit, LLVMValueRef origin)
{
    unsigned space = LLVMGetPointerAddressSpace(LLVMTypeOf(origin));
    if (LLVMIsAAllocaInst(origin) || LLVMIsAGlobalVariable(origin))
        return LLVMIsAAllocaInst(origin) || space == RH_SPACE_SHARED ? OWN : VARIABLE;
    if (!LLVMIsAArgument(origin) || LLVMGetParamParent(origin) != unit->kernel)
        return ANYWHERE;
    unsigned index = 0;
    while (LLVMGetParam(unit->kernel, index) != origin)
        index++;
    if (rh_attribute(unit->kernel, index + 1, "byref"))
        return OWN;
    bool is_distinct = index < RH_FACT_ARGUMENTS && unit->request->facts.distinct >> index & 1;
    return is_distinct ? DISTINCT : rh_member_at(unit, index) ? GLOBAL : ARGUMENT;
}

static bool is_dynamic_shared(LLVMValueRef origin)
{
    return LLVMIsAGlobalVariable(origin) && LLVMIsDeclaration(origin) &&
           LLVMGetPointerAddressSpace(LLVMTypeOf(origin)) == RH_SPACE_SHARED;
}

bool rh_origins_may_meet(const struct rh_unit *unit, LLVMValueRef a, LLVMValueRef b)
{
    enum kind first = kind_of(unit, a), second = kind_of(unit, b);
    enum kind least = RH_MIN(first, second), most = RH_MAX(first, second);
    if (a == b || least == ANYWHERE || (is_dynamic_shared(a) && is_dynamic_shared(b)))
        return true;
    return most == DISTINCT ? least == GLOBAL : most != OWN && least != VARIABLE;
}

struct rh_derived rh_derived_from(struct rh_arena *arena, LLVMValueRef pointer, enum rh_derivation derivation)
{
    struct rh_derived derived = {0};
    struct rh_map seen = {.arena = arena};
    rh_map_at(&seen, pointer)->number = 1;
    RH_PUSH(arena, derived.pointers, derived.pointer_count, pointer);
    for (size_t i = 0; i < derived.pointer_count; i++)
        RH_EACH_USE (use, derived.pointers[i]) {
            LLVMValueRef user = LLVMGetUser(use);
            if (!LLVMIsAGetElementPtrInst(user) && !LLVMIsAAddrSpaceCastInst(user) &&
                !(derivation == RH_BY_CHOICES_TOO && is_choice(user)))
                RH_PUSH(arena, derived.uses, derived.use_count, use);
            else if (!rh_map_at(&seen, user)->number++)
                RH_PUSH(arena, derived.pointers, derived.pointer_count, user);
        }
    for (size_t i = 1; i < derived.pointer_count; i++) {
        LLVMValueRef choice = derived.pointers[i];
        for (int j = !LLVMIsAPHINode(choice); is_choice(choice) && j < LLVMGetNumOperands(choice); j++)
            derived.is_mixed |= !rh_map_get(&seen, LLVMGetOperand(choice, j)).number;
    }
    return derived;
}

bool rh_is_address_use(LLVMUseRef use)
{
    LLVMValueRef user = LLVMGetUser(use);
    return LLVMIsALoadInst(user) || (LLVMIsAStoreInst(user) && rh_operand_number(use) == 1);
}
