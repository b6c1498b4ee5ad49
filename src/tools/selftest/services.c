/* Checks of what a kernel asks of the host, and of kernels that fail. */
#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "abi/library.h"
#include "tools/selftest/selftest.h"
#include "util/file.h"

enum { BLOCKS = 2, THREADS = 40, COUNT = BLOCKS * THREADS, CULPRIT = 45 };

/* Runs a kernel of one argument, whose end must give that code, and returns what was written to a standard stream. */
static const char *output_of(FILE *stream, const char *name, void *argument, hipError_t wanted)
{
    struct rh_buffer text = {0};
    int file = memfd_create("output", 0), saved = dup(fileno(stream));
    hipFunction_t function = kernel(name);
    if (file < 0 || saved < 0 || dup2(file, fileno(stream)) < 0)
        fail("cannot catch the output: %s", strerror(errno));
    hipError_t err = hipModuleLaunchKernel(function, BLOCKS, 1, 1, THREADS, 1, 1, 0, NULL, &argument, NULL);
    err = err ? err : hipDeviceSynchronize();
    fflush(stream);
    dup2(saved, fileno(stream));
    if (lseek(file, 0, SEEK_SET) < 0 || !rh_file_read_descriptor(file, SIZE_MAX, &text))
        fail("cannot read the output: %s", strerror(errno));
    const char *output = text.bytes ? text.bytes : "";
    if (err != wanted)
        fail("kernel %s ended with %s, not %s\n%s", name, hipGetErrorName(err), hipGetErrorName(wanted), output);
    return output;
}

void check_printf(void)
{
    step("a line from each thread");
    const char *text = sent("hip", sizeof "hip"), *output = output_of(stdout, "print", &text, hipSuccess);
    size_t length = 0;
    for (unsigned i = 0; i < COUNT; i++) {
        char line[64];
        length += 1 + snprintf(line, sizeof line, "<%u hip %.2f -5000000000>", i, i / 4.0);
        if (!strstr(output, line))
            fail("%s is missing from the output, which starts \"%.60s\"", line, output);
    }
    expect("the length of the output of threads below", COUNT, strlen(output), length);
}

void check_heap(void)
{
    unsigned **pieces = on_device(COUNT * sizeof(void *)), *out = on_device(COUNT * sizeof *out), wanted[COUNT];
    for (unsigned i = 0; i < COUNT; i++)
        wanted[i] = (1 + i % 9) * (i + 1);
    for (int round = 0; round < 2; round++) {
        step("malloc");
        RUN("allocate", BLOCKS, THREADS, &pieces);
        step("free in another kernel");
        RUN("release", BLOCKS, THREADS, &out, &pieces);
        expect_words(out, wanted, COUNT);
    }
}

void check_assert(void)
{
    step("an assertion that holds");
    RUN("insist", BLOCKS, THREADS, &(unsigned){COUNT});
    step("an assertion that fails");
    const char *output = output_of(stderr, "insist", &(unsigned){CULPRIT}, hipErrorAssert);
    if (!strstr(output, "block: [1,0,0], thread: [5,0,0]") || !strstr(output, "thread() != culprit"))
        fail("the message does not name the thread and the condition: \"%s\"", output);
}

void check_trap(void)
{
    step("a trap that is not reached");
    RUN("trap", BLOCKS, THREADS, &(unsigned){COUNT});
    step("a trap");
    output_of(stderr, "trap", &(unsigned){CULPRIT}, hipErrorLaunchFailure);
}

void check_reset(void)
{
    struct rh_stream_facts facts;
    TRY(__rosehip_library_interface()->look_at(NULL, &facts));
    if (facts.target == RH_TARGET_NVIDIA)
        skip("a fault is final on NVIDIA GPUs");
    check_trap();
    step("hipDeviceReset");
    TRY(hipDeviceReset());
    step("a kernel after the reset");
    unsigned *given = noise(MIXED), *out = on_device(MIXED_SIZE);
    mix(NULL, out, sent(given, MIXED_SIZE), 1);
    expect_words(out, mixed(given, 1), MIXED);
}
