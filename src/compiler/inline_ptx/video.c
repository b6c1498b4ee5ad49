/* The video instructions, which compute on parts of words with no overflow, and then saturate, accumulate or merge. */
#include <string.h>

#include "compiler/inline_ptx/machine.h"

#define BAD_SELECTOR "it has no such selector"

/* Parts of a word, as a selector such as .b3210 lists them: the last is for the lowest place. */
struct selection {
    unsigned bits, count, parts[4];
};

/* `limit` is how many bits the parts are chosen from. */
static struct selection selection_of(struct rh_ptx_machine *m, unsigned operand, const char *otherwise, unsigned limit)
{
    const char *text = m->in->operands[operand].selector ? m->in->operands[operand].selector : otherwise;
    struct selection selection = {.bits = *text == 'b' ? 8 : 16, .count = strlen(text) - 1};
    bool fits = strchr("bh", *text) && selection.count >= 1 && selection.count * selection.bits <= 32;
    for (unsigned i = 0; fits && i < selection.count; i++) {
        selection.parts[i] = text[selection.count - i] - '0';
        fits = selection.parts[i] < limit / selection.bits;
    }
    if (!fits)
        m->objection = BAD_SELECTOR;
    return fits ? selection : (struct selection){.bits = 8, .count = 1};
}

static struct selection single_part(struct rh_ptx_machine *m, unsigned operand)
{
    struct selection selection =
        m->in->operands[operand].selector ? selection_of(m, operand, "", 32) : (struct selection){32, 1, {0}};
    if (selection.count != 1)
        m->objection = BAD_SELECTOR;
    return selection;
}

/* Of a and b, which are operands 1 and 2. A comparison names no type for its result. */
static bool has_sign(const struct rh_ptx_machine *m, unsigned operand)
{
    return is_named(m, "vset*") ? operand && is_signed(m, operand - 1) : is_signed(m, operand);
}

static LLVMValueRef scalar_source(struct rh_ptx_machine *m, unsigned operand)
{
    struct selection from = single_part(m, operand);
    return resize(m, element(m, source(m, operand), from.bits, *from.parts), 64, has_sign(m, operand));
}

static LLVMValueRef compute(struct rh_ptx_machine *m, LLVMValueRef a, LLVMValueRef b)
{
    if (is_named(m, "vset*"))
        return resize(m, rh_ptx_order(m, a, b, true), rh_integer_bits(a), false);
    if (is_named(m, "vmin* vmax*"))
        return intrinsic(m, is_named(m, "vmin*") ? "llvm.smin" : "llvm.smax", RH_VALUES(a, b));
    if (is_named(m, "vshl vshr")) {
        b = has(m, "wrap") ? apply(m, LLVMAnd, b, 31) : intrinsic(m, "llvm.umin", RH_VALUES(b, like(b, 32)));
        if (is_named(m, "vshr"))
            return binary(m, LLVMAShr, a, b);
        /* The result has 34 bits. */
        return apply(m, LLVMAShr, apply(m, LLVMShl, binary(m, LLVMShl, a, b), 30), 30);
    }
    LLVMValueRef result = binary(m, is_named(m, "vadd* vavrg*") ? LLVMAdd : LLVMSub, a, b);
    if (is_named(m, "vavrg*")) /* rounded away from zero */
        return apply(m, LLVMAShr, choose(m, test(m, LLVMIntSLT, result, 0), result, apply(m, LLVMAdd, result, 1)), 1);
    return is_named(m, "vabsdiff*") ? intrinsic(m, "llvm.abs", RH_VALUES(result, number(m, 1, 0))) : result;
}

static LLVMValueRef merge(struct rh_ptx_machine *m, LLVMValueRef word, unsigned bits, unsigned index,
                          LLVMValueRef value)
{
    uint64_t mask = (UINT64_MAX >> (64 - bits)) << (bits * index);
    return with_element(m, apply(m, LLVMAnd, word, (int64_t)~mask), index, resize(m, value, bits, false));
}

void rh_ptx_video(struct rh_ptx_machine *m)
{
    struct selection to = single_part(m, 0);
    if ((m->in->operand_count == 4) < (to.bits < 32) + has(m, "add min max"))
        m->objection = "it needs a fourth operand for either a merge or a second operation";
    LLVMValueRef a = scalar_source(m, 1), result = compute(m, a, scalar_source(m, 2)), c = source(m, 3);
    if (has(m, "sat"))
        result = saturate(m, result, to.bits, has_sign(m, 0));
    LLVMValueRef wide = resize(m, c, 64, has_sign(m, 0));
    if (has(m, "add"))
        result = binary(m, LLVMAdd, result, wide);
    else if (has(m, "min max"))
        result = intrinsic(m, has(m, "min") ? "llvm.smin" : "llvm.smax", RH_VALUES(result, wide));
    deliver(m, merge(m, c, to.bits, *to.parts, result));
}

void rh_ptx_video_multiply(struct rh_ptx_machine *m)
{
    bool as_signed = is_signed(m, 1) || is_signed(m, 2);
    LLVMValueRef a = scalar_source(m, 1), sum = binary(m, LLVMMul, a, scalar_source(m, 2));
    sum = apply(m, LLVMAdd, binary(m, LLVMAdd, sum, resize(m, source(m, 3), 64, as_signed)), has(m, "po"));
    sum = apply(m, as_signed ? LLVMAShr : LLVMLShr, sum, has(m, "shr7") ? 7 : has(m, "shr15") ? 15 : 0);
    if (has(m, "sat"))
        sum = as_signed ? saturate(m, sum, 32, true) : intrinsic(m, "llvm.umin", RH_VALUES(sum, like(sum, UINT32_MAX)));
    deliver(m, resize(m, sum, 32, false));
}

/* A part of the two sources, which are numbered as one. */
static LLVMValueRef packed_source(struct rh_ptx_machine *m, unsigned operand, unsigned bits, unsigned place)
{
    static const char *const defaults[2][2] = {{"b3210", "b7654"}, {"h10", "h32"}};
    struct selection from = selection_of(m, operand, defaults[bits == 16][operand - 1], 64);
    unsigned count = 32 / bits, index = from.parts[place];
    if (from.bits != bits || from.count != count) {
        m->objection = BAD_SELECTOR;
        index = 0;
    }
    return resize(m, element(m, source(m, 1 + index / count), bits, index % count), 32, has_sign(m, operand));
}

void rh_ptx_video_parts(struct rh_ptx_machine *m)
{
    unsigned bits = strchr(m->in->name, '4') ? 8 : 16;
    struct selection to = selection_of(m, 0, bits == 8 ? "b3210" : "h10", 32);
    if (to.bits != bits)
        m->objection = BAD_SELECTOR;
    LLVMValueRef word = source(m, 3);
    for (unsigned i = 0; i < to.count && !m->objection; i++) {
        LLVMValueRef a = packed_source(m, 1, bits, to.parts[i]);
        LLVMValueRef result = compute(m, a, packed_source(m, 2, bits, to.parts[i]));
        if (has(m, "sat"))
            result = saturate(m, result, bits, has_sign(m, 0));
        word = has(m, "add") ? binary(m, LLVMAdd, word, result) : merge(m, word, bits, to.parts[i], result);
    }
    deliver(m, word);
}
