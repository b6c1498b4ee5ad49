/* Turns the operations of pairs.c into the code of devlib/nvidia/pair.c, and gives that its shared memory. */
#include <stdio.h>
#include <string.h>

#include "compiler/ir/link.h"
#include "compiler/ir/ops.h"
#include "compiler/prepare/prepare.h"
#include "compiler/ptx/warps/warps.h"
#include "devlib/nvidia/pair.h"

#define LIBRARY_PREFIX "__rh_paired_"

/* Each has two loops, and the assembler's time grows faster than their number. */
enum { MOST_INLINED = 24 };

static const enum rh_op meetings[] = {RH_OP_PAIR_BALLOT, RH_OP_PAIR_SHUFFLE, RH_OP_PAIR_SYNC};

void rh_ptx_describe_pair_calls(struct rh_unit *unit, bool may_vanish)
{
    static const enum rh_op results[] = {RH_OP_PAIR_MASK, RH_OP_PAIR_BALLOT, RH_OP_PAIR_SHUFFLE};
    for (size_t i = 0; i < RH_COUNT(results); i++) {
        LLVMValueRef function = LLVMGetNamedFunction(unit->module, rh_op_name(results[i]));
        if (!function)
            continue;
        rh_add_attribute(function, LLVMAttributeFunctionIndex, "nounwind", 0);
        rh_add_attribute(function, LLVMAttributeFunctionIndex, "willreturn", 0);
        rh_add_attribute(function, LLVMAttributeFunctionIndex, "memory",
                         may_vanish ? RH_MEMORY_READS_INACCESSIBLE : RH_MEMORY_INACCESSIBLE);
    }
}

static LLVMValueRef add_pairs(struct rh_unit *unit)
{
    const uint32_t *block = unit->request->facts.block;
    uint32_t threads = block[0] ? block[0] * block[1] * block[2] : rh_launch_bound(unit->kernel);
    uint64_t count = rh_divide_up(threads, RH_PAIR_LANES);
    LLVMTypeRef type =
        LLVMArrayType2(LLVMArrayType2(LLVMInt8TypeInContext(unit->context), sizeof(struct rh_pair)), count);
    LLVMValueRef pairs = LLVMAddGlobalInAddressSpace(unit->module, type, "rh_pairs", RH_SPACE_SHARED);
    LLVMSetInitializer(pairs, LLVMGetUndef(type));
    LLVMSetLinkage(pairs, LLVMInternalLinkage);
    LLVMSetAlignment(pairs, _Alignof(struct rh_pair));
    unit->info.own_shared = count * sizeof(struct rh_pair);
    return pairs;
}

/* The first two arguments of each of the library's functions. */
static void build_seat(struct rh_unit *unit, LLVMValueRef pairs, LLVMValueRef seat[static 2])
{
    LLVMBuilderRef builder = unit->builder;
    LLVMValueRef thread = rh_ptx_build_thread_number(unit), lanes = rh_integer(LLVMTypeOf(thread), RH_PAIR_LANES);
    LLVMValueRef index = LLVMBuildUDiv(builder, thread, lanes, "");
    seat[0] = LLVMBuildInBoundsGEP2(builder, LLVMGetElementType(LLVMGlobalGetValueType(pairs)), pairs, &index, 1, "");
    seat[1] = LLVMBuildURem(builder, thread, lanes, "");
}

static void call_library(struct rh_unit *unit, LLVMValueRef pairs, enum rh_op op)
{
    enum { LEADING = 3, MOST = LEADING + 3 };
    char name[64];
    snprintf(name, sizeof name, LIBRARY_PREFIX "%s", strrchr(rh_op_name(op), '_') + 1);
    bool may_leave = rh_first_call(unit->module, RH_OP_PAIR_LEAVE);
    RH_EACH (LLVMUseRef, use, rh_first_call(unit->module, op), LLVMGetNextUse) {
        LLVMValueRef call = LLVMGetUser(use), arguments[MOST];
        rh_position_before(unit->builder, call);
        build_seat(unit, pairs, arguments);
        arguments[2] = LLVMConstInt(LLVMInt1TypeInContext(unit->context), may_leave, false);
        unsigned count = LLVMGetNumArgOperands(call);
        for (unsigned i = 0; i < count; i++)
            arguments[LEADING + i] = LLVMGetOperand(call, i);
        rh_replace(call, rh_build_call(unit->builder, name, LLVMTypeOf(call), arguments, LEADING + count));
    }
}

static void start_pairs(struct rh_unit *unit, LLVMValueRef pairs)
{
    LLVMValueRef first = LLVMGetFirstInstruction(LLVMGetEntryBasicBlock(unit->kernel)), seat[2];
    RH_EACH_INSTRUCTION (instruction, LLVMGetEntryBasicBlock(unit->kernel))
        if (instruction == first && LLVMIsAAllocaInst(instruction)) {
            first = LLVMGetNextInstruction(first);
        } else if (LLVMIsAAllocaInst(instruction) && LLVMIsAConstant(LLVMGetOperand(instruction, 0))) {
            rh_position_before(unit->builder, first);
            rh_move_to_builder(unit->builder, instruction);
        }
    rh_position_before(unit->builder, first);
    build_seat(unit, pairs, seat);
    rh_build_call(unit->builder, LIBRARY_PREFIX "start", LLVMVoidTypeInContext(unit->context), seat, RH_COUNT(seat));
}

void rh_ptx_call_pairs(struct rh_unit *unit)
{
    unsigned count = 0;
    for (size_t i = 0; i < RH_COUNT(meetings); i++)
        RH_EACH (LLVMUseRef, use, rh_first_call(unit->module, meetings[i]), LLVMGetNextUse)
            count++;
    if (!count) {
        RH_EACH (LLVMUseRef, use, rh_first_call(unit->module, RH_OP_PAIR_LEAVE), LLVMGetNextUse)
            LLVMInstructionEraseFromParent(LLVMGetUser(use));
        return;
    }
    LLVMValueRef pairs = add_pairs(unit);
    for (size_t i = 0; i < RH_COUNT(meetings); i++)
        call_library(unit, pairs, meetings[i]);
    call_library(unit, pairs, RH_OP_PAIR_LEAVE);
    start_pairs(unit, pairs);
    rh_ptx_lower_primitives(unit);

    LLVMModuleRef source = rh_read_lazily(unit, unit->target->library, *unit->target->library_size);
    if (!source || !rh_link_needed(unit, source))
        return;
    rh_internalize(unit);
    RH_EACH_FUNCTION (function, unit->module)
        rh_accept_undefined(function);
    RH_EACH_FUNCTION (function, unit->module)
        if (rh_name_starts(function, LIBRARY_PREFIX))
            rh_add_attribute(function, LLVMAttributeFunctionIndex, count > MOST_INLINED ? "noinline" : "alwaysinline",
                             0);
    rh_pass_tidy(unit);
}
