// fires: cpu nvidia
extern "C" __global__ void prove_lanes_apart(const int *in, int *out, int n)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    int *row = out + i * 128;
    if (in[i] & 1)
        row[1] = i;
    for (int k = 0; k < n % 128; k++)
        if (row[k] < i)
            row[k] += i + k;
    for (int k = 0; k < n % 128; k += 4)
        row[k] += row[k + 1] * row[k + 2] + row[k + 3];
}
