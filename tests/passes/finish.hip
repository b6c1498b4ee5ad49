// fires: nvidia
extern "C" __global__ void finish(const int *in, int *out, int n)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    for (int k = 0; k < 4; k++)
        out[4L * i + k] = in[i] / n + in[i] % n + k;
}
