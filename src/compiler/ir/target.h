/* What the shared steps must know of the kind of device that they compile for. targets.c has the table. */
#ifndef RH_COMPILER_IR_TARGET_H
#define RH_COMPILER_IR_TARGET_H

#include <llvm-c/Core.h>

#include "abi/request.h"

struct rh_unit;

struct rh_target_info {
    bool (*compile)(struct rh_unit *unit, struct rh_code *code);
    /* The device library, in clang's amdgcn dialect. Its intrinsics are the target's own, and are not translated.
     * Its functions are linkonce_odr or internal, so linking takes only those that are reached. All targets define the
     * same names for programs to call. */
    const unsigned char *library;
    const size_t *library_size;
    unsigned hardware_lanes; /* the most that the hardware itself runs as one warp; 0 if it has none */
    /* One thread of the processor's runs many lanes, so a choice between addresses costs a gather, a scope of `noalias`
     * cannot hold for one call alone, and a function that waits cannot be left out of line. */
    bool shares_threads;
    bool knows_lanes;           /* which of them are together, even in a function that is left out of line */
    bool has_cheap_conversions; /* of 16-bit floats, beside a shuffle */
    /* Optional. Whether the device is the chip that a function was compiled for, and so has its builtins and assembly.
     */
    bool (*runs_as_written)(const struct rh_unit *unit, LLVMValueRef function);
};

#endif
