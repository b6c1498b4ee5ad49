/* The frame of a vector function: its signature, its start and end, and which part of the emitter takes each
 * instruction. */
#include <stdio.h>

#include "abi/check.h"
#include "compiler/cpu/arith/arith.h"
#include "compiler/cpu/emit/emit.h"
#include "compiler/cpu/lower/lower.h"
#include "compiler/cpu/memory/memory.h"
#include "compiler/ir/ops.h"

enum { MOST_UNROLLED = 24, MOST_NEARBY = 64 };

static LLVMValueRef declare_entry(struct rh_unit *unit)
{
    LLVMTypeRef pointer = LLVMPointerTypeInContext(unit->context, 0), i32 = LLVMInt32TypeInContext(unit->context);
    return LLVMAddFunction(unit->module, RH_CPU_ENTRY,
                           LLVMFunctionType(i32, RH_TYPES(pointer, pointer, pointer, i32), false));
}

static LLVMValueRef declare_callee(struct rh_simd *simd, LLVMValueRef function)
{
    struct rh_unit *unit = simd->unit;
    unsigned count = RH_CONTEXT_PARAMETERS + LLVMCountParams(function);
    LLVMTypeRef *types = RH_NEW(&unit->arena, LLVMTypeRef, count);
    types[0] = types[1] = LLVMPointerTypeInContext(unit->context, 0);
    types[2] = LLVMInt32TypeInContext(unit->context);
    types[3] = LLVMIntTypeInContext(unit->context, simd->width);
    for (unsigned i = RH_CONTEXT_PARAMETERS; i < count; i++)
        types[i] =
            rh_wide_type(&unit->arena, LLVMTypeOf(LLVMGetParam(function, i - RH_CONTEXT_PARAMETERS)), simd->width);
    LLVMTypeRef result = rh_wide_type(&unit->arena, LLVMGetReturnType(LLVMGlobalGetValueType(function)), simd->width);
    LLVMValueRef vector_function =
        LLVMAddFunction(unit->module, rh_name(function), LLVMFunctionType(result, types, count, false));
    LLVMSetLinkage(vector_function, LLVMInternalLinkage);
    return vector_function;
}

void rh_declare_vector_function(struct rh_simd *simd, LLVMValueRef function)
{
    LLVMValueRef vector_function =
        function == simd->unit->kernel ? declare_entry(simd->unit) : declare_callee(simd, function);
    rh_processor_mark(simd->processor, vector_function);
    rh_add_attribute(vector_function, 1, "dereferenceable", sizeof(struct rh_cpu_block));
    rh_add_attribute(vector_function, 1, "align", _Alignof(struct rh_cpu_block));
    rh_add_attribute(vector_function, 2, "align", RH_CPU_ALIGNMENT);
    rh_map_at(&simd->vector_functions, function)->pointer = vector_function;
}

void rh_emit_instruction(struct rh_emitter *e, LLVMValueRef instruction)
{
    const struct rh_traits *traits = rh_map_get(&e->analysis->traits, instruction).pointer;
    e->scratch_used = 0;
    if (LLVMIsALoadInst(instruction) || LLVMIsAStoreInst(instruction)) {
        rh_emit_access(e, instruction);
    } else if (LLVMIsAAtomicRMWInst(instruction) || LLVMIsAAtomicCmpXchgInst(instruction)) {
        rh_emit_atomic(e, instruction);
    } else if (LLVMIsAFenceInst(instruction)) {
        rh_copy(e, instruction, NULL);
    } else if (LLVMIsACallInst(instruction) && !rh_is_pure_call(instruction)) {
        rh_emit_call(e, instruction);
    } else if (!rh_is_varying(&traits->shape)) {
        rh_emit_bases(e, instruction);
    } else {
        LLVMValueRef vector = rh_widen(e, instruction);
        rh_define_vector(e, instruction, vector ? vector : rh_serialize(e, instruction));
    }
}

/* The last warp of a block, or of a row, may lack lanes. */
static LLVMValueRef existing_lanes(struct rh_emitter *e)
{
    struct rh_unit *unit = e->simd->unit;
    bool in_rows = e->simd->header->flags & RH_CPU_ROWS;
    unsigned threads = in_rows ? unit->request->facts.block[0] : rh_block_threads(unit);
    if (e->simd->is_unflattened)
        return rh_lane_range(e, 0, e->width);
    if (threads && (threads % e->width == 0 || (threads < e->width && !in_rows)))
        return rh_lane_range(e, 0, RH_MIN(threads, e->width));
    LLVMValueRef end = in_rows ? rh_build_field(unit, e->block, RH_BLOCK_FIELD(end_column), e->i32)
                               : rh_build_thread_count(unit, e->block);
    LLVMValueRef past = LLVMBuildAdd(e->builder, e->first_thread, rh_i32(e, e->width), "");
    LLVMValueRef missing = rh_build_intrinsic(e->builder, "llvm.usub.sat", RH_TYPES(e->i32), RH_VALUES(past, end));
    missing = LLVMBuildIntCast2(e->builder, missing, e->mask_type, false, "");
    return LLVMBuildLShr(e->builder, LLVMConstAllOnes(e->mask_type), missing, "");
}

