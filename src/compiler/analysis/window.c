#include "compiler/analysis/window.h"

#include "compiler/analysis/counters.h"
#include "compiler/analysis/samples.h"
#include "compiler/ir/ir.h"

enum { SAMPLES = 30, LEAST_VOTES = SAMPLES / 4, MOST_TRIPS = 16 };

struct window {
    struct rh_counter counter; /* steps by 1 or -1 */
    LLVMValueRef branch, limit;
};

static LLVMValueRef goes_on(LLVMBuilderRef builder, const struct window *window, LLVMValueRef start, LLVMValueRef limit,
                            unsigned trip)
{
    LLVMValueRef test = LLVMGetCondition(window->branch);
    unsigned side = LLVMGetOperand(test, 0) == window->limit;
    int64_t steps = (int64_t)trip - (LLVMGetOperand(test, side) == window->counter.phi);
    LLVMValueRef tested = LLVMBuildAdd(
        builder, start, rh_integer(LLVMTypeOf(start), steps * LLVMConstIntGetSExtValue(window->counter.step)), "");
    test = LLVMBuildICmp(builder, LLVMGetICmpPredicate(test), side ? limit : tested, side ? tested : limit, "");
    return LLVMGetSuccessor(window->branch, 0) == LLVMGetInstructionParent(window->counter.phi)
               ? test
               : LLVMBuildNot(builder, test, "");
}

static unsigned usual_trips(struct rh_unit *unit, const struct window *window)
{
    unsigned votes[MOST_TRIPS + 2] = {0}, best = 0;
    for (unsigned i = 0; i < SAMPLES; i++) {
        struct rh_sample sample = rh_make_sample(unit, i);
        LLVMValueRef start = rh_sample_value(&sample, window->counter.start),
                     limit = rh_sample_value(&sample, window->limit);
        unsigned trips = 1;
        while (trips <= MOST_TRIPS && !LLVMIsNull(goes_on(unit->builder, window, start, limit, trips)))
            trips++;
        votes[trips]++;
    }
    for (unsigned trips = 2; trips <= MOST_TRIPS; trips++)
        best = votes[trips] >= RH_MAX(votes[best], LEAST_VOTES) ? trips : best;
    return best;
}

unsigned rh_window_trips(struct rh_unit *unit, const struct rh_cfg *cfg, const struct rh_loop *loop)
{
    struct window window;
    struct rh_trips trips;
    if (!rh_find_trips(cfg, loop, &window.counter, &trips))
        return 0;
    window.branch = LLVMGetBasicBlockTerminator(window.counter.latch->ref);
    LLVMValueRef test = LLVMGetCondition(window.branch), step = window.counter.step;
    window.limit = LLVMGetOperand(test, !rh_is_invariant(cfg, loop, LLVMGetOperand(test, 0)));
    bool by_one = step == rh_integer(LLVMTypeOf(step), 1) || step == rh_integer(LLVMTypeOf(step), -1);
    return !trips.count && by_one ? usual_trips(unit, &window) : 0;
}
