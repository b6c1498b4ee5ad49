/* Resources shared with OpenGL. These functions return hipErrorNotSupported. */
#ifndef HIP_GL_INTEROP_H
#define HIP_GL_INTEROP_H

#include <hip/hip_runtime_api.h>

typedef unsigned int GLuint;
typedef unsigned int GLenum;

typedef enum hipGLDeviceList {
    hipGLDeviceListAll = 1,
    hipGLDeviceListCurrentFrame = 2,
    hipGLDeviceListNextFrame = 3,
} hipGLDeviceList;

__ROSEHIP_API_BEGIN

hipError_t hipGLGetDevices(unsigned int *, int *, unsigned int, hipGLDeviceList);
hipError_t hipGraphicsGLRegisterBuffer(hipGraphicsResource **, GLuint, unsigned int);
hipError_t hipGraphicsGLRegisterImage(hipGraphicsResource **, GLuint, GLenum, unsigned int);

__ROSEHIP_API_END

#endif
