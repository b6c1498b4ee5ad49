/* The checker's primitives become one call for the whole warp (see check/abi.h). Addresses that have a shape are
 * passed as a start for each group of lanes and a stride. */
#include "compiler/ir/ops.h"
#include "compiler/simd/emit.h"

enum { SITE, ADDRESS, ORIGIN, VALUE }; /* the operands of CPU_CHECK_ACCESS */

static LLVMTypeRef nothing(const struct rh_emitter *e)
{
    return LLVMVoidTypeInContext(e->simd->unit->context);
}

static LLVMValueRef wide_mask(struct rh_emitter *e)
{
    return LLVMBuildZExt(e->builder, e->mask, e->i64, "");
}

/* The largest groups of lanes whose addresses are evenly spaced, or 1. */
static unsigned find_stride(const struct rh_shape *shape, int64_t *stride)
{
    if (rh_is_varying(shape) || rh_shape_widest_span(shape) >= INT32_MAX)
        return 1;
    unsigned group = shape->group;
    *stride = rh_shape_offset(shape, 1, 0);
    for (unsigned lane = 0; lane < shape->width; lane++)
        while (rh_shape_offset(shape, lane, lane - lane % group) != *stride * (lane % group))
            group /= 2;
    return group >= RH_MIN_GROUP ? group : 1;
}

static LLVMValueRef put_in_scratch(struct rh_emitter *e, LLVMValueRef operand)
{
    LLVMValueRef memory = rh_scratch(e, e->width * sizeof(uint64_t));
    rh_store(e, rh_vector(e, operand), memory, sizeof(uint64_t));
    return memory;
}

static void call_with(struct rh_emitter *e, LLVMValueRef call, LLVMValueRef starts, int64_t pattern,
                      LLVMValueRef values)
{
    /* It is the same in all lanes, though that is not always proved. */
    struct rh_spilled origin = rh_spill(e, LLVMGetOperand(call, ORIGIN));
    rh_build_call(e->builder, "rh_check_access", nothing(e),
                  RH_VALUES(e->block, rh_scalar(e, LLVMGetOperand(call, SITE), 0), e->first_thread, wide_mask(e),
                            starts, rh_i64(e, pattern), rh_fetch(e, &origin, rh_end_lane(e, false)), values));
}

static void call_with_groups(struct rh_emitter *e, LLVMValueRef call, unsigned group, int64_t stride,
                             LLVMValueRef values)
{
    LLVMValueRef starts = rh_scratch(e, e->width / group * sizeof(uint64_t));
    for (unsigned lane = 0; lane < e->width; lane += group)
        rh_store(e, rh_scalar(e, LLVMGetOperand(call, ADDRESS), lane),
                 rh_byte_offset(e, starts, lane / group * (int64_t)sizeof(uint64_t)), sizeof(uint64_t));
    call_with(e, call, starts, stride * 256 + group, values);
}

static void check_access(struct rh_emitter *e, LLVMValueRef call)
{
    LLVMValueRef address = LLVMGetOperand(call, ADDRESS), value = LLVMGetOperand(call, VALUE);
    LLVMValueRef values = LLVMIsUndef(value) ? LLVMConstNull(e->pointer) : put_in_scratch(e, value);
    struct rh_shape shape = rh_fact_of(e->analysis, address).shape;
    int64_t stride = 0;
    unsigned group = find_stride(&shape, &stride);
    if (group == 1) {
        call_with(e, call, put_in_scratch(e, address), 1, values);
    } else if (!rh_guard(e, address)) {
        call_with_groups(e, call, group, stride, values);
    } else {
        struct rh_if branch = rh_begin_if(e, rh_guard(e, address), RH_LIKELY);
        call_with_groups(e, call, group, stride, values);
        rh_else(e, &branch);
        call_with(e, call, put_in_scratch(e, address), 1, values);
        rh_end_if(e, &branch);
    }
}

void rh_emit_check(struct rh_emitter *e, LLVMValueRef call)
{
    if (rh_op_of_call(call) == RH_OP_CPU_CHECK_ACCESS)
        check_access(e, call);
    else
        rh_build_call(e->builder, "rh_check_sync", nothing(e),
                      RH_VALUES(e->block, rh_scalar(e, LLVMGetOperand(call, SITE), 0), e->first_thread, wide_mask(e)));
}
