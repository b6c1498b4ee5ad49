/* Copies. */
#include "api/api.h"
#include "api/memory/transfer.h"
#include "core/module/registry.h"

hipError_t hipMemcpy(void *dst, const void *src, size_t size, hipMemcpyKind kind)
{
    return rh_transfer_sync(rh_copy_1d(dst, src, size, kind), NULL);
}

hipError_t hipMemcpyAsync(void *dst, const void *src, size_t size, hipMemcpyKind kind, hipStream_t stream)
{
    return rh_transfer_async(rh_copy_1d(dst, src, size, kind), stream);
}

hipError_t hipMemcpyWithStream(void *dst, const void *src, size_t size, hipMemcpyKind kind, hipStream_t stream)
{
    return rh_transfer_sync(rh_copy_1d(dst, src, size, kind), stream);
}

hipError_t hipMemcpyHtoD(hipDeviceptr_t dst, const void *src, size_t size)
{
    return rh_transfer_sync(rh_copy_1d(dst, src, size, hipMemcpyHostToDevice), NULL);
}

hipError_t hipMemcpyHtoDAsync(hipDeviceptr_t dst, const void *src, size_t size, hipStream_t stream)
{
    return rh_transfer_async(rh_copy_1d(dst, src, size, hipMemcpyHostToDevice), stream);
}

hipError_t hipMemcpyDtoH(void *dst, hipDeviceptr_t src, size_t size)
{
    return rh_transfer_sync(rh_copy_1d(dst, src, size, hipMemcpyDeviceToHost), NULL);
}

hipError_t hipMemcpyDtoHAsync(void *dst, hipDeviceptr_t src, size_t size, hipStream_t stream)
{
    return rh_transfer_async(rh_copy_1d(dst, src, size, hipMemcpyDeviceToHost), stream);
}

hipError_t hipMemcpyDtoD(hipDeviceptr_t dst, hipDeviceptr_t src, size_t size)
{
    return rh_transfer_sync(rh_copy_1d(dst, src, size, hipMemcpyDeviceToDevice), NULL);
}

hipError_t hipMemcpyDtoDAsync(hipDeviceptr_t dst, hipDeviceptr_t src, size_t size, hipStream_t stream)
{
    return rh_transfer_async(rh_copy_1d(dst, src, size, hipMemcpyDeviceToDevice), stream);
}

static struct rh_transfer between(int dstDevice, int srcDevice, struct rh_transfer transfer)
{
    struct rh_device *device;
    hipError_t err = rh_device_get(dstDevice, &device);
    if (err || (err = rh_device_get(srcDevice, &device)))
        transfer.status = err;
    return transfer;
}

hipError_t hipMemcpyPeer(void *dst, int dstDevice, const void *src, int srcDevice, size_t size)
{
    return rh_transfer_sync(between(dstDevice, srcDevice, rh_copy_1d(dst, src, size, hipMemcpyDeviceToDevice)), NULL);
}

hipError_t hipMemcpyPeerAsync(void *dst, int dstDevice, const void *src, int srcDevice, size_t size, hipStream_t stream)
{
    return rh_transfer_async(between(dstDevice, srcDevice, rh_copy_1d(dst, src, size, hipMemcpyDeviceToDevice)),
                             stream);
}

static struct rh_transfer copy_3d_peer(const hipMemcpy3DPeerParms *copy)
{
    if (!copy)
        return rh_copy_3d(NULL);
    hipMemcpy3DParms plain = {copy->srcArray, copy->srcPos, copy->srcPtr, copy->dstArray,
                              copy->dstPos,   copy->dstPtr, copy->extent, hipMemcpyDeviceToDevice};
    return between(copy->dstDevice, copy->srcDevice, rh_copy_3d(&plain));
}

hipError_t hipMemcpy3DPeer(hipMemcpy3DPeerParms *copy)
{
    return rh_transfer_sync(copy_3d_peer(copy), NULL);
}

