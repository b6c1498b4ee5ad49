#include "compiler/analysis/lanes.h"

#include "compiler/analysis/affine.h"
#include "compiler/analysis/effects.h"
#include "compiler/cfg/hoist.h"
#include "compiler/ir/ops.h"

enum { VARIES = 1, FIXED };

void rh_lanes_init(struct rh_lanes *lanes, struct rh_unit *unit, LLVMValueRef function)
{
    const uint32_t *block = unit->request->facts.block;
    *lanes = (struct rh_lanes){.unit = unit, .fixed = {.arena = &unit->arena}};
    lanes->along_x = block[0] && (block[0] % unit->request->target.warp_size == 0 || block[1] * block[2] == 1);
    rh_cfg_init(&lanes->cfg, &unit->arena, function);
}

/* As in (blockIdx.x * blockDim.x + threadIdx.x) / warpSize. */
static bool numbers_warps(struct rh_lanes *lanes, LLVMValueRef quotient)
{
    LLVMOpcode opcode = LLVMGetInstructionOpcode(quotient);
    int64_t warp = lanes->unit->request->target.warp_size;
    if (!lanes->along_x || (opcode != LLVMLShr && opcode != LLVMAShr && opcode != LLVMUDiv))
        return false;
    int64_t divisor = rh_small_constant(LLVMGetOperand(quotient, 1));
    if (divisor <= 0 || (opcode == LLVMUDiv ? divisor % warp : divisor < __builtin_ctzll(warp)))
        return false;
    struct rh_affine sum;
    struct rh_affine_rules rules = rh_rules_for_lanes(lanes, rh_cfg_block_of(&lanes->cfg, quotient));
    rh_affine_integer(&rules, LLVMGetOperand(quotient, 0), false, &sum);
    bool aligned = !sum.overflows && sum.constant % warp == 0;
    int threads = 0;
    for (const struct rh_addend *addend = sum.addends; addend < sum.addends + sum.count; addend++)
        aligned &= rh_op_of_call(addend->value) == RH_OP_THREAD_ID_X
                       ? addend->factor == 1 && !addend->scale && !threads++
                       : addend->factor % warp == 0 && rh_is_fixed(lanes, addend->value);
    return aligned;
}

static bool is_fixed(struct rh_lanes *lanes, LLVMValueRef instruction)
{
    enum rh_op op = rh_op_of_call(instruction);
    if (op == RH_OP_THREAD_ID_Y || op == RH_OP_THREAD_ID_Z)
        return lanes->along_x;
    if (op)
        return op >= RH_OP_BLOCK_ID_X && op <= RH_OP_GRID_DIM_Z;
    /* If another lane could write between two lanes' reads, those accesses are an exchange themselves. */
    bool is_read_once =
        LLVMIsALoadInst(instruction) && rh_is_plain_access(instruction) &&
        (!rh_cfg_block_of(&lanes->cfg, instruction)->loop || rh_metadata(instruction, "invariant.load"));
    bool fixed = is_read_once || LLVMIsABinaryOperator(instruction) || rh_is_speculatable(instruction);
    for (int i = 0; fixed && i < LLVMGetNumOperands(instruction); i++)
        fixed = rh_is_fixed(lanes, LLVMGetOperand(instruction, i));
    return fixed || (rh_integer_bits(instruction) >= 32 && rh_integer_bits(instruction) <= 64 &&
                     numbers_warps(lanes, instruction));
}

bool rh_is_fixed(struct rh_lanes *lanes, LLVMValueRef value)
{
    if (!LLVMIsAInstruction(value))
        return LLVMIsAArgument(value) ? lanes->cfg.function == lanes->unit->kernel : !LLVMIsUndef(value);
    if (!rh_map_get(&lanes->fixed, value).number) {
        rh_map_at(&lanes->fixed, value)->number = VARIES;
        if (is_fixed(lanes, value))
            rh_map_at(&lanes->fixed, value)->number = FIXED;
    }
    return rh_map_get(&lanes->fixed, value).number == FIXED;
}
