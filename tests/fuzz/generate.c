/* Random statements and functions. The context says what is legal where, so that each program has one right answer on
 * every device.
 *
 * Which lanes meet in a warp operation is fixed by the source only up to a point: code that always leads out of a loop
 * is no part of the loop to a compiler, so lanes that get there at different turns may run it together. Within a loop
 * that can be left, a divergent branch therefore holds only operations whose mask names their lanes. */
#include <inttypes.h>
#include <stdlib.h>

#include "generator.h"

static struct statement *any_body(struct generator *g, struct context c, int length);

static struct statement *make_statement(struct generator *g, enum statement_kind kind)
{
    struct program *program = g->program;
    if (program->statement_count == MAX_STATEMENTS)
        abort();
    struct statement *s = &program->storage->statements[program->statement_count];
    *s = (struct statement){.kind = kind, .id = program->statement_count++, .variable = NONE, .mask = NONE};
    return s;
}

static int add_variable(struct generator *g, enum type type)
{
    if (g->function->variable_count == MAX_VARIABLES)
        abort();
    g->function->variables[g->function->variable_count] = type;
    return g->function->variable_count++;
}

static struct statement *assign(struct generator *g, int variable, struct expression *value)
{
    struct statement *s = make_statement(g, ASSIGN);
    s->variable = variable;
    s->value = variable == NONE ? value : make_conversion(g, g->function->variables[variable], value);
    return s;
}

static struct statement *fold(struct generator *g, struct expression *value)
{
    return assign(g, CHECKSUM, make(g, MIX, U32, value, make_variable(g, CHECKSUM)));
}

static struct statement *keep(struct generator *g, struct expression *value)
{
    if (chance(g, 40))
        return fold(g, value);
    return assign(g, FIRST_VARYING + pick(g, FIRST_COUNTER - FIRST_VARYING), value);
}

static bool in_kernel(const struct generator *g)
{
    return g->function == &g->program->functions[g->program->function_count - 1];
}

static struct statement *store_result(struct generator *g)
{
    return assign(g, NONE, make_access(g, STORE, RESULT, g->outputs[0].owner, make_variable(g, CHECKSUM)));
}

static struct expression *any_operand(struct generator *g, const struct context *c, enum type type)
{
    enum flavour flavour = any_flavour(g);
    return any_value(g, c, type, flavour, pick(g, 3));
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

static enum op any_atomic(struct generator *g)
{
    return chance(g, 40) ? ATOMIC_ADD : ATOMIC_ADD + pick(g, ATOMIC_XOR + 1 - ATOMIC_ADD);
}

static struct expression *any_write(struct generator *g, const struct context *c, enum op op, int array,
                                    const struct ownership *ownership)
{
    const struct array *to = &g->program->arrays[array];
    struct expression *index = ownership ? any_owned_index(g, c, ownership) : any_below(g, c, any_flavour(g), to->size);
    return make_access(g, op, array, index, any_operand(g, c, to->type));
}

static struct statement *any_shared_store(struct generator *g, const struct context *c)
{
    return assign(g, NONE, any_write(g, c, c->write, c->written, c->write == STORE ? &c->ownership : NULL));
}

/* What an atomic returns is used only where one thread owns the element. */
static struct statement *any_store(struct generator *g, const struct context *c)
{
    int which = pick(g, 2);
    if (c->written != NONE && chance(g, 60))
        return any_shared_store(g, c);
    if (chance(g, 35))
        return assign(g, NONE, any_write(g, c, STORE, PRIVATES + which, NULL));
    if (chance(g, 30))
        return assign(g, NONE, any_write(g, c, g->counter_ops[which], COUNTERS + which, NULL));
    if (has_atomics(g->program->arrays[OUTPUTS + which].type) && chance(g, 30))
        return keep(g, any_write(g, c, any_atomic(g), OUTPUTS + which, &g->outputs[1 + which]));
    return assign(g, NONE, any_write(g, c, STORE, OUTPUTS + which, &g->outputs[1 + which]));
}

static struct statement *any_warp_operation(struct generator *g, const struct context *c)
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

static struct expression *make_call(struct generator *g, const struct context *c, int callee, struct expression *depth)
{
    struct expression *e = make(g, CALL, U32, any_operand(g, c, U32), depth);
    e->number = callee;
    return e;
}

static struct statement *any_call(struct generator *g, const struct context *c)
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

static struct statement *recurse(struct generator *g, const struct context *c)
{
    struct statement *s = make_statement(g, IF);
    struct expression *depth = make_variable(g, DEPTH);
    s->value = make(g, LESS, I32, make_int(g, 0), depth);
    depth = make(g, INDEX_SUBTRACT, I32, depth, make_int(g, 1));
    s->bodies[0] = keep(g, make_call(g, c, (int)(g->function - g->program->functions), depth));
    return s;
}

/* The context within a construct that all threads here go through alike, or one that they may not. */
static struct context enter(const struct context *c, bool alike)
{
    struct context inner = *c;
    inner.nesting++;
    inner.uniform &= alike;
    inner.converged &= inner.uniform || !c->leavable;
    inner.mask = NONE;
    return inner;
}

static void add_target(struct context *c, const struct statement *s, bool may_break, bool may_continue)
{
    c->targets[c->target_count++] = (struct target){s, c->uniform, may_break, may_continue};
}

static struct statement *any_jump(struct generator *g, const struct context *c)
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
    s = make_statement(g, target->may_continue && (!target->may_break || chance(g, 35)) ? CONTINUE : BREAK);
    s->target = target->statement;
    g->jumps++;
    g->continues += s->kind == CONTINUE;
    return s;
}

