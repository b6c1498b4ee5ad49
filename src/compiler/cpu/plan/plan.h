/* What is decided about a kernel before its vector code is written, from the shapes of its values and their costs. */
#ifndef RH_COMPILER_CPU_PLAN_PLAN_H
#define RH_COMPILER_CPU_PLAN_PLAN_H

#include "abi/cpu.h"
#include "compiler/cpu/machine/processor.h"
#include "compiler/cpu/shape/analysis.h"
#include "compiler/cpu/shape/smooth.h"
#include "compiler/ir/compound.h"
#include "compiler/ir/ir.h"

/* Columns: enough for the processor to see a stream, and few enough to share out. */
enum { RH_LONG_TILE = 4096 };

/* How the names start of the operations on the parts of a word that devlib/cpu/ leaves as calls. */
#define RH_PARTS_PREFIX "rh.parts."

/* A gather or scatter that the log has named. */
struct rh_report {
    const char *file; /* NULL if unknown */
    unsigned line;
    bool is_store;
};

struct rh_simd {
    struct rh_unit *unit;
    const struct rh_processor *processor;
    struct rh_cpu_header *header;
    unsigned width;
    bool has_row_loops;             /* the kernel has such loops as rh_unroll_row_loops() finds */
    bool is_unflattened;            /* one call of its vector code runs a whole tile */
    bool has_segments;              /* it is likely to run in segments */
    struct rh_map vector_functions; /* from each scalar function to its vector form */
    struct rh_map plain_atomics;    /* from each atomic to a function that does it without a lock */
    struct rh_report *reports;
    size_t report_count;
};

/* Whether the lanes of an access may be far apart. */
bool rh_is_scattered(const struct rh_analysis *analysis, const struct rh_map *bundles, LLVMValueRef access);

/* Turns short divergent branches into selects, and returns whether there was one. Spoils the analysis if so. */
bool rh_flatten_branches(struct rh_simd *simd, const struct rh_analysis *analysis);

/* count_windows.c. Returns whether any loop's test is now the same in all lanes. */
bool rh_count_windows(const struct rh_analysis *analysis);

/* Marks the loops in which each lane walks along memory for unrolling, and returns whether there is one. Spoils
 * the analysis if so. */
bool rh_unroll_row_loops(struct rh_simd *simd, const struct rh_analysis *analysis);

/* The number of lanes that run together. `analysis` is the kernel's, at the size of a warp. */
unsigned rh_choose_width(const struct rh_simd *simd, const struct rh_analysis *analysis);

/* Whether a function's values fill half the registers at that width. */
bool rh_may_spill(const struct rh_simd *simd, const struct rh_analysis *analysis);

/* For a kernel that runs in rows. `analysis` is the kernel's, at that width. */
unsigned rh_choose_tile_width(const struct rh_simd *simd, const struct rh_analysis *analysis);

/* Moves extensions of sums that cannot wrap to their terms. Spoils the analysis. Returns whether it did. */
bool rh_widen_indices(struct rh_unit *unit, const struct rh_analysis *analysis);
/* Whether a value is such a sum of a signed 32-bit one, so that a gather need not take all its bits. */
bool rh_was_widened(LLVMValueRef value);

/* segments.c. Has one part of a function run a row of a flat index at a time, and returns whether it found one. Spoils
 * the analysis if so. */
bool rh_run_in_segments(struct rh_simd *simd, const struct rh_analysis *analysis);
bool rh_may_run_in_segments(struct rh_simd *simd, const struct rh_analysis *analysis);

/* unflatten.c. The most lanes with which the kernel had better go through a tile one row of a flat index at a time; 0
 * if it cannot, or need not. */
unsigned rh_lanes_to_unflatten(struct rh_simd *simd, const struct rh_analysis *analysis);
/* Has it do that. Spoils the analysis, which is the same one. */
void rh_unflatten(struct rh_simd *simd, const struct rh_analysis *analysis);

/* Moves a function's variables into its frame, and returns that frame's size for all lanes. */
uint64_t rh_lay_out_private(struct rh_simd *simd, LLVMValueRef function);

/* Neighbouring loads, or stores, that are done as one. */
struct rh_bundle {
    LLVMValueRef *members; /* in order of address */
    unsigned count;
    unsigned anchor; /* the member at whose place in the code all are done */
    bool is_mapped;  /* it is loaded, and each member goes only into the same member of one that is stored */
};

enum { RH_MAX_BUNDLE = 16 };

/* The bytes that a load or store moves, if vectors of its type lie in memory as arrays do; otherwise 0. */
unsigned rh_element_size(LLVMTargetDataRef layout, LLVMValueRef access);
struct rh_map rh_find_bundles(const struct rh_analysis *analysis);

/* cost.c: whether an access in a loop has its lanes in so few sets of the caches that more than RH_CACHE_WAYS evict one
 * another. */
enum { RH_CACHE_WAYS = 8 };
bool rh_shares_cache_sets(const struct rh_analysis *analysis, const struct rh_map *bundles, LLVMValueRef access);

/* wraps.c: whether a cast extends an index on the guess that it does not wrap, and many accesses would test that. */
bool rh_is_tested_often(const struct rh_analysis *analysis, const struct rh_map *bundles, LLVMValueRef cast);

struct rh_function_plan {
    struct rh_simd *simd;
    const struct rh_analysis *analysis;
    const struct rh_map *bundles;
};

/* What an instruction costs a vector, in quarters of a cycle. */
uint64_t rh_vector_cost(const struct rh_function_plan *plan, LLVMValueRef instruction);
/* And an addition of varying `int`s. */
uint64_t rh_simple_cost(const struct rh_function_plan *plan);

/* With how few lanes left a loop is better finished one lane at a time; 0 if it never is, or cannot be. */
unsigned rh_tail_lanes(const struct rh_function_plan *plan, const struct rh_loop *loop);

#endif
