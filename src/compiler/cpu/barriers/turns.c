/* The general way to run a block. The warps run in turn, each until it returns, reaches a barrier or yields, and its
 * state says where it will go on. When a round ends with none having yielded, all that are left stand at a barrier,
 * which opens. If one yielded, the block hands its thread back to the engine. */
#include "compiler/cpu/barriers/schedule.h"

enum {
    START = 0,
    FINISHED = 1,
    FIRST_STOP = 2,
    AT_BARRIER = 1 << 30, /* in a kernel that polls, added to the stop of a warp that may not go on yet */
    PATIENCE = 64,        /* twice the trips that a warp's lanes need to get through one contended atomic */
};

struct turns {
    struct rh_schedule *s;
    LLVMBuilderRef builder;
    LLVMTypeRef i1;
    uint64_t stop_slot;
    LLVMValueRef waiting, yielded, open; /* variables */
    LLVMBasicBlockRef round, next_warp;
};

static void set_stop(const struct turns *t, int stop)
{
    rh_store_slot(t->s, t->stop_slot, rh_integer(t->s->i32, stop));
}

static void set(const struct turns *t, LLVMValueRef variable, bool value)
{
    LLVMBuildStore(t->builder, rh_integer(t->i1, value), variable);
}

static LLVMValueRef get(const struct turns *t, LLVMValueRef variable)
{
    return LLVMBuildLoad2(t->builder, t->i1, variable, "");
}

/* Goes on in a new block if the condition holds, and to `otherwise` if not. */
static void only_if(const struct turns *t, LLVMValueRef condition, LLVMBasicBlockRef otherwise)
{
    LLVMBasicBlockRef then = rh_schedule_block(t->s);
    LLVMBuildCondBr(t->builder, condition, then, otherwise);
    LLVMPositionBuilderAtEnd(t->builder, then);
}

static void build_start(struct turns *t)
{
    rh_reopen(t->s, LLVMGetEntryBasicBlock(t->s->entry));
    t->waiting = LLVMBuildAlloca(t->builder, t->i1, "waiting");
    t->yielded = LLVMBuildAlloca(t->builder, t->i1, "yielded");
    t->open = LLVMBuildAlloca(t->builder, t->i1, "open");
    LLVMValueRef resumed =
        t->s->polls ? LLVMBuildIsNotNull(t->builder, LLVMGetParam(t->s->entry, 3), "") : LLVMConstNull(t->i1);
    set(t, t->open, false);
    only_if(t, LLVMBuildNot(t->builder, resumed, ""), t->round);
    struct rh_warp warp = rh_begin_warps(t->s);
    set_stop(t, START);
    rh_bind_warp(&warp, LLVMGetInsertBlock(t->builder));
    rh_end_warps(t->s, &warp, t->round);

    /* Warps that were at a barrier before the block was suspended are not seen to arrive in this round. */
    LLVMValueRef unseen = LLVMBuildAnd(t->builder, resumed, LLVMBuildNot(t->builder, get(t, t->open), ""), "");
    LLVMBuildStore(t->builder, unseen, t->waiting);
    set(t, t->yielded, false);
}

/* Only for a warp that starts or has yielded. If a barrier renewed it, a loop that holds one would never yield. */
static void renew_patience(const struct turns *t, LLVMValueRef stop)
{
    const struct rh_schedule *s = t->s;
    LLVMBuilderRef b = t->builder;
    LLVMValueRef address = rh_build_field_address(s->unit, s->block, RH_BLOCK_FIELD(patience));
    LLVMValueRef keeps = LLVMBuildOr(b, LLVMBuildICmp(b, LLVMIntUGE, stop, rh_integer(s->i32, AT_BARRIER), ""),
                                     LLVMBuildICmp(b, LLVMIntEQ, stop, rh_integer(s->i32, FINISHED), ""), "");
    LLVMValueRef left = LLVMBuildLoad2(b, s->i32, address, "");
    LLVMBuildStore(b, LLVMBuildSelect(b, keeps, left, rh_integer(s->i32, PATIENCE), ""), address);
}

