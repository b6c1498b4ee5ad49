/* Memory and threads run out. The runtime is linked in, with its calls for them wrapped (see CMakeLists.txt). */
#include <errno.h>
#include <pthread.h>
#include <search.h>
#include <stdatomic.h>
#include <sys/mman.h>

#include "util/macros.h"
#include "work.h"

/* The runtime's requests are counted, and that of one number is refused. */
static atomic_long requests, refused = -1;

static bool is_refused(void)
{
    if (requests++ != refused)
        return false;
    errno = ENOMEM;
    return true;
}

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static const void *blocks[4096];
static size_t block_count;

static void *note(void *block)
{
    pthread_mutex_lock(&lock);
    if (block && CHECK(block_count < RH_COUNT(blocks)))
        blocks[block_count++] = block;
    pthread_mutex_unlock(&lock);
    return block;
}

static bool forget(const void *block)
{
    bool found = false;
    pthread_mutex_lock(&lock);
    for (size_t i = 0; i < block_count && !found; i++)
        if ((found = blocks[i] == block))
            blocks[i] = blocks[--block_count];
    pthread_mutex_unlock(&lock);
    return found;
}

#define WRAP(type, name, parameters)                                                                                   \
    type __real_##name parameters;                                                                                     \
    type __wrap_##name parameters

WRAP(void *, malloc, (size_t size))
{
    return is_refused() ? NULL : note(__real_malloc(size));
}

WRAP(void *, calloc, (size_t count, size_t size))
{
    return is_refused() ? NULL : note(__real_calloc(count, size));
}

WRAP(void *, aligned_alloc, (size_t alignment, size_t size))
{
    return is_refused() ? NULL : note(__real_aligned_alloc(alignment, size));
}

/* Buffers that grow are not counted: the allocator keeps one for each size of memory that it has met. */
WRAP(void *, realloc, (void *block, size_t size))
{
    if (is_refused())
        return NULL;
    forget(block);
    return __real_realloc(block, size);
}

WRAP(char *, strdup, (const char *text))
{
    return is_refused() ? NULL : note(__real_strdup(text));
}

WRAP(void, free, (void *block))
{
    forget(block);
    __real_free(block);
}

WRAP(void *, tsearch, (const void *key, void **root, int (*compare)(const void *, const void *)))
{
    return is_refused() ? NULL : __real_tsearch(key, root, compare);
}

WRAP(void *, mmap, (void *address, size_t size, int protection, int flags, int descriptor, off_t offset))
{
    return is_refused() ? MAP_FAILED : __real_mmap(address, size, protection, flags, descriptor, offset);
}

WRAP(int, pthread_create, (pthread_t * thread, const pthread_attr_t *attributes, void *(*run)(void *), void *context))
{
    return is_refused() ? EAGAIN : __real_pthread_create(thread, attributes, run, context);
}

/* What belongs to a thread lasts as long as that does. */
WRAP(int, pthread_setspecific, (pthread_key_t key, const void *value))
{
    forget(value);
    return __real_pthread_setspecific(key, value);
}

/* The files of a cgroup, where the test has made one up. */
static const char *const (*files)[2];

WRAP(FILE *, fopen, (const char *path, const char *mode))
{
    for (size_t i = 0; files && files[i][0]; i++)
        if (!strcmp(path, files[i][0]))
            return fmemopen((void *)files[i][1], strlen(files[i][1]), "r");
    return files && strstr(path, "cgroup") ? NULL : __real_fopen(path, mode);
}

static bool excused; /* the one error that a refusal may cause has come */
static bool faulted; /* and it was a launch that found no memory when its turn came, which only a reset clears */

static bool must_repeat(hipError_t err, const char *call)
{
    if (!err || faulted)
        return false;
    faulted = err == hipErrorLaunchOutOfResources;
    bool expected = !excused && refused >= 0 && requests > refused && (faulted || err == hipErrorOutOfMemory);
    excused = true;
    if (!CHECK_THAT(expected, "with request %ld refused, %s gave %s", (long)refused, call, hipGetErrorName(err)))
        _exit(1);
    return !faulted;
}

