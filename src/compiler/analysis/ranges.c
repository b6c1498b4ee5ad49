#include "compiler/analysis/ranges.h"

#include "compiler/analysis/counters.h"
#include "compiler/ir/ir.h"

enum { MOST_STEPS = 200, MAX_DEPTH = 12, MAX_LOGIC = 4, MOST_TESTS = 8 };

struct query {
    const struct rh_cfg *cfg;
    const struct rh_basic_block *block;
    int steps;
    const struct rh_basic_block *next; /* if the query is about the edge that leads there */
};

/* The value is less than another, or greater, give or take equality. */
struct test {
    LLVMValueRef other;
    bool is_less, is_strict, is_signed;
};

static struct rh_bounds any_value(unsigned bits)
{
    return (struct rh_bounds){INT64_MIN >> (64 - bits), INT64_MAX >> (64 - bits)};
}

static bool edge_leads_only_to(const struct query *q, LLVMValueRef branch, bool outcome)
{
    const struct rh_basic_block *next = rh_cfg_block(q->cfg, LLVMGetSuccessor(branch, !outcome));
    if (next && next == q->next && rh_cfg_block_of(q->cfg, branch) == q->block)
        return LLVMGetSuccessor(branch, outcome) != next->ref;
    if (!next || !rh_cfg_block_of(q->cfg, branch) || !rh_dominates(next, q->block))
        return false;
    return next->predecessors.count == 1;
}

/* Whether the block is reached only after a condition has had that outcome. */
static bool is_known(const struct query *q, LLVMValueRef condition, bool outcome, int depth)
{
    LLVMValueRef failure = rh_integer(LLVMTypeOf(condition), !outcome);
    RH_EACH_USE (use, condition) {
        LLVMValueRef user = LLVMGetUser(use);
        bool needs_it = LLVMIsASelectInst(user) ? LLVMGetOperand(user, 1 + outcome) == failure
                                                : LLVMGetInstructionOpcode(user) == (outcome ? LLVMAnd : LLVMOr);
        bool negates = LLVMGetInstructionOpcode(user) == LLVMXor &&
                       LLVMGetOperand(user, 1) == LLVMConstAllOnes(LLVMTypeOf(condition));
        if (LLVMIsABranchInst(user)
                ? edge_leads_only_to(q, user, outcome)
                : (needs_it || negates) && depth && is_known(q, user, outcome != negates, depth - 1))
            return true;
    }
    return false;
}

static unsigned find_tests(const struct query *q, LLVMValueRef value, struct test tests[static MOST_TESTS])
{
    unsigned count = 0;
    RH_EACH_USE (use, value) {
        LLVMValueRef comparison = LLVMIsAICmpInst(LLVMGetUser(use));
        LLVMIntPredicate predicate = comparison ? LLVMGetICmpPredicate(comparison) : LLVMIntEQ;
        if (predicate <= LLVMIntNE || count == MOST_TESTS || rh_function_of(comparison) != q->cfg->function)
            continue;
        bool holds = is_known(q, comparison, true, MAX_LOGIC), is_left = LLVMGetOperand(comparison, 0) == value;
        if (!holds && !is_known(q, comparison, false, MAX_LOGIC))
            continue;
        unsigned order = (predicate - LLVMIntUGT) % 4; /* greater, or equal too, less, or equal too */
        tests[count++] = (struct test){LLVMGetOperand(comparison, is_left), ((order >= 2) == is_left) == holds,
                                       (order % 2 == 0) == holds, predicate >= LLVMIntSGT};
    }
    return count;
}

static struct rh_bounds bounds_of(struct query *q, LLVMValueRef value, int depth);

static struct rh_bounds apply_tests(struct query *q, LLVMValueRef value, struct rh_bounds bounds, int depth)
{
    struct test tests[MOST_TESTS];
    for (const struct test *test = tests + find_tests(q, value, tests); test-- > tests;) {
        struct rh_bounds other = bounds_of(q, test->other, RH_MIN(depth, 2));
        if (!test->is_signed && (other.low < 0 || (!test->is_less && bounds.low < 0)))
            continue;
        if (test->is_less && other.high > INT64_MIN)
            bounds.high = RH_MIN(bounds.high, other.high - test->is_strict);
        if (!test->is_less && other.low < INT64_MAX)
            bounds.low = RH_MAX(bounds.low, other.low + test->is_strict);
        bounds.low = test->is_signed ? bounds.low : RH_MAX(bounds.low, 0);
    }
    return bounds;
}

