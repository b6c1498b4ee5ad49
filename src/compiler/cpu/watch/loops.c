/* Has each loop that could go round for ever count its idle trips. A loop with a counter of constant step gets nothing,
 * and one whose step is only steady gets a test ahead of it. */
#include <llvm-c/DebugInfo.h>

#include "compiler/analysis/counters.h"
#include "compiler/analysis/effects.h"
#include "compiler/analysis/repeats.h"
#include "compiler/cpu/watch/build.h"
#include "compiler/ir/ops.h"
#include "compiler/pass/pass.h"

/* Each takes a branch and a call. */
enum { MOST_READS = 64 };

enum sort {
    UNWATCHED,
    WAITS,   /* it lets others run */
    REREADS, /* it does not, has no effects, and its end depends on plain reads */
    SPINS,   /* it does not, and its end depends on no memory */
    STEPS,   /* likewise, and on no value but a counter */
};

struct watched {
    const struct rh_cfg *cfg;
    const struct rh_loop *loop;
    bool yields;
    enum sort sort;
    struct rh_repetition repetition;
    LLVMValueRef place; /* the instruction whose line stands for the loop */
};

static bool has_line(LLVMValueRef instruction)
{
    LLVMMetadataRef location = LLVMInstructionGetDebugLoc(instruction);
    return location && LLVMDILocationGetLine(location);
}

/* The last way out, since LLVM has moved a loop's own test to its end. */
static LLVMValueRef find_place(const struct rh_cfg *cfg, const struct rh_loop *loop)
{
    LLVMValueRef exit = NULL, any = rh_latch_branch(cfg, loop);
    RH_EACH_OF (block, rh_loop_blocks(cfg, loop)) {
        LLVMValueRef branch = LLVMGetBasicBlockTerminator(block->ref);
        RH_EACH_OF (next, block->successors)
            exit = !rh_loop_has(loop, next) && has_line(branch) ? branch : exit;
        RH_EACH_INSTRUCTION (instruction, block->ref)
            any = has_line(any) ? any : instruction;
    }
    return exit ? exit : any;
}

static bool yields(const struct rh_cfg *cfg, const struct rh_loop *loop)
{
    RH_EACH_OF (block, rh_loop_blocks(cfg, loop))
        RH_EACH_INSTRUCTION (instruction, block->ref)
            if (rh_op_of_call(instruction) == RH_OP_CPU_POLL || rh_op_of_call(instruction) == RH_OP_YIELD)
                return true;
    return false;
}

static LLVMValueRef next_of(const struct watched *watched, LLVMValueRef phi)
{
    return rh_incoming(phi, LLVMGetInstructionParent(rh_latch_branch(watched->cfg, watched->loop)));
}

/* What a number or a pointer moves by in each trip, if that is always the same. */
static LLVMValueRef step_of(const struct watched *watched, LLVMValueRef phi)
{
    struct rh_counter counter;
    if (rh_find_counter(watched->cfg, watched->loop, phi, &counter))
        return counter.step;
    LLVMValueRef next = next_of(watched, phi);
    bool moves = (LLVMIsAGetElementPtrInst(next) || rh_opcode_of(next) == LLVMSub) && LLVMGetNumOperands(next) == 2 &&
                 LLVMGetOperand(next, 0) == phi &&
                 rh_is_invariant(watched->cfg, watched->loop, LLVMGetOperand(next, 1));
    return moves ? LLVMGetOperand(next, 1) : NULL;
}

/* Such a loop stops before the number has come to rest, in all but the oddest programs. */
static bool shrinks(const struct watched *watched, LLVMValueRef phi)
{
    LLVMValueRef next = next_of(watched, phi);
    LLVMOpcode opcode = rh_opcode_of(next);
    return (opcode == LLVMLShr || opcode == LLVMAShr || opcode == LLVMSDiv || opcode == LLVMUDiv) &&
           LLVMGetOperand(next, 0) == phi && LLVMIsAConstantInt(LLVMGetOperand(next, 1));
}

