// fires: cpu
// launch: --grid 4
extern "C" __global__ void vectors_of_trips(const int *in, int *out, int n)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    for (int k = 0; k < n; k++)
        if (in[128 * i + k] > 500)
            out[128 * i + k] = k;
}
