// Which code a launch runs, and when that is compiled. Each case runs children that have a cache of their own.
#include <fcntl.h>
#include <hip/hip_runtime.h>
#include <poll.h>
#include <signal.h>

#include <filesystem>
#include <string>
#include <thread>
#include <vector>

#include "compiler.h"
#include "idle.h"
#include "test.h"

// An empty cache, and the default way of compiling, for the children that are run while it lasts.
struct Sandbox {
    char folder[32] = "/tmp/rosehip-tiers-XXXXXX";
    Sandbox()
    {
        CHECK(mkdtemp(folder));
        setenv("ROSEHIP_CACHE_DIR", folder, 1);
        setenv("ROSEHIP_LOG", "jit", 1);
        unsetenv("ROSEHIP_SKIP");
    }
    ~Sandbox()
    {
        std::error_code ignored;
        std::filesystem::remove_all(folder, ignored);
    }
};

static std::string log_of(const char *child, const char *variable = nullptr)
{
    static char output[1 << 16];
    int status = test_child(child, variable, output, sizeof output);
    CHECK_THAT(!status, "%s ended with %d: %s", child, status, output);
    return output;
}

static bool has(const std::string &log, const std::string &part)
{
    return log.find(part) != std::string::npos;
}

static bool has_line(const std::string &log, const std::string &start, const std::string &later)
{
    for (size_t at = 0; (at = log.find(start, at)) != std::string::npos; at++)
        if (has(log.substr(at, log.find('\n', at) - at), later))
            return true;
    return false;
}

static __host__ __device__ unsigned churn(unsigned value, unsigned trips)
{
    for (unsigned trip = 0; trip < trips; trip++)
        value = value * 1664525 + 1013904223;
    return value;
}

// The same, as one multiplication and one addition.
struct Shortcut {
    unsigned addend, factor;
    explicit Shortcut(unsigned trips) : addend(churn(0, trips)), factor(churn(1, trips) - addend) {}
};

// These add, so that a thread that runs twice shows as well as one that never does.
extern "C" __global__ void by_rows(unsigned *out, dim3 size, unsigned trips)
{
    unsigned x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
    unsigned at = ((blockIdx.z * blockDim.z + threadIdx.z) * size.y + y) * size.x + x;
    out[at] += churn(at, trips);
}

enum { COLUMN = 560 };

extern "C" __global__ void by_columns(unsigned *out, dim3, unsigned trips)
{
    unsigned at = (blockIdx.x * blockDim.x + threadIdx.x) * COLUMN + (blockIdx.y * blockDim.y + threadIdx.y);
    out[at] += churn(at, trips);
}

extern "C" __global__ void by_blocks(unsigned *out, dim3, unsigned trips)
{
    __shared__ unsigned values[1024];
    unsigned first = (blockIdx.y * gridDim.x + blockIdx.x) * blockDim.x;
    values[blockDim.x - 1 - threadIdx.x] = churn(first + blockDim.x - 1 - threadIdx.x, trips);
    __syncthreads();
    out[first + threadIdx.x] += values[threadIdx.x];
}

// Each block waits for the one before it.
extern "C" __global__ void in_a_chain(unsigned *out, dim3, unsigned trips)
{
    static __device__ unsigned finished;
    unsigned number = blockIdx.y * gridDim.x + blockIdx.x, at = number * blockDim.x + threadIdx.x;
    out[at] += churn(at, trips);
    while (!threadIdx.x && atomicCAS(&finished, number, number + 1) != number)
        continue;
}

// Each waits for the last.
extern "C" __global__ void all_at_once(unsigned *out, dim3, unsigned trips)
{
    static __device__ unsigned started;
    unsigned at = blockIdx.x * blockDim.x + threadIdx.x;
    if (!threadIdx.x)
        for (atomicAdd(&started, 1); atomicAdd(&started, 0) < gridDim.x;)
            continue;
    out[at] += churn(at, trips);
}

static constexpr struct Shape {
    void (*kernel)(unsigned *, dim3, unsigned);
    dim3 grid, block;
} shapes[] = {
    {by_rows, {1001}, {100}},    {by_rows, {13, 11, 9}, {12, 4, 2}}, {by_columns, {21, COLUMN / 8}, {8, 8}},
    {by_blocks, {31, 37}, {96}}, {in_a_chain, {23, 29}, {128}},
};

