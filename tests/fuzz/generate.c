/* A random program's launch, arrays and functions. */
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "generator.h"

enum { USUAL_TOTAL = 3072, /* the most threads in a grid, but for the largest */ STEADY_THREADS = 1 << 14 };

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
        struct expression *value =
            flavour == VARYING
                ? make_access(g, LOAD, input, any_below(g, c, STRIDED, g->program->arrays[input].size), NULL)
                : any_value(g, c, g->function->variables[k], flavour, 1);
        list = append(list, assign(g, k, value));
    }
    return list;
}

static struct statement *fold_variables(struct generator *g, const struct context *c)
{
    struct statement *list = fold(g, make_variable(g, PARAMETER));
    for (int k = FIRST_UNIFORM; k < g->function->variable_count; k++)
        if (chance(g, in_kernel(g) && wants(g, BROAD) ? 60 : 25))
            list = append(list, fold(g, make_variable(g, k)));
    if (!in_kernel(g))
        return list;
    for (int array = PRIVATES; array < PRIVATES + 2 && wants(g, PRIVATE_ARRAYS); array++) {
        struct expression *index = any_below(g, c, any_flavour(g), g->program->arrays[array].size);
        list = append(list, fold(g, make_access(g, LOAD, array, index, NULL)));
    }
    if (g->program->arrays[SHARED_BOARD].size)
        list = append(list, read_own_seat(g));
    if (g->program->record.size)
        list = append(list, fold_local_record(g, c));
    return append(list, store_result(g));
}

/* Each feature appears at least once, in a random order, and a few other statements lie between. */
static struct statement *focused_body(struct generator *g, const struct context *c)
{
    static maker *const makers[STREAMING] = {
        [WARP_FUNCTIONS] = any_warp_operation,
        [CALLS] = any_call,
        [SHARED_MEMORY] = any_phase,
        [PRIVATE_ARRAYS] = any_private_use,
        [SHARED_NAMES] = any_phase,
        [GOTO_GRAPHS] = any_graph,
        [EXCHANGES] = any_exchange,
        [PERMUTATIONS] = any_permutation,
        [WAITS] = any_wait,
        [SPIN_LOCKS] = any_lock,
        [PEER_LOOPS] = any_peer_loop,
        [REPEATED_CONDITIONS] = any_repetition,
        [HIDDEN_POINTERS] = any_hidden_access,
        [ADDRESSES] = any_address_comparison,
        [LAYOUTS] = any_member_use,
        [WIDE_INTEGERS] = any_member_use,
        [NONTEMPORAL_ACCESSES] = any_nontemporal_access,
        [EDGES] = any_edge,
        [SPECIALISATION] = any_steering,
        [LARGE_GRIDS] = any_store,
        [LOOP_IDIOMS] = any_idiom,
        [LONG_HELPERS] = any_repeated_call,
        [LONG_KERNELS] = any_long_stretch,
        [LARGE_LOCALS] = any_large_locals,
        [MANY_BRANCHES] = any_many_branches,
    };
    struct statement *body = wants(g, FLAT_INDICES) ? any_flat_index(g, c) : NULL;
    int most = chance(g, 5) ? 12 : 3;
    for (uint32_t left = g->program->features & ~(1u << FLAT_INDICES | 1u << CUDA); left;) {
        enum feature feature = pick(g, STREAMING);
        if (!features_have(left, feature))
            continue;
        left &= ~(1u << feature);
        g->budget = pick(g, most);
        body = append(body, makers[feature](g, c));
        g->budget = left && chance(g, 60) ? 0 : pick(g, most + 1);
        struct statement *others = any_body(g, *c, 0);
        body = chance(g, 50) ? append(body, others) : append(others, body);
    }
    return body;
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
                        .is_cuda = wants(g, CUDA),
                        .may_return = in_kernel(g) ? !wants(g, WAITS) : kind <= RECURSIVE,
                        .may_share = kind == BLOCK_WIDE && wants(g, SHARED_MEMORY),
                        .may_exchange = kind == BLOCK_WIDE,
                        .tangled = !in_kernel(g) && kind <= RECURSIVE,
                        .may_recurse = kind == RECURSIVE,
                        .mask = NONE,
                        .written = NONE};
    g->flag = NONE;
    function->noinline = chance(g, 40);
    g->budget = in_kernel(g) ? 8 + pick(g, chance(g, 25) ? 50 : 20) : 1 + pick(g, 5);
    function->body = declare_variables(g, &c);
    if (wants(g, STREAMING)) {
        function->body = append(function->body, any_streaming_body(g, &c));
        return;
    }
    if (kind == RECURSIVE)
        function->body = append(function->body, recurse(g, &c));
    if (!in_kernel(g) && !wants(g, BROAD))
        g->budget = pick(g, 3);
    if (number == 0 && wants(g, LONG_HELPERS))
        function->body = append(function->body, any_padding(g, &c));
    function->body = append(function->body, in_kernel(g) && !wants(g, BROAD) ? focused_body(g, &c) : any_body(g, c, 1));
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
    program->grid[1] = program_threads(program) * 6 <= USUAL_TOTAL ? 1 + pick(g, 2) : 1;
    if (g->solitary)
        program->grid[0] = USUAL_TOTAL / program_threads(program) / program->grid[1] - pick(g, 2);
    program->idle_layers =
        chance(g, 20) ? 65534 / (program_threads(program) * (g->solitary ? program->grid[0] : 1)) : 0;
    program->arguments[SMALL_ARGUMENT] = pick(g, 10);
    program->arguments[WORD_ARGUMENT] = random_value(&g->random, U32);
    program->arguments[WIDE_ARGUMENT] = random_value(&g->random, I64);
    program->arguments[FLOAT_ARGUMENT] = random_value(&g->random, F32);
}

