/* Lets lanes wait for one another in lockstep, and so in vector code.
 *
 * A *stop* is a call that gathers lanes, the kernel's end, or the branch that chooses among those after a waiting loop.
 * If all ways from such a loop come to one stop first,
 * a lane that has gone round for too long is *suspended*: it notes where it was, and joins the others ahead of the
 * stop. From there such lanes run a copy of the code that they had left to do. In the copy, each way round a loop that
 * they could wait in ends a trip of one outer loop, so they all take turns:
 *
 *     while (!test())        for (trips = 0; !test();)
 *         ;             =>       if (++trips == PATIENCE) { place = 1; goto join; }
 *     work();                work();
 *     stop();                join: while (place)
 *                                if (place == 1 && test()) { work(); place = 0; }
 *                            stop();
 *
 * Each thread does just what it did before. Whether lockstep now serves them is for the survey to say. */
#include "compiler/analysis/counters.h"
#include "compiler/analysis/effects.h"
#include "compiler/analysis/waits.h"
#include "compiler/cfg/clone.h"
#include "compiler/pass/pass.h"
#include "compiler/progress/survey.h"

#define ENDS "rh.ends"

/* The other warps of the block get several turns meanwhile, so a wait for those seldom comes to the copy. */
enum { PATIENCE = 256 };

struct pass {
    struct rh_unit *unit;
    struct rh_cfg cfg;
    struct rh_map stops;  /* the blocks that begin with one */
    struct rh_map waits;  /* from the header of each loop that may suspend lanes to its stop */
    struct rh_map ending; /* the headers of the loops that never wait */
    LLVMTypeRef i32;
};

/* The copy for one stop. */
struct turns {
    LLVMBasicBlockRef stop, join, latch;
    LLVMValueRef place, choice; /* a variable, and the switch on it */
    struct rh_map clones, places;
};

bool rh_is_known_to_end(const struct rh_cfg *cfg, const struct rh_loop *loop)
{
    return rh_metadata(rh_latch_branch(cfg, loop), ENDS) != NULL;
}

static void note_end(LLVMValueRef latch)
{
    rh_set_metadata(latch, ENDS, LLVMMDNodeInContext2(LLVMGetValueContext(latch), NULL, 0));
}

static LLVMBasicBlockRef add_block(const struct pass *pass)
{
    LLVMBasicBlockRef block = LLVMAppendBasicBlockInContext(pass->unit->context, pass->unit->kernel, "");
    LLVMPositionBuilderAtEnd(pass->unit->builder, block);
    return block;
}

static void redirect(LLVMBasicBlockRef from, LLVMBasicBlockRef old, LLVMBasicBlockRef to)
{
    rh_replace_operand(LLVMGetBasicBlockTerminator(from), LLVMBasicBlockAsValue(old), LLVMBasicBlockAsValue(to));
}

static void stop_at(struct pass *pass, LLVMValueRef instruction)
{
    rh_split_before(pass->unit->builder, instruction);
    rh_map_at(&pass->stops, LLVMGetInstructionParent(instruction))->number = true;
}

static void split_at_stops(struct pass *pass)
{
    struct rh_unit *unit = pass->unit;
    LLVMValueRef *stops = NULL;
    size_t count = 0;
    LLVMBasicBlockRef end = add_block(pass);
    RH_EACH_BLOCK (block, unit->kernel)
        RH_EACH_INSTRUCTION (instruction, block) {
            if (rh_waits_for_lanes(instruction) || rh_begins_collective(instruction))
                RH_PUSH(&unit->arena, stops, count, instruction);
            if (LLVMIsAReturnInst(instruction)) {
                rh_position_before(unit->builder, instruction);
                rh_replace(instruction, LLVMBuildBr(unit->builder, end));
            }
        }
    LLVMPositionBuilderAtEnd(unit->builder, end);
    RH_PUSH(&unit->arena, stops, count, LLVMBuildRetVoid(unit->builder));
    for (size_t i = 0; i < count; i++)
        stop_at(pass, stops[i]);
}

/* Adds the blocks that lanes can come to from those in the list, before any stop. */
static void follow(const struct pass *pass, struct rh_basic_blocks *blocks)
{
    bool *is_listed = RH_NEW(&pass->unit->arena, bool, pass->cfg.blocks.count);
    RH_EACH_OF (block, *blocks)
        is_listed[block->index] = true;
    for (unsigned i = 0; i < blocks->count; i++)
        RH_EACH_OF (next, blocks->items[i]->successors)
            if (!is_listed[next->index] && !rh_map_get(&pass->stops, next->ref).number) {
                is_listed[next->index] = true;
                rh_basic_blocks_add(&pass->unit->arena, blocks, next);
            }
}

