/* Copies of vectors and matrices between the host and the device. An element has k bytes. */
#include "libraries/blas/blas.h"

enum rh_status rh_blas_transfer(struct rh_blas_call *call)
{
    if (!call->m || !call->n)
        return RH_OK;
    if (call->m < 0 || call->n < 0 || call->k <= 0 || call->a.ld < call->m || call->b.ld < call->m)
        return RH_BAD_SIZE;
    if (!call->a.address || !call->b.address)
        return RH_BAD_POINTER;
    bool is_dense = call->a.ld == call->m && call->b.ld == call->m;
    size_t height = is_dense ? 1 : call->n, width = call->m * call->k * (is_dense ? call->n : 1);
    size_t from = is_dense ? width : (size_t)(call->a.ld * call->k),
           to = is_dense ? width : (size_t)(call->b.ld * call->k);
    hipMemcpyKind kind = (hipMemcpyKind)call->mode;
    return rh_status_of(
        call->is_async ? hipMemcpy2DAsync(call->b.address, to, call->a.address, from, width, height, kind, call->stream)
                       : hipMemcpy2D(call->b.address, to, call->a.address, from, width, height, kind));
}
