// fires: cpu
// launch: --grid 2
// The loop is too long to stay whole, so values go round it from piece to piece.
template <int STEPS> static __device__ __forceinline__ void take_steps(double &x, double &y, int *out)
{
    if constexpr (STEPS > 1) {
        take_steps<STEPS / 2>(x, y, out);
        take_steps<STEPS / 2>(x, y, out);
    } else {
        x = exp(-x);
        y += x;
    }
    if (STEPS == 8 && int(y) % 4 == 0)
        *out += int(y);
}

extern "C" __global__ void cut_long_functions(const int *in, int *out, int n)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    double x = in[i] % 100 * 0.01, y = i;
    for (int trip = 0; trip < 2 + (i + n) % 3; trip++)
        take_steps<128>(x, y, &out[i]);
    out[i] ^= __shfl_xor(int(y * 100), 1); // which makes the vectors a whole warp wide
}
