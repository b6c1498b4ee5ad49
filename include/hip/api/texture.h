/* Arrays, textures and surfaces. */
#ifndef ROSEHIP_API_TEXTURE_H
#define ROSEHIP_API_TEXTURE_H

#include <limits.h>

#include <hip/api/error.h>
#include <hip/surface_types.h>
#include <hip/texture_types.h>

#define hipArrayDefault 0x0
#define hipArrayLayered 0x1
#define hipArraySurfaceLoadStore 0x2
#define hipArrayCubemap 0x4
#define hipArrayTextureGather 0x8

__ROSEHIP_API_BEGIN

hipError_t hipArray3DCreate(hipArray_t *, const HIP_ARRAY3D_DESCRIPTOR *);
hipError_t hipArray3DGetDescriptor(HIP_ARRAY3D_DESCRIPTOR *, hipArray_t);
hipError_t hipArrayCreate(hipArray_t *, const HIP_ARRAY_DESCRIPTOR *);
hipError_t hipArrayDestroy(hipArray_t);
hipError_t hipArrayGetDescriptor(HIP_ARRAY_DESCRIPTOR *, hipArray_t);
hipError_t hipArrayGetInfo(hipChannelFormatDesc *, hipExtent *, unsigned int *, hipArray_t);
hipError_t hipFreeArray(hipArray_t);
hipError_t hipMalloc3DArray(hipArray_t *, const hipChannelFormatDesc *, hipExtent, unsigned int);
hipError_t hipMallocArray(hipArray_t *, const hipChannelFormatDesc *, size_t, size_t __ROSEHIP_DEFAULT(0),
                          unsigned int __ROSEHIP_DEFAULT(0x00));
hipError_t hipFreeMipmappedArray(hipMipmappedArray_t);
hipError_t hipGetChannelDesc(hipChannelFormatDesc *, hipArray_const_t);
hipError_t hipGetMipmappedArrayLevel(hipArray_t *, hipMipmappedArray_const_t, unsigned int);
hipError_t hipMallocMipmappedArray(hipMipmappedArray_t *, const hipChannelFormatDesc *, hipExtent, unsigned int,
                                   unsigned int __ROSEHIP_DEFAULT(0));
hipError_t hipMipmappedArrayCreate(hipMipmappedArray_t *, HIP_ARRAY3D_DESCRIPTOR *, unsigned int);
hipError_t hipMipmappedArrayDestroy(hipMipmappedArray_t);
hipError_t hipMipmappedArrayGetLevel(hipArray_t *, hipMipmappedArray_t, unsigned int);

hipError_t hipCreateTextureObject(hipTextureObject_t *, const hipResourceDesc *, const hipTextureDesc *,
                                  const hipResourceViewDesc *);
hipError_t hipDestroyTextureObject(hipTextureObject_t);
hipError_t hipGetTextureObjectResourceDesc(hipResourceDesc *, hipTextureObject_t);
hipError_t hipGetTextureObjectResourceViewDesc(hipResourceViewDesc *, hipTextureObject_t);
hipError_t hipGetTextureObjectTextureDesc(hipTextureDesc *, hipTextureObject_t);
hipError_t hipTexObjectCreate(hipTextureObject_t *, const HIP_RESOURCE_DESC *, const HIP_TEXTURE_DESC *,
                              const HIP_RESOURCE_VIEW_DESC *);
hipError_t hipTexObjectDestroy(hipTextureObject_t);
hipError_t hipTexObjectGetResourceDesc(HIP_RESOURCE_DESC *, hipTextureObject_t);
hipError_t hipTexObjectGetResourceViewDesc(HIP_RESOURCE_VIEW_DESC *, hipTextureObject_t);
hipError_t hipTexObjectGetTextureDesc(HIP_TEXTURE_DESC *, hipTextureObject_t);
hipError_t hipCreateSurfaceObject(hipSurfaceObject_t *, const hipResourceDesc *);
hipError_t hipDestroySurfaceObject(hipSurfaceObject_t);

/* Texture references are deprecated in favour of texture objects. */
hipError_t hipBindTexture(size_t *, const textureReference *, const void *, const hipChannelFormatDesc *,
                          size_t __ROSEHIP_DEFAULT(UINT_MAX));
hipError_t hipBindTexture2D(size_t *, const textureReference *, const void *, const hipChannelFormatDesc *, size_t,
                            size_t, size_t);
hipError_t hipBindTextureToArray(const textureReference *, hipArray_const_t, const hipChannelFormatDesc *);
hipError_t hipBindTextureToMipmappedArray(const textureReference *, hipMipmappedArray_const_t,
                                          const hipChannelFormatDesc *);
hipError_t hipGetTextureAlignmentOffset(size_t *, const textureReference *);
hipError_t hipGetTextureReference(const textureReference **, const void *);
hipError_t hipTexRefGetAddress(hipDeviceptr_t *, const textureReference *);
hipError_t hipTexRefGetAddressMode(hipTextureAddressMode *, const textureReference *, int);
hipError_t hipTexRefGetArray(hipArray_t *, const textureReference *);
hipError_t hipTexRefGetBorderColor(float *, const textureReference *);
hipError_t hipTexRefGetFilterMode(hipTextureFilterMode *, const textureReference *);
hipError_t hipTexRefGetFlags(unsigned int *, const textureReference *);
hipError_t hipTexRefGetFormat(hipArray_Format *, int *, const textureReference *);
hipError_t hipTexRefGetMaxAnisotropy(int *, const textureReference *);
hipError_t hipTexRefGetMipMappedArray(hipMipmappedArray_t *, const textureReference *);
hipError_t hipTexRefGetMipmapFilterMode(hipTextureFilterMode *, const textureReference *);
hipError_t hipTexRefGetMipmapLevelBias(float *, const textureReference *);
hipError_t hipTexRefGetMipmapLevelClamp(float *, float *, const textureReference *);
hipError_t hipTexRefSetAddress(size_t *, textureReference *, hipDeviceptr_t, size_t);
hipError_t hipTexRefSetAddress2D(textureReference *, const HIP_ARRAY_DESCRIPTOR *, hipDeviceptr_t, size_t);
hipError_t hipTexRefSetAddressMode(textureReference *, int, hipTextureAddressMode);
hipError_t hipTexRefSetArray(textureReference *, hipArray_const_t, unsigned int);
hipError_t hipTexRefSetBorderColor(textureReference *, float *);
hipError_t hipTexRefSetFilterMode(textureReference *, hipTextureFilterMode);
hipError_t hipTexRefSetFlags(textureReference *, unsigned int);
hipError_t hipTexRefSetFormat(textureReference *, hipArray_Format, int);
hipError_t hipTexRefSetMaxAnisotropy(textureReference *, unsigned int);
hipError_t hipTexRefSetMipmapFilterMode(textureReference *, hipTextureFilterMode);
hipError_t hipTexRefSetMipmapLevelBias(textureReference *, float);
hipError_t hipTexRefSetMipmapLevelClamp(textureReference *, float, float);
hipError_t hipTexRefSetMipmappedArray(textureReference *, hipMipmappedArray *, unsigned int);
hipError_t hipUnbindTexture(const textureReference *);
hipError_t hipModuleGetTexRef(textureReference **, hipModule_t, const char *);

__ROSEHIP_API_END

#endif
