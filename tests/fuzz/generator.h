/* What the parts of the generator share: expressions.c makes values, statements.c the usual statements, generate.c
 * functions and launches, and each of the others the statements of a few features. */
#ifndef RH_TESTS_FUZZ_GENERATOR_H
#define RH_TESTS_FUZZ_GENERATOR_H

#include "program.h"

enum {
    MAX_NESTING = 4,
    MAX_LABELS = 10,
    MAX_MAKERS = 32,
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
    int reach;     /* at least the threads in the grid; an input has four times as many elements, and 4,096 more */
    int weights[MAX_MAKERS], total_weight; /* of the kinds of statement */
    int flag;                              /* a variable of this function that holds a condition, or NONE */
    enum manner board_manner;              /* ORDINARY, VOLATILE or RELAXED */
    int expression_count;
    int budget;           /* statements that this function may still get */
    int jumps, continues; /* made so far */
    struct ownership outputs[COUNTERS - RESULT];
    enum op counter_ops[SHARED - COUNTERS];
    enum helper_kind kinds[MAX_FUNCTIONS];
};

struct graph {
    int fuel; /* the variable that every cycle counts down */
    struct statement *labels[MAX_LABELS];
    bool spends[MAX_LABELS]; /* the label does that itself, so that a jump back to it need not */
    int label_count, placed;
};

/* What is known, and so what is allowed, at a place in the program. */
struct context {
    bool uniform;    /* every thread of the block that has not returned is here: barriers are allowed */
    bool converged;  /* no compiler may change which lanes are here together: warp operations need no mask */
    bool is_cuda;    /* so lanes are `converged` only where all that have not returned are */
    bool leavable;   /* within a loop that lanes can jump out of */
    bool may_return; /* in a kernel, even where `uniform` */
    bool may_share;  /* the shared arrays, but `written`, can be read */
    bool may_recurse;
    bool may_exchange; /* the warp's other lanes keep off the boards until they meet those that are here */
    bool tangled;      /* perhaps within a loop that has several entries, where lanes meet at no certain place */
    int mask;          /* a variable that holds exactly the lanes that are here, or NONE */
    int nesting;
    int counters[MAX_NESTING], counter_count; /* of the loops around this place */
    struct target {
        const struct statement *statement;
        bool uniform, may_break, may_continue;
        struct graph *graph;
    } targets[MAX_NESTING];
    int target_count;
    int written;                /* the shared array that the PHASE around this place writes, or NONE */
    enum op write;              /* STORE, or the atomic operation that it uses */
    struct ownership ownership; /* for STORE */
};

/* UNIFORM values are the same in all threads wherever the context is uniform. */
enum flavour { UNIFORM, STRIDED, VARYING };

/* C leaves the order of arguments open, so no call has two that draw numbers: a seed means the same everywhere. */
static inline int pick(struct generator *g, int count)
{
    return (int)(random_bits(&g->random) % (unsigned)count);
}

static inline bool chance(struct generator *g, int percent)
{
    return pick(g, 100) < percent;
}

#define ONE_OF(g, choices) ((choices)[pick(g, sizeof(choices) / sizeof *(choices))])

static inline bool wants(const struct generator *g, enum feature feature)
{
    return program_has(g->program, feature);
}

static inline bool in_kernel(const struct generator *g)
{
    return g->function == &g->program->functions[g->program->function_count - 1];
}

/* expressions.c */

enum type any_type(struct generator *g);
enum flavour any_flavour(struct generator *g);

struct expression *make(struct generator *g, enum op op, enum type type, struct expression *a, struct expression *b);
struct expression *make_access(struct generator *g, enum op op, int array, struct expression *index,
                               struct expression *value);
struct expression *make_constant(struct generator *g, enum type type, uint64_t value);
struct expression *make_builtin(struct generator *g, enum builtin builtin);
/* An operation on an `int` and a constant. */
struct expression *make_index(struct generator *g, enum op op, struct expression *a, int b);
struct expression *make_int(struct generator *g, int value);
struct expression *make_variable(struct generator *g, int variable);
struct expression *make_conversion(struct generator *g, enum type type, struct expression *value);

