/* Inline assembly for AMD's chips. Packing parses it to refuse what we lack, and preparation again to replace it. */
#ifndef RH_COMPILER_DIALECT_ASSEMBLY_H
#define RH_COMPILER_DIALECT_ASSEMBLY_H

#include "compiler/ir/ir.h"
#include "compiler/ir/unit.h"

enum { RH_MAX_SOURCES = 3 };

/* One of the statement's operands, which are numbered as in its text. */
struct rh_register {
    LLVMTypeRef type;   /* NULL for one in memory, which no instruction may name */
    LLVMValueRef value; /* on entry; NULL for a mere output */
    const char *constraint;
    bool is_result; /* of the call, which has them in order */
    unsigned home;  /* the output that it is tied to, or itself */
};

/* Some bits of a word. */
struct rh_part {
    unsigned offset, width;
};

struct rh_source {
    int number;        /* of a register, or -1 for a constant */
    uint32_t constant; /* its bits */
    struct rh_part part;
    bool is_signed, is_absolute, is_negated;
};

enum rh_instruction_kind {
    RH_ASM_NOTHING,
    RH_ASM_COMPUTE, /* one of devlib/amd/instructions.def */
    RH_ASM_LOAD,
    RH_ASM_STORE,
    RH_ASM_WAIT,       /* for accesses to any memory */
    RH_ASM_LOCAL_WAIT, /* for those to shared memory */
    RH_ASM_BARRIER,
    RH_ASM_SLEEP,
    RH_ASM_CLOCK,
    RH_ASM_WALL_CLOCK,
};

struct rh_instruction {
    enum rh_instruction_kind kind;
    const char *mnemonic;
    unsigned target;                          /* the register that it writes, or that a store reads */
    struct rh_source sources[RH_MAX_SOURCES]; /* of an access: the address; or an offset, and then the base */
    unsigned source_count;
    bool clamps;
    struct {
        struct rh_part part;
        enum { RH_REST_KEPT, RH_REST_ZERO, RH_REST_SIGN } rest;
    } result;
    struct {
        bool is_used, zeroes;
        uint32_t control, rows, banks;
    } dpp;
    struct {
        unsigned size;
        int64_t offset;
        bool is_signed, is_coherent; /* the second if it goes past a cache */
    } access;
};

struct rh_assembly {
    struct rh_register *registers;
    struct rh_instruction *instructions;
    size_t register_count, instruction_count;
    bool clobbers_memory;
    const char *refused; /* the first line that we cannot do */
};

/* Gives the registers even if it fails. */
bool rh_parse_assembly(struct rh_arena *arena, LLVMValueRef call, struct rh_assembly *assembly);
/* Replaces the call. */
bool rh_lower_assembly(struct rh_unit *unit, LLVMValueRef call);

#endif
