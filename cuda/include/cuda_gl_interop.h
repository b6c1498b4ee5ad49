/* Sharing with OpenGL, whose functions the runtime API declares. They return cudaErrorNotSupported. */
#include "cuda_runtime_api.h"

#include <GL/gl.h>
