#include "run.h"

#include <hip/hip_runtime_api.h>
#include <inttypes.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include "../support/idle.h"

enum {
    STEADY_LAUNCHES = 10, /* for the runtime to specialise a kernel on its arguments */
    SECONDS_FOR_A_KERNEL = 120,
    GUARD = 256, /* bytes on each side of an array, which must keep their pattern */
    GUARD_BYTE = 0xa5,
};

/* Shared with the process that runs the kernels. */
struct progress {
    bool loaded;
    int current;
    struct verdict verdicts[];
};

struct buffer {
    size_t size; /* with the guards */
    uint8_t *initial, *expected, *got, *device;
};

static _Noreturn void give_up(const char *what, const char *subject)
{
    fprintf(stderr, "fuzz: %s %s\n", what, subject);
    exit(2);
}

/* An error may spoil the device for later kernels, so it ends this process and the next kernel gets a new one. */
static void check(hipError_t error, const char *step, struct verdict *verdict)
{
    if (error == hipSuccess)
        return;
    snprintf(verdict->reason, sizeof verdict->reason, "%s gave %s", step, hipGetErrorName(error));
    _exit(1);
}

static uint8_t *pack(const struct array *array, const uint64_t *values, size_t size)
{
    uint8_t *bytes = malloc(size);
    if (!bytes)
        abort();
    memset(bytes, GUARD_BYTE, size);
    for (int k = 0; k < array->size; k++)
        value_write(array->type, values[k], bytes + GUARD + k * type_size(array->type));
    return bytes;
}

static void prepare_buffers(const struct program *program, int warp_size, struct buffer *buffers)
{
    static uint64_t values[SHARED][INPUT_SIZE];
    uint64_t *arrays[SHARED];
    for (int k = 0; k < SHARED; k++) {
        const struct array *array = &program->arrays[k];
        for (int index = 0; index < array->size; index++)
            values[k][index] = program_initial(program, k, index);
        arrays[k] = values[k];
        buffers[k].size = array->size * type_size(array->type) + 2 * GUARD;
        buffers[k].initial = pack(array, values[k], buffers[k].size);
        buffers[k].got = pack(array, values[k], buffers[k].size);
    }
    program_evaluate(program, warp_size, arrays);
    for (int k = 0; k < SHARED; k++)
        buffers[k].expected = pack(&program->arrays[k], values[k], buffers[k].size);
}

static void compare(const struct program *program, int array, const struct buffer *buffer, int launch,
                    struct verdict *verdict)
{
    enum type type = program->arrays[array].type;
    long first = 0, wrong = 0, step = (long)type_size(type);
    for (long at = 0; at < (long)buffer->size; at += step)
        if (value_read(type, buffer->got + at) != value_read(type, buffer->expected + at) && wrong++ == 0)
            first = at;
    if (wrong == 0 || verdict->failed)
        return;
    verdict->failed = true;
    snprintf(verdict->reason, sizeof verdict->reason,
             "%s[%ld] is %#" PRIx64 ", not %#" PRIx64 "; %ld differ in launch %d", program_array_name(array),
             (first - GUARD) / step, value_read(type, buffer->got + first), value_read(type, buffer->expected + first),
             wrong, launch + 1);
}

static void launch_once(const struct program *program, hipFunction_t kernel, const struct buffer *buffers,
                        struct verdict *verdict)
{
    static const enum type types[ARGUMENT_COUNT] = {I32, U32, I64, F32};
    uint64_t arguments[ARGUMENT_COUNT + SHARED];
    void *addresses[ARGUMENT_COUNT + SHARED];
    for (int k = 0; k < ARGUMENT_COUNT + SHARED; k++)
        addresses[k] = &arguments[k];
    for (int k = 0; k < ARGUMENT_COUNT; k++)
        value_write(types[k], program->arguments[k], &arguments[k]);
    for (int k = 0; k < SHARED; k++) {
        check(hipMemcpy(buffers[k].device, buffers[k].initial, buffers[k].size, hipMemcpyHostToDevice), "a copy",
              verdict);
        arguments[ARGUMENT_COUNT + k] = (uintptr_t)(buffers[k].device + GUARD);
    }
    const struct array *dynamic = &program->arrays[DYNAMIC_SHARED];
    check(hipModuleLaunchKernel(kernel, program->grid[0], program->grid[1], 1 + program->idle_layers, program->block[0],
                                program->block[1], program->block[2], dynamic->size * type_size(dynamic->type), NULL,
                                addresses, NULL),
          "the launch", verdict);
    check(hipDeviceSynchronize(), "the kernel", verdict);
    for (int k = 0; k < SHARED; k++)
        check(hipMemcpy(buffers[k].got, buffers[k].device, buffers[k].size, hipMemcpyDeviceToHost), "a copy", verdict);
}

