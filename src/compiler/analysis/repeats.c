/* A backward slice of one trip, by Weiser's rules, with the control dependences of Ferrante, Ottenstein and Warren. It
 * ignores whether an inner loop ends, so a pause and the counter that lengthens it stay outside. Unlike the slice of
 * waits.c, which may guess, it must leave out nothing that matters. */
#include "compiler/analysis/repeats.h"

#include "compiler/analysis/bookkeeping.h"
#include "compiler/analysis/effects.h"
#include "compiler/analysis/origins.h"
#include "compiler/ir/ir.h"
#include "compiler/ir/ops.h"

/* Comparing a write with what it replaces takes a load, so a loop that does real work gets few. */
enum { MOST_WRITES = 16 };

struct slice {
    struct rh_unit *unit;
    const struct rh_cfg *cfg;
    const struct rh_node *nodes;
    const struct rh_loop *loop;
    struct rh_basic_blocks *deciders; /* by block, from the header on: the branches that decide whether it runs */
    struct rh_map seen;               /* instructions, blocks, loops and local variables */
    struct rh_map locals;             /* from each alloca to 1, or to 2 if its address escapes */
    struct rh_instructions members;
    size_t followed;
    struct rh_repetition result;
};

static void append(struct slice *slice, struct rh_instructions *list, LLVMValueRef instruction)
{
    RH_PUSH(&slice->unit->arena, list->items, list->count, instruction);
}

static bool is_new(struct slice *slice, const void *key)
{
    return !rh_map_at(&slice->seen, key)->number++;
}

static bool is_inside(const struct slice *slice, LLVMValueRef value)
{
    return LLVMIsAInstruction(value) && rh_loop_has(slice->loop, rh_cfg_block_of(slice->cfg, value));
}

static void need(struct slice *slice, LLVMValueRef value)
{
    if (is_inside(slice, value) && is_new(slice, value))
        append(slice, &slice->members, value);
}

static struct rh_basic_blocks *deciders_of(const struct slice *slice, const struct rh_basic_block *block)
{
    return &slice->deciders[block->index - slice->loop->header->index];
}

/* A branch whose ways do not meet within a trip of its own loop decides all of that loop, and is left out here. */
static void find_deciders(struct slice *slice)
{
    struct rh_arena *arena = &slice->unit->arena;
    slice->deciders = RH_NEW(arena, struct rh_basic_blocks, slice->loop->end - slice->loop->header->index);
    RH_EACH_OF (block, rh_loop_blocks(slice->cfg, slice->loop)) {
        const struct rh_node *node = &slice->nodes[block->index];
        struct rh_basic_blocks ways = node->enters ? node->enters->exits : block->successors;
        RH_EACH_OF (way, ways)
            for (const struct rh_basic_block *at = way; node->meeting && at != node->meeting;
                 at = slice->nodes[at->index].meeting)
                rh_basic_blocks_add(arena, deciders_of(slice, at), block);
    }
}

static void need_loop(struct slice *slice, const struct rh_loop *loop);

static void need_branch(struct slice *slice, const struct rh_basic_block *block)
{
    need(slice, LLVMGetBasicBlockTerminator(block->ref));
    if (slice->nodes[block->index].enters)
        need_loop(slice, slice->nodes[block->index].enters);
}

static void need_loop(struct slice *slice, const struct rh_loop *loop)
{
    if (!is_new(slice, loop))
        return;
    need(slice, LLVMGetBasicBlockTerminator(loop->header->dominator->ref));
    RH_EACH_OF (block, rh_loop_blocks(slice->cfg, loop))
        if (block->loop == loop && !slice->nodes[block->index].meeting)
            need_branch(slice, block);
}

static void need_way_to(struct slice *slice, LLVMValueRef instruction)
{
    const struct rh_basic_block *block = rh_cfg_block_of(slice->cfg, instruction);
    if (!is_new(slice, block))
        return;
    RH_EACH_OF (decider, *deciders_of(slice, block))
        need_branch(slice, decider);
    need_loop(slice, block->loop);
}

