/* Another name for NVTX's header. */
#include "nvtx3/nvToolsExt.h"
