/* The checker's primitives become one call for the whole warp (see abi/check.h). Addresses that have a shape are
 * passed as a start for each group of lanes and a stride. No call is made for an access inside its site's window. */
#include "compiler/cpu/emit/emit.h"
#include "compiler/cpu/lower/lower.h"
#include "compiler/instrument/instrument.h"
#include "compiler/ir/ops.h"

enum { SITE, ADDRESS, ORIGIN, VALUE }; /* the operands of CPU_CHECK_ACCESS */

struct check {
    struct rh_emitter *e;
    LLVMValueRef call, address;
    uint32_t number;
    const struct rh_check_site *site;
    unsigned group; /* of lanes whose addresses are evenly spaced, or 1 */
    int64_t stride;
};

static LLVMTypeRef nothing(const struct rh_emitter *e)
{
    return LLVMVoidTypeInContext(e->simd->unit->context);
}

static LLVMValueRef wide_mask(struct rh_emitter *e)
{
    return LLVMBuildZExt(e->builder, e->mask, e->i64, "");
}

static void find_stride(struct check *check, const struct rh_shape *shape)
{
    check->group = 1;
    if (rh_is_varying(shape) || rh_shape_widest_span(shape) >= INT32_MAX)
        return;
    unsigned group = shape->group;
    check->stride = rh_shape_offset(shape, 1, 0);
    for (unsigned lane = 0; lane < shape->width; lane++)
        while (rh_shape_offset(shape, lane, lane - lane % group) != check->stride * (lane % group))
            group /= 2;
    check->group = group >= RH_MIN_GROUP ? group : 1;
}

static LLVMValueRef put_in_scratch(struct rh_emitter *e, LLVMValueRef vector, unsigned size)
{
    LLVMValueRef memory = rh_scratch(e, e->width * size);
    rh_store(e, vector, memory, size);
    return memory;
}

static LLVMValueRef put_values(const struct check *check)
{
    struct rh_emitter *e = check->e;
    LLVMValueRef value = LLVMGetOperand(check->call, VALUE);
    if (LLVMIsUndef(value))
        return LLVMConstNull(e->pointer);
    unsigned size = rh_check_value_size(check->site->size);
    LLVMTypeRef type = rh_wide(e, LLVMIntTypeInContext(e->simd->unit->context, 8 * size));
    return put_in_scratch(e, LLVMBuildTrunc(e->builder, rh_vector(e, value), type, ""), size);
}

static void call_with(const struct check *check, LLVMValueRef starts, int64_t pattern)
{
    struct rh_emitter *e = check->e;
    LLVMValueRef values = put_values(check);
    /* It is the same in all lanes, though that is not always proved. */
    struct rh_spilled origin = rh_spill(e, LLVMGetOperand(check->call, ORIGIN));
    rh_build_call(e->builder, "rh_check_access", nothing(e),
                  RH_VALUES(e->block, rh_i32(e, check->number), e->first_thread, wide_mask(e), starts,
                            rh_i64(e, pattern), rh_fetch(e, &origin, rh_end_lane(e, false)), values));
}

static void call_with_groups(const struct check *check)
{
    struct rh_emitter *e = check->e;
    LLVMValueRef starts = rh_scratch(e, e->width / check->group * sizeof(uint64_t));
    for (unsigned lane = 0; lane < e->width; lane += check->group)
        rh_store(e, rh_scalar(e, check->address, lane),
                 rh_byte_offset(e, starts, lane / check->group * (int64_t)sizeof(uint64_t)), sizeof(uint64_t));
    call_with(check, starts, check->stride * 256 + check->group);
}

static void call_checker(const struct check *check)
{
    struct rh_emitter *e = check->e;
    LLVMValueRef guard = check->group == 1 ? NULL : rh_guard(e, check->address);
    struct rh_if branch = guard ? rh_begin_if(e, guard, RH_LIKELY) : (struct rh_if){0};
    if (check->group != 1)
        call_with_groups(check);
    if (guard)
        rh_else(e, &branch);
    if (guard || check->group == 1)
        call_with(check, put_in_scratch(e, rh_vector(e, check->address), sizeof(uint64_t)), 1);
    if (guard)
        rh_end_if(e, &branch);
}

static LLVMValueRef window_field(struct rh_emitter *e, uint32_t site, size_t field)
{
    LLVMValueRef windows = rh_build_field(e->simd->unit, e->block, RH_BLOCK_FIELD(windows), e->pointer);
    return rh_byte_offset(e, windows, (int64_t)(site * sizeof(struct rh_check_window) + field));
}

static LLVMValueRef window_end(struct rh_emitter *e, uint32_t site, size_t field)
{
    return rh_load(e, e->i64, window_field(e, site, field), sizeof(uint64_t));
}

/* Whether the addresses from `low` to `high` are in the window, and aligned if they differ by multiples of that. */
static LLVMValueRef is_within(const struct check *check, LLVMValueRef low, LLVMValueRef high)
{
    LLVMBuilderRef b = check->e->builder;
    LLVMValueRef first = window_end(check->e, check->number, offsetof(struct rh_check_window, first));
    LLVMValueRef last = window_end(check->e, check->number, offsetof(struct rh_check_window, last));
    LLVMValueRef excess = LLVMBuildAnd(b, low, rh_i64(check->e, check->site->alignment - 1), "");
    LLVMValueRef inside =
        LLVMBuildAnd(b, LLVMBuildICmp(b, LLVMIntSGE, low, first, ""), LLVMBuildICmp(b, LLVMIntSLE, high, last, ""), "");
    return LLVMBuildAnd(b, inside, LLVMBuildIsNull(b, excess, ""), "");
}

