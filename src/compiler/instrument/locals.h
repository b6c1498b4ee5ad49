/* The parts of the instrumentation that follow unwritten values, and pointers into variables. abi/shadows.h and
 * docs/internals/checker.md have the ideas. */
#ifndef RH_COMPILER_INSTRUMENT_LOCALS_H
#define RH_COMPILER_INSTRUMENT_LOCALS_H

#include <llvm-c/Target.h>

#include "abi/shadows.h"
#include "compiler/cfg/cfg.h"
#include "compiler/instrument/steps.h"

/* What is known of a value's unwritten bits before the code runs. */
enum rh_taint { RH_CLEAN, RH_ALL_OR_NONE, RH_ANY_BITS };

/* A local variable that is still in memory. */
struct rh_local {
    LLVMValueRef alloca;
    uint64_t size;
    bool is_exposed;     /* see struct rh_check_frame */
    bool is_untracked;   /* it may be written unseen, or is too large to have a shadow */
    bool is_tainted;     /* it may hold unwritten bits */
    uint64_t pointees;   /* of the pointers that it holds, unless it is exposed */
    LLVMValueRef twin;   /* a variable like it with its unwritten bits, or NULL */
    LLVMValueRef source; /* a variable with the source of the last such bits */
    LLVMValueRef ending; /* the source that stands for the end of its life, or NULL */
};

struct rh_routine_facts {
    LLVMValueRef function;
    struct rh_cfg cfg;
    struct rh_local **locals;
    size_t local_count;
    unsigned parameters; /* that the source has. If `is_widened`, two more follow for each: its bits and its source */
    bool is_widened;     /* and a result is a struct of the same three */
    enum rh_taint result;
    uint64_t pointees;  /* of the result */
    LLVMValueRef spare; /* where stray accesses go */
};

/* A branch that only chooses between values: nothing that other threads could see happens before its sides join. */
struct rh_choice {
    LLVMValueRef branch;
    struct rh_basic_block *start, *join;
    struct rh_basic_blocks inside;
    bool is_tainted;
    LLVMValueRef source,
        cell; /* of its condition; and a variable that holds that, if the join can be come to otherwise */
};

struct rh_choices {
    struct rh_choice **items;
    size_t count;
};

/* A set of pointees has a bit for each of `variables`, one for all the exposed locals, and one for whatever the
 * module's variables were given to point to before the launch. */
enum { RH_MOST_POINTEES = 62 };
#define RH_POINTS_TO_LOCAL (UINT64_C(1) << RH_MOST_POINTEES)
#define RH_POINTS_TO_UNSEEN (UINT64_C(2) << RH_MOST_POINTEES)
#define RH_POINTS_TO_VARIABLES (RH_POINTS_TO_LOCAL - 1)

struct rh_locals {
    struct rh_checks *checks;
    struct rh_unit *unit;
    LLVMTargetDataRef layout;
    struct rh_routine_facts **routines;
    size_t routine_count;
    struct rh_map by_function, by_alloca, bases;
    struct rh_map twins; /* from each to its variable */

    struct rh_map pointees; /* of each value */
    LLVMValueRef variables[RH_MOST_POINTEES];
    uint64_t shifted;     /* the variables from whose address something is subtracted */
    bool has_unframed;    /* some variable is exposed, but can have no place in a frame */
    struct rh_map bounds; /* of the module's variable that a pointer is into */

    struct rh_map taints;  /* of each value */
    struct rh_map needs;   /* of the loads that have been judged, plus one */
    struct rh_map choices; /* from a branch to its rh_choice, whose `join` is NULL if it is none */
    struct rh_map joining; /* from a block to the tainted rh_choices that join there */
    struct rh_map around;  /* and to those that it is inside */
    struct rh_map effects; /* from a function to 1 if it has none, and 2 if it has */
    struct rh_map joined;  /* the branches that have been given their second tests */
    struct rh_map sources; /* from a mark's variable and role to its source */
};

/* declarations.c */
/* Whether the type, or a member at any depth, is of that kind. */
bool rh_type_holds(LLVMTypeRef type, LLVMTypeKind kind);
/* A call that gives the bytes with which a variable is filled where its life begins or ends. */
bool rh_is_unwritten_mark(LLVMValueRef value);
bool rh_marks_end(LLVMValueRef mark);
/* The site that describes it. */
struct rh_check_site rh_site_of_mark(struct rh_checks *checks, LLVMValueRef mark);
LLVMValueRef rh_variable_of_mark(LLVMValueRef mark);
enum rh_check_role rh_role_of_store(LLVMValueRef store);
/* Lets SROA at the arrays that have no constant index out of bounds: all, or only those with no other index or use.
 * Returns whether there were any. */
