/* The shadows of values, as code is built. */
#ifndef RH_COMPILER_INSTRUMENT_SHADOWS_H
#define RH_COMPILER_INSTRUMENT_SHADOWS_H

#include "compiler/instrument/locals.h"

enum { RH_MOST_LEAVES = 6 };

/* NULL is the shadow of a value that is surely written. */
struct rh_shadow {
    LLVMValueRef source;                 /* zero just if every bit is written */
    LLVMValueRef bits;                   /* NULL if all are unwritten whenever one is */
    LLVMValueRef hint;                   /* the source if a bit is unwritten, and otherwise anything. It is cheaper */
    LLVMValueRef leaves[RH_MOST_LEAVES]; /* the sources of which `source` is the greatest */
    unsigned leaf_count;
};

struct rh_shadows {
    struct rh_locals *locals;
    struct rh_unit *unit;
    LLVMBuilderRef builder;
    LLVMValueRef none; /* the source 0 */
    struct rh_map by_value;
};

/* All of these build at the builder's position. */

const struct rh_shadow *rh_shadow_of(const struct rh_shadows *shadows, LLVMValueRef value);
LLVMValueRef rh_source_of(const struct rh_shadows *shadows, LLVMValueRef value);
LLVMValueRef rh_bits_of(const struct rh_shadows *shadows, LLVMValueRef value);

const struct rh_shadow *rh_whole_shadow(const struct rh_shadows *shadows, LLVMValueRef source);
/* `source` may be NULL. */
const struct rh_shadow *rh_bits_shadow(const struct rh_shadows *shadows, LLVMValueRef bits, LLVMValueRef hint,
                                       LLVMValueRef source);
/* That of a value of the type, which is wholly unwritten if any of `cause` is. */
const struct rh_shadow *rh_spoil(const struct rh_shadows *shadows, const struct rh_shadow *shadow, LLVMTypeRef type,
                                 const struct rh_shadow *cause);
LLVMValueRef rh_shadow_bits(const struct rh_shadows *shadows, const struct rh_shadow *shadow, LLVMTypeRef type);
LLVMValueRef rh_greater_source(const struct rh_shadows *shadows, LLVMValueRef a, LLVMValueRef b);

/* For any instruction that only computes, and for shuffles and votes. */
const struct rh_shadow *rh_compute_shadow(const struct rh_shadows *shadows, LLVMValueRef instruction);

/* stored.c: the shadows of what is in memory. These build after the instruction. */
const struct rh_shadow *rh_load_shadow(const struct rh_shadows *shadows, LLVMValueRef load);
void rh_store_shadow(const struct rh_shadows *shadows, LLVMValueRef store, const struct rh_shadow *shadow);
void rh_fill_shadow(const struct rh_shadows *shadows, LLVMValueRef fill);
void rh_copy_shadow(const struct rh_shadows *shadows, LLVMValueRef copy);
/* Reports a use where there is one. `bits` and `address` are NULL unless it is a store. */
void rh_build_use(const struct rh_shadows *shadows, LLVMValueRef user, struct rh_check_site site, LLVMValueRef source,
                  LLVMValueRef bits, LLVMValueRef address);

#endif
