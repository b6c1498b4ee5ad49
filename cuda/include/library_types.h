/* Element types and version fields that the libraries share. */
#ifndef ROSEHIP_CUDA_LIBRARY_TYPES_H
#define ROSEHIP_CUDA_LIBRARY_TYPES_H

#include "detail/common_types.h"

typedef enum libraryPropertyType_t {
    MAJOR_VERSION = 0,
    MINOR_VERSION = 1,
    PATCH_LEVEL = 2,
} libraryPropertyType;

#endif
