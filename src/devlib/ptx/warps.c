/* redux.sync */
#include <hip/detail/native_ops.h>

#include "devlib/devlib.h"

bool __rh_has_native(uint32_t op);
uint32_t __rh_native(uint32_t op, uint32_t a, uint32_t b, uint32_t c);

RH_INLINE uint32_t combine(uint32_t op, uint32_t a, uint32_t b)
{
    switch (op) {
    case __RH_REDUCE_ADD:
        return a + b;
    case __RH_REDUCE_AND:
        return a & b;
    case __RH_REDUCE_OR:
        return a | b;
    case __RH_REDUCE_XOR:
        return a ^ b;
    case __RH_REDUCE_MIN:
    case __RH_REDUCE_MAX:
        return ((int32_t)a < (int32_t)b) == (op == __RH_REDUCE_MIN) ? a : b;
    default:
        return (a < b) == (op == __RH_REDUCE_UNSIGNED_MIN) ? a : b;
    }
}

/* After each step a lane has the result of its aligned run of lanes, so any member of the other run will do. */
uint32_t __rh_ptx_reduce(uint64_t mask, uint32_t value, uint32_t op)
{
    uint32_t lanes = (uint32_t)__rh_ballot(mask, true);
    if (__rh_has_native(op))
        return __rh_native(op, value, lanes, 0);
    for (uint32_t run = 1; run < 32; run *= 2) {
        uint32_t others = lanes & ((1u << run) - 1) << ((__rh_lane_id() ^ run) & -run);
        uint32_t other = __rh_shuffle(lanes, value, others ? __builtin_ctz(others) : __rh_lane_id());
        value = others ? combine(op, value, other) : value;
    }
    return value;
}
