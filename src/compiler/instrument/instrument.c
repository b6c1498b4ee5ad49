/* The instrumentation's pipeline. It runs on scalar code, before the optimiser can draw conclusions from a fault or
 * blur a line number. The vectoriser then turns each access and sync into one call for a whole warp. */
#include <stdio.h>

#include "compiler/instrument/locals.h"
#include "compiler/instrument/skips.h"
#include "compiler/ir/ops.h"
#include "compiler/opt/split_accesses.h"
#include "compiler/pass/pass.h"

enum { MOST_ARGUMENTS = 8 };

static const char guarded_prefix[] = "rh.if.";

LLVMValueRef rh_build_check(struct rh_checks *checks, const char *name, LLVMTypeRef result, LLVMValueRef site,
                            LLVMValueRef *more, unsigned count)
{
    LLVMBuilderRef builder = checks->unit->builder;
    LLVMValueRef arguments[MOST_ARGUMENTS] = {rh_build_op(builder, RH_OP_CPU_BLOCK, checks->pointer), site};
    arguments[2] = rh_build_op(builder, RH_OP_CPU_THREAD, checks->i32);
    memcpy(arguments + 3, more, count * sizeof *more);
    return rh_build_call(builder, name, result, arguments, 3 + count);
}

/* Its parameters are the condition, the site and the rest. */
static void define_guarded(struct rh_checks *checks, LLVMValueRef function, const char *name)
{
    struct rh_unit *unit = checks->unit;
    LLVMValueRef parameters[MOST_ARGUMENTS];
    LLVMGetParams(function, parameters);
    LLVMSetLinkage(function, LLVMInternalLinkage);
    rh_add_attribute(function, LLVMAttributeFunctionIndex, "alwaysinline", 0);
    LLVMBasicBlockRef entry = LLVMAppendBasicBlockInContext(unit->context, function, "");
    LLVMBasicBlockRef faulty = LLVMAppendBasicBlockInContext(unit->context, function, "");
    LLVMBasicBlockRef done = LLVMAppendBasicBlockInContext(unit->context, function, "");
    LLVMSetCurrentDebugLocation2(unit->builder, NULL);
    LLVMPositionBuilderAtEnd(unit->builder, entry);
    LLVMBuildCondBr(unit->builder, parameters[0], faulty, done);
    LLVMPositionBuilderAtEnd(unit->builder, faulty);
    rh_build_check(checks, name, checks->nothing, parameters[1], parameters + 2, LLVMCountParams(function) - 2);
    LLVMBuildBr(unit->builder, done);
    LLVMPositionBuilderAtEnd(unit->builder, done);
    LLVMBuildRetVoid(unit->builder);
}

/* A function that is inlined at the end spares splitting blocks here. */
void rh_build_check_if(struct rh_checks *checks, LLVMValueRef condition, const char *name, LLVMValueRef site,
                       LLVMValueRef *more, unsigned count)
{
    char guarded[64];
    LLVMValueRef arguments[MOST_ARGUMENTS] = {condition, site};
    memcpy(arguments + 2, more, count * sizeof *more);
    snprintf(guarded, sizeof guarded, "%s%s", guarded_prefix, name);
    rh_build_call(checks->unit->builder, guarded, checks->nothing, arguments, 2 + count);
}

void rh_build_fault_if(struct rh_checks *checks, LLVMValueRef condition, LLVMValueRef site, LLVMValueRef detail)
{
    rh_build_check_if(checks, condition, "rh_check_fault", site, &detail, 1);
}

static void replace_heap(struct rh_checks *checks, const char *name, const char *substitute,
                         enum rh_check_action action)
{
    LLVMValueRef function = LLVMGetNamedFunction(checks->unit->module, name);
    if (!function)
        return;
    RH_EACH_USE (use, function) {
        LLVMValueRef call = LLVMGetUser(use),
                     site = rh_add_site(checks, call, (struct rh_check_site){.action = action});
        rh_position_before(checks->unit->builder, call);
        rh_replace(call, rh_build_check(checks, substitute, LLVMTypeOf(call), site,
                                        RH_VALUES(LLVMGetOperand(call, 0), LLVMGetOperand(call, 1))));
    }
}

