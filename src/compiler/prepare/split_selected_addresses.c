/* Where data chooses between two regular addresses, two masked accesses are far cheaper for a vector than one gather.
 * So an access to a chosen address becomes a branch. instcombine would do the opposite to the loads on the sides of a
 * branch, but leaves them apart if their values are frozen. */
#include "compiler/analysis/effects.h"
#include "compiler/cfg/clone.h"
#include "compiler/cfg/hoist.h"
#include "compiler/ir/ops.h"
#include "compiler/prepare/passes.h"

enum { MOST_STEPS = 64, MOST_BRANCHES = 32 };

static bool is_counter(LLVMValueRef phi)
{
    for (unsigned i = 0; i < LLVMCountIncoming(phi); i++) {
        LLVMValueRef next = LLVMGetIncomingValue(phi, i);
        if (LLVMGetInstructionOpcode(next) == LLVMAdd && LLVMGetOperand(next, 0) == phi)
            return LLVMCountIncoming(phi) == 2;
    }
    return false;
}

struct search {
    int steps;
    bool may_choose;
    LLVMValueRef choice; /* a select by a condition that is not regular */
};

/* Whether a value comes from positions, arguments and counters alone, but for that choice. Others gather anyway. */
static bool is_regular(LLVMValueRef value, struct search *search)
{
    if (!LLVMIsAInstruction(value) || LLVMIsAPHINode(value))
        return !LLVMIsAPHINode(value) || is_counter(value);
    if (value == search->choice)
        return true;
    if (++search->steps > MOST_STEPS ||
        (!rh_op_of_call(value) && !rh_is_speculatable(value) && !LLVMIsABinaryOperator(value)) ||
        rh_interactions(value))
        return false;
    int first = 0;
    if (search->may_choose && LLVMIsASelectInst(value) && !is_regular(LLVMGetOperand(value, 0), &(struct search){0})) {
        *search = (struct search){search->steps, false, value};
        first = 1;
    }
    for (int i = first; i < LLVMGetNumOperands(value); i++)
        if (!is_regular(LLVMGetOperand(value, i), search))
            return false;
    return true;
}

/* Builds a regular value anew where it depends on the choice, whose side `clones` gives. */
static LLVMValueRef on_one_side(LLVMBuilderRef builder, struct rh_map *clones, LLVMValueRef value)
{
    if (!LLVMIsAInstruction(value) || LLVMIsAPHINode(value) || rh_map_get(clones, value).pointer)
        return rh_clone_of(clones, value);
    bool depends = false;
    for (int i = 0; i < LLVMGetNumOperands(value); i++)
        depends |= on_one_side(builder, clones, LLVMGetOperand(value, i)) != LLVMGetOperand(value, i);
    if (depends) {
        rh_clone_instruction(builder, clones, value);
        rh_bind_clone(clones, value);
    }
    return rh_clone_of(clones, value);
}

static void branch_on(struct rh_unit *unit, LLVMValueRef choice, LLVMValueRef access)
{
    LLVMBuilderRef builder = unit->builder;
    LLVMBasicBlockRef after = LLVMGetInstructionParent(access), before = rh_split_before(builder, access), sides[2];
    LLVMValueRef results[2];
    for (unsigned i = 0; i < 2; i++) {
        struct rh_map clones = {.arena = &unit->arena};
        rh_map_at(&clones, choice)->pointer = LLVMGetOperand(choice, 1 + i);
        rh_position_before(builder, access);
        LLVMPositionBuilderAtEnd(builder, sides[i] = LLVMInsertBasicBlockInContext(unit->context, after, ""));
        LLVMValueRef pointer = on_one_side(builder, &clones, rh_accessed_pointer(access));
        LLVMInsertIntoBuilder(builder, results[i] = LLVMInstructionClone(access));
        LLVMSetOperand(results[i], LLVMIsAStoreInst(access) ? 1 : 0, pointer);
        LLVMBuildBr(builder, after);
    }
    LLVMInstructionEraseFromParent(LLVMGetBasicBlockTerminator(before));
    LLVMPositionBuilderAtEnd(builder, before);
    LLVMBuildCondBr(builder, LLVMBuildFreeze(builder, LLVMGetOperand(choice, 0), ""), sides[0], sides[1]);
    LLVMValueRef either = NULL;
    if (LLVMIsALoadInst(access)) {
        rh_position_before(builder, access);
        LLVMAddIncoming(either = LLVMBuildPhi(builder, LLVMTypeOf(access), ""), results, sides, 2);
    }
    rh_replace(access, either);
}

static void branch_on_choices(struct rh_unit *unit)
{
    LLVMValueRef *accesses = NULL;
    size_t count = 0, branches = 0;
    RH_EACH_BLOCK (block, unit->kernel)
        RH_EACH_INSTRUCTION (access, block)
            if (rh_is_plain_access(access))
                RH_PUSH(&unit->arena, accesses, count, access);
    for (size_t i = 0; i < count && branches < MOST_BRANCHES; i++) {
        struct search search = {.may_choose = true};
        if (is_regular(rh_accessed_pointer(accesses[i]), &search) && search.choice) {
            branch_on(unit, search.choice, accesses[i]);
            branches++;
        }
    }
}

static void freeze_loads(struct rh_unit *unit, LLVMValueRef phi)
{
    for (unsigned i = 0; i < LLVMCountIncoming(phi); i++) {
        LLVMValueRef load = LLVMGetIncomingValue(phi, i);
        if (!LLVMIsALoadInst(load) || !is_regular(LLVMGetOperand(load, 0), &(struct search){0}))
            return;
    }
    for (unsigned i = 0; i < LLVMCountIncoming(phi); i++) {
        LLVMValueRef load = LLVMGetIncomingValue(phi, i);
        rh_position_before(unit->builder, LLVMGetNextInstruction(load));
        LLVMSetOperand(phi, i, LLVMBuildFreeze(unit->builder, load, ""));
    }
}

void rh_keep_loads_apart(struct rh_unit *unit)
{
    branch_on_choices(unit);
    RH_EACH_BLOCK (block, unit->kernel)
        RH_EACH_PHI (phi, block)
            if (LLVMGetTypeKind(LLVMTypeOf(phi)) != LLVMPointerTypeKind)
                freeze_loads(unit, phi);
}
