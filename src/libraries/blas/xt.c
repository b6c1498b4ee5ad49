/* A call copies its matrices to the first device that was selected, runs there, and waits for the result. */
#include "libraries/blas/xt.h"

#include <stdlib.h>

#include "libraries/blas/routine.h"

enum { NO_DEVICE = -1, USUAL_BLOCK = 1024 };

struct handle {
    int device;
    int block, pinning; /* these change nothing, and are kept to be read back */
};

enum rh_status rh_xt_create(struct rh_blas_call *call)
{
    struct handle *handle = call->out ? malloc(sizeof *handle) : NULL;
    if (!handle)
        return call->out ? RH_NO_MEMORY : RH_BAD_POINTER;
    *handle = (struct handle){.device = NO_DEVICE, .block = USUAL_BLOCK};
    return RH_GIVE(void *, call->out, handle);
}

enum rh_status rh_xt_select(struct rh_blas_call *call)
{
    struct handle *handle = call->handle;
    const int *devices = call->out;
    int count;
    if (!handle || hipGetDeviceCount(&count))
        return RH_BAD_HANDLE;
    if (!devices || call->n <= 0)
        return RH_BAD_VALUE;
    for (int64_t i = 0; i < call->n; i++)
        if (devices[i] < 0 || devices[i] >= count)
            return RH_BAD_VALUE;
    handle->device = devices[0];
    return RH_OK;
}

#define SETTING(field, least, most)                                                                                    \
    enum rh_status rh_xt_get_##field(struct rh_blas_call *call)                                                        \
    {                                                                                                                  \
        return call->handle ? RH_GIVE(int, call->out, ((struct handle *)call->handle)->field) : RH_BAD_HANDLE;         \
    }                                                                                                                  \
    enum rh_status rh_xt_set_##field(struct rh_blas_call *call)                                                        \
    {                                                                                                                  \
        if (!call->handle || call->mode < (least) || call->mode > (most))                                              \
            return call->handle ? RH_BAD_VALUE : RH_BAD_HANDLE;                                                        \
        ((struct handle *)call->handle)->field = call->mode;                                                           \
        return RH_OK;                                                                                                  \
    }

SETTING(block, 1, INT_MAX)
SETTING(pinning, 0, 1)

static struct rh_view stored(struct rh_array array, int operation, int64_t rows, int64_t columns)
{
    return operation == RH_AS_IS ? rh_view_of_matrix(array, rows, columns) : rh_view_of_matrix(array, columns, rows);
}

static void find_matrices(const struct rh_blas_call *call, struct rh_view views[3])
{
    bool is_gemm = call->routine == RH_BLAS_GEMM;
    int64_t rows = rh_blas_takes(call, 'm') ? call->m : call->n, order = call->side == RH_LEFT ? rows : call->n;
    views[2] = rh_view_of_matrix(call->c, rows, call->n);
    if (rh_blas_takes(call, 's')) {
        views[0] = rh_view_of_matrix(call->a, order, order);
        views[1] = rh_view_of_matrix(call->b, rows, call->n);
    } else {
        views[0] = stored(call->a, call->trans_a, rows, call->k);
        views[1] = is_gemm ? stored(call->b, call->trans_b, call->k, call->n)
                           : stored(call->b, call->trans_a, call->n, call->k);
    }
}

static enum rh_status run(struct rh_blas_call *call)
{
    struct rh_job job;
    struct rh_view given[3], copies[3];
    find_matrices(call, given);
    rh_job_begin(&job, call->name, NULL);
    for (size_t i = 0; i < RH_COUNT(given); i++) {
        if (!given[i].array.address)
            continue;
        copies[i] = rh_job_matrices(&job, call->type, given[i].rows, given[i].columns, 1);
        rh_blas_copy(&job, copies[i], given[i], 1, NULL);
        call->arrays[i] = copies[i].array;
    }
    rh_blas_add(&job, call);
    rh_blas_copy(&job, given[2], copies[2], 1, NULL);
    rh_job_note(&job, rh_status_of(hipStreamSynchronize(NULL)));
    return rh_job_end(&job);
}

enum rh_status rh_xt_perform(struct rh_blas_call *call)
{
    const struct handle *handle = call->handle;
    if (!handle || handle->device == NO_DEVICE)
        return RH_BAD_HANDLE;
    int current;
    enum rh_status status = rh_blas_check(call, &(struct rh_blas_handle){0});
    if (status || (status = rh_status_of(hipGetDevice(&current))) ||
        (status = rh_status_of(hipSetDevice(handle->device))))
        return status;
    status = run(call);
    enum rh_status restored = rh_status_of(hipSetDevice(current));
    return status ? status : restored;
}
