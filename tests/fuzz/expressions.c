/* Random expressions without effects. Every index is in bounds by construction. */
#include <stdlib.h>

#include "generator.h"

enum type any_type(struct generator *g)
{
    return chance(g, 35) ? U32 + pick(g, 2) : pick(g, TYPE_COUNT);
}

enum flavour any_flavour(struct generator *g)
{
    return chance(g, 50) ? VARYING : pick(g, 2);
}

struct expression *make(struct generator *g, enum op op, enum type type, struct expression *a, struct expression *b)
{
    if (g->expression_count == MAX_EXPRESSIONS)
        abort();
    struct expression *e = &g->program->storage->expressions[g->expression_count++];
    *e = (struct expression){.op = op, .type = type, .mask = NONE, .operands = {a, b}};
    return e;
}

static struct expression *make_numbered(struct generator *g, enum op op, enum type type, int number)
{
    struct expression *e = make(g, op, type, NULL, NULL);
    e->number = number;
    return e;
}

struct expression *make_access(struct generator *g, enum op op, int array, struct expression *index,
                               struct expression *value)
{
    struct expression *e = make(g, op, g->program->arrays[array].type, index, value);
    e->number = array;
    if (array == DYNAMIC_SHARED && wants(g, SHARED_NAMES))
        e->route = pick(g, THIRD_NAME + 1);
    if (wants(g, HIDDEN_POINTERS) && chance(g, 35))
        e->route = THROUGH_MEMORY;
    if (wants(g, NONTEMPORAL_ACCESSES) && op <= STORE && array < COUNTERS && chance(g, 40))
        e->manner = NONTEMPORAL;
    return e;
}

struct expression *make_constant(struct generator *g, enum type type, uint64_t value)
{
    struct expression *e = make(g, CONSTANT, type, NULL, NULL);
    e->constant = value;
    return e;
}

struct expression *make_int(struct generator *g, int value)
{
    return make_constant(g, I32, (int64_t)value);
}

struct expression *make_index(struct generator *g, enum op op, struct expression *a, int b)
{
    return make(g, op, I32, a, make_int(g, b));
}

struct expression *make_variable(struct generator *g, int variable)
{
    return make_numbered(g, VARIABLE, g->function->variables[variable], variable);
}

struct expression *make_builtin(struct generator *g, enum builtin builtin)
{
    static const enum type argument_types[] = {I32, U32, I64, F32};
    return make_numbered(g, BUILTIN, builtin < ARGUMENT_COUNT ? argument_types[builtin] : I32, builtin);
}

struct expression *make_conversion(struct generator *g, enum type type, struct expression *value)
{
    return value->type == type ? value : make(g, CONVERT, type, value, NULL);
}

static struct expression *any_position(struct generator *g)
{
    static const enum builtin positions[] = {THREAD_X, THREAD_X, THREAD_Y, THREAD_Z, LANE, RANK, GLOBAL, GLOBAL, PIXEL};
    enum builtin position = positions[pick(g, sizeof positions / sizeof *positions)];
    return make_builtin(g, position == LANE && g->solitary ? PIXEL : position);
}

static struct expression *any_counter(struct generator *g, const struct context *c)
{
    return make_variable(g, c->counters[pick(g, c->counter_count)]);
}

struct expression *any_below(struct generator *g, const struct context *c, enum flavour flavour, int limit)
{
    if (flavour == UNIFORM && chance(g, 25))
        return make_int(g, pick(g, limit));
    struct expression *value = any_value(g, c, U32, flavour, pick(g, 2));
    return make(g, BELOW, I32, value, make_int(g, limit));
}

struct ownership any_ownership(struct generator *g, enum builtin owners, int slots)
{
    struct expression *owner = make_builtin(g, owners == THREADS ? RANK : GLOBAL + pick(g, 2));
    struct expression *count = make_builtin(g, owners);
    if (chance(g, 20))
        owner = make(g, INDEX_SUBTRACT, I32, make(g, INDEX_SUBTRACT, I32, count, make_int(g, 1)), owner);
    else if (chance(g, 20)) /* a prime that does not divide the count permutes any grid */
        owner = make(g, BELOW, I32, make(g, INDEX_MULTIPLY, I32, owner, make_int(g, 4099)), count);
    return (struct ownership){owner, owners, slots, chance(g, 50)};
}

