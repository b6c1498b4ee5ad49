/* Checks of what the lanes of a warp do together. */
#include "tools/selftest/selftest.h"

enum { THREADS = 192, SIZE = THREADS * sizeof(unsigned) };

/* The lanes of a thread's warp whose word has these bits under the mask. */
static uint64_t lanes_with(const unsigned *words, size_t count, size_t thread, unsigned mask, unsigned bits)
{
    size_t lanes = attribute(hipDeviceAttributeWarpSize), first = thread - thread % lanes;
    uint64_t set = 0;
    for (size_t lane = 0; lane < lanes && first + lane < count; lane++)
        set |= (uint64_t)((words[first + lane] & mask) == bits) << lane;
    return set;
}

void check_warps(void)
{
    step("shuffles and votes");
    size_t lanes = attribute(hipDeviceAttributeWarpSize);
    unsigned *given = noise(THREADS), *in = sent(given, SIZE);
    struct lane *out = on_device(THREADS * sizeof *out);
    RUN("exchange", 1, THREADS, &out, &in);
    out = fetched(out, THREADS * sizeof *out);
    for (size_t i = 0; i < THREADS; i++) {
        size_t lane = i % lanes;
        expect("__shfl in thread", i, out[i].broadcast, given[i - lane + 5]);
        expect("__shfl_xor in thread", i, out[i].across, given[i ^ lanes / 2]);
        expect("__shfl_up in thread", i, out[i].up, given[lane < 3 ? i : i - 3]);
        expect("__shfl_down in thread", i, out[i].down, given[lane + 17 < lanes ? i + 17 : i]);
        expect("__shfl with a width in thread", i, out[i].in_eights, given[i - i % 8 + 2]);
        expect("__shfl_xor of 64 bits in thread", i, out[i].wide, (uint64_t)given[i ^ 1] << 20);
        expect("__any in thread", i, out[i].any, i / lanes == 40 / lanes);
        expect("__all in thread", i, out[i].all, i / lanes != 70 / lanes);
        expect("__ballot in thread", i, out[i].ballot, lanes_with(given, THREADS, i, 1 << 9, 1 << 9));
    }
}

void check_divergence(void)
{
    enum { UNEVEN = 150 }; /* the last warp is not full */
    step("votes in branches and loops");
    size_t lanes = attribute(hipDeviceAttributeWarpSize);
    unsigned *given = noise(THREADS), *in = sent(given, SIZE);
    uint64_t (*votes)[3] = on_device(UNEVEN * sizeof *votes);
    RUN("diverge", 1, UNEVEN, &votes, &in);
    votes = fetched(votes, UNEVEN * sizeof *votes);
    for (size_t i = 0; i < UNEVEN; i++) {
        uint64_t trips = 0;
        for (size_t other = i - i % lanes; other < RH_MIN(i - i % lanes + lanes, UNEVEN); other++)
            trips += RH_MIN(given[i] % 7, given[other] % 7);
        expect("the vote in a branch of thread", i, votes[i][0],
               given[i] >> 9 & 1 ? lanes_with(given, UNEVEN, i, 1 << 9, 1 << 9)
                                 : ~lanes_with(given, UNEVEN, i, 3 << 9, 2 << 9));
        expect("the count of votes in a loop of thread", i, votes[i][1], trips);
        expect("the vote after the loop of thread", i, votes[i][2], lanes_with(given, UNEVEN, i, 0, 0));
    }

    step("a sum with no barrier");
    unsigned *out = on_device(SIZE), wanted[THREADS] = {0};
    RUN("in_step", 1, THREADS, &out, &in);
    for (size_t i = 0; i < THREADS; i++)
        for (size_t lane = 0; lane < lanes; lane++)
            wanted[i] += given[i - i % lanes + lane];
    expect_words(out, wanted, THREADS);
}

void check_waiting(void)
{
    step("a lock");
    unsigned *out = on_device(SIZE), wanted[THREADS] = {0}, lanes = attribute(hipDeviceAttributeWarpSize);
    RUN("take_lock", 2, THREADS, &out);
    for (unsigned i = 0; i < 2 * THREADS; i += 16)
        wanted[1] += i;
    expect_words(out, wanted, 2);

    step("warps that take turns");
    RUN("relay", 1, THREADS, &out);
    for (unsigned i = 0; i < THREADS; i++)
        wanted[i] = (THREADS - 1 - i) / lanes;
    expect_words(out, wanted, THREADS);
}
