/* The values that tests on the way to a block have shown to equal others, as `threadIdx.x == 0` does. */
#ifndef RH_COMPILER_ANALYSIS_PINS_H
#define RH_COMPILER_ANALYSIS_PINS_H

#include "compiler/analysis/uniformity.h"

enum { RH_MOST_PINS = 6 };

struct rh_pins {
    struct rh_pin {
        LLVMValueRef value, to; /* integers; the second is uniform, and the first is not */
    } items[RH_MOST_PINS];
    unsigned count;
};

struct rh_pins rh_find_pins(const struct rh_uniformity *lanes, const struct rh_basic_block *block);

#endif
