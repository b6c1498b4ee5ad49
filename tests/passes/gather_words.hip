// fires: cpu
// isa: as-avx512
extern "C" __global__ void gather_words(const int *in, int *out, int n)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x, at = in[i] % 600 - 300;
    const unsigned char *bytes = reinterpret_cast<const unsigned char *>(in + 1024) + n % 4 + blockIdx.x;
    const unsigned char *three = bytes + 3L * at, *five = bytes + 5L * at;
    short odd;
    __builtin_memcpy(&odd, bytes + 2L * at, sizeof odd);
    out[i] = bytes[at] + 3 * three[0] + 5 * three[1] + 7 * three[2] + 11 * five[-1] + 13 * odd +
             17 * reinterpret_cast<const short *>(in)[(unsigned)in[i + 1] % 999];
}
