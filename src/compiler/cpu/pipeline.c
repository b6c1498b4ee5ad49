/* The CPU's pipeline, from top to bottom. */
#include "compiler/cpu/pipeline.h"

#include <llvm-c/DebugInfo.h>
#include <stdio.h>
#include <string.h>

#include "compiler/cpu/arith/arith.h"
#include "compiler/cpu/fibers/fibers.h"
#include "compiler/cpu/finish/finish.h"
#include "compiler/cpu/grid/grid.h"
#include "compiler/cpu/lower/lower.h"
#include "compiler/cpu/vectorise.h"
#include "compiler/cpu/watch/watch.h"
#include "compiler/instrument/instrument.h"
#include "compiler/ir/flush.h"
#include "compiler/ir/ops.h"
#include "compiler/lockstep/lockstep.h"
#include "compiler/opt/bit_loops.h"
#include "compiler/opt/extensions.h"
#include "compiler/opt/promote_arrays.h"
#include "compiler/opt/split_accesses.h"
#include "compiler/pass/pass.h"
#include "compiler/prepare/prepare.h"
#include "util/log.h"

enum { UNROLL_ROUNDS = 3 };

/* What quick code does without: the optimisers, and the passes that copy code. */
static const enum rh_pass dear_passes[] = {
    RH_PASS_UNROLL_SHORT_LOOPS, RH_PASS_PREFETCH,         RH_PASS_UNROLL_ROW_LOOPS,
    RH_PASS_GUESS_SHAPES,       RH_PASS_WIDEN_SUMS,       RH_PASS_COPY_FOR_FULL_WARPS,
    RH_PASS_SCALAR_TAILS,       RH_PASS_TEST_NEARBY,      RH_PASS_OPTIMISE_VECTORS,
    RH_PASS_ANCHOR_VECTORS,     RH_PASS_WIDEN_CONDITIONS, RH_PASS_SPLIT_AT_BARRIERS,
    RH_PASS_CUT_LONG_FUNCTIONS, RH_PASS_OPTIMISE_SCALARS, RH_PASS_ARRAYS_TO_REGISTERS,
    RH_PASS_COUNT_BITS,         RH_PASS_SEGMENTS,         RH_PASS_FLATTEN_BRANCHES,
    RH_PASS_VECTORS_FOR_GROUPS, RH_PASS_SHARE_STRIDES,    RH_PASS_UNFLATTEN_INDEX,
};

