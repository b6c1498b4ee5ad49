/* Sums over quantised data. An array is cut into blocks of any size. A few lanes share each block, and so its scales;
 * they read its members at their own distances, and compute on the bytes of those words. */
#include "generator.h"

enum { MOST_SHIFT = 40, MOST_TRIPS = 3, MOST_STEP = 16 };

struct blocks {
    struct expression *position, *block; /* of the lane, and the one that it reads in this trip */
    int lane_bits, count;
    int sizes[RESULT - INPUTS];
};

/* One element, or a few neighbours that are put together. Lanes that differ only in `shared_bits` read the same. */
static struct expression *any_shared_word(struct generator *g, const struct blocks *blocks, int shared_bits)
{
    int array = INPUTS + pick(g, RESULT - INPUTS), size = blocks->sizes[array - INPUTS];
    int members = shared_bits && chance(g, 50) ? 1 : 1 + pick(g, 4);
    int step = chance(g, 70) ? members : pick(g, 7), first = pick(g, 5);
    int extent = blocks->count * size + (step << blocks->lane_bits) + first + members;
    if (g->program->arrays[array].size < extent)
        g->program->arrays[array].size = extent;

    struct expression *own = make_index(g, AND, blocks->position, (1 << blocks->lane_bits) - 1);
    if (chance(g, 15))
        own = make_index(g, XOR, own, pick(g, 1 << blocks->lane_bits));
    own = make_index(g, INDEX_MULTIPLY, make_index(g, SHIFT_RIGHT, own, shared_bits), step);
    struct expression *start =
        make(g, MULTIPLY, I64, make_conversion(g, I64, blocks->block), make_constant(g, I64, size));
    start = make(g, ADD, I64, start, make_conversion(g, I64, own));
    struct expression *word = make_constant(g, U32, 0);
    for (int k = 0; k < members; k++) {
        struct expression *index = make(g, ADD, I64, start, make_constant(g, I64, first + k));
        struct expression *member = make_conversion(g, U32, make_access(g, LOAD, array, index, NULL));
        word = make(g, XOR, U32, word, make(g, SHIFT_LEFT, U32, member, make_constant(g, U32, 32 / members * k)));
    }
    return word;
}

static struct expression *any_word(struct generator *g, const struct blocks *blocks)
{
    return any_shared_word(g, blocks, chance(g, 50) ? 0 : pick(g, blocks->lane_bits + 1));
}

static struct expression *any_bytes(struct generator *g, const struct context *c, const struct blocks *blocks,
                                    int depth);

/* Whose top bits the compiler can, or just cannot, prove to be clear. */
static struct expression *any_masked(struct generator *g, struct expression *word)
{
    static const uint32_t masks[] = {0x0f0f0f0f, 0x7f7f7f7f, 0x7f7fff7f, 0x80808080, 0x03030303, 0x7f,
                                     0xff,       0x3f3f,     0x40404040, 0x41414141, 0x1f1f1f1f};
    word = make(g, AND, U32, word, make_constant(g, U32, ONE_OF(g, masks)));
    if (chance(g, 20))
        return make(g, MULTIPLY, U32, word, make_constant(g, U32, chance(g, 70) ? 0x01010101 : 3));
    return chance(g, 20) ? make(g, SHIFT_LEFT, U32, word, make_constant(g, U32, pick(g, 6))) : word;
}

static struct expression *any_pick(struct generator *g, const struct context *c, const struct blocks *blocks, int depth)
{
    bool is_table = chance(g, 40);
    struct expression *e = make(g, PICK, U32, NULL, NULL);
    for (int k = 0; k < 2; k++)
        e->operands[k] = is_table ? any_value(g, c, U32, UNIFORM, 1) : any_bytes(g, c, blocks, depth);
    struct expression *selectors =
        chance(g, 25) ? make_constant(g, U32, (uint32_t)random_bits(&g->random)) : any_word(g, blocks);
    e->operands[2] = make(g, AND, U32, selectors, make_constant(g, U32, chance(g, 80) ? 0x07070707 : 0x070f0707));
    return e;
}

static struct expression *any_bytes(struct generator *g, const struct context *c, const struct blocks *blocks,
                                    int depth)
{
    int kind = depth ? pick(g, 10) : 0;
    if (kind < 3)
        return any_word(g, blocks);
    if (kind == 3)
        return any_pick(g, c, blocks, depth - 1);
    struct expression *a = any_bytes(g, c, blocks, depth - 1);
    if (kind < 8)
        return any_masked(g, a);
    struct expression *b = chance(g, 70) ? any_word(g, blocks) : any_value(g, c, U32, UNIFORM, 0);
    bool is_small = chance(g, 40); /* a sum or difference of signed bytes that has bounds */
    struct expression *e = make(g, PARTS, U32, is_small ? any_masked(g, a) : a, NULL);
    e->operands[1] = is_small ? any_masked(g, b) : b;
    e->operands[2] = make_int(g, is_small ? I8 + 4 * pick(g, 2) : pick(g, PARTS_FORMS));
    return e;
}

/* Words with the greatest products, which random ones seldom come near. */
static struct expression *any_extreme(struct generator *g, const struct blocks *blocks)
{
    struct expression *bit = make(g, AND, U32, any_word(g, blocks), make_constant(g, U32, 1));
    return make(g, XOR, U32, make(g, NEGATE, U32, bit, NULL), make_constant(g, U32, chance(g, 50) ? 0x80808080 : 0));
}

