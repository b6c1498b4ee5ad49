/* Undoes hide_cuda.h. */
#pragma pop_macro("__CUDACC__")
#pragma pop_macro("__NVCC__")
#pragma pop_macro("__CUDA_ARCH__")
#pragma pop_macro("hipGetDeviceProperties")
#pragma pop_macro("deprecated")
#ifdef __HIP__
#pragma clang attribute __rosehip.pop
#endif
