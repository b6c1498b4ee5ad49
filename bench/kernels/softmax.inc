// A block of 256 to a row.
KERNEL void softmax(int columns, GLOBAL const float *in, GLOBAL float *out)
{
    __shared__ float partial[256];
    int t = THREAD_X, first = BLOCK_X * columns;
    float most = -1e30f, sum = 0;
    for (int k = t; k < columns; k += 256)
        most = fmaxf(most, in[first + k]);
    partial[t] = most;
    __syncthreads();
    for (int step = 128; step > 0; step >>= 1) {
        if (t < step)
            partial[t] = fmaxf(partial[t], partial[t + step]);
        __syncthreads();
    }
    most = partial[0];
    __syncthreads();
    for (int k = t; k < columns; k += 256) {
        float weight = expf(in[first + k] - most);
        out[first + k] = weight;
        sum += weight;
    }
    partial[t] = sum;
    __syncthreads();
    for (int step = 128; step > 0; step >>= 1) {
        if (t < step)
            partial[t] += partial[t + step];
        __syncthreads();
    }
    for (int k = t; k < columns; k += 256)
        out[first + k] /= partial[0];
}
