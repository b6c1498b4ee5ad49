// fires: cpu nvidia
extern "C" __global__ void flatten_branches(const int *in, int *out, int n)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x, x = in[i];
    if (x < 300)
        x = (x * n + 5) >> 3;
    else if (x & 1)
        x = (x ^ i) - n;
    int ones = 0, twos = 0, threes = 0;
#pragma nounroll
    for (int k = 0; k < 9; k++) {
        int digit = in[i + k] & 7;
        if (digit == 1)
            ones++;
        else if (digit == 2)
            twos++;
        else if (digit == 3)
            threes++;
    }
    out[i] = x + ones + 16 * twos + 256 * threes;
}
