/* The difference of two addresses is a sum of bounded integers, each times a factor. Where the small terms cannot make
 * up for one step of the large ones, an overlap needs both parts to cancel by themselves. That is followed down to
 * single terms, until an equation has no solution, or the two lanes turn out to have the same coordinates. See Maslov,
 * "Delinearization: An Efficient Way to Break Multiloop Dependence Equations". */
#include "compiler/analysis/overlap.h"

#include "compiler/ir/ops.h"
#include "compiler/pass/pass.h"

/* What an overlap would imply: the low bits are the axes along which the lanes agree. */
enum { SAME_LANE = 7, IMPOSSIBLE = SAME_LANE };

enum {
    MOST_PROOFS = 200000 /* for one function */,
    MAX_DEPTH = 4,
    MOST_DIGITS = 8,
    MAX_TERMS = 2 * RH_MAX_ADDENDS + 2
};

typedef __int128 wide;

#define ENDLESS ((wide)1 << 70)

struct term {
    LLVMValueRef same; /* the value, if this is its difference between the lanes */
    int64_t factor;    /* above zero */
    wide low, high;
};

/* The terms add up to a number from `low` to `high`. */
struct equation {
    struct term terms[MAX_TERMS];
    unsigned count;
    wide low, high;
};

/* `number / unit % base`, as the coordinates that a flat index is split into. The highest has a base of zero. */
struct digit {
    LLVMValueRef number;
    int64_t unit, base;
    bool is_signed; /* and the number may be negative */
};

struct proof {
    const struct rh_uniformity *lanes;
    struct rh_reach *a, *b;
    int depth;
    struct digit same_digits[MOST_DIGITS]; /* that an overlap would imply */
    unsigned digit_count;
};

static void add_term(struct equation *equation, struct term term)
{
    if (!term.factor)
        return;
    if (term.factor < 0)
        term = (struct term){term.same, -term.factor, -term.high, -term.low};
    struct term *at = equation->terms + equation->count++;
    for (; at > equation->terms && at[-1].factor > term.factor; at--)
        *at = at[-1];
    *at = term;
}

static int64_t gcd(int64_t a, int64_t b)
{
    return b ? gcd(b, a % b) : a;
}

static wide floor_to(wide value, int64_t step)
{
    return value - (value % step + step) % step;
}

static unsigned solve(struct proof *proof, const struct term *terms, unsigned count, wide low, wide high);

static bool is_never_negative(const struct proof *proof, LLVMValueRef value)
{
    return rh_bounds_of(&proof->lanes->cfg, proof->a->block, value).low >= 0 &&
           rh_bounds_of(&proof->lanes->cfg, proof->b->block, value).low >= 0;
}

/* Of a quotient or a remainder by a constant. The number is NULL for any other value. */
static struct digit digit_of(const struct proof *proof, LLVMValueRef value)
{
    LLVMOpcode opcode = LLVMIsABinaryOperator(value) ? LLVMGetInstructionOpcode(value) : 0;
    int64_t constant = opcode && rh_integer_bits(value) <= 64 ? rh_small_constant(LLVMGetOperand(value, 1)) : 0;
    if (constant <= 0 || constant >= INT32_MAX)
        return (struct digit){0};
    struct digit digit = {.number = LLVMGetOperand(value, 0), .unit = 1};
    if (opcode == LLVMUDiv || opcode == LLVMSDiv || (opcode == LLVMLShr && constant < 31))
        digit.unit = opcode == LLVMLShr ? INT64_C(1) << constant : constant;
    else if (opcode == LLVMURem || opcode == LLVMSRem || (opcode == LLVMAnd && !(constant & (constant + 1))))
        digit.base = constant + (opcode == LLVMAnd);
    else
        return (struct digit){0};
    digit.is_signed = (opcode == LLVMSDiv || opcode == LLVMSRem) && !is_never_negative(proof, digit.number);
    return digit;
}

static bool subtract_values(const struct proof *proof, LLVMValueRef value, bool is_signed, struct equation *equation);

