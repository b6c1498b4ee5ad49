/* The vectoriser's pipeline. */
#include "compiler/cpu/vectorise.h"
#include "compiler/cpu/barriers/schedule.h"
#include "compiler/cpu/emit/emit.h"
#include "compiler/cpu/finish/finish.h"

#include <llvm-c/DebugInfo.h>

#include "compiler/ir/ir.h"

enum {
    /* A kernel this long may spill more than a host thread's stack can be trusted to hold. */
    SHALLOW_INSTRUCTIONS = 1000,
    MOST_REGIONS = 4, /* that run in segments; each takes a new analysis */
};

static LLVMValueRef *list_definitions(struct rh_unit *unit, unsigned *count)
{
    LLVMValueRef *functions = NULL;
    *count = 0;
    RH_EACH_FUNCTION (function, unit->module)
        if (!LLVMIsDeclaration(function))
            RH_PUSH(&unit->arena, functions, *count, function);
    return functions;
}

static void widen_sums(struct rh_simd *simd, LLVMValueRef function)
{
    struct rh_analysis analysis;
    rh_analyse(&analysis, simd->unit, function, simd->width);
    if (!rh_widen_indices(simd->unit, &analysis))
        rh_pass_idle(simd->unit);
    rh_pass_tidy(simd->unit);
}

/* Returns whether any code now runs in segments. */
static bool run_in_segments(struct rh_simd *simd, LLVMValueRef function)
{
    for (unsigned count = 0; count < MOST_REGIONS; count++) {
        struct rh_analysis analysis;
        rh_analyse(&analysis, simd->unit, function, simd->width);
        if (!rh_run_in_segments(simd, &analysis))
            return count;
        rh_pass_tidy(simd->unit);
        rh_pass_require(simd->unit, function, RH_FORM_CLOSED);
    }
    return true;
}

static void emit_function(struct rh_simd *simd, LLVMValueRef function, uint64_t frame_size)
{
    struct rh_unit *unit = simd->unit;
    struct rh_analysis analysis;
    rh_analyse(&analysis, unit, function, simd->width);
    if (function != unit->kernel || unit->info.uses_services || analysis.instruction_count > SHALLOW_INSTRUCTIONS)
        simd->header->flags |= RH_CPU_DEEP_STACK;
    if (function == unit->kernel && simd->header->flags & RH_CPU_ROWS)
        simd->header->tile_width = rh_choose_tile_width(simd, &analysis);
    /* Without a frame pointer LLVM cannot align the stack for spills, and each would straddle two cache lines. */
    if (rh_may_spill(simd, &analysis))
        rh_add_string_attribute(rh_map_get(&simd->vector_functions, function).pointer, "frame-pointer", "all");
    rh_emit_vector_function(simd, &analysis, frame_size);
}

/* Returns the size of its frame. */
static uint64_t vectorize_function(struct rh_simd *simd, LLVMValueRef function)
{
    struct rh_unit *unit = simd->unit;
    uint64_t frame_size = 0;
    RH_RUN_ON(unit, function, PLACE_LOCALS, frame_size = rh_lay_out_private(simd, function));
    simd->header->private_size += frame_size / simd->width;
    RH_RUN_ON(unit, function, WIDEN_SUMS, widen_sums(simd, function));
    bool has_segments = false;
    RH_RUN_ON(unit, function, SEGMENTS, has_segments = run_in_segments(simd, function));
    if (has_segments)
        RH_RUN_ON(unit, function, WIDEN_SUMS, widen_sums(simd, function));
    rh_pass_require(unit, function, RH_FORM_CLOSED);
    RH_RUN_ON(unit, rh_map_get(&simd->vector_functions, function).pointer, VECTORISE,
              emit_function(simd, function, frame_size));
    return frame_size;
}

/* Follows a pass that may have changed the kernel. */
static void renew_trial(struct rh_unit *unit, struct rh_analysis *trial, bool changed)
{
    if (!changed)
        return;
    rh_pass_tidy(unit);
    rh_pass_require(unit, unit->kernel, RH_FORM_CLOSED);
    rh_analyse(trial, unit, unit->kernel, unit->request->target.warp_size);
}

/* Returns the size of the kernel's frame. */
static uint64_t vectorize_functions(struct rh_simd *simd, struct rh_analysis *trial)
{
    struct rh_unit *unit = simd->unit;
    RH_RUN_ON(unit, unit->kernel, COUNT_WINDOWS, renew_trial(unit, trial, rh_count_windows(trial)));
    RH_RUN_ON(unit, unit->kernel, FLATTEN_BRANCHES, renew_trial(unit, trial, rh_flatten_branches(simd, trial)));
    RH_RUN_ON(unit, unit->kernel, UNROLL_ROW_LOOPS,
              renew_trial(unit, trial, simd->has_row_loops = rh_unroll_row_loops(simd, trial)));
    unsigned most_lanes = rh_lanes_to_unflatten(simd, trial);
    simd->has_segments = (simd->is_unflattened = most_lanes) || rh_may_run_in_segments(simd, trial);
    unsigned warp = unit->request->target.warp_size, width = rh_choose_width(simd, trial);
    width = most_lanes ? RH_MIN(width, most_lanes) : width;
    simd->header->width = simd->width = width != warp && rh_pass_choose(unit, RH_PASS_FIT_WIDTH) ? width : warp;
    if (most_lanes)
        RH_RUN_ON(unit, unit->kernel, UNFLATTEN_INDEX, (rh_unflatten(simd, trial), rh_pass_tidy(unit)));

    unsigned count;
    uint64_t kernel_frame = 0;
    LLVMValueRef *functions = list_definitions(unit, &count);
    for (unsigned i = 0; i < count; i++)
        rh_declare_vector_function(simd, functions[i]);
    for (unsigned i = 0; i < count; i++) {
        uint64_t frame = vectorize_function(simd, functions[i]);
        kernel_frame = functions[i] == unit->kernel ? frame : kernel_frame;
    }
    LLVMSetLinkage(unit->kernel, LLVMInternalLinkage); /* the scalar functions are now unused, and go */
    return kernel_frame;
}

bool rh_vectorize(struct rh_unit *unit, const struct rh_processor *processor, struct rh_cpu_header *header)
{
    struct rh_simd simd = {.unit = unit, .processor = processor, .header = header};
    simd.vector_functions = simd.plain_atomics = (struct rh_map){.arena = &unit->arena};
    struct rh_analysis trial;
    rh_analyse(&trial, unit, unit->kernel, unit->request->target.warp_size);
    uint64_t kernel_frame = vectorize_functions(&simd, &trial);

    LLVMValueRef entry = rh_map_get(&simd.vector_functions, unit->kernel).pointer;
    unit->kernel = NULL;
    LLVMStripModuleDebugInfo(unit->module);
    rh_pass_run(unit, NULL, RH_PASS_DROP_UNUSED);
    rh_pass_run(unit, NULL, RH_PASS_EMIT);
    RH_RUN(unit, TIDY_VECTORS, rh_tidy_vectors(unit));
    rh_pass_run(unit, NULL, RH_PASS_WARP);
    RH_RUN_ON(unit, entry, SCHEDULE_WARPS, rh_schedule_warps(&simd, entry, kernel_frame));
    return !unit->failed;
}
