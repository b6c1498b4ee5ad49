// fires: cpu
extern "C" __global__ void forward_stores(const int *in, int *out, int n)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    int *row = out + 128L * i;
    for (long k = 0; k < n % 128; k++)
        row[k + 1] = 3 * (row[k] & 1023) + in[k];
}