/* The variable that an access goes to, if it is local and only such accesses reach it. */
static LLVMValueRef local_of(struct slice *slice, LLVMValueRef access)
{
    LLVMValueRef variable = LLVMIsAAllocaInst(rh_root_of(rh_accessed_pointer(access)));
    if (variable && !rh_map_get(&slice->locals, variable).number) {
        struct rh_derived derived = rh_derived_from(&slice->unit->arena, variable, RH_BY_OFFSETS);
        bool escapes = false;
        for (size_t i = 0; i < derived.use_count; i++) {
            LLVMValueRef user = LLVMGetUser(derived.uses[i]);
            escapes |= !rh_is_address_use(derived.uses[i]) && !rh_is_lifetime_mark(user) &&
                       !rh_is_bookkeeping(slice->unit, user);
        }
        rh_map_at(&slice->locals, variable)->number = 1 + escapes;
    }
    return variable && rh_map_get(&slice->locals, variable).number == 1 ? variable : NULL;
}

/* That is how a barrier counts votes. */
static bool reaches_block_record(LLVMValueRef access)
{
    return rh_op_of_call(rh_root_of(rh_accessed_pointer(access))) == RH_OP_CPU_BLOCK;
}

static bool meets(LLVMValueRef instruction)
{
    if (rh_accessed_pointer(instruction))
        return reaches_block_record(instruction) && !rh_metadata(instruction, "invariant.load");
    return rh_interactions(instruction) & RH_READS_LANES && rh_op_of_call(instruction) != RH_OP_CPU_POLL;
}

static bool is_unknown_call(LLVMValueRef instruction)
{
    if (!LLVMIsACallInst(instruction) || rh_op_of_call(instruction) || rh_is_pure_call(instruction))
        return false;
    bool is_hint = LLVMIsAIntrinsicInst(instruction) && LLVMGetTypeKind(LLVMTypeOf(instruction)) == LLVMVoidTypeKind;
    return !is_hint || LLVMIsAMemIntrinsic(instruction);
}

static bool upsets(LLVMValueRef instruction)
{
    enum rh_op op = rh_op_of_call(instruction);
    return op == RH_OP_CLOCK || op == RH_OP_WALL_CLOCK || is_unknown_call(instruction) ||
           LLVMIsAVAArgInst(instruction) || LLVMIsAAllocaInst(instruction);
}

static void need_local(struct slice *slice, LLVMValueRef variable)
{
    if (!is_new(slice, variable))
        return;
    RH_EACH_OF (block, rh_loop_blocks(slice->cfg, slice->loop))
        RH_EACH_INSTRUCTION (store, block->ref)
            if (LLVMIsAStoreInst(store) && local_of(slice, store) == variable)
                need(slice, store);
}

static void follow_access(struct slice *slice, LLVMValueRef access)
{
    if (!LLVMIsALoadInst(access))
        append(slice, &slice->result.writes, access);
    if (LLVMIsAStoreInst(access) || rh_metadata(access, "invariant.load"))
        return;
    if (local_of(slice, access))
        need_local(slice, local_of(slice, access));
    else
        append(slice, &slice->result.reads, access);
}

static void follow(struct slice *slice, LLVMValueRef instruction)
{
    const struct rh_basic_block *block = rh_cfg_block_of(slice->cfg, instruction);
    need_way_to(slice, instruction);
    /* The checker's notes on values go through shuffles with them, but never steer the program. */
    if (rh_is_bookkeeping(slice->unit, instruction)) {
        for (int i = 0; i < LLVMGetNumOperands(instruction); i++)
            need(slice, LLVMGetOperand(instruction, i));
        return;
    }
    if (upsets(instruction)) {
        append(slice, &slice->result.upsets, instruction);
        return;
    }
    for (int i = 0; i < LLVMGetNumOperands(instruction); i++)
        need(slice, LLVMGetOperand(instruction, i));
    if (meets(instruction))
        slice->result.meets = true;
    else if (rh_accessed_pointer(instruction))
        follow_access(slice, instruction);
    else if (LLVMIsAPHINode(instruction) && block == slice->loop->header)
        append(slice, &slice->result.state, instruction);
    else if (LLVMIsAPHINode(instruction))
        RH_EACH_OF (from, block->predecessors)
            need(slice, LLVMGetBasicBlockTerminator(from->ref));
}

