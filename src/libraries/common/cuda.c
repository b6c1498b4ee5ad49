#include "libraries/common/cuda.h"

#include <stdlib.h>

#include "util/log.h"

enum { FULL_PRECISION_SUMS = 16 }; /* the mode in which cuBLAS does not round partial sums to half */

struct state {
    void *blas, *solver;
    void *workspace;
    size_t workspace_size;
};

static void destroy_state(void *context)
{
    struct state *state = context;
    if (state->solver)
        RH_CALL(RH_CUSOLVER, "cusolverDnDestroy", RH_WORD(state->solver));
    if (state->blas)
        RH_CALL(RH_CUBLAS, "cublasDestroy_v2", RH_WORD(state->blas));
    if (state->workspace)
        RH_CALL(RH_CUDA_DRIVER, "cuMemFree_v2", RH_WORD(state->workspace));
    free(state);
}

static struct state *state_of(struct rh_native_queue *queue)
{
    queue->destroy = destroy_state;
    return queue->state ? queue->state : (queue->state = calloc(1, sizeof(struct state)));
}

static int create_handle(enum rh_provider provider, void *stream, void **handle)
{
    int status;
    if (provider == RH_CUSOLVER)
        return (status = RH_CALL(RH_CUSOLVER, "cusolverDnCreate", RH_WORD(handle)))
                   ? status
                   : RH_CALL(RH_CUSOLVER, "cusolverDnSetStream", RH_WORD(*handle), RH_WORD(stream));
    if ((status = RH_CALL(RH_CUBLAS, "cublasCreate_v2", RH_WORD(handle))) ||
        (status = RH_CALL(RH_CUBLAS, "cublasSetMathMode", RH_WORD(*handle), FULL_PRECISION_SUMS)))
        return status;
    return RH_CALL(RH_CUBLAS, "cublasSetStream_v2", RH_WORD(*handle), RH_WORD(stream));
}

hipError_t rh_cuda_handle(struct rh_native_queue *queue, enum rh_provider provider, void **handle)
{
    struct state *state = state_of(queue);
    if (!state)
        return hipErrorOutOfMemory;
    void **kept = provider == RH_CUSOLVER ? &state->solver : &state->blas;
    int status = *kept ? 0 : create_handle(provider, queue->stream, handle);
    if (!status)
        *handle = *kept = *kept ? *kept : *handle;
    return rh_cuda_result("making a handle", provider, status);
}

hipError_t rh_cuda_workspace(struct rh_native_queue *queue, size_t size, void **address)
{
    struct state *state = state_of(queue);
    if (!state)
        return hipErrorOutOfMemory;
    if (size > state->workspace_size) {
        if (state->workspace)
            RH_CALL(RH_CUDA_DRIVER, "cuMemFreeAsync", RH_WORD(state->workspace), RH_WORD(queue->stream));
        state->workspace = NULL;
        state->workspace_size = 0;
        if (RH_CALL(RH_CUDA_DRIVER, "cuMemAllocAsync", RH_WORD(&state->workspace), size, RH_WORD(queue->stream)))
            return hipErrorOutOfMemory;
        state->workspace_size = size;
    }
    *address = state->workspace;
    return hipSuccess;
}

hipError_t rh_cuda_read_lists(struct rh_native_queue *queue, struct rh_array *arrays, size_t count, int64_t batch,
                              void **copies)
{
    size_t size = batch * sizeof(void *);
    *copies = NULL;
    for (size_t i = 0; i < count; i++) {
        if (!arrays[i].is_list || !arrays[i].address)
            continue;
        if (!*copies && !(*copies = malloc(count * size)))
            return hipErrorOutOfMemory;
        char *copy = (char *)*copies + i * size;
        if (RH_CALL(RH_CUDA_DRIVER, "cuMemcpyAsync", RH_WORD(copy), RH_WORD(arrays[i].address), size,
                    RH_WORD(queue->stream)))
            return hipErrorIllegalAddress;
        arrays[i].address = copy;
    }
    bool has_failed = *copies && RH_CALL(RH_CUDA_DRIVER, "cuStreamSynchronize", RH_WORD(queue->stream));
    return has_failed ? hipErrorLaunchFailure : hipSuccess;
}

hipError_t rh_cuda_result(const char *caller, enum rh_provider provider, int status)
{
    static const struct {
        const char *title;
        int no_memory, unsupported;
    } codes[RH_PROVIDER_COUNT] = {
        [RH_CUBLAS] = {"cuBLAS", 3, 15}, [RH_CUSOLVER] = {"cuSOLVER", 2, 9}, [RH_CUFFT] = {"cuFFT", 2, 16}};
    if (!status)
        return hipSuccess;
    bool is_unsupported = status < 0 || status == codes[provider].unsupported;
    rh_log_error("%s: %s %s (status %d)", caller, codes[provider].title,
                 is_unsupported                        ? "does not support these arguments"
                 : status == codes[provider].no_memory ? "ran out of memory"
                                                       : "failed",
                 status);
    return is_unsupported                        ? hipErrorNotSupported
           : status == codes[provider].no_memory ? hipErrorOutOfMemory
                                                 : hipErrorUnknown;
}
