/* The reference: an interpreter that takes all the threads of a block through each statement together. That is one
 * legal order, and in it a barrier, a fence or a lock has nothing to do. A program without races gives the same result
 * in every other. */
#include <stdlib.h>
#include <string.h>

#include "program.h"

/* Some of a block's threads. */
struct set {
    bool has[MAX_THREADS];
};

struct block {
    const struct program *program;
    int index, threads, warp_size;
    uint64_t *arrays[ARRAY_COUNT]; /* a private array has `size` elements for each thread */
};

struct frame {
    const struct block *block;
    uint64_t (*variables)[MAX_THREADS];
    const struct statement *jumps[MAX_THREADS]; /* the BREAK, CONTINUE or GOTO that each thread is on its way from */
};

#define RH_EACH(t, block, set)                                                                                         \
    for (int t = 0; t < (block)->threads; t++)                                                                         \
        if ((set)->has[t])

static void call(const struct block *block, int function, struct set active, const uint64_t *parameters,
                 const uint64_t *depths, uint64_t *results);

static bool is_empty(const struct block *block, const struct set *set)
{
    return !memchr(set->has, true, block->threads);
}

static void join(const struct block *block, struct set *set, const struct set *more)
{
    RH_EACH (t, block, more)
        set->has[t] = true;
}

/* Moves the threads with that value out of `set`, and returns them. */
static struct set split(const struct block *block, struct set *set, const uint64_t *values, uint64_t value)
{
    struct set taken = {0};
    RH_EACH (t, block, set) {
        taken.has[t] = values[t] == value;
        set->has[t] = !taken.has[t];
    }
    return taken;
}

static uint64_t builtin(const struct block *block, enum builtin which, int t)
{
    const struct program *program = block->program;
    int width = program->block[0], height = program->block[1], blocks = program_blocks(program);
    switch (which) {
    case BLOCK_X:
        return block->index % program->grid[0];
    case BLOCK_Y:
        return block->index / program->grid[0];
    case BLOCK_WIDTH:
        return width;
    case THREADS:
        return block->threads;
    case TOTAL:
        return block->threads * blocks;
    case THREAD_X:
        return t % width;
    case THREAD_Y:
        return t / width % height;
    case THREAD_Z:
        return t / width / height;
    case LANE:
        return t % block->warp_size;
    case RANK:
        return t;
    case GLOBAL:
        return block->index * block->threads + t;
    case PIXEL:
        return (t / width * blocks + block->index) * width + t % width;
    case WARP_SIZE:
        return block->warp_size;
    default:
        return program->arguments[which];
    }
}

uint64_t program_index(const struct program *program, const struct expression *e, int thread, int counter)
{
    int threads = program_threads(program);
    if (e->op == BUILTIN)
        return builtin(&(struct block){.program = program, .index = thread / threads, .threads = threads}, e->number,
                       thread % threads);
    if (e->op == CONSTANT || e->op == VARIABLE)
        return e->op == CONSTANT ? e->constant : (uint64_t)counter;
    return value_apply(e->op, e->type, e->operands[0]->type, program_index(program, e->operands[0], thread, counter),
                       program_index(program, e->operands[1], thread, counter), 0);
}

static uint64_t access_memory(const struct block *block, const struct expression *e, int array, int t, uint64_t index,
                              uint64_t value)
{
    static const enum op updates[] = {ADD, MINIMUM, MAXIMUM, AND, OR, XOR, ADD};
    uint64_t size = block->program->arrays[array].size;
    if (array == BOARD)
        index += (uint64_t)block->index * block->program->board_pitch;
    if (index >= size)
        abort();
    uint64_t *element = &block->arrays[array][array_is_private(array) ? t * size + index : index], old = *element;
    if (e->op != LOAD)
        *element = e->op == STORE ? value : value_apply(updates[e->op - ATOMIC_ADD], e->type, e->type, old, value, 0);
    return old;
}

/* The thread's own record, in the place IN_LOCAL or IN_MEMORY. */
static uint64_t *own_record(const struct block *block, enum place place, int t)
{
    int size = block->program->record.size;
    return place == IN_LOCAL ? block->arrays[LOCAL_RECORD] + t * size
                             : block->arrays[RECORDS] + builtin(block, GLOBAL, t) * size;
}

