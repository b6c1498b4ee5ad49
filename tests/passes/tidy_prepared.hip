// fires: cpu nvidia
// without: simplify finish optimise-scalars optimise-vectors trim-meetings
extern "C" __global__ void tidy_prepared(const int *in, int *out, int)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    out[i] = blockDim.x > 512 ? in[2 * i] : in[i] * blockDim.y;
}
