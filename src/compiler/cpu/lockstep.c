/* A lane with a stack of its own runs ahead of the others, yet code for AMD's GPUs exchanges values through plain
 * shared memory and counts on lockstep. So lanes meet before an access that follows a write, and before a write that
 * follows any access. Only a barrier ends that: a meeting in a branch holds back no lane that goes round the branch. */
#include "compiler/cpu/lockstep.h"

#include "compiler/ir/cfg.h"
#include "compiler/ir/effects.h"
#include "compiler/ir/ir.h"
#include "compiler/ir/ops.h"

enum { READS = 1 << 0, WRITES = 1 << 1 };

struct pass {
    struct rh_unit *unit;
    struct rh_map derived;   /* the pointers that are computed from the start of shared memory */
    bool escapes;            /* one of them goes where it cannot be followed */
    struct rh_map functions; /* what each does to shared memory, with all that it calls */
};

/* Such a variable only tells a debugger where a shared one is. */
static bool is_never_read(LLVMValueRef pointer)
{
    if (!LLVMIsAAllocaInst(pointer))
        return false;
    RH_EACH_USE (use, pointer)
        if (!LLVMIsAStoreInst(LLVMGetUser(use)) || LLVMGetOperand(LLVMGetUser(use), 0) == pointer)
            return false;
    return true;
}

static bool lets_escape(LLVMValueRef user, LLVMValueRef pointer)
{
    if (LLVMIsAStoreInst(user))
        return LLVMGetOperand(user, 0) == pointer && !is_never_read(LLVMGetOperand(user, 1));
    if (rh_callee(user))
        return !LLVMIsAMemIntrinsic(user) && !rh_op_of_call(user);
    return rh_accessed_pointer(user) != pointer && !LLVMIsAICmpInst(user);
}

static void follow_pointers(struct pass *pass)
{
    LLVMValueRef *work = NULL;
    size_t count = 0;
    RH_EACH (LLVMUseRef, use, rh_first_call(pass->unit->module, RH_OP_CPU_SHARED), LLVMGetNextUse)
        RH_PUSH(&pass->unit->arena, work, count, LLVMGetUser(use));
    for (size_t i = 0; i < count; i++) {
        if (rh_map_at(&pass->derived, work[i])->number++)
            continue;
        RH_EACH_USE (use, work[i]) {
            LLVMValueRef user = LLVMGetUser(use);
            if (LLVMIsAGetElementPtrInst(user) || LLVMIsAAddrSpaceCastInst(user) || LLVMIsAPHINode(user) ||
                LLVMIsASelectInst(user))
                RH_PUSH(&pass->unit->arena, work, count, user);
            else
                pass->escapes |= lets_escape(user, work[i]);
        }
    }
}

static bool may_be_shared(const struct pass *pass, LLVMValueRef pointer)
{
    if (!pass->escapes)
        return rh_map_get(&pass->derived, pointer).number;
    LLVMValueRef root = rh_root_of(pointer);
    return !LLVMIsAAllocaInst(root) && !LLVMIsAConstant(root) && rh_op_of_call(root) != RH_OP_CPU_BLOCK &&
           !(LLVMIsAArgument(root) && LLVMGetParamParent(root) == pass->unit->kernel);
}

static unsigned through(const struct pass *pass, LLVMValueRef pointer, unsigned effects)
{
    return may_be_shared(pass, pointer) ? effects : 0;
}

static unsigned own_effects(const struct pass *pass, LLVMValueRef instruction)
{
    if (rh_accessed_pointer(instruction))
        return through(pass, rh_accessed_pointer(instruction), LLVMIsALoadInst(instruction) ? READS : WRITES);
    if (LLVMIsAMemIntrinsic(instruction))
        return through(pass, LLVMGetOperand(instruction, 0), WRITES) |
               (LLVMIsAMemSetInst(instruction) ? 0 : through(pass, LLVMGetOperand(instruction, 1), READS));
    /* The checker carries out a store whose value it is given. */
    if (rh_op_of_call(instruction) == RH_OP_CPU_CHECK_ACCESS && !LLVMIsPoison(LLVMGetOperand(instruction, 3)))
        return through(pass, LLVMGetOperand(instruction, 1), WRITES);
    return 0;
}

static unsigned all_effects(const struct pass *pass, LLVMValueRef instruction)
{
    LLVMValueRef callee = rh_callee(instruction);
    return own_effects(pass, instruction) | (callee ? rh_map_get(&pass->functions, callee).number : 0);
}

static void summarize_functions(struct pass *pass)
{
    for (bool changed = true; changed;) {
        changed = false;
        RH_EACH_FUNCTION (function, pass->unit->module) {
            unsigned effects = 0;
            RH_EACH_BLOCK (block, function)
                RH_EACH_INSTRUCTION (instruction, block)
                    effects |= all_effects(pass, instruction);
            changed |= rh_map_get(&pass->functions, function).number != effects;
            rh_map_at(&pass->functions, function)->number = effects;
        }
    }
}

/* Takes what may have been done since the last barrier at the block's start, and returns that at its end. */
static unsigned walk_block(const struct pass *pass, LLVMBasicBlockRef block, unsigned pending, bool adds_meetings)
{
    RH_EACH_INSTRUCTION (instruction, block) {
        unsigned own = adds_meetings ? own_effects(pass, instruction) : 0;
        if (own && pending && (own | pending) & WRITES && !rh_interactions(instruction)) {
            rh_position_before(pass->unit->builder, instruction);
            rh_build_call(pass->unit->builder, rh_op_name(RH_OP_WARP_SYNC), LLVMVoidTypeInContext(pass->unit->context),
                          RH_VALUES(LLVMConstAllOnes(LLVMInt64TypeInContext(pass->unit->context))));
        }
        pending = rh_op_of_call(instruction) == RH_OP_BARRIER ? 0 : pending | all_effects(pass, instruction);
    }
    return pending;
}

static void walk_function(const struct pass *pass, LLVMValueRef function)
{
    struct rh_cfg cfg;
    rh_cfg_init(&cfg, &pass->unit->arena, function);
    unsigned *pending = RH_NEW(&pass->unit->arena, unsigned, cfg.blocks.count);
    pending[0] = function == pass->unit->kernel ? 0 : READS | WRITES;
    for (bool changed = true; changed;) {
        changed = false;
        RH_EACH_OF (block, cfg.blocks) {
            unsigned after = walk_block(pass, block->ref, pending[block->index], false);
            RH_EACH_OF (next, block->successors) {
                changed |= (after & ~pending[next->index]) != 0;
                pending[next->index] |= after;
            }
        }
    }
    RH_EACH_OF (block, cfg.blocks)
        walk_block(pass, block->ref, pending[block->index], true);
}

void rh_keep_exchanges_in_step(struct rh_unit *unit)
{
    struct pass pass = {.unit = unit, .derived = {.arena = &unit->arena}, .functions = {.arena = &unit->arena}};
    follow_pointers(&pass);
    summarize_functions(&pass);
    RH_EACH_FUNCTION (function, unit->module)
        if (rh_map_get(&pass.functions, function).number)
            walk_function(&pass, function);
}
