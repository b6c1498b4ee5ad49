/* Numbers of any type, on the host. */
#ifndef RH_LIBRARIES_COMMON_CONVERT_H
#define RH_LIBRARIES_COMMON_CONVERT_H

#include <hip/library_types.h>

#include "libraries/common/number.h"

enum rh_number rh_number_of_hip(hipDataType type);
/* It is cudaDataType's value too. */
hipDataType rh_number_as_hip(enum rh_number type);
/* rocBLAS and rocSPARSE number their types alike. */
enum rh_number rh_number_of_roc(int type);
int rh_number_as_roc(enum rh_number type);

/* 's', 'd', 'c' or 'z'. */
char rh_number_letter(enum rh_number type);

double _Complex rh_number_load(enum rh_number type, const void *address);
void rh_number_store(enum rh_number type, void *address, double _Complex value);

/* Between a run of narrow numbers and one of wide ones: floats for halves and bfloat16, and doubles for integers. */
void rh_numbers_widen(enum rh_number type, const void *narrow, void *wide, size_t count);
void rh_numbers_narrow(enum rh_number type, const void *wide, void *narrow, size_t count);

/* Reads it now, and forgets its address. */
void rh_scalar_fetch(struct rh_scalar *scalar);

/* Whether the host knows it to have that value. */
static inline bool rh_scalar_is(const struct rh_scalar *scalar, double value)
{
    return !scalar->address && scalar->re == value && scalar->im == 0;
}

/* Its address, or else `room` with its value. */
const void *rh_scalar_place(const struct rh_scalar *scalar, double _Complex *room);

#endif
