/* Checks of atomics, and of whether a write is seen. They read memory before it changes, so that a cache has old data.
 */
#include <sched.h>
#include <string.h>
#include <sys/mman.h>

#include "tools/selftest/selftest.h"

enum { THREADS = 96, ROUNDS = 4 };

/* The counters are zero. */
static void try_atomics(const char *name, unsigned blocks, struct counters *counters)
{
    RUN(name, blocks, THREADS, &counters);
    const struct counters *got = fetched(counters, sizeof *counters);
    unsigned count = blocks * THREADS, sum = count * (count - 1) / 2;
    expect("atomicAdd of threads below", count, got->sum, sum);
    expect("atomicOr of threads below", count, got->bits, (1u << 29) - 1);
    expect("atomicInc of threads below", count, got->wrapped, count % (WRAP + 1));
    expect("atomicExch of threads below", count, got->exchanged + got->displaced, sum);
    expect("atomicMin of threads below", count, got->least, 6 - (int64_t)count);
    expect("atomicMax of threads below", count, got->most, count - 6);
    expect("atomicCAS of threads below", count, got->swapped, (uint64_t)count / 16 * 3);
    expect("the 64-bit atomicAdd of threads below", count, got->wide, (uint64_t)sum << 28);
    expect_near("the double atomicAdd of threads below", count, got->real, sum / 4.0, 0);
    expect_near("the float atomicAdd of threads below", count, got->single, count / 2.0, 0);
}

void check_atomics(void)
{
    step("device memory");
    try_atomics("count_globally", 9, on_device(sizeof(struct counters)));
    step("shared memory");
    try_atomics("count_in_block", 1, on_device(sizeof(struct counters)));
}

/* The host reads and writes the memory itself. Kernels may know it by another address. */
static void take_turns(unsigned *words, unsigned *for_kernels)
{
    for (unsigned round = 0; round < ROUNDS; round++) {
        const unsigned *wanted = mixed(memcpy(words, noise(MIXED), MIXED_SIZE), round);
        mix(NULL, for_kernels + MIXED, for_kernels, round);
        TRY(hipStreamSynchronize(NULL));
        for (size_t i = 0; i < MIXED; i++)
            expect("word", i, words[MIXED + i], wanted[i]);
    }
}

void check_pinned(void)
{
    step("atomics on pinned memory");
    try_atomics("count_globally", 3, pinned(sizeof(struct counters)));

    step("registered memory");
    size_t size = 2 * (size_t)MIXED_SIZE;
    void *own = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0), *for_kernels;
    if (own == MAP_FAILED)
        fail("the host has no memory left");
    TRY(hipHostRegister(own, size, hipHostRegisterMapped));
    TRY(hipHostGetDevicePointer(&for_kernels, own, 0));
    take_turns(own, for_kernels);
    step("atomics on registered memory");
    memset(own, 0, size);
    try_atomics("count_globally", 3, for_kernels);
    TRY(hipHostUnregister(own));
}

void check_managed(void)
{
    void *memory;
    if (!attribute(hipDeviceAttributeManagedMemory))
        skip("the device has no managed memory");
    step("reads and writes");
    TRY(hipMallocManaged(&memory, 2 * (size_t)MIXED_SIZE, hipMemAttachGlobal));
    take_turns(memory, memory);
    step("atomics");
    try_atomics("count_globally", 3, memset(memory, 0, sizeof(struct counters)));
    TRY(hipFree(memory));
}

void check_visibility(void)
{
    step("the host and kernels, in pinned memory");
    unsigned *staged = pinned(2 * (size_t)MIXED_SIZE), *a = on_device(MIXED_SIZE), *b = on_device(MIXED_SIZE);
    take_turns(staged, staged);

    hipStream_t stream = new_stream();
    for (unsigned round = 0; round < 3 * ROUNDS; round++) {
        static const char *const sources[] = {"a copy from pinned memory", "a copy from pageable memory", "a fill"};
        step("%s, then kernels and copies in turn", sources[round % 3]);
        unsigned *given = memcpy(staged, noise(MIXED), MIXED_SIZE);
        if (round % 3 == 2)
            TRY(hipMemsetAsync(a, (int)round, MIXED_SIZE, stream));
        else
            TRY(hipMemcpyAsync(a, round % 3 ? fetched(given, MIXED_SIZE) : given, MIXED_SIZE, hipMemcpyHostToDevice,
                               stream));
        mix(stream, b, a, 1);
        mix(stream, a, b, 2);
        TRY(hipMemcpyAsync(b, a, MIXED_SIZE, hipMemcpyDeviceToDevice, stream));
        mix(stream, a, b, 3);
        TRY(hipMemcpyAsync(staged + MIXED, a, MIXED_SIZE, hipMemcpyDeviceToHost, stream));
        TRY(hipStreamSynchronize(stream));
        if (round % 3 == 2)
            memset(given, (int)round, MIXED_SIZE);
        expect_words(staged + MIXED, mixed(mixed(mixed(given, 1), 2), 3), MIXED);
    }
}

void check_dialogue(void)
{
    step("questions and answers in pinned memory");
    unsigned *words = pinned(4 * sizeof *words), *questions = noise(ROUNDS + 1);
    hipStream_t stream = new_stream();
    LAUNCH("answer", 1, 1, stream, &words, &(unsigned){ROUNDS});
    for (unsigned round = 1; round <= ROUNDS; round++) {
        words[2] = questions[round];
        __atomic_store_n(&words[0], round, __ATOMIC_RELEASE);
        while (__atomic_load_n(&words[1], __ATOMIC_ACQUIRE) != round)
            sched_yield();
        expect("answer", round, words[3], (unsigned)(questions[round] * 3));
    }
    TRY(hipStreamSynchronize(stream));
}

void check_blocks(void)
{
    enum { BLOCKS = 40, COUNT = BLOCKS * THREADS };
    step("the last block sums what the others wrote");
    unsigned *words = on_device(COUNT * sizeof *words), *ended = on_device(sizeof *ended);
    for (unsigned salt = 1; salt <= ROUNDS; salt++) {
        unsigned *out = on_device((1 + COUNT) * sizeof *out);
        RUN("gather", BLOCKS, THREADS, &words, &ended, &out, &salt);
        expect_words(out, &(unsigned){COUNT * (COUNT - 1) / 2 * salt}, 1);
    }
}

void check_cooperative(void)
{
    if (!attribute(hipDeviceAttributeCooperativeLaunch))
        skip("the device has no cooperative launch");
    step("blocks pass their words on");
    int resident, rounds = ROUNDS;
    TRY(hipModuleOccupancyMaxActiveBlocksPerMultiprocessor(&resident, kernel("rotate_grid"), THREADS, 0));
    unsigned blocks = RH_MIN(resident * attribute(hipDeviceAttributeMultiprocessorCount), 11);
    size_t count = (size_t)blocks * THREADS, size = count * sizeof(unsigned);
    unsigned *given = noise(count), *words = sent(given, size), *wanted = on_host(size);
    TRY(hipModuleLaunchCooperativeKernel(kernel("rotate_grid"), blocks, 1, 1, THREADS, 1, 1, 0, NULL,
                                         (void *[]){&words, &rounds}));
    for (size_t i = 0; i < count; i++)
        wanted[i] = given[(i + (size_t)ROUNDS * THREADS) % count] + ROUNDS;
    TRY(hipDeviceSynchronize());
    expect_words(words, wanted, count);
}
