#include "run.h"

#include <inttypes.h>
#include <limits.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include "launch.h"

enum { SECONDS_FOR_HIPCC = 600 };

/* Shared with the process that runs the kernels. */
struct progress {
    bool loaded;
    int current;
    struct verdict verdicts[];
};

static _Noreturn void give_up(const char *what, const char *subject)
{
    fprintf(stderr, "fuzz: %s %s\n", what, subject);
    exit(2);
}

/* Files are found from the executable, so that a copy of the build tree works anywhere. */
static void locate(const char *relative, char path[PATH_MAX])
{
    char self[PATH_MAX];
    if (!realpath("/proc/self/exe", self))
        give_up("cannot find", "its own executable");
    *strrchr(self, '/') = '\0';
    if (snprintf(path, PATH_MAX, "%s/%s", self, relative) >= PATH_MAX)
        give_up("too long a path:", self);
}

void *map_shared(size_t size)
{
    void *memory = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (memory == MAP_FAILED)
        give_up("cannot map", "memory");
    return memory;
}

pid_t start_child(void)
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
    char prelude[PATH_MAX];
    locate("device/prelude.h", prelude);
    FILE *file = fopen(path, "w");
    if (!file)
        give_up("cannot write", path);
    fprintf(file, "#include \"%s\"\n\n", prelude);
    for (int k = 0; k < count; k++)
        program_print(&programs[k], file);
    if (fclose(file))
        give_up("cannot write", path);
}

static const char *ending_of(const struct program *program)
{
    return program_has(program, CUDA) ? "cu" : "hip";
}

void report_failure(const struct program *program, const char *suffix, const struct verdict *verdict)
{
    char path[100];
    snprintf(path, sizeof path, "%.48s%s.%s", program->name, suffix, ending_of(program));
    write_source(path, program, 1);
    printf("seed %" PRIu64 " FAILED: %s (%s;", program->seed, verdict->reason, path);
    for (int k = 0; k < FEATURE_COUNT; k++)
        if (program_has(program, k))
            printf(" %s", feature_name(k));
    puts(")");
}

static void silence(void)
{
    if (!freopen("/dev/null", "w", stderr))
        _exit(1);
}

static bool compile(const struct program *programs, int count, const char *object, bool quiet)
{
    char source[40], ours[PATH_MAX];
    bool is_cuda = program_has(programs, CUDA);
    const char *hipcc = getenv(is_cuda ? "FUZZ_NVCC" : "FUZZ_HIPCC");
    locate(is_cuda ? FUZZ_TO_NVCC : FUZZ_TO_HIPCC, ours);
    hipcc = hipcc ? hipcc : ours;
    if (access(hipcc, X_OK))
        give_up("cannot run", hipcc);
    snprintf(source, sizeof source, "fuzz-batch-%d.%s", (int)getpid(), ending_of(programs));
    write_source(source, programs, count);
    pid_t child = start_child();
    if (child == 0) {
        if (quiet)
            silence();
        alarm(SECONDS_FOR_HIPCC);
        execl(hipcc, hipcc, is_cuda ? "-cubin" : "--genco", "-std=c++17", "-O3", "-w", source, "-o", object,
              (char *)NULL);
        _exit(127);
    }
    bool compiled = wait_for(child) == 0;
    unlink(source);
    return compiled;
}

static int seconds_for(const struct program *program, int usual)
{
    if (program_has(program, MANY_BRANCHES))
        return 20 * usual;
    bool large = program->features & (1 << BROAD | 1 << LONG_HELPERS | 1 << LONG_KERNELS | 1 << LARGE_LOCALS);
    return large ? 4 * usual : usual;
}

/* Without a cache, since a variant that is found there is taken at once and the earlier ones would go untested. */
static _Noreturn void run_rest(const char *object, const struct program *programs, int count, struct patience patience,
                               struct progress *progress)
{
    hipModule_t module;
    if (patience.quiet)
        silence();
    setenv("ROSEHIP_CACHE_DIR", "/dev/null", 1);
    setenv("ROSEHIP_SPECIALIZE", "wait", 0); /* or these short launches would only ever run quick code */
    check(hipModuleLoad(&module, object), "loading", &progress->verdicts[progress->current]);
    progress->loaded = true;
    for (; progress->current < count; progress->current++) {
        const struct program *program = &programs[progress->current];
        launch_program(program, module, seconds_for(program, patience.seconds), &progress->verdicts[progress->current]);
    }
    _exit(0);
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

static void run_compiled(const char *object, const struct program *programs, int count, struct patience patience,
                         struct verdict *verdicts)
{
    size_t size = sizeof(struct progress) + count * sizeof(struct verdict);
    struct progress *progress = map_shared(size);
    while (progress->current < count) {
        pid_t child = start_child();
        if (child == 0)
            run_rest(object, programs, count, patience, progress);
        int status = wait_for(child);
        if (progress->current < count)
            blame_current(progress, status);
    }
    memcpy(verdicts, progress->verdicts, count * sizeof *verdicts);
    munmap(progress, size);
}

void run_programs(const struct program *programs, int count, struct patience patience, struct verdict *verdicts)
{
    char object[40];
    snprintf(object, sizeof object, "fuzz-batch-%d.co", (int)getpid());
    if (compile(programs, count, object, patience.quiet || count > 1)) {
        run_compiled(object, programs, count, patience, verdicts);
    } else if (count > 1) {
        run_programs(programs, count / 2, patience, verdicts);
        run_programs(programs + count / 2, count - count / 2, patience, verdicts + count / 2);
    } else if (compile(programs, 0, object, false)) {
        *verdicts = (struct verdict){.failed = true, .reason = "hipcc failed"};
    } else {
        give_up("cannot compile", "the prelude");
    }
    unlink(object);
}
