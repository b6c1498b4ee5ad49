// Hillis and Steele's inclusive scan within each block of 256.
KERNEL void scan(GLOBAL const unsigned *in, GLOBAL unsigned *out)
{
    __shared__ unsigned sums[256];
    int t = THREAD_X;
    sums[t] = in[GLOBAL_X];
    __syncthreads();
    for (int step = 1; step < 256; step <<= 1) {
        unsigned before = t >= step ? sums[t - step] : 0;
        __syncthreads();
        sums[t] += before;
        __syncthreads();
    }
    out[GLOBAL_X] = sums[t];
}
