#include "toolchain/aot_targets.h"

#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#if defined(__x86_64__)
#include <cpuid.h>
#else
#include <sys/auxv.h>
#endif

#include "abi/cpu.h"
#include "abi/gcn.h"
#include "abi/ptx.h"
#include "format/chips.h"

#define NATIVE "native"

/* CUDA 12.0's PTX is what every supported driver reads. */
enum { OLDEST_SM = 70, NEWEST_SM = 199, USUAL_PTX = 80 };

/* On x86-64, feature i is row i of the table below; a level is so many rows from the top. On AArch64 the two words are
 * Linux's HWCAP and HWCAP2, of which every processor has the bits for floating point and NEON. */
static const struct baseline {
    const char *name;
    enum rh_shipped_machine machine;
    int features;
} baselines[] = {
    {"x86-64", RH_MACHINE_X86_64, 1},     {"x86-64-v2", RH_MACHINE_X86_64, 7}, {"x86-64-v3", RH_MACHINE_X86_64, 17},
    {"x86-64-v4", RH_MACHINE_X86_64, 25}, {"armv8-a", RH_MACHINE_AARCH64, 2},
};

static struct rh_shipped_target host = {.name = NATIVE, .abi = RH_CPU_ABI_VERSION};

#if defined(__x86_64__)
enum { A, B, C, D };
#define EXTENDED 0x80000001
#define SAVED_STATE 0 /* no leaf, but XCR0: the registers that the system saves */

/* All that LLVM may use unasked, or for an intrinsic of ours. Shipped code stores these numbers: add only at the end.
 */
static const struct feature {
    uint32_t leaf;
    uint8_t subleaf, word, bit;
} features[] = {
    {1, 0, C, 13},          /* x86-64: CMPXCHG16B */
    {1, 0, C, 0},           /* x86-64-v2: SSE3 */
    {1, 0, C, 9},           /* SSSE3 */
    {1, 0, C, 19},          /* SSE4.1 */
    {1, 0, C, 20},          /* SSE4.2 */
    {1, 0, C, 23},          /* POPCNT */
    {EXTENDED, 0, C, 0},    /* LAHF */
    {1, 0, C, 28},          /* x86-64-v3: AVX */
    {7, 0, B, 5},           /* AVX2 */
    {7, 0, B, 3},           /* BMI1 */
    {7, 0, B, 8},           /* BMI2 */
    {1, 0, C, 29},          /* F16C */
    {1, 0, C, 12},          /* FMA */
    {EXTENDED, 0, C, 5},    /* LZCNT */
    {1, 0, C, 22},          /* MOVBE */
    {SAVED_STATE, 0, A, 1}, /* XMM */
    {SAVED_STATE, 0, A, 2}, /* YMM */
    {7, 0, B, 16},          /* x86-64-v4: AVX512F */
    {7, 0, B, 17},          /* AVX512DQ */
    {7, 0, B, 28},          /* AVX512CD */
    {7, 0, B, 30},          /* AVX512BW */
    {7, 0, B, 31},          /* AVX512VL */
    {SAVED_STATE, 0, A, 5}, /* masks */
    {SAVED_STATE, 0, A, 6}, /* the first ZMM */
    {SAVED_STATE, 0, A, 7}, /* and the others */
    {1, 0, C, 1},           /* beyond the levels: PCLMULQDQ */
    {7, 0, B, 19},          /* ADX */
    {7, 0, B, 21},          /* AVX512IFMA */
    {7, 0, C, 1},           /* AVX512VBMI */
    {7, 0, C, 6},           /* AVX512VBMI2 */
    {7, 0, C, 8},           /* GFNI */
    {7, 0, C, 10},          /* VPCLMULQDQ */
    {7, 0, C, 11},          /* AVX512VNNI */
    {7, 0, C, 12},          /* AVX512BITALG */
    {7, 0, C, 14},          /* AVX512VPOPCNTDQ */
    {7, 0, D, 23},          /* AVX512FP16 */
    {7, 1, A, 4},           /* AVX-VNNI */
    {7, 1, A, 5},           /* AVX512BF16 */
    {7, 1, A, 23},          /* AVX-IFMA */
    {7, 1, D, 4},           /* AVX-VNNI-INT8 */
    {7, 1, D, 5},           /* AVX-NE-CONVERT */
    {7, 1, D, 10},          /* AVX-VNNI-INT16 */
    {7, 1, D, 19},          /* AVX10 */
    {0x24, 0, B, 1},        /* its version 2 */
    {7, 1, D, 21},          /* APX */
    {SAVED_STATE, 0, A, 19},
    {EXTENDED, 0, C, 6},  /* SSE4A */
    {EXTENDED, 0, C, 8},  /* PREFETCHW */
    {EXTENDED, 0, C, 11}, /* XOP */
    {EXTENDED, 0, C, 16}, /* FMA4 */
    {EXTENDED, 0, C, 21}, /* TBM */
};