/* Lanes whose numbers are close have quotients that are closer. */
static wide spread_of_quotient(const struct proof *proof, LLVMValueRef value)
{
    struct digit digit = digit_of(proof, value);
    struct equation difference = {0};
    struct proof within = {.lanes = proof->lanes, .a = proof->a, .b = proof->b, .depth = proof->depth + 1};
    if (!digit.number || digit.base || !is_never_negative(proof, digit.number) ||
        !subtract_values(&within, digit.number, true, &difference))
        return ENDLESS;
    wide most = RH_MAX(difference.high, -difference.low);
    for (const struct term *term = difference.terms; term < difference.terms + difference.count; term++)
        most += term->factor * RH_MAX(term->high, -term->low);
    return most < INT32_MAX ? most / digit.unit + 1 : ENDLESS;
}

/* How far a value can differ between the lanes. */
static struct term difference_of(const struct proof *proof, const struct rh_addend *a, const struct rh_addend *b)
{
    const struct rh_compile_request *request = proof->lanes->unit->request;
    struct term term = {a->value, a->factor, (wide)a->bounds.low - b->bounds.high,
                        (wide)a->bounds.high - b->bounds.low};
    enum rh_op op = rh_op_of_call(a->value);
    wide most = spread_of_quotient(proof, a->value), warp = request->target.warp_size;
    if (op == RH_OP_THREAD_ID_X && proof->lanes->along_x)
        most = warp - 1;
    if (op == RH_OP_THREAD_ID_Y && request->facts.block[2] == 1)
        most = (warp - 2) / request->facts.block[0] + 1;
    term.low = RH_MAX(term.low, -most);
    term.high = RH_MIN(term.high, most);
    return term;
}

static const struct rh_addend *find_twin(const struct rh_affine *sum, const struct rh_addend *addend)
{
    for (const struct rh_addend *other = sum->addends; other < sum->addends + sum->count; other++)
        if (rh_addends_match(other, addend) && other->factor == addend->factor)
            return other;
    return NULL;
}

static bool cancels(const struct proof *proof, const struct rh_addend *addend, const struct rh_affine *other)
{
    return !addend->is_column && rh_is_uniform_value(proof->lanes, addend->value) && find_twin(other, addend);
}

/* Which addends an equation is about. */
enum part { ALL, ROWS, COLUMNS, WITHIN_A_COLUMN };

static bool counts_rows(const struct rh_addend *addend, LLVMValueRef row_length)
{
    return addend->scale == row_length || (!addend->scale && addend->value == row_length);
}

static bool is_in(const struct rh_addend *addend, enum part part, LLVMValueRef row_length)
{
    return part == ALL ||
           (counts_rows(addend, row_length) ? part == ROWS : part == COLUMNS || (part != ROWS && !addend->is_column));
}

/* Adds the terms of `a - b`. An unknown scale leaves nothing known of a term but its factor. */
static void subtract(const struct proof *proof, const struct rh_affine *a, const struct rh_affine *b, enum part part,
                     LLVMValueRef row_length, struct equation *equation)
{
    if (part != ROWS) {
        equation->low += b->constant - a->constant;
        equation->high += b->constant - a->constant;
    }
    for (int sign = 1; sign >= -1; sign -= 2) {
        const struct rh_affine *own = sign > 0 ? a : b, *other = sign > 0 ? b : a;
        for (const struct rh_addend *addend = own->addends; addend < own->addends + own->count; addend++) {
            const struct rh_addend *twin = find_twin(other, addend);
            if (!is_in(addend, part, row_length) || cancels(proof, addend, other) || (twin && sign < 0))
                continue;
            if (part == ROWS && !addend->scale)
                add_term(equation, (struct term){NULL, sign * addend->factor, 1, 1});
            else if (part != ROWS && addend->scale)
                add_term(equation, (struct term){NULL, addend->factor, -ENDLESS, ENDLESS});
            else if (twin)
                add_term(equation, difference_of(proof, addend, twin));
            else
                add_term(equation, (struct term){NULL, sign * addend->factor, addend->bounds.low, addend->bounds.high});
        }
    }
    if (a->wraps || b->wraps)
        add_term(equation, (struct term){NULL, INT64_C(1) << 32, -ENDLESS, ENDLESS});
}

