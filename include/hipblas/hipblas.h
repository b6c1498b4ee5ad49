/* hipBLAS: dense linear algebra on vectors and matrices. */
#ifndef HIPBLAS_H
#define HIPBLAS_H

#include <hip/hip_complex.h>
#include <hip/hip_runtime_api.h>
#include <hip/library_types.h>
#include <hipblas-common/hipblas-common.h>
#include <hipblas/hipblas-version.h>
#include <stddef.h>
#include <stdint.h>

#define HIPBLAS_EXPORT
#define HIPBLAS_DEPRECATED_MSG(message)

typedef void *hipblasHandle_t;
typedef int8_t hipblasInt8;
typedef int64_t hipblasStride;

#if defined(__cplusplus) && defined(HIPBLAS_USE_HIP_HALF)
#include <hip/hip_fp16.h>
typedef __half hipblasHalf;
#else
typedef uint16_t hipblasHalf;
#endif

#if defined(HIPBLAS_USE_HIP_BFLOAT16)
#include <hip/hip_bfloat16.h>
typedef hip_bfloat16 hipblasBfloat16;
#elif defined(__cplusplus) && defined(HIPBLAS_BFLOAT16_CLASS)
#include <hip/hip_bfloat16.h>
class hipblasBfloat16
{
public:
    uint16_t data;

    hipblasBfloat16() = default;
    explicit hipblasBfloat16(float value) : data(hip_bfloat16(value).data) {}
    operator float() const
    {
        hip_bfloat16 same;
        same.data = data;
        return same;
    }
    explicit operator bool() const { return data & 0x7fff; }
    hipblasBfloat16 &operator+=(const hipblasBfloat16 &other)
    {
        return *this = hipblasBfloat16(float(*this) + float(other));
    }
    static float bfloat16_to_float(hipblasBfloat16 value) { return value; }
    static hipblasBfloat16 float_to_bfloat16(float value) { return hipblasBfloat16(value); }
};
#else
typedef struct hipblasBfloat16 {
    uint16_t data;
} hipblasBfloat16;
#endif

typedef enum {
    HIPBLAS_POINTER_MODE_HOST,
    HIPBLAS_POINTER_MODE_DEVICE,
} hipblasPointerMode_t;

typedef enum {
    HIPBLAS_DEFAULT_MATH,
    HIPBLAS_XF32_XDL_MATH,
    HIPBLAS_PEDANTIC_MATH,
    HIPBLAS_TF32_TENSOR_OP_MATH,
    HIPBLAS_MATH_DISALLOW_REDUCED_PRECISION_REDUCTION,
    HIPBLAS_TENSOR_OP_MATH,
} hipblasMath_t;

typedef enum {
    HIPBLAS_GEMM_DEFAULT = 160,
} hipblasGemmAlgo_t;

typedef enum {
    HIPBLAS_ATOMICS_NOT_ALLOWED = 0,
    HIPBLAS_ATOMICS_ALLOWED = 1,
} hipblasAtomicsMode_t;

typedef enum {
    HIPBLAS_GEMM_FLAGS_NONE = 0x0,
    HIPBLAS_GEMM_FLAGS_USE_CU_EFFICIENCY = 0x2,
    HIPBLAS_GEMM_FLAGS_FP16_ALT_IMPL = 0x4,
    HIPBLAS_GEMM_FLAGS_CHECK_SOLUTION_INDEX = 0x8,
    HIPBLAS_GEMM_FLAGS_FP16_ALT_IMPL_RNZ = 0x10,
} hipblasGemmFlags_t;

/* Older names, which ROCm 7 keeps. */
#ifndef HIPBLAS_V2
#define HIPBLAS_V2
#endif
#define HIPBLAS_R_8I HIP_R_8I
#define HIPBLAS_R_8U HIP_R_8U
#define HIPBLAS_R_32I HIP_R_32I
#define HIPBLAS_R_32U HIP_R_32U
#define HIPBLAS_R_16F HIP_R_16F
#define HIPBLAS_R_16B HIP_R_16BF
#define HIPBLAS_R_32F HIP_R_32F
#define HIPBLAS_R_64F HIP_R_64F
#define HIPBLAS_C_8I HIP_C_8I
#define HIPBLAS_C_8U HIP_C_8U
#define HIPBLAS_C_32I HIP_C_32I
#define HIPBLAS_C_32U HIP_C_32U
#define HIPBLAS_C_16F HIP_C_16F
#define HIPBLAS_C_16B HIP_C_16BF
#define HIPBLAS_C_32F HIP_C_32F
#define HIPBLAS_C_64F HIP_C_64F
#define HIPBLAS_DATATYPE_INVALID ((hipDataType)31)

#ifdef __cplusplus
extern "C" {
#endif
#include <hipblas/detail/functions.h>
#ifdef __cplusplus
}
#endif

#endif
