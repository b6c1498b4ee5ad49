// A block of 32x8 moves a tile of 32x32.
KERNEL void transpose(int width, int height, GLOBAL const float *in, GLOBAL float *out)
{
    __shared__ float tile[32][33];
    int tx = THREAD_X, ty = THREAD_Y, left = BLOCK_X * 32, top = BLOCK_Y * 32;
    for (int k = 0; k < 32; k += 8)
        tile[ty + k][tx] = in[(top + ty + k) * width + left + tx];
    __syncthreads();
    for (int k = 0; k < 32; k += 8)
        out[(left + ty + k) * height + top + tx] = tile[tx][ty + k];
}
