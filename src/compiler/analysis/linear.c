#include "compiler/analysis/linear.h"

#include "compiler/analysis/pointers.h"

enum { MOST_STEPS = 64 };

enum extension { INEXACT, UNSIGNED, SIGNED, NOT_NEGATIVE };

struct taking {
    struct rh_linear *address;
    unsigned steps;
    bool fits;
};

static void add_term(struct taking *taking, struct rh_term term)
{
    struct rh_linear *address = taking->address;
    for (unsigned i = 0; i < address->count; i++)
        if (address->terms[i].value == term.value && address->terms[i].is_signed == term.is_signed) {
            address->terms[i].factor += term.factor;
            return;
        }
    taking->fits &= address->count < RH_MAX_TERMS;
    if (taking->fits)
        address->terms[address->count++] = term;
}

static unsigned bits_of(LLVMValueRef value)
{
    return LLVMGetIntTypeWidth(LLVMTypeOf(value));
}

static uint64_t extended(LLVMValueRef constant, enum extension extension)
{
    return extension != UNSIGNED ? (uint64_t)LLVMConstIntGetSExtValue(constant) : LLVMConstIntGetZExtValue(constant);
}

/* How the operands extend, if that gives the value's extension; INEXACT if it might wrap. */
static enum extension of_operands(LLVMValueRef value, enum extension extension, LLVMValueRef constant)
{
    if (bits_of(value) == 64)
        return SIGNED;
    if (extension == NOT_NEGATIVE && rh_cannot_wrap(value, false) && LLVMGetInstructionOpcode(value) != LLVMSub)
        return NOT_NEGATIVE;
    /* Had that wrapped, it would be negative. */
    if (extension == NOT_NEGATIVE && LLVMGetInstructionOpcode(value) == LLVMAdd && constant &&
        LLVMConstIntGetSExtValue(constant) > 0)
        return SIGNED;
    return !rh_cannot_wrap(value, extension != UNSIGNED) ? INEXACT : extension == UNSIGNED ? UNSIGNED : SIGNED;
}

static void take_apart(struct taking *taking, LLVMValueRef value, enum extension extension, uint64_t factor)
{
    if (LLVMIsAConstantInt(value)) {
        taking->address->constant += extended(value, extension) * factor;
        return;
    }
    LLVMValueRef constant = LLVMIsABinaryOperator(value) ? LLVMIsAConstantInt(LLVMGetOperand(value, 1)) : NULL;
    enum extension inner = ++taking->steps > MOST_STEPS ? INEXACT : of_operands(value, extension, constant);
    LLVMOpcode opcode = inner == INEXACT ? 0 : LLVMGetInstructionOpcode(value);
    if (opcode == LLVMAdd || opcode == LLVMSub || (opcode == LLVMOr && LLVMGetIsDisjoint(value))) {
        take_apart(taking, LLVMGetOperand(value, 0), inner, factor);
        take_apart(taking, LLVMGetOperand(value, 1), inner, opcode == LLVMSub ? -factor : factor);
    } else if (opcode == LLVMMul && constant) {
        take_apart(taking, LLVMGetOperand(value, 0), inner, factor * extended(constant, inner));
    } else if (opcode == LLVMShl && constant) {
        take_apart(taking, LLVMGetOperand(value, 0), inner, factor << LLVMConstIntGetZExtValue(constant) % 64);
    } else if (LLVMIsAZExtInst(value)) {
        take_apart(taking, LLVMGetOperand(value, 0), LLVMGetNNeg(value) ? NOT_NEGATIVE : UNSIGNED, factor);
    } else if (LLVMIsASExtInst(value) && extension != UNSIGNED) {
        take_apart(taking, LLVMGetOperand(value, 0), extension, factor);
    } else {
        add_term(taking, (struct rh_term){value, factor, extension != UNSIGNED});
    }
}

static void take_index(void *context, LLVMValueRef index, int64_t scale)
{
    struct taking *taking = context;
    taking->fits &= LLVMGetTypeKind(LLVMTypeOf(index)) == LLVMIntegerTypeKind && bits_of(index) <= 64;
    if (taking->fits)
        take_apart(taking, index, SIGNED, (uint64_t)scale);
}

bool rh_linear_address(struct rh_unit *unit, LLVMValueRef pointer, struct rh_linear *address)
{
    struct taking taking = {.address = address, .fits = true};
    *address = (struct rh_linear){0};
    for (; LLVMIsAGetElementPtrInst(pointer) || LLVMIsAAddrSpaceCastInst(pointer);
         pointer = LLVMGetOperand(pointer, 0)) {
        if (LLVMIsAAddrSpaceCastInst(pointer))
            continue;
        int64_t constant = rh_walk_gep(LLVMGetModuleDataLayout(unit->module), pointer, take_index, &taking);
        address->constant += (uint64_t)constant;
    }
    address->root = pointer;
    return taking.fits;
}
