// fires: cpu
// launch: --grid 2
// The loop is too long to stay whole, so values go round it from piece to piece.
extern "C" __global__ void cut_long_functions(const int *in, int *out, int n)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    unsigned a = in[i], b = i;
    for (int trip = 0; trip < 2 + (i + n) % 3; trip++) {
#pragma unroll
        for (int k = 0; k < 700; k++) {
            a = (a ^ a >> 7) * 0x9e3779b1u + b;
            b += __shfl_xor(a, 1) >> k % 5;
            if (k % 10 == 0 && a % 4 == 0)
                out[i] += b;
        }
    }
    out[i] ^= a;
}
