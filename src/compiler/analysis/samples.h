/* Works integers out for a made-up thread, to guess what they usually are. Arguments are taken to be large, as the
 * sizes that clip a window are, and whatever else is unknown to be small. Nothing but speed may rest on it. */
#ifndef RH_COMPILER_ANALYSIS_SAMPLES_H
#define RH_COMPILER_ANALYSIS_SAMPLES_H

#include "compiler/ir/map.h"
#include "compiler/ir/unit.h"

struct rh_sample {
    LLVMBuilderRef builder; /* folds constants, and so builds nothing */
    struct rh_map values;
    uint32_t random, range;
};

/* Each number gives another thread. */
struct rh_sample rh_make_sample(struct rh_unit *unit, unsigned number);

/* Takes an integer, and returns a constant. */
LLVMValueRef rh_sample_value(struct rh_sample *sample, LLVMValueRef value);

#endif
