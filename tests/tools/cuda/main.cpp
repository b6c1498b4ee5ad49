#include <cstdio>
#include <cuda_runtime.h>

void launch(int *value, cudaStream_t stream);

int main()
{
    int *value;
    if (cudaMallocManaged(&value, sizeof *value))
        return 1;
    *value = 7;
    launch(value, cudaStreamPerThread);
    return cudaDeviceSynchronize() || std::printf("%d\n", *value) < 0;
}
