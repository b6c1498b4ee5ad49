/* Builds reads of struct rh_cpu_block, the record of a block of threads that the engine gives the code. */
#ifndef RH_COMPILER_CPU_MACHINE_THREAD_BLOCK_H
#define RH_COMPILER_CPU_MACHINE_THREAD_BLOCK_H

#include <stddef.h>

#include "abi/cpu.h"
#include "compiler/ir/ir.h"
#include "compiler/ir/unit.h"

#define RH_BLOCK_FIELD(field) offsetof(struct rh_cpu_block, field)

/* The threads in a block, or 0 if its shape is not a fact. */
unsigned rh_block_threads(const struct rh_unit *unit);
/* A pointer to a field; and the value of one that never changes. */
LLVMValueRef rh_build_field_address(struct rh_unit *unit, LLVMValueRef block, size_t offset);
LLVMValueRef rh_build_field(struct rh_unit *unit, LLVMValueRef block, size_t offset, LLVMTypeRef type);
LLVMValueRef rh_build_thread_count(struct rh_unit *unit, LLVMValueRef block);
/* A value for each of the kernel's parameters. */
LLVMValueRef *rh_build_arguments(struct rh_unit *unit, LLVMValueRef block);

#endif
