#include "value.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

size_t type_size(enum type type)
{
    return type == F32 ? 4 : type == F64 ? 8 : 1u << type / 2;
}

double value_to_double(uint64_t value)
{
    double number;
    memcpy(&number, &value, sizeof number);
    return number;
}

uint64_t value_from_double(enum type type, double number)
{
    uint64_t value;
    if (isnan(number))
        return 0x7ff8000000000000;
    if (type == F32)
        number = (float)number;
    memcpy(&value, &number, sizeof value);
    return value;
}

uint64_t value_from_integer(enum type type, uint64_t integer)
{
    int unused = 64 - 8 * (int)type_size(type);
    return type_is_signed(type) ? (uint64_t)((int64_t)(integer << unused) >> unused) : integer << unused >> unused;
}

void value_write(enum type type, uint64_t value, void *bytes)
{
    float single = (float)value_to_double(value);
    memcpy(bytes, type == F32 ? (void *)&single : (void *)&value, type_size(type));
}

uint64_t value_read(enum type type, const void *bytes)
{
    uint64_t value = 0;
    float single = 0;
    memcpy(type == F32 ? (void *)&single : (void *)&value, bytes, type_size(type));
    if (type_is_float(type))
        return value_from_double(type, type == F32 ? single : value_to_double(value));
    return value_from_integer(type, value);
}

/* Steele, Lea and Flood's SplitMix64. */
uint64_t random_bits(uint64_t *state)
{
    uint64_t x = *state += 0x9e3779b97f4a7c15;
    x = (x ^ x >> 30) * 0xbf58476d1ce4e5b9;
    x = (x ^ x >> 27) * 0x94d049bb133111eb;
    return x ^ x >> 31;
}

/* Often small, or just either side of a power of two, where arithmetic wraps. */
uint64_t random_value(uint64_t *state, enum type type)
{
    uint64_t bits = random_bits(state), kind = random_bits(state) % 8;
    if (type_is_float(type))
        return value_from_double(type, kind < 2 ? (double)(bits % 9) - 4 : (double)(int64_t)bits / 0x1p58);
    if (kind < 3)
        return bits % 10;
    if (kind == 3)
        return value_from_integer(type, (1ull << (8 * type_size(type) - 1)) * (bits >> 63) - bits % 40);
    return value_from_integer(type, bits);
}

static bool less(enum type type, uint64_t a, uint64_t b)
{
    if (type_is_float(type))
        return value_to_double(a) < value_to_double(b);
    return type_is_signed(type) ? (int64_t)a < (int64_t)b : a < b;
}

static bool equal(enum type type, uint64_t a, uint64_t b)
{
    return type_is_float(type) ? value_to_double(a) == value_to_double(b) : a == b;
}

static uint64_t convert(enum type type, enum type source, uint64_t value)
{
    if (type_is_float(source)) {
        double number = value_to_double(value);
        if (type_is_float(type))
            return value_from_double(type, number);
        return value_from_integer(type, fabs(number) < 2e9 ? (int64_t)number : 0);
    }
    if (type == F32) /* not by way of a double, which would round twice */
        return value_from_double(type, type_is_signed(source) ? (float)(int64_t)value : (float)value);
    if (type == F64)
        return value_from_double(type, type_is_signed(source) ? (double)(int64_t)value : (double)value);
    return value_from_integer(type, value);
}

/* A type narrower than 32 bits gets the low bits of the result for 32. */
static uint64_t saturate(enum type type, double number)
{
    int bits = (type_size(type) == 8 ? 64 : 32) - type_is_signed(type);
    uint64_t most = UINT64_MAX >> (64 - bits);
    double limit = ldexp(1, bits);
    if (isnan(number))
        return 0;
    if (number >= limit)
        return most;
    if (!type_is_signed(type))
        return number > 0 ? (uint64_t)number : 0;
    return number <= -limit ? ~most : (uint64_t)(int64_t)number;
}

static uint64_t divide(enum op op, enum type type, uint64_t a, uint64_t b)
{
    if (b == 0 || b == value_from_integer(type, UINT64_MAX))
        return a;
    if (type_is_signed(type))
        return op == DIVIDE ? (int64_t)a / (int64_t)b : (int64_t)a % (int64_t)b;
    return op == DIVIDE ? a / b : a % b;
}

static uint64_t divide_raw(enum op op, enum type type, uint64_t a, uint64_t b)
{
    if (b == 0)
        return op == RAW_DIVIDE ? a : 0;
    if (!type_is_signed(type))
        return op == RAW_DIVIDE ? a / b : a % b;
    if ((int64_t)b == -1)
        return op == RAW_DIVIDE ? -a : 0;
    return op == RAW_DIVIDE ? (int64_t)a / (int64_t)b : (int64_t)a % (int64_t)b;
}

static uint64_t dot(uint64_t a, uint64_t b, unsigned bits, bool is_signed)
{
    uint64_t sum = 0, mask = (1u << bits) - 1, top = is_signed ? 1u << (bits - 1) : 0;
    for (unsigned at = 0; at < 32; at += bits)
        sum += (((a >> at & mask) ^ top) - top) * (((b >> at & mask) ^ top) - top);
    return sum;
}

