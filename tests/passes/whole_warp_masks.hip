// fires: nvidia
// idle: answer-roll-calls
extern "C" __global__ void whole_warp_masks(const int *in, int *out, int)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    unsigned long long tile = 0xffull << (threadIdx.x & 24);
    out[i] = __shfl_xor_sync(tile, in[i], 1, 8);
}
