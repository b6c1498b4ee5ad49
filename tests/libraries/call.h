/* Calls a function by its name, so that a table can cover all its types and forms, and reports what it gets wrong. */
#ifndef RH_TESTS_LIBRARIES_CALL_H
#define RH_TESTS_LIBRARIES_CALL_H

#include <dlfcn.h>

#include "array.h"

/* Compiling a kernel takes longer than all these calls, so each is compiled only once. */
__attribute__((constructor)) static void keep_to_general_kernels(void)
{
    setenv("ROSEHIP_SPECIALIZE", "0", false);
}

enum form { LONE, LISTED, STRIDED };

static struct {
    char name[64], details[160];
    uintptr_t words[32];
    int count;
} call;

#define NAME_CALL(...) (call.count = 0, snprintf(call.name, sizeof call.name, __VA_ARGS__))
#define DESCRIBE_CALL(...) snprintf(call.details, sizeof call.details, __VA_ARGS__)
#define ADD(word) (call.words[call.count++] = (uintptr_t)(word))

static inline const char *ending_of(enum form form, bool is_hip)
{
    static const char *const endings[][2] = {{"", ""}, {"_batched", "Batched"}, {"_strided_batched", "StridedBatched"}};
    return endings[form][is_hip];
}

/* Unlike a check, this is never silenced by the failures of other functions. */
static inline void report(const char *what, double value)
{
    static char last[sizeof call.name];
    if (strcmp(last, call.name) != 0)
        fprintf(stderr, "%s (%s): %s %g\n", call.name, call.details, what, value);
    memcpy(last, call.name, sizeof last);
    test_state.failures++;
}

static inline void expect(const char *what, struct matrix actual, struct matrix expected, double tolerance)
{
    char text[64];
    double error = distance(actual, expected);
    snprintf(text, sizeof text, "%s is off by", what);
    if (error > tolerance)
        report(text, error);
}

/* The device must hold what the host does, gaps included. */
static inline void expect_array(const char *what, struct array array)
{
    if (array.type)
        expect(what, whole(fetched(array)), whole(array), tolerance_of(array.type));
}

static inline bool succeeded(int status)
{
    hipError_t later = hipDeviceSynchronize();
    if (status || later)
        report(status ? "returned" : "left the error", status ? status : (int)later);
    if (later) /* a fault spoils the device for all that follows */
        exit(1);
    return !status;
}

/* An integer or a pointer takes one word on x86-64 and AArch64, and a function ignores words that it does not have. */
static inline int status_of_call(void)
{
#define EIGHT(x) x, x, x, x, x, x, x, x
#define FROM(i) w[i], w[i + 1], w[i + 2], w[i + 3], w[i + 4], w[i + 5], w[i + 6], w[i + 7]
    typedef int function(EIGHT(uintptr_t), EIGHT(uintptr_t), EIGHT(uintptr_t), EIGHT(uintptr_t));
    function *found = (function *)dlsym(RTLD_DEFAULT, call.name);
    const uintptr_t *w = call.words;
    return found ? found(FROM(0), FROM(8), FROM(16), FROM(24)) : -1;
}

static inline bool make_call(void)
{
    return succeeded(status_of_call());
}

#endif