static void build_dispatch(const struct turns *t, LLVMBasicBlockRef body)
{
    const struct rh_schedule *s = t->s;
    LLVMBuilderRef b = t->builder;
    LLVMValueRef stop = rh_load_slot(s, t->stop_slot, s->i32);
    if (s->polls) {
        renew_patience(t, stop);
        stop =
            LLVMBuildSelect(b, get(t, t->open), LLVMBuildAnd(b, stop, rh_integer(s->i32, ~AT_BARRIER), ""), stop, "");
    }
    LLVMValueRef dispatch = LLVMBuildSwitch(b, stop, t->next_warp, s->stop_count + 1);
    LLVMAddCase(dispatch, rh_integer(s->i32, START), body);
    for (unsigned i = 0; i < s->stop_count; i++) {
        LLVMValueRef jump = LLVMGetBasicBlockTerminator(LLVMGetInstructionParent(s->stops[i]));
        bool is_barrier = rh_op_of_call(s->stops[i]) == RH_OP_BARRIER;
        LLVMAddCase(dispatch, rh_integer(s->i32, FIRST_STOP + i), LLVMGetSuccessor(jump, 0));
        rh_position_before(b, jump);
        set_stop(t, (int)(FIRST_STOP + i) | (is_barrier && s->polls ? AT_BARRIER : 0));
        set(t, is_barrier ? t->waiting : t->yielded, true);
        LLVMSetSuccessor(jump, 0, t->next_warp);
        LLVMInstructionEraseFromParent(s->stops[i]);
    }
}

static void build_round_end(const struct turns *t)
{
    LLVMBasicBlockRef leave = rh_schedule_block(t->s);
    LLVMValueRef yielded = get(t, t->yielded);
    only_if(t, LLVMBuildAnd(t->builder, get(t, t->waiting), LLVMBuildNot(t->builder, yielded, ""), ""), leave);
    rh_open_barrier(t->s);
    set(t, t->open, true);
    LLVMBuildBr(t->builder, t->round);
    LLVMPositionBuilderAtEnd(t->builder, leave);
    LLVMBuildRet(t->builder, LLVMBuildZExt(t->builder, yielded, t->s->i32, ""));
}

static bool has_one_value(LLVMValueRef phi)
{
    for (unsigned i = 1; i < LLVMCountIncoming(phi); i++)
        if (LLVMGetIncomingValue(phi, i) != LLVMGetIncomingValue(phi, 0))
            return false;
    return LLVMCountIncoming(phi) && LLVMGetIncomingValue(phi, 0) != phi;
}

/* A block may be resumed at another depth of the stack, so an address in the scratch memory there must be computed
 * again rather than saved. The phi that carries one out of a loop would hide that it can be. */
static void bypass_pointer_phis(LLVMValueRef function)
{
    for (bool changed = true; changed;) {
        changed = false;
        RH_EACH_BLOCK (block, function)
            RH_EACH_INSTRUCTION (phi, block)
                if (LLVMIsAPHINode(phi) && LLVMGetTypeKind(LLVMTypeOf(phi)) == LLVMPointerTypeKind &&
                    has_one_value(phi)) {
                    rh_replace(phi, LLVMGetIncomingValue(phi, 0));
                    changed = true;
                }
    }
}

void rh_take_turns(struct rh_schedule *s, LLVMBasicBlockRef body)
{
    struct rh_map resumptions = {.arena = &s->unit->arena};
    for (unsigned i = 0; i < s->stop_count; i++)
        rh_map_at(&resumptions, LLVMGetSuccessor(LLVMGetNextInstruction(s->stops[i]), 0))->number = 1;
    if (s->polls)
        bypass_pointer_phis(s->entry);
    rh_save_live_values(s, &resumptions, NULL);
    struct turns t = {.s = s,
                      .builder = s->builder,
                      .i1 = LLVMInt1TypeInContext(s->unit->context),
                      .stop_slot = rh_add_slot(s, s->i32),
                      .round = rh_schedule_block(s),
                      .next_warp = rh_schedule_block(s)};
    rh_close_state(s);

    build_start(&t);
    struct rh_warp warp = rh_begin_warps(s);
    build_dispatch(&t, body);
    RH_EACH_BLOCK (block, s->entry) {
        if (LLVMIsAReturnInst(LLVMGetBasicBlockTerminator(block))) {
            rh_reopen(s, block);
            set_stop(&t, FINISHED);
            LLVMBuildBr(t.builder, t.next_warp);
        }
        rh_bind_warp(&warp, block);
    }
    LLVMPositionBuilderAtEnd(t.builder, t.next_warp);
    rh_end_warps(s, &warp, rh_schedule_block(s));
    build_round_end(&t);
}