bool rh_release_arrays(struct rh_unit *unit, bool only_plain);
void rh_forget_holds(struct rh_unit *unit);
/* What they filled is zero from here on. */
void rh_forget_marks(struct rh_unit *unit);

/* chosen.c. Returns whether there were any. */
bool rh_split_chosen_accesses(struct rh_unit *unit);

/* survey.c */
void rh_locals_init(struct rh_locals *locals, struct rh_checks *checks);
uint64_t rh_size_of_local(LLVMValueRef alloca); /* 0 unless it is constant */
/* The variable that a pointer surely points into, or NULL. */
struct rh_local *rh_local_at(struct rh_locals *locals, LLVMValueRef pointer);
/* NULL for a function that is only declared. */
struct rh_routine_facts *rh_routine_of(const struct rh_locals *locals, LLVMValueRef function);
/* Makes a variable at the function's start. */
LLVMValueRef rh_add_local(struct rh_unit *unit, LLVMValueRef function, LLVMTypeRef type, unsigned alignment);

/* widen.c: gives the functions that remain the parameters and results that shadows travel in. */
void rh_widen_functions(struct rh_unit *unit);
bool rh_is_widened(LLVMValueRef function);
/* Integers in the shape of a type. */
LLVMTypeRef rh_bits_type(struct rh_unit *unit, LLVMTypeRef type);

/* pointees.c: finds what the pointers of unknown base may point into. */
void rh_find_pointees(struct rh_locals *locals);
uint64_t rh_pointees_of(const struct rh_locals *locals, LLVMValueRef value);

/* unknown.c. Checks an access of `size` bytes through such a pointer, which the site describes. May change its
 * operands. */
void rh_guard_unknown(struct rh_locals *locals, LLVMValueRef instruction, unsigned operand, struct rh_check_site site,
                      LLVMValueRef size);

/* frames.c. After all accesses are instrumented. Moves the exposed variables into frames, and gives twins their lives.
 */
void rh_lay_out_frames(struct rh_locals *locals);

/* choices.c. Returns NULL if the branch does more than choose. */
struct rh_choice *rh_choice_at(struct rh_locals *locals, struct rh_routine_facts *routine, LLVMValueRef branch);
/* The side on which a branch leads to a second test that is safe to make early, as in `a && b` or `a || b`; or -1. */
int rh_second_test_of(LLVMValueRef branch);
/* Has such a branch test both, since `a` does not matter where `b` decides. Returns whether it changed anything. */
bool rh_join_tests(struct rh_locals *locals, LLVMValueRef branch);
/* NULL for a terminator that has none. */
LLVMValueRef rh_condition_of(LLVMValueRef instruction);

/* taints.c: finds the values that may be unwritten. */
void rh_find_taints(struct rh_locals *locals);
enum rh_taint rh_taint_of(const struct rh_locals *locals, LLVMValueRef value);
/* Whether the memory there always counts as written. */
bool rh_is_always_written(struct rh_locals *locals, LLVMValueRef pointer);
/* Whether an instruction stores a value just as it was loaded, from what may be global memory. */
bool rh_may_copy_global(struct rh_locals *locals, LLVMValueRef store);
/* Whether a load from an unwritten address only gives an unwritten value, and is no fault. */
bool rh_only_looks_up(struct rh_locals *locals, LLVMValueRef pointer);
/* Whether a call gives a result that depends on its arguments, and does nothing else. */
bool rh_is_computation(struct rh_locals *locals, LLVMValueRef call);

/* Whether a call is of an intrinsic that only puts bits in other places. */
bool rh_moves_bits(LLVMValueRef call);

/* copies.c */
/* Does nothing with a long one. The pieces suit a variable of the type. */
void rh_spell_copy(struct rh_unit *unit, LLVMValueRef copy, LLVMTypeRef type);
/* Those between a local variable and other memory. */
void rh_spell_short_copies(struct rh_locals *locals);

/* slots.c: gives the thread's slot, and clears it. */
LLVMValueRef rh_build_take(const struct rh_checks *checks);

/* follow.c: gives those values shadows, and checks their uses. */
void rh_follow_unwritten(struct rh_locals *locals);
/* Once unused shadows are gone. */
void rh_finish_shadows(struct rh_unit *unit);

#endif
