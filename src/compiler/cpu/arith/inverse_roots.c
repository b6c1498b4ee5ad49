/* Where the divider is the limit, the inverse of a float's square root is refined from an estimate, while the divider
 * goes on to the next root. Two steps of Newton's, the first rounded upwards, round it as a division would: every
 * significand has been tried with every estimate that is within 2^-14. No root has an inverse that is out of range. */
#include "compiler/cpu/arith/arith.h"

enum {
    /* Half cycles for a vector on Intel's servers, which do any other operation in one. */
    ROOT_TIME = 38,
    DIVISION_TIME = 22,
    REFINING_TIME = 8,
    UPWARDS = 10, /* and without exceptions */
};

static bool is_root(LLVMValueRef instruction)
{
    return rh_callee(instruction) && rh_name_starts(rh_callee(instruction), "llvm.sqrt.f32");
}

static bool inverts_root(LLVMValueRef instruction)
{
    return LLVMGetInstructionOpcode(instruction) == LLVMFDiv && is_root(LLVMGetOperand(instruction, 1)) &&
           LLVMGetOperand(instruction, 0) == LLVMConstReal(LLVMTypeOf(instruction), 1) &&
           !(LLVMGetFastMathFlags(instruction) & LLVMFastMathApproxFunc);
}

static bool divider_is_the_limit(const struct rh_analysis *analysis, const struct rh_loop *loop)
{
    int excess = 0;
    struct rh_basic_blocks blocks = loop ? rh_loop_blocks(&analysis->cfg, loop) : analysis->cfg.blocks;
    RH_EACH_OF (block, blocks)
        RH_EACH_INSTRUCTION (instruction, block->ref) {
            struct rh_traits traits = rh_traits_of(analysis, instruction);
            if (!rh_is_varying(&traits.shape) || LLVMIsAPHINode(instruction))
                continue;
            excess += is_root(instruction)                                ? ROOT_TIME
                      : inverts_root(instruction)                         ? DIVISION_TIME - REFINING_TIME
                      : LLVMGetInstructionOpcode(instruction) == LLVMFDiv ? DIVISION_TIME
                                                                          : -1;
        }
    return excess > 0;
}

static LLVMValueRef fuse(struct rh_emitter *e, LLVMValueRef a, LLVMValueRef b, LLVMValueRef c)
{
    return rh_build_intrinsic(e->builder, "llvm.fma", RH_TYPES(LLVMTypeOf(a)), RH_VALUES(a, b, c));
}

/* For one register. The estimate is exact for zero, infinity and NaN, and only those leave no error to go by. */
static LLVMValueRef invert(struct rh_emitter *e, LLVMValueRef root)
{
    const struct rh_processor *processor = e->simd->processor;
    LLVMBuilderRef b = e->builder;
    unsigned lanes = rh_member_count(LLVMTypeOf(root));
    LLVMValueRef all = LLVMConstAllOnes(LLVMIntTypeInContext(e->simd->unit->context, lanes));
    LLVMValueRef one = rh_splat(e, LLVMConstReal(LLVMGetElementType(LLVMTypeOf(root)), 1), lanes);
    LLVMValueRef rough = rh_build_intrinsic(b, processor->rough_inverse, NULL, 0, RH_VALUES(root, root, all));
    LLVMValueRef negated = LLVMBuildFNeg(b, root, ""), error = fuse(e, negated, rough, one);
    LLVMValueRef close =
        rh_build_intrinsic(b, processor->directed_fma, NULL, 0, RH_VALUES(error, rough, rough, rh_i32(e, UPWARDS)));
    return LLVMBuildSelect(b, LLVMBuildFCmp(b, LLVMRealORD, error, error, ""),
                           fuse(e, fuse(e, negated, close, one), close, close), rough, "");
}

LLVMValueRef rh_invert_root(struct rh_emitter *e, LLVMValueRef quotient)
{
    unsigned lanes = e->simd->processor->vector_bytes / sizeof(float);
    if (!e->simd->processor->rough_inverse || !inverts_root(quotient) || e->cold || e->width < lanes ||
        !divider_is_the_limit(e->analysis, rh_cfg_block_of(&e->analysis->cfg, quotient)->loop) ||
        !rh_pass_choose(e->simd->unit, RH_PASS_REFINE_ROOTS))
        return NULL;
    /* Poison in an idle lane must not spoil the others in the processor's own intrinsics. */
    LLVMValueRef parts[RH_MAX_WIDTH],
        roots = LLVMBuildFreeze(e->builder, rh_vector(e, LLVMGetOperand(quotient, 1)), "");
    for (unsigned first = 0; first < e->width; first += lanes)
        parts[first / lanes] = invert(e, rh_slice(e, roots, first, lanes));
    return rh_concat(e, parts, e->width / lanes);
}
