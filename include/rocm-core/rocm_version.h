/* The release of ROCm whose HIP these headers follow. */
#ifndef _ROCM_VERSION_H_
#define _ROCM_VERSION_H_

#define ROCM_VERSION_MAJOR 7
#define ROCM_VERSION_MINOR 2
#define ROCM_VERSION_PATCH 0
#define ROCM_BUILD_INFO "7.2.0-rosehip"

#endif
