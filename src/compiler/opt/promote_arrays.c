#include "compiler/opt/promote_arrays.h"

#include "compiler/analysis/affine.h"
#include "compiler/analysis/effects.h"
#include "compiler/analysis/origins.h"
#include "compiler/analysis/pointers.h"
#include "compiler/pass/pass.h"

enum { MOST_BYTES = 256, MOST_PLACES = 16, MOST_SEARCHED = 256 };

struct choice {
    LLVMValueRef access;
    unsigned count;
    struct place {
        LLVMValueRef slot;
        int64_t offset;
        int64_t key; /* by which it is chosen */
    } places[MOST_PLACES];
};

static int64_t accessed_size(const struct rh_unit *unit, LLVMValueRef access)
{
    return (int64_t)LLVMStoreSizeOfType(LLVMGetModuleDataLayout(unit->module), rh_accessed_type(access));
}

/* 0 for anything but a small local variable. */
static int64_t size_of_slot(const struct rh_unit *unit, LLVMValueRef slot)
{
    if (!LLVMIsAAllocaInst(slot) || LLVMGetOperand(slot, 0) != rh_integer(LLVMTypeOf(LLVMGetOperand(slot, 0)), 1) ||
        LLVMGetInstructionParent(slot) != LLVMGetEntryBasicBlock(unit->kernel))
        return 0;
    uint64_t size = LLVMABISizeOfType(LLVMGetModuleDataLayout(unit->module), LLVMGetAllocatedType(slot));
    return size <= MOST_BYTES ? (int64_t)size : 0;
}

static void choose(struct rh_unit *unit, const struct choice *choice, LLVMValueRef key)
{
    LLVMBuilderRef builder = unit->builder;
    LLVMValueRef access = choice->access, result = NULL;
    rh_position_before(builder, access);
    for (unsigned i = 0; i < choice->count; i++) {
        struct place place = choice->places[i];
        LLVMValueRef offset = rh_integer(LLVMTypeOf(key), place.offset);
        LLVMValueRef pointer = LLVMBuildGEP2(builder, LLVMInt8TypeInContext(unit->context), place.slot, &offset, 1, "");
        LLVMValueRef here = LLVMBuildICmp(builder, LLVMIntEQ, key, rh_integer(LLVMTypeOf(key), place.key), "");
        LLVMValueRef old = LLVMBuildLoad2(builder, rh_accessed_type(access), pointer, "");
        LLVMSetAlignment(old, 1);
        if (LLVMIsAStoreInst(access))
            LLVMSetAlignment(
                LLVMBuildStore(builder, LLVMBuildSelect(builder, here, LLVMGetOperand(access, 0), old, ""), pointer),
                1);
        else
            result = result ? LLVMBuildSelect(builder, here, old, result, "") : old;
    }
    rh_replace(access, result);
}

static bool merges(LLVMValueRef pointer)
{
    return LLVMIsAPHINode(pointer) || LLVMIsASelectInst(pointer);
}

/* Follows phis and selects back to fixed places, and notes the key of each. The access is `shift` bytes further on. */
static bool find_merged(struct rh_unit *unit, struct choice *choice, struct rh_map *keys, LLVMValueRef pointer,
                        int64_t shift)
{
    if (rh_map_get(keys, pointer).pointer)
        return true;
    if (merges(pointer)) {
        bool found = keys->count < MOST_SEARCHED;
        rh_map_at(keys, pointer)->pointer = pointer;
        for (int i = !LLVMIsAPHINode(pointer); found && i < LLVMGetNumOperands(pointer); i++)
            found = find_merged(unit, choice, keys, LLVMGetOperand(pointer, i), shift);
        return found;
    }
    int64_t offset;
    LLVMValueRef slot = rh_constant_root(LLVMGetModuleDataLayout(unit->module), pointer, &offset);
    if (choice->count == MOST_PLACES || offset + shift < 0 ||
        offset + shift + accessed_size(unit, choice->access) > size_of_slot(unit, slot))
        return false;
    rh_map_at(keys, pointer)->pointer = rh_integer(LLVMInt32TypeInContext(unit->context), choice->count);
    choice->places[choice->count] = (struct place){slot, offset + shift, choice->count};
    choice->count++;
    return true;
}