hipError_t hipMemcpy3DPeerAsync(hipMemcpy3DPeerParms *copy, hipStream_t stream)
{
    return rh_transfer_async(copy_3d_peer(copy), stream);
}

static hipError_t find_symbol(const void *symbol, void **address, size_t *size)
{
    struct rh_device *device;
    hipError_t err = address && size ? rh_device_current(&device) : hipErrorInvalidValue;
    return err ? err : rh_registry_variable(symbol, device, address, size);
}

hipError_t hipGetSymbolAddress(void **ptr, const void *symbol)
{
    return rh_result(find_symbol(symbol, ptr, &(size_t){0}));
}

hipError_t hipGetSymbolSize(size_t *size, const void *symbol)
{
    return rh_result(find_symbol(symbol, &(void *){NULL}, size));
}

hipError_t hipMemcpyToSymbol(const void *symbol, const void *src, size_t size, size_t offset, hipMemcpyKind kind)
{
    return rh_transfer_sync(rh_copy_to_symbol(symbol, src, size, offset, kind), NULL);
}

hipError_t hipMemcpyToSymbolAsync(const void *symbol, const void *src, size_t size, size_t offset, hipMemcpyKind kind,
                                  hipStream_t stream)
{
    return rh_transfer_async(rh_copy_to_symbol(symbol, src, size, offset, kind), stream);
}

hipError_t hipMemcpyFromSymbol(void *dst, const void *symbol, size_t size, size_t offset, hipMemcpyKind kind)
{
    return rh_transfer_sync(rh_copy_from_symbol(dst, symbol, size, offset, kind), NULL);
}

hipError_t hipMemcpyFromSymbolAsync(void *dst, const void *symbol, size_t size, size_t offset, hipMemcpyKind kind,
                                    hipStream_t stream)
{
    return rh_transfer_async(rh_copy_from_symbol(dst, symbol, size, offset, kind), stream);
}

hipError_t hipMemcpy2D(void *dst, size_t dstPitch, const void *src, size_t srcPitch, size_t width, size_t height,
                       hipMemcpyKind kind)
{
    return rh_transfer_sync(
        rh_copy_2d(rh_pitched_place(dst, dstPitch), rh_pitched_place(src, srcPitch), width, height, kind), NULL);
}

hipError_t hipMemcpy2DAsync(void *dst, size_t dstPitch, const void *src, size_t srcPitch, size_t width, size_t height,
                            hipMemcpyKind kind, hipStream_t stream)
{
    return rh_transfer_async(
        rh_copy_2d(rh_pitched_place(dst, dstPitch), rh_pitched_place(src, srcPitch), width, height, kind), stream);
}

hipError_t hipMemcpy2DToArray(hipArray_t dst, size_t x, size_t y, const void *src, size_t srcPitch, size_t width,
                              size_t height, hipMemcpyKind kind)
{
    return rh_transfer_sync(rh_copy_2d(rh_array_place(dst, x, y), rh_pitched_place(src, srcPitch), width, height, kind),
                            NULL);
}

hipError_t hipMemcpy2DToArrayAsync(hipArray_t dst, size_t x, size_t y, const void *src, size_t srcPitch, size_t width,
                                   size_t height, hipMemcpyKind kind, hipStream_t stream)
{
    return rh_transfer_async(
        rh_copy_2d(rh_array_place(dst, x, y), rh_pitched_place(src, srcPitch), width, height, kind), stream);
}

hipError_t hipMemcpy2DFromArray(void *dst, size_t dstPitch, hipArray_const_t src, size_t x, size_t y, size_t width,
                                size_t height, hipMemcpyKind kind)
{
    return rh_transfer_sync(rh_copy_2d(rh_pitched_place(dst, dstPitch), rh_array_place(src, x, y), width, height, kind),
                            NULL);
}

