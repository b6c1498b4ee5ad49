/* Fetches what the run-time side found of a load (struct rh_check_slots). This is a call until late, so that no pass
 * takes the slots for the program's own memory. */
#include "compiler/instrument/locals.h"
#include "compiler/ir/ops.h"

static const char take_name[] = "rh.take_slot";

LLVMValueRef rh_build_take(const struct rh_checks *checks)
{
    LLVMValueRef call = rh_build_call(checks->unit->builder, take_name, checks->i32, NULL, 0);
    rh_add_attribute(rh_callee(call), LLVMAttributeFunctionIndex, "memory", RH_MEMORY_INACCESSIBLE);
    rh_add_attribute(rh_callee(call), LLVMAttributeFunctionIndex, "nounwind", 0);
    rh_add_attribute(rh_callee(call), LLVMAttributeFunctionIndex, "willreturn", 0);
    return call;
}

static LLVMValueRef at_offset(const struct rh_checks *checks, LLVMValueRef pointer, size_t offset)
{
    LLVMValueRef distance = rh_integer(checks->i64, (int64_t)offset);
    return LLVMBuildGEP2(checks->unit->builder, LLVMInt8TypeInContext(checks->unit->context), pointer, &distance, 1,
                         "");
}

static void mark_unlikely(const struct rh_checks *checks, LLVMValueRef branch)
{
    enum { ODDS = 2000 };
    LLVMContextRef context = checks->unit->context;
    LLVMMetadataRef weights[] = {LLVMMDStringInContext2(context, "branch_weights", strlen("branch_weights")),
                                 LLVMValueAsMetadata(rh_integer(checks->i32, 1)),
                                 LLVMValueAsMetadata(rh_integer(checks->i32, ODDS))};
    rh_set_metadata(branch, "prof", LLVMMDNodeInContext2(context, weights, RH_COUNT(weights)));
}

/* Most blocks never use their slots, and one scalar says so. */
static void lower(const struct rh_checks *checks, LLVMValueRef call)
{
    struct rh_unit *unit = checks->unit;
    LLVMBuilderRef builder = unit->builder;
    LLVMValueRef sources[] = {LLVMConstNull(checks->i32), NULL};
    rh_position_before(builder, call);
    LLVMValueRef block = rh_build_op(builder, RH_OP_CPU_BLOCK, checks->pointer);
    LLVMValueRef slots =
        LLVMBuildLoad2(builder, checks->pointer, at_offset(checks, block, offsetof(struct rh_cpu_block, checker)), "");
    rh_set_metadata(slots, "invariant.load", LLVMMDNodeInContext2(unit->context, NULL, 0));
    LLVMValueRef in_use =
        LLVMBuildLoad2(builder, checks->i32, at_offset(checks, slots, offsetof(struct rh_check_slots, in_use)), "");
    in_use = LLVMBuildIsNotNull(builder, in_use, "");
    LLVMBasicBlockRef after = LLVMGetInstructionParent(call), ways[] = {rh_split_before(builder, call), NULL};
    ways[1] = LLVMInsertBasicBlockInContext(unit->context, after, "");
    LLVMInstructionEraseFromParent(LLVMGetBasicBlockTerminator(ways[0]));
    LLVMPositionBuilderAtEnd(builder, ways[0]);
    mark_unlikely(checks, LLVMBuildCondBr(builder, in_use, ways[1], after));

    LLVMPositionBuilderAtEnd(builder, ways[1]);
    LLVMValueRef thread = rh_build_op(builder, RH_OP_CPU_THREAD, checks->i32);
    LLVMValueRef slot = LLVMBuildInBoundsGEP2(builder, checks->i32, slots, &thread, 1, "");
    sources[1] = LLVMBuildLoad2(builder, checks->i32, slot, "");
    LLVMBuildStore(builder, sources[0], slot);
    LLVMBuildBr(builder, after);

    LLVMPositionBuilderBeforeInstrAndDbgRecords(builder, call);
    LLVMValueRef source = LLVMBuildPhi(builder, checks->i32, "");
    LLVMAddIncoming(source, sources, ways, RH_COUNT(ways));
    rh_replace(call, source);
}

void rh_check_lower_slots(struct rh_unit *unit)
{
    LLVMValueRef function = LLVMGetNamedFunction(unit->module, take_name), *calls = NULL;
    size_t count = 0;
    if (!function)
        return;
    RH_EACH_FUNCTION (caller, unit->module)
        RH_EACH_BLOCK (block, caller)
            RH_EACH_INSTRUCTION (instruction, block)
                if (rh_callee(instruction) == function)
                    RH_PUSH(&unit->arena, calls, count, instruction);
    for (size_t i = 0; i < count; i++)
        lower(unit->checks, calls[i]);
    LLVMDeleteFunction(function);
}
