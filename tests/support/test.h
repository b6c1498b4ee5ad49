/* The harness of the C and HIP test programs. One file of a program includes it, and gets main().
 *
 *     TEST(copies_back) { int value = 0; CHECK_HIP(hipMemcpy(&value, ...)); CHECK_EQ(value, 7); }
 *
 * `program` runs its cases in order, `program NAME...` those named, and `program --list` lists them.
 * A check prints its values when it fails, and returns whether it held; the case goes on, unless REQUIRE wraps the
 * check. Any thread may check. tests/CMakeLists.txt says how a file asks for flags and environments. */
#ifndef RH_TESTS_SUPPORT_TEST_H
#define RH_TESTS_SUPPORT_TEST_H

#include <stdarg.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#define TEST(name) TEST_DEFINE(name, false)
/* A case that runs only when named, as test_child() does: for what prints, dies, or needs a fresh process. */
#define TEST_CHILD(name) TEST_DEFINE(name, true)

#define CHECK(condition) test_check(!!(condition), __FILE__, __LINE__, "%s", #condition)
/* Prints a message, formatted as by printf, if the condition fails. */
#define CHECK_THAT(condition, ...) test_check(!!(condition), __FILE__, __LINE__, __VA_ARGS__)
/* Integers, enumerators and pointers; or floating-point numbers, which must be equal or both NaN. */
#define CHECK_EQ(actual, expected) test_equal(TEST_NUMBER(actual), TEST_NUMBER(expected), __FILE__, __LINE__, #actual)
#define CHECK_NEAR(actual, expected, tolerance) test_near(actual, expected, tolerance, __FILE__, __LINE__, #actual)
#define CHECK_STR(actual, expected) test_text(actual, expected, true, __FILE__, __LINE__, #actual)
#define CHECK_CONTAINS(actual, part) test_text(actual, part, false, __FILE__, __LINE__, #actual)
#define CHECK_HIP(call) CHECK_ERROR(call, hipSuccess)
#define CHECK_ERROR(call, expected)                                                                                    \
    __extension__({                                                                                                    \
        hipError_t test_got = (call), test_wanted = (expected);                                                        \
        test_check(test_got == test_wanted, __FILE__, __LINE__, "%s gave %s, not %s", #call,                           \
                   hipGetErrorName(test_got), hipGetErrorName(test_wanted));                                           \
    })
#define CHECK_CUDA(call) CHECK_CUDA_ERROR(call, cudaSuccess)
#define CHECK_CUDA_ERROR(call, expected)                                                                               \
    __extension__({                                                                                                    \
        cudaError_t test_got = (call), test_wanted = (expected);                                                       \
        test_check(test_got == test_wanted, __FILE__, __LINE__, "%s gave %s, not %s", #call,                           \
                   cudaGetErrorName(test_got), cudaGetErrorName(test_wanted));                                         \
    })

/* Returns from the function if a check failed: REQUIRE(CHECK_HIP(hipMalloc(&p, n))). Also takes a plain condition. */
#define REQUIRE(condition)                                                                                             \
    do {                                                                                                               \
        if (!CHECK(condition))                                                                                         \
            return;                                                                                                    \
    } while (0)

/* Ends a case that cannot run here. It shows as skipped, not as passed. */
#define SKIP(reason)                                                                                                   \
    do {                                                                                                               \
        test_state.skipped = (reason);                                                                                 \
        return;                                                                                                        \
    } while (0)

/* For a case that has a fault on purpose, or tests what the checker changes. */
#define SKIP_UNDER_CHECKER(reason)                                                                                     \
    do {                                                                                                               \
        if (getenv("ROSEHIP_CHECK"))                                                                                   \
            SKIP(reason);                                                                                              \
    } while (0)

/* Whether launches may run quick code. */
static inline int test_is_tiered(void)
{
    const char *mode = getenv("ROSEHIP_SPECIALIZE");
    return mode && (!strcmp(mode, "quick") || !strcmp(mode, "1"));
}

