/* Finds the values that may have unwritten bits. Only those get shadows.
 *
 * A load from shared or global memory is one of them, unless its value is sure to be used. It is then judged where it
 * stands, which costs nothing more. */
#include "compiler/analysis/effects.h"
#include "compiler/analysis/origins.h"
#include "compiler/instrument/locals.h"
#include "compiler/ir/compound.h"
#include "compiler/ir/ops.h"

struct search {
    struct rh_locals *locals;
    struct rh_routine_facts *routine;
    bool changed;
};

enum rh_taint rh_taint_of(const struct rh_locals *locals, LLVMValueRef value)
{
    return (enum rh_taint)rh_map_get(&locals->taints, value).number;
}

static bool is_by_reference(const struct rh_locals *locals, LLVMValueRef base)
{
    return LLVMIsAArgument(base) && LLVMGetParamParent(base) == locals->unit->kernel &&
           LLVMGetPointerAddressSpace(LLVMTypeOf(base)) == RH_SPACE_CONSTANT;
}

static bool is_variable(LLVMValueRef base)
{
    return LLVMIsAGlobalVariable(base) && LLVMGetPointerAddressSpace(LLVMTypeOf(base)) != RH_SPACE_SHARED;
}

bool rh_is_always_written(struct rh_locals *locals, LLVMValueRef pointer)
{
    LLVMValueRef base = rh_base_of(&locals->unit->arena, pointer);
    return is_variable(base) || is_by_reference(locals, base);
}

/* The host cannot give the address of shared or local memory. */
static bool is_global(struct rh_locals *locals, LLVMValueRef pointer)
{
    struct rh_origins origins = rh_origins_of(&locals->unit->arena, pointer);
    for (unsigned i = 0; i < origins.count; i++) {
        LLVMValueRef origin = origins.items[i];
        if (LLVMIsALoadInst(origin) && is_by_reference(locals, rh_root_of(LLVMGetOperand(origin, 0))))
            continue;
        if (!is_variable(origin) && !(LLVMIsAArgument(origin) && LLVMGetParamParent(origin) == locals->unit->kernel))
            return false;
    }
    return true;
}

bool rh_may_copy_global(struct rh_locals *locals, LLVMValueRef store)
{
    if (!LLVMIsAStoreInst(store) || rh_role_of_store(store) != RH_ROLE_VALUE ||
        !LLVMIsALoadInst(LLVMGetOperand(store, 0)))
        return false;
    LLVMValueRef base = rh_base_of(&locals->unit->arena, LLVMGetOperand(LLVMGetOperand(store, 0), 0));
    return !LLVMIsAAllocaInst(base) && !LLVMIsAGlobalVariable(base);
}

/* `std::max` returns one of two references, and a conversion may look its bits up in a table. */
bool rh_only_looks_up(struct rh_locals *locals, LLVMValueRef pointer)
{
    LLVMValueRef root = pointer;
    while (LLVMIsAAddrSpaceCastInst(root) ||
           (LLVMIsAGetElementPtrInst(root) && rh_taint_of(locals, LLVMGetOperand(root, 0))))
        root = LLVMGetOperand(root, 0);
    return LLVMIsAPHINode(root) || LLVMIsASelectInst(root) || is_variable(rh_base_of(&locals->unit->arena, pointer));
}

bool rh_is_computation(struct rh_locals *locals, LLVMValueRef call)
{
    LLVMValueRef callee = rh_callee(call);
    enum rh_op op = rh_op_of_call(call);
    if (!callee || LLVMGetTypeKind(LLVMTypeOf(call)) == LLVMVoidTypeKind)
        return false;
    if (op || rh_routine_of(locals, callee))
        return op ? rh_op_effect(op) == RH_EFFECT_NONE : rh_is_pure(callee);
    return !rh_name_starts(callee, "rh_services_"); /* the others are intrinsics and maths */
}

