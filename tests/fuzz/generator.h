/* What the two halves of the generator share: expressions.c makes values, and generate.c statements. */
#ifndef RH_TESTS_FUZZ_GENERATOR_H
#define RH_TESTS_FUZZ_GENERATOR_H

#include "program.h"

enum {
    MAX_NESTING = 4,
    FIRST_UNIFORM = DEPTH + 1,
    FIRST_VARYING = FIRST_UNIFORM + 2,
    FIRST_COUNTER = FIRST_VARYING + 6
};

struct storage {
    struct expression expressions[MAX_EXPRESSIONS];
    struct statement statements[MAX_STATEMENTS];
};

/* How an array's elements are dealt out to threads. */
struct ownership {
    struct expression *owner; /* different in each thread, and below `owners` */
    enum builtin owners;
    int slots;   /* for each thread */
    bool planar; /* a thread's slots lie `owners` apart */
};

/* What a helper needs of the place that calls it. */
enum helper_kind { PLAIN, RECURSIVE, WARP_WIDE, BLOCK_WIDE };

struct generator {
    uint64_t random;
    struct program *program;
    struct function *function;
    bool solitary; /* threads never meet, and there are many: a CPU may then run them in any grouping */
    int expression_count;
    int budget;           /* statements that this function may still get */
    int jumps, continues; /* made so far */
    struct ownership outputs[COUNTERS - RESULT];
    enum op counter_ops[SHARED - COUNTERS];
    enum helper_kind kinds[MAX_FUNCTIONS];
};

/* What is known, and so what is allowed, at a place in the program. */
struct context {
    bool uniform;    /* every thread of the block that has not returned is here: barriers are allowed */
    bool converged;  /* no compiler may change which lanes are here together: warp operations need no mask */
    bool leavable;   /* within a loop that lanes can jump out of */
    bool may_return; /* in a kernel, even where `uniform` */
    bool may_share;  /* the shared arrays, but `written`, can be read */
    bool may_recurse;
    int mask; /* a variable that holds exactly the lanes that are here, or NONE */
    int nesting;
    int counters[MAX_NESTING], counter_count; /* of the loops around this place */
    struct target {
        const struct statement *statement;
        bool uniform, may_break, may_continue;
    } targets[MAX_NESTING];
    int target_count;
    int written;                /* the shared array that the PHASE around this place writes, or NONE */
    enum op write;              /* STORE, or the atomic operation that it uses */
    struct ownership ownership; /* for STORE */
};

/* UNIFORM values are the same in all threads wherever the context is uniform. */
enum flavour { UNIFORM, STRIDED, VARYING };

uint64_t random_bits(uint64_t *state);
uint64_t random_value(uint64_t *state, enum type type);

/* C leaves the order of arguments open, so no call has two that draw numbers: a seed means the same everywhere. */
static inline int pick(struct generator *g, int count)
{
    return (int)(random_bits(&g->random) % (unsigned)count);
}

static inline bool chance(struct generator *g, int percent)
{
    return pick(g, 100) < percent;
}

enum type any_type(struct generator *g);
enum flavour any_flavour(struct generator *g);

struct expression *make(struct generator *g, enum op op, enum type type, struct expression *a, struct expression *b);
struct expression *make_access(struct generator *g, enum op op, int array, struct expression *index,
                               struct expression *value);
struct expression *make_int(struct generator *g, int value);
struct expression *make_variable(struct generator *g, int variable);
struct expression *make_conversion(struct generator *g, enum type type, struct expression *value);

struct expression *any_value(struct generator *g, const struct context *c, enum type type, enum flavour flavour,
                             int depth);
struct expression *any_condition(struct generator *g, const struct context *c, enum flavour flavour, int depth);
/* An `int` from 0 to limit - 1. */
struct expression *any_below(struct generator *g, const struct context *c, enum flavour flavour, int limit);

struct ownership any_ownership(struct generator *g, enum builtin owners, int slots);
struct expression *any_owned_index(struct generator *g, const struct context *c, const struct ownership *ownership);

#endif
