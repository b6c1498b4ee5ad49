/* What the checks share. Each has a process to itself, which its first failure ends, so none gives anything back. */
#ifndef RH_TOOLS_SELFTEST_SELFTEST_H
#define RH_TOOLS_SELFTEST_SELFTEST_H

#include <hip/hip_runtime_api.h>
#include <stdbool.h>
#include <stdint.h>

#include "tools/selftest/shared.h"
#include "util/macros.h"

#define RH_CHECK(name, ...) void check_##name(void);
#include "tools/selftest/checks.def"
#undef RH_CHECK

/* verdict.c */
void step(const char *format, ...) RH_PRINTF(1, 2);
_Noreturn void fail(const char *format, ...) RH_PRINTF(1, 2);
_Noreturn void skip(const char *reason);
void expect_error(const char *call, hipError_t got, hipError_t wanted);
void expect(const char *what, size_t index, uint64_t got, uint64_t wanted);
void expect_near(const char *what, size_t index, double got, double wanted, double tolerance);
/* `got` may be in any memory. */
void expect_words(const unsigned *got, const unsigned *wanted, size_t count);
void expect_bytes(const void *got, const void *wanted, size_t size);

#define EXPECT_ERROR(call, wanted) expect_error(#call, call, wanted)
#define TRY(call) expect_error(#call, call, hipSuccess)

/* device.c. Kernels come from the code object in that file, and run on the current device. */
void use_code_object(const char *path);
hipModule_t module(void);
hipFunction_t kernel(const char *name);
int attribute(hipDeviceAttribute_t which);
void launch(const char *name, dim3 grid, dim3 block, unsigned shared, hipStream_t stream, void **arguments);

/* Both take the addresses of the kernel's arguments. The second waits for it. */
#define LAUNCH(name, blocks, threads, stream, ...)                                                                     \
    launch(name, (dim3){blocks, 1, 1}, (dim3){threads, 1, 1}, 0, stream, (void *[]){__VA_ARGS__})
#define RUN(name, blocks, threads, ...) (LAUNCH(name, blocks, threads, NULL, __VA_ARGS__), TRY(hipDeviceSynchronize()))

/* The first three give zeros. */
void *on_host(size_t size);
void *on_device(size_t size);
void *pinned(size_t size);
void *sent(const void *bytes, size_t size);
void *fetched(const void *bytes, size_t size);
/* Words that look random, and differ from call to call. */
unsigned *noise(size_t count);
hipStream_t new_stream(void);

/* The kernel `mix`, on so many words, and the same on the host. */
enum { MIXED = 1500, MIXED_SIZE = MIXED * sizeof(unsigned) };
void mix(hipStream_t stream, unsigned *out, const unsigned *in, unsigned salt);
unsigned *mixed(const unsigned *in, unsigned salt);

#endif
