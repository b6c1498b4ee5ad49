/* The text of inline PTX, and what it is parsed to. Nothing here needs LLVM. */
#ifndef RH_COMPILER_INLINE_PTX_SYNTAX_SYNTAX_H
#define RH_COMPILER_INLINE_PTX_SYNTAX_SYNTAX_H

#include <stdbool.h>
#include <stdint.h>

#include "compiler/ir/arena.h"

enum { RH_PTX_MAX_OPERANDS = 6, RH_PTX_MAX_TYPES = 4, RH_PTX_MAX_MODIFIERS = 10 };

enum rh_ptx_kind { RH_PTX_BITS, RH_PTX_UNSIGNED, RH_PTX_SIGNED, RH_PTX_FLOAT, RH_PTX_BFLOAT, RH_PTX_TENSOR_FLOAT };

struct rh_ptx_type {
    const char *name;
    enum rh_ptx_kind kind;
    unsigned bits, count; /* of its elements, such as 16 and 2 for f16x2 */
};

/* One that PTX declares, or an operand of the asm statement. */
struct rh_ptx_register {
    unsigned bits; /* zero for an operand that no register can hold */
    bool is_constant;
    int64_t constant; /* which the text gets in its place, as for "n" */
    void *home;       /* left to the caller */
};

enum rh_ptx_operand_kind {
    RH_PTX_ABSENT, /* or the sink, _ */
    RH_PTX_REGISTER,
    RH_PTX_INTEGER,
    RH_PTX_REAL,
    RH_PTX_SPECIAL,
    RH_PTX_VECTOR,  /* {a, b} */
    RH_PTX_PAIR,    /* a|b */
    RH_PTX_ADDRESS, /* [a+4], whose one part is a */
    RH_PTX_NAME,    /* that is no register's, and so may be a label's */
};

struct rh_ptx_operand {
    enum rh_ptx_operand_kind kind;
    struct rh_ptx_register *reg;
    int64_t integer; /* also an address's offset, the instruction that a label stands at, and a real's exact bits */
    double real;
    unsigned real_bits;   /* 32 or 64 if a real was written in hexadecimal */
    const char *name;     /* without % if it is a special register's */
    const char *selector; /* such as b0, or NULL */
    bool is_inverted;     /* by ! */
    struct rh_ptx_operand *parts;
    size_t count;
};

struct rh_ptx_instruction {
    const char *text;  /* for messages */
    const char *label; /* if it is only that */
    unsigned form;     /* its line of instructions.def, from zero */
    const char *name, *modifiers[RH_PTX_MAX_MODIFIERS];
    struct rh_ptx_type types[RH_PTX_MAX_TYPES];
    struct rh_ptx_operand guard, operands[RH_PTX_MAX_OPERANDS];
    unsigned modifier_count, type_count, operand_count;
};

/* The registers that are declared at some point. It lasts from one statement to the next, and starts as {0}. */
struct rh_ptx_scope {
    struct rh_ptx_declaration *innermost;
    unsigned depth;
};

struct rh_ptx_statement {
    struct rh_ptx_register *operands; /* given by the caller */
    size_t operand_count;
    struct rh_ptx_instruction *instructions;
    size_t count;
    const char *refused; /* the first instruction that we cannot do */
    const char *reason;  /* or NULL */
};

/* parser.c. Takes the template as clang leaves it in the IR. */
bool rh_ptx_parse(struct rh_arena *arena, struct rh_ptx_scope *scope, const char *template,
                  struct rh_ptx_statement *statement);

/* template.c: gives the text as it was written, with constant operands filled in and without comments. */
const char *rh_ptx_restore(struct rh_arena *arena, const char *template, const struct rh_ptx_statement *statement);

/* constants.c: takes a real, or an expression of integers. */
bool rh_ptx_take_constant(const char **text, struct rh_ptx_operand *constant);

/* forms.c */
const struct rh_ptx_type *rh_ptx_type_named(const char *name);
/* Sets the form, if the table has one that fits. */
bool rh_ptx_find_form(struct rh_ptx_instruction *instruction);

#endif
