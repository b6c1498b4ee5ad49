KERNEL void histogram(int n, GLOBAL const unsigned char *data, GLOBAL unsigned *bins)
{
    __shared__ unsigned counts[256];
    counts[THREAD_X] = 0;
    __syncthreads();
    for (int i = GLOBAL_X; i < n; i += GRID_WIDTH)
        atomicAdd(&counts[data[i]], 1u);
    __syncthreads();
    atomicAdd(&bins[THREAD_X], counts[THREAD_X]);
}
