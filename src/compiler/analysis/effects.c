#include "compiler/analysis/effects.h"

#include <string.h>

#include "compiler/ir/ir.h"
#include "compiler/ir/ops.h"

static unsigned of_ordering(LLVMAtomicOrdering ordering)
{
    return ordering > LLVMAtomicOrderingMonotonic ? RH_FENCES : 0;
}

/* AMD's assembly, or an intrinsic that touches memory in a way of its own, where the target keeps those. */
static bool is_opaque(LLVMValueRef call)
{
    LLVMValueRef callee = rh_callee(call);
    if (!callee)
        return !strncmp(LLVMGetTarget(LLVMGetGlobalParent(rh_function_of(call))), "amdgcn", strlen("amdgcn"));
    return rh_name_starts(callee, "llvm.amdgcn.") && !rh_is_pure(callee);
}

static unsigned of_call(LLVMValueRef call)
{
    LLVMValueRef callee = rh_callee(call);
    if (is_opaque(call))
        return RH_READS_LANES | RH_POLLS | RH_FENCES;
    if (!callee)
        return 0;
    enum rh_op op = rh_op_of_function(callee);
    if (op == RH_OP_YIELD || rh_name_starts(callee, "llvm.nvvm.nanosleep"))
        return RH_POLLS;
    if (rh_op_effect(op) == RH_EFFECT_ORDER)
        return RH_WAITS | RH_READS_LANES;
    if (rh_op_effect(op) == RH_EFFECT_LANES)
        return RH_READS_LANES;
    if (LLVMIsAMemIntrinsic(call))
        return LLVMIsNull(LLVMGetOperand(call, 3)) ? 0 : RH_POLLS | RH_FENCES;
    /* The target's own shuffles and votes, from the device library. */
    return LLVMGetIntrinsicID(callee) && rh_attribute(callee, LLVMAttributeFunctionIndex, "convergent") ? RH_READS_LANES
                                                                                                        : 0;
}

unsigned rh_interactions(LLVMValueRef instruction)
{
    unsigned polls = LLVMGetFirstUse(instruction) ? RH_POLLS : 0;
    switch (LLVMGetInstructionOpcode(instruction)) {
    case LLVMLoad:
        return LLVMGetVolatile(instruction) || LLVMIsAtomic(instruction)
                   ? polls | of_ordering(LLVMGetOrdering(instruction))
                   : 0;
    case LLVMStore:
        return LLVMGetVolatile(instruction) ? RH_FENCES : of_ordering(LLVMGetOrdering(instruction));
    case LLVMAtomicRMW:
        return polls | of_ordering(LLVMGetOrdering(instruction));
    case LLVMAtomicCmpXchg:
        return polls | of_ordering(LLVMGetCmpXchgSuccessOrdering(instruction));
    case LLVMFence:
        return RH_FENCES;
    case LLVMCall:
        return of_call(instruction);
    default:
        return 0;
    }
}

static struct rh_map find_interactions(struct rh_unit *unit, const char *ignored)
{
    struct rh_map map = {.arena = &unit->arena};
    LLVMValueRef *changed = NULL;
    size_t count = 0;
    RH_EACH_FUNCTION (function, unit->module) {
        unsigned own = 0;
        RH_EACH_BLOCK (block, function)
            RH_EACH_INSTRUCTION (instruction, block)
                own |= rh_interactions(instruction);
        if (own && !(ignored && rh_has_string_attribute(function, ignored))) {
            rh_map_at(&map, function)->number = own;
            RH_PUSH(&unit->arena, changed, count, function);
        }
    }
    for (size_t i = 0; i < count; i++) {
        uint64_t inherited = rh_map_get(&map, changed[i]).number;
        RH_EACH_USE (use, changed[i]) {
            if (!LLVMIsAInstruction(LLVMGetUser(use)))
                continue;
            LLVMValueRef caller = rh_function_of(LLVMGetUser(use));
            if (inherited & ~rh_map_get(&map, caller).number) {
                rh_map_at(&map, caller)->number |= inherited;
                RH_PUSH(&unit->arena, changed, count, caller);
            }
        }
    }
    return map;
}

struct rh_map rh_find_interactions(struct rh_unit *unit)
{
    return find_interactions(unit, NULL);
}

struct rh_map rh_find_interactions_without(struct rh_unit *unit, const char *attribute)
{
    return find_interactions(unit, attribute);
}

