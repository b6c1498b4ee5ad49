// fires: cpu nvidia
extern "C" __global__ void arrays_to_registers(const int *in, int *out, int)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    int counts[4] = {i, 1, 2, 3};
    counts[in[i] & 3] += 5;
    out[i] = counts[in[i + 1] & 3];
}