static struct expression *any_products(struct generator *g, const struct context *c, const struct blocks *blocks)
{
    enum type type = U32 + pick(g, 2);
    struct expression *sum = make_constant(g, type, 0);
    bool is_extreme = chance(g, 30);
    for (int count = 1 + pick(g, is_extreme ? 6 : 2); count > 0; count--) {
        struct expression *factors[2];
        factors[0] = is_extreme ? any_masked(g, any_extreme(g, blocks)) : any_bytes(g, c, blocks, 2);
        factors[1] = is_extreme || chance(g, 20) ? any_extreme(g, blocks) : any_bytes(g, c, blocks, 1);
        bool first = chance(g, 30);
        struct expression *e = make(g, ADD_DOT, type, make_conversion(g, type, factors[first]), NULL);
        e->operands[1] = make_conversion(g, type, factors[!first]);
        e->operands[2] = sum;
        sum = e;
    }
    return make_conversion(g, U32, sum);
}

/* What four or eight lanes share, and may unpack in one of two ways. */
static struct statement *any_scale(struct generator *g, const struct blocks *blocks, int variable)
{
    int bits = 2 + chance(g, 30);
    struct statement *ways[2];
    for (int k = 0; k < 2; k++) {
        struct expression *scale = any_shared_word(g, blocks, bits);
        if (chance(g, 50))
            scale = any_masked(g, scale);
        if (chance(g, 30)) {
            scale = make_conversion(g, F32, make_conversion(g, I16, scale));
            scale = make(g, MULTIPLY, F32, scale, make_constant(g, F32, value_from_double(F32, 0.75)));
        }
        ways[k] = assign(g, variable, make_conversion(g, g->function->variables[variable], scale));
    }
    if (chance(g, 40))
        return ways[0];
    struct expression *chooser = chance(g, 70) ? make_index(g, SHIFT_RIGHT, blocks->position, bits - chance(g, 15))
                                               : make_conversion(g, I32, any_shared_word(g, blocks, bits));
    struct statement *s = make_if(g, make_index(g, LESS, make_index(g, AND, chooser, 3), 1 + pick(g, 3)), ways[0]);
    s->bodies[1] = ways[1];
    return s;
}

/* Which lanes read: all, some that are known when compiling, or those that the data chooses. */
static struct expression *any_readers(struct generator *g, const struct context *c, const struct blocks *blocks)
{
    if (chance(g, 60))
        return NULL;
    if (chance(g, 40))
        return any_condition(g, c, any_flavour(g), 1);
    struct expression *lane = make_index(g, AND, blocks->position, (2 << pick(g, 5)) - 1);
    enum op op = LESS + pick(g, 4);
    return make_index(g, op, lane, pick(g, 20));
}

struct statement *any_packed_sum(struct generator *g, const struct context *c)
{
    static const enum builtin positions[] = {THREAD_X, RANK, GLOBAL};
    struct blocks blocks = {.position = make_builtin(g, ONE_OF(g, positions))};
    blocks.lane_bits = pick(g, 6);
    for (int k = 0; k < RESULT - INPUTS; k++)
        blocks.sizes[k] = 1 + pick(g, 8 + (4 << blocks.lane_bits));

    /* The limit is round or not, so that the lanes leave together or apart. */
    int variable = add_variable(g, I32), step = 1 + pick(g, MOST_STEP);
    struct expression *counter = make_variable(g, variable),
                      *first = make_index(g, SHIFT_RIGHT, blocks.position, blocks.lane_bits);
    if (blocks.position->number == GLOBAL || chance(g, 50))
        first = make_index(g, AND, first, 31);
    int limit = chance(g, 50) ? 32 : 1 + pick(g, MOST_TRIPS * step + 16);
    struct statement *loop = make_range(g, variable, first, make_index(g, LESS, counter, limit),
                                        make_index(g, INDEX_ADD, counter, chance(g, 50) ? step + 8 : MOST_STEP));

    /* A sum that may wrap, as it does in the idle lanes ahead of the first block. */
    int skipped = chance(g, 30) ? pick(g, 4) : 0;
    struct expression *shift =
        make_index(g, INDEX_SUBTRACT, any_below(g, c, UNIFORM, skipped ? 2 : MOST_SHIFT), skipped);
    enum type type = U32 + pick(g, 2);
    blocks.block = make(g, ADD, type, make_conversion(g, type, counter), make_conversion(g, type, shift));
    blocks.count = limit + MOST_SHIFT;

    int scale = add_variable(g, chance(g, 70) ? (enum type)pick(g, U64) : any_type(g));
    struct expression *readers = any_readers(g, c, &blocks), *term = any_products(g, c, &blocks);
    term = make(g, MULTIPLY, U32, term, make_conversion(g, U32, make_variable(g, scale)));
    if (chance(g, 50))
        term = make(g, ADD, U32, term, any_products(g, c, &blocks));
    if (skipped) {
        struct expression *inside = make_index(g, NOT_LESS, counter, skipped);
        readers = readers ? make(g, BOTH, I32, inside, readers) : inside;
    }
    struct statement *s = sum_up(g, loop, term, readers), **step_at = readers ? loop->bodies[0]->bodies : loop->bodies;
    *step_at = append(any_scale(g, &blocks, scale), *step_at);
    if (wants(g, WARP_FUNCTIONS))
        s = append(s, any_warp_operation(g, c));
    return append(s, store_result(g));
}
