/* The algebra of shapes. Every rule holds under wrapping arithmetic, in active and idle lanes alike. */
#include "compiler/cpu/shape/shape.h"

#include <string.h>

#include "util/macros.h"

#define EACH_LANE(lane, shape) for (unsigned lane = 0; lane < (shape)->width; lane++)

static uint64_t low_bits(uint64_t value, unsigned count)
{
    return count >= 64 ? value : value & ((UINT64_C(1) << count) - 1);
}

static int64_t sign_extend(uint64_t value, unsigned bits)
{
    return (int64_t)(value << (64 - bits)) >> (64 - bits);
}

static unsigned trailing_zeros(uint64_t value)
{
    return value ? (unsigned)__builtin_ctzll(value) : 64;
}

struct rh_shape rh_shape_varying(unsigned width)
{
    return (struct rh_shape){.width = width, .bits = 64, .group = 1};
}

/* Completes a shape whose lanes are filled in. */
static struct rh_shape finish(struct rh_shape *shape, unsigned group, unsigned align)
{
    bool known = align >= shape->bits;
    if (!known && (group < RH_MIN_GROUP || group * RH_MAX_GROUPS < shape->width))
        return rh_shape_varying(shape->width);
    shape->group = known ? shape->width : group;
    shape->align = known ? RH_ALIGN_KNOWN : align;
    EACH_LANE (lane, shape)
        shape->lanes[lane] = sign_extend(shape->lanes[lane], shape->bits);
    return *shape;
}

struct rh_shape rh_shape_flat(unsigned width, unsigned bits, unsigned group, unsigned align)
{
    return finish(&(struct rh_shape){.width = width, .bits = bits}, group, align);
}

struct rh_shape rh_shape_constant(unsigned width, unsigned bits, int64_t value)
{
    struct rh_shape shape = {.width = width, .bits = bits};
    EACH_LANE (lane, &shape)
        shape.lanes[lane] = value;
    return finish(&shape, width, RH_ALIGN_KNOWN);
}

struct rh_shape rh_shape_counting(unsigned width, unsigned bits)
{
    struct rh_shape shape = {.width = width, .bits = bits};
    EACH_LANE (lane, &shape)
        shape.lanes[lane] = lane;
    return finish(&shape, width, trailing_zeros(width));
}

/* The size of the largest groups within which the bits from `from` up are the same. When `from` is the alignment,
 * those groups are "settled": X absorbs the upper bits, and adding the lower ones carries nothing. */
static unsigned group_agreeing_from(const struct rh_shape *shape, unsigned from)
{
    unsigned group = shape->group;
    for (unsigned lane = 1; lane < shape->width && from < 64; lane++)
        if ((shape->lanes[lane] ^ shape->lanes[lane - 1]) >> from)
            group = RH_MIN(group, lane & -lane);
    return group;
}

unsigned rh_flat_group(const struct rh_shape *shape)
{
    return group_agreeing_from(shape, 0);
}

unsigned rh_settled_group(const struct rh_shape *shape)
{
    return group_agreeing_from(shape, RH_MIN(shape->align, shape->bits - 1u));
}

bool rh_is_flat(const struct rh_shape *shape)
{
    return !rh_is_varying(shape) && rh_flat_group(shape) == shape->group;
}

bool rh_is_uniform(const struct rh_shape *shape)
{
    return rh_flat_group(shape) == shape->width;
}

bool rh_is_constant(const struct rh_shape *shape)
{
    return rh_is_known(shape) && rh_is_uniform(shape);
}

bool rh_shape_equal(const struct rh_shape *a, const struct rh_shape *b)
{
    return a->group == b->group && a->align == b->align && !memcmp(a->lanes, b->lanes, a->width * sizeof *a->lanes);
}

int64_t rh_shape_offset(const struct rh_shape *shape, unsigned lane, unsigned origin)
{
    return sign_extend((uint64_t)shape->lanes[lane] - (uint64_t)shape->lanes[origin], shape->bits);
}

