// fires: nvidia
// launch: --block 32 --grid 2
struct Record {
    int words[36];
};

extern "C" __global__ void expand_copies(const int *in, int *out, int)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    reinterpret_cast<Record *>(out)[i] = reinterpret_cast<const Record *>(in)[i];
}