hipError_t hipMemcpy2DFromArrayAsync(void *dst, size_t dstPitch, hipArray_const_t src, size_t x, size_t y, size_t width,
                                     size_t height, hipMemcpyKind kind, hipStream_t stream)
{
    return rh_transfer_async(
        rh_copy_2d(rh_pitched_place(dst, dstPitch), rh_array_place(src, x, y), width, height, kind), stream);
}

hipError_t hipMemcpy2DArrayToArray(hipArray_t dst, size_t dstX, size_t dstY, hipArray_const_t src, size_t srcX,
                                   size_t srcY, size_t width, size_t height, hipMemcpyKind kind)
{
    return rh_transfer_sync(
        rh_copy_2d(rh_array_place(dst, dstX, dstY), rh_array_place(src, srcX, srcY), width, height, kind), NULL);
}

hipError_t hipMemcpyToArray(hipArray_t dst, size_t x, size_t y, const void *src, size_t size, hipMemcpyKind kind)
{
    return rh_transfer_sync(rh_copy_run(rh_array_place(dst, x, y), rh_pitched_place(src, 0), size, kind, false), NULL);
}

hipError_t hipMemcpyFromArray(void *dst, hipArray_const_t src, size_t x, size_t y, size_t size, hipMemcpyKind kind)
{
    return rh_transfer_sync(rh_copy_run(rh_pitched_place(dst, 0), rh_array_place(src, x, y), size, kind, false), NULL);
}

hipError_t hipMemcpyHtoA(hipArray_t dst, size_t offset, const void *src, size_t size)
{
    return rh_transfer_sync(
        rh_copy_run(rh_array_place(dst, offset, 0), rh_pitched_place(src, 0), size, hipMemcpyDefault, true), NULL);
}

hipError_t hipMemcpyHtoAAsync(hipArray_t dst, size_t offset, const void *src, size_t size, hipStream_t stream)
{
    return rh_transfer_async(
        rh_copy_run(rh_array_place(dst, offset, 0), rh_pitched_place(src, 0), size, hipMemcpyDefault, true), stream);
}

hipError_t hipMemcpyAtoH(void *dst, hipArray_t src, size_t offset, size_t size)
{
    return rh_transfer_sync(
        rh_copy_run(rh_pitched_place(dst, 0), rh_array_place(src, offset, 0), size, hipMemcpyDefault, true), NULL);
}

hipError_t hipMemcpyAtoHAsync(void *dst, hipArray_t src, size_t offset, size_t size, hipStream_t stream)
{
    return rh_transfer_async(
        rh_copy_run(rh_pitched_place(dst, 0), rh_array_place(src, offset, 0), size, hipMemcpyDefault, true), stream);
}

hipError_t hipMemcpyDtoA(hipArray_t dst, size_t offset, hipDeviceptr_t src, size_t size)
{
    return rh_transfer_sync(
        rh_copy_run(rh_array_place(dst, offset, 0), rh_pitched_place(src, 0), size, hipMemcpyDefault, true), NULL);
}

hipError_t hipMemcpyAtoD(hipDeviceptr_t dst, hipArray_t src, size_t offset, size_t size)
{
    return rh_transfer_sync(
        rh_copy_run(rh_pitched_place(dst, 0), rh_array_place(src, offset, 0), size, hipMemcpyDefault, true), NULL);
}

hipError_t hipMemcpyAtoA(hipArray_t dst, size_t dstOffset, hipArray_t src, size_t srcOffset, size_t size)
{
    return rh_transfer_sync(
        rh_copy_run(rh_array_place(dst, dstOffset, 0), rh_array_place(src, srcOffset, 0), size, hipMemcpyDefault, true),
        NULL);
}

hipError_t hipMemcpyParam2D(const hip_Memcpy2D *copy)
{
    return rh_transfer_sync(rh_copy_driver_2d(copy), NULL);
}

hipError_t hipMemcpyParam2DAsync(const hip_Memcpy2D *copy, hipStream_t stream)
{
    return rh_transfer_async(rh_copy_driver_2d(copy), stream);
}

