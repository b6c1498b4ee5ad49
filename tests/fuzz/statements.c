/* Random statements. The context says what is legal where, so that each program has one right answer on
 * every device.
 *
 * Which lanes meet in a warp operation is fixed by the source only up to a point: code that always leads out of a loop
 * is no part of the loop to a compiler, so lanes that get there at different turns may run it together. Within a loop
 * that can be left, a divergent branch therefore holds only operations whose mask names their lanes. */
#include <stdlib.h>

#include "generator.h"

struct statement *make_statement(struct generator *g, enum statement_kind kind)
{
    struct program *program = g->program;
    if (program->statement_count == MAX_STATEMENTS)
        abort();
    struct statement *s = &program->storage->statements[program->statement_count];
    *s = (struct statement){.kind = kind, .id = program->statement_count++, .variable = NONE, .mask = NONE};
    return s;
}

int add_variable(struct generator *g, enum type type)
{
    if (g->function->variable_count == MAX_VARIABLES)
        abort();
    g->function->variables[g->function->variable_count] = type;
    return g->function->variable_count++;
}

struct statement *assign(struct generator *g, int variable, struct expression *value)
{
    struct statement *s = make_statement(g, ASSIGN);
    s->variable = variable;
    s->value = variable == NONE ? value : make_conversion(g, g->function->variables[variable], value);
    return s;
}

struct statement *make_if(struct generator *g, struct expression *condition, struct statement *body)
{
    struct statement *s = make_statement(g, IF);
    s->value = condition;
    s->bodies[0] = body;
    return s;
}

struct statement *make_range(struct generator *g, int variable, struct expression *start, struct expression *condition,
                             struct expression *step)
{
    struct statement *s = make_statement(g, RANGE);
    s->variable = variable;
    s->entry = start;
    s->value = condition;
    s->step = step;
    return s;
}

struct statement *fix(struct statement *s)
{
    s->fixed = true;
    return s;
}

struct statement *fold(struct generator *g, struct expression *value)
{
    return assign(g, CHECKSUM, make(g, MIX, U32, value, make_variable(g, CHECKSUM)));
}

struct statement *keep(struct generator *g, struct expression *value)
{
    if (chance(g, 40))
        return fold(g, value);
    return assign(g, FIRST_VARYING + pick(g, FIRST_COUNTER - FIRST_VARYING), value);
}

struct statement *store_result(struct generator *g)
{
    return assign(g, NONE, make_access(g, STORE, RESULT, g->outputs[0].owner, make_variable(g, CHECKSUM)));
}

static struct statement *any_assignment(struct generator *g, const struct context *c)
{
    if (c->uniform && chance(g, 20)) {
        int variable = FIRST_UNIFORM + pick(g, FIRST_VARYING - FIRST_UNIFORM);
        return assign(g, variable, any_value(g, c, g->function->variables[variable], UNIFORM, 2));
    }
    return keep(g, any_operand(g, c, any_type(g)));
}

static bool has_atomics(enum type type)
{
    return type == U32 || type == I32 || type == U64;
}

enum op any_atomic(struct generator *g)
{
    return chance(g, 40) ? ATOMIC_ADD : ATOMIC_ADD + pick(g, ATOMIC_XOR + 1 - ATOMIC_ADD);
}

static struct expression *any_write(struct generator *g, const struct context *c, enum op op, int array,
                                    const struct ownership *ownership)
{
    const struct array *to = &g->program->arrays[array];
    struct expression *index = ownership ? any_owned_index(g, c, ownership) : any_below(g, c, any_flavour(g), to->size);
    struct expression *e = make_access(g, op, array, index, any_operand(g, c, to->type));
    if (op == LOCKED_ADD)
        e->spelling = any_lock_spelling(g, array);
    return e;
}

static struct statement *any_shared_store(struct generator *g, const struct context *c)
{
    return assign(g, NONE, any_write(g, c, c->write, c->written, c->write == STORE ? &c->ownership : NULL));
}