static uint64_t pick_bytes(uint64_t bytes, uint64_t selectors)
{
    uint64_t result = 0;
    for (unsigned at = 0; at < 32; at += 8) {
        unsigned k = selectors >> at & 0xff;
        uint64_t byte = k < 8 ? bytes >> 8 * k : k < 12 ? -(bytes >> (16 * (k - 8) + 15) & 1) : -(uint64_t)(k > 12);
        result |= (byte & 0xff) << at;
    }
    return result;
}

/* As in prelude.h. */
static uint64_t by_parts(uint64_t a, uint64_t b, unsigned form)
{
    enum type type = form % 4;
    unsigned bits = 8 * type_size(type);
    int64_t mask = (1 << bits) - 1, most = mask >> type_is_signed(type), least = most - mask;
    uint64_t result = 0;
    for (unsigned at = 0; at < 32; at += bits) {
        int64_t x = (int64_t)value_from_integer(type, a >> at), y = (int64_t)value_from_integer(type, b >> at);
        int64_t exact[] = {x + y, x - y, x > y ? x - y : y - x, x < y ? most : 0, (x + y + 1) >> 1};
        int64_t part = exact[form / 4];
        if (form / 4 < 2)
            part = part < least ? least : part > most ? most : part;
        result |= (uint64_t)(part & mask) << at;
    }
    return result;
}

static uint64_t apply_to_integers(enum op op, enum type type, uint64_t a, uint64_t b)
{
    unsigned bits = 8 * type_size(type), promoted = bits < 32 ? 32 : bits;
    switch (op) {
    case AND:
        return a & b;
    case OR:
        return a | b;
    case XOR:
        return a ^ b;
    case SHIFT_LEFT:
        return a << b % bits;
    case SHIFT_RIGHT:
        return type_is_signed(type) ? (uint64_t)((int64_t)a >> b % bits) : a >> b % bits;
    case RAW_SHIFT_LEFT:
        return a << b % promoted;
    case RAW_SHIFT_RIGHT:
        return type_is_signed(type) ? (uint64_t)((int64_t)a >> b % promoted) : a >> b % promoted;
    case RAW_DIVIDE:
    case RAW_REMAINDER:
        return divide_raw(op, type, a, b);
    case LEADING_ZEROS:
        return a ? (unsigned)__builtin_clzll(a << (64 - bits)) : bits;
    case TRAILING_ZEROS:
        return a ? (unsigned)__builtin_ctzll(a) : bits;
    case LOWEST_BIT:
        return a ? (uint64_t)__builtin_ctzll(a) : UINT64_MAX;
    case RAW_CONVERT:
        return saturate(type, value_to_double(a));
    case DOT:
        return a + dot(a, b, 8, type_is_signed(type)) + (type_is_signed(type) ? dot(a, b, 16, true) : 0);
    case POPULATION:
        return __builtin_popcountll(a << (64 - bits));
    case ADD:
    case INDEX_ADD:
        return a + b;
    case SUBTRACT:
    case INDEX_SUBTRACT:
        return a - b;
    case MULTIPLY:
    case INDEX_MULTIPLY:
        return a * b;
    case DIVIDE:
    case REMAINDER:
        return divide(op, type, a, b);
    case NEGATE:
        return -a;
    case BELOW:
        return (uint32_t)a % b;
    default:
        abort();
    }
}

/* A double has over twice a float's digits, so rounding twice gives the float's answer for all of these but FMA. */
static double apply_to_floats(enum op op, enum type type, double a, double b, double c)
{
    switch (op) {
    case ADD:
        return a + b;
    case SUBTRACT:
        return a - b;
    case MULTIPLY:
        return a * b;
    case DIVIDE:
        return a / b;
    case NEGATE:
        return -a;
    case FMA:
        return type == F32 ? fmaf((float)a, (float)b, (float)c) : fma(a, b, c);
    case ROOT:
        return sqrt(fabs(a));
    case FLOOR:
        return floor(a);
    default:
        abort();
    }
}

uint64_t value_apply(enum op op, enum type type, enum type source, uint64_t a, uint64_t b, uint64_t c)
{
    switch (op) {
    case MINIMUM:
        return less(type, a, b) ? a : b;
    case MAXIMUM:
        return less(type, b, a) ? a : b;
    case LESS:
        return less(source, a, b);
    case NOT_LESS:
        return !less(source, a, b);
    case EQUAL:
        return equal(source, a, b);
    case UNEQUAL:
        return !equal(source, a, b);
    case BOTH:
        return a && b;
    case EITHER:
        return a || b;
    case SELECT:
        return a ? b : c;
    case CONVERT:
        return convert(type, source, a);
    case SCALE:
        return value_from_double(type, ldexp(value_to_double(a), (int)b));
    case ADD_DOT:
        return value_from_integer(type, c + dot(a, b, 8, type_is_signed(type)));
    case PICK:
        return pick_bytes(a << 32 | b, c);
    case PARTS:
        return by_parts(a, b, c);
    case MIX:
        return (uint32_t)((b ^ a) * 0x01000193 + (a >> 32));
    default:
        if (!type_is_float(type))
            return value_from_integer(type, apply_to_integers(op, type, a, b));
        return value_from_double(type,
                                 apply_to_floats(op, type, value_to_double(a), value_to_double(b), value_to_double(c)));
    }
}
