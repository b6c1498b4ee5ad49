/* Gives a loop over a window, with those inside it, an interior in which the counts are constants, and unrolls that. */
#include "compiler/analysis/window.h"
#include "compiler/cfg/clone.h"
#include "compiler/cfg/hoist.h"
#include "compiler/ptx/opt/interior.h"
#include "compiler/ptx/opt/opt.h"

enum { MOST_INSTRUCTIONS = 1200, MOST_NESTS = 8 };

static bool fits_unrolled(const struct rh_interior *interior, const struct rh_loop *nest,
                          const struct rh_window *windows)
{
    uint64_t size = 0;
    bool loads = false;
    RH_EACH_OF (block, interior->between) {
        uint64_t copies = 1;
        for (const struct rh_loop *loop = block->loop; loop != nest->parent && copies <= MOST_INSTRUCTIONS;
             loop = loop->parent) {
            const struct rh_window *window = &windows[loop->index];
            if (!window->trips || rh_has_unroll_pragma(window->branch) ||
                !rh_can_hoist(&interior->late, window->counter.start) || !rh_can_hoist(&interior->late, window->limit))
                return false;
            copies *= window->trips;
        }
        RH_EACH_INSTRUCTION (instruction, block->ref) {
            size += rh_ptx_takes_time(instruction) ? copies : 0;
            loads |= LLVMIsALoadInst(instruction) != NULL;
            if (!rh_interior_allows(instruction) || size > MOST_INSTRUCTIONS)
                return false;
        }
    }
    return loads;
}

/* The values that let a loop go on lie side by side, and the counter skips none, so three trips speak for all. */
static LLVMValueRef runs_as_usual(struct rh_interior *interior, const struct rh_window *window)
{
    LLVMBuilderRef builder = interior->unit->builder;
    rh_hoist(builder, &interior->late, window->counter.start);
    rh_hoist(builder, &interior->late, window->limit);
    LLVMValueRef ends = LLVMBuildNot(builder, rh_window_goes_on(builder, window, window->trips), "");
    ends = LLVMBuildAnd(builder, ends, rh_window_goes_on(builder, window, window->trips - 1), "");
    return LLVMBuildFreeze(builder, LLVMBuildAnd(builder, ends, rh_window_goes_on(builder, window, 1), ""), "");
}

static void fix_count(struct rh_interior *interior, const struct rh_window *window)
{
    LLVMBuilderRef builder = interior->unit->builder;
    LLVMTypeRef i32 = LLVMInt32TypeInContext(interior->unit->context);
    LLVMValueRef phi = rh_clone_of(&interior->clones, window->counter.phi),
                 branch = rh_clone_of(&interior->clones, window->branch);
    rh_position_before(builder, phi);
    LLVMValueRef done = LLVMBuildPhi(builder, i32, "");
    rh_position_before(builder, branch);
    LLVMValueRef next = LLVMBuildAdd(builder, done, rh_integer(i32, 1), "");
    LLVMAddIncoming(done, (LLVMValueRef[]){LLVMConstNull(i32), next},
                    (LLVMBasicBlockRef[]){rh_clone_of(&interior->clones, window->counter.preheader->ref),
                                          LLVMGetInstructionParent(branch)},
                    2);
    LLVMIntPredicate predicate = LLVMGetSuccessor(branch, 0) == LLVMGetInstructionParent(phi) ? LLVMIntNE : LLVMIntEQ;
    LLVMSetCondition(branch, LLVMBuildICmp(builder, predicate, next, rh_integer(i32, (int64_t)window->trips), ""));
    rh_request_unrolling(interior->unit, branch, 0, 1);
    rh_forbid_unrolling(window->branch);
}

static bool split_nest(struct rh_unit *unit, const struct rh_cfg *cfg, const struct rh_loop *nest,
                       const struct rh_window *windows)
{
    const struct rh_window *outermost = &windows[nest->index];
    if (!outermost->trips)
        return false;
    struct rh_interior interior;
    rh_interior_init(&interior, unit, outermost->counter.preheader, rh_loop_blocks(cfg, nest), nest->exits.items[0]);
    if (!fits_unrolled(&interior, nest, windows))
        return false;
    rh_position_before(unit->builder, LLVMGetBasicBlockTerminator(interior.first->ref));
    LLVMValueRef usual = LLVMConstAllOnes(LLVMInt1TypeInContext(unit->context));
    RH_EACH_OF (block, interior.between)
        if (rh_is_header(block))
            usual = LLVMBuildAnd(unit->builder, usual, runs_as_usual(&interior, &windows[block->loop->index]), "");
    rh_interior_split(&interior, usual);
    RH_EACH_OF (block, interior.between)
        if (rh_is_header(block))
            fix_count(&interior, &windows[block->loop->index]);
    return true;
}

/* A split spoils what is known of the other loops, whose bounds may come out of this one. */
static bool split_first_nest(struct rh_unit *unit)
{
    struct rh_cfg cfg;
    rh_cfg_init(&cfg, &unit->arena, unit->kernel);
    struct rh_window *windows = RH_NEW(&unit->arena, struct rh_window, cfg.loop_count);
    for (unsigned i = 0; i < cfg.loop_count; i++)
        windows[cfg.loops[i]->index] = rh_find_window(unit, &cfg, cfg.loops[i]);
    RH_EACH_OF (block, cfg.blocks)
        if (rh_is_header(block) && split_nest(unit, &cfg, block->loop, windows))
            return true;
    return false;
}

void rh_ptx_fix_windows(struct rh_unit *unit)
{
    unsigned count = 0;
    while (count < MOST_NESTS && split_first_nest(unit))
        count++;
    if (count)
        rh_pass_tidy(unit);
}
