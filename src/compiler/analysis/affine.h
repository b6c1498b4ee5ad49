/* Takes an integer or an address apart: into a root, multiples of other integers, and a constant. It relies on the
 * promises of operations not to wrap, so the result holds wherever the value is used. */
#ifndef RH_COMPILER_ANALYSIS_AFFINE_H
#define RH_COMPILER_ANALYSIS_AFFINE_H

#include "compiler/analysis/ranges.h"
#include "compiler/analysis/uniformity.h"

enum { RH_MAX_ADDENDS = 12 };

/* factor * scale * value */
struct rh_addend {
    LLVMValueRef value;
    LLVMValueRef scale; /* a fixed value, or NULL */
    int64_t factor;
    struct rh_bounds bounds; /* of the value; only in a comparison of lanes */
    bool is_unsigned;        /* the value, or the scale, may be read otherwise elsewhere */
    bool is_trip;            /* the value is a counter, and stands for the number of the trip */
    bool is_column;          /* the value lies from zero to below `row_length` */
};

/* Whether two addends differ at most in their factors. */
bool rh_addends_match(const struct rh_addend *a, const struct rh_addend *b);

struct rh_affine {
    LLVMValueRef root; /* of an address; it may be in another address space */
    int64_t constant;
    struct rh_addend addends[RH_MAX_ADDENDS];
    unsigned count;
    bool wraps;     /* it holds only modulo 2^32 */
    bool overflows; /* it says nothing */
};

/* How far to go. With nothing but the unit, the result is exact, and an operation that may wrap is left whole. */
struct rh_affine_rules {
    struct rh_unit *unit;
    /* Work modulo 2^32 throughout. That tells enough of two places in one array of less than 4 GiB. */
    bool is_modular;
    /* Count the trips of this loop, and leave whole what is the same on all of them. */
    const struct rh_cfg *cfg;
    const struct rh_loop *loop;
    /* Or compare lanes, given their uniformity over time: count the trips of every loop, let fixed values be scales,
     * and find bounds as they are in `block`. A value that is below `row_length`, if that is given, is left whole. */
    const struct rh_uniformity *lanes;
    const struct rh_basic_block *block;
    LLVMValueRef row_length;
};

struct rh_affine_rules rh_rules_for_lanes(const struct rh_uniformity *lanes, const struct rh_basic_block *block);

void rh_affine_address(const struct rh_affine_rules *rules, LLVMValueRef pointer, struct rh_affine *sum);
void rh_affine_integer(const struct rh_affine_rules *rules, LLVMValueRef value, bool is_signed, struct rh_affine *sum);

/* The first of the addresses shown to `families` that differs from this one by no more than its constant. */
const struct rh_affine *rh_affine_family(struct rh_map *families, const struct rh_affine *address);

#endif
