/* Finds what must stay the same for a loop's next trip to repeat its last. */
#ifndef RH_COMPILER_ANALYSIS_REPEATS_H
#define RH_COMPILER_ANALYSIS_REPEATS_H

#include "compiler/analysis/divergence.h"
#include "compiler/ir/unit.h"

struct rh_instructions {
    LLVMValueRef *items;
    size_t count;
};

/* Suppose that a trip leaves `state` as it was, that its `writes` change nothing, and that it runs none of `upsets`.
 * Then all later trips do the same, for as long as nothing changes what `reads` read. */
struct rh_repetition {
    struct rh_instructions state;  /* phis of the header */
    struct rh_instructions reads;  /* loads and atomics, of memory that others can reach */
    struct rh_instructions writes; /* stores and atomics */
    struct rh_instructions upsets; /* clocks, calls of functions, and writes that are not worth comparing */
    /* Writes that keep their addresses but not their values, such as counts of trips. One whose address is from outside
     * the loop may be made in some trips and not in others. */
    struct rh_instructions tallies;
    bool meets; /* a barrier or a warp function takes part, so other threads must repeat too */
};

enum rh_repeated {
    RH_REPEAT_COURSE,  /* only the decision to go round again, which the loop's own writes are taken not to affect */
    RH_REPEAT_EFFECTS, /* that, and all that other threads can see */
};

/* Needs the CPU's primitives, RH_FORM_CLOSED, and `nodes` as from rh_make_nodes(). The checker's calls do not count. */
struct rh_repetition rh_find_repetition(struct rh_unit *unit, const struct rh_cfg *cfg, const struct rh_node *nodes,
                                        const struct rh_loop *loop, enum rh_repeated repeated);

#endif
