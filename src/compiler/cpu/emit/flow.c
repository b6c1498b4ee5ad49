/* Control flow. The code follows the dominator tree, so a block's code lies inside that of its dominators, and plain
 * values need no repair. A block with one predecessor is written in place, behind a scalar branch. Any other waits
 * its turn among its dominator's children, while the edges into it gather lanes in a pending mask and leave their
 * phi values in variables. So uniform branches stay branches, divergent ones run one side after the other, a block
 * that no lane enters is skipped, and lanes meet again as early as they can.
 *
 * Where a full warp branches, the side is written twice: for the warp staying whole, and under a mask. So is all
 * that follows an index that might wrap, if many accesses would otherwise each test that. */
#include "compiler/analysis/effects.h"
#include "compiler/cpu/emit/emit.h"
#include "compiler/ir/ops.h"

enum {
    LEAST_COPIES = 400,  /* instructions that any function may have written twice */
    MOST_COPIES = 4000,  /* and that none may exceed, to bound the time to compile */
    WORTH_A_COPY = 48,   /* the least size of a side that is copied although its condition depends on data */
    SCATTERED_SIZE = 16, /* the instructions that a scattered access is worth */
};

/* Of a block and all that it dominates, its loop included. */
struct extent {
    unsigned size, scattered; /* instructions, and the accesses among them that take code for each lane */
    bool uses_mask, has_barrier, has_loop;
};

struct target {
    LLVMValueRef pending;
    LLVMValueRef mask; /* that all edges written so far brought; NULL if none was written or they differ */
    bool reached;
};

struct open_loop {
    LLVMBasicBlockRef whole_head, masked_head, after; /* `whole_head` is NULL unless the loop is written twice */
    LLVMValueRef mask;                                /* a variable, if lanes leave at different times */
    bool in_whole_copy;
};

struct flow {
    struct rh_emitter *e;
    struct extent *extents;     /* by block */
    struct target *targets;     /* by block */
    struct open_loop *loops;    /* by loop */
    struct rh_value *variables; /* by phi */
    LLVMValueRef result;
    unsigned copies_left, wrap_copies_left;
    LLVMValueRef nearly_always_full; /* the kernel's own mask, where its code is not written twice for it */
};

static void emit_tree(struct flow *flow, struct rh_basic_block *block, LLVMValueRef mask);

static void include(struct extent *extent, const struct extent *part)
{
    extent->size += part->size;
    extent->scattered += part->scattered;
    extent->uses_mask |= part->uses_mask;
    extent->has_barrier |= part->has_barrier;
    extent->has_loop |= part->has_loop;
}

static bool uses_mask(const struct rh_analysis *analysis, const struct rh_basic_block *block)
{
    RH_EACH_INSTRUCTION (instruction, block->ref) {
        if (!rh_accessed_pointer(instruction))
            continue;
        struct rh_traits address = rh_traits_of(analysis, rh_accessed_pointer(instruction));
        if (!rh_surely_uniform(&address))
            return true;
    }
    return false;
}

/* A segment is tested for a full warp whatever the mask, so the code around its loop need not be. */
static bool begins_segment(const struct rh_basic_block *block)
{
    return block->successors.count == 2 && !rh_is_header(block->successors.items[1]) &&
           rh_op_of_call(LLVMGetCondition(LLVMGetBasicBlockTerminator(block->ref))) == RH_OP_CPU_AMONG;
}

static bool finds_segment(const struct rh_basic_block *block)
{
    RH_EACH_INSTRUCTION (instruction, block->ref)
        if (rh_op_of_call(instruction) == RH_OP_CPU_AMONG)
            return true;
    return false;
}

static void measure(struct flow *flow)
{
    const struct rh_analysis *analysis = flow->e->analysis;
    for (unsigned i = analysis->cfg.blocks.count; i--;) {
        struct extent *extent = &flow->extents[i];
        RH_EACH_INSTRUCTION (instruction, analysis->cfg.blocks.items[i]->ref) {
            extent->size++;
            extent->scattered +=
                rh_accessed_pointer(instruction) && rh_is_scattered(analysis, &flow->e->bundles, instruction);
            extent->has_barrier |= rh_op_of_call(instruction) == RH_OP_BARRIER;
        }
        extent->uses_mask = uses_mask(analysis, analysis->cfg.blocks.items[i]);
        if ((extent->has_loop = analysis->nodes[i].enters))
            include(extent, &flow->extents[analysis->nodes[i].enters->header->index]);
        RH_EACH_OF (child, analysis->nodes[i].children)
            include(extent, &flow->extents[child->index]);
        extent->uses_mask &= !finds_segment(analysis->cfg.blocks.items[i]);
    }
}

