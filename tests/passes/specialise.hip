// fires: cpu nvidia
extern "C" __global__ void specialise(const int *in, int *out, int)
{
    out[blockIdx.x * blockDim.x + threadIdx.x] = in[blockDim.x - 1 - threadIdx.x];
}
