/* A thread's number that is split into coordinates by `/` and `%`, and the arrays that those index. Rows have lengths
 * on both sides of a vector's, and the number may be negative, or wrap between two lanes. */
#include "generator.h"

enum { MOST_AXES = 4, MOST_ELEMENTS = 1 << 17, SLACK = 3 /* that an argument may add to a length */, HALO = 8 };

struct axis {
    struct expression *coordinate;
    int bound; /* of its size */
};

struct tensor {
    struct axis axes[MOST_AXES]; /* the fastest first */
    int rank;
    bool is_exact; /* no two threads have the same coordinates, and none is negative */
};

static struct expression *make_whole(struct generator *g, enum type type, int64_t value)
{
    return make_constant(g, type, value_from_integer(type, value));
}

/* From `least` to a little more, which the compiler may not know. */
static struct expression *any_length(struct generator *g, enum type type, int least)
{
    if (chance(g, 60))
        return make_whole(g, type, least);
    struct expression *more = make_index(g, BELOW, make_builtin(g, SMALL_ARGUMENT), SLACK);
    return make_conversion(g, type, make_index(g, INDEX_ADD, more, least));
}

/* Moves a number, so that those below `count` pass zero or the end of some type. */
static struct expression *any_wrapping(struct generator *g, struct expression *number, int count)
{
    static const uint64_t edges[] = {0, 0, 1u << 15, 1u << 16, 1u << 31, UINT64_C(1) << 32, UINT64_C(1) << 63};
    uint64_t edge = ONE_OF(g, edges);
    struct expression *start = make_whole(g, number->type, (int64_t)(edge - pick(g, count)));
    if (chance(g, 30))
        number = make(g, MULTIPLY, number->type, number, make_whole(g, number->type, pick(g, 6) - 1));
    if (chance(g, 20))
        start = make_conversion(g, number->type, make_builtin(g, WIDE_ARGUMENT));
    return make(g, ADD, number->type, number, start);
}

static struct statement *add_axis(struct generator *g, struct tensor *tensor, struct expression *coordinate, int bound)
{
    int variable = add_variable(g, chance(g, 50) ? I32 : coordinate->type);
    tensor->axes[tensor->rank++] = (struct axis){make_variable(g, variable), bound};
    return fix(assign(g, variable, coordinate));
}

static struct statement *split(struct generator *g, struct expression *number, int count, struct tensor *tensor)
{
    static const enum type types[] = {I32, I32, U32, U64, I64, U16, I16};
    static const int lengths[] = {3, 4, 7, 8, 12, 16, 20, 28, 31, 32, 33, 50, 63, 64, 100, 128, 130, 257, 600};
    *tensor = (struct tensor){.is_exact = chance(g, 60)};
    number = make_conversion(g, types[pick(g, tensor->is_exact ? 5 : 7)], number);
    if (!tensor->is_exact)
        number = any_wrapping(g, number, count);
    if (!tensor->is_exact && chance(g, 30))
        number = make_conversion(g, ONE_OF(g, types), number);
    enum type type = number->type;
    struct statement *list = NULL;
    do {
        int least = ONE_OF(g, lengths);
        struct expression *length = any_length(g, type, least);
        if (!tensor->is_exact && type_is_signed(type) && chance(g, 15))
            length = make(g, NEGATE, type, length, NULL);
        struct expression *row = make(g, RAW_DIVIDE, type, number, length);
        struct expression *column = chance(g, 75)
                                        ? make(g, RAW_REMAINDER, type, number, length)
                                        : make(g, SUBTRACT, type, number, make(g, MULTIPLY, type, row, length));
        list = append(list, add_axis(g, tensor, column, least + SLACK));
        number = row;
        count = count / least + 1;
    } while (tensor->rank + 1 < MOST_AXES && count > 20 && chance(g, 50));
    if (!tensor->is_exact)
        number = make(g, RAW_REMAINDER, type, number, make_whole(g, type, count));
    return append(list, add_axis(g, tensor, number, count));
}

static struct expression *combine(struct generator *g, enum op op, struct expression *a, struct expression *b)
{
    bool wraps = !type_is_signed(a->type) || chance(g, 20);
    return make(g, wraps ? op : op == ADD ? INDEX_ADD : INDEX_MULTIPLY, a->type, a, b);
}

/* Other statements take the inputs to be of one size. */
static void grow(struct generator *g, int array, int size)
{
    struct array *arrays = g->program->arrays;
    for (int k = array < RESULT ? INPUTS : array; k < RESULT || k == array; k++)
        arrays[k].size = arrays[k].size < size ? size : arrays[k].size;
}

/* An element of an array with the tensor's axes, in some order, which is made large enough. There are `HALO` more. */
static struct expression *any_element(struct generator *g, const struct tensor *tensor, int array, bool is_own)
{
    enum type type = U32 + pick(g, 4);
    struct expression *index = make_whole(g, type, 0);
    int first = chance(g, 85) ? 0 : pick(g, tensor->rank), bound = 0;
    for (int k = tensor->rank - 1; k >= 0; k--) {
        const struct axis *axis = &tensor->axes[(first + k) % tensor->rank];
        if (!is_own && (chance(g, 15) || bound * axis->bound > MOST_ELEMENTS))
            continue;
        struct expression *coordinate = axis->coordinate;
        if (!is_own && chance(g, 40))
            coordinate = make(g, ADD, I32, make_conversion(g, I32, coordinate), make_int(g, pick(g, 3) - 1));
        index = combine(g, MULTIPLY, index, any_length(g, type, axis->bound));
        index = combine(g, ADD, index, make_conversion(g, type, coordinate));
        bound = bound * (axis->bound + SLACK) + axis->bound + 1;
    }
    grow(g, array, 2 * bound + HALO);
    return combine(g, ADD, index, make_whole(g, type, bound));
}

