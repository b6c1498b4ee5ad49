/* Code whose size lies on either side of a limit at which the compiler changes its plan. The limits are named where
 * they are aimed at; the counts here are spread widely enough to outlast small changes to them. */
#include "generator.h"

static struct statement *make_copies(struct generator *g, int count, struct statement *body)
{
    struct statement *s = make_statement(g, COPIES);
    s->count = count;
    s->bodies[0] = body;
    return s;
}

/* About five instructions that no pass can merge with their copies. */
static struct statement *stir(struct generator *g)
{
    struct expression *checksum = make_variable(g, CHECKSUM);
    return fold(g, make(g, SHIFT_RIGHT, U32, checksum, make_constant(g, U32, 1 + pick(g, 20))));
}

/* TINY, SMALL and, with the calls below, GROWTH in prepare/inline.c. */
struct statement *any_padding(struct generator *g, const struct context *c)
{
    (void)c;
    int count = chance(g, 20) ? 80 + pick(g, 120) : chance(g, 60) ? 8 + pick(g, 32) : 1 + pick(g, 4);
    struct statement *start = fold(g, make_variable(g, PARAMETER));
    return append(start, make_copies(g, count, stir(g)));
}

struct statement *any_repeated_call(struct generator *g, const struct context *c)
{
    int count = 2 + pick(g, chance(g, 30) ? 14 : 3);
    struct expression *call = make_call(g, c, 0, make_int(g, 0));
    call->operands[0] = make_variable(g, CHECKSUM);
    return make_copies(g, count, fold(g, call));
}

/* Two basic blocks: a store under a condition on the next element of an input. */
static struct statement *branch(struct generator *g, int counter)
{
    const struct ownership *ownership = &g->outputs[1];
    struct expression *position = make_variable(g, counter), *own = ownership->owner;
    if (!ownership->planar)
        own = make_index(g, INDEX_MULTIPLY, own, ownership->slots);
    struct expression *load =
        make_access(g, LOAD, INPUTS, make(g, INDEX_ADD, I32, make_builtin(g, GLOBAL), position), NULL);
    struct expression *bound = make_constant(g, load->type, value_apply(CONVERT, load->type, I32, 3, 0, 0));
    struct expression *sum = make_access(g, LOAD, OUTPUTS, own, NULL);
    sum = make(g, ADD, sum->type, sum, make_conversion(g, sum->type, position));
    struct statement *store = assign(g, NONE, make_access(g, STORE, OUTPUTS, own, sum));
    return make_if(g, make(g, LESS, I32, load, bound), store);
}

/* They are all in the source, or appear only when loops are unrolled. */
static struct statement *any_branches(struct generator *g, int count)
{
    enum { LOOPS = 8 };
    int counter = add_variable(g, I32);
    struct expression *position = make_variable(g, counter), *next = make_index(g, INDEX_ADD, position, 1);
    struct statement *body = branch(g, counter);
    if (chance(g, 35))
        return make_copies(g, count, append(body, assign(g, counter, next)));
    struct statement *loop = make_range(g, counter, make_int(g, 0), make_index(g, LESS, position, count / LOOPS), next);
    loop->count = NONE;
    loop->bodies[0] = body;
    return make_copies(g, LOOPS, loop);
}

/* LONG_KERNEL in cpu/plan/width.c, the copies that cpu/emit/flow.c allows, MOST_PAIRS in cpu/finish/long_blocks.c, and
 * the sizes past which ptx/ makes no second copy of a kernel's interior. */
struct statement *any_long_stretch(struct generator *g, const struct context *c)
{
    if (chance(g, 35))
        return any_branches(g, 16 + pick(g, 80));
    if (chance(g, 50)) {
        int count = 200 + pick(g, 900);
        struct statement *start = fold(g, make_builtin(g, GLOBAL));
        return append(start, make_copies(g, count, stir(g)));
    }
    int count = 30 + pick(g, 90), counter = add_variable(g, I32);
    struct expression *position = make_variable(g, counter);
    struct expression *index = make(g, INDEX_ADD, I32, make_builtin(g, GLOBAL), position);
    struct statement *body = fold(g, make_access(g, LOAD, INPUTS, index, NULL));
    struct expression *own = any_owned_index(g, c, &g->outputs[1]);
    struct expression *value = make_conversion(g, g->program->arrays[OUTPUTS].type, make_variable(g, CHECKSUM));
    body = append(body, assign(g, NONE, make_access(g, STORE, OUTPUTS, own, value)));
    return make_copies(g, count, append(body, assign(g, counter, make_index(g, INDEX_ADD, position, 1))));
}

/* LONG_FUNCTION in cpu/finish/optimise.c, and the weights of cpu/finish/cuts.c. */
struct statement *any_many_branches(struct generator *g, const struct context *c)
{
    (void)c;
    return any_branches(g, chance(g, 80) ? 150 + pick(g, 450) : 1300 + pick(g, 400));
}

/* MAX_PRIVATE_BYTES in prepare/prepare.c. One array always fits, and its inlined copies together may not. */
struct statement *any_large_locals(struct generator *g, const struct context *c)
{
    static const struct {
        int words, fewest_calls;
    } sizes[] = {{1 << 12, 31}, {1 << 14, 7}, {1 << 14, 7}, {120 << 10, 1}};
    int size = pick(g, sizeof sizes / sizeof *sizes), count = sizes[size].fewest_calls + pick(g, 4);
    struct expression *index = any_below(g, c, VARYING, sizes[size].words);
    struct expression *e = make(g, SCRATCH, U32, index, make_variable(g, CHECKSUM));
    e->number = sizes[size].words;
    g->program->cpu_only = size > 0;
    return make_copies(g, count, fold(g, e));
}
