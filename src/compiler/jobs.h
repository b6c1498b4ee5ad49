/* The compiler's jobs. On failure they set *error to a reason, which the caller frees; it is NULL if memory ran
 * out. */
#ifndef RH_COMPILER_JOBS_H
#define RH_COMPILER_JOBS_H

#include "abi/request.h"
#include "util/hash.h"

bool rh_run_packing(const struct rh_bitcode *inputs, size_t count, struct rh_bitcode *object, char **error);
bool rh_run_compilation(const struct rh_compile_request *request, struct rh_code *code, char **error);
bool rh_run_identification(const struct rh_compile_request *request, struct rh_digest *digest, char **error);

#endif
