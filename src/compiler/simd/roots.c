/* Where the divider is the limit, the square root of a float comes from an estimate, by a step of Goldschmidt's and
 * one of Markstein's. That is correctly rounded, like the instruction: every significand has been tried with every
 * estimate that is within 2^-14. */
#include "compiler/simd/emit.h"

enum {
    /* Half cycles for a vector on Intel's servers, which do any other operation in one. */
    ROOT_TIME = 38,
    DIVISION_TIME = 22,
    REFINING_TIME = 16,
    LEAST_BITS = (127 - 70) << 23, /* below 2^-70 the remainder could underflow */
    INFINITY_BITS = 255 << 23,
};

static bool is_root(LLVMValueRef instruction)
{
    return rh_callee(instruction) && rh_name_starts(rh_callee(instruction), "llvm.sqrt.f32");
}

static bool divider_is_the_limit(const struct rh_analysis *analysis, const struct rh_loop *loop)
{
    int excess = 0;
    struct rh_blocks blocks = loop ? rh_loop_blocks(&analysis->cfg, loop) : analysis->cfg.blocks;
    RH_EACH_OF (block, blocks)
        RH_EACH_INSTRUCTION (instruction, block->ref) {
            struct rh_fact fact = rh_fact_of(analysis, instruction);
            if (!rh_is_varying(&fact.shape) || LLVMIsAPHINode(instruction))
                continue;
            excess += is_root(instruction)                                ? ROOT_TIME - REFINING_TIME
                      : LLVMGetInstructionOpcode(instruction) == LLVMFDiv ? DIVISION_TIME
                                                                          : -1;
        }
    return excess > 0;
}

static LLVMValueRef fuse(struct rh_emitter *e, LLVMValueRef a, LLVMValueRef b, LLVMValueRef c)
{
    return rh_build_intrinsic(e->builder, "llvm.fma", RH_TYPES(LLVMTypeOf(a)), RH_VALUES(a, b, c));
}

static LLVMValueRef estimate_inverse(struct rh_emitter *e, LLVMValueRef x)
{
    unsigned lanes = e->simd->processor->vector_bytes / sizeof(float);
    LLVMValueRef parts[RH_MAX_WIDTH], all = LLVMConstAllOnes(LLVMIntTypeInContext(e->simd->unit->context, lanes));
    for (unsigned first = 0; first < e->width; first += lanes) {
        LLVMValueRef part = rh_slice(e, x, first, lanes);
        parts[first / lanes] =
            rh_build_intrinsic(e->builder, e->simd->processor->root_estimate, NULL, 0, RH_VALUES(part, part, all));
    }
    return rh_concat(e, parts, e->width / lanes);
}

/* With an inverse of zero, a zero stays as it is. */
static LLVMValueRef refine(struct rh_emitter *e, LLVMValueRef x, LLVMValueRef inverse)
{
    LLVMBuilderRef b = e->builder;
    LLVMValueRef half = rh_splat(e, LLVMConstReal(LLVMGetElementType(LLVMTypeOf(x)), 0.5), e->width);
    LLVMValueRef root = LLVMBuildFMul(b, x, inverse, ""), slope = LLVMBuildFMul(b, half, inverse, "");
    LLVMValueRef error = fuse(e, LLVMBuildFNeg(b, root, ""), slope, half);
    root = fuse(e, root, error, root);
    slope = fuse(e, slope, error, slope);
    return fuse(e, fuse(e, LLVMBuildFNeg(b, root, ""), root, x), slope, root);
}

LLVMValueRef rh_refine_root(struct rh_emitter *e, LLVMValueRef call)
{
    const struct rh_processor *processor = e->simd->processor;
    if (!processor->root_estimate || !is_root(call) || e->cold || e->width * sizeof(float) < processor->vector_bytes ||
        !divider_is_the_limit(e->analysis, rh_cfg_block_of(&e->analysis->cfg, call)->loop))
        return NULL;
    LLVMBuilderRef b = e->builder;
    LLVMValueRef x = LLVMBuildFreeze(b, rh_vector(e, LLVMGetOperand(call, 0)), ""), zero = LLVMConstNull(LLVMTypeOf(x));
    LLVMValueRef above =
        LLVMBuildSub(b, rh_reinterpret(e, x, rh_wide(e, e->i32)), rh_splat(e, rh_i32(e, LEAST_BITS), e->width), "");
    LLVMValueRef ordinary =
        LLVMBuildICmp(b, LLVMIntULT, above, rh_splat(e, rh_i32(e, INFINITY_BITS - LEAST_BITS), e->width), "");
    LLVMValueRef root = refine(e, x, LLVMBuildSelect(b, ordinary, estimate_inverse(e, x), zero, ""));

    LLVMValueRef special =
        LLVMBuildAnd(b, LLVMBuildNot(b, ordinary, ""), LLVMBuildFCmp(b, LLVMRealUNE, x, zero, ""), "");
    special = LLVMBuildAnd(b, LLVMBuildBitCast(b, special, e->mask_type, ""), e->mask, "");
    struct rh_if branch = rh_begin_if(e, LLVMBuildIsNotNull(b, special, ""), RH_UNLIKELY);
    LLVMValueRef exact = rh_build_intrinsic(b, "llvm.sqrt", RH_TYPES(LLVMTypeOf(x)), RH_VALUES(x));
    rh_end_if(e, &branch);
    return rh_either(e, &branch, exact, root);
}