static void run(const Shape &shape, unsigned trips, int launches = 1)
{
    dim3 size(shape.grid.x * shape.block.x, shape.grid.y * shape.block.y, shape.grid.z * shape.block.z);
    std::vector<unsigned> got((size_t)size.x * size.y * size.z);
    unsigned *out;
    REQUIRE(CHECK_HIP(hipMalloc(&out, got.size() * sizeof *out)));
    CHECK_HIP(hipMemset(out, 0, got.size() * sizeof *out));
    for (int launch = 0; launch < launches; launch++)
        shape.kernel<<<shape.grid, shape.block>>>(out, size, trips);
    CHECK_HIP(hipMemcpy(got.data(), out, got.size() * sizeof *out, hipMemcpyDeviceToHost));
    Shortcut shortcut(trips);
    for (unsigned at = 0; at < got.size(); at++)
        REQUIRE(CHECK_EQ(got[at], (at * shortcut.factor + shortcut.addend) * launches));
    CHECK_HIP(hipFree(out));
}

TEST_CHILD(run_briefly)
{
    run({by_rows, {1}, {32}}, 1);
}

TEST(a_launch_waits_only_for_the_first_tier)
{
    if (test_on_gpu())
        SKIP("a GPU has no quick code");
    Sandbox sandbox;
    std::string log = log_of("run_briefly");
    CHECK_THAT(has_line(log, "by_rows (quick)", "compiled"), "%s", log.c_str());
    CHECK(!has(log_of("run_briefly", "ROSEHIP_SPECIALIZE=wait"), "(quick)"));
    log = log_of("run_briefly");
    CHECK_THAT(has_line(log, "by_rows (block 32x1x1", "read from the cache") && !has(log, "compiled"), "%s",
               log.c_str());
}

TEST_CHILD(run_long)
{
    char *work = getenv("TEST_WORK");
    REQUIRE(work);
    const Shape &shape = shapes[strtoul(work, &work, 10)];
    run(shape, strtoul(work, nullptr, 10));
}

// The launch gets longer until it outlasts the compilation, however slow the machine is.
TEST(better_code_takes_over_within_a_launch)
{
    if (test_on_gpu())
        SKIP("a GPU runs a launch whole");
    for (size_t shape = 0; shape < std::size(shapes); shape++) {
        std::string log;
        for (unsigned trips = 1 << 13; trips < 1 << 24 && !has(log, "better code takes over"); trips *= 3) {
            Sandbox sandbox;
            log = log_of("run_long", ("TEST_WORK=" + std::to_string(shape) + " " + std::to_string(trips)).c_str());
        }
        CHECK_CONTAINS(log.c_str(), "better code takes over");
        if (shapes[shape].kernel == by_columns)
            CHECK_CONTAINS(log.c_str(), "along columns of the grid");
    }
}

TEST_CHILD(run_all_at_once)
{
    run({all_at_once, {TEST_SIZE(100u, 8u)}, {256}}, 1000);
}

TEST(blocks_that_wait_for_later_ones_get_them)
{
    Sandbox sandbox;
    log_of("run_all_at_once");
}

TEST(constants_are_presumed_only_once)
{
    if (test_on_gpu())
        SKIP("a GPU has no quick code");
    Sandbox sandbox;
    std::string log = log_of("run_long", "TEST_WORK=0 100");
    CHECK_THAT(!has(log, "distinct #0): compiled"), "%s", log.c_str());
    bool found = false;
    for (int runs = 1; runs < 50 && !found; runs++) {
        log = log_of("run_long", ("TEST_WORK=0 " + std::to_string(100 + runs)).c_str());
        CHECK(!has(log, "constant #"));
        found = has(log, "distinct #0): read from the cache");
    }
    CHECK(found);
}

TEST_CHILD(run_for_a_moment)
{
    run(shapes[0], 100, 2);
}

TEST_CHILD(run_for_a_moment_and_reset)
{
    run(shapes[0], 100, 2);
    CHECK_HIP(hipDeviceReset());
}

TEST_CHILD(run_for_a_moment_on_a_thread)
{
    std::thread([] { run(shapes[0], 100, 2); }).join();
}

// On a slow machine that takes several runs, each more patient than the last.
TEST(what_a_run_missed_reaches_the_cache)
{
    for (const char *child : {"run_for_a_moment", "run_for_a_moment_and_reset", "run_for_a_moment_on_a_thread"}) {
        Sandbox sandbox;
        bool found = false;
        for (int runs = 0; runs < 50 && !found; runs++)
            found = has_line(log_of(child), "by_rows (block 100x1x1", "read from the cache");
        CHECK_THAT(found, "%s", child);
    }
}