static bool may_copy(struct flow *flow, const struct rh_basic_block *block)
{
    const struct extent *extent = &flow->extents[block->index];
    if (!extent->uses_mask || extent->size > flow->copies_left || flow->e->cold ||
        !rh_pass_choose(flow->e->simd->unit, RH_PASS_COPY_FOR_FULL_WARPS))
        return false;
    flow->copies_left -= extent->size;
    return true;
}

/* For a warp that may well not stay whole. Lanes that each make their own accesses gain little if it does. */
static bool is_mostly_vectors(const struct flow *flow, const struct rh_basic_block *block)
{
    const struct extent *extent = &flow->extents[block->index];
    return extent->scattered * SCATTERED_SIZE < extent->size;
}

static void make_variables(struct flow *flow, LLVMValueRef phi, bool joins)
{
    struct rh_emitter *e = flow->e;
    struct rh_traits traits = rh_traits_of(e->analysis, phi);
    struct rh_value *variables = &flow->variables[traits.index];
    if (joins && !rh_is_varying(&traits.shape) && rh_pass_choose(e->simd->unit, RH_PASS_VECTORS_FOR_GROUPS)) {
        variables->by_group = rh_variable(e, LLVMVectorType(LLVMTypeOf(phi), e->width / traits.shape.group));
        return;
    }
    if (rh_is_varying(&traits.shape) || traits.doubt)
        variables->vector = rh_variable(e, rh_wide(e, LLVMTypeOf(phi)));
    if (traits.doubt)
        variables->guard = rh_variable(e, e->i1);
    for (unsigned group = 0; !rh_is_varying(&traits.shape) && group < e->width / traits.shape.group; group++)
        variables->bases[group] = rh_variable(e, LLVMTypeOf(phi));
}

static const struct rh_value *variables_of(struct flow *flow, LLVMValueRef phi)
{
    return &flow->variables[rh_value_of(flow->e, phi) - flow->e->values];
}

static void read_phi(struct flow *flow, LLVMValueRef phi)
{
    const struct rh_value *variables = variables_of(flow, phi);
    if (variables->by_group) {
        rh_define_by_group(flow->e, phi, LLVMBuildFreeze(flow->e->builder, rh_read(flow->e, variables->by_group), ""));
        return;
    }
    struct rh_value value = {.vector = variables->vector ? rh_read(flow->e, variables->vector) : NULL,
                             .guard = variables->guard ? rh_read(flow->e, variables->guard) : NULL};
    for (unsigned group = 0; group < RH_MAX_GROUPS && variables->bases[group]; group++)
        value.bases[group] = rh_read(flow->e, variables->bases[group]);
    *rh_value_of(flow->e, phi) = value;
}

static void write_phi(struct flow *flow, LLVMValueRef phi, LLVMValueRef incoming, bool joins)
{
    struct rh_emitter *e = flow->e;
    const struct rh_value *variables = variables_of(flow, phi);
    if (variables->by_group) {
        struct rh_emitter few = rh_group_emitter(e, rh_traits_of(e->analysis, phi).shape.group);
        LLVMValueRef vector = rh_by_group(&few, incoming);
        LLVMBuildStore(e->builder, rh_where_group_is_active(e, vector, rh_read(e, variables->by_group)),
                       variables->by_group);
    }
    if (variables->vector && !(joins && LLVMIsUndef(incoming))) {
        LLVMValueRef vector = rh_vector(e, incoming);
        if (joins)
            vector = rh_where_active(e, vector, rh_read(e, variables->vector));
        LLVMBuildStore(e->builder, vector, variables->vector);
    }
    if (variables->guard)
        LLVMBuildStore(e->builder, rh_guard(e, incoming) ? rh_guard(e, incoming) : LLVMConstAllOnes(e->i1),
                       variables->guard);
    unsigned lanes = variables->bases[0] ? rh_traits_of(e->analysis, phi).shape.group : 0;
    for (unsigned lane = 0; lanes && lane < e->width; lane += lanes)
        LLVMBuildStore(e->builder, rh_scalar(e, incoming, lane), variables->bases[lane / lanes]);
}

