/* A stand-in for libcuda.so.1. Its memory is the host's, and its kernels do nothing. It reads these variables:
 *   MOCK_VERSION=12040       of CUDA
 *   MOCK_SM=90               the GPU's compute capability
 *   MOCK_COUNT=2             GPUs
 *   MOCK_BUSY=1              the first stream does not end, and a call that would wait for the GPU aborts
 *   MOCK_FAIL=cuInit:803     a function, and what it returns */
#ifndef RH_TESTS_RELIABILITY_MOCK_H
#define RH_TESTS_RELIABILITY_MOCK_H

#include "backend/nvidia/driver.h"
#include "util/macros.h"

/* What a call of that function returns, unless its arguments are wrong. */
CUresult mock_outcome(const char *function);

#endif
