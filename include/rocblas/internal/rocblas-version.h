/* The version of rocBLAS whose interface this is. */
#ifndef ROCBLAS_VERSION_H
#define ROCBLAS_VERSION_H

#define ROCBLAS_VERSION_MAJOR 5
#define ROCBLAS_VERSION_MINOR 2
#define ROCBLAS_VERSION_PATCH 0

#endif
