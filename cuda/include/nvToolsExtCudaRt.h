/* Another name for NVTX's header. */
#include "nvtx3/nvToolsExtCudaRt.h"
