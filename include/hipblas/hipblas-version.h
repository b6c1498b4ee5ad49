/* The version of hipBLAS whose interface this is. */
#ifndef HIPBLAS_VERSION_H
#define HIPBLAS_VERSION_H

#define hipblasVersionMajor 3
#define hipblasVersionMinor 2
#define hipblaseVersionMinor 2
#define hipblasVersionPatch 0

#endif
