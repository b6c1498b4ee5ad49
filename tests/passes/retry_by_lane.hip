// fires: cpu
// launch: --grid 4
extern "C" __global__ void retry_by_lane(const int *in, int *out, int)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x, *product = &out[in[i] & 3];
    int old = *product, assumed;
    do {
        assumed = old;
        old = atomicCAS(product, assumed, (assumed + 1) * (in[i] | 1) - 1);
    } while (old != assumed);
}
