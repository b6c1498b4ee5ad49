/* Reductions and scans over the lanes that take part, in a tree of neighbours: pairs first, then fours. */
#include <hip/detail/native_ops.h>

#include "devlib/amd/amd.h"

enum operation { ADD, LEAST, MOST, AND, OR, XOR };
enum result { TOTAL, INCLUSIVE, EXCLUSIVE };

/* `source` is in the other run of a pair of runs. */
RH_INLINE uint32_t from_neighbours(uint64_t active, uint32_t word, uint32_t source, uint32_t run)
{
    return run < 32 ? __rh_shuffle_index(active, word, source, 32) : __rh_shuffle(active, word, source);
}

#define MOVE_32(Bits, x) (Bits) from_neighbours(active, x, source, run)
#define MOVE_64(Bits, x) (MOVE_32(Bits, (uint32_t)(x)) | MOVE_32(Bits, (uint32_t)((x) >> 32)) << 32)

#define INTEGERS(T, Bits)                                                                                              \
    operation == AND ? a &b : operation == OR ? a | b : operation == XOR ? a ^ b : (T)((Bits)a + (Bits)b)
#define REALS(T, Bits) a + b

/* After each step, every lane has the total of its run of twice the length, and the part of that up to itself. */
#define SCAN(T, suffix, Bits, MOVE, OTHERS)                                                                            \
    RH_INLINE T combine_##suffix(enum operation operation, T a, T b)                                                   \
    {                                                                                                                  \
        return operation == LEAST ? MIN(a, b) : operation == MOST ? MAX(a, b) : (OTHERS(T, Bits));                     \
    }                                                                                                                  \
    RH_INLINE void step_##suffix(enum operation operation, uint64_t active, bool is_whole, uint32_t run, T *total,     \
                                 T *part)                                                                              \
    {                                                                                                                  \
        uint32_t lane = __rh_lane_id(), start = (lane ^ run) & -run;                                                   \
        uint32_t present = is_whole ? 1 : (uint32_t)(active >> start) & UINT32_MAX >> (32 - run);                      \
        uint32_t source = is_whole ? lane ^ run : present ? start + __builtin_ctz(present) : lane;                     \
        Bits bits = __builtin_bit_cast(Bits, *total);                                                                  \
        T other = __builtin_bit_cast(T, MOVE(Bits, bits));                                                             \
        *part = present && lane & run ? combine_##suffix(operation, other, *part) : *part;                             \
        *total = present ? combine_##suffix(operation, other, *total) : *total;                                        \
    }                                                                                                                  \
    RH_INLINE void steps_##suffix(enum operation operation, uint64_t active, bool is_whole, T *total, T *part)         \
    {                                                                                                                  \
        step_##suffix(operation, active, is_whole, 1, total, part);                                                    \
        step_##suffix(operation, active, is_whole, 2, total, part);                                                    \
        step_##suffix(operation, active, is_whole, 4, total, part);                                                    \
        step_##suffix(operation, active, is_whole, 8, total, part);                                                    \
        step_##suffix(operation, active, is_whole, 16, total, part);                                                   \
        if (__rh_warp_size() == 64)                                                                                    \
            step_##suffix(operation, active, is_whole, 32, total, part);                                               \
    }                                                                                                                  \
    static T scan_##suffix(enum operation operation, enum result result, T x, T identity)                              \
    {                                                                                                                  \
        T part = result == EXCLUSIVE ? identity : x;                                                                   \
        if (__rh_active_mask() == whole_warp())                                                                        \
            steps_##suffix(operation, __rh_active_mask(), true, &x, &part);                                            \
        else                                                                                                           \
            steps_##suffix(operation, __rh_active_mask(), false, &x, &part);                                           \
        return result == TOTAL ? x : part;                                                                             \
    }
SCAN(int32_t, i32, uint32_t, MOVE_32, INTEGERS)
SCAN(uint32_t, u32, uint32_t, MOVE_32, INTEGERS)
SCAN(int64_t, i64, uint64_t, MOVE_64, INTEGERS)
SCAN(uint64_t, u64, uint64_t, MOVE_64, INTEGERS)
SCAN(_Float16, f16, uint16_t, MOVE_32, REALS)
SCAN(float, f32, uint32_t, MOVE_32, REALS)
SCAN(double, f64, uint64_t, MOVE_64, REALS)

/* `native` is the operation of native_ops.h that does the reduction. */
#define OPERATION(T, suffix, name, operation, identity, native)                                                        \
    T __ockl_wfred_##name##_##suffix(T x)                                                                              \
    {                                                                                                                  \
        if ((native) && __rh_warp_size() == 32 && __rh_has_native(native))                                             \
            return (T)__rh_native(native, (uint32_t)x, (uint32_t)__rh_active_mask(), 0);                               \
        return scan_##suffix(operation, TOTAL, x, identity);                                                           \
    }                                                                                                                  \
    T __ockl_wfscan_##name##_##suffix(T x, bool is_inclusive)                                                          \
    {                                                                                                                  \
        return scan_##suffix(operation, is_inclusive ? INCLUSIVE : EXCLUSIVE, x, identity);                            \
    }