/* Adds the terms of a value's difference between the lanes, or fails. */
static bool subtract_values(const struct proof *proof, LLVMValueRef value, bool is_signed, struct equation *equation)
{
    struct rh_affine a, b;
    struct rh_affine_rules at_a = rh_rules_for_lanes(proof->lanes, proof->a->block),
                           at_b = rh_rules_for_lanes(proof->lanes, proof->b->block);
    rh_affine_integer(&at_a, value, is_signed, &a);
    rh_affine_integer(&at_b, value, is_signed, &b);
    if (a.overflows || b.overflows || proof->depth >= MAX_DEPTH)
        return false;
    subtract(proof, &a, &b, ALL, NULL, equation);
    return true;
}

/* What follows from a value being the same in both lanes, but for a multiple of `period`. */
static unsigned solve_congruence(struct proof *proof, LLVMValueRef value, bool is_signed, int64_t period)
{
    struct equation equation = {0};
    if (!subtract_values(proof, value, is_signed, &equation))
        return 0;
    add_term(&equation, (struct term){NULL, period, -ENDLESS, ENDLESS});
    proof->depth++;
    unsigned known = solve(proof, equation.terms, equation.count, equation.low, equation.high);
    proof->depth--;
    return known;
}

/* Where either reading will do, the signed one is better, since programs promise more of it. */
static unsigned solve_number(struct proof *proof, struct digit digit, int64_t period)
{
    bool either_reading = !(period & (period - 1)) || is_never_negative(proof, digit.number);
    return solve_congruence(proof, digit.number, digit.is_signed || either_reading, period);
}

/* The digits that agree from the lowest on leave a number only multiples of the next one's unit to differ by. */
static unsigned follow_digit(struct proof *proof, struct digit digit)
{
    unsigned known = digit.base ? solve_number(proof, digit, digit.base) : 0;
    for (struct digit inner; (inner = digit_of(proof, digit.number)).number && !inner.base &&
                             inner.is_signed == digit.is_signed && digit.unit < INT32_MAX;)
        digit = (struct digit){inner.number, inner.unit * digit.unit, digit.base, digit.is_signed};
    if (known == SAME_LANE || proof->digit_count == MOST_DIGITS)
        return known;
    proof->same_digits[proof->digit_count++] = digit;
    int64_t period = 1;
    for (unsigned round = 0; round < proof->digit_count; round++)
        for (const struct digit *same = proof->same_digits; same < proof->same_digits + proof->digit_count; same++)
            if (same->number == digit.number && same->is_signed == digit.is_signed && same->unit == period &&
                (wide)period * same->base < INT32_MAX)
                period *= same->base;
    return period == 1 ? known : known | solve_number(proof, digit, period);
}

static unsigned follow_equal(struct proof *proof, LLVMValueRef value)
{
    enum rh_op op = rh_op_of_call(value);
    if (op >= RH_OP_THREAD_ID_X && op <= RH_OP_THREAD_ID_Z)
        return 1u << (op - RH_OP_THREAD_ID_X);
    if (!LLVMIsABinaryOperator(value) || !rh_is_uniform_value(proof->lanes, LLVMGetOperand(value, 1)))
        return op == RH_OP_LANE_ID ? SAME_LANE : 0;
    if (LLVMGetInstructionOpcode(value) == LLVMXor)
        return solve_congruence(proof, LLVMGetOperand(value, 0), true, 0);
    struct digit digit = digit_of(proof, value);
    return digit.number ? follow_digit(proof, digit) : 0;
}

/* The terms are in order of their factors. */
static unsigned solve(struct proof *proof, const struct term *terms, unsigned count, wide low, wide high)
{
    wide least = 0, most = 0; /* of the terms before the split */
    for (unsigned split = 0; split < count; split++) {
        int64_t step = 0;
        for (unsigned i = split; i < count; i++)
            step = gcd(terms[i].factor, step);
        wide rest = floor_to(high - least, step);
        if (rest < low - most)
            return IMPOSSIBLE;
        bool is_only_value = rest - step < low - most;
        if (is_only_value && split)
            return solve(proof, terms, split, low - rest, high - rest) |
                   solve(proof, terms + split, count - split, rest, rest);
        if (is_only_value && count == 1 && !rest && terms->same && terms->low <= 0 && terms->high >= 0)
            return follow_equal(proof, terms->same);
        least += terms[split].factor * terms[split].low;
        most += terms[split].factor * terms[split].high;
    }
    return most < low || least > high ? IMPOSSIBLE : 0;
}

