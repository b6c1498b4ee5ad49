// Work of every kind on two streams and in a graph, for a timeline. With an argument it dies at the end.
#include <hip/hip_runtime.h>

#include <csignal>
#include <string>

template <typename T> __global__ void churn(T *data, int rounds)
{
    T value = data[threadIdx.x];
    for (int i = 0; i < rounds; i++)
        value = value * value + 1;
    data[threadIdx.x] = value;
}

extern "C" __global__ void idle() {}

#define TRY(call)                                                                                                      \
    if ((call) != hipSuccess)                                                                                          \
    return __LINE__

int main(int argc, char **argv)
{
    unsigned *data, host[64];
    hipStream_t first, second;
    hipEvent_t ready;
    hipGraph_t graph;
    hipGraphExec_t executable;
    TRY(hipMalloc(&data, sizeof host));
    TRY(hipStreamCreate(&first));
    TRY(hipStreamCreate(&second));
    TRY(hipEventCreate(&ready));

    TRY(hipMemsetAsync(data, 0, sizeof host, first));
    for (int i = 0; i < 3; i++)
        churn<<<1, 64, 0, first>>>(data, getenv("ROUNDS") ? std::stoi(getenv("ROUNDS")) : 1000);
    TRY(hipEventRecord(ready, first));
    TRY(hipStreamWaitEvent(second, ready));
    TRY(hipStreamDestroy(first));

    TRY(hipStreamBeginCapture(second, hipStreamCaptureModeGlobal));
    idle<<<2, 32, 0, second>>>();
    TRY(hipStreamEndCapture(second, &graph));
    TRY(hipGraphInstantiateWithFlags(&executable, graph, 0));
    TRY(hipGraphLaunch(executable, second));
    TRY(hipGraphLaunch(executable, second));
    TRY(hipMemcpy(host, data, sizeof host, hipMemcpyDeviceToHost));
    if (hipSetDevice(-1) != hipErrorInvalidDevice)
        return __LINE__;
    if (argc > 1)
        raise(std::stoi(argv[1]));

    TRY(hipDeviceReset());
    idle<<<1, 1>>>(); // nothing waits for it
}
