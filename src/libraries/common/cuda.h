/* What routines on an NVIDIA GPU share. Only a running routine calls these, with the GPU's context current. */
#ifndef RH_LIBRARIES_COMMON_CUDA_H
#define RH_LIBRARIES_COMMON_CUDA_H

#include "abi/library.h"
#include "libraries/common/provider.h"

/* cuBLAS's or cuSOLVER's handle for the queue. */
hipError_t rh_cuda_handle(struct rh_native_queue *queue, enum rh_provider provider, void **handle);
/* Device memory that is the routine's own until it next asks, in the queue's order. */
hipError_t rh_cuda_workspace(struct rh_native_queue *queue, size_t size, void **address);

/* Replaces each list of addresses on the device by a copy on the host, which the caller frees as one. */
hipError_t rh_cuda_read_lists(struct rh_native_queue *queue, struct rh_array *arrays, size_t count, int64_t batch,
                              void **copies);

/* Takes the status of one of NVIDIA's libraries, and prints why it failed. */
hipError_t rh_cuda_result(const char *caller, enum rh_provider provider, int status);

#endif
