// fires: nvidia
extern "C" __global__ void unroll_known_counts(const int *in, int *out, int n)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    int sum = 0;
    for (int k = 0; k < n; k++) // the first trip is split off
        sum += k ? in[i + k] : 7;
    out[i] = sum;
}
