/* How instructions and functions interact with other threads. */
#ifndef RH_COMPILER_ANALYSIS_EFFECTS_H
#define RH_COMPILER_ANALYSIS_EFFECTS_H

#include "compiler/ir/map.h"
#include "compiler/ir/unit.h"

enum rh_interaction {
    RH_READS_LANES = 1 << 0, /* depends on which lanes run it */
    RH_WAITS = 1 << 1,       /* a barrier, of the block or the warp */
    RH_POLLS = 1 << 2,       /* an atomic or volatile read whose value is used, or a yield */
    RH_FENCES = 1 << 3,      /* a fence, an atomic that is more than relaxed, or a volatile write */
};

#define RH_ORDERS (RH_WAITS | RH_POLLS | RH_FENCES)

/* Those of the instruction itself, leaving out the body of a function that it calls. */
unsigned rh_interactions(LLVMValueRef instruction);

/* Maps each function to the interactions of all that it reaches. */
struct rh_map rh_find_interactions(struct rh_unit *unit);
/* The same, as if the functions with that string attribute had none of their own. */
struct rh_map rh_find_interactions_without(struct rh_unit *unit, const char *attribute);

/* Those of an instruction, with those that such a map gives the function that it calls. */
unsigned rh_all_interactions(const struct rh_map *functions, LLVMValueRef instruction);

/* Which threads of a block get the same result from an instruction, if they give it the same operands. Each answer
 * includes those before it. */
enum rh_agreement {
    RH_AGREE_NEVER,
    RH_AGREE_IN_A_VECTOR,    /* lanes for which the processor runs it only once: a volatile load, or a clock */
    RH_AGREE_IN_A_WARP,      /* lanes that run it together, even if they wait for one another to do so: a vote */
    RH_AGREE_UNLESS_WRITTEN, /* any, unless memory changes between them: a plain load */
    RH_AGREE_ALWAYS,
};

/* Takes any instruction but a phi, whose result also depends on the way that lanes came. */
enum rh_agreement rh_agreement_of(LLVMValueRef instruction);
/* An intrinsic or a maths function whose result depends on its arguments alone. */
bool rh_is_pure_call(LLVMValueRef instruction);

/* The call that keeps a place where lanes meet (lockstep/meetings.c). It does nothing. */
#define RH_MEETING_MARK "rh.meet"
bool rh_is_meeting_mark(LLVMValueRef instruction);

/* The pointer of a load, store or atomic; NULL for any other instruction. */
LLVMValueRef rh_accessed_pointer(LLVMValueRef instruction);
/* What a load or store moves. */
LLVMTypeRef rh_accessed_type(LLVMValueRef access);
/* Whether a value is a load or store that is neither volatile nor atomic. */
bool rh_is_plain_access(LLVMValueRef value);

/* Whether the one alias scope that an access belongs to is among those that the other rules out. */
bool rh_rules_out(LLVMValueRef a, LLVMValueRef b);

#endif
