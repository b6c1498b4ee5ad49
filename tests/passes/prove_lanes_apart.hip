// fires: cpu nvidia
extern "C" __global__ void prove_lanes_apart(const int *, int *out, int n)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    int *row = out + i * 128;
    for (int k = 0; k < n % 128; k++)
        if (row[k] < i)
            row[k] += i + k;
}
