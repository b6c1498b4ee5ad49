/* `while (true) { if (!try_lock()) continue; work(); unlock(); break; }` releases its lock inside the loop, but the
 * code is that of `while (!try_lock()); work(); unlock();`, which in lockstep would never end. So where a loop does
 * nothing but try for a lock, what leads from it to the release becomes part of the trip. See ElTantawy and Aamodt,
 * "MIMD Synchronization on SIMT Architectures". */
#include "compiler/analysis/effects.h"
#include "compiler/analysis/pointers.h"
#include "compiler/lockstep/as_written.h"
#include "compiler/lockstep/lockstep.h"

enum { MAX_DEPTH = 8 };

struct search {
    struct rh_unit *unit;
    struct rh_map interactions;
    struct rh_cfg cfg;
    const struct rh_loop *loop;
    LLVMValueRef lock;
};

/* Whether two values are spelt alike. */
static bool are_alike(LLVMValueRef a, LLVMValueRef b, int depth)
{
    if (a == b || !depth || !LLVMIsAInstruction(a) || LLVMIsAPHINode(a) || LLVMIsAAllocaInst(a))
        return a == b;
    bool alike =
        LLVMGetInstructionOpcode(a) == LLVMGetInstructionOpcode(b) && LLVMGetNumOperands(a) == LLVMGetNumOperands(b);
    for (int i = 0; alike && i < LLVMGetNumOperands(a); i++)
        alike = are_alike(LLVMGetOperand(a, i), LLVMGetOperand(b, i), depth - 1);
    return alike;
}

static bool is_same_on_each_trip(const struct search *search, LLVMValueRef value, int depth)
{
    if (!LLVMIsAInstruction(value) || !rh_loop_has(search->loop, rh_cfg_block_of(&search->cfg, value)))
        return true;
    bool same = depth && !LLVMIsAPHINode(value) && !rh_interactions(value);
    for (int i = 0; same && i < LLVMGetNumOperands(value); i++)
        same = is_same_on_each_trip(search, LLVMGetOperand(value, i), depth - 1);
    return same;
}

/* An attempt to set a word, or a look at one that all lanes share, such as the number of the ticket being served. */
static bool tries_for_lock(const struct search *search, LLVMValueRef access)
{
    if (!rh_accessed_pointer(access) || !(rh_interactions(access) & RH_POLLS))
        return false;
    for (int i = 0; i < LLVMGetNumOperands(access); i++)
        if (!is_same_on_each_trip(search, LLVMGetOperand(access, i), MAX_DEPTH))
            return false;
    LLVMAtomicRMWBinOp kind = LLVMIsAAtomicRMWInst(access) ? LLVMGetAtomicRMWBinOp(access) : LLVMAtomicRMWBinOpXchg;
    if (!LLVMIsALoadInst(access) && (kind != LLVMAtomicRMWBinOpAdd || !LLVMIsNull(LLVMGetOperand(access, 1))))
        return kind == LLVMAtomicRMWBinOpXchg || kind == LLVMAtomicRMWBinOpOr || kind == LLVMAtomicRMWBinOpAnd;
    LLVMValueRef root =
        rh_constant_root(LLVMGetModuleDataLayout(search->unit->module), rh_accessed_pointer(access), &(int64_t){0});
    return !LLVMIsAInstruction(root) || LLVMIsALoadInst(root);
}

/* A compare-and-swap's result is taken apart even where nothing uses it. */
static bool is_unused(LLVMValueRef value)
{
    RH_EACH_USE (use, value) {
        LLVMValueRef user = LLVMGetUser(use);
        if (!LLVMIsAExtractValueInst(user) || LLVMGetFirstUse(user))
            return false;
    }
    return true;
}

static LLVMValueRef find_release(const struct search *search, const struct rh_basic_block *block)
{
    RH_EACH_INSTRUCTION (access, block->ref)
        if (rh_accessed_pointer(access) && !LLVMIsALoadInst(access) && is_unused(access) &&
            are_alike(rh_accessed_pointer(access), search->lock, MAX_DEPTH))
            return access;
    return NULL;
}

/* Whether lanes must be together for something in the block, ahead of `end`. */
static bool needs_all_lanes(const struct search *search, const struct rh_basic_block *block, LLVMValueRef end)
{
    for (LLVMValueRef at = LLVMGetFirstInstruction(block->ref); at != end; at = LLVMGetNextInstruction(at))
        if (rh_all_interactions(&search->interactions, at) & RH_READS_LANES)
            return true;
    return false;
}

