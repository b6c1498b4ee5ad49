/* Arithmetic of 64 bits is taken not to wrap, since no array is that long. */
#include "compiler/analysis/sums.h"

#include "compiler/analysis/counters.h"
#include "compiler/analysis/effects.h"
#include "compiler/analysis/pointers.h"
#include "compiler/cfg/hoist.h"
#include "compiler/ir/ops.h"

enum { MOST_STEPS = 100, VARIES = 1, FIXED };

#define LARGEST_FACTOR (INT64_C(1) << 40)

void rh_lanes_init(struct rh_lanes *lanes, struct rh_unit *unit, LLVMValueRef function)
{
    const uint32_t *block = unit->request->facts.block;
    *lanes = (struct rh_lanes){.unit = unit, .fixed = {.arena = &unit->arena}};
    lanes->along_x = block[0] && (block[0] % unit->request->target.warp_size == 0 || block[1] * block[2] == 1);
    rh_cfg_init(&lanes->cfg, &unit->arena, function);
}

static unsigned bits_of(LLVMValueRef value)
{
    return LLVMGetTypeKind(LLVMTypeOf(value)) == LLVMIntegerTypeKind ? LLVMGetIntTypeWidth(LLVMTypeOf(value)) : 0;
}

/* Zero if the second operand is no constant, or a huge one. */
static int64_t constant_operand(LLVMValueRef binary)
{
    LLVMValueRef constant = bits_of(binary) <= 64 ? LLVMIsAConstantInt(LLVMGetOperand(binary, 1)) : NULL;
    int64_t number = constant ? LLVMConstIntGetSExtValue(constant) : 0;
    return number > -LARGEST_FACTOR && number < LARGEST_FACTOR ? number : 0;
}

/* As in (blockIdx.x * blockDim.x + threadIdx.x) / warpSize. */
static bool numbers_warps(struct rh_lanes *lanes, LLVMValueRef quotient)
{
    LLVMOpcode opcode = LLVMGetInstructionOpcode(quotient);
    int64_t warp = lanes->unit->request->target.warp_size;
    if (!lanes->along_x || (opcode != LLVMLShr && opcode != LLVMAShr && opcode != LLVMUDiv))
        return false;
    int64_t divisor = constant_operand(quotient);
    if (divisor <= 0 || (opcode == LLVMUDiv ? divisor % warp : divisor < __builtin_ctzll(warp)))
        return false;
    struct rh_sum sum;
    rh_sum_of_integer(lanes, rh_cfg_block_of(&lanes->cfg, quotient), LLVMGetOperand(quotient, 0), false, &sum);
    bool aligned = !sum.overflows && sum.constant % warp == 0;
    int threads = 0;
    for (const struct rh_addend *addend = sum.addends; addend < sum.addends + sum.count; addend++)
        aligned &= rh_op_of_call(addend->value) == RH_OP_THREAD_ID_X
                       ? addend->factor == 1 && !addend->scale && !threads++
                       : addend->factor % warp == 0 && rh_is_fixed(lanes, addend->value);
    return aligned;
}

static bool is_fixed(struct rh_lanes *lanes, LLVMValueRef instruction)
{
    enum rh_op op = rh_op_of_call(instruction);
    if (op == RH_OP_THREAD_ID_Y || op == RH_OP_THREAD_ID_Z)
        return lanes->along_x;
    if (op)
        return op >= RH_OP_BLOCK_ID_X && op <= RH_OP_GRID_DIM_Z;
    /* If another lane could write between two lanes' reads, those accesses are an exchange themselves. */
    bool is_read_once =
        LLVMIsALoadInst(instruction) && rh_is_plain_access(instruction) &&
        (!rh_cfg_block_of(&lanes->cfg, instruction)->loop || rh_metadata(instruction, "invariant.load"));
    bool fixed = is_read_once || LLVMIsABinaryOperator(instruction) || rh_is_speculatable(instruction);
    for (int i = 0; fixed && i < LLVMGetNumOperands(instruction); i++)
        fixed = rh_is_fixed(lanes, LLVMGetOperand(instruction, i));
    return fixed || (bits_of(instruction) >= 32 && bits_of(instruction) <= 64 && numbers_warps(lanes, instruction));
}