uint64_t rh_shape_span(const struct rh_shape *shape, unsigned first, unsigned count, unsigned *least, unsigned *most)
{
    *least = *most = first;
    for (unsigned lane = first; lane < first + count; lane++) {
        int64_t offset = rh_shape_offset(shape, lane, first);
        if (offset < rh_shape_offset(shape, *least, first))
            *least = lane;
        if (offset > rh_shape_offset(shape, *most, first))
            *most = lane;
    }
    return (uint64_t)rh_shape_offset(shape, *most, first) - (uint64_t)rh_shape_offset(shape, *least, first);
}

uint64_t rh_shape_widest_span(const struct rh_shape *shape)
{
    uint64_t widest = 0;
    for (unsigned first = 0, least, most; first < shape->width; first += shape->group) {
        uint64_t span = rh_shape_span(shape, first, shape->group, &least, &most);
        widest = RH_MAX(widest, span);
    }
    return widest;
}

/* The low bits that are zero in every lane. */
static unsigned zero_bits(const struct rh_shape *shape)
{
    uint64_t any = 0;
    EACH_LANE (lane, shape)
        any |= (uint64_t)shape->lanes[lane];
    return RH_MIN(shape->align, trailing_zeros(any));
}

struct rh_shape rh_shape_weaken(const struct rh_shape *shape, unsigned group, unsigned align)
{
    struct rh_shape result = *shape;
    return finish(&result, RH_MIN(group, shape->group), RH_MIN(align, shape->align));
}

struct rh_shape rh_shape_sample(const struct rh_shape *shape, unsigned step)
{
    struct rh_shape result = {shape->width / step, shape->bits, shape->group / step, shape->align, {0}};
    EACH_LANE (lane, &result)
        result.lanes[lane] = shape->lanes[lane * step];
    return result;
}

struct rh_shape rh_shape_meet(const struct rh_shape *a, const struct rh_shape *b)
{
    struct rh_shape difference = rh_shape_binary(LLVMSub, a, b);
    return rh_shape_weaken(a, rh_flat_group(&difference), zero_bits(&difference));
}

static struct rh_shape flat_like(const struct rh_shape *a, const struct rh_shape *b, unsigned bits, unsigned align)
{
    return rh_shape_flat(a->width, bits, RH_MIN(rh_flat_group(a), rh_flat_group(b)), align);
}

/* Divisors of zero and overlong shifts give any value. */
static uint64_t evaluate(LLVMOpcode opcode, int64_t a, int64_t b, unsigned bits)
{
    uint64_t x = low_bits(a, bits), y = low_bits(b, bits);
    switch (opcode) {
    case LLVMAdd:
        return x + y;
    case LLVMSub:
        return x - y;
    case LLVMMul:
        return x * y;
    case LLVMAnd:
        return x & y;
    case LLVMOr:
        return x | y;
    case LLVMXor:
        return x ^ y;
    case LLVMShl:
        return x << (y & 63);
    case LLVMLShr:
        return x >> (y & 63);
    case LLVMAShr:
        return a >> (y & 63);
    case LLVMUDiv:
        return y ? x / y : 0;
    case LLVMURem:
        return y ? x % y : 0;
    case LLVMSDiv:
        return b == 0 || b == -1 ? -x : (uint64_t)(a / b);
    default:
        return b == 0 || b == -1 ? 0 : (uint64_t)(a % b);
    }
}

static struct rh_shape by_lane(LLVMOpcode opcode, const struct rh_shape *a, const struct rh_shape *b, unsigned group,
                               unsigned align)
{
    struct rh_shape result = {.width = a->width, .bits = a->bits};
    EACH_LANE (lane, a)
        result.lanes[lane] = (int64_t)evaluate(opcode, a->lanes[lane], b->lanes[lane], a->bits);
    return finish(&result, group, align);
}

/* The same value in settled groups, with only the low `align` bits left in its lanes. */
static struct rh_shape settle(const struct rh_shape *shape, unsigned align)
{
    struct rh_shape result = *shape;
    EACH_LANE (lane, shape)
        result.lanes[lane] = (int64_t)low_bits(shape->lanes[lane], align);
    return finish(&result, group_agreeing_from(shape, align), align);
}

