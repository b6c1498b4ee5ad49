/* The loops and accesses that the compiler's optimisations look for, and that random statements would rarely form.
 * Their counts lie on both sides of the limits of unrolling. */
#include "generator.h"

/* No more than the interpreter can take all the grid's threads through quickly. */
static int any_trip_count(struct generator *g, const struct context *c)
{
    static const int counts[] = {2, 3, 4, 5, 7, 8, 9, 15, 16, 17, 31, 32, 33, 63, 64, 65, 128, 129, 200};
    int count = ONE_OF(g, counts), most = (c->nesting || !in_kernel(g) ? 10000 : 80000) / g->reach;
    return count <= most ? count : 2 + count % 8;
}

struct statement *count_to(struct generator *g, int variable, struct expression *start, struct expression *limit)
{
    struct expression *counter = make_variable(g, variable);
    return make_range(g, variable, start, make(g, LESS, I32, counter, limit), make_index(g, INDEX_ADD, counter, 1));
}

static struct statement *any_counted_loop(struct generator *g, int variable, int count)
{
    static const int pragmas[] = {0, 0, 0, 0, 0, NONE, 1, 2, 4};
    struct expression *limit = make_int(g, count);
    if (chance(g, 30))
        limit = make(g, INDEX_SUBTRACT, I32, limit, make_index(g, BELOW, make_builtin(g, SMALL_ARGUMENT), 2));
    struct statement *s = count_to(g, variable, make_int(g, 0), limit);
    s->count = count <= 17 ? ONE_OF(g, pragmas) : 0;
    return s;
}

static struct expression *load_input(struct generator *g, struct expression *index)
{
    return make_access(g, LOAD, INPUTS + pick(g, RESULT - INPUTS), index, NULL);
}

struct statement *sum_up(struct generator *g, struct statement *loop, struct expression *term, struct expression *guard)
{
    int sum = add_variable(g, chance(g, 70) ? term->type : any_type(g));
    struct expression *old = make_variable(g, sum);
    term = make_conversion(g, old->type, term);
    struct statement *step = assign(g, sum, make(g, chance(g, 80) ? ADD : MAXIMUM, old->type, old, term));
    loop->bodies[0] = guard ? make_if(g, guard, step) : step;
    return append(loop, fold(g, old));
}

static struct statement *any_unrollable_loop(struct generator *g, const struct context *c)
{
    int variable = add_variable(g, I32), count = any_trip_count(g, c);
    struct statement *s = any_counted_loop(g, variable, count);
    struct context inner = enter_sealed(c);
    inner.nesting = MAX_NESTING;
    inner.may_recurse = false;
    for (inner.counter_count = 0; inner.counter_count < 3; inner.counter_count++) /* which keeps out calls */
        inner.counters[inner.counter_count] = variable;
    inner.tangled |= count > 9; /* and locks */
    s->bodies[0] = any_body(g, inner, 1);
    if (wants(g, PRIVATE_ARRAYS)) {
        const struct array *array = &g->program->arrays[PRIVATES];
        struct expression *index = make_variable(g, variable), *value = any_operand(g, &inner, array->type);
        index = count > array->size ? make_index(g, BELOW, index, array->size) : index;
        value = make(g, ADD, array->type, make_access(g, LOAD, PRIVATES, index, NULL), value);
        s->bodies[0] = append(s->bodies[0], assign(g, NONE, make_access(g, STORE, PRIVATES, index, value)));
    }
    return s;
}

/* Each thread goes along a row of a matrix, or down a column. */
static struct statement *any_walk(struct generator *g, const struct context *c)
{
    int variable = add_variable(g, I32), count = any_trip_count(g, c);
    int rows = g->program->arrays[INPUTS].size / count;
    struct statement *s = any_counted_loop(g, variable, count);
    struct expression *own = make_builtin(g, GLOBAL), *counter = make_variable(g, variable);
    if (rows < program_threads(g->program) * program_blocks(g->program))
        own = make_index(g, BELOW, own, rows);
    struct expression *index = chance(g, 70)
                                   ? make(g, INDEX_ADD, I32, make_index(g, INDEX_MULTIPLY, own, count), counter)
                                   : make(g, INDEX_ADD, I32, make_index(g, INDEX_MULTIPLY, counter, rows), own);
    return sum_up(g, s, load_input(g, index), NULL);
}

