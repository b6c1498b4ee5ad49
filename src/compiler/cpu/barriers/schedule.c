/* What both ways of running a block's warps share: loops over them, their state, and the choice between the two. */
#include "compiler/cpu/barriers/schedule.h"

#include "util/log.h"

LLVMBasicBlockRef rh_schedule_block(const struct rh_schedule *s)
{
    return LLVMAppendBasicBlockInContext(s->unit->context, s->entry, "");
}

void rh_reopen(const struct rh_schedule *s, LLVMBasicBlockRef block)
{
    LLVMInstructionEraseFromParent(LLVMGetBasicBlockTerminator(block));
    LLVMPositionBuilderAtEnd(s->builder, block);
}

static unsigned slot_alignment(const struct rh_schedule *s, LLVMTypeRef type)
{
    return RH_MIN(LLVMABIAlignmentOfType(LLVMGetModuleDataLayout(s->unit->module), type), (unsigned)RH_CACHE_LINE);
}

uint64_t rh_add_slot(struct rh_schedule *s, LLVMTypeRef type)
{
    uint64_t slot = rh_align_up(s->state_used, slot_alignment(s, type));
    s->state_used = slot + LLVMStoreSizeOfType(LLVMGetModuleDataLayout(s->unit->module), type);
    return slot;
}

static LLVMValueRef slot_address(const struct rh_schedule *s, uint64_t slot)
{
    LLVMValueRef state = rh_build_op(s->builder, RH_OP_CPU_FRAME, LLVMPointerTypeInContext(s->unit->context, 0));
    return rh_build_field_address(s->unit, state, slot);
}

LLVMValueRef rh_load_slot(const struct rh_schedule *s, uint64_t slot, LLVMTypeRef type)
{
    LLVMValueRef load = LLVMBuildLoad2(s->builder, type, slot_address(s, slot), "");
    LLVMSetAlignment(load, slot_alignment(s, type));
    return load;
}

void rh_store_slot(const struct rh_schedule *s, uint64_t slot, LLVMValueRef value)
{
    LLVMSetAlignment(LLVMBuildStore(s->builder, value, slot_address(s, slot)), slot_alignment(s, LLVMTypeOf(value)));
}

void rh_close_state(struct rh_schedule *s)
{
    /* A variable that asks for more alignment than a cache line's takes at least that much in each lane. */
    s->state_stride =
        rh_align_up(s->state_used, s->state_used <= RH_CACHE_LINE * s->width ? RH_CACHE_LINE : RH_CPU_ALIGNMENT);
}

static LLVMValueRef begin_phi(const struct rh_schedule *s, LLVMValueRef start, LLVMBasicBlockRef before)
{
    LLVMValueRef phi = LLVMBuildPhi(s->builder, LLVMTypeOf(start), "");
    LLVMAddIncoming(phi, &start, &before, 1);
    return phi;
}

/* Opens a loop with a counter and a pointer to the state. */
static LLVMValueRef begin_loop(const struct rh_schedule *s, LLVMValueRef start, LLVMValueRef *state)
{
    LLVMBasicBlockRef before = LLVMGetInsertBlock(s->builder), head = rh_schedule_block(s);
    LLVMBuildBr(s->builder, head);
    LLVMPositionBuilderAtEnd(s->builder, head);
    *state = begin_phi(s, *state, before);
    return begin_phi(s, start, before);
}

static void end_loop(const struct rh_schedule *s, LLVMValueRef counter, unsigned step, LLVMValueRef end,
                     LLVMValueRef state, LLVMValueRef next_state, LLVMBasicBlockRef after)
{
    LLVMBasicBlockRef last = LLVMGetInsertBlock(s->builder);
    LLVMValueRef next = LLVMBuildNUWAdd(s->builder, counter, rh_integer(s->i32, step), "");
    LLVMAddIncoming(counter, &next, &last, 1);
    LLVMAddIncoming(state, &next_state, &last, 1);
    LLVMBuildCondBr(s->builder, LLVMBuildICmp(s->builder, LLVMIntULT, next, end, ""), LLVMGetInstructionParent(counter),
                    after);
    LLVMPositionBuilderAtEnd(s->builder, after);
}

struct rh_warp rh_begin_warps(const struct rh_schedule *s)
{
    struct rh_warp warp = {.row = LLVMConstNull(s->i32), .row_state = LLVMGetParam(s->entry, 2)};
    if (s->rows > 1)
        warp.row = begin_loop(s, warp.row, &warp.row_state);
    warp.state = warp.row_state;
    warp.first_thread = begin_loop(s, s->first, &warp.state);
    if (s->rows) {
        LLVMValueRef column = rh_build_field_address(s->unit, s->block, RH_BLOCK_FIELD(column));
        LLVMSetVolatile(LLVMBuildStore(s->builder, warp.first_thread, column), true);
    }
    return warp;
}

