/* The forms of control flow that passes need. compiler/pass/pass.h makes them. */
#ifndef RH_COMPILER_CFG_FORMS_H
#define RH_COMPILER_CFG_FORMS_H

#include "compiler/ir/unit.h"
#include "toolchain/passes.h"

/* The strongest form that a function has, looking no further than `wanted`. */
enum rh_form rh_form_of(struct rh_unit *unit, LLVMValueRef function, enum rh_form wanted);

/* Gives each loop with several entries a new header, which chooses among them. */
void rh_make_reducible(struct rh_unit *unit, LLVMValueRef function);

#endif
