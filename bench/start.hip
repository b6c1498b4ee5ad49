// What compiling costs a whole program. It runs itself, first with an empty cache and then
// again with what that left, and prints the times of the whole runs and of their first launches.
#include <hip/hip_runtime.h>
#include <unistd.h>

#include <algorithm>
#include <chrono>
#include <cstdio>
#include <filesystem>
#include <string>
#include <utility>
#include <vector>

enum { ELEMENTS = 1 << 22, THREADS_OF_A_TEST = 1024, BLOCK = 256, EDGE = 128, REACH = 4, ROUNDS = 3, LATER_RUNS = 3 };

static double now()
{
    return std::chrono::duration<double>(std::chrono::steady_clock::now().time_since_epoch()).count();
}

static void check(hipError_t status)
{
    if (status == hipSuccess)
        return;
    fprintf(stderr, "start: %s\n", hipGetErrorString(status));
    exit(1);
}

// Each workload is a program of its own, since a program's size decides what is compiled ahead.
#if defined(FEW)
template <int K> __global__ void step(const double *in, double *out, int n)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n)
        out[i] = in[i] * (K + 2) + K;
}
enum { KERNELS = 5, THREADS = ELEMENTS, PASSES = 100 };
#elif defined(BRANCHY)
template <int K> __global__ void step(const double *in, double *out, int n)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    double x = in[i % n];
#pragma unroll
    for (int k = 1; k <= 12; k++) {
        if ((i + K) % (k + 1) == 0)
            x += in[(i * k + K) % n];
        else if (x > k)
            out[(i + k * THREADS_OF_A_TEST) % n] = x / (k + K);
        else
            for (int j = 0; j < (i & k); j++)
                x = x * 0.5 + in[(i + j) % n];
    }
    out[i] = x;
}
enum { KERNELS = 30, THREADS = THREADS_OF_A_TEST, PASSES = 1 };
#else
template <int K> __global__ void step(const double *in, double *out, int n)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x + REACH * (EDGE * EDGE + EDGE + 1);
    if (i >= n / 2)
        return;
    double sum = 0;
#pragma unroll
    for (int z = -REACH; z <= REACH; z++)
#pragma unroll
        for (int y = -REACH; y <= REACH; y++)
#pragma unroll
            for (int x = -REACH; x <= REACH; x++)
                sum += in[i + (z * EDGE + y) * EDGE + x] * (1.0 / (K + 1 + x * x + 2 * y * y + 3 * z * z));
    out[i] = sum;
}
enum { KERNELS = 3, THREADS = ELEMENTS / 4, PASSES = 10 };
#endif

template <int... K> static void work(std::integer_sequence<int, K...>)
{
    double *in, *out, first = 0;
    check(hipMalloc(&in, ELEMENTS * sizeof *in));
    check(hipMalloc(&out, ELEMENTS * sizeof *out));
    std::vector<double> values(ELEMENTS);
    for (size_t i = 0; i < values.size(); i++)
        values[i] = (double)(i * 2654435761u % 1000) / 64;
    check(hipMemcpy(in, values.data(), ELEMENTS * sizeof *in, hipMemcpyHostToDevice));
    for (int pass = 0; pass < PASSES; pass++)
        for (auto kernel : {step<K>...}) {
            double start = now();
            kernel<<<THREADS / BLOCK, BLOCK>>>(in, out, ELEMENTS);
            first = std::max(first, pass ? 0 : now() - start);
            check(hipGetLastError());
        }
    check(hipDeviceSynchronize());
    printf("%f", first);
}

struct Run {
    double whole = 1e9, first_launch = 1e9;
};

// Keeps the least of each time.
static void run_child(const std::string &self, Run &best)
{
    double start = now();
    FILE *child = popen(("exec '" + self + "' child").c_str(), "r"); // NOLINT(bugprone-command-processor)
    char text[64];
    if (!child || !fgets(text, sizeof text, child) || pclose(child))
        exit(1);
    double first = strtod(text, nullptr);
    best = {std::min(best.whole, now() - start), std::min(best.first_launch, first)};
}

int main(int argc, char **)
{
    if (argc > 1) {
        work(std::make_integer_sequence<int, KERNELS>());
        return 0;
    }
    std::filesystem::path self = std::filesystem::read_symlink("/proc/self/exe");
    Run cold, second, warm;
    for (int round = 0; round < ROUNDS; round++) {
        std::string folder = std::filesystem::temp_directory_path() / "rosehip-start-XXXXXX";
        if (!mkdtemp(folder.data()))
            return 1;
        setenv("ROSEHIP_CACHE_DIR", folder.c_str(), 1);
        setenv("CUDA_CACHE_PATH", (folder + "/driver").c_str(), 1);
        for (int run = 0; run <= LATER_RUNS; run++)
            run_child(self, !run ? cold : run == 1 ? second : warm);
        std::filesystem::remove_all(folder);
    }
    printf(
        "%-14s first run %7.3f s, second %7.3f s, later %7.3f s; longest first launch call %7.1f ms, later %5.1f ms\n",
        self.filename().c_str(), cold.whole, second.whole, warm.whole, 1e3 * cold.first_launch,
        1e3 * warm.first_launch);
}
