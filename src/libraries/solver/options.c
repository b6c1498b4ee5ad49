/* The codes that hipSOLVER and rocSOLVER have of their own. */
#include <hipsolver/hipsolver.h>
#include <rocsolver/rocsolver.h>
#include <string.h>

#include "libraries/solver/solver.h"

/* Its codes are hipBLAS's. */
int rh_hipsolver_status(enum rh_status status)
{
    return rh_hipblas_status(status);
}

char rh_option_letter(int value, int first, const char *letters)
{
    return value >= first && value - first < (int)strlen(letters) ? letters[value - first] : RH_UNKNOWN_OPTION;
}

#define OPTION(name, first, letters)                                                                                   \
    char rh_##name(int value)                                                                                          \
    {                                                                                                                  \
        return rh_option_letter(value, first, letters);                                                                \
    }

OPTION(hip_vectors, HIPSOLVER_EIG_MODE_NOVECTOR, "NV")
OPTION(roc_vectors, rocblas_evect_original, "V!N")
OPTION(hip_problem, HIPSOLVER_EIG_TYPE_1, "123")
OPTION(roc_problem, rocblas_eform_ax, "123")
OPTION(hip_range, HIPSOLVER_EIG_RANGE_ALL, "AVI")
OPTION(roc_range, rocblas_erange_all, "AVI")
OPTION(roc_singular_vectors, rocblas_svect_all, "ASON")
OPTION(roc_order, rocblas_esort_none, "AA")

char rh_hip_singular_vectors(int value)
{
    return value && strchr("ASON", value) ? (char)value : RH_WRONG_OPTION;
}

/* Reflectors in columns make the left factor. */
int rh_roc_storage(int storage)
{
    return storage == rocblas_column_wise ? RH_LEFT : storage == rocblas_row_wise ? RH_RIGHT : 0;
}
