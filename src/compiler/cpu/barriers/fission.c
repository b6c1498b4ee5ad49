/* The fast way to run a block whose warps all pass the same barriers. The branches and loops that hold a barrier run
 * once for the block, and each stretch of code between them becomes a loop over the warps. What is the same in all
 * warps is never saved, and a warp that a stretch's guard turns off costs a comparison, or nothing once the loop is
 * unrolled. See Stratton, Stone and Hwu, "MCUDA: An Efficient Implementation of CUDA Kernels for Multi-core CPUs". */
#include "compiler/analysis/effects.h"
#include "compiler/cpu/barriers/schedule.h"

struct stretch {
    struct rh_basic_block *head, *end; /* all enter by the first and leave by the second's terminator */
    struct rh_basic_blocks blocks;
    bool ends_at_barrier;
};

struct fission {
    struct rh_schedule *s;
    struct rh_analysis analysis;
    bool *barrier_before_meeting, *barrier_below; /* by block */
    struct stretch **stretch_of;                  /* by block */
    struct stretch **stretches;
    unsigned count;
};

/* The block where a block's paths meet, if nothing else leads there. */
static struct rh_basic_block *own_meeting(const struct rh_node *node)
{
    bool is_child = node->children.count && node->children.items[node->children.count - 1] == node->meeting;
    return is_child ? node->meeting : NULL;
}

static bool find_barriers(struct fission *f)
{
    const struct rh_cfg *cfg = &f->analysis.cfg;
    for (unsigned i = 0; i < f->s->stop_count; i++) {
        const struct rh_basic_block *block = rh_cfg_block_of(cfg, f->s->stops[i]);
        if (rh_node(&f->analysis, block)->masked)
            return false;
        f->barrier_before_meeting[block->index] = true;
    }
    for (unsigned i = cfg->blocks.count; i--;) {
        const struct rh_node *node = &f->analysis.nodes[i];
        const struct rh_basic_block *meeting = own_meeting(node);
        f->barrier_before_meeting[i] |= node->enters && f->barrier_below[node->enters->header->index];
        RH_EACH_OF (child, node->children)
            f->barrier_before_meeting[i] |= child != meeting && f->barrier_below[child->index];
        f->barrier_below[i] = f->barrier_before_meeting[i] || (meeting && f->barrier_below[meeting->index]);
    }
    return true;
}

static bool begin_stretch(struct fission *f, struct rh_basic_block *head)
{
    struct stretch *stretch = RH_NEW(f->analysis.arena, struct stretch, 1);
    *stretch = (struct stretch){.head = head, .end = head};
    while (!f->barrier_before_meeting[stretch->end->index] && own_meeting(rh_node(&f->analysis, stretch->end)))
        stretch->end = rh_node(&f->analysis, stretch->end)->meeting;
    f->stretch_of[head->index] = stretch;
    RH_PUSH(f->analysis.arena, f->stretches, f->count, stretch);

    /* A phi's values are stored on the edges into it, which therefore need blocks of their own. */
    RH_EACH_OF (predecessor, head->predecessors)
        if (head->predecessors.count > 1 && predecessor->successors.count > 1 &&
            LLVMIsAPHINode(LLVMGetFirstInstruction(head->ref)))
            return false;
    return !rh_node(&f->analysis, stretch->end)->splits;
}

static bool find_stretches(struct fission *f)
{
    RH_EACH_OF (block, f->analysis.cfg.blocks) {
        if (!block->dominator) /* the prologue */
            continue;
        struct stretch *above = f->stretch_of[block->dominator->index];
        if (above && above->end != block->dominator)
            f->stretch_of[block->index] = above;
        else if (!begin_stretch(f, block))
            return false;
        rh_basic_blocks_add(f->analysis.arena, &f->stretch_of[block->index]->blocks, block);
    }
    return true;
}

/* All warps leave a loop of stretches together, so what they take out of it needs no phi. */
static void fold_lone_phis(const struct rh_basic_block *head)
{
    for (LLVMValueRef phi; head->predecessors.count == 1 && LLVMIsAPHINode(phi = LLVMGetFirstInstruction(head->ref));)
        rh_replace(phi, LLVMGetIncomingValue(phi, 0));
}

