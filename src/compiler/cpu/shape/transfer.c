/* The shape of each kind of instruction: first what can be proved, and failing that, what is worth guessing. */
#include <string.h>

#include "compiler/analysis/pointers.h"
#include "compiler/cpu/shape/analysis.h"
#include "compiler/ir/ir.h"
#include "compiler/ir/ops.h"

#define NO_GUESS "rh.no_guess"

enum {
    MAX_DOUBT = 24,     /* a guessed value is recomputed as a vector where needed, so its chain is kept short */
    LEAST_PERIODS = 2,  /* a constant divisor this many times a group's span is missed more often than crossed */
    LONG_GROUP = 16,    /* lanes, whose words fill any register */
    MAX_SPAN = 1 << 20, /* of a guess's subject */
};

LLVMOpcode rh_shape_opcode(LLVMValueRef instruction)
{
    LLVMOpcode opcode = LLVMGetInstructionOpcode(instruction);
    return opcode == LLVMOr && LLVMGetIsDisjoint(instruction) ? LLVMAdd : opcode;
}

unsigned rh_input_count(LLVMValueRef instruction)
{
    return LLVMIsACallInst(instruction) ? LLVMGetNumArgOperands(instruction)
                                        : (unsigned)LLVMGetNumOperands(instruction);
}

struct transfer {
    const struct rh_analysis *analysis;
    LLVMValueRef instruction;
    unsigned bits;              /* of the result; 0 if it is no integer or pointer */
    struct rh_traits inputs[3]; /* the first ones */
    unsigned flat_group;        /* within which all inputs are the same */
    bool any_varying;
    struct rh_traits result;
};

static struct rh_shape flat(const struct transfer *t)
{
    return rh_shape_flat(t->analysis->width, t->bits ? t->bits : 64, t->flat_group, 0);
}

static void add_index(void *context, LLVMValueRef index, int64_t scale)
{
    struct transfer *t = context;
    struct rh_shape term = rh_traits_of(t->analysis, index).shape;
    struct rh_shape factor = rh_shape_constant(term.width, 64, scale);
    term = rh_shape_resize(&term, 64, true);
    term = rh_shape_binary(LLVMMul, &term, &factor);
    t->result.shape = rh_shape_binary(LLVMAdd, &t->result.shape, &term);
}

static struct rh_shape address(struct transfer *t)
{
    t->result.shape = t->inputs[0].shape;
    int64_t offset = rh_walk_gep(t->analysis->layout, t->instruction, add_index, t);
    struct rh_shape constant = rh_shape_constant(t->analysis->width, 64, offset);
    return rh_shape_binary(LLVMAdd, &t->result.shape, &constant);
}

/* A vector runs a primitive once for all its lanes, whatever their operands. */
static struct rh_shape primitive(struct transfer *t, enum rh_op op)
{
    unsigned width = t->analysis->width;
    t->result.place = op == RH_OP_CPU_SHARED || op == RH_OP_CPU_BLOCK ? RH_PLACE_SHARED
                      : op == RH_OP_CPU_FRAME                         ? RH_PLACE_PRIVATE
                                                                      : RH_PLACE_ANY;
    if (op == RH_OP_CPU_AMONG || (op == RH_OP_SHUFFLE && !rh_surely_uniform(&t->inputs[2])))
        return rh_shape_varying(width);
    t->result.doubt = 0;
    t->flat_group = width;
    return flat(t);
}

static struct rh_shape call(struct transfer *t)
{
    enum rh_op op = rh_op_of_call(t->instruction);
    if (op)
        return primitive(t, op);
    const struct rh_shape *a = &t->inputs[0].shape, *b = &t->inputs[1].shape;
    if (t->bits && rh_extremum(t->instruction)) {
        struct rh_shape picks_first = rh_shape_compare(rh_extremum(t->instruction), a, b);
        return rh_shape_select(&picks_first, a, b);
    }
    return flat(t);
}

static struct rh_shape prove(struct transfer *t)
{
    const struct rh_shape *a = &t->inputs[0].shape, *b = &t->inputs[1].shape;
    LLVMOpcode opcode = rh_shape_opcode(t->instruction);
    bool integers =
        t->bits && rh_input_count(t->instruction) && rh_shape_bits(LLVMTypeOf(LLVMGetOperand(t->instruction, 0)));
    switch (opcode) {
    case LLVMCall:
        return call(t);
    case LLVMLoad:
        return t->result.doubt ? rh_shape_varying(t->analysis->width) : flat(t);
    case LLVMSelect:
        t->result.place = t->inputs[1].place == t->inputs[2].place ? t->inputs[1].place : RH_PLACE_ANY;
        return integers ? rh_shape_select(a, b, &t->inputs[2].shape) : flat(t);
    case LLVMICmp:
        return integers ? rh_shape_compare(LLVMGetICmpPredicate(t->instruction), a, b) : flat(t);
    case LLVMGetElementPtr:
        t->result.place = t->inputs[0].place;
        return integers ? address(t) : flat(t);
    case LLVMAddrSpaceCast:
    case LLVMFreeze:
        t->result.place = t->inputs[0].place;
        return *a;
    case LLVMTrunc:
    case LLVMZExt:
    case LLVMSExt:
    case LLVMPtrToInt:
    case LLVMIntToPtr:
        return integers ? rh_shape_resize(a, t->bits, opcode == LLVMSExt) : flat(t);
    default:
        return integers && LLVMIsABinaryOperator(t->instruction) ? rh_shape_binary(opcode, a, b) : flat(t);
    }
}

