/* In a source that is compiled to be loaded as a module, the host can reach `static` variables too. These are the signs
 * by which packing knows such a source, and its __constant__ variables. */
#if (defined(__CUDACC_RTC__) || defined(__ROSEHIP_MODULE)) && defined(__CUDA_ARCH__)
static __device__ __attribute__((used)) char __rosehip_module;
#undef __constant__
#define __constant__ __attribute__((constant, annotate("rosehip")))
#endif
