#include <llvm-c/Target.h>

#include "compiler/cpu/machine/thread_block.h"
#include "compiler/ir/parameters.h"

unsigned rh_block_threads(const struct rh_unit *unit)
{
    const uint32_t *shape = unit->request->facts.block;
    return shape[0] * shape[1] * shape[2];
}

LLVMValueRef rh_build_field_address(struct rh_unit *unit, LLVMValueRef block, size_t offset)
{
    LLVMValueRef index = LLVMConstInt(LLVMInt64TypeInContext(unit->context), offset, false);
    return LLVMBuildGEP2(unit->builder, LLVMInt8TypeInContext(unit->context), block, &index, 1, "");
}

LLVMValueRef rh_build_field(struct rh_unit *unit, LLVMValueRef block, size_t offset, LLVMTypeRef type)
{
    LLVMValueRef load = LLVMBuildLoad2(unit->builder, type, rh_build_field_address(unit, block, offset), "");
    rh_set_metadata(load, "invariant.load", LLVMMDNodeInContext2(unit->context, NULL, 0));
    return load;
}

LLVMValueRef rh_build_thread_count(struct rh_unit *unit, LLVMValueRef block)
{
    LLVMTypeRef i32 = LLVMInt32TypeInContext(unit->context);
    unsigned threads = rh_block_threads(unit);
    return threads ? rh_integer(i32, threads) : rh_build_field(unit, block, RH_BLOCK_FIELD(threads), i32);
}

static void state_number(struct rh_unit *unit, LLVMValueRef load, const char *kind, uint64_t number)
{
    LLVMMetadataRef item = LLVMValueAsMetadata(LLVMConstInt(LLVMInt64TypeInContext(unit->context), number, false));
    rh_set_metadata(load, kind, LLVMMDNodeInContext2(unit->context, &item, 1));
}

static LLVMValueRef build_argument(struct rh_unit *unit, LLVMValueRef buffer, struct rh_parameter place,
                                   LLVMTypeRef type)
{
    if (place.is_byref)
        return LLVMBuildPointerCast(unit->builder, rh_build_field_address(unit, buffer, place.offset), type, "");
    LLVMValueRef stored = rh_build_field(unit, buffer, place.offset, rh_stored_type(unit, type));
    LLVMSetAlignment(stored, place.alignment);
    return rh_build_from_stored(unit, stored, type);
}

LLVMValueRef *rh_build_arguments(struct rh_unit *unit, LLVMValueRef block)
{
    LLVMValueRef *arguments = RH_NEW(&unit->arena, LLVMValueRef, LLVMCountParams(unit->kernel));
    LLVMValueRef buffer =
        rh_build_field(unit, block, RH_BLOCK_FIELD(arguments), LLVMPointerTypeInContext(unit->context, 0));
    uint64_t end = 0, largest_alignment = 1;
    for (unsigned i = 0; i < LLVMCountParams(unit->kernel); i++) {
        LLVMTypeRef type = LLVMTypeOf(LLVMGetParam(unit->kernel, i));
        if (rh_member_at(unit, i)) {
            arguments[i] = rh_build_field(unit, buffer, rh_member_at(unit, i)->offset, type);
            continue;
        }
        struct rh_parameter place = rh_place_parameter(unit, i, end);
        arguments[i] = build_argument(unit, buffer, place, type);
        end = place.offset + place.size;
        largest_alignment = RH_MAX(largest_alignment, place.alignment);
    }
    /* So that loads of arguments can be hoisted out of any branch. */
    state_number(unit, buffer, "dereferenceable", end);
    state_number(unit, buffer, "align", largest_alignment);
    return arguments;
}