/* The first thread of the warp that runs in this one's place. */
static LLVMValueRef shuffled(struct rh_emitter *e, LLVMValueRef first_thread)
{
    LLVMValueRef shift = rh_i32(e, __builtin_ctz(e->width)), turn = LLVMBuildLShr(e->builder, first_thread, shift, "");
    LLVMValueRef entry = LLVMBuildGEP2(e->builder, e->i8, e->block, &turn, 1, "");
    LLVMValueRef warp = rh_build_field(e->simd->unit, entry, RH_BLOCK_FIELD(warp_order), e->i8);
    return LLVMBuildShl(e->builder, LLVMBuildZExt(e->builder, warp, e->i32, ""), shift, "");
}

static void begin_kernel(struct rh_emitter *e)
{
    struct rh_unit *unit = e->simd->unit;
    LLVMValueRef *arguments = rh_build_arguments(unit, e->block);
    for (unsigned i = 0; i < LLVMCountParams(unit->kernel); i++)
        rh_map_at(&e->parameters, LLVMGetParam(unit->kernel, i))->pointer = arguments[i];
    e->first_thread = rh_build_op(e->builder, RH_OP_CPU_THREAD, e->i32);
    if (unit->request->target.checks & RH_CHECKS_SHUFFLE)
        e->first_thread = shuffled(e, e->first_thread);
    e->frame = rh_build_op(e->builder, RH_OP_CPU_FRAME, e->pointer);
    e->mask = existing_lanes(e);
}

static void begin_callee(struct rh_emitter *e, uint64_t frame_size)
{
    for (unsigned i = 0; i < LLVMCountParams(e->analysis->function); i++)
        rh_map_at(&e->parameters, LLVMGetParam(e->analysis->function, i))->pointer =
            LLVMGetParam(e->function, RH_CONTEXT_PARAMETERS + i);
    e->first_thread = LLVMGetParam(e->function, 2);
    e->mask = LLVMGetParam(e->function, 3);
    e->frame = rh_variable(e, LLVMArrayType2(e->i8, frame_size));
    LLVMSetAlignment(e->frame, frame_size ? RH_CPU_ALIGNMENT : 1);
}

void rh_emit_vector_function(struct rh_simd *simd, const struct rh_analysis *analysis, uint64_t frame_size)
{
    struct rh_unit *unit = simd->unit;
    LLVMValueRef function = rh_map_get(&simd->vector_functions, analysis->function).pointer;
    struct rh_emitter e = {.simd = simd,
                           .analysis = analysis,
                           .builder = unit->builder,
                           .width = simd->width,
                           .widen = rh_widen,
                           .scalar_maths = rh_scalar_maths,
                           .i1 = LLVMInt1TypeInContext(unit->context),
                           .i8 = LLVMInt8TypeInContext(unit->context),
                           .i32 = LLVMInt32TypeInContext(unit->context),
                           .i64 = LLVMInt64TypeInContext(unit->context),
                           .pointer = LLVMPointerTypeInContext(unit->context, 0),
                           .mask_type = LLVMIntTypeInContext(unit->context, simd->width),
                           .function = function,
                           .block = LLVMGetParam(function, 0),
                           .shared = LLVMGetParam(function, 1),
                           .values = RH_NEW(&unit->arena, struct rh_value, analysis->instruction_count),
                           .parameters = {.arena = &unit->arena},
                           .unrolled_left = MOST_UNROLLED,
                           .nearby_left = MOST_NEARBY,
                           .nontemporal = rh_find_nontemporal_stores(simd, analysis),
                           .bundles = rh_find_bundles(analysis)};
    LLVMSetCurrentDebugLocation2(e.builder, NULL);
    rh_enter(&e, rh_new_block(&e));
    e.scratch = LLVMBuildArrayAlloca(e.builder, e.i8, rh_i32(&e, 1), "scratch");
    LLVMSetAlignment(e.scratch, 64);

    LLVMTypeRef result_type = LLVMGetReturnType(LLVMGlobalGetValueType(function));
    bool has_result = !analysis->is_kernel && LLVMGetTypeKind(result_type) != LLVMVoidTypeKind;
    LLVMValueRef result = has_result ? rh_variable(&e, result_type) : NULL;
    if (analysis->is_kernel)
        begin_kernel(&e);
    else
        begin_callee(&e, frame_size);

    rh_emit_body(&e, result);

    LLVMBuildRet(e.builder, result ? rh_read(&e, result) : analysis->is_kernel ? rh_i32(&e, 0) : NULL);
    LLVMSetOperand(e.scratch, 0, rh_i32(&e, e.scratch_size));
}
