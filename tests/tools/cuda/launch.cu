extern __device__ int scale(int value);

__global__ void apply(int *value)
{
    *value = scale(*value);
}

void launch(int *value, cudaStream_t stream)
{
    apply<<<1, 1, 0, stream>>>(value);
}