/* Loads come first, since what a value is used for must be judged before the checks of stores use it too. */
static void instrument_function(struct rh_checks *checks, LLVMValueRef function)
{
    LLVMValueRef *instructions = NULL;
    size_t count = 0;
    for (int loads = 1; loads >= 0; loads--)
        RH_EACH_BLOCK (block, function)
            RH_EACH_INSTRUCTION (instruction, block)
                if (!!LLVMIsALoadInst(instruction) == loads)
                    RH_PUSH(&checks->unit->arena, instructions, count, instruction);
    for (size_t i = 0; i < count; i++) {
        rh_position_before(checks->unit->builder, instructions[i]);
        rh_instrument_sync(checks, instructions[i]);
        if (checks->kinds & (RH_CHECKS_MEMORY | RH_CHECKS_RACES))
            rh_instrument_access(checks, instructions[i]);
    }
}

static void follow_locals(struct rh_checks *checks)
{
    bool follows_values = checks->kinds & RH_CHECKS(UNINITIALIZED);
    checks->locals = RH_NEW(&checks->unit->arena, struct rh_locals, 1);
    rh_forget_holds(checks->unit);
    if (follows_values)
        rh_widen_functions(checks->unit);
    rh_locals_init(checks->locals, checks);
    if (follows_values)
        rh_spell_short_copies(checks->locals);
    rh_find_pointees(checks->locals);
    if (follows_values) {
        rh_find_taints(checks->locals);
        rh_follow_unwritten(checks->locals);
    }
}

static void instrument(struct rh_unit *unit)
{
    struct rh_checks *checks = unit->checks = RH_NEW(&unit->arena, struct rh_checks, 1);
    rh_checks_init(checks, unit);
    checks->table.is_cuda = unit->is_cuda;
    RH_EACH_FUNCTION (function, unit->module)
        rh_sink_shared_loads(unit, function);
    if (checks->kinds & RH_CHECKS_MEMORY && !unit->debugging)
        follow_locals(checks);
    RH_EACH_FUNCTION (function, unit->module)
        instrument_function(checks, function);
    rh_instrument_returns(checks, unit->kernel);
    if (checks->kinds & RH_CHECKS_RACES) {
        rh_find_targets(checks);
        rh_find_safe_reads(checks);
        rh_find_check_bundles(checks);
    }
    replace_heap(checks, "rh_services_allocate", "rh_check_malloc", RH_ACTION_ALLOCATE);
    replace_heap(checks, "rh_services_free", "rh_check_free", RH_ACTION_FREE);
    if (checks->locals)
        rh_lay_out_frames(checks->locals);
    rh_forget_marks(unit);
    RH_EACH_FUNCTION (function, unit->module)
        if (rh_name_starts(function, guarded_prefix))
            define_guarded(checks, function, rh_name(function) + strlen(guarded_prefix));
    rh_pass_tidy(unit);
}

/* The plain ones go first, since they may hold the others' indices and addresses. */
static void release_arrays(struct rh_unit *unit)
{
    if (rh_release_arrays(unit, true))
        rh_pass_tidy(unit);
    bool has_split = rh_split_chosen_accesses(unit);
    if (rh_release_arrays(unit, false) || has_split)
        rh_pass_tidy(unit);
}

void rh_check_instrument(struct rh_unit *unit)
{
    if (!(unit->request->target.checks & RH_CHECKS_ALL))
        return;
    if (unit->request->target.checks & RH_CHECKS_MEMORY && !unit->debugging)
        RH_RUN(unit, RELEASE_ARRAYS, release_arrays(unit));
    /* The members of a vector that nothing uses are then not read. */
    RH_RUN(unit, SPLIT_FOR_CHECKER, (rh_split_accesses(unit), rh_pass_tidy(unit)));
    RH_RUN(unit, INSTRUMENT, instrument(unit));
    if (!unit->failed && unit->checks->locals)
        RH_RUN(unit, TIDY_SHADOWS, (rh_pass_tidy(unit), rh_finish_shadows(unit)));
    if (unit->request->target.checks & RH_CHECKS(BARRIER_DIVERGENCE))
        RH_RUN_ON(unit, unit->kernel, FOLLOW_ROUTES, rh_instrument_skips(unit));
    rh_pass_run(unit, NULL, RH_PASS_CHECK);
}
