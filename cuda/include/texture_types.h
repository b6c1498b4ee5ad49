/* How a texture is sampled. */
#ifndef ROSEHIP_CUDA_TEXTURE_TYPES_H
#define ROSEHIP_CUDA_TEXTURE_TYPES_H

#include "detail/common_types.h"
#include "driver_types.h"

#define cudaTextureType1D 0x1
#define cudaTextureType1DLayered 0xf1
#define cudaTextureType2D 0x2
#define cudaTextureType2DLayered 0xf2
#define cudaTextureType3D 0x3
#define cudaTextureTypeCubemap 0xc
#define cudaTextureTypeCubemapLayered 0xfc

typedef enum cudaTextureAddressMode {
    cudaAddressModeWrap = 0,
    cudaAddressModeClamp = 1,
    cudaAddressModeMirror = 2,
    cudaAddressModeBorder = 3,
} cudaTextureAddressMode;

typedef enum cudaTextureFilterMode {
    cudaFilterModePoint = 0,
    cudaFilterModeLinear = 1,
} cudaTextureFilterMode;

typedef enum cudaTextureReadMode {
    cudaReadModeElementType = 0,
    cudaReadModeNormalizedFloat = 1,
} cudaTextureReadMode;

typedef struct cudaTextureDesc {
    cudaTextureAddressMode addressMode[3];
    cudaTextureFilterMode filterMode;
    cudaTextureReadMode readMode;
    int sRGB;
    float borderColor[4];
    int normalizedCoords;
    unsigned maxAnisotropy;
    cudaTextureFilterMode mipmapFilterMode;
    float mipmapLevelBias;
    float minMipmapLevelClamp;
    float maxMipmapLevelClamp;
    int disableTrilinearOptimization;
    int seamlessCubemap;
} cudaTextureDesc;
typedef unsigned long long cudaTextureObject_t;

#endif