static struct rh_shape multiply(const struct rh_shape *a, const struct rh_shape *b)
{
    if (rh_is_known(b) && !rh_is_varying(a)) {
        struct rh_shape product = by_lane(LLVMMul, a, b, RH_MIN(a->group, rh_flat_group(b)), a->align + zero_bits(b));
        if (!rh_is_varying(&product))
            return product;
    }
    return flat_like(a, b, a->bits, RH_MIN(zero_bits(a) + zero_bits(b), a->bits - 1u));
}

static struct rh_shape shift_right(const struct rh_shape *a, unsigned distance)
{
    struct rh_shape result = settle(a, a->align);
    EACH_LANE (lane, a)
        result.lanes[lane] >>= distance;
    return finish(&result, result.group, a->align > distance ? a->align - distance : 0);
}

static struct rh_shape bitwise(LLVMOpcode opcode, const struct rh_shape *a, const struct rh_shape *b)
{
    uint64_t kept = 0;
    EACH_LANE (lane, b)
        kept |= low_bits(b->lanes[lane], b->bits);
    if (opcode == LLVMAnd && rh_is_known(b) && !(kept >> a->align))
        return by_lane(opcode, a, b, a->width, RH_ALIGN_KNOWN);

    unsigned align = RH_MIN(a->align, b->align);
    struct rh_shape x = settle(a, align), y = settle(b, align);
    unsigned group = RH_MIN(x.group, y.group);
    if (opcode == LLVMAnd)
        align = RH_MIN(RH_MAX(align, RH_MAX(zero_bits(a), zero_bits(b))), a->bits - 1u);
    return group == 1 ? rh_shape_varying(a->width) : by_lane(opcode, &x, &y, group, align);
}

/* Lanes that agree above the divisor's trailing zeros share a quotient. */
static struct rh_shape divide(LLVMOpcode opcode, const struct rh_shape *a, uint64_t divisor)
{
    struct rh_shape settled = settle(a, RH_MIN(a->align, trailing_zeros(divisor)));
    return opcode == LLVMURem ? settled : rh_shape_flat(a->width, a->bits, settled.group, 0);
}

static struct rh_shape by_constant(LLVMOpcode opcode, const struct rh_shape *a, const struct rh_shape *b)
{
    uint64_t constant = low_bits(b->lanes[0], b->bits);
    if (opcode == LLVMShl && constant < a->bits) {
        struct rh_shape factor = rh_shape_constant(a->width, a->bits, (int64_t)(UINT64_C(1) << constant));
        return multiply(a, &factor);
    }
    if ((opcode == LLVMLShr || opcode == LLVMAShr) && constant < a->bits)
        return shift_right(a, constant);
    if (opcode == LLVMUDiv || opcode == LLVMURem)
        return divide(opcode, a, constant);
    return flat_like(a, b, a->bits, 0);
}

struct rh_shape rh_shape_binary(LLVMOpcode opcode, const struct rh_shape *a, const struct rh_shape *b)
{
    if (rh_is_varying(a) || rh_is_varying(b))
        return rh_shape_varying(a->width);
    if (opcode == LLVMAdd || opcode == LLVMSub || (rh_is_known(a) && rh_is_known(b)))
        return by_lane(opcode, a, b, RH_MIN(a->group, b->group), RH_MIN(a->align, b->align));
    if (opcode == LLVMMul)
        return rh_is_known(a) ? multiply(b, a) : multiply(a, b);
    if (opcode == LLVMAnd || opcode == LLVMOr || opcode == LLVMXor)
        return rh_is_known(a) ? bitwise(opcode, b, a) : bitwise(opcode, a, b);
    if (rh_is_constant(b))
        return by_constant(opcode, a, b);
    return flat_like(a, b, a->bits, opcode == LLVMShl ? RH_MIN(zero_bits(a), a->bits - 1u) : 0);
}

