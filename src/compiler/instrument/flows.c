/* Follows a loaded value on to its uses. */
#include "compiler/instrument/steps.h"
#include "compiler/ir/ops.h"

static const char source_mark[] = "rh.source";

struct walk {
    struct rh_arena *arena;
    struct rh_map seen;
    LLVMValueRef *values;
    size_t count;
};

static void visit(struct walk *walk, LLVMValueRef value)
{
    if (!rh_map_at(&walk->seen, value)->number++)
        RH_PUSH(walk->arena, walk->values, walk->count, value);
}

static struct walk start_walk(struct rh_arena *arena, LLVMValueRef value)
{
    struct walk walk = {.arena = arena, .seen = {.arena = arena}};
    visit(&walk, value);
    return walk;
}

void rh_check_note_loads(struct rh_unit *unit)
{
    if (!(unit->request->target.checks & RH_CHECKS(UNINITIALIZED)))
        return;
    RH_EACH_FUNCTION (function, unit->module)
        RH_EACH_BLOCK (block, function)
            RH_EACH_INSTRUCTION (instruction, block)
                if (LLVMIsALoadInst(instruction))
                    rh_set_metadata(instruction, source_mark, LLVMMDNodeInContext2(unit->context, NULL, 0));
}

bool rh_is_source_load(LLVMValueRef load)
{
    return rh_metadata(load, source_mark);
}

/* SROA takes a small struct apart, and puts it together again, with shifts and masks. */
static bool passes_on(LLVMValueRef user, LLVMValueRef value, bool in_pieces)
{
    switch (LLVMGetInstructionOpcode(user)) {
    case LLVMPHI:
    case LLVMBitCast:
    case LLVMFreeze:
    case LLVMInsertValue:
    case LLVMExtractValue:
    case LLVMShuffleVector:
    case LLVMInsertElement:
    case LLVMExtractElement:
        return true;
    case LLVMSelect:
        return LLVMGetOperand(user, 0) != value;
    case LLVMZExt:
    case LLVMTrunc:
    case LLVMOr:
        return in_pieces;
    case LLVMShl:
    case LLVMLShr:
    case LLVMAnd:
        return in_pieces && LLVMIsAConstant(LLVMGetOperand(user, 1));
    default:
        return rh_op_of_call(user) == RH_OP_SHUFFLE && LLVMGetOperand(user, 1) == value;
    }
}

static bool hands_over(LLVMValueRef user, LLVMValueRef value)
{
    if (LLVMIsAStoreInst(user))
        return LLVMGetOperand(user, 1) != value;
    return LLVMIsAReturnInst(user) || (rh_callee(user) && !LLVMIsDeclaration(rh_callee(user)));
}

static bool is_only_copied(struct rh_arena *arena, LLVMValueRef load, bool in_pieces)
{
    struct walk walk = start_walk(arena, load);
    for (size_t i = 0; i < walk.count; i++)
        RH_EACH_USE (use, walk.values[i]) {
            if (passes_on(LLVMGetUser(use), walk.values[i], in_pieces))
                visit(&walk, LLVMGetUser(use));
            else if (!hands_over(LLVMGetUser(use), walk.values[i]))
                return false;
        }
    return true;
}

static LLVMValueRef only_user(LLVMValueRef value)
{
    LLVMUseRef use = LLVMGetFirstUse(value);
    return use && !LLVMGetNextUse(use) ? LLVMGetUser(use) : NULL;
}

/* Setting a bit-field keeps its neighbours' bits, whatever they are. */
static bool sets_bit_field(LLVMValueRef load)
{
    LLVMValueRef user = only_user(load);
    if (!user || LLVMGetInstructionOpcode(user) != LLVMAnd || !LLVMIsAConstant(LLVMGetOperand(user, 1)))
        return false;
    user = only_user(user);
    user = user && LLVMGetInstructionOpcode(user) == LLVMOr ? only_user(user) : user;
    return LLVMIsAStoreInst(user) && LLVMGetOperand(user, 1) == LLVMGetOperand(load, 0);
}

/* A piece of a struct's copy may be padding, and so may a byte or a part of a word that the source only moves. */
enum rh_check_need rh_need_of(struct rh_arena *arena, LLVMValueRef load)
{
    if (!rh_is_source_load(load))
        return is_only_copied(arena, load, true) ? RH_NEEDS_NONE : RH_NEEDS_SOME;
    if (!LLVMGetFirstUse(load) || sets_bit_field(load))
        return RH_NEEDS_NONE;
    if (!is_only_copied(arena, load, false))
        return RH_NEEDS_ALL;
    return LLVMTypeOf(load) == LLVMInt8TypeInContext(LLVMGetValueContext(load)) ? RH_NEEDS_NONE : RH_NEEDS_SOME;
}

bool rh_seeds_exchange(struct rh_arena *arena, LLVMValueRef load)
{
    struct walk walk = start_walk(arena, load);
    for (size_t i = 0; i < walk.count; i++)
        RH_EACH_USE (use, walk.values[i]) {
            LLVMValueRef user = LLVMGetUser(use);
            if (LLVMIsAAtomicCmpXchgInst(user) && LLVMGetOperand(user, 1) == walk.values[i])
                return true;
            if (LLVMIsAPHINode(user) || LLVMIsACastInst(user))
                visit(&walk, user);
        }
    return false;
}
