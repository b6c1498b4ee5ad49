// fires: cpu nvidia

struct Weights {
    const int *in;
    int *out;
    int n, table[32];
};

extern "C" __global__ void read_in_place(Weights weights)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    weights.out[i] = weights.table[weights.in[i] % 32];
}