static struct statement *any_grid_stride(struct generator *g, const struct context *c)
{
    int variable = add_variable(g, I32), total = program_threads(g->program) * program_blocks(g->program);
    int size = g->program->arrays[INPUTS].size, most = 12 * total < size ? 12 * total : size;
    struct expression *counter = make_variable(g, variable), *limit = any_below(g, c, UNIFORM, most / 2);
    limit = make(g, INDEX_SUBTRACT, I32, make_int(g, most), limit);
    struct statement *s = make_range(g, variable, make_builtin(g, GLOBAL), make(g, LESS, I32, counter, limit),
                                     make(g, INDEX_ADD, I32, counter, make_builtin(g, TOTAL)));
    return sum_up(g, s, load_input(g, counter), NULL);
}

/* A window round the thread's element, which the ends of the array clip: in the loop's bounds, or at each load. */
static struct statement *any_window(struct generator *g, const struct context *c)
{
    int variable = add_variable(g, I32), radius = 1 + pick(g, 9);
    struct expression *counter = make_variable(g, variable), *own = make_builtin(g, GLOBAL);
    struct expression *end = make(g, INDEX_SUBTRACT, I32, make_builtin(g, TOTAL), any_below(g, c, UNIFORM, 4));
    struct expression *first = make_index(g, INDEX_SUBTRACT, own, radius);
    if (chance(g, 50)) {
        end = make(g, MINIMUM, I32, make_index(g, INDEX_ADD, own, radius + 1), end);
        struct statement *s = count_to(g, variable, make_index(g, MAXIMUM, first, 0), end);
        return sum_up(g, s, load_input(g, counter), NULL);
    }
    struct statement *s = count_to(g, variable, make_int(g, 0), make_int(g, 2 * radius + 1));
    s->count = chance(g, 50) ? NONE : 0;
    struct expression *index = make(g, INDEX_ADD, I32, first, counter);
    struct expression *inside = make(g, BOTH, I32, make_index(g, NOT_LESS, index, 0), make(g, LESS, I32, index, end));
    return sum_up(g, s, load_input(g, index), inside);
}

/* One that nothing clips, round any number. Its ends mostly keep their distance. */
static struct statement *any_moving_window(struct generator *g, const struct context *c)
{
    int variable = add_variable(g, I32);
    struct expression *middle = chance(g, 50) ? make_builtin(g, GLOBAL) : any_below(g, c, VARYING, 64);
    struct expression *reach = any_below(g, c, chance(g, 80) ? UNIFORM : VARYING, 12);
    struct expression *end = make(g, INDEX_ADD, I32, make_index(g, INDEX_ADD, middle, pick(g, 3)), reach);
    struct statement *s = count_to(g, variable, make(g, INDEX_SUBTRACT, I32, middle, reach), end);
    struct expression *index = make_index(g, BELOW, make_variable(g, variable), g->program->arrays[INPUTS].size);
    return sum_up(g, s, load_input(g, index), NULL);
}

static struct statement *any_bit_loop(struct generator *g, const struct context *c)
{
    enum type type = chance(g, 70) ? U32 : U64;
    int variable = add_variable(g, type);
    struct expression *bits = make_variable(g, variable), *one = make_constant(g, type, 1);
    struct expression *more = make(g, UNEQUAL, I32, bits, make_constant(g, type, 0));
    bool shifts = chance(g, 60);
    struct expression *step =
        shifts ? make(g, SHIFT_RIGHT, type, bits, one) : make(g, AND, type, bits, make(g, SUBTRACT, type, bits, one));
    struct statement *s = make_range(g, variable, any_value(g, c, type, VARYING, 0), more, step);
    return sum_up(g, s, shifts && chance(g, 50) ? make(g, AND, type, bits, one) : one, NULL);
}

static struct statement *any_series(struct generator *g, const struct context *c)
{
    int variable = add_variable(g, I32);
    struct statement *s = count_to(g, variable, make_int(g, 0), any_below(g, c, any_flavour(g), 24));
    struct expression *counter = make_variable(g, variable), *term = counter;
    for (int degree = pick(g, 3); degree > 0; degree--)
        term = make(g, MULTIPLY, I32, make_index(g, ADD, term, pick(g, 5)), counter);
    return sum_up(g, s, term, NULL);
}

