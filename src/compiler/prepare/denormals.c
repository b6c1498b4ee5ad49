/* Under -fgpu-flush-denormals-to-zero, what computes with floats flushes its operands and its result. LLVM takes the
 * mode as leave to flush, not as an order, and a processor's own would reach doubles too, so each flush is stated. */
#include <string.h>

#include "compiler/ir/compound.h"
#include "compiler/ir/estimates.h"
#include "compiler/ir/flush.h"
#include "compiler/prepare/passes.h"

static bool asks_to_flush(LLVMValueRef function)
{
    static const char key[] = "denormal-fp-math-f32", flushing[] = "preserve-sign";
    LLVMAttributeRef mode = LLVMGetStringAttributeAtIndex(function, LLVMAttributeFunctionIndex, key, strlen(key));
    unsigned length = 0;
    const char *value = mode ? LLVMGetStringAttributeValue(mode, &length) : "";
    return length >= strlen(flushing) && !memcmp(value, flushing, strlen(flushing));
}

static bool holds_floats(LLVMValueRef value)
{
    LLVMTypeRef type = LLVMTypeOf(value);
    if (LLVMGetTypeKind(type) == LLVMVectorTypeKind)
        type = LLVMGetElementType(type);
    return LLVMGetTypeKind(type) == LLVMFloatTypeKind;
}

static bool starts_with_any(LLVMValueRef function, const char *const *prefixes, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (rh_name_starts(function, prefixes[i]))
            return true;
    return false;
}

static bool is_maths(LLVMValueRef function)
{
    static const char *const maths[] = {"llvm.", "__ocml_", "__ockl_fdot", "__rh_amdgcn_", RH_FAST_PREFIX};
    static const char *const on_bits[] = {"llvm.fabs.",   "llvm.copysign.",   "llvm.is.fpclass.",  "llvm.masked.",
                                          "__ocml_fabs_", "__ocml_copysign_", "__rh_amdgcn_class_"};
    bool moves_lanes = LLVMGetIntrinsicID(function) && rh_attribute(function, LLVMAttributeFunctionIndex, "convergent");
    return starts_with_any(function, maths, RH_COUNT(maths)) && !moves_lanes &&
           !starts_with_any(function, on_bits, RH_COUNT(on_bits));
}

/* Between float and a 16-bit type there is nothing to flush, or only bits to move. */
static bool computes(LLVMValueRef instruction)
{
    if (LLVMIsAFPExtInst(instruction) || LLVMIsAFPTruncInst(instruction)) {
        LLVMTypeRef wider = LLVMTypeOf(LLVMIsAFPExtInst(instruction) ? instruction : LLVMGetOperand(instruction, 0));
        return LLVMGetTypeKind(rh_is_compound(wider) ? LLVMGetElementType(wider) : wider) == LLVMDoubleTypeKind;
    }
    if (LLVMIsAAtomicRMWInst(instruction))
        return LLVMGetAtomicRMWBinOp(instruction) != LLVMAtomicRMWBinOpXchg;
    return LLVMIsABinaryOperator(instruction) || LLVMIsAFCmpInst(instruction) ||
           (rh_callee(instruction) && is_maths(rh_callee(instruction)));
}

static void flush_around(struct rh_unit *unit, LLVMValueRef instruction)
{
    rh_position_before(unit->builder, instruction);
    for (int i = 0; i < LLVMGetNumOperands(instruction); i++)
        if (holds_floats(LLVMGetOperand(instruction, i)) && !rh_is_flushed(LLVMGetOperand(instruction, i)))
            LLVMSetOperand(instruction, i, rh_build_flush(unit->builder, LLVMGetOperand(instruction, i)));
    if (!holds_floats(instruction) || !LLVMGetFirstUse(instruction) || LLVMIsAAtomicRMWInst(instruction))
        return;
    LLVMPositionBuilderBefore(unit->builder, LLVMGetNextInstruction(instruction));
    LLVMValueRef result = rh_build_flush(unit->builder, instruction);
    LLVMReplaceAllUsesWith(instruction, result);
    LLVMSetOperand(result, 0, instruction);
}

void rh_state_flushes(struct rh_unit *unit)
{
    RH_EACH_FUNCTION (function, unit->module)
        if (asks_to_flush(function))
            RH_EACH_BLOCK (block, function)
                RH_EACH_INSTRUCTION (instruction, block)
                    if (computes(instruction))
                        flush_around(unit, instruction);
}
