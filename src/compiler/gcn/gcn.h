/* The target for AMD's GPUs, whose instruction sets LLVM calls amdgcn. abi/gcn.h says what its code expects. */
#ifndef RH_COMPILER_GCN_GCN_H
#define RH_COMPILER_GCN_GCN_H

#include "abi/gcn.h"
#include "compiler/gpu/gpu.h"
#include "compiler/ir/ops.h"
#include "compiler/pass/pass.h"
#include "format/chips.h"

bool rh_gcn_compile(struct rh_unit *unit, struct rh_code *code);

/* machine.c. For struct rh_target_info. */
bool rh_gcn_runs_as_written(const struct rh_unit *unit, LLVMValueRef function);
/* Makes unit->machine, whose waves are as wide as the program's warps where the chip has a choice. */
bool rh_gcn_make_machine(struct rh_unit *unit);
/* These two need that. */
const struct rh_chip *rh_gcn_chip(const struct rh_unit *unit);
unsigned rh_gcn_wave_size(const struct rh_unit *unit);

/* spreading.c. Needs the primitives, and info.may_wait. Returns info.spreads. */
bool rh_gcn_must_spread(struct rh_unit *unit);

/* entry.c. Makes the prepared kernel one of AMD's, for the optimiser's sake, with the parameters that it has. */
void rh_gcn_describe_kernel(struct rh_unit *unit);
/* Replaces unit->kernel by an entry that takes the argument buffer, and calls the old one. */
void rh_gcn_make_entry(struct rh_unit *unit);
/* Needs the optimiser done, which gains from seeing variables apart. Reaches them through the hidden record. */
void rh_gcn_bind_variables(struct rh_unit *unit);
/* Loads a member of struct rh_gcn_hidden, in any function. */
#define RH_GCN_HIDDEN(unit, member, type) rh_gcn_build_hidden(unit, offsetof(struct rh_gcn_hidden, member), type)
LLVMValueRef rh_gcn_build_hidden(struct rh_unit *unit, size_t offset, LLVMTypeRef type);

/* coordinates.c. Each builds at the builder. The first takes a primitive for a thread's place or its launch's shape. */
LLVMValueRef rh_gcn_build_coordinate(struct rh_unit *unit, enum rh_op op);
/* A thread's number within its wave. */
LLVMValueRef rh_gcn_build_wave_lane(struct rh_unit *unit);
/* In a kernel that spreads: whether this work-item stands for a thread. */
LLVMValueRef rh_gcn_build_is_thread(struct rh_unit *unit);

/* primitives.c. Lowers them all. */
void rh_gcn_lower_primitives(struct rh_unit *unit);
/* Turns the marks of meetings into what the code generator cannot copy either. */
void rh_gcn_keep_meetings(struct rh_unit *unit);

/* atomics.c. Has each atomic work on every kind of memory. */
void rh_gcn_lower_atomics(struct rh_unit *unit);

/* conversions.c. No optimiser may follow. Has the GPU's own instructions do the conversions that saturate. */
void rh_gcn_lower_conversions(struct rh_unit *unit);

/* bfloats.c. Has fused arithmetic on bfloat16 round only once. */
void rh_gcn_lower_fused_bfloats(struct rh_unit *unit);

/* selects.c, unions.c and structure.c. No optimiser may follow. Each works around a fault of LLVM's code generator. */
void rh_gcn_guard_selects(struct rh_unit *unit);
void rh_gcn_guard_unions(struct rh_unit *unit);
void rh_gcn_guard_joins(struct rh_unit *unit);

/* image.c. Replaces an object by an image, and completes its info from that. */
bool rh_gcn_link(struct rh_unit *unit, struct rh_code *code);

/* An intrinsic that takes no arguments, and one that does. Both have their full names, and give a 32-bit word. */
#define RH_GCN_READ(unit, name)                                                                                        \
    rh_build_call((unit)->builder, "llvm.amdgcn." name, LLVMInt32TypeInContext((unit)->context), NULL, 0)
#define RH_GCN_WORD(unit, name, ...)                                                                                   \
    rh_build_call((unit)->builder, "llvm.amdgcn." name, LLVMInt32TypeInContext((unit)->context), RH_VALUES(__VA_ARGS__))

static inline LLVMValueRef rh_gcn_word(const struct rh_unit *unit, int64_t value)
{
    return rh_integer(LLVMInt32TypeInContext(unit->context), value);
}

#endif
