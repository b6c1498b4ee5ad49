// fires: cpu
extern "C" __global__ void share_slots(const int *in, int *out, int)
{
    __shared__ unsigned tile[256];
    unsigned i = blockIdx.x * blockDim.x + threadIdx.x, sum = 0, now = 1, before = 2;
#pragma nounroll
    for (int step = 0; step < 5; step++) {
        tile[threadIdx.x] = in[i + step] + before;
        __syncthreads();
        sum = 5 * sum + tile[threadIdx.x ^ 100];
        unsigned next = 3 * now + tile[255 - threadIdx.x];
        __syncthreads();
        before = now; /* so `next` cannot share its slot */
        now = next;
    }
    out[i] = (int)(sum ^ before);
}
