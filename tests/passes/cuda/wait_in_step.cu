// fires: cpu
// launch: --block 64 --grid 4
extern "C" __global__ void wait_in_step(const int *in, int *out)
{
    __shared__ volatile unsigned sums[65];
    sums[threadIdx.x] = 0;
    sums[64] = 1;
    __syncthreads();
    unsigned i = blockIdx.x * blockDim.x + threadIdx.x, sum;
    while (!(sum = sums[threadIdx.x + 1]))
        continue;
    out[i] = (int)sum;
    sums[threadIdx.x] = (sum * 3 + (unsigned)in[i]) | 1;
}
