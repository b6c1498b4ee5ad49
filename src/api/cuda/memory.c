/* Pointers, copies and textures, where CUDA's descriptions differ from HIP's. */
#include "api/cuda/adapters.h"

void rh_write_cudaPointerAttributes(const hipPointerAttribute_t *from, cudaPointerAttributes *to)
{
    *to = (cudaPointerAttributes){from->isManaged ? cudaMemoryTypeManaged : (cudaMemoryType)from->type, from->device,
                                  from->devicePointer, from->hostPointer};
}

/* CUDA's has two more members at its end. One is refused, and the other turns off a shortcut that is never taken. */
void rh_read_cudaTextureDesc(const cudaTextureDesc *from, hipTextureDesc *to)
{
    _Static_assert(sizeof *to == offsetof(cudaTextureDesc, disableTrilinearOptimization), "the layouts differ");
    memcpy(to, from, sizeof *to);
}

void rh_write_cudaTextureDesc(const hipTextureDesc *from, cudaTextureDesc *to)
{
    memset(to, 0, sizeof *to);
    memcpy(to, from, sizeof *from);
}

static hipMemoryType to_hip(CUmemorytype type)
{
    return type == CU_MEMORYTYPE_ARRAY     ? hipMemoryTypeArray
           : type == CU_MEMORYTYPE_UNIFIED ? hipMemoryTypeUnified
                                           : (hipMemoryType)type;
}

static CUmemorytype to_cuda(hipMemoryType type)
{
    return type == hipMemoryTypeArray     ? CU_MEMORYTYPE_ARRAY
           : type == hipMemoryTypeUnified ? CU_MEMORYTYPE_UNIFIED
           : type == hipMemoryTypeManaged ? CU_MEMORYTYPE_DEVICE
                                          : (CUmemorytype)type;
}

void rh_read_CUDA_MEMCPY2D(const CUDA_MEMCPY2D *from, hip_Memcpy2D *to)
{
    _Static_assert(sizeof *to == sizeof *from, "the layouts differ");
    memcpy(to, from, sizeof *to);
    to->srcMemoryType = to_hip(from->srcMemoryType);
    to->dstMemoryType = to_hip(from->dstMemoryType);
}

#define SAME(member) .member = (__typeof__(to->member))from->member
#define SIDE(side, convert)                                                                                            \
    SAME(side##XInBytes), SAME(side##Y), SAME(side##Z), SAME(side##LOD), SAME(side##Host), SAME(side##Device),         \
        SAME(side##Array), SAME(side##Pitch), SAME(side##Height), .side##MemoryType = convert(from->side##MemoryType)
#define BOX(convert) {SIDE(src, convert), SIDE(dst, convert), SAME(WidthInBytes), SAME(Height), SAME(Depth)}

void rh_read_CUDA_MEMCPY3D(const CUDA_MEMCPY3D *from, HIP_MEMCPY3D *to)
{
    *to = (HIP_MEMCPY3D)BOX(to_hip);
}

void rh_write_CUDA_MEMCPY3D(const HIP_MEMCPY3D *from, CUDA_MEMCPY3D *to)
{
    *to = (CUDA_MEMCPY3D)BOX(to_cuda);
}

/* An address says whose memory it is, so the contexts are not needed. */
void rh_read_CUDA_MEMCPY3D_PEER(const CUDA_MEMCPY3D_PEER *from, HIP_MEMCPY3D *to)
{
    *to = (HIP_MEMCPY3D)BOX(to_hip);
}

/* Of an attribute's value in CUDA. HIP has fewer bytes for some. */
static size_t size_of(hipPointer_attribute attribute)
{
    switch (attribute) {
    case HIP_POINTER_ATTRIBUTE_SYNC_MEMOPS:
    case HIP_POINTER_ATTRIBUTE_IS_MANAGED:
    case HIP_POINTER_ATTRIBUTE_IS_LEGACY_HIP_IPC_CAPABLE:
    case HIP_POINTER_ATTRIBUTE_MAPPED:
    case HIP_POINTER_ATTRIBUTE_MEMORY_TYPE:
    case HIP_POINTER_ATTRIBUTE_DEVICE_ORDINAL:
    case HIP_POINTER_ATTRIBUTE_ACCESS_FLAGS:
    case HIP_POINTER_ATTRIBUTE_IS_GPU_DIRECT_RDMA_CAPABLE:
        return sizeof(unsigned);
    default:
        return sizeof(uint64_t);
    }
}

hipError_t rh_cuda_pointer_attribute(void *data, hipPointer_attribute attribute, void *ptr)
{
    if (!data)
        return rh_result(hipErrorInvalidValue);
    bool is_context = attribute == HIP_POINTER_ATTRIBUTE_CONTEXT;
    uint64_t value = 0;
    hipError_t err = hipPointerGetAttribute(&value, is_context ? HIP_POINTER_ATTRIBUTE_DEVICE_ORDINAL : attribute, ptr);
    if (err || is_context)
        return err ? err : hipDevicePrimaryCtxRetain(data, (int)value);
    if (attribute == HIP_POINTER_ATTRIBUTE_MEMORY_TYPE)
        value = to_cuda((hipMemoryType)value);
    else if (attribute == HIP_POINTER_ATTRIBUTE_ACCESS_FLAGS)
        value = CU_MEM_ACCESS_FLAGS_PROT_READWRITE;
    memcpy(data, &value, size_of(attribute));
    return hipSuccess;
}

/* What a pointer does not have is zero here, and no error. */
hipError_t rh_cuda_pointer_attributes(unsigned count, const hipPointer_attribute *attributes, void **data, void *ptr)
{
    for (unsigned i = 0; i < count; i++) {
        if (!attributes || !data || !data[i] || !attributes[i] || attributes[i] > HIP_POINTER_ATTRIBUTE_MEMPOOL_HANDLE)
            return rh_result(hipErrorInvalidValue);
        hipError_t last = hipPeekAtLastError(), err = rh_cuda_pointer_attribute(data[i], attributes[i], ptr);
        if (err && err != hipErrorInvalidValue)
            return err;
        if (err)
            memset(data[i], 0, size_of(attributes[i]));
        rh_last_error_restore(last);
    }
    return rh_result(hipSuccess);
}

hipError_t rh_cuda_surface_create(hipSurfaceObject_t *surface, const HIP_RESOURCE_DESC *resource)
{
    if (!resource || resource->resType != HIP_RESOURCE_TYPE_ARRAY)
        return rh_result(hipErrorInvalidValue);
    hipResourceDesc array = {.resType = hipResourceTypeArray, .res.array.array = resource->res.array.hArray};
    return hipCreateSurfaceObject(surface, &array);
}
