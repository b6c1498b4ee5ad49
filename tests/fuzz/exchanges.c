/* Statements in which threads can tell whether they are in step: exchanges through memory, waits, locks and votes.
 *
 * Lanes exchange through the boards. A program makes all its accesses to them volatile, or all atomic, or else puts a
 * fence on both sides of each store. No two lanes of a warp store to one element at once. */
#include "generator.h"

/* The forms in prelude.h. The fences from BLOCK_FENCE on also order other warps' view, and the next other blocks'. */
enum { BLOCK_FENCE = 2, DEVICE_FENCE, FENCE_COUNT = 5, LOCK_FORMS = 15, WAIT_FORMS = 5, PEER_FORMS = 7 };
/* The two locks from the first of these on have votes with no mask. Those of independent.h come after all the others.
 */
enum { VOTING_LOCK = 8, INDEPENDENT_FORMS = 4 };

static struct expression *own_seat(struct generator *g)
{
    return make_builtin(g, g->program->board_pitch ? RANK : GLOBAL);
}

/* The seat of a lane in the same warp; if `distinct`, a different one for each lane. */
static struct expression *any_seat(struct generator *g, const struct context *c, bool distinct)
{
    bool whole = g->program->board_pitch && !g->solitary && chance(g, 30);
    struct expression *own = own_seat(g), *width = whole ? make_builtin(g, WARP_SIZE) : make_int(g, 32);
    struct expression *lane = make(g, BELOW, I32, own, width), *first = make(g, INDEX_SUBTRACT, I32, own, lane), *other;
    switch (pick(g, distinct ? 3 : 6)) {
    case 0:
        return make(g, XOR, I32, own, any_below(g, c, UNIFORM, 32));
    case 1:
        other = make(g, INDEX_SUBTRACT, I32, make_index(g, INDEX_SUBTRACT, width, 1), lane);
        break;
    case 2:
        other = make(g, BELOW, I32, make_index(g, INDEX_ADD, own, 1 + pick(g, 31)), width);
        break;
    case 3:
        other = make(g, SELECT, I32, make_index(g, EQUAL, lane, 0), own);
        other->operands[2] = make_index(g, INDEX_SUBTRACT, own, 1);
        return other;
    default:
        other = any_below(g, c, any_flavour(g), 32);
    }
    return make(g, INDEX_ADD, I32, first, other);
}

/* One of the boards, or a choice between them. */
struct board {
    int array;
    struct expression *choice;
};

static struct board any_board(struct generator *g, const struct context *c)
{
    if (!g->program->arrays[SHARED_BOARD].size)
        return (struct board){BOARD, NULL};
    if (wants(g, HIDDEN_POINTERS) && chance(g, 40))
        return (struct board){BOARD, any_condition(g, c, any_flavour(g), 0)};
    return (struct board){chance(g, 75) ? SHARED_BOARD : BOARD, NULL};
}

static struct expression *access_board(struct generator *g, struct board board, enum op op, struct expression *seat,
                                       struct expression *value)
{
    struct expression *e = make_access(g, op, board.array, seat, value);
    e->other = SHARED_BOARD;
    e->operands[2] = board.choice;
    if (op <= STORE)
        e->manner = g->board_manner == RELAXED && chance(g, 60) ? READ_MODIFY_WRITE : g->board_manner;
    return e;
}

static struct statement *any_fence(struct generator *g)
{
    struct expression *e = make(g, FENCE, I32, NULL, NULL);
    e->spelling = pick(g, FENCE_COUNT);
    return fix(assign(g, NONE, e));
}

/* The store depends on the load, so every lane has loaded before any stores. */
static struct statement *permute(struct generator *g, const struct context *c, struct board board)
{
    struct expression *value = access_board(g, board, LOAD, any_seat(g, c, false), NULL);
    if (chance(g, 50))
        value = make(g, ADD, value->type, value, any_operand(g, c, value->type));
    struct expression *seat = wants(g, EXCHANGES) && chance(g, 25) ? any_seat(g, c, true) : own_seat(g);
    return assign(g, NONE, access_board(g, board, STORE, seat, value));
}

static struct statement *write_board(struct generator *g, const struct context *c, struct board board)
{
    struct statement *store;
    if (chance(g, 30)) {
        store = permute(g, c, board);
    } else {
        enum op op = g->board_manner == RELAXED && chance(g, 40) ? any_atomic(g) : STORE;
        struct expression *seat = op != STORE || chance(g, 25) ? any_seat(g, c, op == STORE) : own_seat(g);
        store = assign(g, NONE, access_board(g, board, op, seat, any_operand(g, c, g->program->arrays[BOARD].type)));
    }
    if (g->board_manner != ORDINARY)
        return store;
    struct statement *s = make_statement(g, COPIES);
    s->count = 1;
    s->bodies[0] = append(any_fence(g), store);
    s->bodies[0] = append(s->bodies[0], any_fence(g));
    return s;
}

static struct statement *read_board(struct generator *g, const struct context *c, struct board board)
{
    return fold(g, access_board(g, board, LOAD, any_seat(g, c, false), NULL));
}

static bool may_exchange(const struct generator *g, const struct context *c)
{
    return wants(g, EXCHANGES) && c->may_exchange && c->converged;
}

struct statement *any_exchange(struct generator *g, const struct context *c)
{
    if (!may_exchange(g, c))
        return NULL;
    struct board board = any_board(g, c);
    int kind = c->nesting ? pick(g, 4) : 0;
    struct statement *s = kind == 1 ? NULL : write_board(g, c, board);
    return kind == 2 ? s : append(s, read_board(g, c, board));
}

