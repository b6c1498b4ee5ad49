// A mask names lanes that wait at a barrier instead.
__global__ void absent(int *out)
{
    if (threadIdx.x < 8)
        out[threadIdx.x] = __shfl_xor_sync(0xffffffff, 1, 1);
    __syncthreads();
}

int main()
{
    int *out;
    if (cudaMalloc(&out, 8 * sizeof *out) != cudaSuccess)
        return 2;
    absent<<<1, 32>>>(out);
    return cudaDeviceSynchronize() == cudaSuccess && cudaFree(out) == cudaSuccess ? 0 : 2;
}