static void write_phis(struct flow *flow, const struct rh_basic_block *from, const struct rh_basic_block *to)
{
    RH_EACH_PHI (phi, to->ref)
        write_phi(flow, phi, rh_incoming(phi, from->ref), rh_node(flow->e->analysis, to)->joins);
}

static void forget(struct rh_emitter *e, LLVMValueRef variable)
{
    if (variable)
        LLVMBuildStore(e->builder, LLVMGetPoison(LLVMGetAllocatedType(variable)), variable);
}

/* Clearing a block's phis keeps their last values from looking alive all the way round an enclosing loop. */
static void await(struct flow *flow, const struct rh_basic_block *block)
{
    struct rh_emitter *e = flow->e;
    struct target *target = &flow->targets[block->index];
    *target = (struct target){.pending = target->pending ? target->pending : rh_variable(e, e->mask_type)};
    LLVMBuildStore(e->builder, LLVMConstNull(e->mask_type), target->pending);
    RH_EACH_PHI (phi, block->ref) {
        const struct rh_value *variables = variables_of(flow, phi);
        forget(e, variables->vector);
        forget(e, variables->by_group);
        forget(e, variables->guard);
        for (unsigned group = 0; group < RH_MAX_GROUPS; group++)
            forget(e, variables->bases[group]);
    }
}

static bool is_written_in_place(const struct rh_basic_block *block)
{
    return block->predecessors.count == 1 && block->predecessors.items[0]->loop == block->loop;
}

/* What is written after a jump is never reached, and is deleted later. */
static void jump(struct rh_emitter *e, LLVMBasicBlockRef to)
{
    LLVMBuildBr(e->builder, to);
    rh_enter(e, rh_new_block(e));
}

static void go_round(struct flow *flow, const struct open_loop *loop, LLVMValueRef mask)
{
    struct rh_emitter *e = flow->e;
    if (loop->in_whole_copy) {
        struct rh_if branch = rh_begin_if(e, rh_test_full(e, mask), RH_LIKELY);
        jump(e, loop->whole_head);
        rh_end_if(e, &branch);
    }
    if (loop->mask)
        LLVMBuildStore(e->builder, mask, loop->mask);
    jump(e, loop->masked_head);
}

static void note_lanes(struct flow *flow, const struct rh_basic_block *to, LLVMValueRef mask)
{
    struct rh_emitter *e = flow->e;
    struct target *target = &flow->targets[to->index];
    target->mask = !target->reached || target->mask == mask ? mask : NULL;
    target->reached = true;
    LLVMBuildStore(e->builder, LLVMBuildOr(e->builder, rh_read(e, target->pending), mask, ""), target->pending);
}

static void follow(struct flow *flow, struct rh_basic_block *from, struct rh_basic_block *to, LLVMValueRef mask)
{
    struct rh_emitter *e = flow->e;
    e->mask = mask;
    write_phis(flow, from, to);
    if (is_written_in_place(to)) {
        emit_tree(flow, to, mask);
        return;
    }
    if (rh_is_header(to)) {
        go_round(flow, &flow->loops[to->loop->index], mask);
        return;
    }
    note_lanes(flow, to, mask);
    if (to->loop != from->loop && !rh_loop_splits(e->analysis, from->loop))
        jump(e, flow->loops[from->loop->index].after);
}

/* A test of a thread's position, unlike one of its data, parts few warps. */
static bool seldom_splits(const struct rh_emitter *e, const struct rh_basic_block *block)
{
    struct rh_traits traits = rh_traits_of(e->analysis, LLVMGetCondition(LLVMGetBasicBlockTerminator(block->ref)));
    return !rh_is_varying(&traits.shape) && !rh_is_known(&traits.shape) && !traits.frail;
}

static void follow_if_any(struct flow *flow, struct rh_basic_block *from, struct rh_basic_block *to, LLVMValueRef mask)
{
    struct rh_emitter *e = flow->e;
    if (mask == LLVMConstNull(e->mask_type))
        return;
    bool leaves = to->loop != from->loop;
    if (!is_written_in_place(to) && !rh_is_header(to) && !leaves) {
        follow(flow, from, to, mask);
        return;
    }
    struct rh_if any = rh_begin_if(e, LLVMBuildIsNotNull(e->builder, mask, ""), leaves ? RH_UNLIKELY : RH_EVEN);
    follow(flow, from, to, mask);
    rh_end_if(e, &any);
}