/* The operand of the loop's only test that is its counter, if the other is steady; otherwise -1. */
static int tested_side(const struct watched *watched)
{
    const struct rh_basic_blocks *exits = &watched->loop->exits;
    LLVMValueRef latch = rh_latch_branch(watched->cfg, watched->loop), phi = watched->repetition.state.items[0];
    if (exits->count != 1 || exits->items[0]->predecessors.count != 1 || LLVMGetNumSuccessors(latch) != 2 ||
        !LLVMIsAICmpInst(LLVMGetCondition(latch)))
        return -1;
    for (int side = 0; side < 2; side++) {
        LLVMValueRef tested = LLVMGetOperand(LLVMGetCondition(latch), side);
        if ((tested == phi || tested == next_of(watched, phi)) &&
            rh_is_invariant(watched->cfg, watched->loop, LLVMGetOperand(LLVMGetCondition(latch), !side)))
            return side;
    }
    return -1;
}

static enum sort classify(struct rh_unit *unit, const struct rh_node *nodes, struct watched *watched)
{
    struct rh_repetition *found = &watched->repetition;
    *found = rh_find_repetition(unit, watched->cfg, nodes, watched->loop, RH_REPEAT_COURSE);
    bool steps = false;
    for (size_t i = 0; i < found->state.count; i++) {
        LLVMValueRef step = step_of(watched, found->state.items[i]);
        if ((LLVMIsAConstantInt(step) && !LLVMIsNull(step)) ||
            (!watched->yields && shrinks(watched, found->state.items[i])))
            return UNWATCHED;
        steps |= step != NULL;
    }
    if (!watched->yields && steps)
        return found->state.count == 1 && !found->upsets.count && tested_side(watched) >= 0 ? STEPS : UNWATCHED;
    if (!watched->yields && !found->reads.count)
        return found->meets || found->upsets.count ? UNWATCHED : SPINS;
    size_t own_writes = found->writes.count;
    *found = rh_find_repetition(unit, watched->cfg, nodes, watched->loop, RH_REPEAT_EFFECTS);
    if (watched->yields)
        return found->reads.count <= MOST_READS ? WAITS : UNWATCHED;
    return own_writes || found->writes.count || found->tallies.count || found->upsets.count || found->meets ? UNWATCHED
                                                                                                            : REREADS;
}

static void test_step(struct rh_watcher *watcher, const struct watched *watched)
{
    LLVMBuilderRef b = watcher->builder;
    LLVMValueRef latch = rh_latch_branch(watched->cfg, watched->loop), test = LLVMGetCondition(latch);
    LLVMValueRef phi = watched->repetition.state.items[0], sides[] = {LLVMGetOperand(test, 0), LLVMGetOperand(test, 1)};
    LLVMBasicBlockRef preheader = watched->loop->header->dominator->ref;
    sides[tested_side(watched)] = rh_incoming(phi, preheader);
    rh_position_before(b, LLVMGetBasicBlockTerminator(preheader));
    LLVMValueRef stays = LLVMBuildICmp(b, LLVMGetICmpPredicate(test), sides[0], sides[1], "");
    if (LLVMGetSuccessor(latch, 0) != watched->loop->header->ref)
        stays = LLVMBuildNot(b, stays, "");
    LLVMValueRef stands = LLVMBuildIsNull(b, step_of(watched, phi), "");
    rh_build_call_if(watcher, LLVMBuildAnd(b, stands, stays, ""), "rh_hang_endless", watched->place, &phi, 0);
}

/* Returns a variable that says whether this trip has changed memory, or been upset. */
static LLVMValueRef track_changes(struct rh_watcher *watcher, const struct watched *watched)
{
    LLVMBuilderRef b = watcher->builder;
    const struct rh_repetition *repetition = &watched->repetition;
    rh_position_before(b, LLVMGetFirstInstruction(LLVMGetEntryBasicBlock(watched->cfg->function)));
    LLVMValueRef changed = LLVMBuildAlloca(b, watcher->i1, "changed");
    for (size_t i = 0; i < repetition->writes.count; i++) {
        LLVMValueRef changes = rh_build_changes(watcher, repetition->writes.items[i]);
        LLVMBuildStore(b, LLVMBuildOr(b, LLVMBuildLoad2(b, watcher->i1, changed, ""), changes, ""), changed);
    }
    for (size_t i = 0; i < repetition->upsets.count; i++) {
        rh_position_before(b, repetition->upsets.items[i]);
        LLVMBuildStore(b, LLVMConstAllOnes(watcher->i1), changed);
    }
    rh_position_before(b, rh_first_after_phis(watched->loop->header->ref));
    LLVMBuildStore(b, LLVMConstNull(watcher->i1), changed);
    return changed;
}