/* For a case, or the rest of one, that asserts that an optimisation happened. */
#define SKIP_WITHOUT_PASSES(reason)                                                                                    \
    do {                                                                                                               \
        if (getenv("ROSEHIP_SKIP") || test_is_tiered())                                                                \
            SKIP(reason);                                                                                              \
    } while (0)

enum { TEST_MAX_CASES = 1024, TEST_MAX_REPORTS = 10, TEST_SKIP_STATUS = 77 };

struct test_case {
    const char *name;
    void (*run)(void);
    int order;
    bool child;
};

static struct {
    struct test_case cases[TEST_MAX_CASES];
    int count, failures;
    const char *skipped;
} test_state;

static inline void test_register(const char *name, void (*run)(void), int order, bool child)
{
    if (test_state.count == TEST_MAX_CASES)
        abort();
    struct test_case entry = {name, run, order, child};
    int i = test_state.count++;
    for (; i && test_state.cases[i - 1].order > order; i--) /* C leaves the order of constructors open */
        test_state.cases[i] = test_state.cases[i - 1];
    test_state.cases[i] = entry;
}

#define TEST_DEFINE(name, child)                                                                                       \
    static void test_case_##name(void);                                                                                \
    __attribute__((constructor)) static void test_add_##name(void)                                                     \
    {                                                                                                                  \
        test_register(#name, test_case_##name, __LINE__, child);                                                       \
    }                                                                                                                  \
    static void test_case_##name(void)

__attribute__((format(printf, 4, 5))) static inline bool test_check(bool held, const char *file, int line,
                                                                    const char *format, ...)
{
    if (held || __atomic_fetch_add(&test_state.failures, 1, __ATOMIC_RELAXED) >= TEST_MAX_REPORTS)
        return held;
    va_list arguments;
    va_start(arguments, format);
    fprintf(stderr, "%s:%d: failed: ", file, line);
    vfprintf(stderr, format, arguments);
    fputc('\n', stderr);
    va_end(arguments);
    return false;
}

/* Holds every 64-bit integer and every double exactly. */
typedef long double test_number;

static inline test_number test_from_address(const volatile void *address)
{
    return (test_number)(size_t)address;
}

static inline test_number test_from_number(test_number value)
{
    return value;
}

#ifdef __cplusplus
template <typename T> static inline test_number test_convert(T value)
{
    return (test_number)value;
}
template <typename T> static inline test_number test_convert(T *value)
{
    return (test_number)(size_t)value;
}
static inline test_number test_convert(decltype(nullptr))
{
    return 0;
}
#define TEST_NUMBER(value) test_convert(value)
#else
#define TEST_POINTER_CLASS __builtin_classify_type((void *)0)
#define TEST_NUMBER(value)                                                                                             \
    __extension__({                                                                                                    \
        __auto_type test_value = 1 ? (value) : 0;                                                                      \
        __builtin_choose_expr(__builtin_classify_type(test_value) == TEST_POINTER_CLASS, test_from_address,            \
                              test_from_number)(test_value);                                                           \
    })
#endif

static inline bool test_equal(test_number actual, test_number expected, const char *file, int line, const char *text)
{
    bool held = actual == expected || (__builtin_isnan(actual) && __builtin_isnan(expected));
    return test_check(held, file, line, "%s is %.20Lg, not %.20Lg", text, actual, expected);
}

static inline bool test_near(double actual, double expected, double tolerance, const char *file, int line,
                             const char *text)
{
    bool held = actual == expected || __builtin_fabs(actual - expected) <= tolerance;
    return test_check(held, file, line, "%s is %.17g, not within %g of %.17g", text, actual, tolerance, expected);
}

static inline bool test_text(const char *actual, const char *expected, bool whole, const char *file, int line,
                             const char *text)
{
    bool held = actual && (whole ? !strcmp(actual, expected) : strstr(actual, expected) != NULL);
    return test_check(held, file, line, "%s is \"%s\", %s \"%s\"", text, actual ? actual : "(null)",
                      whole ? "not" : "which lacks", expected);
}

/* Whether this run is the one on an NVIDIA GPU. */
static inline bool test_on_nvidia(void)
{
    const char *device = getenv("ROSEHIP_DEVICE");
    return device && !strcmp(device, "nvidia");
}

static inline bool test_on_amd(void)
{
    const char *device = getenv("ROSEHIP_DEVICE");
    return device && !strcmp(device, "amd");
}

static inline bool test_on_gpu(void)
{
    return test_on_nvidia() || test_on_amd();
}

/* Whether TEST_SMALL=1 asks for less work, as an emulated device needs. */
static inline bool test_is_small(void)
{
    const char *small = getenv("TEST_SMALL");
    return small && !strcmp(small, "1");
}

/* A size or a count, and the one that takes its place then. */
#define TEST_SIZE(usual, small) (test_is_small() ? (small) : (usual))

/* Runs a case in a new process, with one more variable ("NAME=value") unless that is NULL. Fills `output` with the
 * start of what it printed on both streams. Returns its exit status, or 128 plus the signal that ended it. */
static inline int test_child(const char *name, const char *variable, char *output, size_t capacity)
{
    int ends[2], status = 0;
    fflush(NULL);
    pid_t child = pipe(ends) ? -1 : fork();
    if (child < 0)
        abort();
    if (!child) {
        dup2(ends[1], STDOUT_FILENO);
        dup2(ends[1], STDERR_FILENO);
        if (variable)
            putenv((char *)variable);
        execl("/proc/self/exe", "test", "--quiet", name, (char *)NULL);
        _exit(127);
    }
    close(ends[1]);
    char chunk[4096];
    size_t size = 0;
    for (ssize_t count; (count = read(ends[0], chunk, sizeof chunk)) > 0;)
        for (ssize_t i = 0; i < count && size + 1 < capacity; i++)
            output[size++] = chunk[i];
    output[size] = 0;
    close(ends[0]);
    waitpid(child, &status, 0);
    return WIFSIGNALED(status) ? 128 + WTERMSIG(status) : WEXITSTATUS(status);
}

struct test_totals {
    int passed, failed, skipped;
};

static inline void test_run(const struct test_case *entry, bool quiet, struct test_totals *totals)
{
    test_state.failures = 0;
    test_state.skipped = NULL;
    if (!quiet) { /* first, so that a crash or a hang has a name */
        printf("%s ... ", entry->name);
        fflush(stdout);
    }
    entry->run();
    ++*(test_state.failures ? &totals->failed : test_state.skipped ? &totals->skipped : &totals->passed);
    if (test_state.failures)
        printf("%s FAILED %d checks\n", entry->name, test_state.failures);
    else if (test_state.skipped)
        printf("skipped: %s\n", test_state.skipped);
    else if (!quiet)
        puts("ok");
}

static inline const struct test_case *test_find(const char *name)
{
    for (int i = 0; i < test_state.count; i++)
        if (!strcmp(test_state.cases[i].name, name))
            return &test_state.cases[i];
    fprintf(stderr, "there is no case named %s\n", name);
    exit(2);
}

int main(int argc, char **argv) // NOLINT(bugprone-exception-escape): a case that throws should end the program
{
    struct test_totals totals = {0, 0, 0};
    bool quiet = argc > 1 && !strcmp(argv[1], "--quiet");
    if (argc > 1 && !strcmp(argv[1], "--list")) {
        for (int i = 0; i < test_state.count; i++)
            puts(test_state.cases[i].name);
        return 0;
    }
    for (int i = 1 + quiet; i < argc; i++)
        test_run(test_find(argv[i]), quiet, &totals);
    for (int i = 0; argc == 1 + quiet && i < test_state.count; i++)
        if (!test_state.cases[i].child)
            test_run(&test_state.cases[i], quiet, &totals);
    if (!quiet)
        printf("%d passed, %d failed, %d skipped\n", totals.passed, totals.failed, totals.skipped);
    return totals.failed ? 1 : totals.passed ? 0 : TEST_SKIP_STATUS;
}

#endif