/* The true result of arithmetic that may wrap. Returns false if the type cannot hold all of it. */
static bool compute(struct query *q, LLVMValueRef value, int depth, struct rh_bounds *result)
{
    LLVMOpcode opcode = LLVMGetInstructionOpcode(value);
    struct rh_bounds a = bounds_of(q, LLVMGetOperand(value, 0), depth),
                     b = bounds_of(q, LLVMGetOperand(value, 1), depth);
    struct rh_bounds any = *result = any_value(rh_integer_bits(value));
    if (opcode == LLVMShl && (b.low < 0 || b.high > 62))
        return false;
    b = opcode == LLVMShl ? (struct rh_bounds){INT64_C(1) << b.low, INT64_C(1) << b.high} : b;
    __int128 low = any.high, high = any.low;
    for (int corner = 0; corner < 4; corner++) {
        __int128 x = corner & 1 ? a.high : a.low, y = corner & 2 ? b.high : b.low;
        __int128 end = opcode == LLVMSub ? x - y : opcode == LLVMMul || opcode == LLVMShl ? x * y : x + y;
        low = RH_MIN(low, end);
        high = RH_MAX(high, end);
    }
    *result = (struct rh_bounds){(int64_t)RH_MAX(low, any.low), (int64_t)RH_MIN(high, any.high)};
    return low >= any.low && high <= any.high;
}

/* A counter that goes one way stays on that side of its start, unless it wraps. */
static struct rh_bounds of_counter(struct query *q, LLVMValueRef phi, int depth)
{
    struct rh_bounds any = any_value(rh_integer_bits(phi));
    const struct rh_loop *loop = rh_cfg_block_of(q->cfg, phi)->loop;
    struct rh_counter counter;
    if (!loop || !rh_match_counter(q->cfg, loop, phi, &counter))
        return any;
    struct query at_step = {q->cfg, rh_cfg_block_of(q->cfg, counter.next), q->steps, NULL};
    struct rh_bounds start = bounds_of(q, counter.start, depth), step = bounds_of(&at_step, counter.step, depth / 2);
    if (step.high <= 0)
        return (struct rh_bounds){any.low, rh_cannot_wrap(counter.next, true) ? start.high : any.high};
    bool rises = step.low >= 0 && (rh_cannot_wrap(counter.next, true) ||
                                   apply_tests(&at_step, phi, any, depth).high <= any.high - step.high);
    return (struct rh_bounds){rises ? start.low : any.low, any.high};
}

static struct rh_bounds of_division(struct query *q, LLVMValueRef value, int depth)
{
    LLVMOpcode opcode = LLVMGetInstructionOpcode(value);
    struct rh_bounds a = bounds_of(q, LLVMGetOperand(value, 0), depth),
                     b = bounds_of(q, LLVMGetOperand(value, 1), depth);
    bool shifts = opcode == LLVMLShr || opcode == LLVMAShr;
    if (b.low < 0 || (shifts && b.low > 62))
        return any_value(rh_integer_bits(value));
    if (opcode == LLVMURem || opcode == LLVMSRem)
        return (struct rh_bounds){opcode == LLVMSRem && a.low < 0 ? 1 - b.high : 0, b.high - 1};
    int64_t divisor = shifts ? INT64_C(1) << b.low : RH_MAX(b.low, 1);
    if (a.low < 0 && divisor > 1 && (opcode == LLVMLShr || opcode == LLVMUDiv))
        return (struct rh_bounds){0, (int64_t)((UINT64_MAX >> (64 - rh_integer_bits(value))) / (uint64_t)divisor)};
    return a.low < 0 ? any_value(rh_integer_bits(value)) : (struct rh_bounds){0, a.high / divisor};
}

static struct rh_bounds of_cast(struct query *q, LLVMValueRef cast, int depth)
{
    LLVMValueRef source = LLVMGetOperand(cast, 0);
    struct rh_bounds any = any_value(rh_integer_bits(cast)),
                     bounds = rh_integer_bits(source) <= 64 ? bounds_of(q, source, depth) : any;
    if (LLVMIsAZExtInst(cast) && bounds.low < 0)
        return (struct rh_bounds){0, LLVMGetNNeg(cast) ? bounds.high
                                                       : (int64_t)(UINT64_MAX >> (64 - rh_integer_bits(source)))};
    return bounds.low >= any.low && bounds.high <= any.high ? bounds : any;
}

static struct rh_bounds of_mask(struct query *q, LLVMValueRef value, int depth)
{
    struct rh_bounds bounds = any_value(rh_integer_bits(value));
    for (unsigned i = 0; i < 2; i++) {
        struct rh_bounds operand = bounds_of(q, LLVMGetOperand(value, i), depth);
        bounds = operand.low >= 0 ? (struct rh_bounds){0, RH_MIN(bounds.high, operand.high)} : bounds;
    }
    return bounds;
}

/* Of `|` and `^`, which set no bit above the highest of their operands. */
static struct rh_bounds of_bits(struct query *q, LLVMValueRef value, int depth)
{
    struct rh_bounds a = bounds_of(q, LLVMGetOperand(value, 0), depth),
                     b = bounds_of(q, LLVMGetOperand(value, 1), depth);
    if (a.low < 0 || b.low < 0)
        return any_value(rh_integer_bits(value));
    return (struct rh_bounds){0, (int64_t)(UINT64_MAX >> __builtin_clzll((uint64_t)(a.high | b.high | 1)))};
}

