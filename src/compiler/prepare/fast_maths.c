/* Takes the leave that -ffast-math and its kin give with floats. Left to LLVM it would be used differently on each
 * target, and unsafely: its estimate of a quotient on x86 turns 1 / infinity into NaN, and its root of a double on
 * NVIDIA has the precision of a float. */
#include <stdio.h>
#include <string.h>

#include "compiler/ir/estimates.h"
#include "compiler/ir/flush.h"
#include "compiler/prepare/passes.h"

static bool is_float(LLVMValueRef value)
{
    return LLVMGetTypeKind(LLVMTypeOf(value)) == LLVMFloatTypeKind;
}

static bool is_root(LLVMValueRef value)
{
    return rh_callee(value) && rh_name_starts(rh_callee(value), "llvm.sqrt.");
}

/* Of devlib/math/fast.c. NULL if the function has no such form. */
static const char *fast_stem(LLVMValueRef function)
{
    static const char *const stems[] = {"exp", "exp2", "exp10",  "log", "log2", "log10",
                                        "sin", "cos",  "sincos", "tan", "pow",  "pown"};
    for (size_t i = 0; i < RH_COUNT(stems); i++) {
        char intrinsic[32], library[32];
        snprintf(intrinsic, sizeof intrinsic, "llvm.%s.f32", stems[i]);
        snprintf(library, sizeof library, "__ocml_%s_f32", stems[i]);
        if (!strcmp(rh_name(function), intrinsic) || !strcmp(rh_name(function), library))
            return stems[i];
    }
    return NULL;
}

static void call_instead(struct rh_unit *unit, LLVMValueRef instruction, const char *stem, unsigned count)
{
    char name[32];
    snprintf(name, sizeof name, RH_FAST_PREFIX "%s_f32", stem);
    LLVMValueRef operands[] = {LLVMGetOperand(instruction, 0), LLVMGetOperand(instruction, count - 1)};
    rh_replace(instruction, rh_build_call(unit->builder, name, LLVMTypeOf(instruction), operands, count));
}

static void choose_function(struct rh_unit *unit, LLVMValueRef instruction)
{
    if (!is_float(instruction))
        return;
    LLVMValueRef callee = rh_callee(instruction);
    if (!rh_may_estimate(instruction)) {
        /* Clang's mark of -fno-hip-fp32-correctly-rounded-divide-sqrt. */
        if (rh_metadata(instruction, "fpmath") && LLVMGetInstructionOpcode(instruction) == LLVMFDiv)
            call_instead(unit, instruction, "loose_divide", 2);
        else if (rh_metadata(instruction, "fpmath") && is_root(instruction))
            call_instead(unit, instruction, "loose_sqrt", 1);
    } else if (callee && LLVMIsDeclaration(callee) && !strcmp(rh_name(callee), "__ocml_rsqrt_f32")) {
        LLVMValueRef root = rh_build_root_estimate(unit->builder, LLVMGetOperand(instruction, 0));
        rh_replace(instruction, rh_build_reciprocal_estimate(unit->builder, root));
    } else if (callee && LLVMIsDeclaration(callee) && fast_stem(callee)) {
        call_instead(unit, instruction, fast_stem(callee), LLVMGetNumArgOperands(instruction));
    }
}

void rh_choose_fast_functions(struct rh_unit *unit)
{
    rh_lower_each(unit, choose_function);
}

/* A reciprocal can be shared, taken out of a loop, or found once for a whole warp. */
static LLVMValueRef multiply_by_reciprocal(struct rh_unit *unit, LLVMValueRef quotient)
{
    LLVMValueRef dividend = LLVMGetOperand(quotient, 0), divisor = LLVMGetOperand(quotient, 1);
    LLVMValueRef reciprocal =
        rh_build_reciprocal_estimate(unit->builder, is_root(rh_unflushed(divisor)) ? rh_unflushed(divisor) : divisor);
    if (dividend == LLVMConstReal(LLVMTypeOf(quotient), 1))
        return reciprocal;
    LLVMValueRef product = LLVMBuildFMul(unit->builder, dividend, reciprocal, "");
    if (LLVMIsAInstruction(product))
        LLVMSetFastMathFlags(product, LLVMGetFastMathFlags(quotient));
    return product;
}

static void restate(struct rh_unit *unit, LLVMValueRef instruction)
{
    if (!rh_may_estimate(instruction))
        return;
    LLVMValueRef operand = LLVMGetOperand(instruction, 0);
    if (LLVMGetInstructionOpcode(instruction) == LLVMFDiv && is_float(instruction))
        rh_replace(instruction, multiply_by_reciprocal(unit, instruction));
    else if (is_root(instruction) && is_float(instruction))
        rh_replace(instruction, rh_build_root_estimate(unit->builder, operand));
    else if (is_root(instruction))
        rh_replace(instruction,
                   rh_build_intrinsic(unit->builder, "llvm.sqrt", RH_TYPES(LLVMTypeOf(operand)), RH_VALUES(operand)));
}

void rh_state_estimates(struct rh_unit *unit)
{
    rh_lower_each(unit, restate);
}
