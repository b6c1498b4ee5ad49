// Halves in memory, floats in registers.
KERNEL void gelu_half(int n, GLOBAL const half *in, GLOBAL half *out)
{
    int i = GLOBAL_X;
    if (i < n) {
        float x = 6.0f * LOAD_HALF(in, i) - 3.0f;
        STORE_HALF(out, i, 0.5f * x * (1.0f + tanhf(0.79788456f * (x + 0.044715f * x * x * x))));
    }
}