static void mark_functions(struct rh_unit *unit, const struct rh_processor *processor)
{
    RH_EACH_FUNCTION (function, unit->module) {
        if (!LLVMIsDeclaration(function))
            rh_processor_mark(processor, function);
        else if (rh_name_starts(function, "Sleef_") || rh_name_starts(function, RH_PARTS_PREFIX))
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
        return rh_pass_choose(unit, RH_PASS_TURN_AXES);
    rh_exchange_axes(unit, axis, grid_too);
    return false;
}

/* Returns the header's flags for it. */
static uint32_t choose_order(struct rh_unit *unit)
{
    /* Other axes would make other warps. */
    bool may_turn = !unit->lockstep.exchanges && rh_pass_may_choose(unit, RH_PASS_TURN_AXES);
    unsigned axis = may_turn ? rh_preferred_axis(unit) : 0;
    /* A grid whose y is not used is one block high, so turning that too would make each block a tile. */
    if (axis == 1 && !rh_first_call(unit->module, RH_OP_BLOCK_ID_Y) && rh_prefers_turned_blocks(unit) &&
        run_exchanged(unit, 1, false))
        return RH_CPU_ROWS | RH_CPU_TURNED_BLOCKS;
    if (axis && run_exchanged(unit, axis, true))
        return RH_CPU_ROWS | RH_CPU_TURNED_BLOCKS | RH_CPU_TURNED_GRID | (axis == 2 ? RH_CPU_TURNED_TO_Z : 0);
    if (may_turn && rh_prefers_turned_blocks(unit))
        return run_exchanged(unit, 1, false) ? RH_CPU_ROWS | RH_CPU_TURNED_BLOCKS : 0;
    return rh_run_in_rows(unit) ? RH_CPU_ROWS : 0;
}

static void optimise(struct rh_unit *unit)
{
    bool requested = true;
    for (int round = 1; requested; round++) {
        rh_pass_run(unit, NULL, RH_PASS_OPTIMISE_SCALARS);
        requested = false;
        if (round < UNROLL_ROUNDS)
            RH_RUN(unit, UNROLL_SHORT_LOOPS, requested = rh_request_whole_loops(unit));
    }
    if (unit->debugging)
        return;
    RH_RUN_ON(unit, unit->kernel, COUNT_BITS, rh_replace_bit_loops(unit));
    RH_RUN_ON(unit, unit->kernel, ARRAYS_TO_REGISTERS, rh_promote_arrays(unit));
}

/* Takes the kernel to the form that both modes start from. If `lanes` is not NULL, that is why each lane will have a
 * stack; it is set here if that was asked for. */
static bool lower(struct rh_unit *unit, const struct rh_processor *processor, const char **lanes,
                  struct rh_cpu_header *header)
{
    if (!rh_prepare(unit))
        return false;
    mark_functions(unit, processor);
    if (unit->debugging || unit->request->target.lane_mode)
        *lanes = unit->debugging ? "debugging" : "ROSEHIP_CPU_MODE=lanes";
    else if (unit->progress.hazard)
        *lanes = unit->progress.hazard;
    bool is_independent = *lanes && unit->is_cuda;
    if (unit->debugging)
        RH_RUN(unit, DESCRIBE_VARIABLES, rh_describe_variables(unit));
    RH_RUN(unit, SPELL_FLUSHES, rh_spell_flushes(unit, rh_flush_bits));
    *header = (struct rh_cpu_header){.flags = *lanes ? 0 : choose_order(unit)};
    bool in_rows = header->flags & RH_CPU_ROWS;
    if (!in_rows && !*lanes)
        RH_RUN_ON(unit, unit->kernel, SHARE_STRIDES, rh_share_grid_strides(unit));
    optimise(unit);
    rh_unmark_meetings(unit);
    RH_RUN(unit, RESTORE_EXTENSIONS, rh_restore_extensions(unit));

    RH_RUN(unit, SPLIT_ACCESSES,
           (rh_spell_many_half_pairs(unit), rh_expand_memory_calls(unit), rh_split_accesses(unit), rh_pass_tidy(unit)));
    if (unit->lockstep.exchanges)
        RH_RUN(unit, STAGE_COPIES, rh_stage_copies(unit));
    RH_RUN(unit, LOWER_ESTIMATES, rh_lower_estimates(unit));
    RH_RUN(unit, LOWER_CONVERSIONS, rh_lower_conversions(unit));
    RH_RUN(unit, LOWER_NARROW_FLOATS, rh_lower_narrow_floats(unit));
    if (in_rows)
        RH_RUN(unit, INTERLEAVE_STRIDES, rh_interleave_grid_strides(unit));
    RH_RUN(unit, PREFETCH, rh_mark_prefetches(unit, processor, in_rows));
    if (*lanes)
        RH_RUN(unit, NOTE_LANE_WAITS, rh_note_lane_waits(unit));
    else
        RH_RUN(unit, PRIVATE_COUNTERS, rh_mark_private_counters(unit));
    if (rh_looks_for_hangs(unit) && unit->progress.may_wait_apart && !is_independent)
        RH_RUN(unit, WATCH_MASKS, rh_watch_masks(unit));
    RH_RUN(unit, LOWER_PRIMITIVES, rh_lower_primitives(unit, in_rows, is_independent));
    RH_RUN(unit, PLACE_SHARED, rh_lay_out_shared(unit, header));
    RH_RUN(unit, BIND_VARIABLES, reach_data_by_table(unit));
    RH_RUN(unit, MARK_POLLING, header->flags |= rh_mark_polling_loops(unit) ? RH_CPU_POLLS : 0);
    if (is_independent)
        RH_RUN(unit, MARK_WAITS, header->flags |= rh_mark_waiting_loops(unit) ? RH_CPU_POLLS : 0);
    if (rh_looks_for_hangs(unit))
        RH_RUN(unit, WATCH_LOOPS, rh_watch_loops(unit, header->flags & RH_CPU_POLLS, is_independent));
    header->flags |= unit->progress.waits_within_block ? RH_CPU_WAITS_WITHIN : 0;
    if (unit->checks)
        RH_RUN(unit, LOWER_SLOTS, rh_check_lower_slots(unit));
    rh_pass_run(unit, NULL, RH_PASS_SCALAR);
    return !unit->failed;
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
    rh_log("jit", "%s: vector code, %u lanes wide%s", unit->request->kernel, header->width, order);
}

bool rh_cpu_compile(struct rh_unit *unit, struct rh_code *code)
{
    struct rh_processor processor;
    struct rh_cpu_header header;
    const struct rh_compile_request *request = unit->request;
    const char *obstacle = NULL;
    for (size_t i = 0; request->facts.quick && i < RH_COUNT(dear_passes); i++)
        rh_pass_forgo(unit, dear_passes[i]);
    if (!rh_processor_init(&processor, unit) || !lower(unit, &processor, &obstacle, &header))
        return false;
    /* Whether vector code will do shows only now, and all that was decided so far took it that it would. */
    if (!obstacle && (obstacle = rh_needs_fibers(unit))) {
        rh_unit_restart(unit, request);
        if (!lower(unit, &processor, &obstacle, &header))
            return false;
    }

    if (obstacle) {
        rh_log("jit", "%s: a stack for each lane, because of %s", unit->request->kernel, obstacle);
        RH_RUN(unit, LANE_STACKS, rh_compile_for_fibers(unit, &header));
    } else if (rh_vectorize(unit, &processor, &header)) {
        log_form(unit, &header);
    }
    if (unit->failed)
        return false;
    RH_RUN(unit, SPELL_DOTS, rh_spell_dots(unit));
    RH_RUN(unit, SPELL_PICKS, rh_spell_picks(unit));
    RH_RUN(unit, SPELL_HALF_PAIRS, rh_spell_half_pairs(unit));
    if (!unit->debugging)
        LLVMStripModuleDebugInfo(unit->module);
    header.flags |= request->facts.quick ? RH_CPU_DEEP_STACK : 0; /* it keeps every value there */
    add_header(unit, &header);
    rh_check_add_table(unit);
    rh_pass_run(unit, NULL, RH_PASS_BLOCK);

    RH_RUN(unit, OPTIMISE_VECTORS, rh_optimise_vectors(unit));
    if (!obstacle) {
        RH_RUN(unit, CUT_LONG_BLOCKS, rh_cut_long_blocks(unit, processor.vector_bytes));
        RH_RUN(unit, ANCHOR_VECTORS, rh_anchor_vectors(unit));
        if (processor.slow_crossing)
            RH_RUN(unit, WIDEN_CONDITIONS, rh_widen_conditions(unit, processor.vector_bytes));
    }
    if (processor.vector_bytes == 64)
        RH_RUN(unit, RESPELL_BYTE_SHUFFLES, rh_respell_byte_shuffles(unit, &processor));
    if (!obstacle)
        RH_RUN(unit, CUT_LONG_FUNCTIONS, rh_cut_long_functions(unit, processor.vector_bytes));
    rh_pass_run(unit, NULL, RH_PASS_FINAL);
    RH_RUN(unit, GENERATE, emit(unit, code));
    return !unit->failed && code->bytes;
}
