// One sum for each block of 256.
KERNEL void reduce_tree(int n, GLOBAL const float *in, GLOBAL float *sums)
{
    __shared__ float partial[256];
    int t = THREAD_X, i = GLOBAL_X;
    partial[t] = i < n ? in[i] : 0;
    __syncthreads();
    for (int step = 128; step > 0; step >>= 1) {
        if (t < step)
            partial[t] += partial[t + step];
        __syncthreads();
    }
    if (t == 0)
        sums[BLOCK_X] = partial[0];
}
