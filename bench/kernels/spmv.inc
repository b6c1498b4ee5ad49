// Compressed sparse rows, a thread to a row.
KERNEL void spmv(int rows, GLOBAL const int *starts, GLOBAL const int *columns, GLOBAL const float *values,
                 GLOBAL const float *x, GLOBAL float *y)
{
    int row = GLOBAL_X;
    if (row >= rows)
        return;
    float sum = 0;
    for (int k = starts[row]; k < starts[row + 1]; k++)
        sum += values[k] * x[columns[k]];
    y[row] = sum;
}