static void choose_large_grid(struct generator *g)
{
    static const int shapes[][3] = {{32, 1, 1}, {64, 1, 1}, {256, 1, 1}, {96, 1, 1}, {16, 16, 1}, {8, 4, 2}};
    struct program *program = g->program;
    if (wants(g, PERMUTATIONS) || wants(g, MANY_BRANCHES) || program_threads(program) < 8)
        memcpy(program->block, ONE_OF(g, shapes), sizeof program->block);
    bool tiles = g->solitary && !wants(g, MANY_BRANCHES) &&
                 chance(g, wants(g, STREAMING) ? 5 : 15); /* a CPU cuts rows after 4,096 threads */
    int total = tiles ? 4097 + pick(g, 5000) : 2048 + pick(g, 300), threads = program_threads(program);
    program->grid[1] = chance(g, 25) ? 2 : 1;
    program->grid[0] = (total / program->grid[1] + threads) / threads;
    program->grid[0] += program->grid[0] % 4099 == 0;
}

/* Changes a launch that would suit a broad kernel. */
static void focus_launch(struct generator *g)
{
    static const int widths[] = {32, 64, 64, 96, 128, 128, 256, 70};
    struct program *program = g->program;
    if (chance(g, 50) || wants(g, LARGE_LOCALS)) {
        program->block[0] = wants(g, LARGE_LOCALS) ? 33 + pick(g, 32) : ONE_OF(g, widths);
        program->block[1] = program->block[2] = program->grid[1] = 1;
    }
    program->grid[0] = 1 + pick(g, program_threads(program) > 256 ? 1 : 3);
    if (wants(g, LARGE_GRIDS))
        choose_large_grid(g);
    int total = program_threads(program) * program_blocks(program);
    g->reach = total > 256 ? total : 256;
    program->flat = program->block[1] * program->block[2] * program->grid[1] == 1 && chance(g, 85);
    program->misaligned = chance(g, 15);
    program->idle_layers = wants(g, SPECIALISATION) ? STEADY_THREADS / total + 1 : 0;
    if (wants(g, EDGES))
        choose_edge_arguments(g, program->arguments);
    choose_edge_arguments(g, program->later_arguments);
}

static void choose_arrays(struct generator *g)
{
    struct array *arrays = g->program->arrays;
    int threads = program_threads(g->program);
    for (int k = 0; k < MORE_SHARED; k++) {
        arrays[k].type = k == RESULT ? U32 : any_type(g);
        if (k < RESULT) {
            arrays[k].size = 4 * g->reach + 4096;
        } else if (k < COUNTERS) {
            g->outputs[k - RESULT] = any_ownership(g, TOTAL, k == RESULT ? 1 : 1 + pick(g, 4));
            arrays[k].size = g->outputs[k - RESULT].slots * threads * program_blocks(g->program);
        } else if (k < SHARED) {
            g->counter_ops[k - COUNTERS] = any_atomic(g);
            arrays[k].type = U32 + pick(g, 3);
            arrays[k].size = 1 + pick(g, 40);
        } else if (wants(g, k < PRIVATES ? SHARED_MEMORY : PRIVATE_ARRAYS)) {
            arrays[k].size = k < PRIVATES ? threads * (1 + pick(g, 2)) : 1 + pick(g, 12);
        }
    }
}