struct expression *any_owned_index(struct generator *g, const struct context *c, const struct ownership *ownership)
{
    if (ownership->slots == 1)
        return ownership->owner;
    struct expression *slot = any_below(g, c, chance(g, 70) ? UNIFORM : VARYING, ownership->slots);
    if (ownership->planar)
        return make(g, INDEX_ADD, I32, make(g, INDEX_MULTIPLY, I32, slot, make_builtin(g, ownership->owners)),
                    ownership->owner);
    return make(g, INDEX_ADD, I32, make(g, INDEX_MULTIPLY, I32, ownership->owner, make_int(g, ownership->slots)), slot);
}

static struct expression *any_input_index(struct generator *g, const struct context *c, enum flavour flavour)
{
    if (flavour != STRIDED)
        return any_below(g, c, flavour, chance(g, 70) ? g->program->arrays[INPUTS].size : 1000);
    struct expression *index = any_position(g);
    if (chance(g, 40))
        index = make(g, INDEX_MULTIPLY, I32, index, make_int(g, 2 + pick(g, 3)));
    if (chance(g, 20))
        index = make(g, INDEX_SUBTRACT, I32, make_int(g, 4 * g->reach), index);
    if (c->counter_count && chance(g, 50))
        return make(g, INDEX_ADD, I32, index, any_counter(g, c));
    return chance(g, 50) ? make(g, INDEX_ADD, I32, index, any_below(g, c, UNIFORM, 1024)) : index;
}

struct expression *any_input(struct generator *g, const struct context *c, enum flavour flavour)
{
    int input = INPUTS + pick(g, RESULT - INPUTS);
    flavour = flavour == UNIFORM ? UNIFORM : chance(g, 65) ? STRIDED : VARYING;
    return make_access(g, LOAD, input, any_input_index(g, c, flavour), NULL);
}

int any_shared_array(struct generator *g)
{
    static const int all[] = {SHARED, DYNAMIC_SHARED, DYNAMIC_SHARED, DYNAMIC_SHARED, MORE_SHARED, MORE_SHARED + 1};
    return wants(g, SHARED_NAMES) ? ONE_OF(g, all) : SHARED + pick(g, 2);
}

static struct expression *any_load(struct generator *g, const struct context *c, enum flavour flavour)
{
    int kind = flavour == UNIFORM ? 0 : pick(g, 8), which = pick(g, 2);
    int shared = wants(g, SHARED_NAMES) ? any_shared_array(g) : SHARED + which;
    const struct array *arrays = g->program->arrays;
    if (kind == 3)
        return make_access(g, LOAD, OUTPUTS + which, any_owned_index(g, c, &g->outputs[1 + which]), NULL);
    if (kind == 4 && wants(g, PRIVATE_ARRAYS))
        return make_access(g, LOAD, PRIVATES + which, any_below(g, c, any_flavour(g), arrays[PRIVATES + which].size),
                           NULL);
    if (kind > 4 && c->may_share && c->written != shared)
        return make_access(g, LOAD, shared, any_below(g, c, any_flavour(g), arrays[shared].size), NULL);
    if (kind > 4 && c->written == shared && c->write == STORE)
        return make_access(g, LOAD, c->written, any_owned_index(g, c, &c->ownership), NULL);
    return any_input(g, c, flavour);
}

static struct expression *any_leaf(struct generator *g, const struct context *c, enum type type, enum flavour flavour)
{
    if (flavour == STRIDED || (flavour == VARYING && chance(g, 10)))
        return any_position(g);
    if (flavour == VARYING && chance(g, 15)) /* the checksum, a parameter, or the counter of a loop that has ended */
        return make_variable(g, pick(g, g->function->variable_count));
    if (flavour == VARYING)
        return make_variable(g, FIRST_VARYING + pick(g, FIRST_COUNTER - FIRST_VARYING));
    if (c->counter_count && chance(g, 40))
        return any_counter(g, c);
    if (chance(g, 35))
        return make_constant(g, type, random_value(&g->random, type));
    if (chance(g, 50))
        return make_variable(g, FIRST_UNIFORM + pick(g, FIRST_VARYING - FIRST_UNIFORM));
    return make_builtin(g, pick(g, THREAD_X));
}