/* A call that fails has changed nothing, and works the next time. */
#define TRY(call)                                                                                                      \
    while (must_repeat(call, #call))                                                                                   \
    continue

enum { COUNT = 1000, SIZE = COUNT * sizeof(int), FACTOR = 3 };

struct scene {
    hipModule_t module;
    hipFunction_t scale;
    hipStream_t stream;
    int *in, *out, factor, count;
    void *arguments[4];
};

static void check_output(struct scene *scene)
{
    int values[COUNT];
    TRY(hipStreamSynchronize(scene->stream));
    TRY(hipMemcpy(values, scene->out, SIZE, hipMemcpyDeviceToHost));
    for (int i = 0; i < COUNT && !faulted; i++)
        CHECK_EQ(values[i], i * FACTOR + BIAS);
    TRY(hipMemset(scene->out, 0, SIZE));
}

static void do_nothing(void *context)
{
    (void)context;
}

static void do_nothing_for(hipStream_t stream, hipError_t status, void *context)
{
    (void)stream, (void)status, (void)context;
}

static void use_streams(struct scene *scene)
{
    hipEvent_t event;
    hipFunction_t services;
    TRY(hipEventCreate(&event));
    TRY(hipModuleGetFunction(&services, scene->module, "use_services"));
    TRY(launch(services, 1, hipStreamPerThread, (void *[]){&scene->out}));
    TRY(hipEventRecord(event, hipStreamPerThread));
    TRY(hipStreamWaitEvent(scene->stream, event, 0));
    TRY(launch(scene->scale, COUNT, scene->stream, scene->arguments));
    TRY(hipLaunchHostFunc(scene->stream, do_nothing, NULL));
    TRY(hipStreamAddCallback(scene->stream, do_nothing_for, NULL, 0));
    TRY(hipEventDestroy(event));
    check_output(scene);
}

static void use_memory(struct scene *scene)
{
    static char page[4096];
    void *memory;
    hipIpcMemHandle_t handle;
    TRY(hipMallocManaged(&memory, 3 << 20, hipMemAttachGlobal));
    TRY(hipMemAdvise(memory, 4096, hipMemAdviseSetReadMostly, 0));
    TRY(hipFree(memory));
    TRY(hipHostRegister(page, sizeof page, 0));
    TRY(hipHostUnregister(page));
    TRY(hipMallocAsync(&memory, 5000, scene->stream));
    TRY(hipFreeAsync(memory, scene->stream));
    TRY(hipIpcGetMemHandle(&handle, scene->in));

    hipMemAllocationProp properties = {.type = hipMemAllocationTypePinned, .location.type = hipMemLocationTypeDevice};
    hipMemGenericAllocationHandle_t pages;
    TRY(hipMemCreate(&pages, 1 << 16, &properties, 0));
    TRY(hipMemAddressReserve(&memory, 1 << 16, 0, NULL, 0));
    TRY(hipMemMap(memory, 1 << 16, 0, pages, 0));
    TRY(hipMemUnmap(memory, 1 << 16));
    TRY(hipMemAddressFree(memory, 1 << 16));
    TRY(hipMemRelease(pages));
}

static void use_textures(void)
{
    hipResourceDesc resource = {.resType = hipResourceTypeArray};
    hipChannelFormatDesc format = {.x = 32, .f = hipChannelFormatKindFloat};
    hipTextureObject_t texture;
    TRY(hipMallocArray(&resource.res.array.array, &format, 16, 16, 0));
    TRY(hipCreateTextureObject(&texture, &resource, &(hipTextureDesc){0}, NULL));
    TRY(hipDestroyTextureObject(texture));
    TRY(hipFreeArray(resource.res.array.array));
}

/* A failure spoils a capture, so the whole of it is repeated. */
static hipError_t capture(struct scene *scene, hipGraph_t *graph)
{
    void *memory;
    hipError_t err = hipStreamBeginCapture(scene->stream, hipStreamCaptureModeGlobal);
    if (err)
        return err;
    if (!(err = hipMemsetAsync(scene->out, 1, SIZE, scene->stream)) &&
        !(err = hipMallocAsync(&memory, 100, scene->stream)) && !(err = hipFreeAsync(memory, scene->stream)))
        err = launch(scene->scale, COUNT, scene->stream, scene->arguments);
    hipError_t ended = hipStreamEndCapture(scene->stream, graph);
    if (err && !ended)
        CHECK_HIP(hipGraphDestroy(*graph));
    return err ? err : ended;
}

static void run_graph(struct scene *scene, hipGraph_t graph)
{
    hipGraphExec_t exec = NULL;
    TRY(hipGraphInstantiate(&exec, graph, NULL, NULL, 0));
    TRY(hipGraphLaunch(exec, scene->stream));
    check_output(scene);
    TRY(hipGraphExecDestroy(exec));
    TRY(hipGraphDestroy(graph));
}

static void use_graphs(struct scene *scene)
{
    hipGraph_t graph = NULL, outer;
    hipGraphNode_t nodes[3];
    TRY(capture(scene, &graph));
    run_graph(scene, graph);

    hipKernelNodeParams kernel = {.func = scene->scale,
                                  .gridDim = {COUNT / BLOCK + 1, 1, 1},
                                  .blockDim = {BLOCK, 1, 1},
                                  .kernelParams = scene->arguments};
    TRY(hipGraphCreate(&graph, 0));
    TRY(hipGraphAddKernelNode(&nodes[0], graph, NULL, 0, &kernel));
    TRY(hipGraphAddHostNode(&nodes[1], graph, NULL, 0, &(hipHostNodeParams){do_nothing, NULL}));
    TRY(hipGraphAddEmptyNode(&nodes[2], graph, nodes, 1));
    TRY(hipGraphAddDependencies(graph, &nodes[1], &nodes[2], 1));
    TRY(hipGraphClone(&outer, graph));
    TRY(hipGraphAddChildGraphNode(&nodes[0], outer, NULL, 0, graph));
    TRY(hipGraphDestroy(graph));
    run_graph(scene, outer);
}

static void use_everything(void)
{
    struct scene scene = {.factor = FACTOR, .count = COUNT};
    memcpy(scene.arguments, (void *[]){&scene.in, &scene.out, &scene.factor, &scene.count}, sizeof scene.arguments);
    int values[COUNT];
    for (int i = 0; i < COUNT; i++)
        values[i] = i;
    TRY(hipModuleLoad(&scene.module, WORK_PATH));
    TRY(hipModuleGetFunction(&scene.scale, scene.module, "scale"));
    TRY(hipStreamCreate(&scene.stream));
    TRY(hipMalloc((void **)&scene.in, SIZE));
    TRY(hipHostMalloc((void **)&scene.out, SIZE, 0));
    TRY(hipMemcpyAsync(scene.in, values, SIZE, hipMemcpyHostToDevice, scene.stream));
    use_memory(&scene);
    use_textures();
    use_streams(&scene);
    use_graphs(&scene);
    TRY(hipFree(scene.in));
    TRY(hipHostFree(scene.out));
    TRY(hipStreamDestroy(scene.stream));
    TRY(hipDeviceReset());
    faulted = false;
    TRY(hipModuleUnload(scene.module));
    TRY(hipDeviceGraphMemTrim(0));
}

static size_t live_blocks(void)
{
    pthread_mutex_lock(&lock);
    size_t count = block_count;
    pthread_mutex_unlock(&lock);
    return count;
}

/* The table of handles, the default pool, the copy of the environment, and the note of an export, which goes at the
 * next. */
enum { LASTING_BLOCKS = 4, NOT_REACHED = 3, FAILED_CALL = 4 };

static int run_with_refusal(long number)
{
    size_t before, after, total;
    CHECK_HIP(hipMemGetInfo(&before, &total));
    refused = number;
    use_everything();
    bool reached = requests > refused;
    for (int waited = 0; live_blocks() > LASTING_BLOCKS && waited < 30000; waited++)
        usleep(1000); /* streams' threads end in their own time */
    CHECK_HIP(hipMemGetInfo(&after, &total));
    CHECK_THAT(live_blocks() <= LASTING_BLOCKS && after == before,
               "with request %ld refused, %zu blocks and %zu bytes of device memory are left", number, live_blocks(),
               before - after);
    return test_state.failures ? 1 : !reached ? NOT_REACHED : excused ? FAILED_CALL : 0;
}

TEST_CHILD(refuse_each)
{
    long failed = 0, done_without = 0;
    for (long number = -1;; number++) {
        int status;
        pid_t child = fork();
        if (!child)
            exit(run_with_refusal(number));
        REQUIRE(waitpid(child, &status, 0) == child);
        int result = WIFEXITED(status) ? WEXITSTATUS(status) : -1;
        if (result == NOT_REACHED)
            break;
        REQUIRE(CHECK_THAT(!result || result == FAILED_CALL, "with request %ld refused, the status is %#x", number,
                           status));
        failed += result == FAILED_CALL;
        done_without += !result && number >= 0;
    }
    printf("\n[%ld refusals failed a call, and %ld were done without] ", failed, done_without);
    CHECK(failed > 100);
}

TEST(each_allocation_and_thread_can_be_refused)
{
    const char *counts = strstr(output_of("refuse_each", NULL), "\n[");
    if (CHECK(counts))
        fputs(counts + 1, stdout);
}

static void check_limit(size_t limit, size_t held)
{
    size_t available, total;
    void *memory, *more;
    CHECK_HIP(hipMemGetInfo(&available, &total));
    CHECK_EQ(total, limit);
    CHECK_EQ(available, limit - limit / 16 - held);
    CHECK_ERROR(hipMalloc(&memory, available + 1), hipErrorOutOfMemory);
    CHECK_ERROR(hipMallocAsync(&memory, available + 1, NULL), hipErrorOutOfMemory);
    CHECK_HIP(hipMalloc(&memory, available));
    CHECK_ERROR(hipHostMalloc(&more, 1, 0), hipErrorOutOfMemory);
    CHECK_HIP(hipFree(memory));
    check_that_a_kernel_runs();
}

TEST_CHILD(allocate_in_a_cgroup)
{
    static const char *const group[][2] = {
        {"/proc/self/cgroup", "0::/outer/inner\n"},
        {"/sys/fs/cgroup/outer/inner/memory.max", "max\n"},
        {"/sys/fs/cgroup/outer/memory.max", "67108864\n"},
        {"/sys/fs/cgroup/outer/memory.stat", "anon 8388608\nfile 50000000\nshmem 1048576\nanon_thp 0\n"},
        {NULL, NULL},
    };
    files = group;
    check_limit(64 << 20, 9 << 20);
}

TEST_CHILD(allocate_in_an_old_cgroup)
{
    static const char *const group[][2] = {
        {"/proc/self/cgroup", "5:cpu:/\n4:memory:/job\n"},
        {"/sys/fs/cgroup/memory/job/memory.limit_in_bytes", "33554432\n"},
        {"/sys/fs/cgroup/memory/job/memory.stat", "rss 0\ntotal_rss 2097152\n"},
        {"/sys/fs/cgroup/memory/memory.limit_in_bytes", "9223372036854771712\n"},
        {NULL, NULL},
    };
    files = group;
    check_limit(32 << 20, 2 << 20);
}

TEST_CHILD(allocate_more_than_the_machine_has)
{
    size_t available, total;
    void *memory;
    CHECK_HIP(hipMemGetInfo(&available, &total));
    CHECK_ERROR(hipMalloc(&memory, total + 1), hipErrorOutOfMemory);
    CHECK_ERROR(hipMallocManaged(&memory, SIZE_MAX, hipMemAttachGlobal), hipErrorOutOfMemory);
    check_that_a_kernel_runs();
}

TEST(device_memory_ends_where_the_machines_or_the_cgroups_does)
{
    output_of("allocate_more_than_the_machine_has", NULL);
    output_of("allocate_in_a_cgroup", NULL);
    output_of("allocate_in_an_old_cgroup", NULL);
}
