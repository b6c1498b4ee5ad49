// C = A B in 16x16 tiles. A is rows x size, and B is size x size.
KERNEL void matmul_tiled(int size, GLOBAL const float *a, GLOBAL const float *b, GLOBAL float *c)
{
    __shared__ float tile_a[16][16];
    __shared__ float tile_b[16][16];
    int tx = THREAD_X, ty = THREAD_Y, column = GLOBAL_X, row = GLOBAL_Y;
    float sum = 0;
    for (int start = 0; start < size; start += 16) {
        tile_a[ty][tx] = a[row * size + start + tx];
        tile_b[ty][tx] = b[(start + ty) * size + column];
        __syncthreads();
        for (int k = 0; k < 16; k++)
            sum += tile_a[ty][k] * tile_b[k][tx];
        __syncthreads();
    }
    c[row * size + column] = sum;
}