static void follow_twice(struct flow *flow, struct rh_basic_block *from, struct rh_basic_block *to, LLVMValueRef mask)
{
    struct rh_emitter *e = flow->e;
    struct rh_if whole = rh_begin_if(e, rh_test_full(e, mask), RH_EVEN);
    follow(flow, from, to, LLVMConstAllOnes(e->mask_type));
    rh_else(e, &whole);
    e->cold = seldom_splits(e, from) && !from->loop &&
              (!flow->extents[to->index].has_barrier || e->simd->header->flags & RH_CPU_ROWS);
    follow_if_any(flow, from, to, mask);
    e->cold = false;
    rh_end_if(e, &whole);
}

/* Edges that only note their lanes come first. Lanes that will not reach a barrier go before those that will, since
 * the others may be waiting for what they write. */
static unsigned turn(const struct flow *flow, const struct rh_basic_block *to)
{
    if (rh_is_header(to))
        return 3;
    return is_written_in_place(to) ? 1 + flow->extents[to->index].has_barrier : 0;
}

static void split(struct flow *flow, struct rh_basic_block *block, LLVMValueRef condition, LLVMValueRef mask)
{
    struct rh_emitter *e = flow->e;
    struct rh_basic_block **sides = block->successors.items;
    LLVMValueRef taken = rh_lanes_where(e, condition);
    LLVMValueRef masks[] = {LLVMBuildAnd(e->builder, taken, mask, ""),
                            LLVMBuildAnd(e->builder, LLVMBuildNot(e->builder, taken, ""), mask, "")};
    unsigned first = turn(flow, sides[1]) < turn(flow, sides[0]);
    for (unsigned i = 0; i < 2; i++) {
        unsigned side = i ^ first;
        bool worthwhile = seldom_splits(e, block) || (flow->extents[sides[side]->index].size >= WORTH_A_COPY &&
                                                      is_mostly_vectors(flow, sides[side]));
        worthwhile &= rh_is_full(e, mask) || mask == flow->nearly_always_full;
        if ((worthwhile || begins_segment(block)) && !LLVMIsAConstant(masks[side]) &&
            is_written_in_place(sides[side]) && may_copy(flow, sides[side]))
            follow_twice(flow, block, sides[side], masks[side]);
        else
            follow_if_any(flow, block, sides[side], masks[side]);
    }
}

static void emit_trips(struct flow *flow, const struct rh_loop *loop, LLVMBasicBlockRef head, LLVMValueRef mask)
{
    rh_enter(flow->e, head);
    emit_tree(flow, loop->header, mask ? mask : rh_read(flow->e, flow->loops[loop->index].mask));
    LLVMBuildBr(flow->e->builder, flow->loops[loop->index].after);
}

static void finish_in_tail(struct flow *flow, const struct rh_loop *loop, LLVMValueRef mask)
{
    struct rh_emitter *e = flow->e;
    e->mask = mask;
    RH_EACH_PHI (phi, loop->header->ref)
        read_phi(flow, phi);
    const LLVMValueRef *masks = rh_emit_scalar_tail(e, loop);
    RH_EACH_OF (exit, loop->exits) {
        e->mask = *masks++;
        RH_EACH_PHI (phi, exit->ref)
            write_phi(flow, phi, phi, true);
        note_lanes(flow, exit, rh_loop_splits(e->analysis, loop) ? e->mask : mask);
    }
}

/* Returns the block in which more lanes than `most` go on as a vector. */
static LLVMBasicBlockRef to_tail_if_few(struct flow *flow, const struct rh_loop *loop, unsigned most)
{
    struct rh_emitter *e = flow->e;
    const struct open_loop *open = &flow->loops[loop->index];
    rh_enter(e, open->masked_head);
    LLVMValueRef mask = rh_read(e, open->mask);
    LLVMValueRef count = rh_build_intrinsic(e->builder, "llvm.ctpop", RH_TYPES(e->mask_type), &mask, 1);
    struct rh_if few =
        rh_begin_if(e, LLVMBuildICmp(e->builder, LLVMIntULE, count, rh_integer(e->mask_type, most), ""), RH_UNLIKELY);
    finish_in_tail(flow, loop, mask);
    jump(e, open->after);
    rh_end_if(e, &few);
    return LLVMGetInsertBlock(e->builder);
}

/* Whether lanes leave a loop only by tests of their positions, and so stay together for all trips but the last. */
static bool seldom_thins(const struct rh_emitter *e, const struct rh_loop *loop)
{
    RH_EACH_OF (exit, loop->exits)
        RH_EACH_OF (from, exit->predecessors)
            if (!seldom_splits(e, from))
                return false;
    return true;
}

