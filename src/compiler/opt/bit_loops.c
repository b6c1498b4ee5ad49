#include "compiler/opt/bit_loops.h"

#include "compiler/analysis/counters.h"
#include "compiler/ir/ir.h"
#include "compiler/pass/pass.h"

/* A loop of one block that wears a word down to zero, by its lowest set bit or by a shift on each trip. */
struct wear {
    LLVMValueRef word, start;
    bool shifts;
};

/* Whether a value is `operand OPCODE number`. */
static bool is(LLVMValueRef value, LLVMOpcode opcode, LLVMValueRef operand, int64_t number)
{
    return LLVMGetInstructionOpcode(value) == opcode && LLVMGetOperand(value, 0) == operand &&
           LLVMGetOperand(value, 1) == rh_integer(LLVMTypeOf(operand), number);
}

/* Of a commutative instruction; NULL if it is another kind, or lacks that operand. */
static LLVMValueRef other_operand(LLVMValueRef value, LLVMOpcode opcode, LLVMValueRef operand)
{
    for (unsigned i = 0; i < 2 && LLVMGetInstructionOpcode(value) == opcode; i++)
        if (LLVMGetOperand(value, i) == operand)
            return LLVMGetOperand(value, !i);
    return NULL;
}

static bool find_wear(LLVMValueRef word, LLVMBasicBlockRef preheader, struct wear *wear)
{
    LLVMBasicBlockRef block = LLVMGetInstructionParent(word);
    LLVMValueRef branch = LLVMGetBasicBlockTerminator(block), test = LLVMGetCondition(branch);
    LLVMValueRef next = rh_incoming(word, block), lower = other_operand(next, LLVMAnd, word);
    if (LLVMGetTypeKind(LLVMTypeOf(word)) != LLVMIntegerTypeKind || LLVMGetIntTypeWidth(LLVMTypeOf(word)) < 8 ||
        !LLVMIsAICmpInst(test))
        return false;
    *wear = (struct wear){word, rh_incoming(word, preheader), is(next, LLVMLShr, word, 1)};
    bool goes_on = LLVMGetSuccessor(branch, 0) == block;
    LLVMIntPredicate predicate = LLVMGetICmpPredicate(test);
    if (predicate == (goes_on ? LLVMIntNE : LLVMIntEQ) && is(test, LLVMICmp, next, 0))
        return wear->shifts || (lower && is(lower, LLVMAdd, word, -1));
    return wear->shifts && predicate == (goes_on ? LLVMIntUGT : LLVMIntULT) &&
           is(test, LLVMICmp, word, goes_on ? 1 : 2);
}

static LLVMValueRef count_ones(LLVMBuilderRef builder, LLVMValueRef word)
{
    return rh_build_intrinsic(builder, "llvm.ctpop", RH_TYPES(LLVMTypeOf(word)), &word, 1);
}

/* A word of zero takes one trip too. */
static LLVMValueRef count_trips(struct rh_unit *unit, const struct wear *wear)
{
    LLVMBuilderRef builder = unit->builder;
    LLVMTypeRef type = LLVMTypeOf(wear->word);
    LLVMValueRef trips;
    if (wear->shifts) {
        LLVMValueRef zeros =
            rh_build_intrinsic(builder, "llvm.ctlz", RH_TYPES(type),
                               RH_VALUES(wear->start, LLVMConstNull(LLVMInt1TypeInContext(unit->context))));
        trips = LLVMBuildSub(builder, rh_integer(type, LLVMGetIntTypeWidth(type)), zeros, "");
    } else {
        trips = count_ones(builder, wear->start);
    }
    return rh_build_intrinsic(builder, "llvm.umax", RH_TYPES(type), RH_VALUES(trips, rh_integer(type, 1)));
}

static bool is_lowest_bit(LLVMValueRef value, LLVMValueRef word)
{
    if (LLVMGetInstructionOpcode(value) != LLVMAnd)
        return LLVMIsAZExtInst(value) && is(LLVMGetOperand(value, 0), LLVMAnd, word, 1);
    LLVMValueRef whole = LLVMGetOperand(value, 0);
    return is(value, LLVMAnd, whole, 1) &&
           (whole == word || (LLVMIsATruncInst(whole) && LLVMGetOperand(whole, 0) == word));
}

/* Gives what follows the loop the final value of a sum of ones, or of the word's lowest bits. */
static bool replace_sum(struct rh_unit *unit, const struct wear *wear, LLVMValueRef sum, LLVMBasicBlockRef preheader)
{
    LLVMBasicBlockRef block = LLVMGetInstructionParent(sum);
    LLVMValueRef next = rh_incoming(sum, block), step = other_operand(next, LLVMAdd, sum);
    if (!step || LLVMGetTypeKind(LLVMTypeOf(sum)) != LLVMIntegerTypeKind)
        return false;
    bool counts_trips = step == rh_integer(LLVMTypeOf(sum), 1);
    if (!counts_trips && !(wear->shifts && is_lowest_bit(step, wear->word)))
        return false;
    rh_position_before(unit->builder, LLVMGetBasicBlockTerminator(preheader));
    LLVMValueRef added = counts_trips ? count_trips(unit, wear) : count_ones(unit->builder, wear->start);
    added = LLVMBuildIntCast2(unit->builder, added, LLVMTypeOf(sum), false, "");
    LLVMValueRef total = LLVMBuildAdd(unit->builder, rh_incoming(sum, preheader), added, "");
    LLVMReplaceAllUsesWith(next, total);
    RH_EACH_INSTRUCTION (user, block)
        rh_replace_operand(user, total, next);
    return true;
}

void rh_replace_bit_loops(struct rh_unit *unit)
{
    struct rh_cfg cfg;
    rh_cfg_init(&cfg, &unit->arena, unit->kernel);
    bool changed = false;
    RH_EACH_OF (block, cfg.blocks) {
        if (!rh_is_header(block) || rh_loop_blocks(&cfg, block->loop).count > 1 || block->successors.count != 2 ||
            block->predecessors.count != 2 || !LLVMIsABranchInst(LLVMGetBasicBlockTerminator(block->ref)))
            continue;
        struct wear wear;
        RH_EACH_PHI (word, block->ref)
            if (find_wear(word, block->dominator->ref, &wear))
                RH_EACH_PHI (sum, block->ref)
                    changed |= replace_sum(unit, &wear, sum, block->dominator->ref);
    }
    if (changed)
        rh_pass_tidy(unit);
}