/* What an atomic returns is used only where one thread owns the element. */
struct statement *any_store(struct generator *g, const struct context *c)
{
    int which = pick(g, 2);
    if (c->written != NONE && !(c->tangled && c->write == LOCKED_ADD) && chance(g, 60))
        return any_shared_store(g, c);
    if (wants(g, PRIVATE_ARRAYS) && chance(g, 35))
        return assign(g, NONE, any_write(g, c, STORE, PRIVATES + which, NULL));
    if (g->counter_ops[which] != LOCKED_ADD && chance(g, 30))
        return assign(g, NONE, any_write(g, c, g->counter_ops[which], COUNTERS + which, NULL));
    if (has_atomics(g->program->arrays[OUTPUTS + which].type) && chance(g, 30))
        return keep(g, any_write(g, c, any_atomic(g), OUTPUTS + which, &g->outputs[1 + which]));
    return assign(g, NONE, any_write(g, c, STORE, OUTPUTS + which, &g->outputs[1 + which]));
}

struct statement *any_private_use(struct generator *g, const struct context *c)
{
    return assign(g, NONE, any_write(g, c, STORE, PRIVATES + pick(g, 2), NULL));
}

struct statement *any_nontemporal_access(struct generator *g, const struct context *c)
{
    struct expression *load = any_input(g, c, any_flavour(g));
    load->manner = type_size(load->type) == 2 && chance(g, 50) ? NONTEMPORAL_HALF : NONTEMPORAL;
    return fold(g, load);
}

/* The first two inputs have one type, so a condition can choose between them. */
struct statement *any_hidden_access(struct generator *g, const struct context *c)
{
    struct expression *load = any_input(g, c, any_flavour(g));
    if (load->number == INPUTS + 2) {
        load->route = THROUGH_MEMORY;
    } else {
        load->other = load->number ^ 1;
        load->operands[2] = any_condition(g, c, any_flavour(g), 0);
    }
    struct statement *s = fold(g, load);
    return append(s, any_store(g, c));
}

struct statement *any_warp_operation(struct generator *g, const struct context *c)
{
    static const int widths[] = {0, 0, 0, 16, 8, 2};
    if (!c->converged && c->mask == NONE)
        return NULL;
    enum op op = SHUFFLE + pick(g, ALL + 1 - SHUFFLE);
    struct expression *e;
    if (op >= BALLOT) {
        e = make(g, op, op == BALLOT ? U64 : I32, any_condition(g, c, any_flavour(g), 0), NULL);
    } else {
        enum type type = U32 + pick(g, TYPE_COUNT - U32);
        e = make(g, op, type, any_operand(g, c, type), NULL);
        e->operands[1] = any_below(g, c, chance(g, 70) ? UNIFORM : VARYING, 64);
        e->number = widths[pick(g, sizeof widths / sizeof *widths)];
    }
    e->mask = c->converged && chance(g, 50) ? NONE : c->mask;
    return keep(g, e);
}

static struct statement *any_barrier(struct generator *g, const struct context *c)
{
    if (!c->uniform)
        return NULL;
    if (chance(g, 60))
        return assign(g, NONE, make(g, BARRIER, I32, NULL, NULL));
    return keep(g, make(g, BARRIER_COUNT, I32, any_condition(g, c, VARYING, 0), NULL));
}

struct expression *make_call(struct generator *g, const struct context *c, int callee, struct expression *depth)
{
    struct expression *e = make(g, CALL, U32, any_operand(g, c, U32), depth);
    e->number = callee;
    return e;
}

