/* `a[row * n + i + 1]` extends a sum that could wrap between two lanes, as far as shapes can tell, so each such access
 * would need a test. Where the program promises that the sum does not wrap, extending its terms instead gives the same
 * address, and those can usually be proved, or tested once outside the loop. */
#include "compiler/cpu/plan/plan.h"
#include "compiler/ir/ir.h"

#define WIDENED "rh.widened"

enum { MAX_DEPTH = 6 };

struct widening {
    LLVMBuilderRef builder;
    const struct rh_analysis *analysis;
    LLVMTypeRef type;
};

static LLVMValueRef extend(const struct widening *w, LLVMValueRef value, bool is_signed, unsigned depth)
{
    if (LLVMIsATruncInst(value) && (is_signed ? LLVMGetNSW(value) : LLVMGetNUW(value)))
        return LLVMBuildIntCast2(w->builder, LLVMGetOperand(value, 0), w->type, is_signed, "");
    struct rh_shape shape = rh_traits_of(w->analysis, value).shape;
    if (depth == MAX_DEPTH || !rh_cannot_wrap(value, is_signed) || rh_settled_group(&shape) == shape.group)
        return LLVMBuildIntCast2(w->builder, value, w->type, is_signed, "");
    LLVMValueRef a = extend(w, LLVMGetOperand(value, 0), is_signed, depth + 1);
    return LLVMBuildBinOp(w->builder, rh_shape_opcode(value), a,
                          extend(w, LLVMGetOperand(value, 1), is_signed, depth + 1), "");
}

bool rh_widen_indices(struct rh_unit *unit, const struct rh_analysis *analysis)
{
    bool widened = false;
    RH_EACH_OF (block, analysis->cfg.blocks)
        RH_EACH_INSTRUCTION (extension, block->ref) {
            if ((!LLVMIsASExtInst(extension) && !LLVMIsAZExtInst(extension)) ||
                !rh_traits_of(analysis, extension).guess)
                continue;
            LLVMValueRef sum = LLVMGetOperand(extension, 0);
            bool is_signed = LLVMIsASExtInst(extension) || (LLVMGetNNeg(extension) && rh_cannot_wrap(sum, true));
            if (!rh_cannot_wrap(sum, is_signed))
                continue;
            rh_position_before(unit->builder, extension);
            LLVMValueRef wide =
                extend(&(struct widening){unit->builder, analysis, LLVMTypeOf(extension)}, sum, is_signed, 0);
            if (is_signed && LLVMIsABinaryOperator(wide) && rh_shape_bits(LLVMTypeOf(sum)) == 32)
                rh_set_metadata(wide, WIDENED, LLVMMDNodeInContext2(unit->context, NULL, 0));
            LLVMReplaceAllUsesWith(extension, wide);
            widened |= LLVMIsABinaryOperator(wide) != NULL;
        }
    return widened;
}

bool rh_was_widened(LLVMValueRef value)
{
    return LLVMIsAInstruction(value) && rh_metadata(value, WIDENED);
}