static struct rh_bounds of_extremum(struct query *q, LLVMValueRef value, int depth)
{
    LLVMIntPredicate predicate = rh_extremum(value);
    if (predicate == LLVMIntULT)
        return of_mask(q, value, depth);
    struct rh_bounds a = bounds_of(q, LLVMGetOperand(value, 0), depth),
                     b = bounds_of(q, LLVMGetOperand(value, 1), depth);
    if (predicate == LLVMIntSLT)
        return (struct rh_bounds){RH_MIN(a.low, b.low), RH_MIN(a.high, b.high)};
    return predicate == LLVMIntSGT || (a.low >= 0 && b.low >= 0)
               ? (struct rh_bounds){RH_MAX(a.low, b.low), RH_MAX(a.high, b.high)}
               : any_value(rh_integer_bits(value));
}

static struct rh_bounds as_stated(LLVMValueRef instruction)
{
    LLVMValueRef range = rh_metadata(instruction, "range");
    struct rh_bounds any = any_value(rh_integer_bits(instruction));
    if (!range || LLVMGetNumOperands(range) != 2 || rh_integer_bits(instruction) == 64)
        return any;
    uint64_t low = LLVMConstIntGetZExtValue(LLVMGetOperand(range, 0)),
             end = LLVMConstIntGetZExtValue(LLVMGetOperand(range, 1));
    return low < end && end - 1 <= (uint64_t)any.high ? (struct rh_bounds){(int64_t)low, (int64_t)end - 1} : any;
}

static struct rh_bounds derive(struct query *q, LLVMValueRef value, int depth)
{
    struct rh_bounds result;
    if (rh_is_linear(value))
        return compute(q, value, depth, &result) || rh_cannot_wrap(value, true) ? result
                                                                                : any_value(rh_integer_bits(value));
    switch (LLVMGetInstructionOpcode(value)) {
    case LLVMPHI:
        return of_counter(q, value, depth);
    case LLVMAnd:
        return of_mask(q, value, depth);
    case LLVMOr:
    case LLVMXor:
        return of_bits(q, value, depth);
    case LLVMUDiv:
    case LLVMSDiv:
    case LLVMURem:
    case LLVMSRem:
    case LLVMLShr:
    case LLVMAShr:
        return of_division(q, value, depth);
    case LLVMZExt:
    case LLVMSExt:
    case LLVMTrunc:
        return of_cast(q, value, depth);
    default:
        return rh_extremum(value) ? of_extremum(q, value, depth) : as_stated(value);
    }
}

static struct rh_bounds bounds_of(struct query *q, LLVMValueRef value, int depth)
{
    struct rh_bounds bounds = any_value(rh_integer_bits(value));
    if (LLVMIsAConstantInt(value))
        return (struct rh_bounds){LLVMConstIntGetSExtValue(value), LLVMConstIntGetSExtValue(value)};
    if (LLVMIsAConstant(value) || !depth || ++q->steps > MOST_STEPS)
        return bounds;
    if (LLVMIsAInstruction(value))
        bounds = derive(q, value, depth - 1);
    struct rh_bounds tested = apply_tests(q, value, bounds, depth - 1);
    return tested.low <= tested.high ? tested : any_value(rh_integer_bits(value)); /* the block is never reached */
}

struct rh_bounds rh_bounds_of(const struct rh_cfg *cfg, const struct rh_basic_block *block, LLVMValueRef value)
{
    return bounds_of(&(struct query){.cfg = cfg, .block = block}, value, MAX_DEPTH);
}

bool rh_is_below(const struct rh_cfg *cfg, const struct rh_basic_block *block, LLVMValueRef value, LLVMValueRef limit)
{
    struct test tests[MOST_TESTS];
    unsigned count = LLVMIsAConstant(value) ? 0 : find_tests(&(struct query){.cfg = cfg, .block = block}, value, tests);
    for (const struct test *test = tests; test < tests + count; test++) {
        LLVMValueRef other = test->other;
        bool is_extended = LLVMIsASExtInst(other) || LLVMIsAZExtInst(other);
        if (test->is_less && test->is_strict && (other == limit || (is_extended && LLVMGetOperand(other, 0) == limit)))
            return !test->is_signed || rh_bounds_of(cfg, block, value).low >= 0;
    }
    return false;
}

bool rh_is_exact(const struct rh_cfg *cfg, const struct rh_basic_block *block, LLVMValueRef value, bool is_signed)
{
    struct query q = {.cfg = cfg, .block = block};
    struct rh_bounds result;
    if (rh_cannot_wrap(value, is_signed))
        return true;
    if (!compute(&q, value, MAX_DEPTH, &result) && !rh_cannot_wrap(value, true))
        return false;
    return is_signed || (result.low >= 0 && rh_bounds_of(cfg, block, LLVMGetOperand(value, 0)).low >= 0 &&
                         rh_bounds_of(cfg, block, LLVMGetOperand(value, 1)).low >= 0);
}

bool rh_is_known_on_edge(const struct rh_cfg *cfg, const struct rh_basic_block *from, const struct rh_basic_block *to,
                         LLVMValueRef condition, bool outcome)
{
    return is_known(&(struct query){.cfg = cfg, .block = from, .next = to}, condition, outcome, MAX_LOGIC);
}