/* With no fence, so a kernel has only one, outside any loop. */
struct statement *any_permutation(struct generator *g, const struct context *c)
{
    struct statement *s = permute(g, c, any_board(g, c));
    return chance(g, 30) ? make_if(g, any_condition(g, c, any_flavour(g), 0), s) : s;
}

struct statement *read_own_seat(struct generator *g)
{
    return fold(g, access_board(g, (struct board){SHARED_BOARD, NULL}, LOAD, own_seat(g), NULL));
}

/* No thread of a program with waits returns early, so the one that is waited for is there. */
struct statement *any_wait(struct generator *g, const struct context *c)
{
    if (!c->uniform)
        return NULL;
    enum op op = chance(g, 65) ? HAND_OVER : RELAY;
    struct expression *e = make(g, op, U32, any_operand(g, c, U32), NULL);
    e->number = chance(g, 60) ? SHARED_LOCKS : LOCKS;
    e->spelling = 10 * pick(g, WAIT_FORMS);
    e->spelling += BLOCK_FENCE + pick(g, FENCE_COUNT - BLOCK_FENCE);
    if (e->op == HAND_OVER) {
        struct expression *last = make_index(g, INDEX_SUBTRACT, make_builtin(g, THREADS), 1);
        e->operands[1] = make(g, INDEX_SUBTRACT, I32, last, any_below(g, c, UNIFORM, program_threads(g->program)));
        e->operands[2] = any_condition(g, c, any_flavour(g), 0);
    }
    return fold(g, e);
}

int any_lock_spelling(struct generator *g, int array)
{
    int form = pick(g, LOCK_FORMS), weakest = array_is_global(array) ? DEVICE_FENCE : BLOCK_FENCE;
    if (wants(g, CUDA) && (form / 2 == VOTING_LOCK / 2 || chance(g, 60)))
        form = LOCK_FORMS + 1 + pick(g, INDEPENDENT_FORMS - 1);
    if (wants(g, CUDA) && g->program->seed % 4 == 0) /* tickets, which cannot share a word with any other form */
        form = LOCK_FORMS;
    return 10 * form + weakest + pick(g, FENCE_COUNT - weakest);
}

struct statement *any_lock(struct generator *g, const struct context *c)
{
    if (c->tangled && !wants(g, CUDA))
        return NULL;
    const struct array *counters = &g->program->arrays[COUNTERS];
    struct expression *index = any_below(g, c, any_flavour(g), counters->size);
    struct expression *e = make_access(g, LOCKED_ADD, COUNTERS, index, any_operand(g, c, counters->type));
    e->spelling = any_lock_spelling(g, COUNTERS);
    return assign(g, NONE, e);
}

struct statement *any_peer_loop(struct generator *g, const struct context *c)
{
    if (!c->converged)
        return NULL;
    int keys = 2 + pick(g, 6);
    struct expression *e = make(g, PEERS, U64, any_below(g, c, any_flavour(g), keys), NULL);
    e->spelling = pick(g, PEER_FORMS);
    return fold(g, e);
}

/* Computes the value at the end of `list`, and returns the variable that then holds it. */
static struct expression *hoist(struct generator *g, struct statement *list, struct expression *value)
{
    int variable = add_variable(g, value->type);
    append(list, fix(assign(g, variable, value)));
    return make_variable(g, variable);
}

/* Stores what the lane sees of the others straight to an output. Jumps are threaded only through so short a stretch. */
static struct statement *observe_briefly(struct generator *g, const struct context *c, struct board board,
                                         struct statement *before)
{
    int which = pick(g, 2);
    struct expression *index = hoist(g, before, any_owned_index(g, c, &g->outputs[1 + which])), *seen;
    if (board.array == NONE)
        seen = make(g, BALLOT, U64, make_int(g, 1), NULL);
    else
        seen = access_board(g, board, LOAD, hoist(g, before, any_seat(g, c, false)), NULL);
    seen = make_conversion(g, g->program->arrays[OUTPUTS + which].type, seen);
    return assign(g, NONE, make_access(g, STORE, OUTPUTS + which, index, seen));
}

/* A compiler that joins two tests of one condition copies what lies between, and the lanes then pass that apart. */
struct statement *any_repetition(struct generator *g, const struct context *c)
{
    if (!c->converged)
        return NULL;
    struct expression *condition = any_condition(g, c, chance(g, 70) ? VARYING : STRIDED, 0);
    g->flag = add_variable(g, I32);
    struct statement *before = assign(g, g->flag, condition), *list = NULL;
    struct expression *flag = make_variable(g, g->flag);
    struct context inner = enter_sealed(c);
    struct board board = may_exchange(g, &inner) ? any_board(g, c) : (struct board){NONE, NULL};
    for (int left = 1 + chance(g, 25); left >= 0; left--) {
        struct statement *body = board.array != NONE && left ? write_board(g, &inner, board)
                                 : chance(g, 60)             ? any_store(g, &inner)
                                                             : any_body(g, inner, 1);
        list = append(list, make_if(g, make_index(g, chance(g, 80) ? UNEQUAL : EQUAL, flag, 0), body));
        if (left && chance(g, 65))
            list = append(list, observe_briefly(g, c, board, before));
        else if (left)
            list = append(list, board.array != NONE ? read_board(g, c, board) : any_warp_operation(g, c));
    }
    return append(before, list);
}
