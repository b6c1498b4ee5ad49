// fires: cpu
extern "C" __global__ void packed_parts(const int *in, int *out, int)
{
    using bytes = signed char __attribute__((ext_vector_type(4)));
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    bytes a = __builtin_bit_cast(bytes, (unsigned)in[i] * 0x9e3779b9u);
    bytes b = __builtin_bit_cast(bytes, (unsigned)in[i + 1] * 0x85ebca6bu);
    out[i] = __builtin_bit_cast(int, __builtin_elementwise_sub_sat(a, b)) + i;
}
