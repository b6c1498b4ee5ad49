// A thread to a row.
KERNEL void matvec(int rows, int columns, GLOBAL const float *a, GLOBAL const float *x, GLOBAL float *y)
{
    int row = GLOBAL_X;
    if (row >= rows)
        return;
    float sum = 0;
    for (int k = 0; k < columns; k++)
        sum += a[row * columns + k] * x[k];
    y[row] = sum;
}
