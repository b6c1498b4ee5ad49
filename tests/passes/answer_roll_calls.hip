// fires: nvidia
extern "C" __global__ void answer_roll_calls(const int *in, int *out, int)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    out[i] = in[i] + __popcll(__ballot_sync(~0ull >> 32 >> in[0] / 2048, 1));
}