static void read_leaf(const struct feature *feature, unsigned words[4])
{
    bool is_state = feature->leaf == SAVED_STATE;
    memset(words, 0, 4 * sizeof *words);
    __get_cpuid_count(is_state ? 1 : feature->leaf, feature->subleaf, &words[A], &words[B], &words[C], &words[D]);
    if (is_state && words[C] & bit_OSXSAVE)
        __asm__ volatile("xgetbv" : "=a"(words[A]), "=d"(words[D]) : "c"(0));
    else if (is_state)
        words[A] = 0;
}

static void read_host(void)
{
    unsigned words[4];
    host.machine = RH_MACHINE_X86_64;
    for (const struct feature *feature = features; feature < features + RH_COUNT(features); feature++) {
        /* In a virtual machine each question takes tens of microseconds. */
        if (feature == features || feature->leaf != feature[-1].leaf || feature->subleaf != feature[-1].subleaf)
            read_leaf(feature, words);
        host.features[0] |= (uint64_t)(words[feature->word] >> feature->bit & 1) << (feature - features);
    }
}
#else
static void read_host(void)
{
    host.machine = RH_MACHINE_AARCH64;
    host.features[0] = getauxval(AT_HWCAP) & ~(HWCAP_EVTSTRM | HWCAP_CPUID); /* which are no instructions */
    host.features[1] = getauxval(AT_HWCAP2);
}
#endif

static struct rh_shipped_target this_processor(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, read_host);
    return host;
}

static struct rh_shipped_target for_baseline(const struct baseline *baseline)
{
    struct rh_shipped_target target = {
        .machine = baseline->machine, .abi = RH_CPU_ABI_VERSION, .features = {(UINT64_C(1) << baseline->features) - 1}};
    snprintf(target.name, sizeof target.name, "%s", baseline->name);
    return target;
}

/* The oldest PTX that can name the GPU, so that the most drivers read it. */
static struct rh_shipped_target for_gpu(uint32_t sm)
{
    struct rh_shipped_target target = {.machine = RH_MACHINE_NVIDIA, .abi = RH_PTX_ABI_VERSION, .sm = sm};
    target.ptx_version = sm < 100 ? USUAL_PTX : sm < 103 ? 86 : sm < 110 ? 88 : sm < 120 ? 90 : 87;
    snprintf(target.name, sizeof target.name, "sm_%u", sm);
    return target;
}

static struct rh_shipped_target for_chip(const char *name)
{
    struct rh_shipped_target target = {.machine = RH_MACHINE_AMD, .abi = RH_GCN_ABI_VERSION};
    snprintf(target.name, sizeof target.name, "%.15s", name);
    return target;
}

bool rh_aot_target_named(const char *name, struct rh_shipped_target *target)
{
    if (!strcmp(name, NATIVE)) {
        *target = this_processor();
        return true;
    }
    for (const struct baseline *baseline = baselines; baseline < baselines + RH_COUNT(baselines); baseline++)
        if (!strcmp(name, baseline->name)) {
            *target = for_baseline(baseline);
            return true;
        }
    const struct rh_chip *chip = rh_chip_named(name);
    if (chip) {
        *target = for_chip(chip->name);
        return rh_chip_is_target(chip) && !strcmp(name, chip->name); /* a family's code would run on one member */
    }
    unsigned long sm = strncmp(name, "sm_", strlen("sm_")) ? 0 : strtoul(name + strlen("sm_"), NULL, 10);
    *target = for_gpu((uint32_t)sm);
    return sm >= OLDEST_SM && sm <= NEWEST_SM && !strcmp(name, target->name);
}

