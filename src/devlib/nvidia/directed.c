/* Arithmetic and conversions that round down, up or toward zero, which the GPU has instructions for. */
#include "devlib/devlib.h"

#define FORWARD(T, name, intrinsic, parameters, arguments)                                                             \
    RH_CONST T nvvm_##name parameters __asm("llvm.nvvm." intrinsic);                                                   \
    T __ocml_##name parameters                                                                                         \
    {                                                                                                                  \
        return nvvm_##name arguments;                                                                                  \
    }

#define ARITHMETIC(T, ours, theirs)                                                                                    \
    FORWARD(T, add_##ours, "add." theirs, (T a, T b), (a, b))                                                          \
    FORWARD(T, mul_##ours, "mul." theirs, (T a, T b), (a, b))                                                          \
    FORWARD(T, div_##ours, "div." theirs, (T a, T b), (a, b))                                                          \
    FORWARD(T, sqrt_##ours, "sqrt." theirs, (T a), (a))                                                                \
    FORWARD(T, fma_##ours, "fma." theirs, (T a, T b, T c), (a, b, c))                                                  \
    T __ocml_sub_##ours(T a, T b)                                                                                      \
    {                                                                                                                  \
        return nvvm_add_##ours(a, -b);                                                                                 \
    }

#define DIRECTED(ours, theirs)                                                                                         \
    ARITHMETIC(float, ours##_f32, theirs ".f")                                                                         \
    ARITHMETIC(double, ours##_f64, theirs ".d")                                                                        \
    FORWARD(float, cvt##ours##_f32_f64, "d2f." theirs, (double a), (a))                                                \
    FORWARD(float, cvt##ours##_f32_s64, "ll2f." theirs, (int64_t a), (a))                                              \
    FORWARD(float, cvt##ours##_f32_u64, "ull2f." theirs, (uint64_t a), (a))                                            \
    FORWARD(double, cvt##ours##_f64_s64, "ll2d." theirs, (int64_t a), (a))                                             \
    FORWARD(double, cvt##ours##_f64_u64, "ull2d." theirs, (uint64_t a), (a))

DIRECTED(rtn, "rm")
DIRECTED(rtp, "rp")
DIRECTED(rtz, "rz")