/* NULL if there are several, or if lanes cannot jump to it. A library's lanes must stay together to its end. */
static struct rh_basic_block *find_stop(const struct pass *pass, const struct rh_loop *loop)
{
    struct rh_basic_block *stop = NULL;
    struct rh_basic_blocks blocks = {0};
    rh_basic_blocks_add(&pass->unit->arena, &blocks, loop->header);
    follow(pass, &blocks);
    RH_EACH_OF (block, blocks) {
        RH_EACH_INSTRUCTION (instruction, block->ref)
            if (rh_ends_collective(instruction))
                return NULL;
        RH_EACH_OF (next, block->successors) {
            if (!rh_map_get(&pass->stops, next->ref).number)
                continue;
            if (stop && next != stop)
                return NULL;
            stop = next;
        }
    }
    return stop && stop->index >= loop->end && (!stop->loop || rh_loop_has(stop->loop, loop->header)) ? stop : NULL;
}

/* The last block that all ways from a loop pass before any stop, or NULL. */
static const struct rh_basic_block *find_fork(struct pass *pass, const struct rh_node *nodes,
                                              const struct rh_loop *loop)
{
    const struct rh_basic_block *fork = NULL;
    for (const struct rh_loop *around = loop; around; around = around->parent)
        for (const struct rh_basic_block *at = nodes[around->header->dominator->index].meeting; at;
             at = nodes[at->index].meeting) {
            if (rh_map_at(&pass->stops, at->ref)->number++)
                return fork;
            bool is_first = find_stop(pass, loop) == at;
            rh_map_at(&pass->stops, at->ref)->number = false;
            if (!is_first)
                return fork;
            fork = at;
        }
    return fork;
}

static void stop_at_fork(struct pass *pass, LLVMBasicBlockRef header)
{
    struct rh_arena *arena = &pass->unit->arena;
    const struct rh_loop *loop = rh_cfg_block(&pass->cfg, header)->loop;
    const struct rh_basic_block *fork =
        find_stop(pass, loop) ? NULL : find_fork(pass, rh_make_nodes(arena, &pass->cfg), loop);
    if (!fork)
        return;
    stop_at(pass, LLVMGetBasicBlockTerminator(fork->ref));
    rh_cfg_init(&pass->cfg, arena, pass->unit->kernel);
}

/* Fills in pass->waits, and returns whether it has any. */
static bool choose_waits(struct pass *pass, const struct rh_map *interactions)
{
    struct rh_arena *arena = &pass->unit->arena;
    struct rh_basic_blocks headers = {0};
    rh_cfg_init(&pass->cfg, arena, pass->unit->kernel);
    const struct rh_node *nodes = rh_make_nodes(arena, &pass->cfg);
    for (unsigned i = 0; i < pass->cfg.loop_count; i++) {
        const struct rh_loop *loop = pass->cfg.loops[i];
        if (rh_find_awaited(pass->unit, interactions, &pass->cfg, nodes, loop).count)
            rh_basic_blocks_add(arena, &headers, loop->header);
        else
            rh_map_at(&pass->ending, loop->header->ref)->number = true;
    }
    RH_EACH_OF (header, headers)
        stop_at_fork(pass, header->ref);
    bool found = false;
    RH_EACH_OF (header, headers) {
        const struct rh_basic_block *stop = find_stop(pass, rh_cfg_block(&pass->cfg, header->ref)->loop);
        rh_map_at(&pass->waits, header->ref)->pointer = stop ? stop->ref : NULL;
        found |= stop != NULL;
    }
    return found;
}

static LLVMValueRef add_variable(const struct pass *pass)
{
    LLVMBuilderRef builder = pass->unit->builder;
    rh_position_before(builder, LLVMGetFirstInstruction(LLVMGetEntryBasicBlock(pass->unit->kernel)));
    return LLVMBuildAlloca(builder, pass->i32, "");
}

/* A new block that notes where its lanes go on in the copy: at a block, or with NULL nowhere. */
static LLVMBasicBlockRef leave_for(const struct pass *pass, struct turns *turns, LLVMBasicBlockRef original,
                                   LLVMBasicBlockRef next)
{
    LLVMValueRef number = original ? rh_map_get(&turns->places, original).pointer : LLVMConstNull(pass->i32);
    if (!number) {
        number = rh_integer(pass->i32, LLVMGetNumSuccessors(turns->choice));
        rh_map_at(&turns->places, original)->pointer = number;
        LLVMAddCase(turns->choice, number, rh_clone_of(&turns->clones, original));
    }
    LLVMBasicBlockRef block = add_block(pass);
    LLVMBuildStore(pass->unit->builder, number, turns->place);
    LLVMBuildBr(pass->unit->builder, next);
    return block;
}

