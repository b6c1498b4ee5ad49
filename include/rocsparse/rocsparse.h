/* rocSPARSE: sparse linear algebra. docs/libraries.md says what is built. */
#ifndef ROCSPARSE_H
#define ROCSPARSE_H

#include <rocsparse/rocsparse-types.h>
#include <rocsparse/rocsparse-version.h>

#ifdef __cplusplus
extern "C" {
#endif
#include <rocsparse/detail/functions.h>
#ifdef __cplusplus
}
#endif

#endif
