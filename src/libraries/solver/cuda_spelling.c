/* The codes that the cuSOLVER spelling has of its own. */
#include <cusolver_common.h>

#include "libraries/solver/solver.h"

int rh_cusolver_status(enum rh_status status)
{
    static const cusolverStatus_t codes[RH_STATUS_COUNT] = {
        [RH_BAD_HANDLE] = CUSOLVER_STATUS_NOT_INITIALIZED, [RH_NO_PROVIDER] = CUSOLVER_STATUS_NOT_INITIALIZED,
        [RH_BAD_POINTER] = CUSOLVER_STATUS_INVALID_VALUE,  [RH_BAD_SIZE] = CUSOLVER_STATUS_INVALID_VALUE,
        [RH_BAD_VALUE] = CUSOLVER_STATUS_INVALID_VALUE,    [RH_BAD_ENUM] = CUSOLVER_STATUS_INVALID_VALUE,
        [RH_UNSUPPORTED] = CUSOLVER_STATUS_NOT_SUPPORTED,  [RH_NO_MEMORY] = CUSOLVER_STATUS_ALLOC_FAILED,
        [RH_FAILED] = CUSOLVER_STATUS_EXECUTION_FAILED,    [RH_BAD_TYPE] = CUSOLVER_STATUS_MATRIX_TYPE_NOT_SUPPORTED,
    };
    return codes[status];
}

char rh_cu_vectors(int value)
{
    return rh_option_letter(value, CUSOLVER_EIG_MODE_NOVECTOR, "NV");
}

char rh_cu_problem(int value)
{
    return rh_option_letter(value, CUSOLVER_EIG_TYPE_1, "123");
}

char rh_cu_range(int value)
{
    return rh_option_letter(value, CUSOLVER_EIG_RANGE_ALL, "AIV");
}

enum rh_status rh_cusolver_get_version(struct rh_solver_call *call)
{
    return RH_GIVE(int, call->out, CUSOLVER_VERSION);
}

enum rh_status rh_cusolver_get_property(struct rh_solver_call *call)
{
    return rh_give_property(call->out, call->mode, CUSOLVER_VER_MAJOR, CUSOLVER_VER_MINOR, CUSOLVER_VER_PATCH);
}