static void save_state(struct fission *f)
{
    struct rh_analysis same;
    struct rh_map heads = {.arena = f->analysis.arena}, stretches = {.arena = f->analysis.arena};
    for (unsigned i = 0; i < f->count; i++) {
        fold_lone_phis(f->stretches[i]->head);
        rh_map_at(&heads, f->stretches[i]->head->ref)->number = 1;
        RH_EACH_OF (block, f->stretches[i]->blocks)
            rh_map_at(&stretches, block->ref)->pointer = f->stretches[i];
    }
    rh_analyse_warps(&same, f->s->unit, f->s->entry, RH_AGREE_ALWAYS);
    f->s->slots = rh_home_phis(f->s, &same, &heads, &stretches);
    rh_save_live_values(f->s, &heads, &same);
}

static bool has_effect(const struct rh_basic_block *block)
{
    RH_EACH_INSTRUCTION (instruction, block->ref)
        if (LLVMIsACallInst(instruction) ? !rh_is_pure_call(instruction) && !rh_op_of_call(instruction)
                                         : rh_accessed_pointer(instruction) && !LLVMIsALoadInst(instruction))
            return true;
    return false;
}

static bool is_for_each_warp(const struct stretch *stretch)
{
    RH_EACH_OF (block, stretch->blocks) {
        RH_EACH_INSTRUCTION (instruction, block->ref)
            if (rh_op_of_call(instruction))
                return true;
        if (has_effect(block))
            return true;
    }
    return false;
}

/* Unrolling pays only where it can drop the warps that a guard turns off. */
static bool is_guarded(const struct fission *f, const struct stretch *stretch)
{
    RH_EACH_OF (block, stretch->blocks)
        if (block->loop != stretch->head->loop || (!rh_node(&f->analysis, block)->masked && has_effect(block)))
            return false;
    return f->count > 1;
}

static void wrap(const struct fission *f, const struct stretch *stretch)
{
    struct rh_schedule *s = f->s;
    LLVMBasicBlockRef tail = stretch->end->ref;
    if (is_for_each_warp(stretch)) {
        bool may_unroll = is_guarded(f, stretch);
        LLVMBasicBlockRef last = rh_split_before(s->builder, LLVMGetBasicBlockTerminator(tail));
        LLVMBasicBlockRef first = stretch->head == stretch->end ? last : stretch->head->ref;
        rh_reopen(s, rh_split_before(s->builder, rh_first_after_phis(first)));
        struct rh_warp warp = rh_begin_warps(s);
        LLVMBuildBr(s->builder, first);
        RH_EACH_OF (block, stretch->blocks)
            rh_bind_warp(&warp, block == stretch->end ? last : block->ref);
        rh_reopen(s, last);
        rh_end_warps(s, &warp, tail);
        if (!may_unroll)
            rh_forbid_unrolling(LLVMGetBasicBlockTerminator(last));
    }
    rh_position_before(s->builder, LLVMGetBasicBlockTerminator(tail));
    if (stretch->ends_at_barrier)
        rh_open_barrier(s);
}

bool rh_split_at_barriers(struct rh_schedule *s)
{
    if (!rh_pass_may_choose(s->unit, RH_PASS_SPLIT_AT_BARRIERS))
        return false;
    struct fission f = {.s = s};
    rh_analyse_warps(&f.analysis, s->unit, s->entry, RH_AGREE_UNLESS_WRITTEN);
    const struct rh_cfg *cfg = &f.analysis.cfg;
    f.barrier_before_meeting = RH_NEW(&s->unit->arena, bool, cfg->blocks.count);
    f.barrier_below = RH_NEW(&s->unit->arena, bool, cfg->blocks.count);
    f.stretch_of = RH_NEW(&s->unit->arena, struct stretch *, cfg->blocks.count);
    if (!find_barriers(&f) || !find_stretches(&f) || !rh_pass_choose(s->unit, RH_PASS_SPLIT_AT_BARRIERS))
        return false;

    for (unsigned i = 0; i < s->stop_count; i++) {
        f.stretch_of[rh_cfg_block_of(cfg, s->stops[i])->index]->ends_at_barrier = true;
        LLVMInstructionEraseFromParent(s->stops[i]);
    }
    if (f.count > 1)
        save_state(&f);
    rh_close_state(s);
    s->shares_state = !s->stop_count;
    for (unsigned i = 0; i < f.count; i++)
        wrap(&f, f.stretches[i]);
    return true;
}
