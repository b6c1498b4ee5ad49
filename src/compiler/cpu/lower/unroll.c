/* Unrolls wholly the loops that hide something from the vectoriser: those that index a local array, which could be
 * registers or constants, and those that halve or double a distance between threads, whose addresses have a shape only
 * when that distance is known. */
#include "compiler/analysis/counters.h"
#include "compiler/analysis/effects.h"
#include "compiler/cpu/lower/lower.h"
#include "compiler/ir/ops.h"

enum { UNROLLED_SIZE = 800 /* instructions */, MAX_DEPTH = 6 };

/* Whether a geometric value masks or scales something, rather than being added to it. */
static bool spoils_shapes(LLVMValueRef value, unsigned depth)
{
    RH_EACH_USE (use, value) {
        LLVMValueRef user = LLVMGetUser(use);
        LLVMOpcode opcode = LLVMGetInstructionOpcode(user);
        bool alone = LLVMIsACastInst(user) ||
                     (LLVMIsABinaryOperator(user) &&
                      (LLVMIsAConstantInt(LLVMGetOperand(user, 0)) || LLVMIsAConstantInt(LLVMGetOperand(user, 1))));
        if (alone ? depth && spoils_shapes(user, depth - 1)
                  : opcode == LLVMAnd || opcode == LLVMMul || rh_is_division(opcode))
            return true;
    }
    return false;
}

static bool request(struct rh_unit *unit, const struct rh_cfg *cfg, const struct rh_loop *loop)
{
    LLVMValueRef latch = rh_latch_branch(cfg, loop);
    if (!rh_is_innermost(cfg, loop) || !LLVMIsABranchInst(latch) || rh_has_unroll_pragma(latch))
        return false;
    uint64_t size = 0;
    bool indexes_private = false, waits = false, spoils = false;
    RH_EACH_OF (block, rh_loop_blocks(cfg, loop))
        RH_EACH_INSTRUCTION (instruction, block->ref) {
            LLVMValueRef pointer = rh_accessed_pointer(instruction), callee = rh_callee(instruction);
            if (callee && !LLVMIsDeclaration(callee))
                return false;
            size += !LLVMIsAPHINode(instruction) && !LLVMIsACastInst(instruction);
            indexes_private |= pointer && rh_is_private_element(pointer);
            waits |= rh_op_of_call(instruction) == RH_OP_BARRIER;
            spoils |= block == loop->header && rh_is_geometric(instruction) && spoils_shapes(instruction, MAX_DEPTH);
        }
    struct rh_counter counter;
    struct rh_trips trips = {0};
    if (waits && spoils)
        trips.count = rh_geometric_trips(cfg, loop);
    else if (indexes_private)
        rh_find_trips(cfg, loop, &counter, &trips);
    if (!trips.count || trips.count * size > UNROLLED_SIZE)
        return false;
    rh_request_unrolling(unit, latch, 0, 1);
    return true;
}

bool rh_request_whole_loops(struct rh_unit *unit)
{
    bool requested = false;
    RH_EACH_FUNCTION (function, unit->module) {
        if (LLVMIsDeclaration(function))
            continue;
        struct rh_cfg cfg;
        rh_cfg_init(&cfg, &unit->arena, function);
        for (unsigned i = 0; i < cfg.loop_count; i++)
            requested |= request(unit, &cfg, cfg.loops[i]);
    }
    return requested;
}
