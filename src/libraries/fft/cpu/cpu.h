/* Fourier transforms on the CPU, in floats or doubles. docs/internals/libraries.md explains the method. */
#ifndef RH_LIBRARIES_FFT_CPU_CPU_H
#define RH_LIBRARIES_FFT_CPU_CPU_H

#include "libraries/fft/cpu/shape.h"

struct rh_cpu_fft;

/* NULL if memory ran out. */
struct rh_cpu_fft *rh_cpu_fft_create(const struct rh_fft_shape *shape);
void rh_cpu_fft_destroy(struct rh_cpu_fft *fft);

/* For one thread at a time. Keeps the input, unless that is the output. Returns false if memory ran out. */
bool rh_cpu_fft_run(struct rh_cpu_fft *fft, const struct rh_fft_data *in, const struct rh_fft_data *out,
                    bool is_inverse);

#endif