// The compiler stands still for good, so only an exit that gives up on it ends.
TEST_CHILD(exit_while_compiling)
{
    run({by_rows, {1}, {32}}, 1);
    pid_t compiler = find_compiler();
    REQUIRE(compiler && !kill(compiler, SIGSTOP));
    printf("stopped %d\n", (int)compiler);
    run(shapes[0], 100, 2);
    alarm(60);
}

TEST(an_exit_gives_up_on_a_compilation)
{
    if (test_on_gpu())
        SKIP("the second launch would wait for the compiler");
    for (const char *variable : {"TEST_CACHE=usual", "ROSEHIP_CACHE_DIR="}) {
        Sandbox sandbox;
        std::string log = log_of("exit_while_compiling", variable);
        REQUIRE(has(log, "stopped "));
        kill(std::stoi(log.substr(log.find("stopped ") + strlen("stopped "))), SIGKILL);
    }
}

TEST_CHILD(change_shapes)
{
    for (unsigned threads = 20; threads < 40; threads++)
        run({by_rows, {500}, {threads}}, 10, 3);
}

TEST(launches_of_many_shapes_are_right)
{
    Sandbox sandbox;
    log_of("change_shapes");
    log_of("change_shapes");
}

TEST_CHILD(prepare_and_run)
{
    CHECK_HIP(hipFree(nullptr));
    void *memory;
    CHECK_HIP(hipMalloc(&memory, 1));
    for (int i = 0; i < 5; i++) {
        usleep(100000);
        setenv(("TEST_NOISE" + std::to_string(i)).c_str(), "1", 1);
        wait_until_idle(30);
    }
    fputs("launching\n", stderr);
    run({by_blocks, {1}, {32}}, 1);
}

TEST(compilation_starts_before_the_first_launch)
{
    for (int tries = 0; tries < 3; tries++) {
        Sandbox sandbox;
        std::string log = log_of("prepare_and_run");
        if (has_line(log.substr(0, log.find("launching")), "by_blocks (", "compiled")) {
            CHECK(!has_line(log.substr(log.find("launching")), test_on_gpu() ? "(general)" : "(quick)", "compiled"));
            return;
        }
    }
    double load = 0;
    CHECK(getloadavg(&load, 1) == 1 && load + 1.5 > std::thread::hardware_concurrency());
    SKIP("no core is idle");
}

TEST_CHILD(fork_while_compiling)
{
    int count, status;
    CHECK_HIP(hipGetDeviceCount(&count));
    pid_t child = fork();
    run({by_rows, {1}, {32}}, 1);
    if (!child)
        exit(test_state.failures != 0);
    CHECK(waitpid(child, &status, 0) == child && !status);
}

TEST(a_child_can_use_the_cpu_if_its_parent_only_asked)
{
    if (test_on_gpu())
        SKIP("a GPU's driver does not survive a fork");
    Sandbox sandbox;
    log_of("fork_while_compiling");
}

// The compiler stands still until the terminal has been told.
TEST_CHILD(wait_at_a_terminal)
{
    int terminal = posix_openpt(O_RDWR | O_NOCTTY);
    REQUIRE(terminal >= 0 && !unlockpt(terminal));
    run({by_rows, {1}, {32}}, 1);
    pid_t compiler = find_compiler();
    REQUIRE(compiler && !kill(compiler, SIGSTOP));
    dup2(open(ptsname(terminal), O_WRONLY | O_NOCTTY), STDERR_FILENO);
    std::thread launcher([] { run({by_blocks, {1}, {32}}, 1); });
    char text[256] = "";
    pollfd readable = {terminal, POLLIN, 0};
    for (size_t size = 0; !strchr(text, '\n') && size + 1 < sizeof text && poll(&readable, 1, 60000) > 0;)
        size += (size_t)read(terminal, text + size, 1);
    kill(compiler, SIGCONT);
    launcher.join();
    CHECK_CONTAINS(text, "rosehip: compiling: the kernel by_blocks");
}

TEST(a_long_wait_is_explained)
{
    Sandbox sandbox;
    unsetenv("ROSEHIP_LOG");
    log_of("wait_at_a_terminal", "ROSEHIP_SPECIALIZE=0");
}