bool rh_is_fixed(struct rh_lanes *lanes, LLVMValueRef value)
{
    if (!LLVMIsAInstruction(value))
        return LLVMIsAArgument(value) ? lanes->cfg.function == lanes->unit->kernel : !LLVMIsUndef(value);
    if (!rh_map_get(&lanes->fixed, value).number) {
        rh_map_at(&lanes->fixed, value)->number = VARIES;
        if (is_fixed(lanes, value))
            rh_map_at(&lanes->fixed, value)->number = FIXED;
    }
    return rh_map_get(&lanes->fixed, value).number == FIXED;
}

struct taking {
    struct rh_lanes *lanes;
    const struct rh_basic_block *block;
    LLVMValueRef row_length;
    struct rh_sum *sum;
    int steps;
};

/* What a value is multiplied by, and how it is extended first. */
struct weight {
    int64_t factor;
    LLVMValueRef scale;
    bool is_signed, scale_is_unsigned;
};

bool rh_addends_match(const struct rh_addend *a, const struct rh_addend *b)
{
    return a->value == b->value && a->scale == b->scale && a->is_unsigned == b->is_unsigned &&
           a->is_trip == b->is_trip && a->is_column == b->is_column;
}

static void add(struct taking *t, struct rh_addend addend)
{
    struct rh_sum *sum = t->sum;
    for (struct rh_addend *old = sum->addends; old < sum->addends + sum->count; old++)
        if (rh_addends_match(old, &addend)) {
            old->factor += addend.factor;
            return;
        }
    sum->overflows |= sum->count == RH_MAX_ADDENDS;
    if (!sum->overflows)
        sum->addends[sum->count++] = addend;
}

static struct weight times(struct taking *t, struct weight weight, int64_t factor)
{
    __int128 product = (__int128)weight.factor * factor;
    t->sum->overflows |= product >= LARGEST_FACTOR || product <= -LARGEST_FACTOR;
    weight.factor = t->sum->overflows ? 0 : (int64_t)product;
    return weight;
}

static void add_whole(struct taking *t, LLVMValueRef value, struct weight weight, bool is_column)
{
    struct rh_bounds bounds = rh_bounds_of(&t->lanes->cfg, t->block, value);
    bool is_unsigned = !weight.is_signed && bounds.low < 0 && bits_of(value) < 64;
    if (is_unsigned)
        bounds = (struct rh_bounds){0, (int64_t)(UINT64_MAX >> (64 - bits_of(value)))};
    add(t, (struct rh_addend){value, weight.scale, weight.factor, bounds, is_unsigned || weight.scale_is_unsigned,
                              false, is_column});
}

static void take_apart(struct taking *t, LLVMValueRef value, struct weight weight);

static void take_index(void *taking, LLVMValueRef index, int64_t scale)
{
    take_apart(taking, index, times(taking, (struct weight){.factor = 1, .is_signed = true}, scale));
}

static void take_offset(struct taking *t, LLVMValueRef gep)
{
    int64_t offset = rh_walk_gep(LLVMGetModuleDataLayout(t->lanes->unit->module), gep, take_index, t);
    t->sum->constant += times(t, (struct weight){.factor = 1}, offset).factor;
}

/* Adds the trips of a loop, if its step is a constant or a multiple of one fixed value. */
static bool add_trips(struct taking *t, LLVMValueRef phi, const struct rh_sum *step, struct weight weight, int64_t most)
{
    const struct rh_addend *part = step->addends;
    bool is_scaled =
        step->count == 1 && !step->constant && !part->scale && !weight.scale && rh_is_fixed(t->lanes, part->value);
    if (step->overflows || (step->count && !is_scaled))
        return false;
    t->sum->wraps |= step->wraps;
    add(t, (struct rh_addend){.value = phi,
                              .scale = is_scaled ? part->value : weight.scale,
                              .factor = times(t, weight, is_scaled ? part->factor : step->constant).factor,
                              .bounds = {0, most},
                              .is_trip = true,
                              .is_unsigned = is_scaled ? part->is_unsigned : weight.scale_is_unsigned});
    return true;
}

