/* LLVM writes a loop's last branch as one jump back only if the loop's exit comes next in the function, and NVIDIA's
 * assembler unrolls no other. Rotating a loop may leave its exit ahead of it. */
#include "compiler/ptx/finish/finish.h"

static bool comes_before(LLVMBasicBlockRef first, LLVMBasicBlockRef second)
{
    while (first && first != second)
        first = LLVMGetNextBasicBlock(first);
    return first;
}

void rh_ptx_order_exits(struct rh_unit *unit)
{
    struct rh_cfg cfg;
    rh_cfg_init(&cfg, &unit->arena, unit->kernel);
    for (unsigned i = 0; i < cfg.loop_count; i++) {
        const struct rh_loop *loop = cfg.loops[i];
        if (rh_loop_blocks(&cfg, loop).count == 1 && loop->exits.count == 1 &&
            comes_before(loop->exits.items[0]->ref, loop->header->ref))
            LLVMMoveBasicBlockBefore(loop->header->ref, loop->exits.items[0]->ref);
    }
}
