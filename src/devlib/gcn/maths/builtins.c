/* AMD's builtins on floating point, each of which is one instruction here. */
#include "devlib/math/math.h"

#define FORWARD(Result, name, intrinsic, parameters, arguments)                                                        \
    RH_CONST Result instruction_##name parameters __asm("llvm.amdgcn." intrinsic);                                     \
    Result __rh_amdgcn_##name parameters                                                                               \
    {                                                                                                                  \
        return instruction_##name arguments;                                                                           \
    }
#define UNARY(T, name, suffix) FORWARD(T, name##_##suffix, #name "." #suffix, (T x), (x))
#define TERNARY(T, name, intrinsic) FORWARD(T, name, intrinsic, (T x, T y, T z), (x, y, z))

#define OF_EACH_TYPE(T, suffix, Exponent, exponent_suffix)                                                             \
    UNARY(T, rcp, suffix)                                                                                              \
    UNARY(T, rsq, suffix)                                                                                              \
    UNARY(T, sqrt, suffix)                                                                                             \
    UNARY(T, fract, suffix)                                                                                            \
    FORWARD(T, frexp_mant_##suffix, "frexp.mant." #suffix, (T x), (x))                                                 \
    FORWARD(Exponent, frexp_exp_##exponent_suffix##_##suffix, "frexp.exp." #exponent_suffix "." #suffix, (T x), (x))   \
    FORWARD(bool, class_##suffix, "class." #suffix, (T x, uint32_t classes), (x, classes))                             \
    TERNARY(T, div_fixup_##suffix, "div.fixup." #suffix)
OF_EACH_TYPE(_Float16, f16, int16_t, i16)
OF_EACH_TYPE(float, f32, int32_t, i32)
OF_EACH_TYPE(double, f64, int32_t, i32)

#define OF_NARROW_TYPES(T, suffix)                                                                                     \
    UNARY(T, sin, suffix)                                                                                              \
    UNARY(T, cos, suffix)                                                                                              \
    UNARY(T, exp2, suffix)                                                                                             \
    UNARY(T, log, suffix)                                                                                              \
    TERNARY(T, fmed3_##suffix, "fmed3." #suffix)
OF_NARROW_TYPES(_Float16, f16)
OF_NARROW_TYPES(float, f32)

TERNARY(float, cubeid, "cubeid")
TERNARY(float, cubesc, "cubesc")
TERNARY(float, cubetc, "cubetc")
TERNARY(float, cubema, "cubema")
