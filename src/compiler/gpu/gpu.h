/* The steps that the pipelines for GPUs share. */
#ifndef RH_COMPILER_GPU_GPU_H
#define RH_COMPILER_GPU_GPU_H

#include "compiler/ir/ir.h"
#include "compiler/ir/unit.h"

/* waiting.c. Needs the primitives. Whether the kernel may wait for the host, a clock or other threads. */
bool rh_may_wait(struct rh_unit *unit);

/* estimates.c. Spells the estimates of ir/estimates.h, with these intrinsics on a float. */
struct rh_estimators {
    const char *reciprocal, *root, *reciprocal_root;
};
void rh_spell_estimates(struct rh_unit *unit, const struct rh_estimators *estimators);

/* variables.c. Gives each use of a variable in a function, within constants too, to what `bind` builds for it at the
 * function's start. `bind` returns the variable itself to leave it. */
void rh_bind_variables(struct rh_unit *unit, LLVMValueRef function,
                       LLVMValueRef (*bind)(struct rh_unit *unit, LLVMValueRef variable));
/* The place of one of the data segment's variables, from a pointer to the segment. */
LLVMValueRef rh_build_data_address(struct rh_unit *unit, LLVMValueRef segment, LLVMValueRef variable);

/* Programs cast dynamic shared memory to any type, whatever they declared it as. */
#define RH_DYNAMIC_SHARED_ALIGNMENT 16
void rh_align_dynamic_shared(struct rh_unit *unit);

/* No optimiser may follow. Works around faults of LLVM's code generator with indices of less than 64 bits. */
void rh_guard_indices(struct rh_unit *unit);
/* No optimiser may follow. Bounds the time that LLVM's code generator takes over indices. */
void rh_guard_sums(struct rh_unit *unit);

/* Fails the unit if it calls what is neither defined nor an intrinsic. `devices` is for the message. */
bool rh_check_resolved(struct rh_unit *unit, const char *devices);

#endif
