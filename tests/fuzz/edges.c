/* Shifts, divisions and conversions of operands at the edges of their ranges. Those often come from the kernel's
 * arguments, which specialisation turns into constants. */
#include <math.h>

#include "generator.h"

void choose_edge_arguments(struct generator *g, uint64_t arguments[ARGUMENT_COUNT])
{
    static const int64_t integers[] = {0,  0,  1,   -1,        -1,        2,         31,        32,        32, 33,
                                       63, 64, 255, INT32_MAX, INT32_MIN, 1ll << 32, INT64_MAX, INT64_MIN, -32};
    static const double reals[] = {NAN,  INFINITY, -INFINITY, 0x1p31, -0x1p31, 0x1p32, 0x1p63,
                                   -3e9, 0x1p64,   -0.0,      -1,     256,     -129,   65536.5};
    arguments[SMALL_ARGUMENT] = value_from_integer(I32, ONE_OF(g, integers));
    arguments[WORD_ARGUMENT] = value_from_integer(U32, ONE_OF(g, integers));
    arguments[WIDE_ARGUMENT] = ONE_OF(g, integers);
    arguments[FLOAT_ARGUMENT] = value_from_double(F32, ONE_OF(g, reals));
}

static struct expression *any_edge_value(struct generator *g, const struct context *c, enum type type,
                                         enum flavour flavour)
{
    if (chance(g, 30))
        return any_value(g, c, type, flavour == UNIFORM ? UNIFORM : any_flavour(g), 0);
    return make_conversion(g, type, make_builtin(g, pick(g, type_is_float(type) ? ARGUMENT_COUNT : FLOAT_ARGUMENT)));
}

struct expression *any_raw_operation(struct generator *g, const struct context *c, enum type type, enum flavour flavour)
{
    static const enum op ops[] = {RAW_SHIFT_LEFT, RAW_SHIFT_LEFT, RAW_SHIFT_RIGHT, RAW_DIVIDE,  RAW_REMAINDER,
                                  LEADING_ZEROS,  TRAILING_ZEROS, LOWEST_BIT,      RAW_CONVERT, RAW_CONVERT};
    static const double scales[] = {1, 1, -1, 2, 0x1p28, -0x1p33, 0x1p60};
    enum op op = ONE_OF(g, ops);
    if (op == RAW_CONVERT) {
        enum type source = F32 + pick(g, 2);
        struct expression *scale = make_constant(g, source, value_from_double(source, ONE_OF(g, scales)));
        return make(g, op, type, make(g, MULTIPLY, source, any_edge_value(g, c, source, flavour), scale), NULL);
    }
    if (op >= LEADING_ZEROS) {
        enum type source = chance(g, 60) ? U32 : U64;
        struct expression *operand = any_edge_value(g, c, source, flavour);
        return make_conversion(g, type, make(g, op, op == LOWEST_BIT ? I64 : source, operand, NULL));
    }
    struct expression *a = chance(g, 35) ? any_edge_value(g, c, type, flavour) : any_value(g, c, type, flavour, 0);
    return make(g, op, type, a, any_edge_value(g, c, type, flavour));
}

struct statement *any_edge(struct generator *g, const struct context *c)
{
    enum type type = chance(g, 60) ? U32 + pick(g, 4) : pick(g, F32);
    return fold(g, any_raw_operation(g, c, type, any_flavour(g)));
}

/* The runtime makes a constant of an argument that divides or that bounds a loop. */
struct statement *any_steering(struct generator *g, const struct context *c)
{
    struct statement *list = NULL;
    int surely = pick(g, FLOAT_ARGUMENT);
    for (int k = 0; k < FLOAT_ARGUMENT; k++) {
        if (k != surely && chance(g, 25))
            continue;
        struct expression *argument = make_builtin(g, k), *position = any_value(g, c, argument->type, STRIDED, 0);
        list = append(list, fold(g, make(g, RAW_DIVIDE + pick(g, 2), argument->type, position, argument)));
    }
    return list;
}
