// fires: cpu
extern "C" __global__ void unlocked_atomics(const int *in, int *out, int)
{
    __shared__ int counts[256];
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    counts[threadIdx.x] = 0;
    __syncthreads();
    atomicAdd(&counts[in[i] % 256], 1);
    __syncthreads();
    out[i] = counts[threadIdx.x];
}
