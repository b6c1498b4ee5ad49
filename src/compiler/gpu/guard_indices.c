/* LLVM 22's code generator takes an index for granted where it is an extension of a narrower integer:
 * - its vectoriser of loads and stores compares two such last indices in the narrow type, and as if their elements had
 *   one size. So `sine[byte + 64]` is `sine[byte]` to it, and a float3 at `i` is the float2 at `i`;
 * - when it takes a constant out of a signed sum, it believes that `inbounds` makes the index not negative;
 * - it takes one out of a sum that is cut short and extended again, as if the cut lost nothing.
 * So each offset gets a last index of zero, and keeps `inbounds` only where that does no harm, and a cut is frozen,
 * which hides what lies behind it. The vectoriser still finds the neighbours that scalar evolution can prove.
 * rh_start_llvm() deals with one more fault of this kind. */
#include "compiler/analysis/pointers.h"
#include "compiler/gpu/gpu.h"
#include "compiler/ir/map.h"

struct offset {
    struct rh_unit *unit;
    LLVMValueRef pointer;
    LLVMGEPNoWrapFlags flags;
};

static bool may_wrap_below_extension(LLVMValueRef index)
{
    bool is_narrow = rh_integer_bits(index) < 64;
    for (; LLVMIsASExtInst(index); index = LLVMGetOperand(index, 0))
        is_narrow = true;
    return is_narrow && LLVMGetInstructionOpcode(index) == LLVMAdd && !rh_cannot_wrap(index, true);
}

/* Follows the operations that the code generator looks through. */
static void freeze_cuts(struct rh_unit *unit, struct rh_map *seen, LLVMValueRef value)
{
    LLVMOpcode opcode = LLVMIsAInstruction(value) ? LLVMGetInstructionOpcode(value) : LLVMRet;
    bool is_sum = opcode == LLVMAdd || opcode == LLVMSub || opcode == LLVMOr || opcode == LLVMXor;
    if (!is_sum && opcode != LLVMSExt && opcode != LLVMZExt && opcode != LLVMGetElementPtr)
        return;
    if (rh_map_at(seen, value)->number++)
        return;
    for (int i = opcode == LLVMGetElementPtr; i < LLVMGetNumOperands(value); i++) {
        LLVMValueRef operand = LLVMGetOperand(value, i);
        freeze_cuts(unit, seen, operand);
        if (LLVMIsATruncInst(operand) && LLVMIsAInstruction(LLVMGetOperand(operand, 0)) &&
            !LLVMIsALoadInst(LLVMGetOperand(operand, 0)) && !LLVMIsAPHINode(LLVMGetOperand(operand, 0))) {
            rh_position_before(unit->builder, value);
            LLVMSetOperand(value, i, LLVMBuildFreeze(unit->builder, operand, ""));
        }
    }
}

static void add_index(void *context, LLVMValueRef index, int64_t scale)
{
    struct offset *offset = context;
    LLVMTypeRef element = LLVMArrayType2(LLVMInt8TypeInContext(offset->unit->context), (uint64_t)scale);
    LLVMValueRef indices[] = {index, LLVMConstNull(LLVMInt64TypeInContext(offset->unit->context))};
    offset->pointer = LLVMBuildGEPWithNoWrapFlags(offset->unit->builder, element, offset->pointer, indices, 2, "",
                                                  may_wrap_below_extension(index) ? 0 : offset->flags);
}

static void guard(struct rh_unit *unit, LLVMValueRef gep)
{
    bool varies = false;
    for (int i = 1; i < LLVMGetNumOperands(gep); i++)
        varies |= !LLVMIsAConstant(LLVMGetOperand(gep, i));
    if (!varies || LLVMGetTypeKind(LLVMTypeOf(gep)) != LLVMPointerTypeKind)
        return;
    /* Several indices are added in another order, of which the flags say nothing. */
    struct offset offset = {unit, LLVMGetOperand(gep, 0),
                            LLVMGetNumOperands(gep) == 2 ? LLVMGEPGetNoWrapFlags(gep) : 0};
    rh_position_before(unit->builder, gep);
    int64_t rest = rh_walk_gep(LLVMGetModuleDataLayout(unit->module), gep, add_index, &offset);
    LLVMValueRef bytes = rh_integer(LLVMInt64TypeInContext(unit->context), rest);
    LLVMTypeRef i8 = LLVMInt8TypeInContext(unit->context);
    rh_replace(gep, rest ? LLVMBuildGEP2(unit->builder, i8, offset.pointer, &bytes, 1, "") : offset.pointer);
}

void rh_guard_indices(struct rh_unit *unit)
{
    RH_EACH_FUNCTION (function, unit->module) {
        struct rh_map seen = {.arena = &unit->arena};
        RH_EACH_BLOCK (block, function)
            RH_EACH_INSTRUCTION (instruction, block)
                if (LLVMIsAGetElementPtrInst(instruction))
                    freeze_cuts(unit, &seen, instruction);
        RH_EACH_BLOCK (block, function)
            RH_EACH_INSTRUCTION (instruction, block)
                if (LLVMIsAGetElementPtrInst(instruction))
                    guard(unit, instruction);
    }
}
