/* Arithmetic of 64 bits is taken not to wrap, since no array is that long. */
#include "compiler/analysis/affine.h"

#include "compiler/analysis/counters.h"
#include "compiler/analysis/pointers.h"
#include "util/hash.h"

enum { MOST_STEPS = 100 };

#define LARGEST_FACTOR (INT64_C(1) << 40)

/* How a value is extended to 64 bits. One that is not negative can be read either way. */
enum reading { INEXACT, UNSIGNED, SIGNED, NOT_NEGATIVE };

/* What a value is multiplied by, and how it is read first. */
struct weight {
    int64_t factor;
    enum reading reading;
    LLVMValueRef scale;
    bool scale_is_unsigned;
};

struct taking {
    const struct rh_affine_rules *rules;
    struct rh_affine *sum;
    int steps;
    bool is_shallow; /* only operations with a constant are taken apart */
};

struct rh_affine_rules rh_rules_for_lanes(const struct rh_uniformity *lanes, const struct rh_basic_block *block)
{
    return (struct rh_affine_rules){.unit = lanes->unit, .cfg = &lanes->cfg, .lanes = lanes, .block = block};
}

bool rh_addends_match(const struct rh_addend *a, const struct rh_addend *b)
{
    return a->value == b->value && a->scale == b->scale && a->is_unsigned == b->is_unsigned &&
           a->is_trip == b->is_trip && a->is_column == b->is_column;
}

static int64_t reduced(const struct taking *t, int64_t number)
{
    return t->rules->is_modular ? (int32_t)(uint32_t)number : number;
}

static void add(struct taking *t, struct rh_addend addend)
{
    struct rh_affine *sum = t->sum;
    for (struct rh_addend *old = sum->addends; old < sum->addends + sum->count; old++)
        if (rh_addends_match(old, &addend)) {
            old->factor = reduced(t, old->factor + addend.factor);
            return;
        }
    sum->overflows |= sum->count == RH_MAX_ADDENDS;
    if (!sum->overflows)
        sum->addends[sum->count++] = addend;
}

static struct weight times(struct taking *t, struct weight weight, int64_t factor)
{
    __int128 product = (__int128)weight.factor * reduced(t, factor);
    t->sum->overflows |= !t->rules->is_modular && (product >= LARGEST_FACTOR || product <= -LARGEST_FACTOR);
    weight.factor = t->sum->overflows ? 0 : reduced(t, (int64_t)product);
    return weight;
}

static void add_constant(struct taking *t, int64_t number)
{
    t->sum->constant = reduced(t, t->sum->constant + number);
}

static void add_whole(struct taking *t, LLVMValueRef value, struct weight weight, bool is_column)
{
    const struct rh_affine_rules *rules = t->rules;
    unsigned bits = rh_integer_bits(value);
    struct rh_bounds bounds =
        rules->lanes ? rh_bounds_of(rules->cfg, rules->block, value) : (struct rh_bounds){INT64_MIN, INT64_MAX};
    bool is_unsigned = weight.reading == UNSIGNED && bounds.low < 0 && bits < 64;
    if (is_unsigned)
        bounds = (struct rh_bounds){0, (int64_t)(UINT64_MAX >> (64 - bits))};
    add(t, (struct rh_addend){value, weight.scale, weight.factor, bounds, is_unsigned || weight.scale_is_unsigned,
                              false, is_column});
}

/* The reading of its operands that gives that of a sum, difference, product or shift; INEXACT if it may wrap. */
static enum reading reading_within(const struct taking *t, const struct rh_basic_block *block, LLVMValueRef value,
                                   enum reading reading)
{
    LLVMOpcode opcode = LLVMGetInstructionOpcode(value);
    int64_t constant = rh_small_constant(LLVMGetOperand(value, 1));
    bool is_signed = reading != UNSIGNED;
    if (reading == NOT_NEGATIVE && opcode != LLVMSub && rh_cannot_wrap(value, false))
        return NOT_NEGATIVE;
    if (reading == NOT_NEGATIVE && opcode == LLVMAdd && constant > 0) /* had that wrapped, it would be negative */
        return SIGNED;
    bool is_exact = rh_integer_bits(value) == 64 || t->rules->is_modular ||
                    ((is_signed || opcode != LLVMMul || constant >= 0) &&
                     (block ? rh_is_exact(t->rules->cfg, block, value, is_signed) : rh_cannot_wrap(value, is_signed)));
    return !is_exact ? INEXACT : is_signed ? SIGNED : UNSIGNED;
}

