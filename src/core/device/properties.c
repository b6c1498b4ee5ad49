/* The properties and settings that do not depend on the hardware. */
#include <stdio.h>
#include <stdlib.h>

#include "core/device/device.h"
#include "devlib/nvidia/pair.h"

/* Textures are sampled in software, so these only bound the arithmetic; they are as large as a GPU's. */
enum { EXTENT_1D = 1 << 17, EXTENT_2D = 1 << 16, EXTENT_3D = 1 << 14, LAYERS = 2048, LINEAR_TEXELS = 1 << 28 };

void rh_properties_init(hipDeviceProp_t *properties)
{
    *properties = (hipDeviceProp_t){
        .maxThreadsPerBlock = 1024,
        .maxThreadsDim = {1024, 1024, 1024},
        .maxGridSize = {INT_MAX, INT_MAX, INT_MAX},
        .memPitch = INT_MAX,
        .totalConstMem = INT_MAX,
        .textureAlignment = 256,
        .texturePitchAlignment = 256,
        .surfaceAlignment = 256,

        .maxTexture1D = EXTENT_1D,
        .maxTexture1DMipmap = EXTENT_1D,
        .maxTexture1DLinear = LINEAR_TEXELS,
        .maxTexture1DLayered = {EXTENT_1D, LAYERS},
        .maxTexture2D = {EXTENT_2D, EXTENT_2D},
        .maxTexture2DMipmap = {EXTENT_2D, EXTENT_2D},
        .maxTexture2DLinear = {EXTENT_2D, EXTENT_2D, 16 * EXTENT_2D},
        .maxTexture2DGather = {EXTENT_2D, EXTENT_2D},
        .maxTexture2DLayered = {EXTENT_2D, EXTENT_2D, LAYERS},
        .maxTexture3D = {EXTENT_3D, EXTENT_3D, EXTENT_3D},
        .maxTexture3DAlt = {EXTENT_3D, EXTENT_3D, EXTENT_3D},
        .maxTextureCubemap = EXTENT_2D,
        .maxTextureCubemapLayered = {EXTENT_2D, LAYERS},
        .maxSurface1D = EXTENT_1D,
        .maxSurface1DLayered = {EXTENT_1D, LAYERS},
        .maxSurface2D = {EXTENT_2D, EXTENT_2D},
        .maxSurface2DLayered = {EXTENT_2D, EXTENT_2D, LAYERS},
        .maxSurface3D = {EXTENT_3D, EXTENT_3D, EXTENT_3D},
        .maxSurfaceCubemap = EXTENT_2D,
        .maxSurfaceCubemapLayered = {EXTENT_2D, LAYERS},

        .deviceOverlap = 1,
        .concurrentKernels = 1,
        .canMapHostMemory = 1,
        .unifiedAddressing = 1,
        .managedMemory = 1,
        .hostRegisterSupported = 1,
        .memoryPoolsSupported = 1,
        .memoryPoolSupportedHandleTypes = hipMemHandleTypePosixFileDescriptor,
        .ipcEventSupported = 1,
        .arch = {.hasGlobalInt32Atomics = 1,
                 .hasGlobalFloatAtomicExch = 1,
                 .hasSharedInt32Atomics = 1,
                 .hasSharedFloatAtomicExch = 1,
                 .hasFloatAtomicAdd = 1,
                 .hasGlobalInt64Atomics = 1,
                 .hasSharedInt64Atomics = 1,
                 .hasDoubles = 1,
                 .hasWarpVote = 1,
                 .hasWarpBallot = 1,
                 .hasWarpShuffle = 1,
                 .hasFunnelShift = 1,
                 .hasThreadFenceSystem = 1,
                 .hasSyncThreadsExt = 1,
                 .hasSurfaceFuncs = 1,
                 .has3dGrid = 1},
    };
}

void rh_properties_answer_as(const struct rh_chip_choice *choice, struct rh_hardware_info *info)
{
    hipDeviceProp_t *properties = &info->properties;
    const struct rh_chip *chip = choice->chip;
    info->target.warp_size = info->target.kind == RH_TARGET_CPU ? choice->cpu_warp_size : choice->warp_size;
    properties->warpSize = (int)info->target.warp_size;
    /* Code that saw no chip took its portable paths, and its host must not choose a chip's. */
    snprintf(properties->gcnArchName, sizeof properties->gcnArchName, "%s", chip ? chip->name : "gfx000");
    if (!chip)
        return;
    unsigned long number = strtoul(chip->name + strlen("gfx"), NULL, 16);
    properties->gcnArch = 100 * chip->major + 10 * chip->minor + (int)(number % 16);
    properties->major = chip->major;
    properties->minor = chip->minor;
    if (info->target.kind == RH_TARGET_CPU)
        properties->sharedMemPerBlockOptin = properties->sharedMemPerMultiprocessor =
            properties->maxSharedMemoryPerMultiProcessor = chip->shared_size;
    if (info->target.kind == RH_TARGET_NVIDIA && info->target.warp_size == RH_PAIR_LANES) /* rh_code_info.own_shared */
        properties->sharedMemPerBlockOptin -=
            (size_t)properties->maxThreadsPerBlock / RH_PAIR_LANES * sizeof(struct rh_pair);
    properties->sharedMemPerBlock = RH_MIN(properties->sharedMemPerBlockOptin, chip->shared_size);
}

void rh_settings_init(struct rh_settings *settings)
{
    settings->flags = hipDeviceScheduleAuto;
    settings->cache_config = hipFuncCachePreferNone;
    settings->stack_size = 1024;
    settings->printf_size = 1 << 22;
    settings->heap_size = 1 << 28;
    settings->peers = 0;
}
