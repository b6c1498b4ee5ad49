#include "compiler/analysis/bookkeeping.h"

#include "abi/cpu.h"
#include "compiler/analysis/effects.h"
#include "compiler/analysis/pointers.h"
#include "compiler/ir/ir.h"
#include "compiler/ir/ops.h"

/* Negative unless the pointer is into the block's record, or into what follows it. */
static int64_t offset_in_record(const struct rh_unit *unit, LLVMValueRef pointer)
{
    int64_t offset = 0;
    LLVMValueRef root = rh_constant_root(LLVMGetModuleDataLayout(unit->module), pointer, &offset);
    return rh_op_of_call(root) == RH_OP_CPU_BLOCK ? offset : -1;
}

static bool is_checkers_field(int64_t offset)
{
    return (offset >= (int64_t)offsetof(struct rh_cpu_block, checker) &&
            offset <= (int64_t)offsetof(struct rh_cpu_block, counters)) ||
           offset >= (int64_t)sizeof(struct rh_cpu_block);
}

/* A stand-in of the compiler's, which is kept in its place by a claim to touch memory that the program cannot. */
static bool is_marker(LLVMValueRef function)
{
    LLVMAttributeRef memory = rh_attribute(function, LLVMAttributeFunctionIndex, "memory");
    return rh_name_starts(function, "rh.") && memory && LLVMGetEnumAttributeValue(memory) == RH_MEMORY_INACCESSIBLE;
}

static bool is_checkers(LLVMValueRef function)
{
    return (rh_name_starts(function, "rh_check_") || rh_name_starts(function, "__rh_cpu_check_") ||
            rh_name_starts(function, "rh_hang_")) &&
           !rh_name_starts(function, "rh_check_malloc") && !rh_name_starts(function, "rh_check_free");
}

bool rh_is_bookkeeping(const struct rh_unit *unit, LLVMValueRef instruction)
{
    LLVMValueRef callee = rh_callee(instruction), pointer = rh_accessed_pointer(instruction);
    if (callee)
        return is_marker(callee) || is_checkers(callee);
    if (pointer && LLVMIsALoadInst(rh_root_of(pointer)))
        pointer = rh_accessed_pointer(rh_root_of(pointer));
    return pointer && is_checkers_field(offset_in_record(unit, pointer));
}
