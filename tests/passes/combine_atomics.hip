// fires: cpu nvidia
// launch: --grid 4
extern "C" __global__ void combine_atomics(const int *in, int *out, int)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    atomicAdd(&out[blockIdx.x], in[i]);
    atomicAdd(reinterpret_cast<float *>(&out[4 + blockIdx.x]), (float)(in[i] & 255));
}