struct statement *any_call(struct generator *g, const struct context *c)
{
    int self = (int)(g->function - g->program->functions);
    if (self == 0 || c->counter_count > (in_kernel(g) ? 2 : 0))
        return NULL;
    int callee = pick(g, self);
    enum helper_kind kind = g->kinds[callee];
    if ((kind == WARP_WIDE && !c->converged) || (kind == BLOCK_WIDE && !c->uniform))
        return NULL;
    struct expression *e = make_call(g, c, callee, any_below(g, c, any_flavour(g), 4));
    if (callee + 1 < self && kind <= RECURSIVE && g->kinds[callee + 1] <= RECURSIVE && chance(g, 60)) {
        e->op = CALL_POINTER;
        e->operands[2] = any_condition(g, c, any_flavour(g), 0);
    }
    return keep(g, e);
}

struct statement *recurse(struct generator *g, const struct context *c)
{
    struct statement *s = make_statement(g, IF);
    struct expression *depth = make_variable(g, DEPTH);
    s->value = make(g, LESS, I32, make_int(g, 0), depth);
    depth = make(g, INDEX_SUBTRACT, I32, depth, make_int(g, 1));
    s->bodies[0] = keep(g, make_call(g, c, (int)(g->function - g->program->functions), depth));
    return s;
}

struct context enter(const struct context *c, bool alike)
{
    struct context inner = *c;
    inner.nesting++;
    inner.uniform &= alike;
    inner.converged &= inner.uniform || (!c->leavable && !c->is_cuda);
    inner.may_exchange &= inner.uniform;
    inner.mask = NONE;
    return inner;
}

struct context enter_sealed(const struct context *c)
{
    struct context inner = enter(c, false);
    inner.target_count = 0;
    inner.may_return = false;
    inner.may_exchange = c->may_exchange && inner.converged;
    return inner;
}

void add_target(struct context *c, const struct statement *s, bool may_break, bool may_continue)
{
    c->targets[c->target_count++] = (struct target){s, c->uniform, may_break, may_continue, NULL};
}

struct statement *any_jump(struct generator *g, const struct context *c)
{
    struct statement *s;
    if (c->may_return && chance(g, c->target_count ? 15 : 50)) {
        g->jumps++;
        s = make_statement(g, RETURN);
        if (!in_kernel(g))
            return s;
        struct statement *store = store_result(g);
        store->next = s;
        return store;
    }
    if (c->target_count == 0)
        return NULL;
    const struct target *target = &c->targets[chance(g, 60) ? c->target_count - 1 : pick(g, c->target_count)];
    if (target->uniform && !c->uniform)
        return NULL;
    if (target->graph && chance(g, 85))
        return any_goto(g, target->graph);
    s = make_statement(g, target->may_continue && (!target->may_break || chance(g, 35)) ? CONTINUE : BREAK);
    s->target = target->statement;
    g->jumps++;
    g->continues += s->kind == CONTINUE;
    return s;
}

struct statement *append(struct statement *list, struct statement *more)
{
    struct statement **end = &list;
    while (*end)
        end = &(*end)->next;
    *end = more;
    return list;
}

static struct statement *any_if(struct generator *g, const struct context *c)
{
    struct statement *s = make_statement(g, IF);
    enum flavour flavour = any_flavour(g);
    struct context inner = enter(c, flavour == UNIFORM), taken = inner;
    s->value = any_condition(g, c, flavour, 1);
    if (wants(g, EXCHANGES) && chance(g, 50)) {
        s->bodies[0] = any_body(g, enter_sealed(c), 1 + pick(g, 3));
        return s;
    }
    if (wants(g, WARP_FUNCTIONS) && (c->converged || c->mask != NONE) && chance(g, 45)) {
        s->mask = c->mask;
        taken.mask = s->variable = add_variable(g, U64);
    }
    bool jumps = chance(g, c->target_count ? 55 : 15);
    if (taken.mask != NONE)
        s->bodies[0] = any_warp_operation(g, &taken);
    s->bodies[0] = append(s->bodies[0], any_body(g, taken, jumps ? pick(g, 3) : 1 + pick(g, 3)));
    if (jumps)
        s->bodies[0] = append(s->bodies[0], any_jump(g, &inner));
    if (chance(g, 40))
        s->bodies[1] = any_body(g, inner, 1 + pick(g, 3));
    return s;
}