hipError_t hipDrvMemcpy2DUnaligned(const hip_Memcpy2D *copy)
{
    return hipMemcpyParam2D(copy);
}

hipError_t hipMemcpy3D(const hipMemcpy3DParms *copy)
{
    return rh_transfer_sync(rh_copy_3d(copy), NULL);
}

hipError_t hipMemcpy3DAsync(const hipMemcpy3DParms *copy, hipStream_t stream)
{
    return rh_transfer_async(rh_copy_3d(copy), stream);
}

hipError_t hipDrvMemcpy3D(const HIP_MEMCPY3D *copy)
{
    return rh_transfer_sync(rh_copy_driver_3d(copy), NULL);
}

hipError_t hipDrvMemcpy3DAsync(const HIP_MEMCPY3D *copy, hipStream_t stream)
{
    return rh_transfer_async(rh_copy_driver_3d(copy), stream);
}

static hipError_t fail_at(size_t *failedIndex, size_t index, hipError_t status)
{
    if (failedIndex)
        *failedIndex = index;
    return rh_result(status);
}

static bool is_access_order(hipMemcpySrcAccessOrder order)
{
    return order >= hipMemcpySrcAccessOrderStream && order <= hipMemcpySrcAccessOrderAny;
}

static hipError_t submit_batched(struct rh_transfer transfer, hipMemcpySrcAccessOrder order, hipStream_t stream)
{
    transfer.command.awaited = order == hipMemcpySrcAccessOrderDuringApiCall;
    return rh_transfer_async(transfer, stream);
}

/* A batch is checked whole before any of it is submitted. */
hipError_t hipMemcpyBatchAsync(void **dsts, void **srcs, size_t *sizes, size_t count, hipMemcpyAttributes *attributes,
                               size_t *attributeStarts, size_t attributeCount, size_t *failedIndex, hipStream_t stream)
{
    bool valid = dsts && srcs && sizes && count && (!attributeCount || (attributes && attributeStarts));
    for (size_t i = 0; valid && i < attributeCount; i++)
        valid = is_access_order(attributes[i].srcAccessOrder) && attributeStarts[i] < count &&
                (i ? attributeStarts[i] > attributeStarts[i - 1] : !attributeStarts[i]);
    if (!valid)
        return fail_at(failedIndex, SIZE_MAX, hipErrorInvalidValue);
    hipError_t err;
    for (size_t i = 0; i < count; i++)
        if ((err = rh_copy_1d(dsts[i], srcs[i], sizes[i], hipMemcpyDefault).status))
            return fail_at(failedIndex, i, err);
    hipMemcpySrcAccessOrder order = hipMemcpySrcAccessOrderStream;
    for (size_t i = 0, next = 0; i < count; i++) {
        if (next < attributeCount && attributeStarts[next] == i)
            order = attributes[next++].srcAccessOrder;
        if ((err = submit_batched(rh_copy_1d(dsts[i], srcs[i], sizes[i], hipMemcpyDefault), order, stream)))
            return fail_at(failedIndex, i, err);
    }
    return fail_at(failedIndex, SIZE_MAX, hipSuccess);
}

hipError_t hipMemcpy3DBatchAsync(size_t count, hipMemcpy3DBatchOp *copies, size_t *failedIndex,
                                 unsigned long long flags, hipStream_t stream)
{
    if (!count || !copies || flags)
        return fail_at(failedIndex, SIZE_MAX, hipErrorInvalidValue);
    hipError_t err;
    for (size_t i = 0; i < count; i++)
        if ((err = is_access_order(copies[i].srcAccessOrder) ? rh_copy_operands(&copies[i]).status
                                                             : hipErrorInvalidValue))
            return fail_at(failedIndex, i, err);
    for (size_t i = 0; i < count; i++)
        if ((err = submit_batched(rh_copy_operands(&copies[i]), copies[i].srcAccessOrder, stream)))
            return fail_at(failedIndex, i, err);
    return fail_at(failedIndex, SIZE_MAX, hipSuccess);
}
