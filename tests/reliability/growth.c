/* Jobs of ten times the usual size give right results. `growth soak` also runs each at a tenth of that, and checks that
 * time and memory grew about as the job did; GROWTH_JOB picks one, and GROWTH_SIZE its size. */
#include <sys/resource.h>

#include "util/macros.h"
#include "work.h"

#define HIPCC TEST_BINARY_DIR "/../../bin/hipcc"
#define KERNEL "extern \"C\" __attribute__((global)) void "
#define THREAD "__builtin_amdgcn_workitem_id_x()"

static char source_path[sizeof TEST_BINARY_DIR + 32], object_path[sizeof source_path];

static FILE *begin_source(void)
{
    snprintf(source_path, sizeof source_path, TEST_BINARY_DIR "/grown-%d.hip", (int)getpid());
    snprintf(object_path, sizeof object_path, TEST_BINARY_DIR "/grown-%d.co", (int)getpid());
    FILE *source = fopen(source_path, "w");
    if (!source)
        abort();
    return source;
}

static hipModule_t build(FILE *source)
{
    hipModule_t module = NULL;
    int status;
    fclose(source);
    setenv("ROSEHIP_CACHE_DIR", "", 1);
    pid_t child = vfork(); // NOLINT(bugprone-unsafe-functions)
    if (!child) {
        execl(HIPCC, HIPCC, "--genco", "-nogpuinc", source_path, "-o", object_path, (char *)NULL);
        _exit(127);
    }
    CHECK(waitpid(child, &status, 0) == child && !status && CHECK_HIP(hipModuleLoad(&module, object_path)));
    remove(source_path);
    remove(object_path);
    return module;
}

static unsigned *host_words(size_t count)
{
    void *words = NULL;
    if (!CHECK_HIP(hipHostMalloc(&words, count * sizeof(unsigned), 0)))
        exit(1);
    return memset(words, 0, count * sizeof(unsigned));
}

static void run_kernels(int count, int step)
{
    FILE *source = begin_source();
    for (int i = 0; i < count; i++)
        fprintf(source, KERNEL "k%d(unsigned *out) { out[%d] = %d + " THREAD "; }\n", i, i, 3 * i + 1);
    hipModule_t module = build(source);
    unsigned *out = host_words(count);
    for (int i = 0; i < count; i++) {
        char name[16];
        snprintf(name, sizeof name, "k%d", i);
        hipFunction_t function = find_kernel(module, name);
        if (i % step == 0)
            CHECK_HIP(launch(function, 1, NULL, (void *[]){&out}));
    }
    CHECK_HIP(hipModuleUnload(module));
    for (int i = 0; i < count; i++)
        CHECK_EQ(out[i], i % step ? 0 : 3 * i + 1);
    CHECK_HIP(hipHostFree(out));
}

static void launch_ten_kernels(int count)
{
    run_kernels(count, count / 10);
}

static void launch_every_kernel(int count)
{
    run_kernels(count, 1);
}