/* A position scaled and moved by uniform amounts, in a type in which that may wrap. */
static struct expression *any_strided(struct generator *g, const struct context *c, enum type type, int depth)
{
    static const enum op ops[] = {ADD, ADD, SUBTRACT, MULTIPLY, SHIFT_LEFT, SHIFT_RIGHT, OR, XOR, AND, DIVIDE};
    enum op op = ops[pick(g, type_is_float(type) ? 4 : sizeof ops / sizeof *ops)];
    struct expression *position = any_value(g, c, type, STRIDED, depth - 1);
    if (op != ADD && op != SUBTRACT && !type_is_float(type) && chance(g, 70))
        return make(g, op, type, position, make_constant(g, type, 1 + pick(g, 5)));
    return make(g, op, type, position, any_value(g, c, type, UNIFORM, 0));
}

static struct expression *any_operation(struct generator *g, const struct context *c, enum type type,
                                        enum flavour flavour, int depth)
{
    if (wants(g, EDGES) && !type_is_float(type) && chance(g, 40))
        return any_raw_operation(g, c, type, flavour);
    enum op op = type_is_float(type) ? ADD + pick(g, INDEX_ADD - ADD) : pick(g, FMA);
    if (chance(g, 25))
        op = ADD;
    struct expression *e = make(g, op, type, any_value(g, c, type, flavour, depth - 1), NULL);
    int count = op == FMA ? 3 : op == POPULATION || op >= NEGATE ? 1 : 2;
    for (int k = 1; k < count; k++) {
        enum flavour other = flavour == UNIFORM ? UNIFORM : any_flavour(g);
        e->operands[k] = any_value(g, c, type, other, pick(g, depth));
    }
    if (op == MULTIPLY && (type == U32 || type == I32) && depth % 2) /* no draw, so that known seeds keep their shape */
        e->op = DOT;
    return e;
}

struct expression *any_value(struct generator *g, const struct context *c, enum type type, enum flavour flavour,
                             int depth)
{
    if (depth == 0)
        return make_conversion(g, type, any_leaf(g, c, type, flavour));
    if (chance(g, 12))
        return make_conversion(g, type, any_value(g, c, any_type(g), flavour, depth));
    if (flavour == STRIDED)
        return any_strided(g, c, type, depth);
    if (chance(g, 30))
        return make_conversion(g, type, any_load(g, c, flavour));
    if (!chance(g, 10))
        return any_operation(g, c, type, flavour, depth);
    struct expression *e = make(g, SELECT, type, any_condition(g, c, flavour, 0), NULL);
    for (int k = 1; k < 3; k++)
        e->operands[k] = any_value(g, c, type, flavour == UNIFORM ? UNIFORM : any_flavour(g), depth - 1);
    return e;
}

struct expression *any_operand(struct generator *g, const struct context *c, enum type type)
{
    enum flavour flavour = any_flavour(g);
    return any_value(g, c, type, flavour, pick(g, 3));
}

struct expression *any_condition(struct generator *g, const struct context *c, enum flavour flavour, int depth)
{
    struct expression *a;
    if (g->flag != NONE && flavour == VARYING && chance(g, 60))
        return make_index(g, EQUAL + pick(g, 2), make_variable(g, g->flag), 0);
    if (depth > 0 && chance(g, 20)) {
        a = any_condition(g, c, flavour, depth - 1);
        enum op op = BOTH + pick(g, 2);
        return make(g, op, I32, a, any_condition(g, c, flavour == UNIFORM ? UNIFORM : any_flavour(g), depth - 1));
    }
    enum op op = LESS + pick(g, 4);
    if (flavour == STRIDED && chance(g, 70)) { /* a bounds test, which turns whole warps on and off */
        a = any_position(g);
        return make(g, op, I32, a, any_below(g, c, UNIFORM, program_threads(g->program) + 1));
    }
    if (op >= EQUAL && chance(g, 85))
        return make(g, op, I32, any_below(g, c, flavour, 2 + pick(g, 4)), make_int(g, 0));
    enum type type = any_type(g);
    a = any_value(g, c, type, flavour, depth);
    return make(g, op, I32, a, any_value(g, c, type, flavour == UNIFORM ? UNIFORM : any_flavour(g), 0));
}