/* Whether any unwritten bit of an operand spoils the whole result. */
static bool is_strict(struct rh_locals *locals, LLVMValueRef instruction)
{
    if (rh_is_compound(LLVMTypeOf(instruction)))
        return false;
    switch (LLVMGetInstructionOpcode(instruction)) {
    case LLVMAdd:
    case LLVMSub:
    case LLVMMul:
    case LLVMUDiv:
    case LLVMSDiv:
    case LLVMURem:
    case LLVMSRem:
    case LLVMFNeg:
    case LLVMFAdd:
    case LLVMFSub:
    case LLVMFMul:
    case LLVMFDiv:
    case LLVMFRem:
    case LLVMFPToSI:
    case LLVMFPToUI:
    case LLVMSIToFP:
    case LLVMUIToFP:
    case LLVMFPExt:
    case LLVMFPTrunc:
    case LLVMICmp:
    case LLVMFCmp:
    case LLVMGetElementPtr:
    case LLVMAddrSpaceCast:
        return true;
    case LLVMCall:
        return rh_is_computation(locals, instruction) && !rh_moves_bits(instruction);
    default:
        return false;
    }
}

bool rh_moves_bits(LLVMValueRef call)
{
    LLVMValueRef callee = rh_callee(call);
    return callee && (rh_name_starts(callee, "llvm.bswap.") || rh_name_starts(callee, "llvm.bitreverse.") ||
                      rh_name_starts(callee, "llvm.fsh"));
}

/* A product of integers does not depend on one factor if the other is zero. */
static bool always_spoils(struct rh_locals *locals, LLVMValueRef user)
{
    if (LLVMGetInstructionOpcode(user) == LLVMMul)
        return LLVMIsAConstant(LLVMGetOperand(user, 0)) || LLVMIsAConstant(LLVMGetOperand(user, 1));
    return LLVMIsASExtInst(user) || LLVMIsAZExtInst(user) || is_strict(locals, user);
}

static enum rh_check_need need_of_use(struct search *search, LLVMUseRef use, struct rh_map *needs)
{
    struct rh_locals *locals = search->locals;
    LLVMValueRef user = LLVMGetUser(use), value = LLVMGetUsedValue(use), pointer = rh_accessed_pointer(user);
    if (pointer == value)
        return LLVMIsALoadInst(user) && is_variable(rh_base_of(&locals->unit->arena, pointer)) ? RH_NEEDS_NONE
                                                                                               : RH_NEEDS_ALL;
    if (LLVMIsAStoreInst(user)) {
        enum rh_check_role role =
            is_global(locals, pointer) && !rh_may_copy_global(locals, user) ? rh_role_of_store(user) : RH_ROLE_PIECE;
        return role == RH_ROLE_RESULT ? RH_NEEDS_ALL : role == RH_ROLE_VALUE ? RH_NEEDS_SOME : RH_NEEDS_NONE;
    }
    if (rh_condition_of(user))
        return rh_choice_at(locals, search->routine, user) || rh_second_test_of(user) >= 0 ? RH_NEEDS_NONE
                                                                                           : RH_NEEDS_ALL;
    enum rh_check_need need = (enum rh_check_need)rh_map_get(needs, user).number;
    if (!need || !always_spoils(locals, user))
        return RH_NEEDS_NONE;
    return need == RH_NEEDS_ALL || is_strict(locals, user) ? RH_NEEDS_ALL : RH_NEEDS_NONE;
}

/* Whether the one block is sure to come after the other, in the same trip. */
static bool follows(const struct rh_basic_block *later, const struct rh_basic_block *block)
{
    while (later && block->index < later->index && block->successors.count == 1 &&
           block->successors.items[0]->predecessors.count == 1)
        block = block->successors.items[0];
    return block == later;
}

static void judge_load(struct search *search, LLVMValueRef load, enum rh_check_need need)
{
    struct rh_locals *locals = search->locals;
    LLVMValueRef pointer = LLVMGetOperand(load, 0);
    if (rh_local_at(locals, pointer) || LLVMStoreSizeOfType(locals->layout, LLVMTypeOf(load)) > sizeof(uint64_t))
        return;
    unsigned verdict = need && rh_is_source_load(load) && !(rh_pointees_of(locals, pointer) & RH_POINTS_TO_LOCAL)
                           ? need
                           : RH_NEEDS_TELLING;
    if (!LLVMGetFirstUse(load) || rh_is_always_written(locals, pointer))
        verdict = RH_NEEDS_NONE;
    rh_map_at(&locals->needs, load)->number = verdict + 1;
}

