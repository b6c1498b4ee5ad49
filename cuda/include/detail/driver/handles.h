/* Handles, in the driver API. */
#ifndef ROSEHIP_CUDA_DRIVER_HANDLES_H
#define ROSEHIP_CUDA_DRIVER_HANDLES_H

#include "../common_types.h"

typedef struct CUarray_st *CUarray;
typedef struct CUmipmappedArray_st *CUmipmappedArray;
typedef struct CUctx_st *CUcontext;
typedef uint64_t cuuint64_t;
typedef struct CUfunc_st *CUfunction;
typedef struct CUkern_st *CUkernel;
typedef unsigned long long CUdeviceptr;
typedef int CUdevice;
typedef struct CUextMemory_st *CUexternalMemory;
typedef struct CUextSemaphore_st *CUexternalSemaphore;
typedef struct CUgraph_st *CUgraph;
typedef struct CUgraphExec_st *CUgraphExec;
typedef struct CUgraphNode_st *CUgraphNode;
typedef struct CUgraphicsResource_st *CUgraphicsResource;
typedef struct CUgraphDeviceUpdatableNode_st *CUgraphDeviceNode;
typedef struct CUlib_st *CUlibrary;
typedef struct CUlinkState_st *CUlinkState;
typedef struct CUmemPoolHandle_st *CUmemoryPool;
typedef struct CUmod_st *CUmodule;
typedef uint32_t cuuint32_t;
typedef struct CUuserObject_st *CUuserObject;

#endif
