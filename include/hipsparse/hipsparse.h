/* hipSPARSE: sparse linear algebra. docs/libraries.md says what is built. */
#ifndef HIPSPARSE_H
#define HIPSPARSE_H

#include <hip/hip_complex.h>
#include <hip/hip_runtime.h>
#include <hip/library_types.h>
#include <hipsparse/hipsparse-types.h>
#include <hipsparse/hipsparse-version.h>

#ifdef __cplusplus
extern "C" {
#endif
#include <hipsparse/detail/functions.h>
#ifdef __cplusplus
}
#endif

#endif
