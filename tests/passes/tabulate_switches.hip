// fires: nvidia
extern "C" __global__ void tabulate_switches(const int *in, int *out, int)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    int value = 1;
    switch (in[i] % 6) {
    case 0:
        value = 17;
        break;
    case 1:
        value = 4;
        break;
    case 2:
        value = 99;
        break;
    case 3:
        value = -3;
        break;
    case 4:
        value = 58;
        break;
    default:
        break;
    }
    out[i] = value;
}