#define OF_WORDS(T, native) (sizeof(T) == 4 ? (native) : __RH_NOT_NATIVE)
#define OF_INTEGERS(T, suffix, least, most, FAMILY)                                                                    \
    OPERATION(T, suffix, add, ADD, 0, OF_WORDS(T, __RH_REDUCE_ADD))                                                    \
    OPERATION(T, suffix, min, LEAST, most, OF_WORDS(T, FAMILY##_MIN))                                                  \
    OPERATION(T, suffix, max, MOST, least, OF_WORDS(T, FAMILY##_MAX))                                                  \
    OPERATION(T, suffix, and, AND, (T) - 1, OF_WORDS(T, __RH_REDUCE_AND))                                              \
    OPERATION(T, suffix, or, OR, 0, OF_WORDS(T, __RH_REDUCE_OR))                                                       \
    OPERATION(T, suffix, xor, XOR, 0, OF_WORDS(T, __RH_REDUCE_XOR))
#define OF_REALS(T, suffix)                                                                                            \
    OPERATION(T, suffix, add, ADD, 0, __RH_NOT_NATIVE)                                                                 \
    OPERATION(T, suffix, min, LEAST, INF, __RH_NOT_NATIVE)                                                             \
    OPERATION(T, suffix, max, MOST, -INF, __RH_NOT_NATIVE)
OF_INTEGERS(int32_t, i32, INT32_MIN, INT32_MAX, __RH_REDUCE)
OF_INTEGERS(uint32_t, u32, 0, UINT32_MAX, __RH_REDUCE_UNSIGNED)
OF_INTEGERS(int64_t, i64, INT64_MIN, INT64_MAX, __RH_REDUCE)
OF_INTEGERS(uint64_t, u64, 0, UINT64_MAX, __RH_REDUCE_UNSIGNED)
OF_REALS(_Float16, f16)
OF_REALS(float, f32)
OF_REALS(double, f64)

/* The second argument only asks for a way to compute it. */
#define BUILTIN(T, name, expression)                                                                                   \
    T __rh_amdgcn_wave_reduce_##name(T x, uint32_t strategy)                                                           \
    {                                                                                                                  \
        (void)strategy;                                                                                                \
        return expression;                                                                                             \
    }
#define BUILTINS(bits)                                                                                                 \
    BUILTIN(uint##bits##_t, add_i##bits, __ockl_wfred_add_u##bits(x))                                                  \
    BUILTIN(uint##bits##_t, sub_i##bits, -__ockl_wfred_add_u##bits(x))                                                 \
    BUILTIN(int##bits##_t, min_i##bits, __ockl_wfred_min_i##bits(x))                                                   \
    BUILTIN(int##bits##_t, max_i##bits, __ockl_wfred_max_i##bits(x))                                                   \
    BUILTIN(uint##bits##_t, umin_i##bits, __ockl_wfred_min_u##bits(x))                                                 \
    BUILTIN(uint##bits##_t, umax_i##bits, __ockl_wfred_max_u##bits(x))                                                 \
    BUILTIN(uint##bits##_t, and_i##bits, __ockl_wfred_and_u##bits(x))                                                  \
    BUILTIN(uint##bits##_t, or_i##bits, __ockl_wfred_or_u##bits(x))                                                    \
    BUILTIN(uint##bits##_t, xor_i##bits, __ockl_wfred_xor_u##bits(x))
BUILTINS(32)
BUILTINS(64)
BUILTIN(float, fadd_f32, __ockl_wfred_add_f32(x))
BUILTIN(float, fsub_f32, 0 - __ockl_wfred_add_f32(x))
BUILTIN(float, fmin_f32, __ockl_wfred_min_f32(x))
BUILTIN(float, fmax_f32, __ockl_wfred_max_f32(x))

/* Over the block, a bit at a time, while any thread has bits left. Most callers pass 0 or 1. */
static uint32_t over_block(enum operation operation, uint32_t x)
{
    uint32_t total = 0;
    for (uint32_t bit = 1; __rh_barrier_count(x != 0); x >>= 1, bit <<= 1) {
        uint32_t count = __rh_barrier_count((x & 1) != (operation == AND));
        total += bit * (operation == ADD ? count : (count != 0) != (operation == AND));
    }
    return total;
}

uint32_t __ockl_wgred_add_i32(uint32_t x)
{
    return over_block(ADD, x);
}

uint32_t __ockl_wgred_and_i32(uint32_t x)
{
    return over_block(AND, x);
}

uint32_t __ockl_wgred_or_i32(uint32_t x)
{
    return over_block(OR, x);
}
