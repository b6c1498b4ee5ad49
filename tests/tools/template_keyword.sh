#!/bin/bash
# nvcc takes a dependent template's name without the keyword `template`, as NVIDIA's does.
# shellcheck disable=SC2317 # run_cases calls the cases
# shellcheck source=tests/support/test.sh
. "$(dirname "$0")/../support/test.sh"

export ROSEHIP_DEVICE=cpu

test_both_passes_get_it() {
    cat >times.h <<'END'
template <class T> struct Times {
    template <int N> static __host__ __device__ T of(T x) { return N * x; }
};
template <class T> __host__ __device__ T five(T x) { return (Times<T>::of<2>(x)) + (Times<T>::
    of <3>(x)); }
inline __device__ float twice(float x) { asm("add.f32 %0, %0, %0;" : "+f"(x)); return x; }
END
    cat >a.cu <<'END'
#include <stdio.h>
#include "times.h"
template <class T> __global__ void k(T x) { T y = Times<T>::of<7>(five(x)); printf("%g ", twice(y)); }
int main() { k<<<1, 1>>>(1.f); cudaDeviceSynchronize(); printf("%d %d", five(3), __LINE__); }
END
    equal "$("$TREE/cuda/bin/nvcc" -MMD -MF a.d -c a.cu 2>&1)" ''
    "$TREE/cuda/bin/nvcc" a.o
    equal "$(./a.out)" '70 15 4'
    contains "$(cat a.d)" times.h
    lacks "$(cat a.d times.h)" amended
}

run_cases "$@"
