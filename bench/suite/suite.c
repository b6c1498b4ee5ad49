#include "suite.h"

#define BENCHMARKS(X)                                                                                                  \
    X(bandwidth)                                                                                                       \
    X(fma_peak) X(saxpy) X(matmul_tiled) X(reduce_tree) X(mandelbrot) X(triad_float4) X(particles) X(grayscale)        \
        X(stencil_2d) X(stencil_3d) X(convolve) X(transpose) X(nbody) X(reduce_shuffle) X(scan) X(bitonic_sort)        \
            X(histogram) X(softmax) X(spmv) X(lennard_jones) X(binary_search) X(matmul_naive) X(kmeans)                \
                X(black_scholes) X(gelu_half) X(collatz) X(hash) X(queued_launch) X(launch_and_sync) X(whole_program)

#define DECLARE(name) extern const struct benchmark name##_benchmark;
#define LIST(name) &name##_benchmark,

BENCHMARKS(DECLARE)

const struct benchmark *const suite[] = {BENCHMARKS(LIST) NULL};