static bool is_worth_copying(const struct flow *flow, const struct rh_loop *loop, unsigned tail)
{
    return seldom_thins(flow->e, loop) || (2 * tail < flow->e->width && is_mostly_vectors(flow, loop->header));
}

static void emit_loop(struct flow *flow, struct rh_basic_block *preheader, const struct rh_loop *loop,
                      LLVMValueRef mask)
{
    struct rh_emitter *e = flow->e;
    struct open_loop *open = &flow->loops[loop->index];
    unsigned tail = rh_tail_lanes(&(struct rh_function_plan){e->simd, e->analysis, &e->bundles}, loop);
    write_phis(flow, preheader, loop->header);
    if (tail && (tail == e->width || e->cold)) {
        finish_in_tail(flow, loop, mask);
        return;
    }
    *open = (struct open_loop){.masked_head = rh_new_block(e), .after = rh_new_block(e)};
    if (rh_loop_splits(e->analysis, loop)) {
        open->mask = rh_variable(e, e->mask_type);
        LLVMBuildStore(e->builder, mask, open->mask);
        if (rh_is_full(e, mask) && is_worth_copying(flow, loop, tail) && may_copy(flow, loop->header))
            open->whole_head = rh_new_block(e);
    }
    LLVMBuildBr(e->builder, open->whole_head ? open->whole_head : open->masked_head);
    if (open->whole_head) {
        open->in_whole_copy = true;
        emit_trips(flow, loop, open->whole_head, mask);
        open->in_whole_copy = false;
    }
    emit_trips(flow, loop, tail ? to_tail_if_few(flow, loop, tail) : open->masked_head, open->mask ? NULL : mask);
    rh_enter(e, open->after);
}

static void emit_terminator(struct flow *flow, struct rh_basic_block *block, LLVMValueRef mask)
{
    struct rh_emitter *e = flow->e;
    const struct rh_node *node = rh_node(e->analysis, block);
    LLVMValueRef terminator = LLVMGetBasicBlockTerminator(block->ref);
    if (node->enters) {
        emit_loop(flow, block, node->enters, mask);
    } else if (block->successors.count == 1) {
        follow(flow, block, block->successors.items[0], mask);
    } else if (node->splits) {
        split(flow, block, LLVMGetCondition(terminator), mask);
    } else if (block->successors.count) {
        struct rh_if branch = rh_begin_if(e, rh_scalar(e, LLVMGetCondition(terminator), 0), RH_EVEN);
        follow(flow, block, block->successors.items[0], mask);
        rh_else(e, &branch);
        follow(flow, block, block->successors.items[1], mask);
        rh_end_if(e, &branch);
    } else if (flow->result && LLVMIsAReturnInst(terminator)) {
        LLVMValueRef vector = rh_vector(e, LLVMGetOperand(terminator, 0));
        LLVMBuildStore(e->builder, rh_where_active(e, vector, rh_read(e, flow->result)), flow->result);
    }
}

static void emit_if_pending(struct flow *flow, struct rh_basic_block *block, LLVMValueRef dominator_mask)
{
    struct rh_emitter *e = flow->e;
    const struct target *target = &flow->targets[block->index];
    if (!target->reached)
        return;
    LLVMValueRef pending = rh_read(e, target->pending);
    struct rh_if any = rh_begin_if(e, LLVMBuildIsNotNull(e->builder, pending, ""), RH_EVEN);
    emit_tree(flow, block, target->mask == dominator_mask ? dominator_mask : pending);
    rh_end_if(e, &any);
}

static bool may_copy_for_wrap(struct flow *flow, const struct rh_basic_block *block, LLVMValueRef index)
{
    struct rh_emitter *e = flow->e;
    const struct extent *extent = &flow->extents[block->index];
    if (e->cold || (!rh_is_full(e, e->mask) && e->mask != flow->nearly_always_full) || extent->has_barrier ||
        extent->size > flow->wrap_copies_left || !rh_is_tested_often(e->analysis, &e->bundles, index) ||
        !rh_pass_choose(e->simd->unit, RH_PASS_TEST_WRAPS_ONCE))
        return false;
    flow->wrap_copies_left -= extent->size;
    return true;
}

static void emit_from(struct flow *flow, struct rh_basic_block *block, LLVMValueRef first, LLVMValueRef mask);