/* Merges keys as the pointers are merged. One that has no key yet stands for itself in `keys`. */
static LLVMValueRef merge_keys(struct rh_unit *unit, struct rh_map *keys, LLVMValueRef pointer)
{
    LLVMValueRef key = rh_map_get(keys, pointer).pointer;
    if (key != pointer)
        return key;
    if (LLVMIsASelectInst(pointer)) {
        LLVMValueRef a = merge_keys(unit, keys, LLVMGetOperand(pointer, 1)),
                     b = merge_keys(unit, keys, LLVMGetOperand(pointer, 2));
        rh_position_before(unit->builder, pointer);
        return rh_map_at(keys, pointer)->pointer = LLVMBuildSelect(unit->builder, LLVMGetOperand(pointer, 0), a, b, "");
    }
    rh_position_before(unit->builder, pointer);
    key = rh_map_at(keys, pointer)->pointer = LLVMBuildPhi(unit->builder, LLVMInt32TypeInContext(unit->context), "");
    for (unsigned i = 0; i < LLVMCountIncoming(pointer); i++)
        LLVMAddIncoming(key, &(LLVMValueRef){merge_keys(unit, keys, LLVMGetIncomingValue(pointer, i))},
                        &(LLVMBasicBlockRef){LLVMGetIncomingBlock(pointer, i)}, 1);
    return key;
}

/* An insertion that has been unrolled ends in a store through one of several pointers. */
static bool resolve_merged(struct rh_unit *unit, LLVMValueRef access)
{
    int64_t shift;
    LLVMValueRef pointer = rh_constant_root(LLVMGetModuleDataLayout(unit->module), rh_accessed_pointer(access), &shift);
    struct choice choice = {.access = access};
    struct rh_map keys = {.arena = &unit->arena};
    if (!merges(pointer) || !find_merged(unit, &choice, &keys, pointer, shift) || !choice.count)
        return false;
    choose(unit, &choice, merge_keys(unit, &keys, pointer));
    return true;
}

/* What all the terms are multiples of. A sum that might wrap keeps only the powers of two. */
static int64_t common_factor(const struct rh_affine *address)
{
    uint64_t divisor = 0;
    bool might_wrap = false;
    for (unsigned i = 0; i < address->count; i++) {
        struct rh_addend term = address->addends[i];
        uint64_t other = (uint64_t)RH_MAX(term.factor, -term.factor);
        might_wrap |= LLVMGetIntTypeWidth(LLVMTypeOf(term.value)) > 32 || other > MOST_BYTES;
        while (other) {
            uint64_t rest = divisor % other;
            divisor = other;
            other = rest;
        }
    }
    return (int64_t)RH_MIN(might_wrap ? divisor & -divisor : divisor, (uint64_t)INT32_MAX + 1);
}

static bool find_places(struct rh_unit *unit, struct choice *choice, const struct rh_affine *address)
{
    int64_t size = accessed_size(unit, choice->access), stride = common_factor(address), first = address->constant;
    int64_t alignment = RH_MIN(LLVMGetAlignment(choice->access), LLVMGetAlignment(address->root));
    if (stride < alignment) {
        stride = alignment;
        first = 0;
    }
    for (int64_t at = (first % stride + stride) % stride; at + size <= size_of_slot(unit, address->root);
         at += stride) {
        if (choice->count == MOST_PLACES)
            return false;
        choice->places[choice->count++] = (struct place){address->root, at, at};
    }
    return choice->count && stride >= size;
}

struct choices {
    struct choice *items;
    size_t count;
};

