/* Many host threads at once, each with every kind of work, and every result checked.
 * `load soak` runs for LOAD_SECONDS (600), and also checks that memory stays flat. */
#include <malloc.h>
#include <pthread.h>
#include <stdatomic.h>
#include <time.h>

#include "work.h"

enum { THREADS = 32, MAX_COUNT = 20000, PHASES = 10 };

static hipModule_t shared_module;
static hipEvent_t shared_event;
static atomic_long rounds_done;

struct worker {
    pthread_t thread;
    unsigned seed;
    int rounds;
    time_t deadline;
    int in[MAX_COUNT], out[MAX_COUNT];
};

/* The arguments of one `scale`, and where it runs. */
struct job {
    struct worker *worker;
    hipStream_t stream;
    int *in, *out, factor, count;
    size_t size;
};

static int pick(struct worker *worker, int limit)
{
    return rand_r(&worker->seed) % limit;
}

static void queue_scale(struct job *job, hipModule_t module, hipStream_t stream)
{
    void *arguments[] = {&job->in, &job->out, &job->factor, &job->count};
    CHECK_HIP(launch(find_kernel(module, "scale"), job->count, stream, arguments));
}

static void run_plainly(struct job *job)
{
    queue_scale(job, shared_module, job->stream);
    CHECK_HIP(hipEventRecord(shared_event, job->stream));
    CHECK_HIP(hipStreamWaitEvent(job->stream, shared_event, 0));
}

static void run_on_another_stream(struct job *job)
{
    hipStream_t side;
    hipEvent_t ready, done;
    CHECK_HIP(hipStreamCreateWithFlags(&side, pick(job->worker, 2) ? hipStreamNonBlocking : hipStreamDefault));
    CHECK_HIP(hipEventCreate(&ready));
    CHECK_HIP(hipEventCreateWithFlags(&done, hipEventDisableTiming));
    CHECK_HIP(hipEventRecord(ready, job->stream));
    CHECK_HIP(hipStreamWaitEvent(side, ready, 0));
    queue_scale(job, shared_module, side);
    CHECK_HIP(hipEventRecord(done, side));
    CHECK_HIP(hipStreamWaitEvent(job->stream, done, 0));
    CHECK_HIP(hipStreamDestroy(side));
    CHECK_HIP(hipEventDestroy(ready));
    CHECK_HIP(hipEventDestroy(done));
}

static void run_as_a_graph(struct job *job)
{
    hipStream_t recorder;
    hipGraph_t graph;
    hipGraphExec_t exec;
    CHECK_HIP(hipStreamCreateWithFlags(&recorder, hipStreamNonBlocking));
    CHECK_HIP(hipStreamBeginCapture(recorder, hipStreamCaptureModeThreadLocal));
    CHECK_HIP(hipMemsetAsync(job->out, 0xff, job->size, recorder));
    queue_scale(job, shared_module, recorder);
    REQUIRE(CHECK_HIP(hipStreamEndCapture(recorder, &graph)));
    REQUIRE(CHECK_HIP(hipGraphInstantiate(&exec, graph, NULL, NULL, 0)));
    for (int i = 0; i < 3; i++)
        CHECK_HIP(hipGraphLaunch(exec, job->stream));
    CHECK_HIP(hipGraphExecDestroy(exec));
    CHECK_HIP(hipGraphDestroy(graph));
    CHECK_HIP(hipStreamDestroy(recorder));
}

static void run_from_a_new_module(struct job *job)
{
    hipModule_t module;
    REQUIRE(CHECK_HIP(hipModuleLoad(&module, WORK_PATH)));
    queue_scale(job, module, job->stream);
    CHECK_HIP(hipModuleUnload(module));
}

static void note_call(void *called)
{
    *(bool *)called = true;
}

static void check_results(struct job *job)
{
    int *sum, expected = 0, wrong = 0;
    bool called = false;
    REQUIRE(CHECK_HIP(hipHostMalloc((void **)&sum, sizeof *sum, 0)));
    *sum = 0;
    void *arguments[] = {&job->out, &sum, &job->count};
    CHECK_HIP(launch(find_kernel(shared_module, "total"), job->count, job->stream, arguments));
    CHECK_HIP(hipMemcpyAsync(job->worker->out, job->out, job->size, hipMemcpyDeviceToHost, job->stream));
    CHECK_HIP(hipLaunchHostFunc(job->stream, note_call, &called));
    CHECK_HIP(hipStreamSynchronize(job->stream));
    for (int i = 0; i < job->count; i++) {
        wrong += job->worker->out[i] != job->worker->in[i] * job->factor + BIAS;
        expected += job->worker->out[i];
    }
    CHECK_EQ(wrong, 0);
    CHECK_EQ(*sum, expected);
    CHECK(called);
    CHECK_HIP(hipHostFree(sum));
}

