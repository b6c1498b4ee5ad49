/* The vectoriser's pipeline. */
#include "compiler/simd/simd.h"

#include <llvm-c/DebugInfo.h>

#include "compiler/ir/ir.h"

#define UNROLL "loop-unroll<O1;no-partial;no-peeling;no-runtime;no-upperbound;full-unroll-max=0>,"
#define UNROLL_WALKS "dce," UNROLL UNROLL "early-cse,dce,unreachableblockelim,loop-simplify,lcssa"

enum {
    /* A kernel this long may spill more than a host thread's stack can be trusted to hold. */
    SHALLOW_INSTRUCTIONS = 1000,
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

static bool vectorize_function(struct rh_simd *simd, LLVMValueRef function, uint64_t *frame_size)
{
    struct rh_unit *unit = simd->unit;
    struct rh_analysis analysis;
    *frame_size = rh_lay_out_private(simd, function);
    simd->header->private_size += *frame_size / simd->width;

    rh_analyse(&analysis, unit, function, simd->width);
    rh_widen_indices(unit, &analysis);
    /* Hoisting comes first: an invariant that later code took from inside a loop would look varying there. */
    if (!rh_unit_optimize_function(unit, function, "dce,loop-mssa(licm),early-cse,dce,lcssa"))
        return false;
    rh_analyse(&analysis, unit, function, simd->width);
    if (function != unit->kernel || unit->info.uses_services || analysis.instruction_count > SHALLOW_INSTRUCTIONS)
        simd->header->flags |= RH_CPU_DEEP_STACK;
    if (function == unit->kernel && simd->header->flags & RH_CPU_ROWS)
        simd->header->tile_width = rh_choose_tile_width(simd, &analysis);
    /* Without a frame pointer LLVM cannot align the stack for spills, and each would straddle two cache lines. */
    if (rh_may_spill(simd, &analysis))
        rh_add_string_attribute(rh_map_get(&simd->variants, function).pointer, "frame-pointer", "all");
    rh_emit_variant(simd, &analysis, *frame_size);
    return true;
}

/* Sets the size of the kernel's frame. */
static bool vectorize_functions(struct rh_simd *simd, struct rh_analysis *trial, uint64_t *kernel_frame)
{
    struct rh_unit *unit = simd->unit;
    if ((simd->walks = rh_unroll_walks(simd, trial))) {
        if (!rh_unit_optimize_function(unit, unit->kernel, UNROLL_WALKS) || !rh_unit_checkpoint(unit, "walks"))
            return false;
        rh_analyse(trial, unit, unit->kernel, unit->request->target.warp_size);
    }
    simd->header->width = simd->width = rh_choose_width(simd, trial);

    unsigned count;
    uint64_t frame;
    LLVMValueRef *functions = list_definitions(unit, &count);
    for (unsigned i = 0; i < count; i++)
        rh_declare_variant(simd, functions[i]);
    for (unsigned i = 0; i < count; i++)
        if (!vectorize_function(simd, functions[i], functions[i] == unit->kernel ? kernel_frame : &frame))
            return false;
    LLVMSetLinkage(unit->kernel, LLVMInternalLinkage); /* the scalar functions are now unused, and go */
    return true;
}

static void leave_scalar(struct rh_simd *simd, const struct rh_analysis *trial)
{
    simd->header->flags |= RH_CPU_SCALAR;
    simd->header->width = simd->width = rh_scalar_width(simd);
    simd->header->tile_width = rh_choose_tile_width(simd, trial);
    rh_declare_variant(simd, simd->unit->kernel);
    rh_emit_scalar(simd);
}

bool rh_vectorize(struct rh_unit *unit, const struct rh_processor *processor, struct rh_cpu_header *header)
{
    struct rh_simd simd = {.unit = unit, .processor = processor, .header = header};
    simd.variants = simd.plain_atomics = (struct rh_map){.arena = &unit->arena};
    struct rh_analysis trial;
    uint64_t kernel_frame = 0;
    rh_analyse(&trial, unit, unit->kernel, unit->request->target.warp_size);
    if (rh_stays_scalar(&simd, &trial))
        leave_scalar(&simd, &trial);
    else if (!vectorize_functions(&simd, &trial, &kernel_frame))
        return false;

    LLVMValueRef entry = rh_map_get(&simd.variants, unit->kernel).pointer;
    unit->kernel = NULL;
    LLVMStripModuleDebugInfo(unit->module);
    if (!rh_unit_optimize(unit, "globaldce") || !rh_unit_checkpoint(unit, "emit") ||
        !rh_unit_optimize(unit,
                          "always-inline,function(unreachableblockelim,sroa,early-cse,dce,loop-simplify,lcssa)") ||
        !rh_unit_checkpoint(unit, "warp"))
        return false;
    rh_schedule_warps(&simd, entry, kernel_frame);
    return true;
}
