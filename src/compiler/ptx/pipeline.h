/* The NVIDIA back end of the compiler. */
#ifndef RH_COMPILER_PTX_PIPELINE_H
#define RH_COMPILER_PTX_PIPELINE_H

#include "compiler/ir/unit.h"

/* Compiles the request's kernel to PTX that follows ptx.h. */
bool rh_ptx_compile(struct rh_unit *unit, struct rh_code *code);

#endif
