__device__ int scale(int value)
{
    return 6 * value;
}
