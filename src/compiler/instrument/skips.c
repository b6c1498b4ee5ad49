/* abi/skips.h has the terms. A whole loop is one stage because threads may return from it on different trips, after
 * code that looks just like what follows the loop. */
#include "compiler/instrument/skips.h"

#include "abi/hangs.h"
#include "compiler/analysis/bookkeeping.h"
#include "compiler/analysis/effects.h"
#include "compiler/analysis/origins.h"
#include "compiler/cfg/cfg.h"
#include "compiler/cfg/guard.h"
#include "compiler/instrument/steps.h"
#include "compiler/ir/ops.h"

/* Stages, at the end of a block. */
struct ways {
    uint32_t some, all; /* entered on some way there, and on all */
    bool leads_to_barrier, has_sequel;
};

struct pass {
    struct rh_unit *unit;
    struct rh_checks *checks;
    struct rh_cfg cfg;
    struct rh_map stages; /* from each barrier, and each loop, to its stage's number plus one */
    unsigned stage_count;
    struct ways *ways; /* by block */
    LLVMValueRef sequels[RH_SKIP_SEQUELS];
    unsigned sequel_count;
    LLVMValueRef route, barrier; /* variables */
};

static bool is_barrier(LLVMValueRef instruction)
{
    return rh_op_of_call(instruction) == RH_OP_BARRIER || rh_op_of_call(instruction) == RH_OP_BARRIER_COUNT;
}

static const struct rh_loop *outermost(const struct rh_loop *loop)
{
    while (loop && loop->parent)
        loop = loop->parent;
    return loop;
}

static unsigned stage_of(const struct pass *pass, const void *key)
{
    return key ? rh_map_get(&pass->stages, key).number : 0;
}

static uint32_t bit_of(unsigned stage)
{
    return stage ? 1u << (stage - 1) : 0;
}

static void number_stages(struct pass *pass)
{
    RH_EACH_OF (block, pass->cfg.blocks)
        RH_EACH_INSTRUCTION (barrier, block->ref) {
            if (!is_barrier(barrier))
                continue;
            const struct rh_loop *loop = outermost(block->loop);
            unsigned stage = stage_of(pass, loop) ? stage_of(pass, loop) : ++pass->stage_count;
            rh_map_at(&pass->stages, barrier)->number = stage;
            if (loop)
                rh_map_at(&pass->stages, loop)->number = stage;
        }
}

static void find_ways(struct pass *pass)
{
    RH_EACH_OF (block, pass->cfg.blocks) {
        struct ways *ways = &pass->ways[block->index];
        uint32_t own = bit_of(stage_of(pass, outermost(block->loop)));
        ways->leads_to_barrier = stage_of(pass, outermost(block->loop));
        RH_EACH_INSTRUCTION (barrier, block->ref)
            if (is_barrier(barrier)) {
                own |= bit_of(stage_of(pass, barrier));
                ways->leads_to_barrier = true;
            }
        ways->all = block->index ? UINT32_MAX : 0;
        RH_EACH_OF (from, block->predecessors)
            if (from->index < block->index) {
                ways->some |= pass->ways[from->index].some;
                ways->all &= pass->ways[from->index].all;
            }
        ways->some |= own;
        ways->all |= own;
    }
    for (bool changed = true; changed;) {
        changed = false;
        for (unsigned i = pass->cfg.blocks.count; i--;)
            RH_EACH_OF (next, pass->cfg.blocks.items[i]->successors)
                if (pass->ways[next->index].leads_to_barrier && !pass->ways[i].leads_to_barrier)
                    changed = pass->ways[i].leads_to_barrier = true;
    }
}

static bool reaches_common_memory(struct pass *pass, LLVMValueRef instruction)
{
    LLVMValueRef pointer =
        LLVMIsAMemIntrinsic(instruction) ? LLVMGetOperand(instruction, 0) : rh_accessed_pointer(instruction);
    if (!pointer || rh_is_bookkeeping(pass->unit, instruction) ||
        (LLVMIsALoadInst(instruction) && rh_agreement_of(instruction) == RH_AGREE_ALWAYS))
        return false;
    struct rh_origins origins = rh_origins_of(&pass->unit->arena, pointer);
    for (unsigned i = 0; i < origins.count; i++)
        if (LLVMIsAAllocaInst(origins.items[i]) || rh_callee(origins.items[i]) ||
            LLVMGetPointerAddressSpace(LLVMTypeOf(origins.items[i])) == RH_SPACE_CONSTANT)
            return false;
    return origins.count;
}