struct expression *any_value(struct generator *g, const struct context *c, enum type type, enum flavour flavour,
                             int depth);
struct expression *any_condition(struct generator *g, const struct context *c, enum flavour flavour, int depth);
struct expression *any_operand(struct generator *g, const struct context *c, enum type type);
struct expression *any_input(struct generator *g, const struct context *c, enum flavour flavour);
int any_shared_array(struct generator *g);
/* An `int` from 0 to limit - 1. */
struct expression *any_below(struct generator *g, const struct context *c, enum flavour flavour, int limit);

struct ownership any_ownership(struct generator *g, enum builtin owners, int slots);
struct expression *any_owned_index(struct generator *g, const struct context *c, const struct ownership *ownership);

/* statements.c */

struct statement *make_statement(struct generator *g, enum statement_kind kind);
struct statement *make_if(struct generator *g, struct expression *condition, struct statement *body);
struct statement *make_range(struct generator *g, int variable, struct expression *start, struct expression *condition,
                             struct expression *step);
int add_variable(struct generator *g, enum type type);
struct statement *assign(struct generator *g, int variable, struct expression *value);
/* Into the checksum; and there or into a variable. */
struct statement *fold(struct generator *g, struct expression *value);
struct statement *keep(struct generator *g, struct expression *value);
struct statement *store_result(struct generator *g);
struct statement *append(struct statement *list, struct statement *more);
struct statement *fix(struct statement *s);

/* The context within a construct that all threads here go through alike, or one that they may not. */
struct context enter(const struct context *c, bool alike);
/* The same within one that they may not, but that nothing jumps out of. */
struct context enter_sealed(const struct context *c);
void add_target(struct context *c, const struct statement *s, bool may_break, bool may_continue);

enum op any_atomic(struct generator *g);
struct statement *any_body(struct generator *g, struct context c, int length);
void choose_weights(struct generator *g);

/* Makes one statement or a few, or returns NULL where its kind is not allowed. */
typedef struct statement *maker(struct generator *g, const struct context *c);

maker any_store, any_warp_operation, any_call, any_jump, any_phase, any_private_use, any_nontemporal_access,
    any_hidden_access, recurse;
struct expression *make_call(struct generator *g, const struct context *c, int callee, struct expression *depth);

/* graphs.c */
maker any_graph;
struct statement *any_goto(struct generator *g, const struct graph *graph);

/* exchanges.c */
maker any_exchange, any_permutation, any_wait, any_lock, any_peer_loop, any_repetition;
int any_lock_spelling(struct generator *g, int array);
struct statement *read_own_seat(struct generator *g);

/* edges.c */
maker any_edge, any_steering;
struct expression *any_raw_operation(struct generator *g, const struct context *c, enum type type,
                                     enum flavour flavour);
void choose_edge_arguments(struct generator *g, uint64_t arguments[ARGUMENT_COUNT]);

/* members.c */
maker any_member_use, any_address_comparison;
void choose_record(struct generator *g);
struct statement *fold_local_record(struct generator *g, const struct context *c);

/* idioms.c */
maker any_idiom;
struct statement *count_to(struct generator *g, int variable, struct expression *start, struct expression *limit);
/* Gives the loop a body that adds up `term`, where `guard` holds if there is one, and folds the sum. */
struct statement *sum_up(struct generator *g, struct statement *loop, struct expression *term,
                         struct expression *guard);

/* streaming.c */
maker any_streaming_body;

/* flat_indices.c */
maker any_flat_index;

/* neighbours.c */
maker any_update_in_place;

/* packed.c */
maker any_packed_sum;

/* sizes.c */
maker any_padding, any_repeated_call, any_long_stretch, any_large_locals, any_many_branches;

#endif