static bool can_be_subject(const struct rh_shape *shape)
{
    uint64_t span = rh_shape_widest_span(shape);
    return span && span < MAX_SPAN && shape->bits > 1 && span < UINT64_C(1) << (shape->bits - 2);
}

void rh_forbid_guess(LLVMValueRef instruction)
{
    rh_set_metadata(instruction, NO_GUESS, LLVMMDNodeInContext2(LLVMGetValueContext(instruction), NULL, 0));
}

bool rh_forbids_guess(LLVMValueRef instruction)
{
    return rh_metadata(instruction, NO_GUESS);
}

static void make_guess(struct transfer *t, enum rh_guess guess, unsigned subject, struct rh_shape shape)
{
    if (rh_is_varying(&shape) || rh_forbids_guess(t->instruction) ||
        !rh_pass_may_choose(t->analysis->unit, RH_PASS_GUESS_SHAPES))
        return;
    t->result.shape = shape;
    t->result.guess = guess;
    t->result.subject = subject;
}

/* `period` is how far the subject goes between the steps of a division; 0 where that is not known. */
static void guess_periodic(struct transfer *t, const struct rh_shape *subject, uint64_t period, bool is_remainder)
{
    uint64_t span = rh_shape_widest_span(subject);
    bool aligned = subject->align && subject->align < 32 && span >> subject->align == 0 &&
                   period % (UINT64_C(1) << subject->align) == 0;
    bool often_crossed = period && period / RH_SAFE_PERIODS <= span && !aligned;
    if (often_crossed && (period / LEAST_PERIODS <= span || t->result.shape.group >= RH_MIN_GROUP))
        return;
    t->result.frail |= often_crossed;
    if (is_remainder)
        make_guess(t, RH_GUESS_FOLLOWS, 0, rh_shape_weaken(subject, subject->group, 0));
    else
        make_guess(t, RH_GUESS_LEVEL, 0, rh_shape_flat(subject->width, t->bits, subject->group, 0));
}

/* A partner `i ^ step`, or a ring's `i & mask`. */
static void guess_low_bits(struct transfer *t, unsigned position, const struct rh_shape *subject)
{
    for (unsigned lane = 0; lane < subject->width; lane++)
        if (subject->lanes[lane] < 0 || subject->lanes[lane] >= RH_MAX_WIDTH || subject->lanes[lane] >> subject->align)
            return;
    if (rh_settled_group(subject) == subject->group) {
        make_guess(t, RH_GUESS_LOW_BITS, position, rh_shape_weaken(subject, subject->group, 0));
        t->result.frail = true;
    }
}

static void guess_binary(struct transfer *t, unsigned position, const struct rh_shape *subject)
{
    const struct rh_shape *other = &t->inputs[1 - position].shape;
    LLVMOpcode opcode = rh_shape_opcode(t->instruction);
    uint64_t constant = rh_is_constant(other) ? (uint64_t)other->lanes[0] : 0;
    bool is_remainder = opcode == LLVMURem || opcode == LLVMSRem;
    if (opcode == LLVMICmp) {
        LLVMIntPredicate predicate = LLVMGetICmpPredicate(t->instruction);
        make_guess(t, predicate == LLVMIntEQ || predicate == LLVMIntNE ? RH_GUESS_UNEQUAL : RH_GUESS_LEVEL, position,
                   rh_shape_flat(subject->width, 1, subject->group, 0));
    } else if (rh_extremum(t->instruction)) {
        make_guess(t, RH_GUESS_FOLLOWS, position, rh_shape_weaken(subject, subject->group, 0));
    } else if (position == 0 && (is_remainder || opcode == LLVMUDiv || opcode == LLVMSDiv)) {
        guess_periodic(t, subject, constant, is_remainder);
        t->result.costly |= !constant;
    } else if (position == 0 && (opcode == LLVMLShr || opcode == LLVMAShr) && constant < 63) {
        guess_periodic(t, subject, constant ? UINT64_C(1) << constant : 0, false);
    } else if (position == 0 && opcode == LLVMAnd && constant && !(constant & (constant + 1))) {
        guess_periodic(t, subject, constant + 1, true);
    } else if (!rh_is_known(other) && (opcode == LLVMAnd || opcode == LLVMOr || opcode == LLVMXor)) {
        guess_low_bits(t, position, subject);
    }
}

