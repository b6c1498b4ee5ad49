/* A random kernel as a tree. generate.c makes one from a seed, print.c writes it as HIP, evaluate.c works out what it
 * must store, and launch.c compares that with what a device stores. */
#ifndef RH_TESTS_FUZZ_PROGRAM_H
#define RH_TESTS_FUZZ_PROGRAM_H

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

#include "record.h"
#include "swarm.h"
#include "value.h"

enum {
    MAX_THREADS = 1024,
    MAX_EXPRESSIONS = 32768,
    MAX_STATEMENTS = 2048,
    MAX_VARIABLES = 160,
    MAX_FUNCTIONS = 5,
    MAX_BODIES = 4,
    LOCK_COUNT = 8, /* as in prelude.h */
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
    WARP_SIZE,
    BUILTIN_COUNT,
    ARGUMENT_COUNT = BLOCK_X,
};

/* Arrays are numbered by role. Those in global memory are the kernel's pointer arguments. */
enum {
    INPUTS = 0,         /* only read */
    RESULT = 3,         /* each thread's checksum */
    OUTPUTS = 4,        /* each element belongs to one thread */
    COUNTERS = 6,       /* only changed, each by one commutative atomic operation */
    SHARED = 8,         /* written only within a PHASE */
    DYNAMIC_SHARED = 9, /* the same */
    PRIVATES = 10,
    MORE_SHARED = 12,
    BOARD = 14, /* an element for each lane, which the others of its warp can use */
    SHARED_BOARD,
    LOCKS, /* zero when not in use. After the locks, each block has two words for its warps to wait on */
    SHARED_LOCKS,
    RECORDS, /* the bytes of one for each thread */
    LOCAL_RECORD,
    ARRAY_COUNT,
};

static inline bool array_is_global(int array)
{
    return array < SHARED || array == BOARD || array == LOCKS || array == RECORDS;
}

static inline bool array_is_private(int array)
{
    return array == PRIVATES || array == PRIVATES + 1 || array == LOCAL_RECORD;
}

struct array {
    enum type type;
    int size; /* 0 if the program has no such array */
};

/* Neither of these changes what an access means. */
enum route { DIRECT, SECOND_NAME, THIRD_NAME, THROUGH_MEMORY };
enum manner { ORDINARY, VOLATILE, RELAXED, READ_MODIFY_WRITE, NONTEMPORAL, NONTEMPORAL_HALF, MANNER_COUNT };

/* Which record an operation is on. All but the last two hold the argument's values throughout. */
enum place { IN_ARGUMENT, IN_OWN_ARGUMENT, IN_CHOSEN_COPY, IN_LOCAL, IN_MEMORY, PLACE_COUNT };

struct expression {
    enum op op;
    enum type type;
    int number;   /* of a variable, builtin, array or function; a shuffle's width, with 0 for the warp's */
    int mask;     /* the variable that names the lanes of a warp operation, or NONE for the form without a mask */
    int other;    /* the array that an access goes to where its third operand holds; a record's place */
    int spelling; /* selects among the forms in prelude.h */
    enum route route;
    enum manner manner;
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
    RANGE,    /* for (variable = entry; value; variable = step), which nothing jumps out of */
    COPIES,   /* a body without labels, written `count` times */
    GRAPH,    /* a SCOPE with LABELs in its body */
    LABEL,    /* whose `target` is its GRAPH */
    GOTO,     /* to `target` */
    BREAK,    /* to just after `target` */
    CONTINUE, /* to the test of `target` */
    RETURN,
};

struct statement {
    enum statement_kind kind;
    int id, variable, mask;
    int count;  /* for a RANGE, what a pragma unrolls it by: 0 for no pragma, NONE for wholly */
    bool fixed; /* the program would be illegal without it, so it is only removed with what holds it */
    struct expression *value, *entry, *step;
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
    uint32_t features;
    int grid[2], block[3];
    bool flat;       /* the launch has one dimension, and the source relies on that */
    bool misaligned; /* arrays start one element past a multiple of 16 bytes */
    bool cpu_only;   /* a GPU would set aside more memory for its local variables than it has */
    int board_pitch; /* how far the kernel moves its pointer to BOARD for each block */
    int idle_layers; /* of blocks that return at once, but make the launch look worth specialising on its arguments */
    uint64_t arguments[ARGUMENT_COUNT];
    uint64_t later_arguments[ARGUMENT_COUNT]; /* for a last launch, after the kernel is specialised */
    struct record record;
    uint64_t record_argument[MAX_RECORD_SIZE];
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

static inline bool program_has(const struct program *program, enum feature feature)
{
    return features_have(program->features, feature);
}

/* The program has one right answer, whichever of its statements are removed, except `fixed` ones. */
void program_generate(uint64_t seed, uint32_t features, struct program *program);
void program_finish(struct program *program);

/* What element `index` of an array in global memory holds before the launch. */
uint64_t program_initial(const struct program *program, int array, int index);

void program_print(const struct program *program, FILE *file);
const char *program_array_name(int array);

/* The value of plain arithmetic in the thread of that GLOBAL number, if every variable in it holds `counter`. */
uint64_t program_index(const struct program *program, const struct expression *e, int thread, int counter);

/* Runs the whole grid on the arrays in global memory. */
void program_evaluate(const struct program *program, int warp_size, uint64_t *const global[ARRAY_COUNT]);

#endif