/* Works back from the uses to how much of each value must be written. */
static void judge_loads(struct search *search)
{
    const struct rh_cfg *cfg = &search->routine->cfg;
    struct rh_map needs = {.arena = &search->locals->unit->arena};
    for (unsigned i = cfg->blocks.count; i--;)
        RH_EACH (LLVMValueRef, value, LLVMGetLastInstruction(cfg->blocks.items[i]->ref), LLVMGetPreviousInstruction) {
            if (!LLVMIsALoadInst(value) && !always_spoils(search->locals, value))
                continue;
            enum rh_check_need need = RH_NEEDS_NONE;
            RH_EACH_USE (use, value)
                if (need < RH_NEEDS_ALL && follows(rh_cfg_block_of(cfg, LLVMGetUser(use)), cfg->blocks.items[i])) {
                    enum rh_check_need more = need_of_use(search, use, &needs);
                    need = RH_MAX(need, more);
                }
            if (LLVMIsALoadInst(value))
                judge_load(search, value, need);
            else if (need)
                rh_map_at(&needs, value)->number = need;
        }
}

static void taint(struct search *search, LLVMValueRef value, enum rh_taint level)
{
    if (level && rh_is_compound(LLVMTypeOf(value)))
        level = RH_ANY_BITS;
    if (level > rh_taint_of(search->locals, value)) {
        rh_map_at(&search->locals->taints, value)->number = level;
        search->changed = true;
    }
}

static void taint_local(struct search *search, LLVMValueRef pointer, bool is_tainted)
{
    struct rh_local *local = is_tainted ? rh_local_at(search->locals, pointer) : NULL;
    if (local && !local->is_tainted && !local->is_untracked)
        local->is_tainted = search->changed = true;
}

static bool may_hold_taint(struct rh_locals *locals, LLVMValueRef pointer)
{
    const struct rh_local *local = rh_local_at(locals, pointer);
    return local ? local->is_tainted : !rh_is_always_written(locals, pointer);
}

static void visit_load(struct search *search, LLVMValueRef load)
{
    struct rh_locals *locals = search->locals;
    LLVMValueRef pointer = LLVMGetOperand(load, 0);
    const struct rh_local *local = rh_local_at(locals, pointer);
    if (local ? local->is_tainted : rh_map_get(&locals->needs, load).number == RH_NEEDS_TELLING + 1)
        taint(search, load, rh_integer_bits(load) || !rh_is_source_load(load) ? RH_ANY_BITS : RH_ALL_OR_NONE);
    if (rh_taint_of(locals, pointer) && rh_only_looks_up(locals, pointer))
        taint(search, load, RH_ALL_OR_NONE);
}

static void add_choice(struct rh_locals *locals, struct rh_map *map, LLVMBasicBlockRef block, struct rh_choice *choice)
{
    struct rh_choices *list = rh_map_get(map, block).pointer;
    if (!list)
        list = rh_map_at(map, block)->pointer = RH_NEW(&locals->unit->arena, struct rh_choices, 1);
    RH_PUSH(&locals->unit->arena, list->items, list->count, choice);
}

static void visit_branch(struct search *search, LLVMValueRef branch)
{
    struct rh_locals *locals = search->locals;
    struct rh_choice *choice = rh_choice_at(locals, search->routine, branch);
    search->changed |= rh_join_tests(locals, branch);
    if (!choice || choice->is_tainted)
        return;
    choice->is_tainted = true;
    add_choice(locals, &locals->joining, choice->join->ref, choice);
    RH_EACH_OF (block, choice->inside)
        add_choice(locals, &locals->around, block->ref, choice);
    RH_EACH_PHI (phi, choice->join->ref)
        taint(search, phi, RH_ALL_OR_NONE);
}

static enum rh_taint most_of_operands(const struct rh_locals *locals, LLVMValueRef instruction)
{
    enum rh_taint most = RH_CLEAN;
    for (int i = 0; i < LLVMGetNumOperands(instruction); i++) {
        enum rh_taint level = rh_taint_of(locals, LLVMGetOperand(instruction, i));
        most = RH_MAX(most, level);
    }
    return most;
}

