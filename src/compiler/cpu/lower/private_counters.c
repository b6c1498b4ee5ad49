/* Cores that add to the same counters spend their time handing cache lines to one another. Where the kernel cannot see
 * a counter, and waits for nobody who can, the additions may happen at any time before it ends. So each worker keeps
 * counters of its own, and the engine adds those up once. Only integers: their sum is the same in any order. */
#include "compiler/analysis/effects.h"
#include "compiler/cpu/lower/lower.h"
#include "compiler/ir/ops.h"

#define PRIVATE_COUNTER "rh.private_counter"

static bool only_counts(LLVMValueRef instruction)
{
    if (!LLVMIsAAtomicRMWInst(instruction) || LLVMGetAtomicRMWBinOp(instruction) != LLVMAtomicRMWBinOpAdd)
        return false;
    LLVMTypeRef type = LLVMTypeOf(instruction);
    return LLVMGetTypeKind(type) == LLVMIntegerTypeKind && !LLVMGetVolatile(instruction) &&
           (LLVMGetIntTypeWidth(type) == 32 || LLVMGetIntTypeWidth(type) == 64);
}

/* Whether the kernel does nothing else to the memory of the parameter that `counting` adds to. */
static bool is_unseen(const struct rh_unit *unit, LLVMValueRef counting)
{
    LLVMValueRef counters = rh_root_of(LLVMGetOperand(counting, 0));
    RH_EACH_BLOCK (block, unit->kernel)
        RH_EACH_INSTRUCTION (other, block) {
            LLVMValueRef pointer = rh_accessed_pointer(other), callee = rh_callee(other);
            if (callee && (!LLVMIsDeclaration(callee) || LLVMIsAMemIntrinsic(other)))
                return false;
            if (!pointer || (only_counts(other) && LLVMTypeOf(other) == LLVMTypeOf(counting)))
                continue;
            if (rh_root_of(pointer) == counters || !rh_rules_out(counting, other))
                return false;
        }
    return true;
}

void rh_mark_private_counters(struct rh_unit *unit)
{
    if (!unit->request->facts.long_rows || unit->request->target.checks)
        return;
    struct rh_map interactions = rh_find_interactions(unit), verdicts = {.arena = &unit->arena};
    if (rh_map_get(&interactions, unit->kernel).number & (RH_POLLS | RH_FENCES))
        return;
    enum { SEEN = 1, UNSEEN };
    RH_EACH_BLOCK (block, unit->kernel)
        RH_EACH_INSTRUCTION (atomic, block) {
            if (!only_counts(atomic) ||
                !rh_derives_from_argument(unit, LLVMGetOperand(atomic, 0), unit->request->facts.distinct))
                continue;
            union rh_word *verdict = rh_map_at(&verdicts, rh_root_of(LLVMGetOperand(atomic, 0)));
            if (!verdict->number)
                verdict->number = is_unseen(unit, atomic) ? UNSEEN : SEEN;
            if (verdict->number == UNSEEN)
                rh_set_metadata(atomic, PRIVATE_COUNTER, LLVMMDNodeInContext2(unit->context, NULL, 0));
        }
}

bool rh_is_private_counter(LLVMValueRef atomic)
{
    return rh_metadata(atomic, PRIVATE_COUNTER);
}
