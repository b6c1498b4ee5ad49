/* Faults, signals, stacks and forks, in programs that are less tidy than most. tests/tools/process.sh has what needs a
 * program to be built in some way. */
#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>

#include "compiler.h"
#include "util/macros.h"
#include "work.h"

static hipModule_t module;
static int *words;

static bool start(void)
{
    return CHECK_HIP(hipModuleLoad(&module, WORK_PATH)) && CHECK_HIP(hipHostMalloc((void **)&words, 256, 0)) &&
           memset(words, 0, 256);
}

static hipError_t fault(hipStream_t stream)
{
    hipError_t err = launch(find_kernel(module, "root"), 1, stream, (void *[]){&(void *){(void *)16}});
    return err ? err : hipStreamSynchronize(stream);
}

static void fault_repeatedly(void)
{
    for (int i = 0; i < 20; i++) { /* the waiting thread does not always get to run the kernel */
        REQUIRE(start());
        CHECK_ERROR(fault(NULL), hipErrorIllegalAddress);
        CHECK_HIP(hipDeviceReset());
    }
}

TEST_CHILD(fault_with_every_signal_blocked)
{
    sigset_t all;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, NULL);
    fault_repeatedly();
}

static struct sigaction earlier;

static void pass_on(int number, siginfo_t *info, void *context)
{
    earlier.sa_sigaction(number, info, context);
}

TEST_CHILD(fault_under_a_later_handler)
{
    check_that_a_kernel_runs();
    sigaction(SIGSEGV, &(struct sigaction){.sa_sigaction = pass_on, .sa_flags = SA_SIGINFO | SA_ONSTACK}, &earlier);
    fault_repeatedly();
}

TEST_CHILD(fault_while_another_kernel_waits)
{
    hipStream_t waiting, failing;
    REQUIRE(start());
    CHECK_HIP(hipStreamCreateWithFlags(&waiting, hipStreamNonBlocking));
    CHECK_HIP(hipStreamCreateWithFlags(&failing, hipStreamNonBlocking));
    REQUIRE(CHECK_HIP(launch(find_kernel(module, "spin"), 1, waiting, (void *[]){&words, &(int *){words + 1}})));
    while (!*(volatile int *)&words[1])
        usleep(100);
    CHECK_ERROR(fault(failing), hipErrorIllegalAddress);
    CHECK_ERROR(hipStreamSynchronize(waiting), hipErrorIllegalAddress);
    CHECK_HIP(hipDeviceReset());
    check_that_a_kernel_runs();
}

TEST_CHILD(trap_in_a_recursion)
{
    REQUIRE(start());
    words[0] = 50;
    CHECK_HIP(launch(find_kernel(module, "recurse"), 1, NULL, (void *[]){&words}));
    CHECK_ERROR(hipDeviceSynchronize(), hipErrorLaunchFailure);
    CHECK_HIP(hipDeviceReset());
    check_that_a_kernel_runs();
}

TEST(a_fault_ends_kernels_and_not_the_program)
{
    output_of("fault_with_every_signal_blocked", NULL);
    output_of("fault_under_a_later_handler", NULL);
    output_of("fault_while_another_kernel_waits", NULL);
    CHECK_CONTAINS(output_of("trap_in_a_recursion", NULL), "recurse, block (0, 0, 0): stopped by a trap");
}

static volatile sig_atomic_t caught;

static void count_signal(int number)
{
    (void)number;
    caught++;
}

TEST_CHILD(raise_signals)
{
    static const int numbers[] = {SIGSEGV, SIGBUS, SIGILL, SIGFPE};
    for (size_t i = 0; i < RH_COUNT(numbers); i++)
        signal(numbers[i], count_signal);
    check_that_a_kernel_runs();
    for (size_t i = 0; i < RH_COUNT(numbers); i++)
        raise(numbers[i]);
    CHECK_EQ(caught, RH_COUNT(numbers));
}

TEST(the_programs_handlers_get_the_programs_signals)
{
    output_of("raise_signals", NULL);
}

static void *run_a_kernel(void *unused)
{
    check_that_a_kernel_runs();
    return unused;
}

TEST_CHILD(compile_on_a_small_stack)
{
    pthread_t thread;
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, RH_MAX(64 << 10, PTHREAD_STACK_MIN));
    CHECK(!pthread_create(&thread, &attributes, run_a_kernel, NULL) && !pthread_join(thread, NULL));
    pthread_attr_destroy(&attributes);
}