static void visit_call(struct search *search, LLVMValueRef call)
{
    struct rh_locals *locals = search->locals;
    struct rh_routine_facts *callee = rh_routine_of(locals, rh_callee(call));
    enum rh_taint most = most_of_operands(locals, call);
    enum rh_op op = rh_op_of_call(call);
    if (rh_is_unwritten_mark(call)) {
        taint(search, call, RH_ALL_OR_NONE);
    } else if (LLVMIsAMemIntrinsic(call)) {
        taint_local(search, LLVMGetOperand(call, 0),
                    LLVMIsAMemSetInst(call) ? most : may_hold_taint(locals, LLVMGetOperand(call, 1)));
    } else if (callee && callee->is_widened) {
        for (unsigned i = 0; i < callee->parameters; i++)
            taint(search, LLVMGetParam(callee->function, i), rh_taint_of(locals, LLVMGetOperand(call, i)));
        taint(search, call, callee->result);
    } else if (op == RH_OP_SHUFFLE) {
        taint(search, call, most);
    } else if (most && (op == RH_OP_BALLOT || rh_is_computation(locals, call))) {
        taint(search, call, is_strict(locals, call) ? RH_ALL_OR_NONE : RH_ANY_BITS);
    }
}

static bool keeps_whole(LLVMValueRef instruction)
{
    switch (LLVMGetInstructionOpcode(instruction)) {
    case LLVMPHI:
    case LLVMSelect:
    case LLVMFreeze:
    case LLVMBitCast:
    case LLVMTrunc:
    case LLVMSExt:
    case LLVMPtrToInt:
    case LLVMIntToPtr:
    case LLVMXor:
        return true;
    default:
        return false;
    }
}

static void visit(struct search *search, LLVMValueRef instruction)
{
    struct rh_locals *locals = search->locals;
    LLVMOpcode opcode = LLVMGetInstructionOpcode(instruction);
    if (opcode == LLVMLoad) {
        visit_load(search, instruction);
    } else if (opcode == LLVMCall) {
        visit_call(search, instruction);
    } else if (opcode == LLVMStore) {
        taint_local(search, LLVMGetOperand(instruction, 1),
                    rh_taint_of(locals, LLVMGetOperand(instruction, 0)) ||
                        rh_map_get(&locals->around, LLVMGetInstructionParent(instruction)).pointer);
    } else if (opcode == LLVMAlloca || rh_accessed_pointer(instruction) || !most_of_operands(locals, instruction)) {
        return;
    } else if (opcode == LLVMRet) {
        search->changed |= search->routine->is_widened && !search->routine->result;
        search->routine->result = search->routine->is_widened ? RH_ANY_BITS : RH_CLEAN;
    } else if (rh_condition_of(instruction)) {
        visit_branch(search, instruction);
    } else if (is_strict(locals, instruction) || rh_integer_bits(instruction) == 1 ||
               (opcode == LLVMZExt && rh_integer_bits(LLVMGetOperand(instruction, 0)) == 1)) {
        taint(search, instruction, RH_ALL_OR_NONE);
    } else {
        taint(search, instruction, keeps_whole(instruction) ? most_of_operands(locals, instruction) : RH_ANY_BITS);
    }
}

void rh_find_taints(struct rh_locals *locals)
{
    struct search search = {locals, NULL, true};
    for (size_t i = 0; i < locals->routine_count; i++) {
        search.routine = locals->routines[i];
        judge_loads(&search);
        for (size_t j = 0; j < search.routine->local_count; j++)
            taint_local(&search, search.routine->locals[j]->alloca, search.routine->locals[j]->is_exposed);
    }
    while (search.changed) {
        search.changed = false;
        for (size_t i = 0; i < locals->routine_count; i++) {
            search.routine = locals->routines[i];
            RH_EACH_OF (block, search.routine->cfg.blocks)
                RH_EACH_INSTRUCTION (instruction, block->ref)
                    visit(&search, instruction);
        }
    }
}
