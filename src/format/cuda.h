/* The CUDA that Rosehip stands in for. An *architecture* is a compute capability without its point, such as 75. */
#ifndef RH_FORMAT_CUDA_H
#define RH_FORMAT_CUDA_H

/* The last series to take architectures below 75, which many Makefiles name. */
#define RH_CUDA_MAJOR 12
#define RH_CUDA_MINOR 8

/* The newest whose usual code needs no instruction that Rosehip lacks. */
#define RH_CUDA_USUAL_ARCHITECTURE 75

/* Those of that CUDA, in order, and then 0. */
extern const unsigned rh_cuda_architectures[];

/* Takes sm_61, compute_90a or lto_80, up to a quote or a comma. Any number from 20 on is one. Returns 0 for others. */
unsigned rh_cuda_architecture_named(const char *name);

#endif
