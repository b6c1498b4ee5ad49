// fires: cpu
extern "C" __global__ void count_windows(const int *in, int *out, int n)
{
    int i = 64 + blockIdx.x * blockDim.x + threadIdx.x, radius = n % 8 + 3, sum = 0;
    for (int j = i - radius; j <= i + radius; j++)
        sum = sum / 2 + in[j] % 1000;
    for (int first = in[i] & 255, j = first + 2 * radius; j > first; j -= 3)
        sum ^= in[j];
    out[i] = sum;
}