static struct statement *any_read(struct generator *g, const struct tensor *tensor)
{
    int array = INPUTS + pick(g, RESULT - INPUTS);
    struct expression *index = any_element(g, tensor, array, false);
    if (chance(g, 80))
        return keep(g, make_access(g, LOAD, array, index, NULL));
    int variable = add_variable(g, I32);
    struct statement *loop = count_to(g, variable, make_int(g, 0), any_length(g, I32, 1 + pick(g, HALO - SLACK)));
    index = combine(g, ADD, index, make_conversion(g, index->type, make_variable(g, variable)));
    return sum_up(g, loop, make_access(g, LOAD, array, index, NULL), NULL);
}

static struct statement *any_use(struct generator *g, const struct context *c, const struct tensor *tensor)
{
    if (c->nesting + 1 >= MAX_NESTING || chance(g, 60))
        return any_read(g, tensor);
    struct context inner = enter(c, false);
    if (!wants(g, STREAMING) && chance(g, 40))
        return any_body(g, inner, 1);
    const struct axis *axis = &tensor->axes[pick(g, tensor->rank)];
    struct expression *limit = make_whole(g, axis->coordinate->type, 1 + pick(g, axis->bound));
    struct expression *condition =
        chance(g, 60) ? make(g, LESS + pick(g, 4), I32, axis->coordinate, limit) : any_condition(g, c, VARYING, 0);
    struct statement *s = make_if(g, condition, any_use(g, &inner, tensor));
    s->bodies[1] = chance(g, 40) ? any_use(g, &inner, tensor) : NULL;
    return s;
}

static struct statement *any_tensor_body(struct generator *g, const struct context *c, struct expression *number,
                                         int count, int least_uses)
{
    struct tensor tensor;
    struct statement *list = split(g, number, count, &tensor);
    for (int uses = least_uses + pick(g, 4); uses > 0; uses--)
        list = append(list, any_use(g, c, &tensor));
    if (!wants(g, STREAMING) || !tensor.is_exact)
        return list;
    enum type type = g->program->arrays[OUTPUTS].type;
    struct expression *index = any_element(g, &tensor, OUTPUTS, true);
    struct expression *value = make_conversion(g, type, make_variable(g, CHECKSUM));
    if (chance(g, 50))
        value = make(g, ADD, type, make_access(g, LOAD, OUTPUTS, index, NULL), value);
    return append(list, assign(g, NONE, make_access(g, STORE, OUTPUTS, index, value)));
}

static struct expression *any_bound(struct generator *g, struct expression *number, int count)
{
    struct expression *moved = make_conversion(g, U32 + pick(g, 4), number);
    moved = any_wrapping(g, moved, count);
    struct expression *bound = any_length(g, moved->type, pick(g, count));
    bound = any_wrapping(g, bound, count);
    enum op op = LESS + pick(g, 2);
    return chance(g, 50) ? make(g, op, I32, moved, bound) : make(g, op, I32, bound, moved);
}

static void make_launch_flat(struct program *program)
{
    program->block[0] = program_threads(program);
    program->grid[0] = program_blocks(program);
    program->block[1] = program->block[2] = program->grid[1] = 1;
    program->flat = true;
}

struct statement *any_flat_index(struct generator *g, const struct context *c)
{
    if (wants(g, STREAMING) && chance(g, 70))
        make_launch_flat(g->program);
    int total = program_threads(g->program) * program_blocks(g->program), form = pick(g, g->solitary ? 3 : 4);
    struct expression *number = make_builtin(g, GLOBAL + pick(g, 2));
    if (form == 0 && g->program->flat && chance(g, 50)) { /* from an offset, which parts the two terms */
        number = combine(g, ADD, any_length(g, I32, 5), make_builtin(g, THREAD_X));
        number = combine(g, ADD, number,
                         make(g, INDEX_MULTIPLY, I32, make_builtin(g, BLOCK_X), make_builtin(g, BLOCK_WIDTH)));
        total += 5 + SLACK;
    }
    if (form == 0)
        return any_tensor_body(g, c, number, total, 1);
    struct context inner = enter_sealed(c);
    int count = form == 1 ? total - pick(g, total / 4 + 1) : total + pick(g, (g->solitary ? 2 : 8) * total);
    if (form == 1) {
        struct expression *inside = make_index(g, LESS, number, count);
        if (chance(g, 40)) /* and a test of the number that may change anywhere */
            inside = make(g, BOTH, I32, inside, any_bound(g, number, count));
        return make_if(g, inside, any_tensor_body(g, &inner, number, count, 1));
    }
    int variable = add_variable(g, I32);
    struct expression *counter = make_variable(g, variable);
    struct expression *step = make_builtin(g, TOTAL), *next = make(g, INDEX_ADD, I32, counter, step);
    struct expression *end = any_length(g, I32, count - SLACK);
    if (chance(g, 35)) { /* it stops at the end, perhaps early */
        struct expression *last = make(g, INDEX_SUBTRACT, I32, end, step);
        last = make_index(g, INDEX_SUBTRACT, last, chance(g, 50) ? 0 : pick(g, 100));
        next = make(g, SELECT, I32, make(g, LESS, I32, counter, last), next);
        next->operands[2] = end;
    }
    struct statement *loop = make_range(g, variable, number, make(g, LESS, I32, counter, end), next);
    loop->bodies[0] = any_tensor_body(g, &inner, counter, count, g->solitary ? 1 : 8);
    return loop;
}
