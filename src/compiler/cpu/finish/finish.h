/* The last passes over vector code, which work around LLVM's optimiser and code generator. */
#ifndef RH_COMPILER_CPU_FINISH_FINISH_H
#define RH_COMPILER_CPU_FINISH_FINISH_H

#include "compiler/cpu/machine/processor.h"
#include "compiler/ir/unit.h"

/* The bodies of the passes of those names. */
void rh_tidy_vectors(struct rh_unit *unit);
void rh_optimise_vectors(struct rh_unit *unit);

/* Whether it has so many basic blocks that LLVM's time in their square would show. */
bool rh_is_long_function(LLVMValueRef function);
/* These change only such functions. */
void rh_promote_variables(struct rh_unit *unit);
void rh_hide_freezes(struct rh_unit *unit);
void rh_restore_freezes(struct rh_unit *unit);

/* For finished vector code. Bounds the time that LLVM takes over it. */
void rh_cut_long_blocks(struct rh_unit *unit, unsigned vector_bytes);

/* The same, by making several functions of a long one. It comes last. */
void rh_cut_long_functions(struct rh_unit *unit, unsigned vector_bytes);

/* Keeps vector arithmetic in its own block. No optimisation may follow. */
void rh_anchor_vectors(struct rh_unit *unit);

/* Keeps each vector of conditions as wide as its data. Follows the anchors, which would keep those from sinking. */
void rh_widen_conditions(struct rh_unit *unit, unsigned vector_bytes);
/* For vectors of 64 bytes. Nothing may combine instructions afterwards. */
void rh_respell_byte_shuffles(struct rh_unit *unit, const struct rh_processor *processor);

#endif