/* A board has whole warps of either size for each block. A permutation may instead number its lanes across the grid. */
static void choose_boards(struct generator *g)
{
    struct program *program = g->program;
    int threads = program_threads(program), pitch = (threads + 63) / 64 * 64;
    g->board_manner = wants(g, EXCHANGES) ? pick(g, RELAXED + 1) : ORDINARY;
    enum type type = g->board_manner == RELAXED ? (enum type)(U32 + pick(g, 3)) : any_type(g);
    program->board_pitch = wants(g, PERMUTATIONS) && threads % 32 == 0 && chance(g, 50) ? 0 : pitch;
    program->arrays[BOARD] = (struct array){type, pitch * program_blocks(program)};
    if (program->board_pitch && !g->solitary && chance(g, 60))
        program->arrays[SHARED_BOARD] = (struct array){type, pitch};
}

/* What the features need besides the arrays of a broad kernel. */
static void focus_arrays(struct generator *g)
{
    static const int private_sizes[] = {15, 16, 17, 31,  32, 33,
                                        63, 64, 65, 256, 257}; /* see compiler/opt/promote_arrays.c */
    struct program *program = g->program;
    struct array *arrays = program->arrays;
    int threads = program_threads(program);
    for (int k = 0; k < 2; k++) {
        if (wants(g, SHARED_MEMORY) && threads > 512) /* so that all of them fit in 48 KiB */
            arrays[SHARED + k].size = threads;
        if (wants(g, SHARED_NAMES))
            arrays[MORE_SHARED + k] = (struct array){any_type(g), threads};
        if (wants(g, SHARED_MEMORY) && wants(g, SPIN_LOCKS))
            arrays[SHARED + k].type = U32 + pick(g, 3);
    }
    if (wants(g, PRIVATE_ARRAYS) && chance(g, 40))
        arrays[PRIVATES].size = ONE_OF(g, private_sizes);
    if (wants(g, HIDDEN_POINTERS))
        arrays[INPUTS + 1].type = arrays[INPUTS].type;
    if (wants(g, NONTEMPORAL_ACCESSES))
        arrays[INPUTS + 2].type = pick(g, U32);
    if (wants(g, PACKED))
        arrays[INPUTS].type = pick(g, U32);
    if (wants(g, EXCHANGES) || wants(g, PERMUTATIONS))
        choose_boards(g);
    if (wants(g, SPIN_LOCKS))
        g->counter_ops[0] = LOCKED_ADD;
    if (wants(g, SPIN_LOCKS) || wants(g, WAITS)) {
        arrays[LOCKS] = (struct array){U32, LOCK_COUNT + 2 * program_blocks(program)};
        arrays[SHARED_LOCKS] = (struct array){U32, LOCK_COUNT + 2};
    }
    if (wants(g, ADDRESSES) || wants(g, LAYOUTS) || wants(g, WIDE_INTEGERS))
        choose_record(g);
}

void program_generate(uint64_t seed, uint32_t features, struct program *program)
{
    static const uint32_t meeting = 1 << WARP_FUNCTIONS | 1 << SHARED_MEMORY | 1 << EXCHANGES | 1 << WAITS |
                                    1 << SPIN_LOCKS | 1 << PEER_LOOPS | 1 << REPEATED_CONDITIONS;
    *program = (struct program){.seed = seed, .features = features, .storage = malloc(sizeof(struct storage))};
    if (!program->storage)
        abort();
    snprintf(program->name, sizeof program->name, "fuzz_%" PRIu64, seed);
    struct generator g = {.random = seed, .program = program, .reach = USUAL_TOTAL};
    bool broad = wants(&g, BROAD);
    g.random = random_bits(&g.random);
    g.solitary = broad ? chance(&g, 30) : wants(&g, LARGE_GRIDS) && !(features & meeting);
    choose_weights(&g);
    choose_launch(&g);
    if (!broad)
        focus_launch(&g);
    choose_arrays(&g);
    if (broad) {
        program->function_count = chance(&g, 45) ? 1 : 2 + pick(&g, MAX_FUNCTIONS - 1);
    } else {
        focus_arrays(&g);
        program->function_count = wants(&g, CALLS) ? 2 + pick(&g, 2) : 1;
    }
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
    return array == LOCKS ? 0 : random_value(&state, program->arrays[array].type);
}
