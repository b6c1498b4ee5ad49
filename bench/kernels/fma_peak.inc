// Twelve independent chains hide the latency of each.
KERNEL void fma_peak(int rounds, float a, GLOBAL const float *in, GLOBAL float *out)
{
    float x[12];
    for (int j = 0; j < 12; j++)
        x[j] = in[j * GRID_WIDTH + GLOBAL_X];
    for (int r = 0; r < rounds; r += 8)
#pragma unroll
        for (int j = 0; j < 8 * 12; j++)
            x[j % 12] = fmaf(x[j % 12], a, a);
    for (int j = 0; j < 12; j++)
        out[j * GRID_WIDTH + GLOBAL_X] = x[j];
}
