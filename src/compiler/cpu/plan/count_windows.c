/* In `for (j = i - r; j <= i + r; j++)` both ends differ between lanes, but the number of trips does not. Where the
 * parts that differ cancel, the loop's test is written without them, and the lanes are then known to leave together. */
#include "compiler/analysis/affine.h"
#include "compiler/analysis/counters.h"
#include "compiler/cpu/plan/plan.h"

struct window {
    const struct rh_analysis *analysis;
    const struct rh_loop *loop;
    struct rh_affine rest; /* what does not change in the loop, or is the same in all lanes */
    int64_t per_trip;
};

static void add_addend(struct rh_affine *sum, struct rh_addend addend)
{
    for (unsigned i = 0; i < sum->count; i++)
        if (rh_addends_match(&sum->addends[i], &addend)) {
            sum->addends[i].factor += addend.factor;
            return;
        }
    sum->overflows |= sum->count == RH_MAX_ADDENDS;
    if (!sum->overflows)
        sum->addends[sum->count++] = addend;
}

/* With `loop`, the trips are counted and what lies outside is left whole, to be taken apart in its turn. */
static void add_value(struct window *w, LLVMValueRef value, bool is_signed, int64_t factor, const struct rh_loop *loop)
{
    struct rh_affine sum;
    struct rh_affine_rules rules = {.unit = w->analysis->unit, .cfg = loop ? &w->analysis->cfg : NULL, .loop = loop};
    rh_affine_integer(&rules, value, is_signed, &sum);
    w->rest.overflows |= sum.overflows || sum.wraps || factor != (int16_t)factor;
    if (w->rest.overflows)
        return;
    w->rest.constant += factor * sum.constant;
    for (struct rh_addend *addend = sum.addends; addend < sum.addends + sum.count; addend++) {
        addend->factor *= factor;
        if (addend->is_trip)
            w->per_trip += addend->factor;
        else if (loop)
            add_value(w, addend->value, !addend->is_unsigned, addend->factor, NULL);
        else
            add_addend(&w->rest, *addend);
    }
}

static LLVMValueRef build_trips(const struct window *w, LLVMValueRef test)
{
    LLVMBuilderRef builder = w->analysis->unit->builder;
    LLVMTypeRef i64 = LLVMInt64TypeInContext(w->analysis->unit->context);
    rh_position_before(builder, LLVMGetFirstInstruction(w->loop->header->ref));
    LLVMValueRef phi = LLVMBuildPhi(builder, i64, "");
    rh_position_before(builder, rh_latch_branch(&w->analysis->cfg, w->loop));
    LLVMValueRef next = LLVMBuildAdd(builder, phi, rh_integer(i64, w->per_trip), "");
    RH_EACH_OF (from, w->loop->header->predecessors)
        LLVMAddIncoming(phi, &(LLVMValueRef){rh_loop_has(w->loop, from) ? next : LLVMConstNull(i64)}, &from->ref, 1);
    rh_position_before(builder, test);
    return phi;
}

/* The difference of two numbers of 32 bits has room in 64. */
static LLVMValueRef build_test(const struct window *w, LLVMValueRef test)
{
    LLVMBuilderRef builder = w->analysis->unit->builder;
    LLVMValueRef trips = build_trips(w, test);
    LLVMTypeRef i64 = LLVMTypeOf(trips);
    LLVMValueRef limit = rh_integer(i64, -w->rest.constant);
    for (const struct rh_addend *addend = w->rest.addends; addend < w->rest.addends + w->rest.count; addend++)
        if (addend->factor) {
            LLVMValueRef wide = LLVMBuildIntCast2(builder, addend->value, i64, !addend->is_unsigned, "");
            limit = LLVMBuildSub(builder, limit, LLVMBuildMul(builder, wide, rh_integer(i64, addend->factor), ""), "");
        }
    LLVMIntPredicate predicate = LLVMGetICmpPredicate(test);
    bool is_unsigned = predicate >= LLVMIntUGT && predicate <= LLVMIntULE;
    return LLVMBuildICmp(builder, is_unsigned ? predicate + LLVMIntSGT - LLVMIntUGT : predicate, trips, limit, "");
}

static bool lanes_agree(struct window *w, LLVMValueRef test)
{
    LLVMIntPredicate predicate = LLVMGetICmpPredicate(test);
    for (unsigned side = 0; side < 2; side++)
        add_value(w, LLVMGetOperand(test, side), predicate < LLVMIntUGT || predicate > LLVMIntULE, side ? -1 : 1,
                  w->loop);
    for (const struct rh_addend *addend = w->rest.addends; addend < w->rest.addends + w->rest.count; addend++)
        if (addend->factor && !rh_is_surely_uniform_value(w->analysis, addend->value))
            return false;
    return w->per_trip && !w->rest.overflows;
}

bool rh_count_windows(const struct rh_analysis *analysis)
{
    bool changed = false;
    RH_EACH_OF (block, analysis->cfg.blocks) {
        if (!block->loop || block->successors.count != 2 ||
            (rh_loop_has(block->loop, block->successors.items[0]) &&
             rh_loop_has(block->loop, block->successors.items[1])))
            continue;
        LLVMValueRef branch = LLVMGetBasicBlockTerminator(block->ref), test = LLVMIsAICmpInst(LLVMGetCondition(branch));
        struct window w = {analysis, block->loop, {0}, 0};
        if (!test || rh_integer_bits(LLVMGetOperand(test, 0)) != 32 || rh_is_surely_uniform_value(analysis, test) ||
            !lanes_agree(&w, test))
            continue;
        LLVMSetCondition(branch, build_test(&w, test));
        changed = true;
    }
    return changed;
}