TEST(a_thread_needs_little_stack)
{
    output_of("compile_on_a_small_stack", "ROSEHIP_CACHE_DIR=");
}

/* One of each thing that a program can hold. */
static struct {
    hipStream_t stream;
    hipEvent_t event;
    hipGraph_t graph;
    hipGraphExec_t exec;
    hipFunction_t function;
    hipMemPool_t pool;
    void *memory, *pooled;
} held;

static hipError_t call_number(int number)
{
    hipGraph_t graph;
    hipModule_t other;
    hipStream_t stream;
    hipPointerAttribute_t attributes;
    hipStreamCaptureStatus status;
    void *memory;
    size_t size;
    int value;
    hipError_t err;
    switch (number) {
    case 0:
        return (err = hipMalloc(&memory, 100)) ? err : hipFree(memory);
    case 1:
        return (err = hipMallocAsync(&memory, 100, held.stream)) ? err : hipFreeAsync(memory, held.stream);
    case 2:
        return (err = hipStreamCreate(&stream)) ? err : hipStreamDestroy(stream);
    case 3:
        return (err = hipModuleLoad(&other, WORK_PATH)) ? err : hipModuleUnload(other);
    case 4:
        return (err = hipGraphClone(&graph, held.graph)) ? err : hipGraphDestroy(graph);
    case 5:
        return launch(held.function, 1, held.stream, (void *[]){&held.memory, &(size_t){1}});
    case 6:
        return hipGraphLaunch(held.exec, held.stream);
    case 7:
        return (err = hipEventRecord(held.event, held.stream)) ? err : hipEventSynchronize(held.event);
    case 8:
        return hipMemcpy(&value, held.memory, sizeof value, hipMemcpyDefault);
    case 9:
        return hipPointerGetAttributes(&attributes, held.memory);
    case 10:
        return hipMemGetAddressRange(&memory, &size, held.memory);
    case 11:
        return hipFuncGetAttribute(&value, HIP_FUNC_ATTRIBUTE_NUM_REGS, held.function);
    case 12:
        return hipGraphGetNodes(held.graph, NULL, &size);
    case 13:
        return hipMemPoolTrimTo(held.pool, 0);
    case 14:
        return hipStreamIsCapturing(held.stream, &status);
    default:
        return hipDeviceSynchronize();
    }
}

enum { CALLS = 16 };
static atomic_bool stopped;

static void *keep_calling(void *first)
{
    for (int i = (int)(intptr_t)first; !stopped; i++)
        CHECK_HIP(call_number(i % CALLS));
    return NULL;
}

static void check_that_all_calls_fail(void)
{
    for (int i = 0; i < CALLS; i++)
        CHECK_THAT(call_number(i) == hipErrorNotInitialized, "call %d did not fail as it should", i);
    CHECK_ERROR(hipFree(held.memory), hipErrorNotInitialized);
    CHECK_ERROR(hipHostFree(words), hipErrorNotInitialized);
    CHECK_ERROR(hipFreeAsync(held.pooled, NULL), hipErrorNotInitialized);
    CHECK_ERROR(hipGraphExecDestroy(held.exec), hipErrorNotInitialized);
    CHECK_ERROR(hipGraphDestroy(held.graph), hipErrorNotInitialized);
    CHECK_ERROR(hipMemPoolDestroy(held.pool), hipErrorNotInitialized);
    CHECK_ERROR(hipEventDestroy(held.event), hipErrorNotInitialized);
    CHECK_ERROR(hipStreamDestroy(held.stream), hipErrorNotInitialized);
    CHECK_ERROR(hipModuleUnload(module), hipErrorNotInitialized);
    CHECK_ERROR(hipDeviceReset(), hipErrorNotInitialized);
}

/* The child inherits whatever locks the other threads held. */
TEST_CHILD(fork_among_busy_threads)
{
    REQUIRE(start());
    held.function = find_kernel(module, "poke");
    CHECK_HIP(hipStreamCreate(&held.stream));
    CHECK_HIP(hipEventCreate(&held.event));
    CHECK_HIP(hipMalloc(&held.memory, 256));
    CHECK_HIP(hipMallocAsync(&held.pooled, 256, held.stream));
    CHECK_HIP(hipDeviceGetDefaultMemPool(&held.pool, 0));
    CHECK_HIP(hipStreamBeginCapture(held.stream, hipStreamCaptureModeGlobal));
    CHECK_HIP(call_number(5));
    CHECK_HIP(hipStreamEndCapture(held.stream, &held.graph));
    CHECK_HIP(hipGraphInstantiate(&held.exec, held.graph, NULL, NULL, 0));
    pthread_t threads[3];
    for (size_t i = 0; i < RH_COUNT(threads); i++)
        CHECK(!pthread_create(&threads[i], NULL, keep_calling, (void *)(5 * i)));
    for (int i = 0, status; i < 40 && !test_state.failures; i++) {
        pid_t child = fork();
        if (!child) {
            alarm(100);
            check_that_all_calls_fail();
            exit(test_state.failures != 0);
        }
        CHECK(waitpid(child, &status, 0) == child && status == 0);
    }
    stopped = true;
    for (size_t i = 0; i < RH_COUNT(threads); i++)
        pthread_join(threads[i], NULL);
}

