/* Unrolls wholly the loops that hide something from the vectoriser: those that index a local array, which could be
 * registers or constants, and those that halve or double a distance between threads, whose addresses have a shape only
 * when that distance is known. */
#include "compiler/cpu/lower.h"
#include "compiler/ir/counted.h"
#include "compiler/ir/effects.h"
#include "compiler/ir/ops.h"

enum { UNROLLED_SIZE = 800 /* instructions */, MOST_STEPS = 12, MAX_DEPTH = 6 };

static bool is_constant(LLVMValueRef value)
{
    return LLVMIsAConstantInt(value) && LLVMGetIntTypeWidth(LLVMTypeOf(value)) <= 64;
}

/* Whether a phi starts from a constant and is shifted by one. */
static bool is_geometric(LLVMValueRef phi)
{
    if (!LLVMIsAPHINode(phi) || LLVMCountIncoming(phi) != 2)
        return false;
    unsigned back = is_constant(LLVMGetIncomingValue(phi, 0));
    LLVMValueRef next = LLVMGetIncomingValue(phi, back);
    LLVMOpcode opcode = LLVMGetInstructionOpcode(next);
    return is_constant(LLVMGetIncomingValue(phi, !back)) &&
           (opcode == LLVMShl || opcode == LLVMLShr || opcode == LLVMAShr) && LLVMGetOperand(next, 0) == phi &&
           is_constant(LLVMGetOperand(next, 1));
}

/* Whether a geometric value masks or scales something, rather than being added to it. */
static bool spoils_shapes(LLVMValueRef value, unsigned depth)
{
    RH_EACH_USE (use, value) {
        LLVMValueRef user = LLVMGetUser(use);
        LLVMOpcode opcode = LLVMGetInstructionOpcode(user);
        bool alone = LLVMIsACastInst(user) || (LLVMIsABinaryOperator(user) && (is_constant(LLVMGetOperand(user, 0)) ||
                                                                               is_constant(LLVMGetOperand(user, 1))));
        if (alone ? depth && spoils_shapes(user, depth - 1)
                  : opcode == LLVMAnd || opcode == LLVMMul || rh_is_division(opcode))
            return true;
    }
    return false;
}

/* At most how often a loop runs that ends on comparing a geometric value with a constant; 0 for any other. */
static unsigned geometric_trips(const struct rh_cfg *cfg, const struct rh_loop *loop)
{
    LLVMValueRef branch = LLVMGetBasicBlockTerminator(cfg->blocks.items[loop->end - 1]->ref);
    LLVMValueRef test = LLVMIsConditional(branch) ? LLVMGetCondition(branch) : NULL;
    if (!LLVMIsAICmpInst(test) || !is_constant(LLVMGetOperand(test, 1)))
        return 0;
    LLVMValueRef tested = LLVMGetOperand(test, 0);
    LLVMValueRef phi = LLVMIsABinaryOperator(tested) ? LLVMGetOperand(tested, 0) : tested;
    if (!is_geometric(phi) || LLVMGetInstructionParent(phi) != loop->header->ref)
        return 0;
    uint64_t start = LLVMConstIntGetZExtValue(LLVMGetIncomingValue(phi, !is_constant(LLVMGetIncomingValue(phi, 0))));
    uint64_t limit = LLVMConstIntGetZExtValue(LLVMGetOperand(test, 1));
    unsigned trips = 1 + RH_MAX(__builtin_clzll(start | 1), __builtin_clzll(limit | 1)) -
                     RH_MIN(__builtin_clzll(start | 1), __builtin_clzll(limit | 1));
    return trips <= MOST_STEPS ? trips : 0;
}

static bool request(struct rh_unit *unit, const struct rh_cfg *cfg, const struct rh_loop *loop)
{
    LLVMValueRef latch = LLVMGetBasicBlockTerminator(cfg->blocks.items[loop->end - 1]->ref);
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
            spoils |= block == loop->header && is_geometric(instruction) && spoils_shapes(instruction, MAX_DEPTH);
        }
    struct rh_counter counter;
    struct rh_trips trips = {0};
    if (waits && spoils)
        trips.count = geometric_trips(cfg, loop);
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
