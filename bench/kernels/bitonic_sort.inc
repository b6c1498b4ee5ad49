// Sorts each run of 256 keys.
KERNEL void bitonic_sort(GLOBAL const unsigned *in, GLOBAL unsigned *out)
{
    __shared__ unsigned keys[256];
    int t = THREAD_X;
    keys[t] = in[GLOBAL_X];
    __syncthreads();
    for (int size = 2; size <= 256; size <<= 1)
        for (int stride = size >> 1; stride > 0; stride >>= 1) {
            int partner = t ^ stride;
            if (partner > t) {
                unsigned a = keys[t], b = keys[partner];
                if ((a > b) == ((t & size) == 0)) {
                    keys[t] = b;
                    keys[partner] = a;
                }
            }
            __syncthreads();
        }
    out[GLOBAL_X] = keys[t];
}