TEST(a_forked_child_gets_errors_from_every_kind_of_call)
{
    if (*SANITIZERS)
        SKIP("the sanitizers' own locks do not survive a fork");
    CHECK_CONTAINS(output_of("fork_among_busy_threads", NULL), "fork first, or exec");
}

TEST_CHILD(fork_and_exit)
{
    check_that_a_kernel_runs();
    if (!fork())
        exit(0);
    wait(NULL);
}

TEST(a_child_that_only_exits_says_nothing)
{
    if (*SANITIZERS)
        SKIP("the sanitizers speak of the threads that the child lacks");
    CHECK_STR(output_of("fork_and_exit", NULL), "");
}

static void *use_workers(void *unused)
{
    char *bytes;
    check_that_a_kernel_runs();
    if (CHECK_HIP(hipMalloc((void **)&bytes, 16 << 20)))
        CHECK_HIP(hipMemset(bytes + 1, 0, 8 << 20));
    return unused;
}

TEST_CHILD(end_the_first_thread)
{
    alarm(100);
    use_workers(NULL);
    pthread_exit(NULL);
}

TEST(a_program_ends_with_its_last_thread)
{
    if (!strcmp(SANITIZERS, "thread"))
        SKIP("ThreadSanitizer has a thread of its own");
    output_of("end_the_first_thread", "ROSEHIP_THREADS=3");
}

static int count_cores(pid_t thread)
{
    cpu_set_t set;
    return sched_getaffinity(thread, sizeof set, &set) ? 0 : CPU_COUNT(&set);
}

TEST_CHILD(work_from_one_core)
{
    int cores = count_cores(0), processors, checked = 0;
    cpu_set_t one = {0};
    CPU_SET(sched_getcpu(), &one);
    REQUIRE(!sched_setaffinity(0, sizeof one, &one));
    use_workers(NULL);
    CHECK_HIP(hipDeviceGetAttribute(&processors, hipDeviceAttributeMultiprocessorCount, 0));
    DIR *tasks = opendir("/proc/self/task");
    for (const struct dirent *task; tasks && (task = readdir(tasks));)
        if (process_has(task->d_name, "comm", "rosehip-worker\n") && ++checked)
            CHECK_EQ(count_cores((pid_t)strtol(task->d_name, NULL, 10)), cores);
    if (tasks)
        closedir(tasks);
    CHECK(checked || processors == 1);
    CHECK_EQ(count_cores(find_compiler()), cores);
}

TEST(workers_do_not_inherit_a_pinned_threads_core)
{
    output_of("work_from_one_core", "ROSEHIP_CACHE_DIR=");
}

TEST_CHILD(fill_memory)
{
    static const size_t sizes[] = {33 << 10, 520 << 10, (1 << 20) + 1, (8 << 20) + 1};
    use_workers(NULL);
    for (size_t i = 0; i < RH_COUNT(sizes); i++) {
        size_t before, after;
        void *memory;
        CHECK_HIP(hipMemGetInfo(&before, NULL));
        long resident = process_status("VmRSS:");
        for (size_t sum = 0; sum < 100 << 20 && CHECK_HIP(hipMalloc(&memory, sizes[i])); sum += sizes[i])
            CHECK_HIP(hipMemset(memory, 1, sizes[i]));
        CHECK_HIP(hipDeviceSynchronize());
        CHECK_HIP(hipMemGetInfo(&after, NULL));
        size_t used = (size_t)(process_status("VmRSS:") - resident) << 10, charged = before - after;
        CHECK_THAT(used <= charged + charged / 16, "%zu bytes are resident, of %zu charged", used, charged);
    }
}

TEST(no_more_memory_is_resident_than_is_charged)
{
    if (*SANITIZERS)
        SKIP("the sanitizers have memory of their own");
    output_of("fill_memory", NULL);
}
