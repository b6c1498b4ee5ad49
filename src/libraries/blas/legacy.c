/* cuBLAS's legacy API. The process has one handle, which needs no making, and each thread its last failure. */
#include <ctype.h>
#include <cublas.h>
#include <string.h>

#include "libraries/blas/blas.h"

static struct rh_blas_handle handle;
static _Thread_local cublasStatus_t last_status;

void *rh_cublas_legacy_handle(void)
{
    return &handle;
}

int rh_cublas_legacy_status(enum rh_status status)
{
    if (rh_has_failed(status))
        last_status = rh_cublas_status(status);
    return rh_cublas_status(status);
}

static int option_of(char letter, int first, const char *letters)
{
    const char *at = letter ? strchr(letters, toupper((unsigned char)letter)) : NULL;
    return at ? first + (int)(at - letters) : -1;
}

int rh_of_operation_letter(char letter)
{
    return option_of(letter, RH_AS_IS, "NTC");
}

int rh_of_fill_letter(char letter)
{
    return option_of(letter, RH_UPPER, "UL");
}

int rh_of_side_letter(char letter)
{
    return option_of(letter, RH_LEFT, "LR");
}

int rh_of_diagonal_letter(char letter)
{
    return option_of(letter, RH_NON_UNIT, "NU");
}

/* Making a handle loads the provider. */
static enum rh_status get_ready(const char *name)
{
    static _Atomic bool is_ready;
    struct rh_blas_call call = {.name = name, .out = &call.handle};
    enum rh_status status = is_ready ? RH_OK : rh_blas_create(&call);
    if (call.handle)
        is_ready = !rh_blas_destroy(&call);
    return status;
}

enum rh_status rh_cublas_legacy_perform(struct rh_blas_call *call)
{
    enum rh_status status = get_ready(call->name);
    call->handle = &handle;
    if (call->routine == RH_BLAS_TRMM)
        call->b = call->c;
    return status ? status : rh_blas_perform(call);
}

RH_EXPORT cublasStatus_t cublasInit(void)
{
    return rh_cublas_legacy_status(get_ready(__func__));
}

RH_EXPORT cublasStatus_t cublasShutdown(void)
{
    handle.stream = NULL;
    return CUBLAS_STATUS_SUCCESS;
}

RH_EXPORT cublasStatus_t cublasGetError(void)
{
    cublasStatus_t status = last_status;
    last_status = CUBLAS_STATUS_SUCCESS;
    return status;
}

RH_EXPORT cublasStatus_t cublasAlloc(int count, int size, void **address)
{
    return rh_cublas_legacy_status(count > 0 && size > 0 ? rh_status_of(hipMalloc(address, (size_t)count * size))
                                                         : RH_BAD_SIZE);
}

RH_EXPORT cublasStatus_t cublasFree(void *address)
{
    return rh_cublas_legacy_status(rh_status_of(hipFree(address)));
}