static void find_sequels(struct pass *pass)
{
    RH_EACH_OF (block, pass->cfg.blocks) {
        struct ways *ways = &pass->ways[block->index];
        ways->has_sequel = block->dominator && pass->ways[block->dominator->index].has_sequel;
        if (ways->some == ways->all || ways->leads_to_barrier)
            continue;
        RH_EACH_INSTRUCTION (access, block->ref)
            if (!ways->has_sequel && pass->sequel_count < RH_SKIP_SEQUELS && reaches_common_memory(pass, access)) {
                pass->sequels[pass->sequel_count++] = access;
                ways->has_sequel = true;
            }
    }
}

static void extend_route(const struct pass *pass, LLVMValueRef before, uint32_t kept, uint32_t added)
{
    LLVMBuilderRef b = pass->unit->builder;
    LLVMTypeRef i32 = pass->checks->i32;
    rh_position_before(b, before);
    LLVMValueRef route = LLVMBuildAnd(b, LLVMBuildLoad2(b, i32, pass->route, ""), rh_integer(i32, kept), "");
    LLVMBuildStore(b, LLVMBuildOr(b, route, rh_integer(i32, added), ""), pass->route);
}

static void track_routes(struct pass *pass)
{
    LLVMBuilderRef b = pass->unit->builder;
    LLVMTypeRef i32 = pass->checks->i32;
    rh_position_before(b, LLVMGetFirstInstruction(pass->cfg.blocks.items[0]->ref));
    pass->route = LLVMBuildAlloca(b, i32, "route");
    pass->barrier = LLVMBuildAlloca(b, i32, "barrier");
    LLVMBuildStore(b, rh_integer(i32, RH_ROUTE_START), pass->route);
    LLVMBuildStore(b, LLVMConstNull(i32), pass->barrier);
    RH_EACH_OF (block, pass->cfg.blocks) {
        if (rh_is_header(block) && stage_of(pass, block->loop))
            extend_route(pass, rh_first_after_phis(block->ref), UINT32_MAX, bit_of(stage_of(pass, block->loop)));
        RH_EACH_INSTRUCTION (barrier, block->ref) {
            if (!is_barrier(barrier))
                continue;
            unsigned stage = stage_of(pass, barrier);
            extend_route(pass, barrier, RH_ROUTE_START | RH_ROUTE_STAGES(UINT32_MAX),
                         bit_of(stage) | stage << RH_SKIP_STAGES);
            LLVMBuildStore(b, rh_integer(i32, rh_locate(pass->checks, barrier)), pass->barrier);
        }
    }
}

static void compare_routes(const struct pass *pass, unsigned number)
{
    struct rh_checks *checks = pass->checks;
    LLVMBuilderRef b = pass->unit->builder;
    LLVMValueRef access = pass->sequels[number];
    size_t place = sizeof(struct rh_cpu_block) + offsetof(struct rh_watch, sequels) + number * sizeof(struct rh_sequel);
    rh_position_before(b, access);
    LLVMValueRef offset = rh_integer(checks->i64, (int64_t)place);
    LLVMValueRef sequel = LLVMBuildGEP2(b, LLVMInt8TypeInContext(pass->unit->context),
                                        rh_build_op(b, RH_OP_CPU_BLOCK, checks->pointer), &offset, 1, "");
    LLVMValueRef route = LLVMBuildLoad2(b, checks->i32, pass->route, "");
    LLVMValueRef differs = LLVMBuildICmp(b, LLVMIntNE, route, LLVMBuildLoad2(b, checks->i32, sequel, ""), "");
    LLVMValueRef call =
        rh_build_check(checks, "rh_check_sequel", checks->nothing, rh_integer(checks->i32, rh_locate(checks, access)),
                       RH_VALUES(sequel, route, LLVMBuildLoad2(b, checks->i32, pass->barrier, "")));
    rh_guard_call(b, call, differs);
}

static bool has_barriers_out_of_line(const struct rh_unit *unit)
{
    for (enum rh_op op = RH_OP_BARRIER; op <= RH_OP_BARRIER_COUNT; op++)
        RH_EACH (LLVMUseRef, call, rh_first_call(unit->module, op), LLVMGetNextUse)
            if (rh_function_of(LLVMGetUser(call)) != unit->kernel)
                return true;
    return false;
}

/* CUDA's barriers count threads, wherever they are. */
void rh_instrument_skips(struct rh_unit *unit)
{
    struct pass pass = {unit, unit->checks, .stages = {.arena = &unit->arena}};
    if (unit->is_cuda || has_barriers_out_of_line(unit))
        return;
    rh_cfg_init(&pass.cfg, &unit->arena, unit->kernel);
    number_stages(&pass);
    if (!pass.stage_count || pass.stage_count > RH_SKIP_STAGES)
        return;
    pass.ways = RH_NEW(&unit->arena, struct ways, pass.cfg.blocks.count);
    find_ways(&pass);
    find_sequels(&pass);
    if (pass.sequel_count)
        track_routes(&pass);
    for (unsigned i = 0; i < pass.sequel_count; i++)
        compare_routes(&pass, i);
}
