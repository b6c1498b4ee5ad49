#include "suite.h"

extern const struct benchmark bandwidth_benchmark, fma_peak_benchmark, saxpy_benchmark, matmul_tiled_benchmark,
    reduce_tree_benchmark, mandelbrot_benchmark, triad_float4_benchmark, particles_benchmark, grayscale_benchmark,
    stencil_2d_benchmark, stencil_3d_benchmark, convolve_benchmark, transpose_benchmark, nbody_benchmark,
    reduce_shuffle_benchmark, scan_benchmark, bitonic_sort_benchmark, histogram_benchmark, softmax_benchmark,
    spmv_benchmark, lennard_jones_benchmark, binary_search_benchmark, matmul_naive_benchmark, kmeans_benchmark,
    black_scholes_benchmark, gelu_half_benchmark, collatz_benchmark, hash_benchmark, queued_launch_benchmark,
    launch_and_sync_benchmark, whole_program_benchmark;

const struct benchmark *const suite[] = {
    &bandwidth_benchmark,     &fma_peak_benchmark,        &saxpy_benchmark,          &matmul_tiled_benchmark,
    &reduce_tree_benchmark,   &mandelbrot_benchmark,      &triad_float4_benchmark,   &particles_benchmark,
    &grayscale_benchmark,     &stencil_2d_benchmark,      &stencil_3d_benchmark,     &convolve_benchmark,
    &transpose_benchmark,     &nbody_benchmark,           &reduce_shuffle_benchmark, &scan_benchmark,
    &bitonic_sort_benchmark,  &histogram_benchmark,       &softmax_benchmark,        &spmv_benchmark,
    &lennard_jones_benchmark, &binary_search_benchmark,   &matmul_naive_benchmark,   &kmeans_benchmark,
    &black_scholes_benchmark, &gelu_half_benchmark,       &collatz_benchmark,        &hash_benchmark,
    &queued_launch_benchmark, &launch_and_sync_benchmark, &whole_program_benchmark,  NULL,
};
