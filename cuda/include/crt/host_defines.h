/* CUDA's keywords. */
#include "../host_defines.h"
