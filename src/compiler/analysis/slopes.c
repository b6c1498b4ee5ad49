#include "compiler/analysis/slopes.h"

#include <stdlib.h>

#include "compiler/analysis/affine.h"
#include "compiler/analysis/counters.h"
#include "compiler/ir/ir.h"

enum { STEEPEST = 1 << 30, MAX_DEPTH = 40, LONG_ROW = 64 };

static int64_t plus_times(int64_t a, int64_t b, int64_t factor)
{
    if (a == RH_NO_SLOPE || b == RH_NO_SLOPE || (b && (factor > STEEPEST || factor < -STEEPEST)))
        return RH_NO_SLOPE;
    return llabs(a + b * factor) > STEEPEST ? RH_NO_SLOPE : a + b * factor;
}

int64_t rh_slope_in_loop(struct rh_unit *unit, const struct rh_cfg *cfg, const struct rh_loop *loop,
                         LLVMValueRef pointer, bool is_modular)
{
    struct rh_affine sum;
    rh_affine_address(&(struct rh_affine_rules){.unit = unit, .is_modular = is_modular, .cfg = cfg, .loop = loop},
                      pointer, &sum);
    int64_t slope = !sum.overflows && rh_is_invariant(cfg, loop, sum.root) ? 0 : RH_NO_SLOPE;
    for (const struct rh_addend *addend = sum.addends; addend < sum.addends + sum.count; addend++)
        if (addend->is_trip || !rh_is_invariant(cfg, loop, addend->value))
            slope = plus_times(slope, addend->is_trip ? 1 : RH_NO_SLOPE, addend->factor);
    return slope;
}

static int64_t slope_of(struct rh_slopes *slopes, LLVMValueRef value, unsigned depth);

/* Most steps of a flat index stay in one row. */
static bool splits_into_rows(LLVMValueRef value)
{
    if (!rh_is_division(LLVMGetInstructionOpcode(value)))
        return false;
    LLVMValueRef length = LLVMGetOperand(value, 1);
    return !LLVMIsAConstant(length) || rh_small_constant(length) >= LONG_ROW;
}

/* Of a value that cannot be taken apart. A phi that is being worked out counts as level, which is right if its step
 * is. */
static int64_t slope_of_whole(struct rh_slopes *slopes, LLVMValueRef value, unsigned depth)
{
    if (rh_op_of_call(value) == slopes->op)
        return 1;
    if (splits_into_rows(value) && !slope_of(slopes, LLVMGetOperand(value, 1), depth)) {
        int64_t number = slope_of(slopes, LLVMGetOperand(value, 0), depth);
        LLVMOpcode opcode = LLVMGetInstructionOpcode(value);
        return number == RH_NO_SLOPE || opcode == LLVMURem || opcode == LLVMSRem ? number : 0;
    }
    int64_t slope = 0;
    for (int i = 0; i < LLVMGetNumOperands(value) && slope != RH_NO_SLOPE; i++) {
        int64_t operand = slope_of(slopes, LLVMGetOperand(value, i), depth);
        if (operand)
            slope = LLVMIsAPHINode(value) && (!slope || slope == operand) ? operand : RH_NO_SLOPE;
    }
    return slope;
}

static int64_t derive(struct rh_slopes *slopes, LLVMValueRef value, unsigned depth)
{
    struct rh_affine sum;
    struct rh_affine_rules rules = {.unit = slopes->unit, .is_modular = true};
    if (LLVMGetTypeKind(LLVMTypeOf(value)) == LLVMPointerTypeKind)
        rh_affine_address(&rules, value, &sum);
    else
        rh_affine_integer(&rules, value, true, &sum);
    if (sum.overflows || sum.root == value || (sum.count && sum.addends->value == value))
        return slope_of_whole(slopes, value, depth);
    int64_t slope = sum.root ? slope_of(slopes, sum.root, depth) : 0;
    for (const struct rh_addend *addend = sum.addends; addend < sum.addends + sum.count; addend++)
        slope = plus_times(slope, slope_of(slopes, addend->value, depth), addend->factor);
    return slope;
}

static int64_t slope_of(struct rh_slopes *slopes, LLVMValueRef value, unsigned depth)
{
    if (!LLVMIsAInstruction(value))
        return 0;
    if (depth == MAX_DEPTH)
        return RH_NO_SLOPE;
    slopes->known.arena = &slopes->unit->arena;
    int64_t *slope = rh_map_get(&slopes->known, value).pointer;
    if (!slope) {
        slope = rh_map_at(&slopes->known, value)->pointer = RH_NEW(&slopes->unit->arena, int64_t, 1);
        *slope = derive(slopes, value, depth + 1);
    }
    return *slope;
}

int64_t rh_slope(struct rh_slopes *slopes, LLVMValueRef pointer)
{
    return slope_of(slopes, pointer, 0);
}