static void follow_all(struct slice *slice)
{
    while (slice->followed < slice->members.count)
        follow(slice, slice->members.items[slice->followed++]);
}

/* Either answer is safe: a tally must turn out to be read by nobody, and any other write to change nothing. */
static bool is_tally(const struct slice *slice, LLVMValueRef write)
{
    if (LLVMIsAAtomicRMWInst(write))
        return !LLVMGetFirstUse(write) && LLVMIsAConstant(LLVMGetOperand(write, 1)) &&
               LLVMGetAtomicRMWBinOp(write) != LLVMAtomicRMWBinOpXchg;
    LLVMValueRef value = LLVMIsAStoreInst(write) ? LLVMGetOperand(write, 0) : NULL;
    while (LLVMIsACastInst(value))
        value = LLVMGetOperand(value, 0);
    if (!is_inside(slice, value) || rh_map_get(&slice->seen, value).number)
        return false;
    return LLVMIsAPHINode(value) ? LLVMGetInstructionParent(value) == slice->loop->header->ref
                                 : (rh_opcode_of(value) == LLVMAdd || rh_opcode_of(value) == LLVMFAdd) &&
                                       LLVMIsAConstant(LLVMGetOperand(value, 1));
}

static void need_write(struct slice *slice, LLVMValueRef write)
{
    if (rh_map_get(&slice->seen, write).number || local_of(slice, write))
        return;
    if (is_tally(slice, write) && slice->result.tallies.count < MOST_WRITES) {
        append(slice, &slice->result.tallies, write);
        if (is_inside(slice, rh_accessed_pointer(write)))
            need_way_to(slice, write);
        need(slice, rh_accessed_pointer(write));
    } else if (slice->result.writes.count < MOST_WRITES) {
        need(slice, write);
    } else {
        need_way_to(slice, write);
        append(slice, &slice->result.upsets, write);
    }
}

static void need_effects(struct slice *slice)
{
    RH_EACH_OF (block, rh_loop_blocks(slice->cfg, slice->loop))
        RH_EACH_INSTRUCTION (instruction, block->ref) {
            if (rh_is_bookkeeping(slice->unit, instruction))
                continue;
            if (meets(instruction) || is_unknown_call(instruction))
                need(slice, instruction);
            else if (rh_accessed_pointer(instruction) && !LLVMIsALoadInst(instruction))
                need_write(slice, instruction);
            follow_all(slice);
        }
}

/* A function that is not inlined may end the launch. */
static void need_calls(struct slice *slice)
{
    RH_EACH_OF (block, rh_loop_blocks(slice->cfg, slice->loop))
        RH_EACH_INSTRUCTION (call, block->ref)
            if (rh_callee(call) && !LLVMIsDeclaration(rh_callee(call)))
                need(slice, call);
}

struct rh_repetition rh_find_repetition(struct rh_unit *unit, const struct rh_cfg *cfg, const struct rh_node *nodes,
                                        const struct rh_loop *loop, enum rh_repeated repeated)
{
    struct slice slice = {unit, cfg, nodes, loop, .seen = {.arena = &unit->arena}, .locals = {.arena = &unit->arena}};
    find_deciders(&slice);
    need_loop(&slice, loop);
    need_calls(&slice);
    follow_all(&slice);
    if (repeated == RH_REPEAT_EFFECTS)
        need_effects(&slice);
    return slice.result;
}
