/* What the lanes of a warp, or the threads of a block, do together. */
#include <hip/detail/native_ops.h>

#include "compiler/inline_ptx/machine.h"
#include "compiler/ir/ops.h"

enum { LANES = 32 };

/* The last operand, where the instruction has .sync. */
static LLVMValueRef members(struct rh_ptx_machine *m)
{
    if (!has(m, "sync"))
        return rh_build_lanes_op(m->builder, RH_OP_ACTIVE_MASK, integer_type(m, 64), NULL, 0);
    return resize(m, source_as(m, m->in->operand_count - 1, LANES), 64, false);
}

static LLVMValueRef ballot(struct rh_ptx_machine *m, LLVMValueRef mask, LLVMValueRef predicate)
{
    return rh_build_lanes_op(m->builder, RH_OP_BALLOT, LLVMTypeOf(mask), RH_VALUES(mask, predicate));
}

static LLVMValueRef from_lane(struct rh_ptx_machine *m, LLVMValueRef mask, LLVMValueRef value, LLVMValueRef lane)
{
    LLVMValueRef result = like(value, 0);
    for (unsigned i = 0; i < rh_integer_bits(value) / 32; i++)
        result = with_element(m, result, i,
                              rh_build_call(m->builder, "__rh_shuffle_index", LLVMTypeOf(lane),
                                            RH_VALUES(mask, element(m, value, 32, i), lane, like(lane, LANES))));
    return result;
}

LLVMValueRef rh_ptx_from_lane(struct rh_ptx_machine *m, LLVMValueRef value, LLVMValueRef lane)
{
    return from_lane(m, number(m, 64, UINT32_MAX), value, lane);
}

/* The third source has the last lane that may be read, and from bit 8 on the bits that number a lane's segment. */
void rh_ptx_shuffle(struct rh_ptx_machine *m)
{
    LLVMValueRef self = rh_build_op(m->builder, RH_OP_LANE_ID, integer_type(m, 32));
    LLVMValueRef b = apply(m, LLVMAnd, source(m, 2), LANES - 1), c = source(m, 3);
    LLVMValueRef segment = apply(m, LLVMAnd, apply(m, LLVMLShr, c, 8), LANES - 1);
    LLVMValueRef within = apply(m, LLVMXor, segment, LANES - 1), first = binary(m, LLVMAnd, self, segment);
    LLVMValueRef bound = binary(m, LLVMOr, first, binary(m, LLVMAnd, c, within));
    LLVMValueRef lane = has(m, "idx") ? binary(m, LLVMOr, first, binary(m, LLVMAnd, b, within))
                                      : binary(m,
                                               has(m, "up")     ? LLVMSub
                                               : has(m, "down") ? LLVMAdd
                                                                : LLVMXor,
                                               self, b);
    LLVMValueRef is_valid = LLVMBuildICmp(m->builder, has(m, "up") ? LLVMIntSGE : LLVMIntSLE, lane, bound, "");
    LLVMValueRef mask = members(m), value = source(m, 1);
    deliver(m, from_lane(m, mask, value, choose(m, is_valid, lane, self)));
    deliver_second(m, is_valid);
}

void rh_ptx_vote(struct rh_ptx_machine *m)
{
    LLVMValueRef mask = members(m), predicate = source_as(m, 1, 1);
    LLVMValueRef votes = ballot(m, mask, has(m, "all") ? LLVMBuildNot(m->builder, predicate, "") : predicate);
    if (has(m, "ballot")) {
        deliver(m, resize(m, votes, LANES, false));
        return;
    }
    LLVMValueRef result = test(m, has(m, "any") ? LLVMIntNE : LLVMIntEQ, votes, 0);
    if (has(m, "uni"))
        result = binary(m, LLVMOr, result,
                        LLVMBuildICmp(m->builder, LLVMIntEQ, votes, ballot(m, mask, number(m, 1, 1)), ""));
    deliver(m, result);
}

void rh_ptx_match(struct rh_ptx_machine *m)
{
    LLVMValueRef mask = members(m), value = source(m, 1), equal = like(mask, -1);
    for (unsigned i = 0; i < rh_integer_bits(value) / 32; i++)
        equal = binary(
            m, LLVMAnd, equal,
            rh_build_call(m->builder, "__rh_match", LLVMTypeOf(mask), RH_VALUES(mask, element(m, value, 32, i))));
    if (has(m, "all")) {
        LLVMValueRef agree = LLVMBuildICmp(m->builder, LLVMIntEQ, equal, ballot(m, mask, number(m, 1, 1)), "");
        equal = choose(m, agree, equal, like(equal, 0));
        deliver_second(m, agree);
    }
    deliver(m, resize(m, equal, LANES, false));
}

void rh_ptx_reduce(struct rh_ptx_machine *m)
{
    unsigned op = has(m, "add")     ? __RH_REDUCE_ADD
                  : has(m, "and")   ? __RH_REDUCE_AND
                  : has(m, "or")    ? __RH_REDUCE_OR
                  : has(m, "xor")   ? __RH_REDUCE_XOR
                  : has(m, "min")   ? is_signed(m, 0) ? __RH_REDUCE_MIN : __RH_REDUCE_UNSIGNED_MIN
                  : is_signed(m, 0) ? __RH_REDUCE_MAX
                                    : __RH_REDUCE_UNSIGNED_MAX;
    LLVMValueRef mask = members(m), value = source(m, 1);
    deliver(m,
            rh_build_call(m->builder, "__rh_ptx_reduce", LLVMTypeOf(value), RH_VALUES(mask, value, like(value, op))));
}

void rh_ptx_active_mask(struct rh_ptx_machine *m)
{
    deliver(m, resize(m, members(m), LANES, false));
}

void rh_ptx_warp_barrier(struct rh_ptx_machine *m)
{
    rh_build_lanes_op(m->builder, RH_OP_WARP_SYNC, LLVMVoidTypeInContext(m->unit->context), RH_VALUES(members(m)));
}

/* With no count of threads, the whole block must come to one barrier, so its number does not matter. */
void rh_ptx_barrier(struct rh_ptx_machine *m)
{
    if (has(m, "sync")) {
        rh_build_lanes_op(m->builder, RH_OP_BARRIER, LLVMVoidTypeInContext(m->unit->context), NULL, 0);
        return;
    }
    LLVMValueRef predicate = apply(m, LLVMXor, source_as(m, 2, 1), has(m, "and"));
    LLVMValueRef count = rh_build_lanes_op(m->builder, RH_OP_BARRIER_COUNT, integer_type(m, 32), &predicate, 1);
    deliver(m, has(m, "popc") ? count : test(m, has(m, "and") ? LLVMIntEQ : LLVMIntNE, count, 0));
}
