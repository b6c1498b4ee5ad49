KERNEL void saxpy(int n, float a, GLOBAL const float *x, GLOBAL float *y)
{
    int i = GLOBAL_X;
    if (i < n)
        y[i] = a * x[i] + y[i];
}