static uint64_t use_record(const struct block *block, const struct expression *e, int t, uint64_t index, uint64_t high,
                           uint64_t low)
{
    const struct program *program = block->program;
    const struct member *member = &program->record.members[e->number];
    if (e->other < IN_LOCAL)
        return member_digest(member, program->record_argument, (int)index);
    uint64_t *bytes = own_record(block, e->other, t);
    if (e->op == COPY_RECORD)
        memcpy(bytes, own_record(block, IN_LOCAL + IN_MEMORY - e->other, t), program->record.size * sizeof *bytes);
    else if (e->op == UPDATE_MEMBER)
        member_update(member, bytes, (int)index, e->spelling, high, low);
    return member_digest(member, bytes, (int)index);
}

static int shuffle_source(const struct block *block, const struct expression *e, int t, uint64_t amount)
{
    int width = e->number ? e->number : block->warp_size, k = (int)(amount % width), lane = t % width;
    switch (e->op) {
    case SHUFFLE:
        return t - lane + k;
    case SHUFFLE_UP:
        return lane >= k ? t - k : t;
    case SHUFFLE_DOWN:
        return lane + k < width ? t + k : t;
    default:
        return t ^ k;
    }
}

static uint64_t vote(const struct block *block, enum op op, const struct set *active, int t, const uint64_t *conditions)
{
    uint64_t present = 0, agreeing = 0;
    for (int lane = 0, first = t - t % block->warp_size; lane < block->warp_size; lane++)
        if (active->has[first + lane]) {
            present |= 1ull << lane;
            agreeing |= conditions[first + lane] << lane;
        }
    return op == BALLOT ? agreeing : op == ANY ? agreeing != 0 : agreeing == present;
}

static uint64_t find_peers(const struct block *block, const struct set *active, int t, const uint64_t *keys)
{
    uint64_t peers = 0;
    for (int lane = 0, first = t - t % block->warp_size; lane < block->warp_size; lane++)
        peers |= (uint64_t)(active->has[first + lane] && keys[first + lane] == keys[t]) << lane;
    return peers;
}

static uint64_t relay(const struct block *block, int t, const uint64_t *values)
{
    uint32_t baton = 0;
    for (int warp = (block->threads - 1) / block->warp_size; warp > t / block->warp_size; warp--)
        baton = baton * 31 + (uint32_t)values[warp * block->warp_size];
    return baton;
}

static uint64_t evaluate_together(const struct block *block, const struct expression *e, const struct set *active,
                                  int t, uint64_t operands[3][MAX_THREADS])
{
    if (e->op <= SHUFFLE_XOR) {
        int source = shuffle_source(block, e, t, operands[1][t]);
        return operands[0][active->has[source] ? source : t];
    }
    if (e->op <= ALL)
        return vote(block, e->op, active, t, operands[0]);
    if (e->op == PEERS)
        return find_peers(block, active, t, operands[0]);
    if (e->op == HAND_OVER)
        return operands[2][t] ? operands[0][operands[1][t]] : 0;
    if (e->op == RELAY)
        return relay(block, t, operands[0]);
    uint64_t count = 0;
    if (e->op == BARRIER_COUNT)
        RH_EACH (other, block, active)
            count += operands[0][other];
    return count;
}

static uint64_t evaluate_one(const struct frame *frame, const struct expression *e, const struct set *active, int t,
                             uint64_t operands[3][MAX_THREADS])
{
    const struct block *block = frame->block;
    uint64_t a = e->operands[0] ? operands[0][t] : 0, b = e->operands[1] ? operands[1][t] : 0;
    uint64_t c = e->operands[2] ? operands[2][t] : 0;
    switch (e->op) {
    case CONSTANT:
        return e->constant;
    case VARIABLE:
        return frame->variables[e->number][t];
    case BUILTIN:
        return builtin(block, e->number, t);
    case SAME_RECORD:
    case SAME_ARRAY:
        return a == b;
    case SCRATCH:
        return (uint32_t)(3 * a + b);
    case MEMBER:
    case UPDATE_MEMBER:
    case COPY_RECORD:
        return use_record(block, e, t, a, b, c);
    default:
        if (e->op < CONSTANT)
            return value_apply(e->op, e->type, e->operands[0]->type, a, b, c);
        if (e->op <= LOCKED_ADD)
            return access_memory(block, e, c ? e->other : e->number, t, a, b);
        return evaluate_together(block, e, active, t, operands);
    }
}

