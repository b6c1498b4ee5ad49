// fires: cpu nvidia

struct View {
    const int *in;
    int *out;
    int n;
};

extern "C" __global__ void unpack_members(View view)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    view.out[i] = view.in[i] / view.n;
}
