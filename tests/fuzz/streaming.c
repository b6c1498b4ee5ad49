/* Kernels that do one plain thing over a large grid, as most real ones do. Several optimisations take only those: any
 * other statement would put them off. Each sets the sizes of the arrays that it uses. */
#include "generator.h"

static int total_threads(const struct generator *g)
{
    return program_threads(g->program) * program_blocks(g->program);
}

static void set_sizes(struct generator *g, int size)
{
    struct array *arrays = g->program->arrays;
    arrays[OUTPUTS].size = size;
    if (arrays[INPUTS].size < size)
        arrays[INPUTS].size = size;
}

/* Stores a function of an input's element, and perhaps of the output's element `earlier`. */
static struct statement *any_map(struct generator *g, const struct context *c, struct expression *to,
                                 struct expression *from, struct expression *earlier)
{
    enum type type = g->program->arrays[OUTPUTS].type;
    struct expression *load = make_access(g, LOAD, INPUTS, from, NULL), *value = make_conversion(g, type, load);
    if (type_is_float(type) && chance(g, 25)) {
        struct expression *one = make_constant(g, type, value_from_double(type, 1));
        value = make(g, DIVIDE, type, one, make(g, ROOT, type, value, NULL));
    } else if (type_is_float(type) && chance(g, 25)) {
        int range = chance(g, 50) ? 150 : 1100;
        struct expression *exponent = make_index(g, BELOW, make_index(g, MULTIPLY, to, 37), 2 * range);
        value = make(g, SCALE, type, value, make_index(g, INDEX_SUBTRACT, exponent, range));
    } else if (chance(g, 60)) {
        value = make(g, MULTIPLY, type, value, any_value(g, c, type, UNIFORM, 0));
    }
    if (earlier)
        value = make(g, ADD, type, make_access(g, LOAD, OUTPUTS, earlier, NULL), value);
    struct statement *store = assign(g, NONE, make_access(g, STORE, OUTPUTS, to, value));
    if (!chance(g, 30))
        return store;
    return make_if(g, make(g, LESS, I32, load, any_value(g, c, load->type, UNIFORM, 0)), store);
}

/* Each thread maps a run of elements of its own, or scans it, or sums it. */
static struct statement *any_run(struct generator *g, const struct context *c)
{
    static const int lengths[] = {4, 15, 16, 17, 24, 63, 64, 66};
    int variable = add_variable(g, I32), length = ONE_OF(g, lengths);
    set_sizes(g, total_threads(g) * length + 1);
    struct expression *counter = make_variable(g, variable), *limit = make_int(g, length - 1);
    bool scans = chance(g, 25);
    if (chance(g, 40))
        limit = make(g, INDEX_SUBTRACT, I32, limit, make_index(g, BELOW, make_builtin(g, SMALL_ARGUMENT), 3));
    else if (!scans)
        limit = make_int(g, length);
    struct statement *s = count_to(g, variable, make_int(g, 0), limit);
    struct expression *index = make_index(g, INDEX_MULTIPLY, make_builtin(g, GLOBAL), length);
    index = make(g, INDEX_ADD, I32, index, counter);
    if (scans)
        s->bodies[0] = any_map(g, c, make_index(g, INDEX_ADD, index, 1), index, index);
    else if (chance(g, 65))
        s->bodies[0] = any_map(g, c, index, index, chance(g, 30) ? index : NULL);
    else
        s = append(sum_up(g, s, make_access(g, LOAD, INPUTS, index, NULL), NULL), store_result(g));
    return s;
}

static struct statement *any_strided_map(struct generator *g, const struct context *c)
{
    int variable = add_variable(g, I32), size = total_threads(g) * (1 + pick(g, 9));
    size += pick(g, 500);
    set_sizes(g, size);
    struct expression *counter = make_variable(g, variable);
    struct expression *limit = make(g, INDEX_SUBTRACT, I32, make_int(g, size), any_below(g, c, UNIFORM, 100));
    struct statement *s = make_range(g, variable, make_builtin(g, GLOBAL), make(g, LESS, I32, counter, limit),
                                     make(g, INDEX_ADD, I32, counter, make_builtin(g, TOTAL)));
    s->bodies[0] = any_map(g, c, counter, counter, chance(g, 50) ? counter : NULL);
    return s;
}

/* Updates one member of each large struct in an array, from an element that the data may choose. */
static struct statement *any_scatter(struct generator *g, const struct context *c)
{
    int stride = 1 + pick(g, 20);
    set_sizes(g, total_threads(g) * stride);
    struct expression *from = make_builtin(g, GLOBAL), *to = make_index(g, INDEX_MULTIPLY, from, stride);
    if (chance(g, 60))
        from = make_index(g, BELOW, make_conversion(g, U32, make_access(g, LOAD, INPUTS + 1, from, NULL)), 4096);
    return any_map(g, c, to, from, chance(g, 50) ? to : NULL);
}

/* Over a matrix with long rows and columns, each of whose two indices may be the faster in memory. */
static struct statement *any_transposition(struct generator *g, const struct context *c)
{
    static const int shapes[][2] = {{16, 16}, {32, 8}, {8, 32}, {1, 64}, {64, 2}, {12, 10}};
    struct program *program = g->program;
    const int *shape = ONE_OF(g, shapes);
    int extents[2];
    for (int axis = 0; axis < 2; axis++) {
        program->block[axis] = shape[axis];
        program->grid[axis] = 127 / shape[axis] + 1;
        extents[axis] = program->grid[axis] * shape[axis] - pick(g, 4);
    }
    program->block[2] = 1;
    program->flat = false;
    set_sizes(g, extents[0] * extents[1]);
    struct expression *x = make(g, INDEX_MULTIPLY, I32, make_builtin(g, BLOCK_X), make_builtin(g, BLOCK_WIDTH));
    struct expression *y = make_index(g, INDEX_MULTIPLY, make_builtin(g, BLOCK_Y), shape[1]);
    x = make(g, INDEX_ADD, I32, x, make_builtin(g, THREAD_X));
    y = make(g, INDEX_ADD, I32, y, make_builtin(g, THREAD_Y));
    struct expression *indices[] = {make(g, INDEX_ADD, I32, make_index(g, INDEX_MULTIPLY, x, extents[1]), y),
                                    make(g, INDEX_ADD, I32, make_index(g, INDEX_MULTIPLY, y, extents[0]), x)};
    struct expression *inside =
        make(g, BOTH, I32, make_index(g, LESS, x, extents[0]), make_index(g, LESS, y, extents[1]));
    struct expression *to = indices[chance(g, 25)], *from = ONE_OF(g, indices);
    return make_if(g, inside, any_map(g, c, to, from, chance(g, 30) ? to : NULL));
}

static struct statement *any_lone_idiom(struct generator *g, const struct context *c)
{
    struct statement *s = any_idiom(g, c);
    return append(s, store_result(g));
}

struct statement *any_streaming_body(struct generator *g, const struct context *c)
{
    static maker *const bodies[] = {any_run,     any_run,           any_run,        any_strided_map,
                                    any_scatter, any_transposition, any_lone_idiom, any_lone_idiom};
    if (wants(g, IN_PLACE))
        return any_update_in_place(g, c);
    if (wants(g, PACKED))
        return any_packed_sum(g, c);
    if (wants(g, FLAT_INDICES)) {
        struct statement *s = any_flat_index(g, c);
        return append(s, store_result(g));
    }
    if (chance(g, 70))
        g->program->arrays[OUTPUTS].type = g->program->arrays[INPUTS].type;
    return ONE_OF(g, bodies)(g, c);
}