static bool take_counter(struct taking *t, LLVMValueRef phi, struct weight weight)
{
    const struct rh_cfg *cfg = &t->lanes->cfg;
    const struct rh_loop *loop = rh_cfg_block_of(cfg, phi)->loop;
    struct rh_counter counter;
    struct rh_sum step;
    if (!loop || !rh_match_counter(cfg, loop, phi, &counter) || !rh_is_fixed(t->lanes, counter.step))
        return false;
    rh_sum_of_integer(t->lanes, t->block, counter.step, weight.is_signed, &step);
    bool is_exact =
        bits_of(phi) == 64 || rh_is_exact(cfg, rh_cfg_block_of(cfg, counter.next), counter.next, weight.is_signed);
    struct rh_bounds here = rh_bounds_of(cfg, t->block, phi), start = rh_bounds_of(cfg, t->block, counter.start);
    bool is_counted = is_exact && !step.count && !step.wraps && step.constant > 0 && start.low >= 0 && here.low >= 0;
    if (!add_trips(t, phi, &step, weight, is_counted ? RH_MAX(here.high - start.low, 0) / step.constant : INT64_MAX))
        return false;
    t->sum->wraps |= !is_exact;
    take_apart(t, counter.start, weight);
    return true;
}

/* Makes a fixed factor the scale of the other. */
static bool take_product(struct taking *t, LLVMValueRef product, struct weight weight)
{
    unsigned side = rh_is_fixed(t->lanes, LLVMGetOperand(product, 1));
    LLVMValueRef scale = LLVMGetOperand(product, side), other = LLVMGetOperand(product, !side);
    struct rh_sum parts;
    if (weight.scale || !rh_is_fixed(t->lanes, scale) || rh_is_fixed(t->lanes, other))
        return false;
    rh_sum_of_integer(t->lanes, t->block, scale, weight.is_signed, &parts);
    if (parts.count == 1 && !parts.constant && !parts.overflows && !parts.addends->scale) {
        t->sum->wraps |= parts.wraps;
        weight = times(t, weight, parts.addends->factor);
        weight.scale = parts.addends->value;
        weight.scale_is_unsigned = parts.addends->is_unsigned;
    } else {
        weight.scale = scale;
        weight.scale_is_unsigned = !weight.is_signed && bits_of(scale) < 64;
    }
    take_apart(t, other, weight);
    return true;
}

static bool take_arithmetic(struct taking *t, LLVMValueRef value, struct weight weight)
{
    LLVMOpcode opcode = LLVMGetInstructionOpcode(value);
    LLVMValueRef first = LLVMGetOperand(value, 0);
    int64_t constant = constant_operand(value);
    if (opcode != LLVMMul && opcode != LLVMShl) {
        take_apart(t, first, weight);
        take_apart(t, LLVMGetOperand(value, 1), times(t, weight, opcode == LLVMSub ? -1 : 1));
    } else if (opcode == LLVMShl ? constant > 0 && constant < 32 : constant) {
        t->sum->wraps |= constant < 0 && !weight.is_signed && bits_of(value) < 64;
        take_apart(t, first, times(t, weight, opcode == LLVMShl ? INT64_C(1) << constant : constant));
    } else if (opcode == LLVMShl || !take_product(t, value, weight)) {
        return false;
    }
    t->sum->wraps |= bits_of(value) < 64 && !rh_is_exact(&t->lanes->cfg, t->block, value, weight.is_signed);
    return true;
}

static bool take_cast(struct taking *t, LLVMValueRef cast, struct weight weight)
{
    LLVMValueRef source = LLVMGetOperand(cast, 0);
    if (bits_of(source) > 64 || (LLVMIsASExtInst(cast) && !weight.is_signed && bits_of(cast) < 64))
        return false;
    t->sum->wraps |= LLVMIsATruncInst(cast) != NULL;
    weight.is_signed = !LLVMIsAZExtInst(cast) || LLVMGetNNeg(cast);
    take_apart(t, source, weight);
    return true;
}