/* Assignments among a variable and the next three, which a loop then carries round in one another's places. */
static struct statement *any_shuffling(struct generator *g, int first)
{
    struct statement *list = NULL;
    for (int count = pick(g, 4); count > 0; count--) {
        struct expression *value = make_variable(g, first + pick(g, 4));
        if (chance(g, 70))
            value = make(g, SUBTRACT, value->type, value, make_variable(g, first + pick(g, 4)));
        list = append(list, assign(g, first + 1 + pick(g, 3), value));
    }
    return list;
}

/* The distance between partners doubles, as in a sorting network. With shared memory, each step is a phase. */
static struct statement *any_butterfly(struct generator *g, const struct context *c)
{
    int variable = add_variable(g, I32), threads = program_threads(g->program);
    struct expression *distance = make_variable(g, variable);
    struct statement *s = make_range(g, variable, make_int(g, 1), make_index(g, LESS, distance, 8 << pick(g, 5)),
                                     make_index(g, INDEX_MULTIPLY, distance, 2));
    if (!c->uniform || !wants(g, SHARED_MEMORY))
        return sum_up(g, s, load_input(g, make(g, XOR, I32, make_builtin(g, GLOBAL), distance)), NULL);
    int array = any_shared_array(g), held = add_variable(g, g->program->arrays[array].type);
    struct expression *own = make_builtin(g, RANK), *partner = make(g, XOR, I32, own, distance);
    s->bodies[0] = assign(g, held, make_access(g, LOAD, array, make_index(g, BELOW, partner, threads), NULL));
    struct expression *sum = make_access(g, LOAD, array, own, NULL);
    sum = make(g, ADD, sum->type, sum, make_variable(g, held));
    struct statement *phase = s->bodies[0]->next = make_statement(g, PHASE);
    struct statement *store = assign(g, NONE, make_access(g, STORE, array, own, sum));
    phase->bodies[0] = make_if(g, make_index(g, EQUAL, make(g, AND, I32, own, distance), 0), store);
    for (int k = 0; k < 3; k++)
        add_variable(g, sum->type);
    s->count = pick(g, 2); /* 1 forbids unrolling */
    phase->next = any_shuffling(g, held);
    s->bodies[0]->next = append(any_shuffling(g, held), phase);
    for (int k = 0; k < 4; k++)
        s = append(s, fold(g, make_variable(g, held + k)));
    return s;
}

/* In a table of about as many elements as a few registers hold. */
static struct statement *any_look_up(struct generator *g, const struct context *c)
{
    static const int sizes[] = {4, 8, 16, 17, 32, 33, 64, 65, 128};
    int size = ONE_OF(g, sizes);
    return fold(g, load_input(g, any_below(g, c, VARYING, size)));
}

/* The members of a struct in an array of them. */
static struct statement *any_bundle(struct generator *g, const struct context *c)
{
    static const int lengths[] = {2, 3, 4, 5, 8, 16, 17};
    int length = ONE_OF(g, lengths), input = INPUTS + pick(g, RESULT - INPUTS);
    int count = g->program->arrays[input].size / length;
    struct expression *own = length * g->reach <= g->program->arrays[input].size && chance(g, 75)
                                 ? make_builtin(g, GLOBAL)
                                 : any_below(g, c, any_flavour(g), count);
    struct expression *first = make_index(g, INDEX_MULTIPLY, own, length);
    struct statement *list = NULL;
    for (int k = 0; k < length; k++)
        if (k == 0 || chance(g, 85))
            list = append(list, fold(g, make_access(g, LOAD, input, make_index(g, INDEX_ADD, first, k), NULL)));
    return list;
}

struct statement *any_idiom(struct generator *g, const struct context *c)
{
    static maker *const idioms[] = {any_unrollable_loop, any_unrollable_loop, any_walk,          any_walk,
                                    any_grid_stride,     any_window,          any_moving_window, any_bit_loop,
                                    any_series,          any_butterfly,       any_look_up,       any_bundle};
    if (c->counter_count > 1)
        return NULL;
    if (c->uniform && wants(g, SHARED_MEMORY) && chance(g, 40))
        return any_butterfly(g, c);
    return wants(g, PRIVATE_ARRAYS) && chance(g, 50) ? any_unrollable_loop(g, c) : ONE_OF(g, idioms)(g, c);
}
