KERNEL void matmul_naive(int rows, int size, GLOBAL const float *a, GLOBAL const float *b, GLOBAL float *c)
{
    int column = GLOBAL_X, row = GLOBAL_Y;
    if (row >= rows || column >= size)
        return;
    float sum = 0;
    for (int k = 0; k < size; k++)
        sum += a[row * size + k] * b[k * size + column];
    c[row * size + column] = sum;
}
