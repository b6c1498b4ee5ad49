/* Spells short copies as loads and stores, which are checked for a whole warp at once and can have shadows in
 * registers. */
#include "compiler/instrument/locals.h"
#include "compiler/ir/compound.h"
#include "compiler/opt/split_accesses.h"

enum { MOST_PIECES = 16 };

static uint64_t widest_member(LLVMTargetDataRef layout, LLVMTypeRef type)
{
    uint64_t widest = rh_is_compound(type) ? 0 : LLVMABISizeOfType(layout, type);
    unsigned count = rh_member_count(type);
    for (unsigned i = 0; i < (LLVMGetTypeKind(type) == LLVMStructTypeKind ? count : count > 0); i++) {
        uint64_t size = widest_member(layout, rh_member_type(type, i));
        widest = RH_MAX(widest, size);
    }
    return widest;
}

static LLVMValueRef piece_of(struct rh_unit *unit, LLVMValueRef pointer, uint64_t offset)
{
    LLVMValueRef distance = rh_integer(LLVMInt64TypeInContext(unit->context), (int64_t)offset);
    return LLVMBuildGEP2(unit->builder, LLVMInt8TypeInContext(unit->context), pointer, &distance, 1, "");
}

void rh_spell_copy(struct rh_unit *unit, LLVMValueRef copy, LLVMTypeRef type)
{
    LLVMBuilderRef builder = unit->builder;
    LLVMValueRef target = LLVMGetOperand(copy, 0), origin = LLVMGetOperand(copy, 1), pieces[MOST_PIECES];

    uint64_t size = (uint64_t)rh_small_constant(LLVMGetOperand(copy, 2));
    if (!size || !LLVMIsNull(LLVMGetOperand(copy, 3)))
        return;
    unsigned alignments[] = {rh_stated_alignment(copy, 0), rh_stated_alignment(copy, 1)};
    uint64_t step = widest_member(LLVMGetModuleDataLayout(unit->module), type) > 4 ? 8 : 4;
    step = rh_alignment_at(RH_MIN(step, RH_MIN(alignments[0], alignments[1])), size);
    if (size / step > MOST_PIECES)
        return;
    rh_position_before(builder, copy);
    for (uint64_t at = 0; at < size; at += step) {
        pieces[at / step] =
            LLVMBuildLoad2(builder, LLVMIntTypeInContext(unit->context, 8 * step), piece_of(unit, origin, at), "");
        LLVMSetAlignment(pieces[at / step], at ? step : alignments[1]);
    }
    for (uint64_t at = 0; at < size; at += step)
        LLVMSetAlignment(LLVMBuildStore(builder, pieces[at / step], piece_of(unit, target, at)),
                         at ? step : alignments[0]);
    LLVMInstructionEraseFromParent(copy);
}

void rh_spell_short_copies(struct rh_locals *locals)
{
    RH_EACH_FUNCTION (function, locals->unit->module)
        if (rh_name_starts(function, "llvm.memcpy.") || rh_name_starts(function, "llvm.memmove."))
            RH_EACH_USE (use, function) {
                LLVMValueRef copy = LLVMGetUser(use), origin = LLVMGetOperand(copy, 1);
                const struct rh_local *to = rh_local_at(locals, LLVMGetOperand(copy, 0)),
                                      *from = rh_local_at(locals, origin);
                if (!to != !from && !rh_is_always_written(locals, origin))
                    rh_spell_copy(locals->unit, copy, LLVMGetAllocatedType((to ? to : from)->alloca));
            }
}
