/* The special registers, which syntax/parser.c lists. */
#include <string.h>

#include "compiler/inline_ptx/machine.h"
#include "compiler/ir/ops.h"

static LLVMValueRef word_of(struct rh_ptx_machine *m, enum rh_op op)
{
    return rh_build_op(m->builder, op, integer_type(m, 32));
}

static LLVMValueRef warp_number(struct rh_ptx_machine *m)
{
    LLVMValueRef thread = word_of(m, RH_OP_THREAD_ID_Z);
    for (int axis = 1; axis >= 0; axis--)
        thread = binary(m, LLVMAdd, binary(m, LLVMMul, thread, word_of(m, RH_OP_BLOCK_DIM_X + axis)),
                        word_of(m, RH_OP_THREAD_ID_X + axis));
    return apply(m, LLVMUDiv, thread, 32);
}

static LLVMValueRef lane_mask(struct rh_ptx_machine *m, const char *order)
{
    int64_t first = !strcmp(order, "eq") ? 1 : rh_word_matches(order, "ge lt") ? -1 : -2;
    LLVMValueRef mask = binary(m, LLVMShl, number(m, 32, first), word_of(m, RH_OP_LANE_ID));
    return *order == 'l' ? LLVMBuildNot(m->builder, mask, "") : mask;
}

LLVMValueRef rh_ptx_special(struct rh_ptx_machine *m, const char *name)
{
    static const struct {
        const char *name;
        enum rh_op op;
    } words[] = {{"tid.*", RH_OP_THREAD_ID_X},
                 {"ntid.*", RH_OP_BLOCK_DIM_X},
                 {"ctaid.*", RH_OP_BLOCK_ID_X},
                 {"nctaid.*", RH_OP_GRID_DIM_X},
                 {"laneid", RH_OP_LANE_ID},
                 {"smid", RH_OP_PROCESSOR_ID},
                 {"dynamic_smem_size", RH_OP_DYNAMIC_SHARED_SIZE}};
    const char *axis = strchr(name, '.');
    for (size_t i = 0; i < RH_COUNT(words); i++)
        if (rh_word_matches(name, words[i].name))
            return word_of(m, words[i].op + (axis ? axis[1] - 'x' : 0));
    if (!strcmp(name, "warpid"))
        return warp_number(m);
    if (rh_word_matches(name, "lanemask_*"))
        return lane_mask(m, name + strlen("lanemask_"));
    LLVMValueRef time = rh_build_op(m->builder, *name == 'c' ? RH_OP_CLOCK : RH_OP_WALL_CLOCK, integer_type(m, 64));
    return rh_word_matches(name, "clock64 globaltimer") ? time : element(m, time, 32, strstr(name, "_hi") != NULL);
}