static struct context enter_loop(struct generator *g, const struct context *c, struct statement *s, bool alike)
{
    enum flavour flavour = alike || chance(g, 40) ? UNIFORM : any_flavour(g);
    struct context inner = enter(c, alike);
    if (wants(g, EXCHANGES) && !inner.uniform && s->kind != TANGLE && chance(g, 60))
        inner = enter_sealed(c);
    bool leavable = chance(g, 65);
    struct expression *fewest = make_int(g, pick(g, 3));
    s->value = make(g, INDEX_ADD, I32, any_below(g, c, flavour, 4), fewest);
    s->variable = inner.counters[inner.counter_count++] = add_variable(g, I32);
    inner.leavable |= leavable;
    inner.may_recurse = false;
    if (!leavable) {
        inner.target_count = 0;
        inner.may_return = false;
    }
    add_target(&inner, s, leavable, true);
    return inner;
}

static struct statement *any_loop(struct generator *g, const struct context *c)
{
    if (c->counter_count == 3)
        return NULL;
    struct statement *s = make_statement(g, chance(g, 70) ? FOR : DO);
    struct context inner = enter_loop(g, c, s, chance(g, 50));
    s->bodies[0] = any_body(g, inner, 2 + pick(g, 3));
    return s;
}

static struct statement *any_tangle(struct generator *g, const struct context *c)
{
    if (c->counter_count == 3)
        return NULL;
    struct statement *s = make_statement(g, TANGLE);
    s->entry = any_condition(g, c, any_flavour(g), 0);
    struct context inner = enter_loop(g, c, s, false);
    inner.converged = false;
    inner.tangled = true;
    for (int k = 0; k < 2; k++)
        s->bodies[k] = any_body(g, inner, 1 + pick(g, 2));
    return s;
}

static struct statement *any_switch(struct generator *g, const struct context *c)
{
    struct statement *s = make_statement(g, SWITCH);
    enum flavour flavour = any_flavour(g);
    struct context inner = enter(c, flavour == UNIFORM && chance(g, 70));
    inner.converged = inner.uniform;
    add_target(&inner, s, true, false);
    s->value = any_below(g, c, flavour, MAX_BODIES + 1);
    for (int k = 0; k < MAX_BODIES; k++) {
        s->bodies[k] = any_body(g, inner, pick(g, 3));
        if (chance(g, 70))
            s->bodies[k] = append(s->bodies[k], any_jump(g, &inner));
    }
    return s;
}

static struct statement *any_scope(struct generator *g, const struct context *c)
{
    struct statement *s = make_statement(g, SCOPE);
    struct context inner = enter(c, chance(g, 25));
    add_target(&inner, s, true, false);
    s->bodies[0] = any_body(g, inner, 2 + pick(g, 3));
    return s;
}

/* A thread changes its own elements a few times in a row, each perhaps under another name. */
static struct statement *any_shared_updates(struct generator *g, const struct context *c)
{
    struct statement *list = NULL;
    struct expression *index = any_owned_index(g, c, &c->ownership);
    for (int count = 1 + pick(g, 3); count > 0; count--) {
        struct expression *value = any_operand(g, c, g->program->arrays[c->written].type);
        if (chance(g, 50))
            value = make(g, ADD, value->type, make_access(g, LOAD, c->written, index, NULL), value);
        list = append(list, assign(g, NONE, make_access(g, STORE, c->written, index, value)));
    }
    return append(list, fold(g, make_access(g, LOAD, c->written, index, NULL)));
}

