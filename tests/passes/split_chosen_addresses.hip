// fires: cpu
extern "C" __global__ void split_chosen_addresses(const int *in, int *out, int)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    out[i] = in[in[i] & 1 ? i + 1 : i + 4096];
}
