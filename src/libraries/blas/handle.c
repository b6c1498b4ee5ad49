/* Handles and their settings. */
#include <rocblas/rocblas.h>
#include <stdlib.h>

#include "libraries/blas/blas.h"
#include "libraries/common/cuda.h"

#define VERSION RH_VERSION_TEXT(ROCBLAS_VERSION_MAJOR, ROCBLAS_VERSION_MINOR, ROCBLAS_VERSION_PATCH)

static hipError_t make_providers_handle(const void *provider, struct rh_native_queue *queue)
{
    return rh_cuda_handle(queue, *(const enum rh_provider *)provider, &(void *){NULL});
}

/* Has the provider get ready now, so that the first call does not pay for that. */
static enum rh_status warm_up(const char *name, enum rh_provider on_gpu)
{
    struct rh_job job;
    rh_job_begin(&job, name, NULL);
    if (!job.status && rh_job_has_providers(&job) &&
        rh_job_note(&job, rh_provider_open(rh_job_is_on_cpu(&job) ? RH_OPENBLAS : on_gpu, name)) &&
        !rh_job_is_on_cpu(&job))
        rh_job_run_aside(
            &job, (struct rh_routine){.run = make_providers_handle, .arguments = &on_gpu, .size = sizeof on_gpu});
    return rh_job_end(&job);
}

enum rh_status rh_blas_create(struct rh_blas_call *call)
{
    if (!call->out)
        return RH_BAD_HANDLE;
    enum rh_status status = warm_up(call->name, call->mode == RH_CUSOLVER ? RH_CUSOLVER : RH_CUBLAS);
    struct rh_blas_handle *handle = status ? NULL : calloc(1, sizeof *handle);
    return status ? status : handle ? RH_GIVE(void *, call->out, handle) : RH_NO_MEMORY;
}

enum rh_status rh_blas_destroy(struct rh_blas_call *call)
{
    free(call->handle);
    return call->handle ? RH_OK : RH_BAD_HANDLE;
}

enum rh_status rh_blas_set_stream(struct rh_blas_call *call)
{
    struct rh_blas_handle *handle = call->handle;
    struct rh_job job;
    if (!handle)
        return RH_BAD_HANDLE;
    rh_job_begin(&job, call->name, call->stream);
    if (!job.status)
        handle->stream = call->stream;
    return rh_job_end(&job);
}

#define GETTER(name, type, field)                                                                                      \
    enum rh_status rh_blas_get_##name(struct rh_blas_call *call)                                                       \
    {                                                                                                                  \
        return call->handle ? RH_GIVE(type, call->out, ((struct rh_blas_handle *)call->handle)->field)                 \
                            : RH_BAD_HANDLE;                                                                           \
    }

#define SETTING(name, field, count)                                                                                    \
    GETTER(name, int, field)                                                                                           \
    enum rh_status rh_blas_set_##name(struct rh_blas_call *call)                                                       \
    {                                                                                                                  \
        enum rh_status status = call->handle ? rh_check_option(call->mode, 0, count, count) : RH_BAD_HANDLE;           \
        return status ? status : RH_GIVE(int, &((struct rh_blas_handle *)call->handle)->field, call->mode);            \
    }

GETTER(stream, hipStream_t, stream)
GETTER(device_memory_size, size_t, workspace_size)
SETTING(pointer_mode, on_device, 2)
SETTING(atomics_mode, atomics_mode, 2)
SETTING(math_mode, math_mode, 6)
SETTING(performance_metric, metric, 3)

enum rh_status rh_blas_set_workspace(struct rh_blas_call *call)
{
    struct rh_blas_handle *handle = call->handle;
    if (!handle)
        return RH_BAD_HANDLE;
    handle->workspace_size = call->size;
    handle->has_users_workspace = call->size != 0;
    return RH_OK;
}

static enum rh_status set_measuring(struct rh_blas_handle *handle, bool is_measuring)
{
    if (!handle || handle->is_measuring == is_measuring)
        return handle ? RH_QUERY_MISMATCH : RH_BAD_HANDLE;
    handle->is_measuring = is_measuring;
    return RH_OK;
}

enum rh_status rh_blas_start_device_memory_size_query(struct rh_blas_call *call)
{
    return set_measuring(call->handle, true);
}

enum rh_status rh_blas_stop_device_memory_size_query(struct rh_blas_call *call)
{
    enum rh_status status = set_measuring(call->handle, false);
    return status ? status : RH_GIVE(size_t, call->out, 0);
}

enum rh_status rh_blas_get_version_string(struct rh_blas_call *call)
{
    return rh_give_text(call->out, call->size, VERSION);
}

enum rh_status rh_blas_get_version_string_size(struct rh_blas_call *call)
{
    return RH_GIVE(size_t, call->out, sizeof VERSION);
}

RH_EXPORT bool rocblas_is_device_memory_size_query(rocblas_handle handle)
{
    return handle && ((struct rh_blas_handle *)handle)->is_measuring;
}

RH_EXPORT bool rocblas_is_managing_device_memory(rocblas_handle handle)
{
    return handle && !((struct rh_blas_handle *)handle)->has_users_workspace;
}

RH_EXPORT bool rocblas_is_user_managing_device_memory(rocblas_handle handle)
{
    return handle && ((struct rh_blas_handle *)handle)->has_users_workspace;
}

RH_EXPORT void rocblas_initialize(void)
{
    warm_up(__func__, RH_CUBLAS);
}

RH_EXPORT void rocblas_abort(void)
{
    abort();
}

RH_EXPORT rocblas_pointer_mode rocblas_pointer_to_mode(void *pointer)
{
    hipPointerAttribute_t attributes;
    bool on_device = !hipPointerGetAttributes(&attributes, pointer) && attributes.devicePointer == pointer;
    return on_device ? rocblas_pointer_mode_device : rocblas_pointer_mode_host;
}