/* Passes a weight on to operands. Only a comparison of lanes goes on past what may wrap. */
static bool pass_on(const struct taking *t, struct weight *weight, enum reading within)
{
    weight->reading = within != INEXACT ? within : RH_MIN(weight->reading, SIGNED);
    return within != INEXACT || t->rules->lanes;
}

static void take_apart(struct taking *t, LLVMValueRef value, struct weight weight);

static struct rh_affine part_of(const struct taking *t, LLVMValueRef value, enum reading reading)
{
    struct rh_affine part = {0};
    struct rh_affine_rules rules = *t->rules;
    rules.row_length = NULL;
    take_apart(&(struct taking){&rules, &part, 0, false}, value, (struct weight){.factor = 1, .reading = reading});
    return part;
}

static void take_index(void *taking, LLVMValueRef index, int64_t scale)
{
    take_apart(taking, index, times(taking, (struct weight){.factor = 1, .reading = SIGNED}, scale));
}

static void take_offset(struct taking *t, LLVMValueRef gep)
{
    int64_t offset = rh_walk_gep(LLVMGetModuleDataLayout(t->rules->unit->module), gep, take_index, t);
    add_constant(t, times(t, (struct weight){.factor = 1}, offset).factor);
}

/* The loop whose trips may stand for a phi, or NULL. */
static const struct rh_loop *counted_loop(const struct rh_affine_rules *rules, LLVMValueRef phi)
{
    const struct rh_basic_block *block = rules->cfg ? rh_cfg_block_of(rules->cfg, phi) : NULL;
    return block && rh_is_header(block) && (rules->lanes || block->loop == rules->loop) ? block->loop : NULL;
}