static void build_turns(const struct pass *pass, struct turns *turns)
{
    LLVMBuilderRef builder = pass->unit->builder;
    turns->place = add_variable(pass);
    LLVMBasicBlockRef header = add_block(pass);
    turns->choice = LLVMBuildSwitch(builder, LLVMBuildLoad2(builder, pass->i32, turns->place, ""), turns->stop, 0);
    turns->join = add_block(pass);
    LLVMBuildBr(builder, header);
    turns->latch = add_block(pass);
    LLVMBuildBr(builder, header);
}

static void limit_trips(const struct pass *pass, struct turns *turns, const struct rh_basic_block *header)
{
    struct rh_unit *unit = pass->unit;
    LLVMValueRef trips = add_variable(pass);
    LLVMBasicBlockRef suspend = leave_for(pass, turns, header->ref, turns->join), latch = add_block(pass);
    LLVMValueRef count =
        LLVMBuildAdd(unit->builder, LLVMBuildLoad2(unit->builder, pass->i32, trips, ""), rh_integer(pass->i32, 1), "");
    LLVMBuildStore(unit->builder, count, trips);
    LLVMValueRef goes_on = LLVMBuildICmp(unit->builder, LLVMIntULT, count, rh_integer(pass->i32, PATIENCE), "");
    LLVMValueRef branch = LLVMBuildCondBr(unit->builder, goes_on, header->ref, suspend);
    rh_forbid_unrolling(branch);
    note_end(branch);
    RH_EACH_OF (from, header->predecessors) {
        rh_position_before(unit->builder, LLVMGetBasicBlockTerminator(from->ref));
        if (rh_loop_has(header->loop, from))
            redirect(from->ref, header->ref, latch);
        else
            LLVMBuildStore(unit->builder, LLVMConstNull(pass->i32), trips);
    }
}

static bool has_any(const struct rh_loop *loop, struct rh_basic_blocks blocks)
{
    RH_EACH_OF (block, blocks)
        if (rh_loop_has(loop, block))
            return true;
    return false;
}

/* Needs values in memory. No two stops have a block in common that leads to either. */
static void suspend_until(const struct pass *pass, LLVMBasicBlockRef stop)
{
    struct rh_arena *arena = &pass->unit->arena;
    struct rh_basic_blocks headers = {0}, blocks = {0};
    RH_EACH_OF (block, pass->cfg.blocks)
        if (rh_map_get(&pass->waits, block->ref).pointer == stop) {
            rh_basic_blocks_add(arena, &headers, block);
            rh_basic_blocks_add(arena, &blocks, block);
        }
    if (!headers.count)
        return;
    follow(pass, &blocks);
    LLVMBasicBlockRef *originals = RH_NEW(arena, LLVMBasicBlockRef, blocks.count);
    for (unsigned i = 0; i < blocks.count; i++)
        originals[i] = blocks.items[i]->ref;
    struct turns turns = {stop, .clones = {.arena = arena}, .places = {.arena = arena}};
    rh_clone_blocks(pass->unit->builder, &turns.clones, originals, blocks.count, stop);
    build_turns(pass, &turns);
    RH_EACH_OF (block, blocks)
        RH_EACH_OF (next, block->successors) {
            LLVMBasicBlockRef from = rh_clone_of(&turns.clones, block->ref);
            if (next->ref == stop) {
                redirect(from, stop, leave_for(pass, &turns, NULL, turns.latch));
                redirect(block->ref, stop, leave_for(pass, &turns, NULL, turns.join));
            } else if (next->index <= block->index && has_any(next->loop, headers)) {
                redirect(from, rh_clone_of(&turns.clones, next->ref), leave_for(pass, &turns, next->ref, turns.latch));
            }
        }
    RH_EACH_OF (header, headers)
        limit_trips(pass, &turns, header);
}

bool rh_suspend_waits(struct rh_unit *unit, const char *trusted)
{
    struct rh_arena *arena = &unit->arena;
    struct rh_map interactions = rh_find_interactions_without(unit, trusted), empty = {.arena = arena};
    struct pass pass = {unit, .stops = empty, .waits = empty, .ending = empty,
                        .i32 = LLVMInt32TypeInContext(unit->context)};
    rh_pass_require(unit, unit->kernel, RH_FORM_LOOPS);
    split_at_stops(&pass);
    if (!choose_waits(&pass, &interactions))
        return false;
    rh_pass_run(unit, unit->kernel, RH_PASS_VALUES_TO_MEMORY);
    rh_cfg_init(&pass.cfg, arena, unit->kernel);
    /* The new ways out of these depend on reads, which would make them seem to wait. */
    RH_EACH_OF (block, pass.cfg.blocks)
        if (rh_map_get(&pass.ending, block->ref).number)
            note_end(rh_latch_branch(&pass.cfg, block->loop));
    RH_EACH_OF (block, pass.cfg.blocks)
        if (rh_map_get(&pass.stops, block->ref).number)
            suspend_until(&pass, block->ref);
    rh_pass_run(unit, unit->kernel, RH_PASS_MEMORY_TO_VALUES);
    return true;
}