/* A long kernel repeats one statement. Each is given as text, and as what one thread does. */
#define STATEMENT(name, length, ...)                                                                                   \
    static bool name##_step(unsigned *out, unsigned *state, unsigned n)                                                \
    {                                                                                                                  \
        unsigned x = *state;                                                                                           \
        bool going = false;                                                                                            \
        do {                                                                                                           \
            __VA_ARGS__;                                                                                               \
            going = true;                                                                                              \
        } while (0);                                                                                                   \
        (void)out;                                                                                                     \
        *state = x;                                                                                                    \
        return going;                                                                                                  \
    }                                                                                                                  \
    static void name(int instructions)                                                                                 \
    {                                                                                                                  \
        run_long_kernel(#__VA_ARGS__, name##_step, instructions / (length));                                           \
    }

static void run_long_kernel(const char *text, bool (*step)(unsigned *out, unsigned *state, unsigned n), unsigned count)
{
    FILE *source = begin_source();
    fprintf(source, KERNEL "k(unsigned *out) { out += 2 * " THREAD "; unsigned x = " THREAD "; do {\n");
    for (unsigned n = 0; n < count; n++)
        fprintf(source, "{ const unsigned n = %u; %s; }\n", n, text);
    fprintf(source, "} while (0); out[1] = x; }\n");
    hipModule_t module = build(source);
    unsigned *out = host_words(2 * BLOCK);
    CHECK_HIP(launch(find_kernel(module, "k"), BLOCK, NULL, (void *[]){&out}));
    CHECK_HIP(hipModuleUnload(module));
    for (unsigned thread = 0; thread < BLOCK; thread++) {
        unsigned stored = 0, x = thread;
        for (unsigned n = 0; n < count && step(&stored, &x, n);)
            n++;
        CHECK(out[2 * thread] == stored && out[2 * thread + 1] == x);
    }
    CHECK_HIP(hipHostFree(out));
}

/* The number is about how many instructions it has, once optimised. */
STATEMENT(straight_line, 4, x = (x ^ x >> 7) * 0x9e3779b1u + n)
STATEMENT(branches, 10, x = x * 0x9e3779b1u + n; if (x >> 29 == 1) *out += x)
STATEMENT(early_exits, 10, x = (x ^ x >> 7) * 0x9e3779b1u + n; *out = x; if (x >> 20 == n % 4096) break)

static void hold_allocations(int count)
{
    int **blocks = calloc(count, sizeof *blocks);
    for (int i = 0; i < count; i++) {
        CHECK_HIP(hipMalloc((void **)&blocks[i], 4 + i % 1000));
        CHECK_HIP(hipMemcpy(blocks[i], &i, sizeof i, hipMemcpyHostToDevice));
    }
    for (int i = 0, value; i < count; i++) {
        int k = (int)((int64_t)i * 7919 % count);
        CHECK(CHECK_HIP(hipMemcpy(&value, blocks[k], sizeof value, hipMemcpyDeviceToHost)) && value == k);
        CHECK_HIP(hipFree(blocks[k]));
    }
    free(blocks);
}

/* Each stream waits for the one before it, and adds to one word. */
static void chain_streams(int count)
{
    hipModule_t module;
    hipEvent_t event;
    hipStream_t *streams = calloc(count, sizeof *streams);
    unsigned *word = host_words(1);
    int one = 1;
    CHECK_HIP(hipModuleLoad(&module, WORK_PATH));
    CHECK_HIP(hipEventCreate(&event));
    for (int i = 0; i < count; i++)
        CHECK_HIP(hipStreamCreate(&streams[i]));
    for (int i = 0; i < 10 * count; i++) {
        CHECK_HIP(hipStreamWaitEvent(streams[i % count], event, 0));
        CHECK_HIP(launch(find_kernel(module, "scale"), 1, streams[i % count], (void *[]){&word, &word, &one, &one}));
        CHECK_HIP(hipEventRecord(event, streams[i % count]));
    }
    CHECK_HIP(hipDeviceSynchronize());
    CHECK_EQ(*word, 10 * count * BIAS);
    for (int i = 0; i < count; i++)
        CHECK_HIP(hipStreamDestroy(streams[i]));
    CHECK(!hipEventDestroy(event) && !hipHostFree(word) && !hipModuleUnload(module));
    free(streams);
}

/* `count` times 2^26 threads. */
static void mark_grid(int count, unsigned block)
{
    hipModule_t module;
    size_t *numbers = (size_t *)host_words(2 * count);
    CHECK_HIP(hipModuleLoad(&module, WORK_PATH));
    CHECK_HIP(hipModuleLaunchKernel(find_kernel(module, "mark"), (1 << 26) / block, count, 1, block, 1, 1, 0, NULL,
                                    (void *[]){&numbers}, NULL));
    CHECK_HIP(hipModuleUnload(module));
    for (int i = 0; i < count; i++)
        CHECK_EQ(numbers[i], (size_t)i << 26);
    CHECK_HIP(hipHostFree(numbers));
}

static void run_threads(int count)
{
    mark_grid(count, 1024);
}

static void run_blocks(int count)
{
    mark_grid(count, 1);
}

/* `count` times 64 MiB. Unless `whole`, it touches one page in each. */
static void use_buffer(int count, bool whole)
{
    hipModule_t module;
    size_t stride = 1 << 26, size = count * stride;
    char *buffer, bytes[256], *copy;
    CHECK_HIP(hipModuleLoad(&module, WORK_PATH));
    REQUIRE(CHECK_HIP(hipMalloc((void **)&buffer, size)));
    CHECK_HIP(whole ? hipMemset(buffer, 1, size) : hipMemset2D(buffer, stride, 1, 1, count));
    CHECK_HIP(hipModuleLaunchKernel(find_kernel(module, "poke"), 1, 1, 1, count, 1, 1, 0, NULL,
                                    (void *[]){&buffer, &stride}, NULL));
    if (whole && CHECK_HIP(hipMalloc((void **)&copy, size))) {
        CHECK_HIP(hipMemcpy(copy, buffer, size, hipMemcpyDeviceToDevice));
        CHECK_HIP(hipFree(buffer));
        buffer = copy;
    }
    CHECK_HIP(hipMemcpy2D(bytes, 1, buffer, stride, 1, count, hipMemcpyDeviceToHost));
    for (int i = 0; i < count; i++)
        CHECK_EQ(bytes[i], i + 1);
    CHECK(!hipFree(buffer) && !hipModuleUnload(module));
}

static void fill_and_copy(int count)
{
    use_buffer(count, true);
}

enum { PAST_2_32 = 70 }; /* times 2^26 */

TEST(a_module_of_5000_kernels)
{
    launch_ten_kernels(5000);
}

TEST(long_kernels)
{
    straight_line(10000);
    branches(16000);
    early_exits(2000);
}

TEST(a_hundred_thousand_allocations)
{
    hold_allocations(100000);
}

TEST(a_thousand_streams)
{
    chain_streams(1000);
}

TEST(a_grid_past_2_to_the_32)
{
    run_threads(PAST_2_32);
    run_blocks(PAST_2_32);
}

TEST(a_buffer_past_2_to_the_32)
{
    size_t available, total;
    if (CHECK_HIP(hipMemGetInfo(&available, &total)) && available >> 26 <= PAST_2_32)
        SKIP("the machine has too little memory");
    use_buffer(PAST_2_32, false);
}

struct cost {
    double seconds, mebibytes;
};

/* Of a fresh process and its children. */
static struct cost measure(void (*job)(int size), int size)
{
    struct rusage usage = {0};
    int status;
    fflush(NULL);
    pid_t child = fork();
    if (!child) {
        test_state.failures = 0;
        job(size);
        exit(test_state.failures != 0);
    }
    CHECK(wait4(child, &status, 0, &usage) == child && !status);
    double seconds = (double)(usage.ru_utime.tv_sec + usage.ru_stime.tv_sec);
    return (struct cost){seconds + (double)(usage.ru_utime.tv_usec + usage.ru_stime.tv_usec) / 1e6,
                         (double)usage.ru_maxrss / 1024};
}

TEST_CHILD(soak)
{
#define JOB(name, size)                                                                                                \
    {                                                                                                                  \
        #name, name, size                                                                                              \
    }
    static const struct {
        const char *name;
        void (*run)(int size);
        int size;
    } jobs[] = {
        JOB(launch_ten_kernels, 5000), JOB(launch_every_kernel, 5000), JOB(straight_line, 50000),
        JOB(branches, 50000),          JOB(early_exits, 50000),        JOB(hold_allocations, 100000),
        JOB(chain_streams, 1000),      JOB(run_threads, PAST_2_32),    JOB(run_blocks, PAST_2_32),
        JOB(fill_and_copy, PAST_2_32),
    };
    setenv("ROSEHIP_CACHE_DIR", "", 1);
    const char *only = getenv("GROWTH_JOB"), *size = getenv("GROWTH_SIZE");
    for (size_t i = 0; i < RH_COUNT(jobs); i++) {
        if (only && strcmp(only, jobs[i].name) != 0)
            continue;
        int full = size ? (int)strtol(size, NULL, 10) : jobs[i].size;
        struct cost small = measure(jobs[i].run, full / 10), large = measure(jobs[i].run, full);
        printf("\n%-20s %6d: %6.2f s, %5.0f MiB; %6d: %6.2f s, %5.0f MiB", jobs[i].name, full / 10, small.seconds,
               small.mebibytes, full, large.seconds, large.mebibytes);
        /* A square would be 100. LLVM's code generator alone takes 21 on the straight line. */
        CHECK_THAT(large.seconds < 30 * small.seconds && large.mebibytes < 20 * small.mebibytes, "%s grows too fast",
                   jobs[i].name);
    }
    putchar('\n');
}
