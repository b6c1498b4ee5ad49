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

hipError_t hipArray3DCreate(hipArray_t *array, const HIP_ARRAY3D_DESCRIPTOR *descriptor);
hipError_t hipArray3DGetDescriptor(HIP_ARRAY3D_DESCRIPTOR *descriptor, hipArray_t array);
hipError_t hipArrayCreate(hipArray_t *array, const HIP_ARRAY_DESCRIPTOR *descriptor);
hipError_t hipArrayDestroy(hipArray_t array);
hipError_t hipArrayGetDescriptor(HIP_ARRAY_DESCRIPTOR *descriptor, hipArray_t array);
hipError_t hipArrayGetInfo(hipChannelFormatDesc *format, hipExtent *extent, unsigned int *flags, hipArray_t array);
hipError_t hipFreeArray(hipArray_t array);
hipError_t hipMalloc3DArray(hipArray_t *array, const hipChannelFormatDesc *format, hipExtent extent,
                            unsigned int flags);
hipError_t hipMallocArray(hipArray_t *array, const hipChannelFormatDesc *format, size_t width,
                          size_t height __ROSEHIP_DEFAULT(0), unsigned int flags __ROSEHIP_DEFAULT(0x00));
hipError_t hipFreeMipmappedArray(hipMipmappedArray_t mipmap);
hipError_t hipGetChannelDesc(hipChannelFormatDesc *format, hipArray_const_t array);
hipError_t hipGetMipmappedArrayLevel(hipArray_t *array, hipMipmappedArray_const_t mipmap, unsigned int level);
hipError_t hipMallocMipmappedArray(hipMipmappedArray_t *mipmap, const hipChannelFormatDesc *format, hipExtent extent,
                                   unsigned int levels, unsigned int flags __ROSEHIP_DEFAULT(0));
hipError_t hipMipmappedArrayCreate(hipMipmappedArray_t *mipmap, HIP_ARRAY3D_DESCRIPTOR *descriptor,
                                   unsigned int levels);
hipError_t hipMipmappedArrayDestroy(hipMipmappedArray_t mipmap);
hipError_t hipMipmappedArrayGetLevel(hipArray_t *array, hipMipmappedArray_t mipmap, unsigned int level);

hipError_t hipCreateTextureObject(hipTextureObject_t *object, const hipResourceDesc *resource,
                                  const hipTextureDesc *sampling, const hipResourceViewDesc *view);
hipError_t hipDestroyTextureObject(hipTextureObject_t object);
hipError_t hipGetTextureObjectResourceDesc(hipResourceDesc *resource, hipTextureObject_t object);
hipError_t hipGetTextureObjectResourceViewDesc(hipResourceViewDesc *view, hipTextureObject_t object);
hipError_t hipGetTextureObjectTextureDesc(hipTextureDesc *sampling, hipTextureObject_t object);
hipError_t hipTexObjectCreate(hipTextureObject_t *object, const HIP_RESOURCE_DESC *resource,
                              const HIP_TEXTURE_DESC *sampling, const HIP_RESOURCE_VIEW_DESC *view);
hipError_t hipTexObjectDestroy(hipTextureObject_t object);
hipError_t hipTexObjectGetResourceDesc(HIP_RESOURCE_DESC *resource, hipTextureObject_t object);
hipError_t hipTexObjectGetResourceViewDesc(HIP_RESOURCE_VIEW_DESC *view, hipTextureObject_t object);
hipError_t hipTexObjectGetTextureDesc(HIP_TEXTURE_DESC *sampling, hipTextureObject_t object);
hipError_t hipCreateSurfaceObject(hipSurfaceObject_t *object, const hipResourceDesc *resource);
hipError_t hipDestroySurfaceObject(hipSurfaceObject_t object);

/* Texture references are deprecated in favour of texture objects. */
hipError_t hipBindTexture(size_t *offset, const textureReference *reference, const void *ptr,
                          const hipChannelFormatDesc *format, size_t size __ROSEHIP_DEFAULT(UINT_MAX));
hipError_t hipBindTexture2D(size_t *offset, const textureReference *reference, const void *ptr,
                            const hipChannelFormatDesc *format, size_t width, size_t height, size_t pitch);
hipError_t hipBindTextureToArray(const textureReference *reference, hipArray_const_t array,
                                 const hipChannelFormatDesc *format);
hipError_t hipBindTextureToMipmappedArray(const textureReference *reference, hipMipmappedArray_const_t mipmap,
                                          const hipChannelFormatDesc *format);
hipError_t hipGetTextureAlignmentOffset(size_t *offset, const textureReference *reference);
hipError_t hipGetTextureReference(const textureReference **reference, const void *symbol);
hipError_t hipTexRefGetAddress(hipDeviceptr_t *ptr, const textureReference *reference);
hipError_t hipTexRefGetAddressMode(hipTextureAddressMode *mode, const textureReference *reference, int axis);
hipError_t hipTexRefGetArray(hipArray_t *array, const textureReference *reference);
hipError_t hipTexRefGetBorderColor(float *, const textureReference *);
hipError_t hipTexRefGetFilterMode(hipTextureFilterMode *mode, const textureReference *reference);
hipError_t hipTexRefGetFlags(unsigned int *flags, const textureReference *reference);
hipError_t hipTexRefGetFormat(hipArray_Format *element, int *channels, const textureReference *reference);
hipError_t hipTexRefGetMaxAnisotropy(int *anisotropy, const textureReference *reference);
hipError_t hipTexRefGetMipMappedArray(hipMipmappedArray_t *mipmap, const textureReference *reference);
hipError_t hipTexRefGetMipmapFilterMode(hipTextureFilterMode *mode, const textureReference *reference);
hipError_t hipTexRefGetMipmapLevelBias(float *bias, const textureReference *reference);
hipError_t hipTexRefGetMipmapLevelClamp(float *least, float *greatest, const textureReference *reference);
hipError_t hipTexRefSetAddress(size_t *offset, textureReference *reference, hipDeviceptr_t ptr, size_t size);
hipError_t hipTexRefSetAddress2D(textureReference *reference, const HIP_ARRAY_DESCRIPTOR *descriptor,
                                 hipDeviceptr_t ptr, size_t pitch);
hipError_t hipTexRefSetAddressMode(textureReference *reference, int axis, hipTextureAddressMode mode);
hipError_t hipTexRefSetArray(textureReference *reference, hipArray_const_t array, unsigned int flags);
hipError_t hipTexRefSetBorderColor(textureReference *, float *);
hipError_t hipTexRefSetFilterMode(textureReference *reference, hipTextureFilterMode mode);
hipError_t hipTexRefSetFlags(textureReference *reference, unsigned int flags);
hipError_t hipTexRefSetFormat(textureReference *reference, hipArray_Format element, int channels);
hipError_t hipTexRefSetMaxAnisotropy(textureReference *reference, unsigned int anisotropy);
hipError_t hipTexRefSetMipmapFilterMode(textureReference *reference, hipTextureFilterMode mode);
hipError_t hipTexRefSetMipmapLevelBias(textureReference *reference, float bias);
hipError_t hipTexRefSetMipmapLevelClamp(textureReference *reference, float least, float greatest);
hipError_t hipTexRefSetMipmappedArray(textureReference *reference, hipMipmappedArray *mipmap, unsigned int flags);
hipError_t hipUnbindTexture(const textureReference *reference);
hipError_t hipModuleGetTexRef(textureReference **reference, hipModule_t module, const char *name);

__ROSEHIP_API_END

#endif
