/* Checks code for a GPU as far as a machine without one can. Each check says what it finds wrong. */
#ifndef RH_TOOLS_ROSEHIP_VET_H
#define RH_TOOLS_ROSEHIP_VET_H

#include "abi/request.h"
#include "format/code_object.h"

/* The caller frees it. NULL if it is not installed. */
char *rh_find_ptxas(const char *libdevice);
/* Has it assemble the code, in a scratch folder. */
bool rh_vet_ptx(const char *ptxas, const char *scratch, const struct rh_compile_request *request,
                const struct rh_code *code);

/* Compares what an image for an AMD GPU says of its kernel with what a launch will give it. */
bool rh_vet_image(const struct rh_object_kernel *kernel, const struct rh_compile_request *request,
                  const struct rh_code *code);

#endif