/* Threads write one shared array between two barriers, and what they read afterwards goes into the checksum. */
struct statement *any_phase(struct generator *g, const struct context *c)
{
    if (!c->uniform)
        return NULL;
    struct statement *s = make_statement(g, PHASE);
    struct context inner = enter(c, false);
    inner.target_count = 0;
    inner.written = any_shared_array(g);
    const struct array *array = &g->program->arrays[inner.written];
    inner.write = has_atomics(array->type) && chance(g, 40) ? any_atomic(g) : STORE;
    if (wants(g, SPIN_LOCKS) && has_atomics(array->type) && chance(g, 70))
        inner.write = LOCKED_ADD;
    inner.ownership = any_ownership(g, THREADS, array->size / program_threads(g->program));
    s->bodies[0] = any_body(g, inner, pick(g, 3));
    s->bodies[0] = append(s->bodies[0], any_shared_store(g, &inner));
    if (wants(g, SHARED_NAMES) && inner.write == STORE)
        s->bodies[0] = append(s->bodies[0], any_shared_updates(g, &inner));
    s->next = fold(g, make_access(g, LOAD, inner.written, any_below(g, c, any_flavour(g), array->size), NULL));
    return s;
}

enum { ALWAYS = FEATURE_COUNT, SOMETIMES };

static const struct {
    maker *make;
    int weight;
    bool nests;
    int feature;
} makers[] = {
    {any_assignment, 12, false, ALWAYS},
    {any_store, 11, false, ALWAYS},
    {any_warp_operation, 11, false, WARP_FUNCTIONS},
    {any_barrier, 3, false, WARP_FUNCTIONS},
    {any_call, 5, false, CALLS},
    {any_if, 21, true, ALWAYS},
    {any_loop, 15, true, SOMETIMES},
    {any_phase, 14, true, SHARED_MEMORY},
    {any_switch, 3, true, SOMETIMES},
    {any_scope, 3, true, SOMETIMES},
    {any_tangle, 2, true, SOMETIMES},
    {any_graph, 8, true, GOTO_GRAPHS},
    {any_exchange, 35, false, EXCHANGES},
    {any_wait, 10, false, WAITS},
    {any_lock, 15, false, SPIN_LOCKS},
    {any_peer_loop, 15, false, PEER_LOOPS},
    {any_repetition, 15, true, REPEATED_CONDITIONS},
    {any_hidden_access, 8, false, HIDDEN_POINTERS},
    {any_address_comparison, 15, false, ADDRESSES},
    {any_member_use, 30, false, LAYOUTS},
    {any_member_use, 20, false, WIDE_INTEGERS},
    {any_nontemporal_access, 15, false, NONTEMPORAL_ACCESSES},
    {any_edge, 20, false, EDGES},
    {any_idiom, 8, true, LOOP_IDIOMS},
};

void choose_weights(struct generator *g)
{
    _Static_assert(sizeof makers / sizeof *makers <= MAX_MAKERS, "each maker has a weight");
    for (size_t k = 0; k < sizeof makers / sizeof *makers; k++) {
        int feature = makers[k].feature;
        bool used = feature == SOMETIMES ? wants(g, BROAD) || chance(g, 60) : feature == ALWAYS || wants(g, feature);
        g->total_weight += g->weights[k] = used ? makers[k].weight : 0;
    }
}

static struct statement *any_statement(struct generator *g, const struct context *c)
{
    g->budget--;
    if (c->may_recurse && chance(g, 10))
        return recurse(g, c);
    for (;;) {
        int k = 0;
        for (int left = pick(g, g->total_weight); left >= g->weights[k]; k++)
            left -= g->weights[k];
        bool fits = !makers[k].nests || (c->nesting < MAX_NESTING && g->budget > 0);
        struct statement *s = fits ? makers[k].make(g, c) : NULL;
        if (s)
            return s;
    }
}

struct statement *any_body(struct generator *g, struct context c, int length)
{
    struct statement *body = NULL;
    for (int k = 0; k < length || (c.nesting == 0 && g->budget > 0); k++) {
        int jumps = g->jumps, continues = g->continues;
        body = append(body, any_statement(g, &c));
        if (g->jumps != jumps)
            c.mask = NONE;
        if (g->continues != continues && c.leavable && !c.uniform)
            c.converged = false;
    }
    return body;
}
