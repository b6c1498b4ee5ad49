// fires: cpu
extern "C" __global__ void test_wraps_once(const int *in, int *out, int n)
{
    unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
    const int *own = in + (i + blockIdx.y * n);
    out[i] = own[0] + 3 * own[40] + 5 * own[90];
}
