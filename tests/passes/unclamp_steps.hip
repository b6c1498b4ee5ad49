// fires: cpu
// launch: --block 1,256
// The last step of some threads would overflow.
extern "C" __global__ void unclamp_steps(const int *in, int *out, int n)
{
    const int end = 0x7fffffff - n, begin = end - 10000, step = blockDim.y * gridDim.x;
    for (int i = begin + threadIdx.y + blockDim.y * blockIdx.x; i < end; i = i < end - step ? i + step : end)
        out[i - begin] += in[i - begin];
}