void rh_end_warps(const struct rh_schedule *s, const struct rh_warp *warp, LLVMBasicBlockRef after)
{
    LLVMValueRef next_state = rh_build_field_address(s->unit, warp->state, s->shares_state ? 0 : s->state_stride);
    end_loop(s, warp->first_thread, s->width, s->end, warp->state, next_state,
             s->rows > 1 ? rh_schedule_block(s) : after);
    if (s->rows > 1)
        end_loop(s, warp->row, 1, rh_integer(s->i32, s->rows), warp->row_state, next_state, after);
}

void rh_bind_warp(const struct rh_warp *warp, LLVMBasicBlockRef block)
{
    RH_EACH_INSTRUCTION (instruction, block) {
        enum rh_op op = rh_op_of_call(instruction);
        if (op == RH_OP_CPU_THREAD || op == RH_OP_CPU_ROW || op == RH_OP_CPU_FRAME)
            rh_replace(instruction, op == RH_OP_CPU_THREAD ? warp->first_thread
                                    : op == RH_OP_CPU_ROW  ? warp->row
                                                           : warp->state);
    }
}

void rh_open_barrier(const struct rh_schedule *s)
{
    LLVMValueRef arriving = rh_build_field_address(s->unit, s->block, RH_BLOCK_FIELD(arriving));
    LLVMBuildStore(s->builder, LLVMBuildLoad2(s->builder, s->i32, arriving, ""),
                   rh_build_field_address(s->unit, s->block, RH_BLOCK_FIELD(counted)));
    LLVMBuildStore(s->builder, LLVMConstNull(s->i32), arriving);
}

static void find_stops(struct rh_schedule *s)
{
    RH_EACH_BLOCK (block, s->entry)
        RH_EACH_INSTRUCTION (instruction, block) {
            enum rh_op op = rh_op_of_call(instruction);
            if (op == RH_OP_BARRIER || op == RH_OP_YIELD)
                RH_PUSH(&s->unit->arena, s->stops, s->stop_count, instruction);
            s->polls |= op == RH_OP_YIELD;
        }
    for (unsigned i = 0; i < s->stop_count; i++)
        rh_split_before(s->builder, LLVMGetNextInstruction(s->stops[i]));
}

/* Gives the function a new entry block, for what is done once, and returns the old one. */
static LLVMBasicBlockRef add_prologue(struct rh_schedule *s)
{
    LLVMBasicBlockRef body = LLVMGetEntryBasicBlock(s->entry);
    LLVMPositionBuilderAtEnd(s->builder, LLVMInsertBasicBlockInContext(s->unit->context, body, ""));
    RH_EACH_INSTRUCTION (instruction, body)
        if (LLVMIsAAllocaInst(instruction))
            rh_move_to_builder(s->builder, instruction);
    s->first = LLVMConstNull(s->i32);
    s->end = rh_build_thread_count(s->unit, s->block);
    if (s->rows) {
        /* The mask changes nothing, but tells the optimiser of the alignment. */
        s->first = LLVMBuildAnd(s->builder, rh_build_field(s->unit, s->block, RH_BLOCK_FIELD(first_column), s->i32),
                                rh_integer(s->i32, INT32_MAX & -(int32_t)s->width), "");
        s->end = rh_build_field(s->unit, s->block, RH_BLOCK_FIELD(end_column), s->i32);
    }
    LLVMBuildBr(s->builder, body);
    return body;
}

void rh_schedule_warps(struct rh_simd *simd, LLVMValueRef entry, uint64_t frame_size)
{
    struct rh_unit *unit = simd->unit;
    struct rh_schedule s = {.unit = unit,
                            .builder = unit->builder,
                            .entry = entry,
                            .block = LLVMGetParam(entry, 0),
                            .i32 = LLVMInt32TypeInContext(unit->context),
                            .width = simd->width,
                            .state_used = frame_size};
    if (simd->header->flags & RH_CPU_ROWS)
        s.rows = unit->request->facts.block[1] * unit->request->facts.block[2];
    LLVMSetCurrentDebugLocation2(s.builder, NULL);
    find_stops(&s);
    LLVMBasicBlockRef body = add_prologue(&s);
    if (simd->is_unflattened)
        s.first = s.end = LLVMConstNull(s.i32); /* the loop over the warps runs once */
    if (s.polls || !rh_split_at_barriers(&s)) {
        if (s.stop_count)
            rh_log("jit", "%s: warps take turns, since they may wait at different places", unit->request->kernel);
        rh_take_turns(&s, body);
    }
    simd->header->state_size = s.state_stride;

    /* A pointer that was saved before a yield comes back in another call, so it is not based on these parameters. */
    for (unsigned parameter = 1; parameter <= (s.polls ? 1 : 3); parameter++)
        rh_add_attribute(entry, parameter, "noalias", 0);
    rh_add_attribute(entry, 3, "align", RH_CPU_ALIGNMENT);
}
