/* Dominators follow Cooper, Harvey and Kennedy, "A Simple, Fast Dominance Algorithm"; in a reducible graph one
 * sweep is enough. Nothing recurses on the graph, so its size is not limited by the stack. */
#include "compiler/cfg/cfg.h"

#include <assert.h>

#include "compiler/ir/ir.h"

void rh_basic_blocks_add(struct rh_arena *arena, struct rh_basic_blocks *blocks, struct rh_basic_block *block)
{
    RH_PUSH(arena, blocks->items, blocks->count, block);
}

struct rh_basic_block *rh_cfg_block(const struct rh_cfg *cfg, LLVMBasicBlockRef ref)
{
    return rh_map_get(&cfg->by_ref, ref).pointer;
}

struct rh_basic_block *rh_cfg_block_of(const struct rh_cfg *cfg, LLVMValueRef instruction)
{
    return rh_cfg_block(cfg, LLVMGetInstructionParent(instruction));
}

static struct rh_basic_block *add_block(struct rh_cfg *cfg, struct rh_arena *arena, LLVMBasicBlockRef ref)
{
    struct rh_basic_block *block = RH_NEW(arena, struct rh_basic_block, 1);
    block->ref = ref;
    rh_map_at(&cfg->by_ref, ref)->pointer = block;
    return block;
}

static void number(struct rh_cfg *cfg)
{
    for (unsigned i = 0; i < cfg->blocks.count; i++)
        cfg->blocks.items[i]->index = i;
}

/* Reverse postorder. The last successor is searched first, which puts a "then" before its "else". */
static void search(struct rh_cfg *cfg, struct rh_arena *arena)
{
    unsigned capacity = LLVMCountBasicBlocks(cfg->function), depth = 0, first = capacity;
    struct rh_basic_block **order = RH_NEW(arena, struct rh_basic_block *, capacity);
    struct rh_basic_block **stack = RH_NEW(arena, struct rh_basic_block *, capacity);
    stack[depth++] = add_block(cfg, arena, LLVMGetEntryBasicBlock(cfg->function));
    while (depth) {
        struct rh_basic_block *block = stack[depth - 1];
        LLVMValueRef terminator = LLVMGetBasicBlockTerminator(block->ref);
        unsigned count = LLVMGetNumSuccessors(terminator);
        if (block->successors.count == count) {
            order[--first] = stack[--depth];
            continue;
        }
        if (!block->successors.items)
            block->successors.items = RH_NEW(arena, struct rh_basic_block *, count);
        unsigned position = count - ++block->successors.count;
        LLVMBasicBlockRef ref = LLVMGetSuccessor(terminator, position);
        struct rh_basic_block *successor = rh_cfg_block(cfg, ref);
        if (!successor)
            successor = stack[depth++] = add_block(cfg, arena, ref);
        block->successors.items[position] = successor;
        rh_basic_blocks_add(arena, &successor->predecessors, block);
    }
    cfg->blocks = (struct rh_basic_blocks){order + first, capacity - first};
    number(cfg);
}

struct rh_basic_block *rh_common_dominator(struct rh_basic_block *a, struct rh_basic_block *b)
{
    while (a != b) {
        if (a->index > b->index)
            a = a->dominator;
        else
            b = b->dominator;
    }
    return a;
}

bool rh_dominates(const struct rh_basic_block *block, const struct rh_basic_block *later)
{
    while (later && later->index > block->index)
        later = later->dominator;
    return later == block;
}

static void find_dominators(struct rh_cfg *cfg)
{
    RH_EACH_OF (block, cfg->blocks)
        RH_EACH_OF (predecessor, block->predecessors)
            if (predecessor->index < block->index)
                block->dominator = block->dominator ? rh_common_dominator(block->dominator, predecessor) : predecessor;
}

/* Walks back from the latches in `work` to the header, stepping over loops that are already known. */
static void fill_loop(struct rh_arena *arena, struct rh_loop *loop, struct rh_basic_blocks *work)
{
    while (work->count) {
        struct rh_basic_block *block = work->items[--work->count];
        struct rh_loop *inner = block->loop;
        while (inner && inner->parent)
            inner = inner->parent;
        if (inner == loop)
            continue;
        if (inner) {
            inner->parent = loop;
            block = inner->header;
        } else {
            block->loop = loop;
        }
        RH_EACH_OF (predecessor, block->predecessors)
            rh_basic_blocks_add(arena, work, predecessor);
    }
}

static void find_loops(struct rh_cfg *cfg, struct rh_arena *arena)
{
    for (unsigned i = cfg->blocks.count; i--;) {
        struct rh_basic_block *header = cfg->blocks.items[i];
        struct rh_basic_blocks work = {0};
        RH_EACH_OF (predecessor, header->predecessors)
            if (predecessor->index >= i)
                rh_basic_blocks_add(arena, &work, predecessor);
        if (!work.count)
            continue;
        struct rh_loop *loop = header->loop = RH_NEW(arena, struct rh_loop, 1);
        *loop = (struct rh_loop){.header = header, .index = cfg->loop_count};
        RH_PUSH(arena, cfg->loops, cfg->loop_count, loop);
        fill_loop(arena, loop, &work);
    }
}

/* A header reserves a range for its whole loop, which the loop's other blocks then fill. */
static void gather_loops(struct rh_cfg *cfg, struct rh_arena *arena)
{
    unsigned *sizes = RH_NEW(arena, unsigned, cfg->loop_count), outside = 0;
    struct rh_basic_block **order = RH_NEW(arena, struct rh_basic_block *, cfg->blocks.count);
    RH_EACH_OF (block, cfg->blocks)
        for (struct rh_loop *loop = block->loop; loop; loop = loop->parent)
            sizes[loop->index]++;
    RH_EACH_OF (block, cfg->blocks) {
        struct rh_loop *loop = block->loop;
        if (rh_is_header(block)) {
            unsigned *next = loop->parent ? &loop->parent->end : &outside;
            loop->depth = loop->parent ? loop->parent->depth + 1 : 1;
            loop->end = *next;
            *next += sizes[loop->index];
        }
        order[loop ? loop->end++ : outside++] = block;
    }
    cfg->blocks.items = order;
    number(cfg);
}

static void find_exits(struct rh_cfg *cfg, struct rh_arena *arena)
{
    RH_EACH_OF (block, cfg->blocks)
        RH_EACH_OF (predecessor, block->predecessors)
            for (struct rh_loop *loop = predecessor->loop; loop && !rh_loop_has(loop, block); loop = loop->parent)
                if (!loop->exits.count || loop->exits.items[loop->exits.count - 1] != block)
                    rh_basic_blocks_add(arena, &loop->exits, block);
}

struct rh_basic_block *rh_cfg_init_any(struct rh_cfg *cfg, struct rh_arena *arena, LLVMValueRef function)
{
    *cfg = (struct rh_cfg){.function = function, .by_ref = {.arena = arena}};
    search(cfg, arena);
    find_dominators(cfg);
    RH_EACH_OF (block, cfg->blocks)
        RH_EACH_OF (predecessor, block->predecessors)
            if (predecessor->index >= block->index && !rh_dominates(block, predecessor))
                return block;
    find_loops(cfg, arena);
    gather_loops(cfg, arena);
    find_exits(cfg, arena);
    return NULL;
}

void rh_cfg_init(struct rh_cfg *cfg, struct rh_arena *arena, LLVMValueRef function)
{
    bool is_reducible = !rh_cfg_init_any(cfg, arena, function);
    assert(is_reducible);
    (void)is_reducible;
}
