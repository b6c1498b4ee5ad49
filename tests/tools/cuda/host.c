/* Uses each library of the toolkit, and has no kernel. */
#include <cuda.h>
#include <cuda_runtime.h>
#include <nvrtc.h>
#include <nvtx3/nvToolsExt.h>
#include <stdio.h>

int main(void)
{
    struct cudaDeviceProp properties;
    int major, minor;
    nvtxRangePushA("asking");
    if (cuInit(0) || cudaGetDeviceProperties(&properties, 0) || nvrtcVersion(&major, &minor) || !cudaSetDevice(99))
        return 1;
    nvtxRangePop();
    return printf("%d.%d sm_%d%d\n", major, minor, properties.major, properties.minor) < 0;
}
