/* The CPU's pipeline, from top to bottom. */
#include "compiler/cpu/cpu.h"

#include <llvm-c/DebugInfo.h>
#include <stdio.h>
#include <string.h>

#include "compiler/check/check.h"
#include "compiler/cpu/lower.h"
#include "compiler/ir/arrays.h"
#include "compiler/ir/bit_loops.h"
#include "compiler/prepare/passes.h"
#include "compiler/prepare/prepare.h"
#include "compiler/simd/simd.h"
#include "util/log.h"

#define COMBINE "instcombine<no-verify-fixpoint>"

/* Scalar code is far cheaper to optimise than vector code, so most of the work is done here. Nothing threads jumps,
 * and nothing adds phis of addresses or widens counters, which would lose shapes or double vectors. */
#define OPTIMIZE_SCALARS                                                                                               \
    "function(correlated-propagation,loop-mssa(licm<no-allowspeculation>,loop-rotate,licm),simplifycfg," COMBINE       \
    ",loop(loop-deletion,loop-unroll-full),sroa,gvn<no-pre;no-load-pre>," COMBINE ",dse,adce,simplifycfg)"

#define LOOP_FORM "function(lower-switch,unreachableblockelim,fix-irreducible,loop-simplify)"

#define NORMAL_FORM                                                                                                    \
    "function(loop-mssa(licm),early-cse,dce,lower-switch,unreachableblockelim,fix-irreducible,loop-simplify,lcssa)"

#define OPTIMIZE_RESULT                                                                                                \
    "function(sroa,early-cse<memssa>," COMBINE                                                                         \
    ",simplifycfg,loop-mssa(licm),loop(loop-unroll-full),simplifycfg,vector-combine,early-cse<memssa>," COMBINE        \
    ",adce,simplifycfg),globaldce"

#define VECTORIZE_THREADS "function(loop(indvars),loop-vectorize,slp-vectorizer,vector-combine," COMBINE ",simplifycfg)"

enum { UNROLL_ROUNDS = 3 };

void rh_lower_each(struct rh_unit *unit, void (*lower)(struct rh_unit *unit, LLVMValueRef instruction))
{
    RH_EACH_FUNCTION (function, unit->module)
        RH_EACH_BLOCK (block, function)
            RH_EACH_INSTRUCTION (instruction, block) {
                rh_position_before(unit->builder, instruction);
                lower(unit, instruction);
            }
}

static void mark_functions(struct rh_unit *unit, const struct rh_processor *processor)
{
    RH_EACH_FUNCTION (function, unit->module) {
        if (!LLVMIsDeclaration(function))
            rh_processor_mark(processor, function);
        else if (rh_name_starts(function, "Sleef_"))
            rh_mark_pure(function);
    }
}

/* The data segment may lie at any distance from the code. LLVM-C cannot take back a promise that a variable is near,
 * so each is declared anew. */
static void reach_data_by_table(struct rh_unit *unit)
{
    LLVMValueRef last = LLVMGetLastGlobal(unit->module);
    RH_EACH (LLVMValueRef, old, last, LLVMGetPreviousGlobal) {
        if (!rh_name_starts(old, RH_DATA_PREFIX))
            continue;
        char name[64];
        snprintf(name, sizeof name, RH_CPU_DATA_PREFIX "%s", rh_name(old) + strlen(RH_DATA_PREFIX));
        LLVMValueRef variable = LLVMAddGlobalInAddressSpace(unit->module, LLVMGlobalGetValueType(old), name,
                                                            LLVMGetPointerAddressSpace(LLVMTypeOf(old)));
        LLVMSetAlignment(variable, LLVMGetAlignment(old));
        LLVMSetGlobalConstant(variable, LLVMIsGlobalConstant(old));
        rh_describe_variable(variable, rh_variable_description(old));
        LLVMReplaceAllUsesWith(old, variable);
        LLVMDeleteGlobal(old);
    }
}

static bool run_exchanged(struct rh_unit *unit, unsigned axis, bool grid_too)
{
    rh_exchange_axes(unit, axis, grid_too);
    if (rh_run_in_rows(unit))
        return true;
    rh_exchange_axes(unit, axis, grid_too);
    return false;
}

/* Returns the header's flags for it. */
static uint32_t choose_order(struct rh_unit *unit)
{
    unsigned axis = rh_preferred_axis(unit);
    if (axis && run_exchanged(unit, axis, true))
        return RH_CPU_ROWS | RH_CPU_TURNED_BLOCKS | RH_CPU_TURNED_GRID | (axis == 2 ? RH_CPU_TURNED_TO_Z : 0);
    if (rh_prefers_turned_blocks(unit))
        return run_exchanged(unit, 1, false) ? RH_CPU_ROWS | RH_CPU_TURNED_BLOCKS : 0;
    return rh_run_in_rows(unit) ? RH_CPU_ROWS : 0;
}

/* Lanes meet at the ends of loops, so even the functions that no other pass may touch need theirs in form. */
static bool lower_for_debugger(struct rh_unit *unit)
{
    rh_hold_for_debugger(unit, false);
    bool done = rh_unit_optimize(unit, LOOP_FORM);
    rh_hold_for_debugger(unit, true);
    rh_describe_variables(unit);
    return done;
}

