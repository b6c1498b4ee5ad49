/* Runs the passes of toolchain/passes.def. Each gets the form that it needs, and can be skipped, verified, printed and
 * timed by its name. Once the unit has failed, no pass runs, so a pipeline need only look at the end. */
#ifndef RH_COMPILER_PASS_PASS_H
#define RH_COMPILER_PASS_PASS_H

#include "compiler/ir/unit.h"
#include "toolchain/passes.h"

/* Runs a pass of ours, which is `call`, on one function or on the module. */
#define RH_RUN_ON(unit, function, name, call)                                                                          \
    (void)(rh_pass_begin(unit, function, RH_PASS_##name) && ((void)(call), rh_pass_end(unit)))
#define RH_RUN(unit, name, call) RH_RUN_ON(unit, NULL, name, call)

/* Runs a pass that is all LLVM's, or ends a stage. `function` is NULL for the module. */
void rh_pass_run(struct rh_unit *unit, LLVMValueRef function, enum rh_pass pass);

/* From within a pass of ours: runs the LLVM passes that it lists. */
void rh_pass_tidy(struct rh_unit *unit);

/* From within a pass of ours that has found nothing to do: it leaves no remark, whatever else changes. */
void rh_pass_idle(struct rh_unit *unit);

/* For a choice that is made inside another pass. Ask it last, when all else says yes: it leaves a remark. */
bool rh_pass_choose(struct rh_unit *unit, enum rh_pass choice);
/* What that would answer, with no remark: for a trial, or an analysis whose result may go unused. */
bool rh_pass_may_choose(struct rh_unit *unit, enum rh_pass choice);

/* Leaves an optional pass or a choice out of this compilation. */
void rh_pass_forgo(struct rh_unit *unit, enum rh_pass pass);

/* For a pass that has spoilt the form and needs it again. */
void rh_pass_require(struct rh_unit *unit, LLVMValueRef function, enum rh_form form);

/* Reads the switches, and fails the unit if one names no pass. */
bool rh_passes_init(struct rh_unit *unit);

/* What RH_RUN is made of. The first returns whether the pass should run. */
bool rh_pass_begin(struct rh_unit *unit, LLVMValueRef function, enum rh_pass pass);
bool rh_pass_end(struct rh_unit *unit);

#endif
