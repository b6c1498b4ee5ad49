/* The types and operations of random kernels. A value is held in 64 bits: an integer extended as its type says, and a
 * floating-point number as a double. */
#ifndef RH_TESTS_FUZZ_VALUE_H
#define RH_TESTS_FUZZ_VALUE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum type { U8, I8, U16, I16, U32, I32, U64, I64, F32, F64, TYPE_COUNT };

/* print.c spells each of these, and prelude.h defines those that C++ leaves undefined for some operands. */
enum op {
    /* Integers, floating-point numbers from ADD on, and only those from FMA on. */
    AND,
    OR,
    XOR,
    SHIFT_LEFT,
    SHIFT_RIGHT,
    REMAINDER,
    POPULATION,
    ADD,
    SUBTRACT,
    MULTIPLY,
    DIVIDE,
    MINIMUM,
    MAXIMUM,
    NEGATE,
    FMA,
    ROOT,
    FLOOR,
    /* Plain `int` arithmetic, on operands known to be small. */
    INDEX_ADD,
    INDEX_SUBTRACT,
    INDEX_MULTIPLY,
    BELOW, /* an integer's low 32 bits, modulo a positive `int` */
    /* Conditions, which are `int`. */
    LESS,
    NOT_LESS,
    EQUAL,
    UNEQUAL,
    BOTH,
    EITHER,
    SELECT,
    CONVERT,
    MIX,
    SCALE,   /* a floating-point number, by two to the power of an `int` */
    DOT,     /* of the bytes of two 32-bit integers, plus the first; and for signed ones, of their shorts too */
    ADD_DOT, /* of the bytes of two 32-bit integers, to a third */
    PICK,    /* bytes of two `u32`, by those of a third: AMD's `perm` */
    PARTS,   /* the same arithmetic on each byte or short of two `u32`. A constant says which */
    /* These have no guard in the source: where C++ leaves them undefined, the compiler gives them a result. */
    RAW_SHIFT_LEFT,
    RAW_SHIFT_RIGHT,
    RAW_DIVIDE,
    RAW_REMAINDER,
    LEADING_ZEROS,
    TRAILING_ZEROS,
    LOWEST_BIT, /* its position, or -1 */
    RAW_CONVERT,
    /* The rest need more than their operands. */
    CONSTANT,
    VARIABLE,
    BUILTIN,
    MEMBER,      /* a digest of member `number` of a record */
    SAME_RECORD, /* whether two choices among the argument and its copies have one address */
    SAME_ARRAY,  /* the same among the two private arrays and an output */
    SCRATCH,     /* an element of a local array of `number` words, which a call fills */
    LOAD,
    /* These have effects or need other threads, so an assignment has at most one, evaluated unconditionally. */
    STORE,
    ATOMIC_ADD,
    ATOMIC_MINIMUM,
    ATOMIC_MAXIMUM,
    ATOMIC_AND,
    ATOMIC_OR,
    ATOMIC_XOR,
    LOCKED_ADD,
    SHUFFLE,
    SHUFFLE_UP,
    SHUFFLE_DOWN,
    SHUFFLE_XOR,
    BALLOT,
    ANY,
    ALL,
    PEERS, /* the lanes that have the same value, found by a loop */
    BARRIER,
    FENCE,
    BARRIER_COUNT,
    HAND_OVER, /* the value of one thread, in those that wait for it */
    RELAY,     /* a checksum that the warps pass on, from the last to the first */
    UPDATE_MEMBER,
    COPY_RECORD, /* the local one to memory, or back */
    CALL,
    CALL_POINTER, /* of function `number`, or of the next where the third operand holds */
    OP_COUNT,
};

enum { PARTS_FORMS = 20 };

static inline bool type_is_float(enum type type)
{
    return type >= F32;
}

static inline bool type_is_signed(enum type type)
{
    return type % 2 == 1;
}

size_t type_size(enum type type);

uint64_t random_bits(uint64_t *state);
uint64_t random_value(uint64_t *state, enum type type);

uint64_t value_from_integer(enum type type, uint64_t integer);
uint64_t value_from_double(enum type type, double number);
double value_to_double(uint64_t value);

/* Applies an operation before CONSTANT. `source` is the type of the first operand. */
uint64_t value_apply(enum op op, enum type type, enum type source, uint64_t a, uint64_t b, uint64_t c);

/* To and from memory as a device lays it out. All NaNs read as one. */
void value_write(enum type type, uint64_t value, void *bytes);
uint64_t value_read(enum type type, const void *bytes);

#endif
