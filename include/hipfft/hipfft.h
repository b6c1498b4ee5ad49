/* hipFFT: fast Fourier transforms. */
#ifndef HIPFFT_H
#define HIPFFT_H

#include <hip/hip_complex.h>
#include <hip/hip_runtime_api.h>
#include <hip/library_types.h>
#include <stddef.h>

#define hipfftVersionMajor 1
#define hipfftVersionMinor 0
#define hipfftVersionPatch 22

#define HIPFFT_FORWARD (-1)
#define HIPFFT_BACKWARD 1
#define MAX_HIP_DESCRIPTOR_GPUS 64

/* Programs that were written beside hipFFT's own tests use these. */
#define DISABLE_WARNING_PUSH
#define DISABLE_WARNING_POP
#define DISABLE_WARNING_DEPRECATED_DECLARATIONS
#define DISABLE_WARNING_RETURN_TYPE
#define DISABLE_WARNING_IGNORED_ATTRIBUTES

typedef struct hipfftHandle_t *hipfftHandle;
typedef float hipfftReal;
typedef double hipfftDoubleReal;
typedef hipComplex hipfftComplex;
typedef hipDoubleComplex hipfftDoubleComplex;

typedef enum hipfftResult_t {
    HIPFFT_SUCCESS = 0,
    HIPFFT_INVALID_PLAN = 1,
    HIPFFT_ALLOC_FAILED = 2,
    HIPFFT_INVALID_TYPE = 3,
    HIPFFT_INVALID_VALUE = 4,
    HIPFFT_INTERNAL_ERROR = 5,
    HIPFFT_EXEC_FAILED = 6,
    HIPFFT_SETUP_FAILED = 7,
    HIPFFT_INVALID_SIZE = 8,
    HIPFFT_UNALIGNED_DATA = 9,
    HIPFFT_INCOMPLETE_PARAMETER_LIST = 10,
    HIPFFT_INVALID_DEVICE = 11,
    HIPFFT_PARSE_ERROR = 12,
    HIPFFT_NO_WORKSPACE = 13,
    HIPFFT_NOT_IMPLEMENTED = 14,
    HIPFFT_NOT_SUPPORTED = 16,
} hipfftResult;

typedef enum hipfftType_t {
    HIPFFT_R2C = 0x2a,
    HIPFFT_C2R = 0x2c,
    HIPFFT_C2C = 0x29,
    HIPFFT_D2Z = 0x6a,
    HIPFFT_Z2D = 0x6c,
    HIPFFT_Z2Z = 0x69,
} hipfftType;

typedef enum hipfftLibraryPropertyType_t {
    HIPFFT_MAJOR_VERSION,
    HIPFFT_MINOR_VERSION,
    HIPFFT_PATCH_LEVEL,
} hipfftLibraryPropertyType;

typedef enum hiplibFormat_t {
    HIPLIB_FORMAT_HIPFFT = 0x0,
    HIPLIB_FORMAT_UNDEFINED = 0x1,
} hiplibFormat;

typedef enum hipfftXtCopyType_t {
    HIPFFT_COPY_HOST_TO_DEVICE = 0x00,
    HIPFFT_COPY_DEVICE_TO_HOST = 0x01,
    HIPFFT_COPY_DEVICE_TO_DEVICE = 0x02,
    HIPFFT_COPY_UNDEFINED = 0x03,
} hipfftXtCopyType;

typedef enum hipfftXtCallbackType_t {
    HIPFFT_CB_LD_COMPLEX = 0x0,
    HIPFFT_CB_LD_COMPLEX_DOUBLE = 0x1,
    HIPFFT_CB_LD_REAL = 0x2,
    HIPFFT_CB_LD_REAL_DOUBLE = 0x3,
    HIPFFT_CB_ST_COMPLEX = 0x4,
    HIPFFT_CB_ST_COMPLEX_DOUBLE = 0x5,
    HIPFFT_CB_ST_REAL = 0x6,
    HIPFFT_CB_ST_REAL_DOUBLE = 0x7,
    HIPFFT_CB_UNDEFINED = 0x8,
} hipfftXtCallbackType;

typedef enum hipfftXtSubFormat_t {
    HIPFFT_XT_FORMAT_INPUT = 0x00,
    HIPFFT_XT_FORMAT_OUTPUT = 0x01,
    HIPFFT_XT_FORMAT_INPLACE = 0x02,
    HIPFFT_XT_FORMAT_INPLACE_SHUFFLED = 0x03,
    HIPFFT_XT_FORMAT_1D_INPUT_SHUFFLED = 0x04,
    HIPFFT_FORMAT_UNDEFINED = 0x05,
} hipfftXtSubFormat;

typedef struct hipXtDesc_t {
    int version;
    int nGPUs;
    int GPUs[MAX_HIP_DESCRIPTOR_GPUS];
    void *data[MAX_HIP_DESCRIPTOR_GPUS];
    size_t size[MAX_HIP_DESCRIPTOR_GPUS];
    void *hipXtState;
} hipXtDesc;

typedef struct hipLibXtDesc_t {
    int version;
    hipXtDesc *descriptor;
    hiplibFormat library;
    int subFormat;
    void *libDescriptor;
} hipLibXtDesc;

typedef hipfftComplex (*hipfftCallbackLoadC)(void *, size_t, void *, void *);
typedef void (*hipfftCallbackStoreC)(void *, size_t, hipfftComplex, void *, void *);
typedef hipfftDoubleComplex (*hipfftCallbackLoadZ)(void *, size_t, void *, void *);
typedef void (*hipfftCallbackStoreZ)(void *, size_t, hipfftDoubleComplex, void *, void *);
typedef hipfftReal (*hipfftCallbackLoadR)(void *, size_t, void *, void *);
typedef void (*hipfftCallbackStoreR)(void *, size_t, hipfftReal, void *, void *);
typedef hipfftDoubleReal (*hipfftCallbackLoadD)(void *, size_t, void *, void *);
typedef void (*hipfftCallbackStoreD)(void *, size_t, hipfftDoubleReal, void *, void *);

#ifdef __cplusplus
extern "C" {
#endif
#include <hipfft/detail/functions.h>
#ifdef __cplusplus
}
#endif

#endif