/* Returns false if some use would keep the array in memory all the same. */
static bool find_indexed(struct rh_unit *unit, struct choices *choices, LLVMValueRef array)
{
    struct rh_derived derived = rh_derived_from(&unit->arena, array, RH_BY_OFFSETS);
    bool fits = true;
    for (LLVMUseRef *use = derived.uses; fits && use < derived.uses + derived.use_count; use++) {
        LLVMValueRef user = LLVMGetUser(*use);
        struct rh_affine address;
        rh_affine_address(&(struct rh_affine_rules){.unit = unit}, LLVMGetUsedValue(*use), &address);
        if (address.overflows || !rh_is_address_use(*use) || !rh_is_plain_access(user)) {
            fits = !address.overflows && !address.count && (LLVMIsAMemIntrinsic(user) || rh_is_lifetime_mark(user));
        } else if (address.count) {
            RH_PUSH(&unit->arena, choices->items, choices->count, (struct choice){.access = user});
            fits = find_places(unit, &choices->items[choices->count - 1], &address);
        }
    }
    return fits;
}

/* A guess at whether threads differ in a value: it comes from memory, their position, or a choice among constants. */
static bool may_vary(struct rh_map *seen, LLVMValueRef value)
{
    if (!LLVMIsAInstruction(value) || LLVMIsAAllocaInst(value) || seen->count > MOST_SEARCHED ||
        rh_map_at(seen, value)->number++)
        return false;
    if (LLVMIsALoadInst(value) || (LLVMIsACallInst(value) && !LLVMGetNumArgOperands(value)))
        return true;
    int constants = 0;
    for (int i = 0; i < LLVMGetNumOperands(value); i++) {
        constants += LLVMIsAConstant(LLVMGetOperand(value, i)) != NULL;
        if (may_vary(seen, LLVMGetOperand(value, i)))
            return true;
    }
    return LLVMIsAPHINode(value) && constants > 1;
}

/* Where all threads take the same element, memory is faster than selects. */
static bool mostly_vary(struct rh_unit *unit, const struct choices *choices)
{
    size_t varying = 0;
    for (size_t i = 0; i < choices->count; i++)
        varying += may_vary(&(struct rh_map){.arena = &unit->arena}, rh_accessed_pointer(choices->items[i].access));
    return 3 * varying >= choices->count;
}

static bool resolve_indexed(struct rh_unit *unit, LLVMValueRef slot)
{
    struct choices choices = {0};
    if (!size_of_slot(unit, slot) || !find_indexed(unit, &choices, slot) || !mostly_vary(unit, &choices))
        return false;
    for (size_t i = 0; i < choices.count; i++) {
        LLVMValueRef access = choices.items[i].access, offset = LLVMConstNull(LLVMInt32TypeInContext(unit->context));
        rh_position_before(unit->builder, access);
        for (LLVMValueRef step = rh_accessed_pointer(access); step != slot; step = LLVMGetOperand(step, 0))
            offset = LLVMIsAGetElementPtrInst(step) ? rh_add_gep_offset(unit, offset, step) : offset;
        choose(unit, &choices.items[i], offset);
    }
    return choices.count;
}

void rh_promote_arrays(struct rh_unit *unit)
{
    bool changed = false;
    RH_EACH_BLOCK (block, unit->kernel)
        RH_EACH_INSTRUCTION (instruction, block)
            changed |= rh_is_plain_access(instruction) && resolve_merged(unit, instruction);
    if (changed)
        rh_pass_tidy(unit);
    changed = false;
    LLVMBasicBlockRef entry = LLVMGetEntryBasicBlock(unit->kernel);
    for (LLVMValueRef slot = LLVMGetFirstInstruction(entry); slot; slot = LLVMGetNextInstruction(slot))
        changed |= resolve_indexed(unit, slot);
    if (changed)
        rh_pass_tidy(unit);
}
