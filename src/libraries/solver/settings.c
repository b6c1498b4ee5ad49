/* The functions that do no arithmetic. */
#include <rocsolver/rocsolver.h>
#include <stdlib.h>
#include <string.h>

#include "libraries/solver/routine.h"

#define VERSION RH_VERSION_TEXT(ROCSOLVER_VERSION_MAJOR, ROCSOLVER_VERSION_MINOR, ROCSOLVER_VERSION_PATCH)

enum { TOKEN_SIZE = 16 }; /* A routine finds its own workspace, but some programs take a size of 0 for a failure. */

enum rh_status rh_solver_create_settings(struct rh_solver_call *call)
{
    if (!call->out)
        return RH_BAD_POINTER;
    return (*(void **)call->out = calloc(1, sizeof(struct rh_solver_settings))) ? RH_OK : RH_NO_MEMORY;
}

enum rh_status rh_solver_destroy_settings(struct rh_solver_call *call)
{
    free(call->settings);
    return call->settings ? RH_OK : RH_BAD_POINTER;
}

/* Direct methods stand in for Jacobi's. They sort, meet any tolerance that it can, and make no sweeps. */
enum rh_status rh_solver_set_jacobi(struct rh_solver_call *call)
{
    return !call->settings ? RH_BAD_POINTER : call->most_sweeps > 0 ? RH_OK : RH_BAD_VALUE;
}

enum rh_status rh_solver_get_jacobi(struct rh_solver_call *call)
{
    const struct rh_solver_settings *settings = call->settings;
    if (!call->handle || !settings || !call->out)
        return call->handle ? RH_BAD_POINTER : RH_BAD_HANDLE;
    if (settings->was_batched)
        return rh_unsupported(call->name, "batches");
    memset(call->out, 0, call->size);
    return settings->has_run ? RH_OK : RH_FAILED;
}

enum rh_status rh_solver_set_deterministic_mode(struct rh_solver_call *call)
{
    enum rh_status status = call->handle ? rh_check_option(call->mode, call->first_mode, 2, 2) : RH_BAD_HANDLE;
    if (!status)
        ((struct rh_blas_handle *)call->handle)->atomics_mode = call->mode - call->first_mode;
    return status;
}

enum rh_status rh_solver_get_deterministic_mode(struct rh_solver_call *call)
{
    const struct rh_blas_handle *handle = call->handle;
    return handle ? RH_GIVE(int, call->out, call->first_mode + handle->atomics_mode) : RH_BAD_HANDLE;
}

enum rh_status rh_solver_give_size(struct rh_solver_call *call)
{
    if (!call->handle)
        return RH_BAD_HANDLE;
    if ((call->m | call->n | call->k) < 0)
        return RH_BAD_SIZE;
    enum rh_status status = rh_require_providers(call->name, ((struct rh_blas_handle *)call->handle)->stream);
    if (status)
        return status;
    if (call->host_size)
        *call->host_size = 0;
    return call->size == sizeof(int) ? RH_GIVE(int, call->out, TOKEN_SIZE) : RH_GIVE(size_t, call->out, TOKEN_SIZE);
}

enum rh_status rh_solver_get_version_string(struct rh_solver_call *call)
{
    return rh_give_text(call->out, call->size, VERSION);
}

enum rh_status rh_solver_get_version_string_size(struct rh_solver_call *call)
{
    return RH_GIVE(size_t, call->out, sizeof VERSION);
}