/* Idle lanes count too, which at worst costs a call. */
static LLVMValueRef groups_are_within(const struct check *check)
{
    struct rh_emitter *e = check->e;
    int64_t reach = check->stride * (check->group - 1);
    if (check->stride % check->site->alignment)
        return NULL;
    LLVMValueRef all = rh_guard(e, check->address);
    for (unsigned lane = 0; lane < e->width; lane += check->group) {
        LLVMValueRef start =
            LLVMBuildFreeze(e->builder, rh_reinterpret(e, rh_scalar(e, check->address, lane), e->i64), "");
        all = rh_both(e, all,
                      is_within(check, LLVMBuildAdd(e->builder, start, rh_i64(e, RH_MIN(reach, 0)), ""),
                                LLVMBuildAdd(e->builder, start, rh_i64(e, RH_MAX(reach, 0)), "")));
    }
    return all;
}

static LLVMValueRef lanes_are_within(const struct check *check)
{
    static const char *const reductions[][2] = {{"llvm.vector.reduce.umin", "llvm.vector.reduce.umax"},
                                                {"llvm.vector.reduce.smin", "llvm.vector.reduce.smax"}};
    struct rh_emitter *e = check->e;
    struct rh_address address = rh_address_of(e, check->address);
    if (!address.base || address.scale <= 0 || address.scale % check->site->alignment)
        return NULL;
    LLVMValueRef indices = rh_where_active(e, address.index, LLVMConstNull(LLVMTypeOf(address.index))), ends[2];
    for (int side = 0; side < 2; side++) {
        LLVMValueRef index = rh_build_intrinsic(e->builder, reductions[address.is_signed][side],
                                                RH_TYPES(LLVMTypeOf(indices)), &indices, 1);
        index = LLVMBuildIntCast2(e->builder, index, e->i64, address.is_signed, "");
        ends[side] = LLVMBuildAdd(e->builder, rh_reinterpret(e, address.base, e->i64),
                                  LLVMBuildMul(e->builder, index, rh_i64(e, address.scale), ""), "");
    }
    return LLVMBuildFreeze(e->builder, is_within(check, ends[0], ends[1]), "");
}

static bool has_window(const struct check *check)
{
    return !(check->e->simd->unit->request->target.checks & RH_CHECKS_RACES) ||
           (check->site->action == RH_ACTION_READ && check->site->manner == RH_MANNER_PLAIN &&
            (check->site->base != RH_BASE_SHARED || check->site->cannot_race));
}

static void check_access(struct rh_emitter *e, LLVMValueRef call)
{
    struct check check = {.e = e,
                          .call = call,
                          .address = LLVMGetOperand(call, ADDRESS),
                          .number = LLVMConstIntGetZExtValue(LLVMGetOperand(call, SITE))};
    check.site = rh_check_site(e->simd->unit, check.number);
    struct rh_shape shape = rh_traits_of(e->analysis, check.address).shape;
    find_stride(&check, &shape);
    LLVMValueRef within = !has_window(&check) ? NULL
                          : check.group == 1  ? lanes_are_within(&check)
                                              : groups_are_within(&check);
    if (!within) {
        call_checker(&check);
        return;
    }
    struct rh_if branch = rh_begin_if(e, LLVMBuildNot(e->builder, within, ""), RH_UNLIKELY);
    call_checker(&check);
    rh_end_if(e, &branch);
}

static void call_sync(struct rh_emitter *e, uint32_t site)
{
    rh_build_call(e->builder, "rh_check_sync", nothing(e),
                  RH_VALUES(e->block, rh_i32(e, site), e->first_thread, wide_mask(e)));
}

static LLVMValueRef warp_bit(struct rh_emitter *e)
{
    LLVMValueRef warp = LLVMBuildLShr(e->builder, e->first_thread, rh_i32(e, __builtin_ctz(e->width)), "");
    return LLVMBuildShl(e->builder, rh_i64(e, 1), LLVMBuildZExt(e->builder, warp, e->i64, ""), "");
}

static void arrive(struct rh_emitter *e, uint32_t site)
{
    struct rh_if branch = rh_begin_if(e, rh_test_full(e, e->mask), RH_LIKELY);
    LLVMValueRef warps = window_end(e, site, offsetof(struct rh_check_window, first));
    rh_store(e, LLVMBuildOr(e->builder, warps, warp_bit(e), ""),
             window_field(e, site, offsetof(struct rh_check_window, first)), sizeof(uint64_t));
    rh_else(e, &branch);
    call_sync(e, site);
    rh_end_if(e, &branch);
}

static void depart(struct rh_emitter *e, uint32_t site)
{
    LLVMValueRef whole = window_end(e, site - 1, offsetof(struct rh_check_window, first));
    LLVMValueRef warps =
        LLVMBuildOr(e->builder, whole, window_end(e, site - 1, offsetof(struct rh_check_window, last)), "");
    struct rh_if branch = rh_begin_if(
        e, LLVMBuildIsNotNull(e->builder, LLVMBuildAnd(e->builder, warps, warp_bit(e), ""), ""), RH_UNLIKELY);
    call_sync(e, site);
    rh_end_if(e, &branch);
}

void rh_emit_check(struct rh_emitter *e, LLVMValueRef call)
{
    uint32_t site = LLVMConstIntGetZExtValue(LLVMGetOperand(call, SITE));
    enum rh_check_action action = rh_check_site(e->simd->unit, site)->action;
    if (rh_op_of_call(call) == RH_OP_CPU_CHECK_ACCESS)
        check_access(e, call);
    else if (action == RH_ACTION_ARRIVE)
        arrive(e, site);
    else if (action == RH_ACTION_DEPART)
        depart(e, site);
    else
        call_sync(e, site);
}
