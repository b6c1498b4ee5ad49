/* NVTX, with the driver API. */
#include "../cuda.h"
#include "nvToolsExt.h"