static void take_constant(struct taking *t, LLVMValueRef constant, struct weight weight)
{
    bool is_signed = weight.is_signed || bits_of(constant) == 64;
    weight =
        times(t, weight, is_signed ? LLVMConstIntGetSExtValue(constant) : (int64_t)LLVMConstIntGetZExtValue(constant));
    if (!weight.scale)
        t->sum->constant += weight.factor;
    else if (weight.factor)
        add_whole(t, weight.scale, (struct weight){.factor = weight.factor, .is_signed = !weight.scale_is_unsigned},
                  false);
}

static void take_apart(struct taking *t, LLVMValueRef value, struct weight weight)
{
    t->sum->overflows |= !bits_of(value) || bits_of(value) > 64;
    if (t->sum->overflows)
        return;
    if (LLVMIsAConstantInt(value)) {
        take_constant(t, value, weight);
        return;
    }
    bool is_column = t->row_length && !weight.scale && rh_is_below(&t->lanes->cfg, t->block, value, t->row_length);
    bool is_taken = false;
    if (!is_column && bits_of(value) >= 32 && ++t->steps <= MOST_STEPS)
        is_taken = rh_is_linear(value) ? take_arithmetic(t, value, weight)
                   : LLVMIsAPHINode(value)
                       ? take_counter(t, value, weight)
                       : (LLVMIsASExtInst(value) || LLVMIsAZExtInst(value) || LLVMIsATruncInst(value)) &&
                             take_cast(t, value, weight);
    if (!is_taken)
        add_whole(t, value, weight, is_column);
}

void rh_sum_of_integer(struct rh_lanes *lanes, const struct rh_basic_block *block, LLVMValueRef value, bool is_signed,
                       struct rh_sum *sum)
{
    *sum = (struct rh_sum){0};
    take_apart(&(struct taking){lanes, block, NULL, sum, 0}, value,
               (struct weight){.factor = 1, .is_signed = is_signed});
}

/* Of a pointer that each trip moves on by one offset. Returns where it starts, or NULL for any other. */
static LLVMValueRef take_cursor(struct taking *t, LLVMValueRef phi)
{
    const struct rh_basic_block *block = rh_cfg_block_of(&t->lanes->cfg, phi);
    if (!rh_is_header(block) || LLVMCountIncoming(phi) != 2)
        return NULL;
    unsigned back = rh_loop_has(block->loop, rh_cfg_block(&t->lanes->cfg, LLVMGetIncomingBlock(phi, 1)));
    LLVMValueRef next = LLVMGetIncomingValue(phi, back);
    if (!LLVMIsAGetElementPtrInst(next) || LLVMGetOperand(next, 0) != phi)
        return NULL;
    struct rh_sum step = {0};
    take_offset(&(struct taking){t->lanes, t->block, NULL, &step, 0}, next);
    return add_trips(t, phi, &step, (struct weight){.factor = 1}, INT64_MAX) ? LLVMGetIncomingValue(phi, !back) : NULL;
}

void rh_sum_of_address(struct rh_lanes *lanes, const struct rh_basic_block *block, LLVMValueRef pointer,
                       LLVMValueRef row_length, struct rh_sum *sum)
{
    struct taking t = {lanes, block, row_length, sum, 0};
    *sum = (struct rh_sum){0};
    while (pointer) {
        LLVMOpcode opcode = rh_opcode_of(sum->root = pointer);
        if (opcode == LLVMGetElementPtr)
            take_offset(&t, pointer);
        pointer = opcode == LLVMPHI                                            ? take_cursor(&t, pointer)
                  : opcode == LLVMGetElementPtr || opcode == LLVMAddrSpaceCast ? LLVMGetOperand(pointer, 0)
                                                                               : NULL;
    }
}