/* Sets results[t] for the active threads alone, and only once every operand has been read. */
static void evaluate(const struct frame *frame, const struct expression *e, const struct set *active, uint64_t *results)
{
    const struct block *block = frame->block;
    uint64_t operands[3][MAX_THREADS];
    for (int k = 0; k < 3; k++)
        if (e->operands[k])
            evaluate(frame, e->operands[k], active, operands[k]);
    if (e->op >= CALL) {
        struct set first = *active, second = {0};
        if (e->op == CALL_POINTER)
            second = split(block, &first, operands[2], 1);
        call(block, e->number, first, operands[0], operands[1], results);
        call(block, e->number + 1, second, operands[0], operands[1], results);
        return;
    }
    RH_EACH (t, block, active)
        results[t] = evaluate_one(frame, e, active, t, operands);
}

/* Moves the threads for which a condition holds out of `active`, and returns them. */
static struct set take(const struct frame *frame, const struct expression *condition, struct set *active)
{
    uint64_t values[MAX_THREADS];
    evaluate(frame, condition, active, values);
    return split(frame->block, active, values, 1);
}

static void arrive(struct frame *frame, enum statement_kind kind, const struct statement *target, struct set *active)
{
    for (int t = 0; t < frame->block->threads; t++)
        if (frame->jumps[t] && frame->jumps[t]->kind == kind && frame->jumps[t]->target == target) {
            frame->jumps[t] = NULL;
            active->has[t] = true;
        }
}

static void run_body(struct frame *frame, const struct statement *s, struct set *active);
static void run_statement(struct frame *frame, const struct statement *s, struct set *active);

static void run_if(struct frame *frame, const struct statement *s, struct set *active)
{
    if (s->variable != NONE) {
        struct expression ballot = {.op = BALLOT, .operands = {s->value}};
        evaluate(frame, &ballot, active, frame->variables[s->variable]);
    }
    struct set taken = take(frame, s->value, active);
    run_body(frame, s->bodies[0], &taken);
    run_body(frame, s->bodies[1], active);
    join(frame->block, active, &taken);
}

static void run_loop(struct frame *frame, const struct statement *s, struct set *active)
{
    const struct block *block = frame->block;
    struct expression counter = {.op = VARIABLE, .type = I32, .number = s->variable};
    struct expression ended = {.op = NOT_LESS, .type = I32, .operands = {&counter, s->value}};
    struct set done = {0}, entering = {0};
    RH_EACH (t, block, active)
        frame->variables[s->variable][t] = 0;
    if (s->kind == FOR)
        done = take(frame, &ended, active);
    if (s->kind == TANGLE)
        entering = take(frame, s->entry, active);
    do {
        run_body(frame, s->bodies[0], active);
        join(block, active, &entering);
        entering = (struct set){0};
        run_body(frame, s->bodies[1], active);
        arrive(frame, CONTINUE, s, active);
        RH_EACH (t, block, active)
            frame->variables[s->variable][t]++;
        struct set leaving = take(frame, &ended, active);
        join(block, &done, &leaving);
    } while (!is_empty(block, active));
    *active = done;
}

static void run_range(struct frame *frame, const struct statement *s, struct set *active)
{
    evaluate(frame, s->entry, active, frame->variables[s->variable]);
    struct set done = {0};
    while (!is_empty(frame->block, active)) {
        struct set staying = take(frame, s->value, active);
        join(frame->block, &done, active);
        *active = staying;
        run_body(frame, s->bodies[0], active);
        evaluate(frame, s->step, active, frame->variables[s->variable]);
    }
    *active = done;
}

static bool jumps_within(const struct frame *frame, const struct statement *graph)
{
    for (int t = 0; t < frame->block->threads; t++)
        if (frame->jumps[t] && frame->jumps[t]->kind == GOTO && frame->jumps[t]->target->target == graph)
            return true;
    return false;
}

/* Goes through the body again and again. A thread that has jumped waits until its label comes by. */
static void run_graph(struct frame *frame, const struct statement *graph, struct set *active)
{
    struct set done = {0};
    do {
        for (const struct statement *s = graph->bodies[0]; s; s = s->next)
            if (s->kind == LABEL || (!frame->block->program->removed[s->id] && !is_empty(frame->block, active)))
                run_statement(frame, s, active);
        join(frame->block, &done, active);
        *active = (struct set){0};
    } while (jumps_within(frame, graph));
    *active = done;
}

