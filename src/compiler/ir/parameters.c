#include "compiler/ir/parameters.h"

#include <llvm-c/Target.h>
#include <string.h>

#include "compiler/ir/ir.h"

/* A parameter's attribute, which code objects hold. Its value is one character: '0' plus the power of two. */
#define ALIGNMENT "rosehip-alignment"

enum { WIDE_ALIGNMENT = 16 };

static bool is_wide_integer(LLVMTypeRef type)
{
    return LLVMGetTypeKind(type) == LLVMIntegerTypeKind && LLVMGetIntTypeWidth(type) > 64;
}

static uint64_t size_of(const struct rh_unit *unit, LLVMTypeRef type)
{
    return is_wide_integer(type) ? rh_align_up(LLVMGetIntTypeWidth(type), 64) / 8
                                 : LLVMABISizeOfType(LLVMGetModuleDataLayout(unit->module), type);
}

static uint64_t alignment_of(const struct rh_unit *unit, unsigned index, LLVMTypeRef type, bool is_byref)
{
    LLVMAttributeRef stated = is_byref ? rh_attribute(unit->kernel, index + 1, "align") : NULL;
    if (stated)
        return LLVMGetEnumAttributeValue(stated);
    LLVMAttributeRef noted = LLVMGetStringAttributeAtIndex(unit->kernel, index + 1, ALIGNMENT, strlen(ALIGNMENT));
    if (noted)
        return UINT64_C(1) << (*LLVMGetStringAttributeValue(noted, &(unsigned){0}) - '0');
    return is_wide_integer(type) ? WIDE_ALIGNMENT : LLVMABIAlignmentOfType(LLVMGetModuleDataLayout(unit->module), type);
}

struct rh_parameter rh_place_parameter(const struct rh_unit *unit, unsigned index, uint64_t end)
{
    LLVMAttributeRef byref = rh_attribute(unit->kernel, index + 1, "byref");
    LLVMTypeRef type = byref ? LLVMGetTypeAttributeValue(byref) : LLVMTypeOf(LLVMGetParam(unit->kernel, index));
    uint64_t alignment = alignment_of(unit, index, type, byref);
    return (struct rh_parameter){rh_align_up(end, alignment), size_of(unit, type), alignment, byref};
}

/* Clang starts a kernel by storing each parameter in a variable, which has the alignment of its type in the source.
 * Returns 0 if there is none. */
static uint64_t variable_alignment(LLVMValueRef parameter)
{
    RH_EACH_USE (use, parameter) {
        LLVMValueRef user = LLVMGetUser(use);
        if (LLVMIsACastInst(user))
            return variable_alignment(user);
        if (LLVMIsAStoreInst(user) && LLVMIsAAllocaInst(rh_root_of(LLVMGetOperand(user, 1))))
            return LLVMGetAlignment(user);
    }
    return 0;
}

void rh_note_alignments(struct rh_unit *unit)
{
    for (unsigned i = 0; i < LLVMCountParams(unit->kernel); i++) {
        struct rh_parameter place = rh_place_parameter(unit, i, 0);
        uint64_t alignment = place.is_byref ? 0 : variable_alignment(LLVMGetParam(unit->kernel, i));
        if (!alignment || alignment >= place.alignment)
            continue;
        char power = (char)('0' + __builtin_ctzll(alignment));
        LLVMAddAttributeAtIndex(unit->kernel, i + 1,
                                LLVMCreateStringAttribute(unit->context, ALIGNMENT, strlen(ALIGNMENT), &power, 1));
    }
}

LLVMTypeRef rh_stored_type(const struct rh_unit *unit, LLVMTypeRef type)
{
    LLVMTypeRef element = LLVMGetTypeKind(type) == LLVMVectorTypeKind ? LLVMGetElementType(type) : type;
    bool is_odd =
        LLVMGetTypeKind(element) == LLVMIntegerTypeKind && LLVMGetIntTypeWidth(element) != 8 * size_of(unit, element);
    return is_odd ? LLVMIntTypeInContext(unit->context, 8 * size_of(unit, type)) : type;
}

LLVMValueRef rh_build_from_stored(struct rh_unit *unit, LLVMValueRef stored, LLVMTypeRef type)
{
    if (LLVMTypeOf(stored) == type)
        return stored;
    unsigned bits = LLVMSizeOfTypeInBits(LLVMGetModuleDataLayout(unit->module), type);
    stored = LLVMBuildTrunc(unit->builder, stored, LLVMIntTypeInContext(unit->context, bits), "");
    return LLVMBuildBitCast(unit->builder, stored, type, "");
}