static void emit_twice_after(struct flow *flow, struct rh_basic_block *block, LLVMValueRef index, LLVMValueRef mask)
{
    struct rh_emitter *e = flow->e;
    struct rh_if holds = rh_begin_if(e, rh_guard(e, index), RH_LIKELY);
    rh_value_of(e, index)->guard = LLVMConstAllOnes(e->i1);
    emit_from(flow, block, LLVMGetNextInstruction(index), mask);
    rh_else(e, &holds);
    rh_value_of(e, index)->guard = LLVMConstNull(e->i1);
    e->cold = !flow->extents[block->index].has_loop;
    emit_from(flow, block, LLVMGetNextInstruction(index), mask);
    e->cold = false;
    rh_end_if(e, &holds);
}

/* Writes the rest of a block, and all that it dominates. The child where all its paths meet comes last and needs no
 * test. */
static void emit_from(struct flow *flow, struct rh_basic_block *block, LLVMValueRef first, LLVMValueRef mask)
{
    struct rh_emitter *e = flow->e;
    for (; block; first = block ? LLVMGetFirstInstruction(block->ref) : NULL) {
        const struct rh_node *node = rh_node(e->analysis, block);
        e->mask = mask;
        RH_EACH (LLVMValueRef, instruction, first, LLVMGetNextInstruction) {
            if (LLVMIsAPHINode(instruction))
                read_phi(flow, instruction);
            else if (!LLVMIsATerminatorInst(instruction))
                rh_emit_instruction(e, instruction);
            if (LLVMIsACastInst(instruction) && may_copy_for_wrap(flow, block, instruction)) {
                emit_twice_after(flow, block, instruction, mask);
                return;
            }
        }
        RH_EACH_OF (child, node->children)
            if (!is_written_in_place(child))
                await(flow, child);
        emit_terminator(flow, block, mask);

        block = NULL;
        RH_EACH_OF (child, node->children) {
            if (is_written_in_place(child))
                continue;
            if (child == node->meeting)
                block = child;
            else
                emit_if_pending(flow, child, mask);
        }
    }
}

static void emit_tree(struct flow *flow, struct rh_basic_block *block, LLVMValueRef mask)
{
    emit_from(flow, block, LLVMGetFirstInstruction(block->ref), mask);
}

/* Whether all that needs a mask lies behind the kernel's first branch, which is tested for a full warp anyway. */
static bool begins_with_a_test(const struct flow *flow, const struct rh_basic_block *entry)
{
    const struct rh_node *node = rh_node(flow->e->analysis, entry);
    if (!node->splits || node->enters || !seldom_splits(flow->e, entry) || uses_mask(flow->e->analysis, entry))
        return false;
    RH_EACH_OF (child, node->children)
        if (!is_written_in_place(child) && flow->extents[child->index].uses_mask)
            return false;
    return true;
}

void rh_emit_body(struct rh_emitter *e, LLVMValueRef result)
{
    const struct rh_analysis *analysis = e->analysis;
    const struct rh_cfg *cfg = &analysis->cfg;
    struct flow flow = {.e = e,
                        .extents = RH_NEW(analysis->arena, struct extent, cfg->blocks.count),
                        .targets = RH_NEW(analysis->arena, struct target, cfg->blocks.count),
                        .loops = RH_NEW(analysis->arena, struct open_loop, cfg->loop_count),
                        .variables = RH_NEW(analysis->arena, struct rh_value, analysis->instruction_count),
                        .result = result,
                        .copies_left = RH_MIN(LEAST_COPIES + 2 * analysis->instruction_count, (unsigned)MOST_COPIES)};
    flow.wrap_copies_left = flow.copies_left / 2;
    measure(&flow);
    RH_EACH_OF (block, cfg->blocks)
        RH_EACH_PHI (phi, block->ref)
            make_variables(&flow, phi, rh_node(analysis, block)->joins);

    struct rh_basic_block *entry = cfg->blocks.items[0];
    LLVMValueRef mask = e->mask;
    if (analysis->is_kernel && begins_with_a_test(&flow, entry))
        flow.nearly_always_full = mask;
    if (LLVMIsAConstant(mask) || !analysis->is_kernel || flow.nearly_always_full || !may_copy(&flow, entry)) {
        emit_tree(&flow, entry, mask);
        return;
    }
    struct rh_if whole = rh_begin_if(e, rh_test_full(e, mask), RH_EVEN);
    emit_tree(&flow, entry, LLVMConstAllOnes(e->mask_type));
    rh_else(e, &whole);
    emit_tree(&flow, entry, mask);
    rh_end_if(e, &whole);
}
