/* NVTX, with the runtime API. */
#include "../cuda_runtime_api.h"
#include "nvToolsExt.h"
