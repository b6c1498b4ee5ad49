// fires: cpu
extern "C" __global__ void private_counters(const int *in, int *out, int)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    atomicAdd(&out[in[i] % 256], 1);
}