static void run_switch(struct frame *frame, const struct statement *s, struct set *active)
{
    uint64_t values[MAX_THREADS];
    struct set waiting = *active;
    evaluate(frame, s->value, active, values);
    *active = (struct set){0};
    for (int k = 0; k < MAX_BODIES; k++) {
        struct set entering = k < MAX_BODIES - 1 ? split(frame->block, &waiting, values, k) : waiting;
        join(frame->block, active, &entering);
        run_body(frame, s->bodies[k], active);
    }
}

/* Leaves in `active` the threads that go on to the next statement. */
static void run_statement(struct frame *frame, const struct statement *s, struct set *active)
{
    uint64_t unused[MAX_THREADS];
    switch (s->kind) {
    case ASSIGN:
        evaluate(frame, s->value, active, s->variable == NONE ? unused : frame->variables[s->variable]);
        return;
    case IF:
        run_if(frame, s, active);
        return;
    case FOR:
    case DO:
    case TANGLE:
        run_loop(frame, s, active);
        break;
    case SWITCH:
        run_switch(frame, s, active);
        break;
    case SCOPE:
    case PHASE:
        run_body(frame, s->bodies[0], active);
        break;
    case RANGE:
        run_range(frame, s, active);
        return;
    case COPIES:
        for (int k = 0; k < s->count; k++)
            run_body(frame, s->bodies[0], active);
        return;
    case GRAPH:
        run_graph(frame, s, active);
        break;
    case LABEL:
        arrive(frame, GOTO, s, active);
        return;
    case GOTO:
    case BREAK:
    case CONTINUE:
    case RETURN:
        RH_EACH (t, frame->block, active)
            frame->jumps[t] = s;
        *active = (struct set){0};
        return;
    }
    arrive(frame, BREAK, s, active);
}

static void run_body(struct frame *frame, const struct statement *s, struct set *active)
{
    for (; s && !is_empty(frame->block, active); s = s->next)
        if (!frame->block->program->removed[s->id])
            run_statement(frame, s, active);
}

static void *allocate(size_t count, size_t size)
{
    void *memory = calloc(count + 1, size);
    if (!memory)
        abort();
    return memory;
}

static void call(const struct block *block, int function, struct set active, const uint64_t *parameters,
                 const uint64_t *depths, uint64_t *results)
{
    if (is_empty(block, &active))
        return;
    const struct function *callee = &block->program->functions[function];
    struct frame frame = {.block = block, .variables = allocate(callee->variable_count, sizeof *frame.variables)};
    struct set running = active;
    RH_EACH (t, block, &active) {
        frame.variables[PARAMETER][t] = parameters[t];
        frame.variables[DEPTH][t] = depths[t];
    }
    run_body(&frame, callee->body, &running);
    RH_EACH (t, block, &active)
        results[t] = frame.variables[CHECKSUM][t];
    free(frame.variables);
}

/* As fill() in prelude.h leaves it. */
static uint64_t *create_array(const struct block *block, int number)
{
    const struct array *array = &block->program->arrays[number];
    int count = array_is_private(number) ? array->size * block->threads : array->size;
    uint64_t *elements = allocate(count, sizeof *elements);
    for (int k = 0; k < count; k++)
        elements[k] = number == LOCAL_RECORD
                          ? block->program->record_argument[k % array->size]
                          : value_apply(CONVERT, array->type, I32, k % array->size + k / array->size, 0, 0);
    return elements;
}

void program_evaluate(const struct program *program, int warp_size, uint64_t *const global[ARRAY_COUNT])
{
    static const uint64_t zeros[MAX_THREADS];
    uint64_t unused[MAX_THREADS];
    struct block block = {.program = program, .threads = program_threads(program), .warp_size = warp_size};
    struct set all = {0};
    memset(all.has, true, block.threads);
    for (; block.index < program_blocks(program); block.index++) {
        for (int k = 0; k < ARRAY_COUNT; k++)
            block.arrays[k] = array_is_global(k) ? global[k] : create_array(&block, k);
        call(&block, program->function_count - 1, all, zeros, zeros, unused);
        for (int k = SHARED; k < ARRAY_COUNT; k++)
            if (!array_is_global(k))
                free(block.arrays[k]);
    }
}