/* Adds the trips of a loop, if its step is a constant or a multiple of one fixed value. */
static bool add_trips(struct taking *t, LLVMValueRef phi, const struct rh_affine *step, struct weight weight,
                      int64_t most)
{
    const struct rh_addend *part = step->addends;
    bool is_scaled = t->rules->lanes && step->count == 1 && !step->constant && !part->scale && !weight.scale &&
                     rh_is_uniform_value(t->rules->lanes, part->value);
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

static int64_t most_trips(const struct rh_affine_rules *rules, const struct rh_counter *counter,
                          const struct rh_affine *step)
{
    if (!rules->lanes || step->count || step->wraps || step->constant <= 0)
        return INT64_MAX;
    struct rh_bounds here = rh_bounds_of(rules->cfg, rules->block, counter->phi),
                     start = rh_bounds_of(rules->cfg, rules->block, counter->start);
    return start.low >= 0 && here.low >= 0 ? RH_MAX(here.high - start.low, 0) / step->constant : INT64_MAX;
}

static bool take_counter(struct taking *t, LLVMValueRef phi, struct weight weight)
{
    const struct rh_affine_rules *rules = t->rules;
    const struct rh_loop *loop = counted_loop(rules, phi);
    struct rh_counter counter;
    if (!loop || !rh_match_counter(rules->cfg, loop, phi, &counter) ||
        !(rules->lanes ? rh_is_uniform_value(rules->lanes, counter.step) : !!LLVMIsAConstantInt(counter.step)))
        return false;
    /* That the phi is not negative here says nothing of its other values, unless it only rises. */
    enum reading reading = rh_cannot_wrap(counter.next, false) ? weight.reading : RH_MIN(weight.reading, SIGNED);
    enum reading within =
        reading_within(t, rules->lanes ? rh_cfg_block_of(rules->cfg, counter.next) : NULL, counter.next, reading);
    if (!pass_on(t, &weight, within))
        return false;
    struct rh_affine step = part_of(t, counter.step, weight.reading);
    if (!add_trips(t, phi, &step, weight, within != INEXACT ? most_trips(rules, &counter, &step) : INT64_MAX))
        return false;
    t->sum->wraps |= within == INEXACT;
    take_apart(t, counter.start, weight);
    return true;
}

/* Makes a fixed factor the scale of the other. */
static bool take_product(struct taking *t, LLVMValueRef product, struct weight weight)
{
    const struct rh_uniformity *lanes = t->rules->lanes;
    unsigned side = rh_is_uniform_value(lanes, LLVMGetOperand(product, 1));
    LLVMValueRef scale = LLVMGetOperand(product, side), other = LLVMGetOperand(product, !side);
    if (weight.scale || !rh_is_uniform_value(lanes, scale) || rh_is_uniform_value(lanes, other))
        return false;
    struct rh_affine parts = part_of(t, scale, weight.reading);
    if (parts.count == 1 && !parts.constant && !parts.overflows && !parts.addends->scale) {
        t->sum->wraps |= parts.wraps;
        weight = times(t, weight, parts.addends->factor);
        weight.scale = parts.addends->value;
        weight.scale_is_unsigned = parts.addends->is_unsigned;
    } else {
        weight.scale = scale;
        weight.scale_is_unsigned = weight.reading == UNSIGNED && rh_integer_bits(scale) < 64;
    }
    take_apart(t, other, weight);
    return true;
}

static bool take_arithmetic(struct taking *t, LLVMValueRef value, struct weight weight)
{
    LLVMOpcode opcode = LLVMGetInstructionOpcode(value);
    LLVMValueRef first = LLVMGetOperand(value, 0), second = LLVMGetOperand(value, 1);
    int64_t constant = rh_small_constant(second);
    enum reading within = reading_within(t, t->rules->block, value, weight.reading);
    if ((t->is_shallow && !constant) || !pass_on(t, &weight, within))
        return false;
    /* A product may be zero whatever the sign of its other factor. */
    if (opcode == LLVMMul && !constant)
        weight.reading =
            weight.reading == NOT_NEGATIVE && !rh_cannot_wrap(value, true) ? UNSIGNED : RH_MIN(weight.reading, SIGNED);
    if (opcode != LLVMMul && opcode != LLVMShl) {
        take_apart(t, first, weight);
        take_apart(t, second, times(t, weight, opcode == LLVMSub ? -1 : 1));
    } else if (opcode == LLVMShl ? constant > 0 && constant < 32 : constant) {
        take_apart(t, first, times(t, weight, opcode == LLVMShl ? INT64_C(1) << constant : constant));
    } else if (opcode == LLVMShl || !t->rules->lanes || !take_product(t, value, weight)) {
        return false;
    }
    t->sum->wraps |= within == INEXACT;
    return true;
}

static bool take_cast(struct taking *t, LLVMValueRef cast, struct weight weight)
{
    LLVMValueRef source = LLVMGetOperand(cast, 0);
    bool truncates = LLVMIsATruncInst(cast);
    if (rh_integer_bits(source) > 64 || (truncates && !t->rules->lanes && !t->rules->is_modular) ||
        (LLVMIsASExtInst(cast) && weight.reading == UNSIGNED && rh_integer_bits(cast) < 64))
        return false;
    t->sum->wraps |= truncates;
    if (!LLVMIsAZExtInst(cast) || (t->rules->is_modular && rh_integer_bits(source) >= 32))
        weight.reading = truncates ? SIGNED : RH_MAX(weight.reading, SIGNED);
    else
        weight.reading = LLVMGetNNeg(cast) ? NOT_NEGATIVE : UNSIGNED;
    take_apart(t, source, weight);
    return true;
}

static void take_constant(struct taking *t, LLVMValueRef constant, struct weight weight)
{
    bool is_signed = weight.reading != UNSIGNED || rh_integer_bits(constant) == 64;
    weight =
        times(t, weight, is_signed ? LLVMConstIntGetSExtValue(constant) : (int64_t)LLVMConstIntGetZExtValue(constant));
    if (!weight.scale)
        add_constant(t, weight.factor);
    else if (weight.factor)
        add_whole(t, weight.scale,
                  (struct weight){.factor = weight.factor, .reading = weight.scale_is_unsigned ? UNSIGNED : SIGNED},
                  false);
}

static bool stays_whole(const struct rh_affine_rules *rules, LLVMValueRef value)
{
    return rules->loop && rh_is_invariant(rules->cfg, rules->loop, value);
}

static void take_apart(struct taking *t, LLVMValueRef value, struct weight weight)
{
    const struct rh_affine_rules *rules = t->rules;
    unsigned bits = rh_integer_bits(value);
    /* Where the steps run out depends on the spelling, so addresses that lie together might not show it. */
    t->sum->overflows |= !bits || bits > 64 || (t->steps >= MOST_STEPS && !rules->lanes);
    if (t->sum->overflows)
        return;
    if (LLVMIsAConstantInt(value)) {
        take_constant(t, value, weight);
        return;
    }
    bool is_column =
        rules->row_length && !weight.scale && rh_is_below(rules->cfg, rules->block, value, rules->row_length);
    bool is_taken = false;
    if (!is_column && bits >= 32 && !stays_whole(rules, value) && ++t->steps <= MOST_STEPS)
        is_taken = rh_is_linear(value) ? take_arithmetic(t, value, weight)
                   : LLVMIsAPHINode(value)
                       ? take_counter(t, value, weight)
                       : (LLVMIsASExtInst(value) || LLVMIsAZExtInst(value) || LLVMIsATruncInst(value)) &&
                             take_cast(t, value, weight);
    if (!is_taken)
        add_whole(t, value, weight, is_column);
}

void rh_affine_integer(const struct rh_affine_rules *rules, LLVMValueRef value, bool is_signed, struct rh_affine *sum)
{
    *sum = (struct rh_affine){.wraps = rules->is_modular};
    take_apart(&(struct taking){rules, sum, 0, false}, value,
               (struct weight){.factor = 1, .reading = is_signed ? SIGNED : UNSIGNED});
}

/* Of a pointer that each trip moves on by one offset. Returns where it starts, or NULL for any other. */
static LLVMValueRef take_cursor(struct taking *t, LLVMValueRef phi)
{
    const struct rh_loop *loop = counted_loop(t->rules, phi);
    if (!loop || LLVMCountIncoming(phi) != 2)
        return NULL;
    unsigned back = rh_loop_has(loop, rh_cfg_block(t->rules->cfg, LLVMGetIncomingBlock(phi, 1)));
    LLVMValueRef next = LLVMGetIncomingValue(phi, back);
    if (rh_root_of(next) != phi)
        return NULL;
    struct rh_affine step = {0};
    struct rh_affine_rules rules = *t->rules;
    rules.row_length = NULL;
    for (struct taking stepping = {&rules, &step, 0, false}; next != phi; next = LLVMGetOperand(next, 0))
        if (LLVMIsAGetElementPtrInst(next))
            take_offset(&stepping, next);
    return add_trips(t, phi, &step, (struct weight){.factor = 1}, INT64_MAX) ? LLVMGetIncomingValue(phi, !back) : NULL;
}

static void take_address(struct taking *t, LLVMValueRef pointer)
{
    *t->sum = (struct rh_affine){.wraps = t->rules->is_modular};
    while (pointer) {
        t->sum->root = pointer;
        LLVMOpcode opcode = stays_whole(t->rules, pointer) ? 0 : rh_opcode_of(pointer);
        if (opcode == LLVMGetElementPtr)
            take_offset(t, pointer);
        pointer = opcode == LLVMPHI                                            ? take_cursor(t, pointer)
                  : opcode == LLVMGetElementPtr || opcode == LLVMAddrSpaceCast ? LLVMGetOperand(pointer, 0)
                                                                               : NULL;
    }
}

void rh_affine_address(const struct rh_affine_rules *rules, LLVMValueRef pointer, struct rh_affine *sum)
{
    take_address(&(struct taking){rules, sum, 0, false}, pointer);
    if (sum->overflows && !rules->cfg)
        take_address(&(struct taking){rules, sum, 0, true}, pointer);
}

static bool differ_by_a_constant(const struct rh_affine *a, const struct rh_affine *b)
{
    unsigned shared = 0;
    for (const struct rh_addend *own = a->addends; own < a->addends + a->count; own++)
        for (const struct rh_addend *other = b->addends; other < b->addends + b->count; other++)
            shared += rh_addends_match(own, other) && own->factor == other->factor;
    return a->root == b->root && a->wraps == b->wraps && shared == a->count && shared == b->count;
}

const struct rh_affine *rh_affine_family(struct rh_map *families, const struct rh_affine *address)
{
    struct family {
        struct rh_affine first;
        struct family *next; /* with the same key */
    };
    uint64_t key = (uintptr_t)address->root;
    for (const struct rh_addend *addend = address->addends; addend < address->addends + address->count; addend++)
        key += rh_hash_64((uint64_t[]){(uintptr_t)addend->value, (uint64_t)addend->factor}, 2 * sizeof key);
    union rh_word *latest = rh_map_at(families, (const void *)(uintptr_t)(key | 1));
    struct family *family = latest->pointer;
    while (family && (address->overflows || family->first.overflows || !differ_by_a_constant(&family->first, address)))
        family = family->next;
    if (!family) {
        family = RH_NEW(families->arena, struct family, 1);
        *family = (struct family){*address, latest->pointer};
        latest->pointer = family;
    }
    return &family->first;
}
