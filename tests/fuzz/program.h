/* A random kernel as a tree. generate.c makes one from a seed, print.c writes it as HIP, evaluate.c works out what it
 * must store, and run.c compares that with what a device stores. */
#ifndef RH_TESTS_FUZZ_PROGRAM_H
#define RH_TESTS_FUZZ_PROGRAM_H

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

#include "value.h"

enum {
    MAX_THREADS = 1024,
    MAX_TOTAL = 3072, /* threads in a grid */
    MAX_EXPRESSIONS = 16384,
    MAX_STATEMENTS = 1024,
    MAX_VARIABLES = 96,
    MAX_FUNCTIONS = 5,
    MAX_BODIES = 4,
    INPUT_SIZE = 16384,
};

enum builtin {
    /* The same throughout a block. The first four are the kernel's scalar arguments. */
    SMALL_ARGUMENT,
    WORD_ARGUMENT,
    WIDE_ARGUMENT,
    FLOAT_ARGUMENT,
    BLOCK_X,
    BLOCK_Y,
    BLOCK_WIDTH,
    THREADS,
    TOTAL,
    /* Different in each thread. GLOBAL and PIXEL both number the grid's threads: by block, and by row. */
    THREAD_X,
    THREAD_Y,
    THREAD_Z,
    LANE,
    RANK,
    GLOBAL,
    PIXEL,
    BUILTIN_COUNT,
    ARGUMENT_COUNT = BLOCK_X,
};

/* Arrays are numbered by role, and those below SHARED are the kernel's pointer arguments. */
enum {
    INPUTS = 0,         /* only read */
    RESULT = 3,         /* each thread's checksum */
    OUTPUTS = 4,        /* each element belongs to one thread */
    COUNTERS = 6,       /* only changed, each by one commutative atomic operation */
    SHARED = 8,         /* written only within a PHASE */
    DYNAMIC_SHARED = 9, /* the same */
    PRIVATES = 10,
    ARRAY_COUNT = 12,
};

struct array {
    enum type type;
    int size;
};

struct expression {
    enum op op;
    enum type type;
    int number; /* of a variable, builtin, array or function; a shuffle's width, with 0 for the warp's */
    int mask;   /* the variable that names the lanes of a warp operation, or NONE for the form without a mask */
    uint64_t constant;
    struct expression *operands[3];
};

enum { NONE = -1 };

enum statement_kind {
    ASSIGN,   /* variable = value, or just value */
    IF,       /* if `variable` is not NONE, it first receives the ballot of the condition under `mask` */
    FOR,      /* counts `variable` up from 0 while it is below `value` */
    DO,       /* the same, tested at the end */
    SWITCH,   /* case k runs body k, and the last body is the default; each falls into the next */
    SCOPE,    /* a block that BREAK can leave */
    TANGLE,   /* a DO loop over two bodies, which is entered at the second where `entry` holds */
    PHASE,    /* a body between two barriers */
    BREAK,    /* to just after `target` */
    CONTINUE, /* to the test of `target` */
    RETURN,
};

struct statement {
    enum statement_kind kind;
    int id, variable, mask;
    struct expression *value, *entry;
    struct statement *bodies[MAX_BODIES];
    const struct statement *target;
    struct statement *next;
};

/* Every function's first variables. A helper is passed the last two, and returns the first. */
enum { CHECKSUM, PARAMETER, DEPTH };

struct function {
    enum type variables[MAX_VARIABLES]; /* zero on entry */
    int variable_count;
    bool noinline;
    struct statement *body;
};

struct storage;

/* Copies share the tree, and may differ in their names and in the statements that they leave out. */
struct program {
    char name[48];
    uint64_t seed;
    int grid[2], block[3];
    int idle_layers; /* of blocks that return at once, but make the launch look worth specialising on its arguments */
    uint64_t arguments[ARGUMENT_COUNT];
    struct array arrays[ARRAY_COUNT];
    struct function functions[MAX_FUNCTIONS]; /* the kernel is the last */
    int function_count, statement_count;
    bool removed[MAX_STATEMENTS];
    struct storage *storage;
};

static inline int program_threads(const struct program *program)
{
    return program->block[0] * program->block[1] * program->block[2];
}

static inline int program_blocks(const struct program *program)
{
    return program->grid[0] * program->grid[1];
}

/* The program has no undefined behaviour and no race, whichever of its statements are removed. */
void program_generate(uint64_t seed, struct program *program);
void program_finish(struct program *program);

/* What element `index` of an array in global memory holds before the launch. */
uint64_t program_initial(const struct program *program, int array, int index);

void program_print(const struct program *program, FILE *file);
const char *program_array_name(int array);

/* Runs the whole grid on the arrays in global memory. */
void program_evaluate(const struct program *program, int warp_size, uint64_t *const global[SHARED]);

#endif
