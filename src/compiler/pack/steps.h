/* The steps of rh_pack. Tables are made in the unit's arena. */
#ifndef RH_COMPILER_PACK_STEPS_H
#define RH_COMPILER_PACK_STEPS_H

#include "compiler/ir/ir.h"
#include "compiler/ir/unit.h"
#include "format/code_object.h"

static inline bool rh_pack_is_kernel(LLVMValueRef function)
{
    return LLVMGetFunctionCallConv(function) == LLVMAMDGPUKERNELCallConv && !LLVMIsDeclaration(function);
}

/* A function's string attribute; empty if it has none. */
const char *rh_pack_attribute(LLVMValueRef function, const char *key);

struct rh_pack_input {
    const struct rh_bitcode *bitcode;
    const struct rh_chip *chip; /* NULL if it goes with any */
    uint64_t source;            /* the same for each chip's compilation of one file; 0 if unknown */
    bool saw_no_chip;           /* it predates chips, or is CUDA */
    bool is_wide;
    bool has_code;
};

/* Gives the chips that every source with device code was compiled as, or none if no source names one. NULL on failure.
 */
struct rh_pack_input *rh_pack_sort(struct rh_unit *unit, const struct rh_bitcode *files, size_t count,
                                   rh_chip_set *common);

/* Needs code as clang writes it, with one computed jump in a function at most. */
void rh_pack_number_labels(struct rh_unit *unit);

/* Needs one file's code, as clang writes it. */
void rh_pack_expose_statics(LLVMModuleRef module);

/* Needs code as clang writes it. */
void rh_pack_store_shared_addresses(struct rh_unit *unit);

/* What tells this module's callbacks from those of the same name in others. Needs unused code still there. */
uint64_t rh_pack_make_stamp(struct rh_unit *unit);
/* Replaces function addresses by numbers, and indirect calls by calls to dispatchers. */
void rh_pack_number_functions(struct rh_unit *unit, uint64_t stamp);

/* What a function of that type loads or stores, if it could be an FFT callback; else NULL. */
LLVMTypeRef rh_pack_callback_element(const struct rh_unit *unit, LLVMTypeRef type);
void rh_pack_add_callback_kernel(struct rh_unit *unit, LLVMValueRef callback, uint64_t pointer);

/* Needs functions numbered, and unused code gone. Fails on the first instruction that it lacks. */
void rh_pack_translate_ptx(struct rh_unit *unit);
/* Fails on the first thing in the module that no back end could compile. Needs unused code gone. */
bool rh_pack_check(struct rh_unit *unit);

/* Needs the chip. Fills in the kernels and the wavefront size. */
bool rh_pack_describe_kernels(struct rh_unit *unit, struct rh_code_object *object);

/* Fills in the data segment and the globals, which are the variables of external linkage, and renames all variables
 * by their offsets. Needs functions numbered. */
bool rh_pack_gather_data(struct rh_unit *unit, struct rh_code_object *object);

/* A function's or variable's name as the source spells it. */
const char *rh_pack_source_name(struct rh_unit *unit, LLVMValueRef value);

#endif
