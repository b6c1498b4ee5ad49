/* Compares results, and ends a check that fails or cannot run. */
#include <inttypes.h>
#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <unistd.h>

#include "tools/selftest/protocol.h"
#include "tools/selftest/selftest.h"

/* A check may point the standard streams at a file. */
static int report = STDOUT_FILENO;

__attribute__((constructor)) static void keep_report(void)
{
    report = dup(STDOUT_FILENO);
}

static void say(const char *start, const char *format, va_list arguments)
{
    char text[512];
    vsnprintf(text, sizeof text, format, arguments);
    dprintf(report, "%s%s\n", start, text);
}

void step(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    say(RH_SELFTEST_STEP, format, arguments);
    va_end(arguments);
}

/* An orderly exit would wait for kernels that may never end. */
void fail(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    say("", format, arguments);
    va_end(arguments);
    _exit(RH_SELFTEST_FAILED);
}

void skip(const char *reason)
{
    dprintf(report, "%s\n", reason);
    _exit(RH_SELFTEST_SKIPPED);
}

void expect_error(const char *call, hipError_t got, hipError_t wanted)
{
    if (got != wanted)
        fail("%s gave %s, not %s", call, hipGetErrorName(got), hipGetErrorName(wanted));
}

void expect(const char *what, size_t index, uint64_t got, uint64_t wanted)
{
    if (got != wanted)
        fail("%s %zu is %#" PRIx64 ", not %#" PRIx64, what, index, got, wanted);
}

void expect_near(const char *what, size_t index, double got, double wanted, double tolerance)
{
    if (got != wanted && !(fabs(got - wanted) <= tolerance))
        fail("%s %zu is %.17g, not %.17g", what, index, got, wanted);
}

void expect_words(const unsigned *got, const unsigned *wanted, size_t count)
{
    got = fetched(got, count * sizeof *got);
    for (size_t i = 0; i < count; i++)
        expect("word", i, got[i], wanted[i]);
}

void expect_bytes(const void *got, const void *wanted, size_t size)
{
    const unsigned char *bytes = fetched(got, size);
    for (size_t i = 0; i < size; i++)
        expect("byte", i, bytes[i], ((const unsigned char *)wanted)[i]);
}