struct rh_target rh_aot_request(const struct rh_shipped_target *target, uint32_t warp_size)
{
    struct rh_target request = {.kind = target->machine == RH_MACHINE_NVIDIA ? RH_TARGET_NVIDIA
                                        : target->machine == RH_MACHINE_AMD  ? RH_TARGET_AMD
                                                                             : RH_TARGET_CPU,
                                .warp_size = warp_size,
                                .sm = target->sm,
                                .ptx_version = target->ptx_version};
    if (request.kind != RH_TARGET_NVIDIA && strcmp(target->name, NATIVE) != 0)
        snprintf(request.processor, sizeof request.processor, "%s", target->name);
    return request;
}

/* The most that a device offers. ROSEHIP_CPU_ISA may hold the processor to a baseline; under any other value of that,
 * only the compiler can give what was asked for. */
static struct rh_shipped_target offer_of(const struct rh_target *device)
{
    if (device->kind == RH_TARGET_AMD)
        return for_chip(device->processor);
    if (device->kind == RH_TARGET_NVIDIA)
        return (struct rh_shipped_target){.machine = RH_MACHINE_NVIDIA,
                                          .abi = RH_PTX_ABI_VERSION,
                                          .sm = device->sm,
                                          .ptx_version = device->ptx_version};
    struct rh_shipped_target offer = this_processor(), limit = offer;
    if (*device->processor && (!rh_aot_target_named(device->processor, &limit) || limit.machine != offer.machine))
        limit = (struct rh_shipped_target){0};
    for (size_t i = 0; i < RH_COUNT(offer.features); i++)
        offer.features[i] &= limit.features[i];
    return offer;
}

/* Zero if the offer is too little, and otherwise the more, the more of it the target uses. */
static uint32_t merit(const struct rh_shipped_target *target, const struct rh_shipped_target *offer)
{
    if (target->machine != offer->machine || target->abi > offer->abi || target->sm > offer->sm ||
        target->ptx_version > offer->ptx_version || target->features[0] & ~offer->features[0] ||
        target->features[1] & ~offer->features[1] ||
        (target->machine == RH_MACHINE_AMD && strcmp(target->name, offer->name) != 0))
        return 0;
    return 1 + target->sm + (uint32_t)__builtin_popcountll(target->features[0]) +
           (uint32_t)__builtin_popcountll(target->features[1]);
}

const struct rh_shipped_target *rh_aot_best(const struct rh_shipped_code *shipped, const struct rh_target *device)
{
    if (!shipped->target_count)
        return NULL;
    struct rh_shipped_target offer = offer_of(device);
    const struct rh_shipped_target *best = NULL;
    for (size_t i = 0; i < shipped->target_count; i++)
        if (merit(&shipped->targets[i], &offer) > (best ? merit(best, &offer) : 0))
            best = &shipped->targets[i];
    return best;
}

struct rh_shipped_target rh_aot_advice(const struct rh_target *device)
{
    struct rh_shipped_target offer = offer_of(device), advice = {0};
    if (device->kind == RH_TARGET_AMD)
        return offer;
    if (device->kind == RH_TARGET_NVIDIA) {
        /* A GPU may be newer than its driver's PTX. */
        advice = for_gpu(RH_MIN(device->sm, (uint32_t)NEWEST_SM));
        return merit(&advice, &offer) ? advice : for_gpu(90);
    }
    for (const struct baseline *baseline = baselines; baseline < baselines + RH_COUNT(baselines); baseline++) {
        struct rh_shipped_target target = for_baseline(baseline);
        if (merit(&target, &offer) || (!*advice.name && target.machine == offer.machine))
            advice = target;
    }
    return advice;
}

bool rh_aot_describe(const struct rh_facts *facts, struct rh_buffer *text)
{
    if (facts->block[0])
        rh_buffer_printf(text, "block %ux%ux%u", facts->block[0], facts->block[1], facts->block[2]);
    else
        rh_buffer_printf(text, "%s", facts->flat ? "flat" : facts->small_grid ? "any block" : "general");
    rh_buffer_printf(text, "%s%s%s", facts->long_rows ? ", long rows" : "", facts->long_axes ? " and columns" : "",
                     facts->distinct ? ", distinct" : "");
    for (int i = 0; i < RH_FACT_ARGUMENTS; i++)
        if (facts->distinct >> i & 1)
            rh_buffer_printf(text, " #%d", i);
    return !text->failed;
}