static void run_program(const struct program *program, hipModule_t module, struct verdict *verdict)
{
    struct buffer buffers[SHARED];
    hipFunction_t kernel;
    int warp_size;
    check(hipDeviceGetAttribute(&warp_size, hipDeviceAttributeWarpSize, 0), "asking the warp size", verdict);
    prepare_buffers(program, warp_size, buffers);
    alarm(SECONDS_FOR_A_KERNEL);
    check(hipModuleGetFunction(&kernel, module, program->name), "finding the kernel", verdict);
    for (int k = 0; k < SHARED; k++)
        check(hipMalloc((void **)&buffers[k].device, buffers[k].size), "an allocation", verdict);
    for (int launch = 0; launch < (program->idle_layers > 0 ? STEADY_LAUNCHES : 1) && !verdict->failed; launch++) {
        launch_once(program, kernel, buffers, verdict);
        for (int k = 0; k < SHARED; k++)
            compare(program, k, &buffers[k], launch, verdict);
        if (program->idle_layers > 0)
            wait_until_idle(SECONDS_FOR_A_KERNEL);
    }
    for (int k = 0; k < SHARED; k++) {
        check(hipFree(buffers[k].device), "freeing", verdict);
        free(buffers[k].initial);
        free(buffers[k].expected);
        free(buffers[k].got);
    }
    alarm(0);
}

static _Noreturn void run_rest(const char *object, const struct program *programs, int count, struct progress *progress)
{
    hipModule_t module;
    check(hipModuleLoad(&module, object), "loading", &progress->verdicts[progress->current]);
    progress->loaded = true;
    for (; progress->current < count; progress->current++)
        run_program(&programs[progress->current], module, &progress->verdicts[progress->current]);
    _exit(0);
}

static pid_t start_child(void)
{
    fflush(NULL);
    pid_t child = fork();
    if (child < 0)
        give_up("cannot start", "a process");
    return child;
}

static int wait_for(pid_t child)
{
    int status;
    return waitpid(child, &status, 0) == child ? status : -1;
}

void write_source(const char *path, const struct program *programs, int count)
{
    FILE *file = fopen(path, "w");
    if (!file)
        give_up("cannot write", path);
    fputs("#include \"" FUZZ_PRELUDE "\"\n\n", file);
    for (int k = 0; k < count; k++)
        program_print(&programs[k], file);
    if (fclose(file))
        give_up("cannot write", path);
}

static void compile(const char *source, const char *object)
{
    pid_t child = start_child();
    if (child == 0) {
        execl(FUZZ_HIPCC, FUZZ_HIPCC, "--genco", "-std=c++17", "-O3", "-w", source, "-o", object, (char *)NULL);
        _exit(127);
    }
    if (wait_for(child) != 0)
        give_up(FUZZ_HIPCC " failed on", source);
}

static void blame_current(struct progress *progress, int status)
{
    struct verdict *verdict = &progress->verdicts[progress->current++];
    verdict->failed = true;
    if (WIFSIGNALED(status))
        snprintf(verdict->reason, sizeof verdict->reason, "%s",
                 WTERMSIG(status) == SIGALRM ? "it never ended" : strsignal(WTERMSIG(status)));
    else if (!verdict->reason[0])
        snprintf(verdict->reason, sizeof verdict->reason, "the process exited with %d", WEXITSTATUS(status));
    if (!progress->loaded)
        give_up("cannot run any kernel:", verdict->reason);
}

void run_programs(const struct program *programs, int count, bool quiet, struct verdict *verdicts)
{
    char source[40], object[40];
    snprintf(source, sizeof source, "fuzz-batch-%d.hip", (int)getpid());
    snprintf(object, sizeof object, "fuzz-batch-%d.co", (int)getpid());
    write_source(source, programs, count);
    compile(source, object);

    size_t size = sizeof(struct progress) + count * sizeof(struct verdict);
    struct progress *progress = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (progress == MAP_FAILED)
        give_up("cannot map", "memory");
    while (progress->current < count) {
        pid_t child = start_child();
        if (child == 0 && quiet && !freopen("/dev/null", "w", stderr))
            _exit(1);
        if (child == 0)
            run_rest(object, programs, count, progress);
        int status = wait_for(child);
        if (progress->current < count)
            blame_current(progress, status);
    }
    memcpy(verdicts, progress->verdicts, count * sizeof *verdicts);
    munmap(progress, size);
    unlink(source);
    unlink(object);
}