static struct statement *append(struct statement *list, struct statement *more)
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
    if ((c->converged || c->mask != NONE) && chance(g, 45)) {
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

/* Threads write one shared array between two barriers, and what they read afterwards goes into the checksum. */
static struct statement *any_phase(struct generator *g, const struct context *c)
{
    if (!c->uniform)
        return NULL;
    struct statement *s = make_statement(g, PHASE);
    struct context inner = enter(c, false);
    inner.target_count = 0;
    inner.written = SHARED + pick(g, 2);
    const struct array *array = &g->program->arrays[inner.written];
    inner.write = has_atomics(array->type) && chance(g, 40) ? any_atomic(g) : STORE;
    inner.ownership = any_ownership(g, THREADS, array->size / program_threads(g->program));
    s->bodies[0] = any_body(g, inner, pick(g, 3));
    s->bodies[0] = append(s->bodies[0], any_shared_store(g, &inner));
    s->next = fold(g, make_access(g, LOAD, inner.written, any_below(g, c, any_flavour(g), array->size), NULL));
    return s;
}

/* One statement or a few. The weights add up to 100, and a maker returns NULL where its kind is not allowed. */
static struct statement *any_statement(struct generator *g, const struct context *c)
{
    static const struct {
        struct statement *(*make)(struct generator *, const struct context *);
        int weight;
        bool nests;
    } makers[] = {
        {any_assignment, 12, false}, {any_store, 11, false}, {any_warp_operation, 11, false},
        {any_barrier, 3, false},     {any_call, 5, false},   {any_if, 21, true},
        {any_loop, 15, true},        {any_phase, 14, true},  {any_switch, 3, true},
        {any_scope, 3, true},        {any_tangle, 2, true},
    };
    g->budget--;
    if (c->may_recurse && chance(g, 10))
        return recurse(g, c);
    for (;;) {
        int k = 0;
        for (int left = pick(g, 100); left >= makers[k].weight; k++)
            left -= makers[k].weight;
        bool fits = !makers[k].nests || (c->nesting < MAX_NESTING && g->budget > 0);
        struct statement *s = fits ? makers[k].make(g, c) : NULL;
        if (s)
            return s;
    }
}

static struct statement *any_body(struct generator *g, struct context c, int length)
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

static struct statement *declare_variables(struct generator *g, const struct context *c)
{
    struct statement *list = NULL;
    add_variable(g, U32);
    add_variable(g, U32);
    add_variable(g, I32);
    for (int k = FIRST_UNIFORM; k < FIRST_COUNTER; k++)
        add_variable(g, any_type(g));
    for (int k = FIRST_UNIFORM; k < FIRST_COUNTER; k++) {
        enum flavour flavour = k < FIRST_VARYING ? UNIFORM : any_flavour(g);
        int input = INPUTS + pick(g, RESULT - INPUTS);
        struct expression *value = flavour == VARYING
                                       ? make_access(g, LOAD, input, any_below(g, c, STRIDED, INPUT_SIZE), NULL)
                                       : any_value(g, c, g->function->variables[k], flavour, 1);
        list = append(list, assign(g, k, value));
    }
    return list;
}

static struct statement *fold_variables(struct generator *g, const struct context *c)
{
    struct statement *list = fold(g, make_variable(g, PARAMETER));
    for (int k = FIRST_UNIFORM; k < g->function->variable_count; k++)
        if (chance(g, in_kernel(g) ? 60 : 25))
            list = append(list, fold(g, make_variable(g, k)));
    if (!in_kernel(g))
        return list;
    for (int array = PRIVATES; array < ARRAY_COUNT; array++) {
        struct expression *index = any_below(g, c, any_flavour(g), g->program->arrays[array].size);
        list = append(list, fold(g, make_access(g, LOAD, array, index, NULL)));
    }
    return append(list, store_result(g));
}

static void generate_function(struct generator *g, int number)
{
    struct function *function = g->function = &g->program->functions[number];
    enum helper_kind most = g->solitary ? RECURSIVE : BLOCK_WIDE;
    enum helper_kind kind = chance(g, 25) ? PLAIN : pick(g, most + 1);
    if (in_kernel(g))
        kind = g->solitary ? PLAIN : BLOCK_WIDE;
    g->kinds[number] = kind;
    struct context c = {.uniform = kind == BLOCK_WIDE,
                        .converged = kind >= WARP_WIDE,
                        .may_return = in_kernel(g) || kind <= RECURSIVE,
                        .may_share = kind == BLOCK_WIDE,
                        .may_recurse = kind == RECURSIVE,
                        .mask = NONE,
                        .written = NONE};
    function->noinline = chance(g, 40);
    g->budget = in_kernel(g) ? 8 + pick(g, chance(g, 25) ? 50 : 20) : 1 + pick(g, 5);
    function->body = declare_variables(g, &c);
    if (kind == RECURSIVE)
        function->body = append(function->body, recurse(g, &c));
    function->body = append(function->body, any_body(g, c, 1));
    function->body = append(function->body, fold_variables(g, &c));
}

static void choose_launch(struct generator *g)
{
    static const int usual[][3] = {{1, 1, 1},   {32, 1, 1}, {64, 1, 1}, {128, 1, 1}, {256, 1, 1}, {1024, 1, 1},
                                   {16, 16, 1}, {8, 8, 1},  {32, 4, 1}, {4, 4, 4},   {2, 32, 2},  {64, 1, 1}};
    static const int limits[][3] = {{200, 1, 1}, {200, 1, 1}, {20, 12, 1}, {9, 7, 5}};
    struct program *program = g->program;
    bool odd = chance(g, g->solitary ? 15 : 55);
    const int *shape = odd ? limits[pick(g, 4)] : usual[pick(g, sizeof usual / sizeof *usual)];
    for (int axis = 0; axis < 3; axis++)
        program->block[axis] = odd ? 1 + pick(g, shape[axis]) : shape[axis];
    program->grid[0] = 1 + pick(g, 3);
    program->grid[1] = program_threads(program) * 6 <= MAX_TOTAL ? 1 + pick(g, 2) : 1;
    if (g->solitary)
        program->grid[0] = MAX_TOTAL / program_threads(program) / program->grid[1] - pick(g, 2);
    program->idle_layers =
        chance(g, 20) ? 65534 / (program_threads(program) * (g->solitary ? program->grid[0] : 1)) : 0;
    program->arguments[SMALL_ARGUMENT] = pick(g, 10);
    program->arguments[WORD_ARGUMENT] = random_value(&g->random, U32);
    program->arguments[WIDE_ARGUMENT] = random_value(&g->random, I64);
    program->arguments[FLOAT_ARGUMENT] = random_value(&g->random, F32);
}

static void choose_arrays(struct generator *g)
{
    struct array *arrays = g->program->arrays;
    int threads = program_threads(g->program);
    for (int k = 0; k < ARRAY_COUNT; k++) {
        arrays[k].type = k == RESULT ? U32 : any_type(g);
        if (k < RESULT) {
            arrays[k].size = INPUT_SIZE;
        } else if (k < COUNTERS) {
            g->outputs[k - RESULT] = any_ownership(g, TOTAL, k == RESULT ? 1 : 1 + pick(g, 4));
            arrays[k].size = g->outputs[k - RESULT].slots * threads * program_blocks(g->program);
        } else if (k < SHARED) {
            g->counter_ops[k - COUNTERS] = any_atomic(g);
            arrays[k].type = U32 + pick(g, 3);
            arrays[k].size = 1 + pick(g, 40);
        } else {
            arrays[k].size = k < PRIVATES ? threads * (1 + pick(g, 2)) : 1 + pick(g, 12);
        }
    }
}

void program_generate(uint64_t seed, struct program *program)
{
    *program = (struct program){.seed = seed, .storage = malloc(sizeof(struct storage))};
    if (!program->storage)
        abort();
    snprintf(program->name, sizeof program->name, "fuzz_%" PRIu64, seed);
    struct generator g = {.random = seed, .program = program};
    g.random = random_bits(&g.random);
    g.solitary = chance(&g, 30);
    choose_launch(&g);
    choose_arrays(&g);
    program->function_count = chance(&g, 45) ? 1 : 2 + pick(&g, MAX_FUNCTIONS - 1);
    for (int k = 0; k < program->function_count; k++)
        generate_function(&g, k);
}

void program_finish(struct program *program)
{
    free(program->storage);
}

uint64_t program_initial(const struct program *program, int array, int index)
{
    uint64_t state = program->seed << 24 ^ (uint64_t)array << 20 ^ (uint64_t)index;
    return random_value(&state, program->arrays[array].type);
}