static void tell_of_accesses(struct rh_watcher *watcher, const struct watched *watched, LLVMValueRef tells,
                             const struct rh_instructions *accesses)
{
    for (size_t i = 0; i < accesses->count; i++) {
        LLVMValueRef access = accesses->items[i];
        enum rh_contact contact = accesses == &watched->repetition.tallies ? RH_CONTACT_TALLY
                                  : rh_is_plain_access(access)             ? RH_CONTACT_READ
                                                                           : RH_CONTACT_POLL;
        bool is_steady =
            contact == RH_CONTACT_TALLY && rh_is_invariant(watched->cfg, watched->loop, rh_accessed_pointer(access));
        rh_position_before(watcher->builder, is_steady ? LLVMGetNextInstruction(tells) : access);
        rh_build_call_if(watcher, tells, "rh_hang_touch", has_line(access) ? access : watched->place,
                         RH_VALUES(rh_build_address(watcher, access), rh_size_of_access(watcher, access),
                                   rh_integer(watcher->i32, contact)));
    }
}

/* Ahead of the loop's poll, which has to come last. */
static void go_to_end_of_trip(struct rh_watcher *watcher, const struct watched *watched)
{
    LLVMValueRef end = rh_latch_branch(watched->cfg, watched->loop);
    enum rh_op op = rh_op_of_call(LLVMGetPreviousInstruction(end));
    rh_position_before(watcher->builder,
                       op == RH_OP_CPU_POLL || op == RH_OP_YIELD ? LLVMGetPreviousInstruction(end) : end);
}

/* Leaves the builder at the end of the trip. A lane that is leaving there has made no idle trip. */
static LLVMValueRef build_is_idle(struct rh_watcher *watcher, const struct watched *watched)
{
    LLVMBuilderRef b = watcher->builder;
    LLVMValueRef variable = track_changes(watcher, watched), latch = rh_latch_branch(watched->cfg, watched->loop);
    go_to_end_of_trip(watcher, watched);
    LLVMValueRef changed = LLVMBuildLoad2(b, watcher->i1, variable, "");
    for (size_t i = 0; i < watched->repetition.state.count; i++) {
        LLVMValueRef phi = watched->repetition.state.items[i];
        changed = LLVMBuildOr(b, changed, rh_build_differs(watcher, phi, next_of(watched, phi)), "");
    }
    if (LLVMGetNumSuccessors(latch) == 2) {
        bool stays_if = LLVMGetSuccessor(latch, 0) == watched->loop->header->ref;
        changed = LLVMBuildOr(b, changed,
                              LLVMBuildXor(b, LLVMGetCondition(latch), rh_integer(watcher->i1, stays_if), ""), "");
    }
    return LLVMBuildNot(b, changed, "");
}

static void count_streak(struct rh_watcher *watcher, const struct watched *watched)
{
    LLVMBuilderRef b = watcher->builder;
    const struct rh_basic_block *header = watched->loop->header;
    LLVMValueRef zero = LLVMConstNull(watcher->i32), least = rh_integer(watcher->i32, RH_HANG_STREAK);
    rh_position_before(b, rh_first_after_phis(header->ref));
    LLVMPositionBuilderBeforeInstrAndDbgRecords(b, rh_first_after_phis(header->ref));
    LLVMValueRef streak = LLVMBuildPhi(b, watcher->i32, "streak");
    if (watched->sort == WAITS)
        least = rh_build_watch_field(watcher, offsetof(struct rh_watch, least_streak));
    LLVMValueRef tells = LLVMBuildICmp(b, LLVMIntUGT, streak, least, "");
    if (watched->sort == WAITS) {
        tell_of_accesses(watcher, watched, tells, &watched->repetition.reads);
        tell_of_accesses(watcher, watched, tells, &watched->repetition.tallies);
    }
    LLVMValueRef is_idle = build_is_idle(watcher, watched);
    LLVMValueRef next = LLVMBuildSelect(b, is_idle, LLVMBuildAdd(b, streak, rh_integer(watcher->i32, 1), ""), zero, "");
    RH_EACH_OF (from, header->predecessors)
        LLVMAddIncoming(streak, rh_loop_has(watched->loop, from) ? &next : &zero, &from->ref, 1);
    rh_build_call_if(watcher, LLVMBuildAnd(b, tells, is_idle, ""),
                     watched->sort == WAITS ? "rh_hang_repeat" : "rh_hang_reread", watched->place, RH_VALUES(next));
}

