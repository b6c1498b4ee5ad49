// The row comes from x, as in many a first kernel.
KERNEL void matrix_add(int rows, int columns, GLOBAL const float *a, GLOBAL const float *b, GLOBAL float *sum)
{
    int row = GLOBAL_X, column = GLOBAL_Y;
    if (row < rows && column < columns)
        sum[row * columns + column] = a[row * columns + column] + b[row * columns + column];
}