static void run_round(struct worker *worker, hipStream_t own)
{
    static void (*const ways[])(struct job *) = {run_plainly, run_on_another_stream, run_as_a_graph,
                                                 run_from_a_new_module};
    hipStream_t streams[] = {own, own, NULL, hipStreamPerThread};
    struct job job = {worker, streams[pick(worker, 4)], .factor = pick(worker, 100)};
    job.count = BLOCK + pick(worker, MAX_COUNT - BLOCK);
    job.size = job.count * sizeof(int);
    for (int i = 0, first = pick(worker, 500); i < job.count; i++)
        worker->in[i] = (first + i) % 500;
    REQUIRE(CHECK_HIP(pick(worker, 2) ? hipMalloc((void **)&job.out, job.size)
                                      : hipMallocManaged((void **)&job.out, job.size, hipMemAttachGlobal)));
    REQUIRE(CHECK_HIP(hipMallocAsync((void **)&job.in, job.size, job.stream)));
    CHECK_HIP(hipMemcpyAsync(job.in, worker->in, job.size, hipMemcpyHostToDevice, job.stream));
    ways[pick(worker, 4)](&job);
    CHECK_HIP(hipFreeAsync(job.in, job.stream));
    check_results(&job);
    CHECK_HIP(hipFree(job.out));
}

static void *work(void *context)
{
    struct worker *worker = context;
    hipStream_t own;
    CHECK_HIP(hipStreamCreate(&own));
    for (int i = 0; i < worker->rounds || time(NULL) < worker->deadline; i++, rounds_done++)
        run_round(worker, own);
    CHECK_HIP(hipStreamDestroy(own));
    return NULL;
}

/* Returns the device's free memory afterwards. */
static size_t run_phase(int rounds, int seconds)
{
    static struct worker workers[THREADS];
    static unsigned seeds;
    size_t available = 0, total;
    void *launches;
    long before = rounds_done;
    CHECK_HIP(hipModuleLoad(&shared_module, WORK_PATH));
    CHECK_HIP(hipEventCreate(&shared_event));
    for (struct worker *worker = workers; worker < workers + THREADS; worker++) {
        worker->seed = ++seeds;
        worker->rounds = rounds;
        worker->deadline = seconds ? time(NULL) + seconds : 0;
        if (pthread_create(&worker->thread, NULL, work, worker))
            abort();
    }
    for (int i = 0; i < THREADS; i++)
        pthread_join(workers[i].thread, NULL);
    if (CHECK_HIP(hipModuleGetGlobal(&launches, NULL, shared_module, "launches")))
        CHECK_EQ(*(int *)launches, rounds_done - before);
    CHECK_HIP(hipEventDestroy(shared_event));
    CHECK_HIP(hipModuleUnload(shared_module));
    CHECK_HIP(hipMemGetInfo(&available, &total));
    return available;
}

TEST(threads_mix_every_kind_of_work)
{
    size_t available = run_phase(4, 0), afterwards = run_phase(20, 0);
    CHECK(test_on_nvidia() || afterwards == available); /* other processes use a GPU too */
}

TEST_CHILD(soak)
{
    const char *text = getenv("LOAD_SECONDS");
    int seconds = text ? (int)strtol(text, NULL, 10) : 600;
    long first_resident = 0, first_heap = 0;
    for (int phase = 0; phase < PHASES; phase++) {
        run_phase(1, seconds / PHASES);
        malloc_trim(0);
        long resident = process_status("VmRSS:"), heap = (long)(mallinfo2().uordblks / 1024);
        printf("\n%ld rounds, %.0f s of CPU: %ld KiB resident, %ld KiB of heap in use", (long)rounds_done,
               (double)clock() / CLOCKS_PER_SEC, resident, heap);
        fflush(stdout);
        if (phase <= 1) { /* by now every variant has been compiled */
            first_resident = resident;
            first_heap = heap;
        }
        CHECK(resident <= first_resident + (32 << 10) && heap <= first_heap + 512);
    }
    putchar('\n');
}
