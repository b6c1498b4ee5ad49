// fires: cpu
// idle: guess-shapes
extern "C" __global__ void scalar_threads(const int *in, int *out, int)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    out[33 * i] = in[17 * i];
}
