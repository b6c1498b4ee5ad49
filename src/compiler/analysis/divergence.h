/* Where lanes part and meet again, given the branches that they may take differently. */
#ifndef RH_COMPILER_ANALYSIS_DIVERGENCE_H
#define RH_COMPILER_ANALYSIS_DIVERGENCE_H

#include "compiler/cfg/cfg.h"

/* The blocks of each loop, and those outside all loops, make a graph without cycles when an inner loop counts as
 * part of the block that enters it. These are a block's relations in that graph. */
struct rh_node {
    struct rh_loop *enters;         /* the loop whose preheader it is */
    struct rh_basic_block *meeting; /* where all paths from it meet; NULL if one may first leave the loop or function */
    struct rh_basic_block *anchor;  /* its immediate dominator; NULL for the entry and for a loop's header */
    struct rh_basic_blocks children; /* the blocks whose anchor it is, in order */
    bool splits;                     /* lanes may leave it by different ways, or at different times */
    bool joins;                      /* lanes may enter it so */
    bool narrows;                    /* it may run without some of the lanes that ran its anchor */
    bool masked;                     /* it may run without some of the lanes that entered the function */

    /* Scratch, while the joins of one split are found. */
    const struct rh_basic_block *labelled_for;
    struct rh_basic_block *label;
};

/* Gives a node for each block, by its index, with no split yet. Needs RH_FORM_LOOPS. */
struct rh_node *rh_make_nodes(struct rh_arena *arena, const struct rh_cfg *cfg);

/* Records that lanes part at the end of a block, with all that follows from it. */
void rh_mark_split(const struct rh_cfg *cfg, struct rh_node *nodes, struct rh_basic_block *block);

#endif
