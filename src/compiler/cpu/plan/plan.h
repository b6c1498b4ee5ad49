/* Makes a kernel into vector code: the lanes of a warp in SIMD registers, under a mask. */
#ifndef RH_COMPILER_CPU_PLAN_PLAN_H
#define RH_COMPILER_CPU_PLAN_PLAN_H

#include "abi/cpu.h"
#include "compiler/cpu/machine/processor.h"
#include "compiler/cpu/shape/analysis.h"

/* Columns: enough for the processor to see a stream, and few enough to share out. */
enum { RH_LONG_TILE = 4096 };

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
    bool walks;                  /* the kernel has such loops as rh_unroll_walks() finds */
    struct rh_map variants;      /* from each scalar function to its vector form */
    struct rh_map plain_atomics; /* from each atomic to a function that does it without a lock */
    struct rh_report *reports;
    size_t report_count;
};

/* Needs the form that rh_cpu_lower() leaves, with nothing that calls for a stack for each lane. Replaces the
 * module's functions by RH_CPU_ENTRY and what it calls, and fills in the header. */
bool rh_vectorize(struct rh_unit *unit, const struct rh_processor *processor, struct rh_cpu_header *header);

/* The steps of rh_vectorize(), in order. */

/* Whether the kernel is better left scalar, by one of the two tests below. If so, rh_emit_scalar() moves its code into
 * its variant, in a loop over rh_scalar_width() threads, and only the scheduling remains. */
bool rh_stays_scalar(struct rh_simd *simd, const struct rh_analysis *analysis);
bool rh_scalar_is_cheaper(const struct rh_simd *simd, const struct rh_analysis *analysis);
bool rh_walks_are_vectors(struct rh_simd *simd, const struct rh_analysis *analysis);
unsigned rh_scalar_width(const struct rh_simd *simd);
void rh_emit_scalar(struct rh_simd *simd);

/* Marks the loops in which each lane walks along memory for unrolling, and returns whether there is one. Spoils the
 * analysis if so. */
bool rh_unroll_walks(struct rh_simd *simd, const struct rh_analysis *analysis);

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

/* Writes out the dot products within a word that did not become vector code. Their names start so. */
void rh_spell_dots(struct rh_unit *unit);
#define RH_DOT_PREFIX "rh.dot."

/* Moves a function's variables into its frame, and returns that frame's size for all lanes. */
uint64_t rh_lay_out_private(struct rh_simd *simd, LLVMValueRef function);

/* Declares the vector form of a function, and writes its body. The kernel's runs one warp, in which barriers, yields,
 * the warp's first thread and its frame are still primitives. */
void rh_declare_variant(struct rh_simd *simd, LLVMValueRef function);
void rh_emit_variant(struct rh_simd *simd, const struct rh_analysis *analysis, uint64_t frame_size);

/* Makes that warp into a block, and sets the header's state size. Needs SSA form. */
void rh_schedule_warps(struct rh_simd *simd, LLVMValueRef entry, uint64_t frame_size);

#endif
