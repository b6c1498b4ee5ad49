#include "swarm.h"

#include "value.h"

/* The lowest weights are for kernels that take seconds. A feature with none is chosen apart from the others. */
static const struct {
    const char *name;
    int weight;
    uint32_t needs;
} table[FEATURE_COUNT] = {
    [BROAD] = {"broad", 0, 0},
    [WARP_FUNCTIONS] = {"warp-functions", 450, 0},
    [CALLS] = {"calls", 350, 0},
    [SHARED_MEMORY] = {"shared-memory", 300, 0},
    [PRIVATE_ARRAYS] = {"private-arrays", 400, 0},
    [SHARED_NAMES] = {"shared-names", 400, 1 << SHARED_MEMORY},
    [GOTO_GRAPHS] = {"goto-graphs", 750, 0},
    [EXCHANGES] = {"exchanges", 800, 0},
    [PERMUTATIONS] = {"permutations", 500, 0},
    [WAITS] = {"waits", 400, 0},
    [SPIN_LOCKS] = {"locks", 500, 0},
    [PEER_LOOPS] = {"peer-loops", 300, 0},
    [REPEATED_CONDITIONS] = {"repeated-conditions", 600, 0},
    [HIDDEN_POINTERS] = {"hidden-pointers", 450, 0},
    [ADDRESSES] = {"addresses", 250, 0},
    [LAYOUTS] = {"layouts", 400, 0},
    [WIDE_INTEGERS] = {"wide-integers", 300, 0},
    [NONTEMPORAL_ACCESSES] = {"nontemporal", 300, 0},
    [EDGES] = {"edges", 600, 0},
    [SPECIALISATION] = {"specialisation", 250, 0},
    [LARGE_GRIDS] = {"large-grids", 750, 0},
    [LOOP_IDIOMS] = {"loop-idioms", 800, 0},
    [LONG_HELPERS] = {"long-helpers", 80, 1 << CALLS},
    [LONG_KERNELS] = {"long-kernels", 25, 0},
    [LARGE_LOCALS] = {"large-locals", 20, 0},
    [MANY_BRANCHES] = {"many-branches", 6, 0},
    [STREAMING] = {"streaming", 0, 0},
    [IN_PLACE] = {"in-place", 0, 0},
    [PACKED] = {"packed", 0, 0},
    [FLAT_INDICES] = {"flat-indices", 0, 0},
    [CUDA] = {"cuda", 0, 0},
};

/* Some faults need two features at once, so one often brings the other along. */
static const struct {
    enum feature first, second;
    unsigned percent;
} companions[] = {
    {REPEATED_CONDITIONS, EXCHANGES, 50}, {EXCHANGES, HIDDEN_POINTERS, 20}, {PERMUTATIONS, HIDDEN_POINTERS, 25},
    {PERMUTATIONS, LARGE_GRIDS, 40},      {EDGES, SPECIALISATION, 35},      {SPIN_LOCKS, SHARED_MEMORY, 25},
    {LOOP_IDIOMS, PRIVATE_ARRAYS, 15},    {LOOP_IDIOMS, SHARED_MEMORY, 15}, {MANY_BRANCHES, LARGE_GRIDS, 60},
};

static uint32_t any_feature(uint64_t *state)
{
    int total = 0, feature = 0;
    for (int k = 0; k < FEATURE_COUNT; k++)
        total += table[k].weight;
    for (int left = (int)(random_bits(state) % total); left >= table[feature].weight; feature++)
        left -= table[feature].weight;
    return 1u << feature | table[feature].needs;
}

static uint32_t draw_features(uint64_t seed)
{
    uint64_t state = ~seed << 20;
    uint64_t kind = random_bits(&state) % 100;
    if (kind == 0)
        return BROAD_FEATURES;
    if (kind <= 16)
        return 1 << STREAMING | 1 << LARGE_GRIDS | (kind > 8) << IN_PLACE;
    if (kind >= 40 && kind < 46)
        return 1 << STREAMING | 1 << PACKED | 1 << (kind % 2 ? LARGE_GRIDS : WARP_FUNCTIONS);
    uint32_t features = 0;
    for (int count = kind < 50 ? 1 : kind < 88 ? 2 : kind < 98 ? 3 : 6; count > 0; count--)
        features |= any_feature(&state);
    if (features_have(features, MANY_BRANCHES))
        features = 1u << MANY_BRANCHES;
    for (size_t k = 0; k < sizeof companions / sizeof *companions; k++)
        if (features_have(features, companions[k].first) && random_bits(&state) % 100 < companions[k].percent)
            features |= 1u << companions[k].second;
    if (features_have(features, EXCHANGES))
        features &= ~(1u << PERMUTATIONS);
    if (features_have(features, LARGE_LOCALS))
        features &= ~(1u << LARGE_GRIDS);
    return features;
}

/* The seeds that tests pin are not among those that get flat indices. */
uint32_t features_of_seed(uint64_t seed)
{
    uint32_t features = draw_features(seed);
    bool is_flat = features_have(features, STREAMING) ? seed % 3 == 1 : seed % 16 == 1;
    return features | (is_flat && !(features & (1 << BROAD | 1 << PACKED))) << FLAT_INDICES;
}

/* Leaves out what counts on lockstep, and the kernels that are about one thing alone. */
uint32_t features_for_cuda(uint64_t seed, uint32_t features)
{
    static const uint32_t kept = 1 << WARP_FUNCTIONS | 1 << CALLS | 1 << SHARED_MEMORY | 1 << PRIVATE_ARRAYS |
                                 1 << GOTO_GRAPHS | 1 << WAITS | 1 << SPIN_LOCKS | 1 << HIDDEN_POINTERS | 1 << EDGES |
                                 1 << SPECIALISATION | 1 << LOOP_IDIOMS;
    uint64_t state = seed;
    features = (features & kept) | 1 << CUDA | (random_bits(&state) % 3 ? 1 << SPIN_LOCKS : 1 << WAITS);
    return features | (random_bits(&state) % 3 ? 0 : 1 << WARP_FUNCTIONS);
}

const char *feature_name(enum feature feature)
{
    return table[feature].name;
}
