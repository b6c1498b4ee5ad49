#include "compiler/cpu/shape/slopes.h"
#include "compiler/analysis/pointers.h"

#include <stdlib.h>

#include "compiler/analysis/counters.h"
#include "compiler/cpu/shape/analysis.h"

enum { STEEPEST = 1 << 30, MAX_DEPTH = 40 };

/* What the extension above a value needs of it. */
enum exactness { WRAPS, SIGNED, UNSIGNED };

struct sum {
    struct rh_slopes *slopes;
    unsigned depth;
    int64_t slope;
};

static int64_t slope_of(struct rh_slopes *slopes, LLVMValueRef value, enum exactness exactness, unsigned depth);

static int64_t plus_times(int64_t a, int64_t b, int64_t factor)
{
    if (a == RH_NO_SLOPE || b == RH_NO_SLOPE || (b && (factor > STEEPEST || factor < -STEEPEST)))
        return RH_NO_SLOPE;
    return llabs(a + b * factor) > STEEPEST ? RH_NO_SLOPE : a + b * factor;
}

static void add_index(void *context, LLVMValueRef index, int64_t scale)
{
    struct sum *sum = context;
    enum exactness exactness = rh_shape_bits(LLVMTypeOf(index)) == 64 ? WRAPS : SIGNED;
    sum->slope = plus_times(sum->slope, slope_of(sum->slopes, index, exactness, sum->depth), scale);
}

static bool is_exact(const struct rh_slopes *slopes, LLVMValueRef binary, enum exactness exactness)
{
    return !slopes->loop || exactness == WRAPS || LLVMGetInstructionOpcode(binary) == LLVMOr ||
           (exactness == SIGNED ? LLVMGetNSW(binary) : LLVMGetNUW(binary));
}

static bool is_small(LLVMValueRef value)
{
    return LLVMIsAConstantInt(value) && rh_shape_bits(LLVMTypeOf(value));
}

static void refuse_index(void *constant, LLVMValueRef index, int64_t scale)
{
    (void)index;
    (void)scale;
    *(bool *)constant = false;
}

/* Of a pointer that each trip moves on by a constant. */
static int64_t cursor_slope(const struct rh_slopes *slopes, LLVMValueRef phi)
{
    if (LLVMGetInstructionParent(phi) != slopes->loop->header->ref || LLVMCountIncoming(phi) != 2)
        return RH_NO_SLOPE;
    unsigned back = rh_loop_has(slopes->loop, rh_cfg_block(slopes->cfg, LLVMGetIncomingBlock(phi, 1)));
    LLVMValueRef next = LLVMGetIncomingValue(phi, back);
    bool constant = true;
    int64_t slope = 0;
    for (; LLVMIsAGetElementPtrInst(next); next = LLVMGetOperand(next, 0))
        slope = plus_times(slope, 1,
                           rh_walk_gep(LLVMGetModuleDataLayout(slopes->unit->module), next, refuse_index, &constant));
    return constant && next == phi ? slope : RH_NO_SLOPE;
}

static int64_t counter_slope(const struct rh_slopes *slopes, LLVMValueRef phi, enum exactness exactness)
{
    struct rh_counter counter;
    if (LLVMGetTypeKind(LLVMTypeOf(phi)) == LLVMPointerTypeKind)
        return cursor_slope(slopes, phi);
    if (rh_find_counter(slopes->cfg, slopes->loop, phi, &counter))
        return is_small(counter.step) && is_exact(slopes, counter.next, exactness) &&
                       (exactness != UNSIGNED || LLVMConstIntGetSExtValue(counter.step) > 0)
                   ? plus_times(0, 1, LLVMConstIntGetSExtValue(counter.step))
                   : RH_NO_SLOPE;
    return RH_NO_SLOPE;
}

/* A phi that is being worked out counts as level, which is right if its step is. */
static int64_t merged_slope(struct rh_slopes *slopes, LLVMValueRef phi, unsigned depth)
{
    int64_t slope = 0;
    for (unsigned i = 0; i < LLVMCountIncoming(phi); i++) {
        int64_t incoming = slope_of(slopes, LLVMGetIncomingValue(phi, i), WRAPS, depth);
        slope = !slope || slope == incoming ? incoming : incoming ? RH_NO_SLOPE : slope;
    }
    return slope;
}

