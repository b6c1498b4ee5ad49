/* Finds where a kernel's writes get their pointers from, so that the run-time side can tell, before a launch, which
 * allocations it only reads. A pointer may be an argument, or lie in a struct that is one, or in a variable, or one
 * load beyond any of those. That covers the ways in which libraries hand a functor to a kernel. */
#include <stdlib.h>

#include "compiler/analysis/effects.h"
#include "compiler/analysis/origins.h"
#include "compiler/analysis/pointers.h"
#include "compiler/instrument/steps.h"

static bool is_argument(const struct rh_checks *checks, LLVMValueRef value, uint32_t *number, bool *is_struct)
{
    LLVMValueRef kernel = checks->unit->kernel;
    if (!LLVMIsAArgument(value) || LLVMGetParamParent(value) != kernel)
        return false;
    for (*number = 0; LLVMGetParam(kernel, *number) != value; ++*number)
        continue;
    *is_struct = rh_attribute(kernel, *number + 1, "byref");
    return true;
}

/* Says in `target` where the pointer is before the launch. */
static bool trace(const struct rh_checks *checks, LLVMValueRef pointer, struct rh_check_site *target)
{
    bool is_struct;
    int64_t offset;
    target->base = RH_BASE_ARGUMENT;
    if (is_argument(checks, pointer, &target->variable, &is_struct))
        return !is_struct;
    if (!LLVMIsALoadInst(pointer) || !rh_is_plain_access(pointer) ||
        LLVMGetTypeKind(LLVMTypeOf(pointer)) != LLVMPointerTypeKind)
        return false;
    LLVMValueRef root =
        rh_constant_root(LLVMGetModuleDataLayout(checks->unit->module), LLVMGetOperand(pointer, 0), &offset);
    if (offset < 0 || offset >= INT32_MAX)
        return false;
    if (is_argument(checks, root, &target->variable, &is_struct) && is_struct) {
        target->extent = offset;
        return true;
    }
    if (LLVMIsAGlobalVariable(root) && rh_name_starts(root, RH_DATA_PREFIX)) {
        target->base = RH_BASE_VARIABLE;
        target->extent = strtoull(rh_name(root) + strlen(RH_DATA_PREFIX), NULL, 10) + offset;
        return true;
    }
    if (target->size)
        return false;
    target->size = offset + 1;
    return trace(checks, root, target);
}

static void add_target(struct rh_checks *checks, uint32_t first, LLVMValueRef call, struct rh_check_site target)
{
    for (const struct rh_check_site *site = checks->sites + first; site < checks->sites + checks->table.site_count;
         site++)
        if (site->base == target.base && site->variable == target.variable && site->extent == target.extent &&
            site->size == target.size)
            return;
    rh_add_site(checks, call, target);
}

static bool is_in_constant(const struct rh_checks *checks, LLVMValueRef load)
{
    int64_t offset;
    LLVMValueRef root =
        rh_constant_root(LLVMGetModuleDataLayout(checks->unit->module), LLVMGetOperand(load, 0), &offset);
    return LLVMGetPointerAddressSpace(LLVMTypeOf(root)) == RH_SPACE_CONSTANT;
}

/* Targets are the sites from `first` on. */
static void trace_write(struct rh_checks *checks, uint32_t first, LLVMValueRef call, uint32_t number,
                        LLVMValueRef address)
{
    struct rh_origins origins = rh_origins_of(&checks->unit->arena, address);
    bool is_global = true;
    checks->sites[number].is_untraced = true;
    for (unsigned i = 0; i < origins.count; i++) {
        LLVMValueRef origin = origins.items[i];
        struct rh_check_site target = {.action = RH_ACTION_TARGET};
        uint32_t argument;
        bool is_struct;
        if (LLVMIsAGlobalVariable(origin) && LLVMGetPointerAddressSpace(LLVMTypeOf(origin)) == RH_SPACE_SHARED)
            is_global = false;
        else if (LLVMIsAGlobalVariable(origin))
            add_target(checks, first, call, target);
        else if (LLVMIsAAllocaInst(origin) || (is_argument(checks, origin, &argument, &is_struct) && is_struct))
            continue;
        else if (trace(checks, origin, &target))
            add_target(checks, first, call, target);
        else
            return;
        /* A kernel could store any pointer in global memory. */
        is_global &= !target.size && (target.base != RH_BASE_VARIABLE || is_in_constant(checks, origin));
    }
    checks->sites[number].is_untraced = false;
    checks->sites[number].is_global = is_global;
}

void rh_find_targets(struct rh_checks *checks)
{
    uint32_t first = checks->table.site_count;
    RH_EACH_FUNCTION (function, checks->unit->module)
        RH_EACH_BLOCK (block, function)
            RH_EACH_INSTRUCTION (instruction, block) {
                LLVMValueRef address;
                struct rh_check_site *site = rh_site_of_check(checks, instruction, &address);
                if (site && site->action != RH_ACTION_READ)
                    trace_write(checks, first, instruction, site - checks->sites, address);
            }
}
