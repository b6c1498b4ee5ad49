/* The compiler's process, and the program that it serves. Every case runs in a child with no cache. */
#include "../support/compiler.h"

#include <errno.h>
#include <fcntl.h>
#include <hip/hiprtc.h>
#include <pthread.h>
#include <signal.h>
#include <sys/prctl.h>

#include "util/macros.h"
#include "work.h"

static const char *cold(const char *child)
{
    return output_of(child, "ROSEHIP_CACHE_DIR=");
}

static void wait_for_no_compiler(pid_t client)
{
    for (int i = 0; i < 3000 && find_compiler_of(client); i++)
        usleep(10000);
    CHECK(!find_compiler_of(client));
}

static hipError_t poke(hipModule_t module)
{
    static char *bytes;
    hipError_t err = bytes ? hipSuccess : hipMalloc((void **)&bytes, BLOCK);
    err = err ? err : launch(find_kernel(module, "poke"), BLOCK, NULL, (void *[]){&bytes, &(size_t){1}});
    return err ? err : hipDeviceSynchronize();
}

/* The compiler's log passes through here, and it cannot go on for long while this does not return. */
static ssize_t kill_on_output(void *number, const char *text, size_t size)
{
    pid_t compiler = *(int *)number ? find_compiler() : 0;
    if (compiler) {
        kill(compiler, *(int *)number);
        wait_for_no_compiler(getpid());
    }
    *(int *)number = 0;
    if (memmem(text, size, "cannot compile", strlen("cannot compile")))
        fwrite(text, 1, size, stdout);
    return (ssize_t)size;
}

TEST_CHILD(kill_at_work)
{
    static const int numbers[] = {SIGKILL, SIGSEGV, SIGTERM};
    for (size_t i = 0; i < RH_COUNT(numbers); i++) {
        hipModule_t module;
        int number = numbers[i];
        REQUIRE(CHECK_HIP(hipModuleLoad(&module, WORK_PATH)));
        FILE *usual = stderr;
        stderr = fopencookie(&number, "w", (cookie_io_functions_t){.write = kill_on_output});
        setvbuf(stderr, NULL, _IOLBF, 0);
        setenv("ROSEHIP_LOG", "ir", 1);
        hipError_t err = poke(module);
        unsetenv("ROSEHIP_LOG");
        fclose(stderr);
        stderr = usual;
        CHECK_ERROR(err, hipErrorSharedObjectInitFailed);
        CHECK_HIP(poke(module));
        CHECK_HIP(hipModuleUnload(module));
    }
}

TEST_CHILD(kill_at_rest)
{
    check_that_a_kernel_runs();
    REQUIRE(find_compiler() && !kill(find_compiler(), SIGKILL));
    wait_for_no_compiler(getpid());
    check_that_a_kernel_runs();
}

TEST(its_death_fails_one_launch_at_most)
{
    CHECK_CONTAINS(cold("kill_at_work"), "cannot compile the kernel poke: the compiler's process was killed");
    CHECK_STR(cold("kill_at_rest"), "");
}

static volatile sig_atomic_t children_ended;

static void count_child(int number)
{
    (void)number;
    children_ended++;
}

static void compile_source(const char *source, hiprtcResult expected)
{
    hiprtcProgram program;
    REQUIRE(!hiprtcCreateProgram(&program, source, "a.hip", 0, NULL, NULL));
    CHECK_EQ(hiprtcCompileProgram(program, 0, NULL), expected);
    hiprtcDestroyProgram(&program);
}

TEST_CHILD(watch_children)
{
    signal(SIGCHLD, count_child);
    check_that_a_kernel_runs();
    compile_source("__global__ void k() {}", HIPRTC_SUCCESS);
    CHECK(wait(NULL) < 0 && errno == ECHILD);
    REQUIRE(find_compiler() && !kill(find_compiler(), SIGKILL));
    wait_for_no_compiler(getpid());
    CHECK_EQ(children_ended, 0);
    signal(SIGCHLD, SIG_IGN);
    check_that_a_kernel_runs();
    compile_source("wrong", HIPRTC_ERROR_COMPILATION);
}

TEST_CHILD(reap_orphans)
{
    prctl(PR_SET_CHILD_SUBREAPER, 1);
    check_that_a_kernel_runs();
    while (wait(NULL) > 0)
        continue;
    check_that_a_kernel_runs();
}

TEST(the_program_has_no_child_to_wait_for)
{
    cold("watch_children");
    cold("reap_orphans");
}

TEST_CHILD(die_and_leave_a_child)
{
    check_that_a_kernel_runs();
    pid_t self = getpid();
    REQUIRE(find_compiler());
    if (fork())
        _exit(0);
    wait_for_no_compiler(self);
    printf("[%d]", test_state.failures);
}

TEST(it_ends_with_the_program)
{
    CHECK_STR(cold("die_and_leave_a_child"), "[0]");
}

TEST_CHILD(reuse_descriptors)
{
    int ends[2];
    char byte;
    REQUIRE(!pipe(ends));
    check_that_a_kernel_runs();
    close(ends[1]);
    CHECK_EQ(read(ends[0], &byte, 1), 0); /* the compiler has no copy of it */
    closefrom(STDERR_FILENO + 1);
    REQUIRE(!pipe2(ends, O_NONBLOCK));
    for (int i = ends[1] + 1; i < 32; i++)
        dup2(ends[1], i);
    check_that_a_kernel_runs();
    CHECK_EQ(read(ends[0], &byte, 1), -1);
    for (int i = ends[1]; i < 32; i++)
        CHECK(fcntl(i, F_GETFD) >= 0);
}

TEST_CHILD(interrupt_the_group)
{
    setpgid(0, 0);
    check_that_a_kernel_runs();
    pid_t compiler = find_compiler();
    signal(SIGINT, count_child);
    kill(0, SIGINT);
    check_that_a_kernel_runs();
    CHECK_EQ(find_compiler(), compiler);
}

TEST(it_shares_no_file_and_no_signal)
{
    cold("reuse_descriptors");
    cold("interrupt_the_group");
}

static void *run_a_kernel(void *unused)
{
    check_that_a_kernel_runs();
    return unused;
}

TEST_CHILD(compile_on_many_threads)
{
    pthread_t threads[18];
    for (size_t i = 0; i < RH_COUNT(threads); i++)
        REQUIRE(!pthread_create(&threads[i], NULL, run_a_kernel, NULL));
    for (size_t i = 0; i < RH_COUNT(threads); i++)
        pthread_join(threads[i], NULL);
}

TEST(threads_compile_at_once)
{
    cold("compile_on_many_threads");
}