/* Finds the one of two inputs that differs within groups where the other does not. */
static bool find_subject(const struct transfer *t, unsigned first, unsigned *position, struct rh_shape *subject)
{
    const struct rh_shape *a = &t->inputs[first].shape, *b = &t->inputs[first + 1].shape;
    bool second = rh_flat_group(a) > rh_flat_group(b);
    *position = first + second;
    *subject = rh_shape_weaken(second ? b : a, rh_flat_group(second ? a : b), (second ? b : a)->bits - 1u);
    return !rh_is_varying(subject) && can_be_subject(subject);
}

static void guess(struct transfer *t)
{
    LLVMOpcode opcode = rh_shape_opcode(t->instruction);
    const struct rh_shape *first = &t->inputs[0].shape;
    struct rh_shape subject;
    unsigned position;
    if (opcode == LLVMZExt || opcode == LLVMSExt) {
        if (can_be_subject(first))
            make_guess(t, RH_GUESS_FOLLOWS, 0, rh_shape_assume_exact(first, t->bits));
    } else if (opcode == LLVMSelect) {
        if (t->inputs[0].doubt && find_subject(t, 1, &position, &subject))
            make_guess(t, RH_GUESS_SELECTED, position, rh_shape_weaken(&subject, rh_flat_group(first), RH_ALIGN_KNOWN));
    } else if (opcode == LLVMICmp || LLVMIsABinaryOperator(t->instruction) || rh_extremum(t->instruction)) {
        if (find_subject(t, 0, &position, &subject))
            guess_binary(t, position, &subject);
    }
}

static void read_inputs(struct transfer *t)
{
    t->flat_group = t->analysis->width;
    for (unsigned i = 0; i < rh_input_count(t->instruction); i++) {
        struct rh_traits input = rh_traits_of(t->analysis, LLVMGetOperand(t->instruction, i));
        t->flat_group = RH_MIN(t->flat_group, rh_flat_group(&input.shape));
        t->result.doubt = RH_MAX(t->result.doubt, input.doubt);
        t->any_varying |= rh_is_varying(&input.shape);
        t->result.costly |= input.costly;
        t->result.frail |= input.frail;
        if (i < RH_COUNT(t->inputs))
            t->inputs[i] = input;
    }
}

/* A proof for smaller groups would cut every access through the result into pieces: 1,000 is a multiple of 8, but
 * `i / 1000` is far more often level than that shows. A row's number that fills registers loses nothing, though. */
static unsigned least_useful_group(const struct transfer *t)
{
    LLVMOpcode opcode = LLVMGetInstructionOpcode(t->instruction);
    if (opcode == LLVMZExt || opcode == LLVMSExt)
        return t->flat_group >= LONG_GROUP ? t->flat_group : t->inputs[0].shape.group;
    return rh_is_division(opcode) ? RH_MAX(RH_MIN(t->inputs[0].shape.group, LONG_GROUP), RH_MIN_GROUP) : RH_MIN_GROUP;
}

struct rh_traits rh_transfer(const struct rh_analysis *analysis, LLVMValueRef instruction)
{
    LLVMTypeRef type = LLVMTypeOf(instruction);
    if (LLVMGetTypeKind(type) == LLVMVoidTypeKind || rh_agreement_of(instruction) < analysis->least) {
        bool counts = analysis->least == RH_AGREE_IN_A_VECTOR && rh_op_of_call(instruction) == RH_OP_CPU_THREAD;
        return (struct rh_traits){.shape = counts ? rh_shape_counting(analysis->width, rh_shape_bits(type))
                                                  : rh_shape_varying(analysis->width)};
    }

    struct transfer t = {.analysis = analysis, .instruction = instruction, .bits = rh_shape_bits(type)};
    read_inputs(&t);
    t.result.shape = prove(&t);
    if (t.bits && t.result.shape.group < least_useful_group(&t))
        guess(&t);

    /* A value with a shape is computed from its inputs' scalars, even a select whose two sides are one constant. */
    struct rh_traits *result = &t.result;
    if (t.any_varying && !rh_op_of_call(instruction))
        result->shape = rh_shape_varying(analysis->width);
    result->doubt += result->doubt || result->guess;
    if (result->doubt > MAX_DOUBT || (result->doubt && !t.bits))
        result->shape = rh_shape_varying(analysis->width);
    if (rh_is_varying(&result->shape) || !result->doubt)
        result->doubt = result->guess = result->costly = result->frail = 0;
    return *result;
}
