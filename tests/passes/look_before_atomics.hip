// fires: cpu
extern "C" __global__ void look_before_atomics(const int *in, int *out, int)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    atomicMax(&out[in[i] % 256], in[i + 1]);
}