/* The addresses overlap if their difference is within these. */
static struct equation overlap_of(const struct proof *proof)
{
    return (struct equation){.low = 1 - (wide)proof->a->size, .high = (wide)proof->b->size - 1};
}

static unsigned solve_part(struct proof *proof, enum part part, LLVMValueRef row_length)
{
    struct equation equation = part == ROWS ? (struct equation){0} : overlap_of(proof);
    subtract(proof, proof->a->address, proof->b->address, part, row_length, &equation);
    return solve(proof, equation.terms, equation.count, equation.low, equation.high);
}

/* The size of a column, if the address has just one that is counted upwards, and rows of at least as many. Else 0. */
static int64_t column_size(const struct rh_affine *sum, LLVMValueRef row_length, bool *is_unsigned, bool *is_signed)
{
    int64_t size = 0, columns = 0;
    for (const struct rh_addend *addend = sum->addends; addend < sum->addends + sum->count; addend++) {
        size = addend->is_column ? addend->factor : size;
        columns += addend->is_column;
        if (addend->is_column || counts_rows(addend, row_length))
            *(addend->is_unsigned ? is_unsigned : is_signed) = true;
    }
    return columns == 1 && size > 0 && !sum->wraps && !sum->overflows ? size : 0;
}

/* Whether the column hides no multiple of the row's length. */
static bool has_all_rows(const struct rh_affine *by_columns, const struct rh_affine *whole, LLVMValueRef row_length)
{
    for (const struct rh_addend *addend = whole->addends; addend < whole->addends + whole->count; addend++)
        if (counts_rows(addend, row_length) && !find_twin(by_columns, addend))
            return false;
    return true;
}

static void take_apart(const struct rh_uniformity *lanes, const struct rh_reach *reach, LLVMValueRef row_length,
                       struct rh_affine *address)
{
    struct rh_affine_rules rules = rh_rules_for_lanes(lanes, reach->block);
    rules.row_length = row_length;
    rh_affine_address(&rules, reach->pointer, address);
}

static const struct rh_affine *in_rows(const struct rh_uniformity *lanes, struct rh_reach *reach,
                                       LLVMValueRef row_length)
{
    if (!reach->in_rows)
        reach->in_rows = RH_NEW(&lanes->unit->arena, struct rh_affine, 1);
    if (reach->row_length != row_length)
        take_apart(lanes, reach, reach->row_length = row_length, reach->in_rows);
    return reach->in_rows;
}

/* Whether accesses in different rows of that length are apart: each stays within its column, and that within its row.
 */
static bool stay_in_rows(const struct proof *proof, LLVMValueRef row_length)
{
    const struct rh_affine *a = in_rows(proof->lanes, proof->a, row_length);
    const struct rh_affine *b = in_rows(proof->lanes, proof->b, row_length);
    bool is_unsigned = false, is_signed = false;
    int64_t size = column_size(a, row_length, &is_unsigned, &is_signed), pitch = 0;
    if (!size || size != column_size(b, row_length, &is_unsigned, &is_signed) || (is_unsigned && is_signed) ||
        !has_all_rows(a, proof->a->address, row_length) || !has_all_rows(b, proof->b->address, row_length))
        return false;
    struct equation rows = {0}, within = overlap_of(proof);
    subtract(proof, a, b, ROWS, row_length, &rows);
    subtract(proof, a, b, WITHIN_A_COLUMN, row_length, &within);
    for (unsigned i = 0; i < rows.count; i++)
        pitch = gcd(rows.terms[i].factor, pitch);
    for (unsigned i = 0; i < within.count; i++) {
        within.low -= within.terms[i].factor * within.terms[i].high;
        within.high -= within.terms[i].factor * within.terms[i].low;
    }
    return pitch >= size && within.low > -size && within.high < size;
}