static int64_t binary_slope(struct rh_slopes *slopes, LLVMValueRef binary, enum exactness exactness, unsigned depth)
{
    LLVMOpcode opcode = rh_shape_opcode(binary);
    LLVMValueRef second = LLVMGetOperand(binary, 1);
    int64_t a = slope_of(slopes, LLVMGetOperand(binary, 0), exactness, depth);
    int64_t b = slope_of(slopes, second, exactness, depth);
    int64_t constant = is_small(second) ? LLVMConstIntGetSExtValue(second) : 0;
    if (opcode != LLVMAdd && opcode != LLVMSub && opcode != LLVMMul && opcode != LLVMShl)
        return a || b || slopes->loop ? RH_NO_SLOPE : 0;
    if (!is_exact(slopes, binary, exactness))
        return RH_NO_SLOPE;
    if (opcode == LLVMAdd || opcode == LLVMSub)
        return plus_times(a, b, opcode == LLVMAdd ? 1 : -1);
    if (constant > 0 && (opcode == LLVMMul || constant < 30))
        return plus_times(0, a, opcode == LLVMMul ? constant : INT64_C(1) << constant);
    return a || b ? RH_NO_SLOPE : 0;
}

static int64_t derive(struct rh_slopes *slopes, LLVMValueRef value, enum exactness exactness, unsigned depth)
{
    LLVMOpcode opcode = LLVMGetInstructionOpcode(value);
    if (opcode == LLVMPHI)
        return slopes->loop ? counter_slope(slopes, value, exactness) : merged_slope(slopes, value, depth);
    if (LLVMIsABinaryOperator(value))
        return binary_slope(slopes, value, exactness, depth);
    if (opcode == LLVMGetElementPtr) {
        struct sum sum = {slopes, depth, slope_of(slopes, LLVMGetOperand(value, 0), WRAPS, depth)};
        rh_walk_gep(LLVMGetModuleDataLayout(slopes->unit->module), value, add_index, &sum);
        return sum.slope;
    }
    if ((opcode == LLVMSExt || opcode == LLVMZExt) && slopes->wraps_far &&
        rh_shape_bits(LLVMTypeOf(LLVMGetOperand(value, 0))) == 32)
        return slope_of(slopes, LLVMGetOperand(value, 0), WRAPS, depth);
    if (opcode == LLVMAddrSpaceCast || (opcode == LLVMSExt && exactness != UNSIGNED))
        return slope_of(slopes, LLVMGetOperand(value, 0), opcode == LLVMSExt ? SIGNED : WRAPS, depth);
    if (opcode == LLVMZExt) {
        int64_t slope = slope_of(slopes, LLVMGetOperand(value, 0), UNSIGNED, depth);
        return slope == RH_NO_SLOPE && LLVMGetNNeg(value) ? slope_of(slopes, LLVMGetOperand(value, 0), SIGNED, depth)
                                                          : slope;
    }
    if (slopes->loop)
        return RH_NO_SLOPE;
    if (rh_op_of_call(value) == slopes->op)
        return 1;
    for (unsigned i = 0; i < rh_input_count(value); i++)
        if (slope_of(slopes, LLVMGetOperand(value, i), WRAPS, depth))
            return RH_NO_SLOPE;
    return 0;
}

static int64_t slope_of(struct rh_slopes *slopes, LLVMValueRef value, enum exactness exactness, unsigned depth)
{
    if (!LLVMIsAInstruction(value) || (slopes->loop && rh_is_invariant(slopes->cfg, slopes->loop, value)))
        return 0;
    if (depth == MAX_DEPTH)
        return RH_NO_SLOPE;
    slopes->known.arena = &slopes->unit->arena;
    const char *key = (const char *)value + (slopes->loop ? exactness : WRAPS);
    int64_t *slope = rh_map_get(&slopes->known, key).pointer;
    if (!slope) {
        slope = rh_map_at(&slopes->known, key)->pointer = RH_NEW(&slopes->unit->arena, int64_t, 1);
        *slope = derive(slopes, value, exactness, depth + 1);
    }
    return *slope;
}

int64_t rh_slope(struct rh_slopes *slopes, LLVMValueRef value)
{
    return slope_of(slopes, value, WRAPS, 0);
}