unsigned rh_all_interactions(const struct rh_map *functions, LLVMValueRef instruction)
{
    LLVMValueRef callee = rh_callee(instruction);
    return rh_interactions(instruction) | (callee ? (unsigned)rh_map_get(functions, callee).number : 0);
}

/* The GPUs' intrinsics that read a thread's own registers claim to be pure. */
bool rh_is_meeting_mark(LLVMValueRef instruction)
{
    return rh_callee(instruction) && rh_name_starts(rh_callee(instruction), RH_MEETING_MARK);
}

bool rh_is_pure_call(LLVMValueRef instruction)
{
    LLVMValueRef callee = rh_callee(instruction);
    if (!callee || !LLVMIsDeclaration(callee) || rh_op_of_function(callee) || rh_name_starts(callee, "llvm.nvvm.") ||
        rh_name_starts(callee, "llvm.amdgcn."))
        return false;
    LLVMAttributeRef memory = rh_attribute(callee, LLVMAttributeFunctionIndex, "memory");
    return memory && LLVMGetEnumAttributeValue(memory) == RH_MEMORY_NONE;
}

static enum rh_agreement agreement_of_op(enum rh_op op)
{
    if (op <= RH_OP_THREAD_ID_Z || op == RH_OP_LANE_ID || op == RH_OP_CPU_THREAD)
        return RH_AGREE_NEVER;
    if (op == RH_OP_ACTIVE_MASK || op == RH_OP_PAIR_MASK || op == RH_OP_BALLOT || op == RH_OP_PAIR_BALLOT ||
        op == RH_OP_BARRIER_COUNT || op == RH_OP_PROCESSOR_ID)
        return RH_AGREE_IN_A_WARP;
    return rh_op_effect(op) == RH_EFFECT_NONE && op < RH_OP_CPU_BLOCK ? RH_AGREE_ALWAYS : RH_AGREE_IN_A_VECTOR;
}

enum rh_agreement rh_agreement_of(LLVMValueRef instruction)
{
    switch (LLVMGetInstructionOpcode(instruction)) {
    case LLVMAlloca:
    case LLVMAtomicRMW:
    case LLVMAtomicCmpXchg:
    case LLVMVAArg:
        return RH_AGREE_NEVER;
    case LLVMLoad:
        if (!rh_is_plain_access(instruction))
            return RH_AGREE_IN_A_VECTOR;
        return rh_metadata(instruction, "invariant.load") ||
                       LLVMGetPointerAddressSpace(LLVMTypeOf(rh_root_of(LLVMGetOperand(instruction, 0)))) ==
                           RH_SPACE_CONSTANT
                   ? RH_AGREE_ALWAYS
                   : RH_AGREE_UNLESS_WRITTEN;
    case LLVMCall:
        return rh_is_pure_call(instruction) ? RH_AGREE_ALWAYS : agreement_of_op(rh_op_of_call(instruction));
    default:
        return RH_AGREE_ALWAYS;
    }
}

LLVMTypeRef rh_accessed_type(LLVMValueRef access)
{
    return LLVMTypeOf(LLVMIsAStoreInst(access) ? LLVMGetOperand(access, 0) : access);
}

bool rh_is_plain_access(LLVMValueRef value)
{
    return (LLVMIsALoadInst(value) || LLVMIsAStoreInst(value)) && !LLVMGetVolatile(value) && !LLVMIsAtomic(value);
}

LLVMValueRef rh_accessed_pointer(LLVMValueRef instruction)
{
    switch (LLVMGetInstructionOpcode(instruction)) {
    case LLVMLoad:
    case LLVMAtomicRMW:
    case LLVMAtomicCmpXchg:
        return LLVMGetOperand(instruction, 0);
    case LLVMStore:
        return LLVMGetOperand(instruction, 1);
    default:
        return NULL;
    }
}

bool rh_rules_out(LLVMValueRef a, LLVMValueRef b)
{
    LLVMValueRef scopes = rh_metadata(a, "alias.scope"), excluded = rh_metadata(b, "noalias");
    if (!scopes || !excluded || LLVMGetNumOperands(scopes) != 1)
        return false;
    for (int i = 0; i < LLVMGetNumOperands(excluded); i++)
        if (LLVMGetOperand(excluded, i) == LLVMGetOperand(scopes, 0))
            return true;
    return false;
}