static bool holds(LLVMIntPredicate predicate, int64_t a, int64_t b)
{
    switch (predicate) {
    case LLVMIntEQ:
    case LLVMIntNE:
        return (a == b) == (predicate == LLVMIntEQ);
    case LLVMIntULT:
    case LLVMIntUGE:
        return ((uint64_t)a < (uint64_t)b) == (predicate == LLVMIntULT);
    case LLVMIntUGT:
    case LLVMIntULE:
        return ((uint64_t)a > (uint64_t)b) == (predicate == LLVMIntUGT);
    case LLVMIntSLT:
    case LLVMIntSGE:
        return (a < b) == (predicate == LLVMIntSLT);
    default:
        return (a > b) == (predicate == LLVMIntSGT);
    }
}

/* The size of the largest groups that lie wholly below a bound, or wholly from it on. */
static unsigned group_on_one_side(const struct rh_shape *shape, const struct rh_shape *bound)
{
    unsigned align = RH_MIN(RH_MIN(shape->align, zero_bits(bound)), shape->bits - 1u);
    return RH_MIN(group_agreeing_from(shape, align), rh_flat_group(bound));
}

/* The same for whether `low < high`, which is also whether `high` is from `low + 1` on. */
static unsigned group_in_one_order(const struct rh_shape *low, const struct rh_shape *high)
{
    struct rh_shape one = rh_shape_constant(low->width, low->bits, 1), next = rh_shape_binary(LLVMAdd, low, &one);
    return RH_MAX(group_on_one_side(low, high), group_on_one_side(high, &next));
}

/* Whether no group is cut by the comparison. A proof for smaller groups would be worth less than a guess. */
static bool is_level(LLVMIntPredicate predicate, const struct rh_shape *a, const struct rh_shape *b)
{
    if (predicate == LLVMIntEQ || predicate == LLVMIntNE || rh_is_varying(a) || rh_is_varying(b))
        return false;
    bool asks_less = holds(predicate, 0, 1) != holds(predicate, 0, 0);
    return (asks_less ? group_in_one_order(a, b) : group_in_one_order(b, a)) >= RH_MIN(a->group, b->group);
}

struct rh_shape rh_shape_compare(LLVMIntPredicate predicate, const struct rh_shape *a, const struct rh_shape *b)
{
    if (!rh_is_known(a) || !rh_is_known(b))
        return is_level(predicate, a, b) ? rh_shape_flat(a->width, 1, RH_MIN(a->group, b->group), 0)
                                         : flat_like(a, b, 1, 0);
    struct rh_shape result = {.width = a->width, .bits = 1};
    EACH_LANE (lane, a)
        result.lanes[lane] = holds(predicate, a->lanes[lane], b->lanes[lane]);
    return finish(&result, a->width, RH_ALIGN_KNOWN);
}

struct rh_shape rh_shape_select(const struct rh_shape *condition, const struct rh_shape *a, const struct rh_shape *b)
{
    if (rh_is_known(condition) && rh_is_known(a) && rh_is_known(b)) {
        struct rh_shape result = *a;
        EACH_LANE (lane, a)
            result.lanes[lane] = condition->lanes[lane] ? a->lanes[lane] : b->lanes[lane];
        return result;
    }
    struct rh_shape either = rh_shape_meet(a, b);
    return rh_shape_weaken(&either, rh_flat_group(condition), RH_ALIGN_KNOWN);
}

struct rh_shape rh_shape_resize(const struct rh_shape *shape, unsigned bits, bool is_signed)
{
    struct rh_shape result = bits > shape->bits && !rh_is_known(shape) ? settle(shape, shape->align) : *shape;
    if (rh_is_varying(&result))
        return result;
    if (!is_signed && bits > shape->bits)
        EACH_LANE (lane, shape)
            result.lanes[lane] = (int64_t)low_bits(result.lanes[lane], shape->bits);
    result.bits = bits;
    return finish(&result, result.group, result.align);
}

struct rh_shape rh_shape_assume_exact(const struct rh_shape *shape, unsigned bits)
{
    struct rh_shape result = *shape;
    result.bits = bits;
    EACH_LANE (lane, shape) {
        unsigned first = lane - lane % shape->group;
        result.lanes[lane] = shape->lanes[first] + rh_shape_offset(shape, lane, first);
    }
    return finish(&result, shape->group, shape->align);
}