/* An idle lane leaves the loop to tell of that, where it can: a call inside would cost the loop its scalar tail. */
static void test_trips(struct rh_watcher *watcher, const struct watched *watched)
{
    LLVMBuilderRef b = watcher->builder;
    LLVMValueRef is_idle = build_is_idle(watcher, watched), latch = rh_latch_branch(watched->cfg, watched->loop);
    if (LLVMGetNumSuccessors(latch) == 2) {
        bool stays_if = LLVMGetSuccessor(latch, 0) == watched->loop->header->ref;
        const struct rh_basic_block *exit = rh_cfg_block(watched->cfg, LLVMGetSuccessor(latch, stays_if));
        LLVMSetCondition(latch, LLVMBuildXor(b, LLVMGetCondition(latch), is_idle, ""));
        rh_position_before(b, rh_first_after_phis(exit->ref));
        LLVMValueRef phi = LLVMBuildPhi(b, watcher->i1, ""), no = LLVMConstNull(watcher->i1);
        RH_EACH_OF (from, exit->predecessors)
            LLVMAddIncoming(phi, from->ref == LLVMGetInstructionParent(latch) ? &is_idle : &no, &from->ref, 1);
        is_idle = phi;
    }
    rh_build_call_if(watcher, is_idle, "rh_hang_endless", watched->place, &is_idle, 0);
}

static void watch(struct rh_watcher *watcher, const struct watched *watched)
{
    if (watched->yields) {
        go_to_end_of_trip(watcher, watched);
        rh_build_mark(watcher, watched->place, RH_STOP_LOOP);
    }
    if (watched->sort == WAITS || watched->sort == REREADS)
        count_streak(watcher, watched);
    else if (watched->sort == STEPS)
        test_step(watcher, watched);
    else if (watched->sort == SPINS)
        test_trips(watcher, watched);
}

/* Every loop is analysed before any is changed. */
static void watch_function(struct rh_watcher *watcher, LLVMValueRef function, bool polls)
{
    struct rh_unit *unit = watcher->unit;
    struct rh_cfg cfg;
    rh_cfg_init(&cfg, &unit->arena, function);
    const struct rh_node *nodes = rh_make_nodes(&unit->arena, &cfg);
    struct watched *loops = RH_NEW(&unit->arena, struct watched, cfg.loop_count);
    for (unsigned i = 0; i < cfg.loop_count; i++) {
        loops[i] =
            (struct watched){&cfg, cfg.loops[i], yields(&cfg, cfg.loops[i]), .place = find_place(&cfg, cfg.loops[i])};
        loops[i].sort = classify(unit, nodes, &loops[i]);
    }
    if (polls)
        rh_watch_locks(watcher, &cfg);
    for (unsigned i = 0; i < cfg.loop_count; i++)
        watch(watcher, &loops[i]);
}

void rh_watch_loops(struct rh_unit *unit, bool polls, bool is_independent)
{
    struct rh_watcher watcher;
    rh_watcher_init(&watcher, unit);
    RH_EACH_FUNCTION (function, unit->module) {
        if (LLVMIsDeclaration(function))
            continue;
        watch_function(&watcher, function, polls);
        if (polls || is_independent)
            rh_watch_stops(&watcher, function, is_independent);
    }
    rh_watcher_finish(&watcher);
    if (watcher.guarded_count)
        rh_pass_tidy(unit);
}