/* A block that lanes also come to after a release would give the loop a second entry. */
static void drop_side_entries(const struct search *search, bool *inside)
{
    for (bool changed = true; changed;) {
        changed = false;
        RH_EACH_OF (block, search->cfg.blocks)
            RH_EACH_OF (from, block->predecessors)
                if (inside[block->index] && !rh_loop_has(search->loop, from) &&
                    (!inside[from->index] || find_release(search, from))) {
                    inside[block->index] = false;
                    changed = true;
                }
    }
}

/* Marks the blocks on the way from the loop to its releases, and lists those that end the way. */
static bool find_way(const struct search *search, bool *inside, struct rh_basic_blocks *ends)
{
    struct rh_arena *arena = &search->unit->arena;
    bool *passed = RH_NEW(arena, bool, search->cfg.blocks.count);
    struct rh_basic_blocks work = {0};
    RH_EACH_OF (exit, search->loop->exits)
        rh_basic_blocks_add(arena, &work, exit);
    while (work.count) {
        struct rh_basic_block *block = work.items[--work.count];
        if (passed[block->index] || inside[block->index] || !rh_dominates(search->loop->header, block))
            continue;
        if ((inside[block->index] = find_release(search, block))) {
            rh_basic_blocks_add(arena, ends, block);
            continue;
        }
        passed[block->index] = true;
        RH_EACH_OF (next, block->successors)
            rh_basic_blocks_add(arena, &work, next);
    }
    RH_EACH_OF (end, *ends)
        rh_basic_blocks_add(arena, &work, end);
    while (work.count) {
        struct rh_basic_block *block = work.items[--work.count];
        if (needs_all_lanes(search, block, find_release(search, block)))
            return false;
        RH_EACH_OF (from, block->predecessors)
            if (passed[from->index] && !inside[from->index]) {
                inside[from->index] = true;
                rh_basic_blocks_add(arena, &work, from);
            }
    }
    drop_side_entries(search, inside);
    unsigned kept = 0;
    for (unsigned i = 0; i < ends->count; i++)
        if (inside[ends->items[i]->index])
            ends->items[kept++] = ends->items[i];
    ends->count = kept;
    return kept;
}

static bool release_inside(struct search *search)
{
    struct rh_arena *arena = &search->unit->arena;
    struct rh_basic_blocks ends = {0};
    RH_EACH_OF (block, rh_loop_blocks(&search->cfg, search->loop))
        if (find_release(search, block))
            return false;
    if (!find_way(search, RH_NEW(arena, bool, search->cfg.blocks.count), &ends) ||
        rh_leaves_lock_to_checker(search->unit, search->loop, find_release(search, ends.items[0])))
        return false;
    /* What follows a release in its block stays outside. */
    LLVMBasicBlockRef header = search->loop->header->ref;
    RH_EACH_OF (end, ends)
        rh_split_before(search->unit->builder, LLVMGetNextInstruction(find_release(search, end)));
    rh_cfg_init(&search->cfg, arena, search->cfg.function);
    search->loop = rh_cfg_block(&search->cfg, header)->loop;
    bool *inside = RH_NEW(arena, bool, search->cfg.blocks.count);
    find_way(search, inside, &(struct rh_basic_blocks){0});
    return rh_pull_into_loop(search->unit, &search->cfg, search->loop, inside);
}

static bool mend_one_loop(struct search *search, LLVMValueRef function)
{
    rh_cfg_init(&search->cfg, &search->unit->arena, function);
    RH_EACH_OF (block, search->cfg.blocks)
        if ((search->loop = block->loop))
            RH_EACH_INSTRUCTION (access, block->ref) {
                search->lock = rh_accessed_pointer(access);
                if (tries_for_lock(search, access) && release_inside(search))
                    return true;
            }
    return false;
}

void rh_release_locks_in_loops(struct rh_unit *unit)
{
    struct search search = {.unit = unit, .interactions = rh_find_interactions(unit)};
    RH_EACH_FUNCTION (function, unit->module)
        while (rh_map_get(&search.interactions, function).number & RH_POLLS && mend_one_loop(&search, function))
            ;
}
