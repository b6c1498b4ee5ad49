#include "compiler/analysis/pins.h"

#include "compiler/analysis/ranges.h"
#include "compiler/ir/ir.h"

enum { MAX_DEPTH = 4, MOST_BRANCHES = 32 };

struct search {
    const struct rh_uniformity *lanes;
    const struct rh_basic_block *block;
    struct rh_pins pins;
};

static void add_pin(struct search *search, LLVMValueRef value, LLVMValueRef to)
{
    if (search->pins.count == RH_MOST_PINS || rh_is_uniform_value(search->lanes, value))
        return;
    if (rh_opcode_of(value) == LLVMOr && LLVMIsNull(to)) {
        add_pin(search, LLVMGetOperand(value, 0), to);
        add_pin(search, LLVMGetOperand(value, 1), to);
    } else {
        search->pins.items[search->pins.count++] = (struct rh_pin){value, to};
    }
}

static void look_at(struct search *search, LLVMValueRef condition, int depth)
{
    if ((LLVMIsABinaryOperator(condition) || LLVMIsASelectInst(condition)) && depth)
        for (int i = 0; i < LLVMGetNumOperands(condition); i++)
            look_at(search, LLVMGetOperand(condition, i), depth - 1);
    if (!LLVMIsAICmpInst(condition) || LLVMGetICmpPredicate(condition) > LLVMIntNE)
        return;
    unsigned bits = rh_integer_bits(LLVMGetOperand(condition, 0));
    if (!bits || bits > 64 ||
        !rh_is_known_on_edge(&search->lanes->cfg, search->block, NULL, condition,
                             LLVMGetICmpPredicate(condition) == LLVMIntEQ))
        return;
    for (unsigned side = 0; side < 2; side++)
        if (rh_is_uniform_value(search->lanes, LLVMGetOperand(condition, side)))
            add_pin(search, LLVMGetOperand(condition, !side), LLVMGetOperand(condition, side));
}

struct rh_pins rh_find_pins(const struct rh_uniformity *lanes, const struct rh_basic_block *block)
{
    struct search search = {.lanes = lanes, .block = block};
    unsigned branches = 0;
    for (const struct rh_basic_block *at = block; at->dominator && branches < MOST_BRANCHES; at = at->dominator) {
        LLVMValueRef branch = LLVMGetBasicBlockTerminator(at->dominator->ref);
        if (at->predecessors.count == 1 && LLVMIsABranchInst(branch) && LLVMIsConditional(branch)) {
            look_at(&search, LLVMGetCondition(branch), MAX_DEPTH);
            branches++;
        }
    }
    return search.pins;
}
