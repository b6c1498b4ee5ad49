/* Linking the needed part of a bitcode library into a unit's module. */
#ifndef RH_COMPILER_IR_LINK_H
#define RH_COMPILER_IR_LINK_H

#include "compiler/ir/unit.h"

/* Reads all but the functions' bodies. `bytes` must outlive the unit. Returns NULL on failure. */
LLVMModuleRef rh_read_lazily(struct rh_unit *unit, const void *bytes, size_t size);
LLVMModuleRef rh_read_file_lazily(struct rh_unit *unit, const char *path);

/* Counts the functions that a library would have to define: those declared, but for intrinsics and primitives. */
unsigned rh_count_wanted(LLVMModuleRef module);

/* Consumes `library`. The module's own definitions win over the library's. */
bool rh_link_needed(struct rh_unit *unit, LLVMModuleRef library);

/* Makes every definition but the kernel internal. */
void rh_internalize(struct rh_unit *unit);

#endif
