/* The types that all of CUDA's APIs share. Streams, events, errors and data types are also HIP's, so that a library
 * which is written in HIP takes and gives them. A source that has included HIP's headers first gets two of each. */
#ifndef ROSEHIP_CUDA_COMMON_TYPES_H
#define ROSEHIP_CUDA_COMMON_TYPES_H

#ifndef ROSEHIP_API_BASE_H
#define __ROSEHIP_CUDA_HANDLES
#endif
#include <hip/api/base.h>

#ifndef ROSEHIP_API_ERROR_H
#define __ROSEHIP_CUDA_ERRORS <detail/runtime/errors.h>
#include <hip/api/error.h>
#else
enum cudaError {
#include <detail/runtime/errors.h>
};
#endif

#define __ROSEHIP_CUDA_DATA_TYPES                                                                                      \
    CUDA_R_32F = 0, CUDA_R_64F = 1, CUDA_R_16F = 2, CUDA_R_8I = 3, CUDA_C_32F = 4, CUDA_C_64F = 5, CUDA_C_16F = 6,     \
    CUDA_C_8I = 7, CUDA_R_8U = 8, CUDA_C_8U = 9, CUDA_R_32I = 10, CUDA_C_32I = 11, CUDA_R_32U = 12, CUDA_C_32U = 13,   \
    CUDA_R_16BF = 14, CUDA_C_16BF = 15, CUDA_R_4I = 16, CUDA_C_4I = 17, CUDA_R_4U = 18, CUDA_C_4U = 19,                \
    CUDA_R_16I = 20, CUDA_C_16I = 21, CUDA_R_16U = 22, CUDA_C_16U = 23, CUDA_R_64I = 24, CUDA_C_64I = 25,              \
    CUDA_R_64U = 26, CUDA_C_64U = 27, CUDA_R_8F_E4M3 = 28, CUDA_R_8F_E5M2 = 29, CUDA_R_8F_UE8M0 = 30,                  \
    CUDA_R_6F_E2M3 = 31, CUDA_R_6F_E3M2 = 32, CUDA_R_4F_E2M1 = 33, CUDA_R_8F_UE4M3 = 28
#ifndef HIP_INCLUDE_HIP_LIBRARY_TYPES_H
#include <hip/library_types.h>
#else
enum cudaDataType_t { __ROSEHIP_CUDA_DATA_TYPES };
#endif

#undef CUDA_SUCCESS /* which hip_runtime.h defines for hipcc */
typedef enum cudaError_enum {
#include <detail/driver/errors.h>
} CUresult;

typedef enum cudaError cudaError_t;
typedef enum cudaError cudaError;
typedef enum cudaDataType_t cudaDataType_t;
typedef enum cudaDataType_t cudaDataType;
typedef struct CUstream_st *cudaStream_t;
typedef struct CUstream_st *CUstream;
typedef struct CUevent_st *cudaEvent_t;
typedef struct CUevent_st *CUevent;

#define CU_UUID_HAS_BEEN_DEFINED
typedef struct CUuuid_st {
    char bytes[16];
} CUuuid;
typedef CUuuid cudaUUID_t;

#ifdef CUDA_API_PER_THREAD_DEFAULT_STREAM
#define __ROSEHIP_BY_STREAM(legacy, per_thread) per_thread
#else
#define __ROSEHIP_BY_STREAM(legacy, per_thread) legacy
#endif

#endif