/* Tries each fixed value that scales the difference, or is left in it, as the length of a row. */
static unsigned solve_by_rows(struct proof *proof, const struct rh_affine *own, const struct rh_affine *other)
{
    for (const struct rh_addend *addend = own->addends; addend < own->addends + own->count; addend++) {
        LLVMValueRef length = addend->scale ? addend->scale : addend->value;
        if (!own->wraps && !other->wraps && rh_is_uniform_value(proof->lanes, length) &&
            !cancels(proof, addend, other) && stay_in_rows(proof, length))
            return solve_part(proof, ROWS, length) | solve_part(proof, COLUMNS, length);
    }
    return 0;
}

static const struct rh_affine *address_of(const struct rh_uniformity *lanes, struct rh_reach *reach)
{
    if (!reach->address)
        take_apart(lanes, reach, NULL, reach->address = RH_NEW(&lanes->unit->arena, struct rh_affine, 1));
    return reach->address;
}

static bool origins_may_meet(const struct rh_unit *unit, const struct rh_origins *a, const struct rh_origins *b)
{
    for (unsigned i = 0; i < a->count; i++)
        for (unsigned j = 0; j < b->count; j++)
            if (rh_origins_may_meet(unit, a->items[i], b->items[j]))
                return true;
    return false;
}

/* The axes along which the lanes of a warp agree anyway. */
static unsigned settled_axes(const struct rh_uniformity *lanes)
{
    const uint32_t *block = lanes->unit->request->facts.block;
    unsigned settled = lanes->along_x ? SAME_LANE & ~1 : 0;
    for (unsigned axis = 0; axis < 3; axis++)
        settled |= (unsigned)(block[axis] == 1) << axis;
    return block[0] && block[0] * block[1] % lanes->unit->request->target.warp_size == 0 ? settled | 4 : settled;
}

static const struct rh_pins *pins_of(const struct rh_uniformity *lanes, struct rh_reach *reach)
{
    if (!reach->pins)
        *(reach->pins = RH_NEW(&lanes->unit->arena, struct rh_pins, 1)) = rh_find_pins(lanes, reach->block);
    return reach->pins;
}

/* What follows from both lanes having passed one test for equality. */
static unsigned solve_pins(struct proof *proof)
{
    const struct rh_pins *a = pins_of(proof->lanes, proof->a), *b = pins_of(proof->lanes, proof->b);
    unsigned known = 0;
    for (const struct rh_pin *first = a->items; first < a->items + a->count; first++)
        for (const struct rh_pin *second = b->items; second < b->items + b->count; second++)
            if (first->value == second->value && first->to == second->to)
                known |= solve_congruence(proof, first->value, true, 0);
    return known;
}

static unsigned solve_addresses(struct proof *proof, unsigned known)
{
    if (!proof->a->size || !proof->b->size)
        return known;
    const struct rh_affine *first = address_of(proof->lanes, proof->a), *second = address_of(proof->lanes, proof->b);
    if (first->overflows || second->overflows || first->root != second->root ||
        !rh_is_uniform_value(proof->lanes, first->root))
        return known;
    known |= solve_part(proof, ALL, NULL);
    if (known != SAME_LANE)
        known |= solve_by_rows(proof, first, second);
    if (known != SAME_LANE)
        known |= solve_by_rows(proof, second, first);
    return known;
}

bool rh_lanes_may_overlap(struct rh_lanes *shared, struct rh_reach *a, struct rh_reach *b)
{
    const struct rh_uniformity *lanes = &shared->fixed;
    unsigned known = settled_axes(lanes);
    if (known == SAME_LANE || (a->pointer && b->pointer && !origins_may_meet(lanes->unit, &a->origins, &b->origins)))
        return false;
    if (++shared->proofs > MOST_PROOFS)
        return true;
    known |= solve_pins(&(struct proof){.lanes = lanes, .a = a, .b = b});
    if (known != SAME_LANE)
        known = solve_addresses(&(struct proof){.lanes = lanes, .a = a, .b = b}, known);
    return known != SAME_LANE || !rh_pass_choose(lanes->unit, RH_PASS_PROVE_LANES_APART);
}
