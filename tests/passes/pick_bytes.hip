// fires: cpu
// isa: x86-64-v3
extern "C" __global__ void pick_bytes(const int *in, int *out, int)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    unsigned word = (unsigned)in[i] * 0x9e3779b9u;
    unsigned from_table = __builtin_amdgcn_perm(0x7f3c1905, 0xf1d6ab81, word & 0x07070707);
    out[i] = (int)__builtin_amdgcn_perm(from_table, word, word >> 4 & 0x07070707);
}