static bool lower(struct rh_unit *unit, const struct rh_processor *processor, struct rh_cpu_header *header)
{
    if (unit->debugging && !lower_for_debugger(unit))
        return false;
    header->flags |= choose_order(unit);
    bool in_rows = header->flags & RH_CPU_ROWS;
    rh_pin_branches(unit);
    for (int round = 0; !round || (round < UNROLL_ROUNDS && rh_request_whole_loops(unit)); round++)
        if (!rh_unit_optimize(unit, OPTIMIZE_SCALARS "," LOOP_FORM))
            return false;
    /* A trip takes what the last one stored, without reading it. In shared memory another lane may write between. */
    if (!rh_has_shared(unit) && !rh_unit_optimize(unit, "function(loop-load-elim)," LOOP_FORM))
        return false;
    if (!unit->debugging && (!rh_replace_bit_loops(unit) || !rh_sum_series(unit) || !rh_promote_arrays(unit)))
        return false;
    rh_unpin_branches(unit);

    rh_expand_memory_calls(unit);
    rh_split_accesses(unit);
    if (!rh_unit_optimize(unit, "function(sroa,scalarizer<variable-insert-extract>,instsimplify)"))
        return false;
    rh_make_arithmetic_total(unit);
    rh_lower_narrow_floats(unit);
    if (in_rows)
        rh_interleave_grid_strides(unit);
    rh_mark_prefetches(unit, processor, in_rows);
    rh_mark_tallies(unit);
    rh_lower_primitives(unit, in_rows);
    rh_lay_out_shared(unit, header);
    reach_data_by_table(unit);
    if (!rh_unit_optimize(unit, NORMAL_FORM))
        return false;
    if (rh_mark_polling_loops(unit))
        header->flags |= RH_CPU_POLLS;
    return rh_unit_checkpoint(unit, "scalar");
}

static void add_header(struct rh_unit *unit, const struct rh_cpu_header *header)
{
    LLVMValueRef bytes = LLVMConstStringInContext2(unit->context, (const char *)header, sizeof *header, true);
    LLVMValueRef variable = LLVMAddGlobal(unit->module, LLVMTypeOf(bytes), RH_CPU_HEADER);
    LLVMSetInitializer(variable, bytes);
    LLVMSetGlobalConstant(variable, true);
    LLVMSetAlignment(variable, _Alignof(struct rh_cpu_header));
    unit->info.private_size = header->private_size;
}

/* Leaves an entry that traps. Vector code takes most of the time to compile, and adds nothing that a query reports. */
static bool reduce_to_outline(struct rh_unit *unit, struct rh_cpu_header *header)
{
    header->width = unit->request->target.warp_size;
    header->private_size = rh_private_bytes(unit->module);
    LLVMValueRef entry = LLVMAddFunction(unit->module, RH_CPU_ENTRY,
                                         LLVMFunctionType(LLVMVoidTypeInContext(unit->context), NULL, 0, false));
    LLVMPositionBuilderAtEnd(unit->builder, LLVMAppendBasicBlockInContext(unit->context, entry, ""));
    LLVMSetCurrentDebugLocation2(unit->builder, NULL);
    rh_build_intrinsic(unit->builder, "llvm.trap", NULL, 0, NULL, 0);
    LLVMBuildUnreachable(unit->builder);
    LLVMSetLinkage(unit->kernel, LLVMInternalLinkage);
    unit->kernel = NULL;
    return rh_unit_optimize(unit, "globaldce");
}

static bool emit(struct rh_unit *unit, struct rh_code *code)
{
    if (unit->request->listing != RH_LISTING_IR)
        return rh_unit_emit(unit, unit->request->listing ? LLVMAssemblyFile : LLVMObjectFile, code);
    char *text = LLVMPrintModuleToString(unit->module);
    *code = (struct rh_code){unit->info, strdup(text), strlen(text) + 1};
    LLVMDisposeMessage(text);
    return code->bytes != NULL;
}

static void log_form(const struct rh_unit *unit, const struct rh_cpu_header *header)
{
    const char *order = header->flags & RH_CPU_TURNED_TO_Z   ? ", along z"
                        : header->flags & RH_CPU_TURNED_GRID ? ", along columns of the grid"
                        : header->flags & RH_CPU_ROWS        ? ", along rows of the grid"
                                                             : "";
    if (header->flags & RH_CPU_SCALAR)
        rh_log("jit", "%s: one thread at a time, since lanes would only move data apart%s", unit->request->kernel,
               order);
    else
        rh_log("jit", "%s: vector code, %u lanes wide%s", unit->request->kernel, header->width, order);
}

bool rh_cpu_compile(struct rh_unit *unit, struct rh_code *code)
{
    struct rh_processor processor;
    struct rh_cpu_header header = {0};
    if (!rh_processor_init(&processor, unit) || !rh_prepare(unit))
        return false;
    mark_functions(unit, &processor);
    if (!lower(unit, &processor, &header))
        return false;

    const char *obstacle = rh_needs_lanes(unit);
    if (unit->request->facts.outline) {
        if (!reduce_to_outline(unit, &header))
            return false;
    } else if (obstacle) {
        rh_log("jit", "%s: a stack for each lane, because of %s", unit->request->kernel, obstacle);
        rh_compile_for_lanes(unit, &header);
    } else {
        if (!rh_vectorize(unit, &processor, &header))
            return false;
        log_form(unit, &header);
    }
    if (!unit->debugging)
        LLVMStripModuleDebugInfo(unit->module);
    add_header(unit, &header);
    rh_check_add_table(unit);
    if (!rh_unit_checkpoint(unit, "block") || !rh_unit_optimize(unit, OPTIMIZE_RESULT) ||
        (header.flags & (RH_CPU_SCALAR | RH_CPU_SCALAR_LOOPS) && !rh_unit_optimize(unit, VECTORIZE_THREADS)))
        return false;
    if (!obstacle) {
        rh_cut_long_blocks(unit, processor.vector_bytes);
        rh_anchor_vectors(unit);
        if (processor.slow_crossing && !rh_widen_conditions(unit, processor.vector_bytes))
            return false;
    }
    return rh_unit_checkpoint(unit, "final") && emit(unit, code);
}
