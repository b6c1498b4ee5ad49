/* A thread's variables that stay in memory. Each inlined copy of a function brings its own, so where they add up to
 * much, those that are never alive together share a place. */
#include <stdlib.h>

#include "compiler/cfg/cfg.h"
#include "compiler/prepare/passes.h"
#include "compiler/prepare/prepare.h"

/* Bytes. Below this, variables are better left apart: more of them will go into registers. */
enum { ROOMY_FRAME = 32 << 10 };

static uint64_t size_of(LLVMValueRef variable)
{
    if (!LLVMIsAAllocaInst(variable) || !LLVMIsAConstantInt(LLVMGetOperand(variable, 0)))
        return 0;
    LLVMTargetDataRef layout = LLVMGetModuleDataLayout(LLVMGetGlobalParent(rh_function_of(variable)));
    return LLVMABISizeOfType(layout, LLVMGetAllocatedType(variable)) *
           LLVMConstIntGetZExtValue(LLVMGetOperand(variable, 0));
}

static uint64_t frame_of(LLVMValueRef function)
{
    uint64_t bytes = 0;
    RH_EACH_BLOCK (block, function)
        RH_EACH_INSTRUCTION (variable, block)
            bytes += size_of(variable);
    return bytes;
}

/* `depths` has one more than each function's answer, and 1 for those on the way here. */
static uint64_t deepest_from(struct rh_map *depths, LLVMValueRef function)
{
    if (!rh_map_get(depths, function).number) {
        uint64_t below = 0;
        rh_map_at(depths, function)->number = 1;
        RH_EACH_BLOCK (block, function)
            RH_EACH_INSTRUCTION (call, block) {
                uint64_t depth = rh_callee(call) ? deepest_from(depths, rh_callee(call)) : 0;
                below = RH_MAX(below, depth);
            }
        rh_map_at(depths, function)->number += frame_of(function) + below;
    }
    return rh_map_get(depths, function).number - 1;
}

uint64_t rh_private_bytes(struct rh_unit *unit)
{
    return deepest_from(&(struct rh_map){.arena = &unit->arena}, unit->kernel);
}

struct variable {
    LLVMValueRef alloca;
    size_t number;
    bool *meets; /* by number: whether that variable begins while this one may be alive, or the other way round */
    struct variable *next_in_place;
    bool has_moved;
};

struct frame {
    struct rh_cfg cfg;
    struct rh_map by_alloca;
    struct variable **variables;
    size_t count;
};

static struct variable *marked_by(const struct frame *frame, LLVMValueRef instruction, const char *marker)
{
    LLVMValueRef callee = rh_callee(instruction);
    return callee && rh_name_starts(callee, marker)
               ? rh_map_get(&frame->by_alloca, LLVMGetOperand(instruction, 0)).pointer
               : NULL;
}

/* Follows a variable from `first` to the end of its life, or of the block. Returns whether it is still alive. */
static bool lives_through(const struct frame *frame, struct variable *variable, LLVMValueRef first)
{
    for (LLVMValueRef at = first; at; at = LLVMGetNextInstruction(at)) {
        struct variable *other = marked_by(frame, at, "llvm.lifetime.start");
        if (other)
            variable->meets[other->number] = other->meets[variable->number] = true;
        if (marked_by(frame, at, "llvm.lifetime.end") == variable)
            return false;
    }
    return true;
}

static void follow_life(struct rh_arena *arena, const struct frame *frame, struct variable *variable)
{
    bool *entered = RH_NEW(arena, bool, frame->cfg.blocks.count);
    struct rh_basic_blocks outlived = {0};
    RH_EACH_USE (use, variable->alloca) {
        LLVMValueRef start = LLVMGetUser(use);
        struct rh_basic_block *block = rh_cfg_block_of(&frame->cfg, start);
        if (block && marked_by(frame, start, "llvm.lifetime.start") && lives_through(frame, variable, start))
            rh_basic_blocks_add(arena, &outlived, block);
    }
    for (unsigned i = 0; i < outlived.count; i++)
        RH_EACH_OF (next, outlived.items[i]->successors)
            if (!entered[next->index]) {
                entered[next->index] = true;
                if (lives_through(frame, variable, LLVMGetFirstInstruction(next->ref)))
                    rh_basic_blocks_add(arena, &outlived, next);
            }
}

static bool has_lifetime(LLVMValueRef alloca)
{
    RH_EACH_USE (use, alloca)
        if (rh_callee(LLVMGetUser(use)) && rh_name_starts(rh_callee(LLVMGetUser(use)), "llvm.lifetime.start"))
            return true;
    return false;
}

static int larger_first(const void *left, const void *right)
{
    const struct variable *a = *(struct variable *const *)left, *b = *(struct variable *const *)right;
    return size_of(a->alloca) != size_of(b->alloca) ? (size_of(a->alloca) < size_of(b->alloca) ? 1 : -1)
                                                    : (int)(a->number - b->number);
}

static void move_if_free(struct variable *variable, struct variable *host)
{
    if (LLVMTypeOf(variable->alloca) != LLVMTypeOf(host->alloca)) /* the checker's are in another address space */
        return;
    for (const struct variable *guest = host; guest; guest = guest->next_in_place)
        if (guest->meets[variable->number])
            return;
    LLVMSetAlignment(host->alloca, RH_MAX(LLVMGetAlignment(host->alloca), LLVMGetAlignment(variable->alloca)));
    rh_replace(variable->alloca, host->alloca);
    variable->next_in_place = host->next_in_place;
    host->next_in_place = variable;
    variable->has_moved = true;
}

static void share_places(struct rh_unit *unit, LLVMValueRef function)
{
    struct frame frame = {.by_alloca = {.arena = &unit->arena}};
    LLVMBasicBlockRef entry = LLVMGetEntryBasicBlock(function);
    rh_cfg_init(&frame.cfg, &unit->arena, function);
    RH_EACH_INSTRUCTION (alloca, entry)
        if (size_of(alloca) && has_lifetime(alloca)) {
            struct variable *variable = RH_NEW(&unit->arena, struct variable, 1);
            *variable = (struct variable){.alloca = alloca, .number = frame.count};
            rh_map_at(&frame.by_alloca, alloca)->pointer = variable;
            RH_PUSH(&unit->arena, frame.variables, frame.count, variable);
        }
    if (frame.count < 2)
        return;
    for (size_t i = 0; i < frame.count; i++)
        frame.variables[i]->meets = RH_NEW(&unit->arena, bool, frame.count);
    for (size_t i = 0; i < frame.count; i++)
        follow_life(&unit->arena, &frame, frame.variables[i]);
    qsort(frame.variables, frame.count, sizeof *frame.variables, larger_first);
    for (size_t i = 0; i < frame.count; i++)
        for (size_t host = 0; host < i && !frame.variables[i]->has_moved; host++)
            if (!frame.variables[host]->has_moved)
                move_if_free(frame.variables[i], frame.variables[host]);
    /* A place now holds objects of different types in turn. */
    RH_EACH_BLOCK (block, function)
        RH_EACH_INSTRUCTION (instruction, block)
            rh_set_metadata(instruction, "tbaa", NULL);
}

void rh_share_locals(struct rh_unit *unit)
{
    RH_EACH_FUNCTION (function, unit->module)
        if (frame_of(function) > ROOMY_FRAME)
            share_places(unit, function);
}
