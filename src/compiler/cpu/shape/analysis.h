/* What is known of one scalar function before it is made into vector code: the shape of each value, and where
 * lanes part and meet. */
#ifndef RH_COMPILER_CPU_SHAPE_ANALYSIS_H
#define RH_COMPILER_CPU_SHAPE_ANALYSIS_H

#include <llvm-c/Target.h>

#include "compiler/analysis/divergence.h"
#include "compiler/analysis/effects.h"
#include "compiler/cpu/shape/shape.h"
#include "compiler/ir/unit.h"
#include "compiler/pass/pass.h"

/* A guess is a shape that holds in most warps and is tested as the code runs: `i / n` is the same in all lanes
 * unless a row ends among them. It says what must be true of the instruction's `subject` operand. */
enum rh_guess {
    RH_GUESS_NONE,
    RH_GUESS_FOLLOWS,  /* the result differs between lanes as the subject does */
    RH_GUESS_LEVEL,    /* the result, monotonic in the subject, is the same in all lanes */
    RH_GUESS_UNEQUAL,  /* the subject equals the other operand in no lane */
    RH_GUESS_SELECTED, /* the select picks the subject */
    RH_GUESS_LOW_BITS, /* the other operand leaves alone the bits in which the subject's lanes differ */
};

enum { RH_SAFE_PERIODS = 8 }; /* a divisor this many times the lanes' span is seldom crossed among them */

/* Memory that only the running block's own thread touches. */
enum rh_place { RH_PLACE_ANY, RH_PLACE_SHARED, RH_PLACE_PRIVATE };

struct rh_traits {
    struct rh_shape shape; /* its width is zero until the value has been visited */
    unsigned index;        /* dense over the function's instructions */
    uint8_t doubt;         /* the length of the chain of instructions back to a guess; 0 if the shape is certain */
    uint8_t guess, subject;
    uint8_t place;
    bool costly;  /* the chain has a division, so its vector form is worth avoiding */
    bool frail;   /* the chain has a guess that is often wrong */
    uint8_t lows; /* how often a phi's shape was lowered */
};

struct rh_analysis {
    struct rh_unit *unit;
    enum rh_agreement least; /* that an instruction needs for its result to have a shape */
    struct rh_arena *arena;
    LLVMTargetDataRef layout;
    LLVMValueRef function;
    bool is_kernel; /* the parameters of any other function are varying */
    unsigned width;
    struct rh_cfg cfg;
    struct rh_node *nodes; /* by block index */
    struct rh_map traits;
    unsigned instruction_count;
};

/* Needs no switches, and reducible loops in simplified and LCSSA form. */
void rh_analyse(struct rh_analysis *analysis, struct rh_unit *unit, LLVMValueRef function, unsigned width);
/* Compares the warps of a block instead, in vector code. */
void rh_analyse_warps(struct rh_analysis *analysis, struct rh_unit *unit, LLVMValueRef entry, enum rh_agreement least);

/* Takes any operand. */
struct rh_traits rh_traits_of(const struct rh_analysis *analysis, LLVMValueRef value);

/* Whether a pointer is into at most RH_SMALL_ARRAY bytes, so that an index of 32 bits that wrapped would leave them. */
bool rh_is_in_small_array(const struct rh_analysis *analysis, LLVMValueRef pointer);

/* The shape holds in every warp, and is the same in all lanes. */
static inline bool rh_surely_uniform(const struct rh_traits *traits)
{
    return !traits->doubt && rh_is_uniform(&traits->shape);
}

static inline bool rh_is_surely_uniform_value(const struct rh_analysis *analysis, LLVMValueRef value)
{
    struct rh_traits traits = rh_traits_of(analysis, value);
    return rh_surely_uniform(&traits);
}

static inline struct rh_node *rh_node(const struct rh_analysis *analysis, const struct rh_basic_block *block)
{
    return &analysis->nodes[block->index];
}

/* Lanes may leave the loop on different trips, or by different exits. */
static inline bool rh_loop_splits(const struct rh_analysis *analysis, const struct rh_loop *loop)
{
    return rh_node(analysis, loop->header->dominator)->splits;
}

/* transfer.c: the traits of an instruction other than a phi, from those of its operands. */
struct rh_traits rh_transfer(const struct rh_analysis *analysis, LLVMValueRef instruction);
/* For an instruction whose guess would seldom be right. */
void rh_forbid_guess(LLVMValueRef instruction);
bool rh_forbids_guess(LLVMValueRef instruction);
/* The bits of an integer or pointer type that shapes can describe; 0 for any other type. */
unsigned rh_shape_bits(LLVMTypeRef type);
/* The opcode that computes an instruction in idle lanes too: an `or` of disjoint bits counts as `add`. */
LLVMOpcode rh_shape_opcode(LLVMValueRef instruction);
/* An instruction's operands, leaving out the function that it calls. */
unsigned rh_input_count(LLVMValueRef instruction);

#endif
