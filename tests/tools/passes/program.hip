// usage: program [wide]    Exits with 1 if a launch fails or a result is not as expected.
#include <hip/hip_runtime.h>
#include <stdio.h>
#include <string.h>

enum { BLOCKS = 64, BLOCK = 256, THREADS = BLOCKS * BLOCK, COUNT = 5, LAUNCHES = 4 };

extern "C" __global__ void sums(int *out, int count)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    out[i] = 0;
    for (int k = 0; k < count; k++)
        out[i] = 2 * out[i] + 1;
}

// Once the block's size is known, its local variables are too large to compile.
extern "C" __global__ void wide(int *out, int count)
{
    if (!count) {
        volatile int *scratch = (volatile int *)__builtin_alloca(4096 * blockDim.x);
        scratch[out[0]] = 1;
        out[1] = scratch[out[2]];
    }
    out[blockIdx.x * blockDim.x + threadIdx.x] = (1 << count) - 1;
}

int main(int argc, char **argv)
{
    static int results[THREADS];
    auto kernel = argc > 1 && !strcmp(argv[1], "wide") ? wide : sums;
    int *out = nullptr;
    hipError_t error = hipMalloc(&out, sizeof results);
    for (int launch = 0; launch < LAUNCHES && !error; launch++) {
        kernel<<<BLOCKS, BLOCK>>>(out, COUNT);
        error = hipGetLastError();
        fprintf(stderr, "launched %d\n", launch + 1);
    }
    if (error || (error = hipMemcpy(results, out, sizeof results, hipMemcpyDeviceToHost))) {
        puts(hipGetErrorName(error));
        return 1;
    }
    for (int result : results)
        if (result != (1 << COUNT) - 1)
            return 1;
    puts("right");
}
