#include "compiler/cpu/shape/smooth.h"

#include "compiler/analysis/effects.h"
#include "compiler/ir/ir.h"

enum { MOST_VISITS = 100 };

struct search {
    const struct rh_analysis *analysis;
    struct rh_map seen;
    bool is_scaled; /* on the way from the smooth value that was found */
};

static bool scales(LLVMValueRef value, LLVMOpcode opcode)
{
    return opcode == LLVMFPToSI || opcode == LLVMFPToUI || opcode == LLVMSDiv || opcode == LLVMUDiv ||
           ((opcode == LLVMLShr || opcode == LLVMAShr) && LLVMIsAConstant(LLVMGetOperand(value, 1)));
}

/* Whether a value may go up or down gently from lane to lane: it is computed from the thread's number, or read from a
 * list. Where a loop goes on from what was read, as in a search or along a sparse row, lanes seldom stay together. */
static bool may_be_smooth(struct search *search, LLVMValueRef value, bool may_load)
{
    const struct rh_analysis *analysis = search->analysis;
    struct rh_shape shape = rh_traits_of(analysis, value).shape;
    if (!rh_is_varying(&shape))
        return !rh_is_flat(&shape) && rh_shape_widest_span(&shape) < UINT64_C(2) * shape.group;
    if (!LLVMIsAInstruction(value) || search->seen.count > MOST_VISITS || rh_map_at(&search->seen, value)->number++)
        return false;
    LLVMOpcode opcode = LLVMGetInstructionOpcode(value);
    if (opcode == LLVMLoad) {
        shape = rh_traits_of(analysis, LLVMGetOperand(value, 0)).shape;
        return may_load && !rh_is_varying(&shape) && rh_shape_widest_span(&shape) <= UINT64_C(16) * shape.group;
    }
    if (opcode == LLVMXor || opcode == LLVMICmp || opcode == LLVMFCmp || rh_accessed_pointer(value))
        return false;
    for (unsigned i = 0; i < rh_input_count(value); i++)
        if (may_be_smooth(search, LLVMGetOperand(value, i), may_load && opcode != LLVMPHI)) {
            search->is_scaled |= scales(value, opcode);
            return true;
        }
    return false;
}

bool rh_may_lie_together(const struct rh_analysis *analysis, LLVMValueRef pointer)
{
    return may_be_smooth(&(struct search){analysis, {.arena = analysis->arena}, false}, pointer, true);
}

bool rh_is_scaled(const struct rh_analysis *analysis, LLVMValueRef pointer)
{
    struct search search = {analysis, {.arena = analysis->arena}, false};
    return may_be_smooth(&search, pointer, true) && search.is_scaled;
}
