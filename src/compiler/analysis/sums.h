/* Takes an integer or an address apart, so that its values in two lanes of one warp can be compared. */
#ifndef RH_COMPILER_ANALYSIS_SUMS_H
#define RH_COMPILER_ANALYSIS_SUMS_H

#include "compiler/analysis/ranges.h"
#include "compiler/ir/unit.h"

/* What is known of the lanes of a warp in one function. */
struct rh_lanes {
    struct rh_unit *unit;
    struct rh_cfg cfg;
    bool along_x;        /* they differ in threadIdx.x alone */
    struct rh_map fixed; /* answers so far */
    uint64_t proofs;     /* attempts so far */
};

void rh_lanes_init(struct rh_lanes *lanes, struct rh_unit *unit, LLVMValueRef function);

/* Whether a value is the same in all lanes of a warp, and on every trip round every loop. */
bool rh_is_fixed(struct rh_lanes *lanes, LLVMValueRef value);

enum { RH_MAX_ADDENDS = 12 };

/* factor * scale * value */
struct rh_addend {
    LLVMValueRef value;
    LLVMValueRef scale; /* a fixed value, or NULL */
    int64_t factor;
    struct rh_bounds bounds; /* of the value */
    bool is_unsigned;        /* the value, or the scale, may be read otherwise elsewhere */
    bool is_trip;            /* the value is a counter, and stands for the number of the trip */
    bool is_column;          /* the value lies from zero to below `row_length` */
};

/* Whether two addends differ at most in their factors. */
bool rh_addends_match(const struct rh_addend *a, const struct rh_addend *b);

struct rh_sum {
    LLVMValueRef root; /* of an address */
    int64_t constant;
    struct rh_addend addends[RH_MAX_ADDENDS];
    unsigned count;
    bool wraps;     /* it holds only modulo 2^32 */
    bool overflows; /* it says nothing */
};

/* Both give the value as it is in `block`. A value that is below `row_length`, if that is given, is left whole. */
void rh_sum_of_address(struct rh_lanes *lanes, const struct rh_basic_block *block, LLVMValueRef pointer,
                       LLVMValueRef row_length, struct rh_sum *sum);
void rh_sum_of_integer(struct rh_lanes *lanes, const struct rh_basic_block *block, LLVMValueRef value, bool is_signed,
                       struct rh_sum *sum);

#endif
