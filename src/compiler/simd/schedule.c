/* Turns the code of one warp into that of a block. The warps run in turn, each until it returns, reaches a barrier or
 * yields, and its state says where it will go on. When a round ends with none having yielded, all that are left
 * stand at a barrier, which opens. If one yielded, the block hands its thread back to the engine. */
#include "compiler/cpu/lower.h"
#include "compiler/ir/ops.h"
#include "compiler/simd/simd.h"

enum {
    START = 0,
    FINISHED = 1,
    FIRST_STOP = 2,
    AT_BARRIER = 1 << 30, /* in a kernel that polls, added to the stop of a warp that may not go on yet */
    PATIENCE = 64,        /* twice the trips that a warp's lanes need to get through one contended atomic */
};

struct stop {
    LLVMValueRef call;
    LLVMBasicBlockRef resumption;
};

struct scheduler {
    struct rh_unit *unit;
    LLVMBuilderRef builder;
    LLVMValueRef entry, block;
    LLVMTypeRef i1, i32;
    unsigned width;
    bool polls;
    struct stop *stops;
    unsigned stop_count;
    uint64_t stop_offset, state_size;
    LLVMValueRef warps, warp, state, first_thread;
    LLVMValueRef waiting, yielded, open; /* variables */
    LLVMBasicBlockRef next;
};

static LLVMBasicBlockRef new_block(const struct scheduler *s)
{
    return LLVMAppendBasicBlockInContext(s->unit->context, s->entry, "");
}

/* Moves all before `instruction` to a new block, which takes the old one's predecessors and jumps to it. */
static LLVMBasicBlockRef split_before(struct rh_unit *unit, LLVMValueRef instruction)
{
    LLVMBasicBlockRef back = LLVMGetInstructionParent(instruction);
    LLVMBasicBlockRef front = LLVMInsertBasicBlockInContext(unit->context, back, "");
    for (LLVMUseRef use; (use = LLVMGetFirstUse(LLVMBasicBlockAsValue(back)));) {
        LLVMValueRef jump = LLVMGetUser(use);
        for (unsigned i = 0; i < LLVMGetNumSuccessors(jump); i++)
            if (LLVMGetSuccessor(jump, i) == back)
                LLVMSetSuccessor(jump, i, front);
    }
    LLVMPositionBuilderAtEnd(unit->builder, front);
    for (LLVMValueRef moved; (moved = LLVMGetFirstInstruction(back)) != instruction;) {
        LLVMInstructionRemoveFromParent(moved);
        LLVMInsertIntoBuilder(unit->builder, moved);
    }
    LLVMBuildBr(unit->builder, back);
    return front;
}

static void find_stops(struct scheduler *s, struct rh_map *resumptions)
{
    RH_EACH_BLOCK (block, s->entry)
        RH_EACH_INSTRUCTION (instruction, block) {
            enum rh_op op = rh_op_of_call(instruction);
            if (op == RH_OP_BARRIER || op == RH_OP_YIELD)
                RH_PUSH(&s->unit->arena, s->stops, s->stop_count, (struct stop){.call = instruction});
            s->polls |= op == RH_OP_YIELD;
        }
    /* Splitting keeps the back half, so the last stop of a block goes first. */
    for (unsigned i = s->stop_count; i--;) {
        s->stops[i].resumption = LLVMGetInstructionParent(s->stops[i].call);
        split_before(s->unit, LLVMGetNextInstruction(s->stops[i].call));
        rh_map_at(resumptions, s->stops[i].resumption)->number = 1;
    }
}

static LLVMValueRef state_of(const struct scheduler *s, LLVMValueRef warp)
{
    LLVMTypeRef i8 = LLVMInt8TypeInContext(s->unit->context);
    LLVMValueRef index = LLVMBuildZExt(s->builder, warp, LLVMInt64TypeInContext(s->unit->context), "");
    return LLVMBuildGEP2(s->builder, LLVMArrayType2(i8, s->state_size), LLVMGetParam(s->entry, 2), &index, 1, "");
}

static void set_stop(const struct scheduler *s, LLVMValueRef state, int stop)
{
    LLVMBuildStore(s->builder, rh_integer(s->i32, stop), rh_build_field_address(s->unit, state, s->stop_offset));
}

static void set(const struct scheduler *s, LLVMValueRef variable, bool value)
{
    LLVMBuildStore(s->builder, rh_integer(s->i1, value), variable);
}

static LLVMValueRef get(const struct scheduler *s, LLVMValueRef variable)
{
    return LLVMBuildLoad2(s->builder, s->i1, variable, "");
}

/* Opens a loop over the warps, and gives its counter. */
static LLVMValueRef begin_warps(const struct scheduler *s)
{
    LLVMBasicBlockRef before = LLVMGetInsertBlock(s->builder), head = new_block(s);
    LLVMBuildBr(s->builder, head);
    LLVMPositionBuilderAtEnd(s->builder, head);
    LLVMValueRef warp = LLVMBuildPhi(s->builder, s->i32, "warp");
    LLVMAddIncoming(warp, (LLVMValueRef[]){LLVMConstNull(s->i32)}, &before, 1);
    return warp;
}

static void end_warps(const struct scheduler *s, LLVMValueRef warp, LLVMBasicBlockRef after)
{
    LLVMBasicBlockRef last = LLVMGetInsertBlock(s->builder);
    LLVMValueRef following = LLVMBuildNUWAdd(s->builder, warp, rh_integer(s->i32, 1), "");
    LLVMAddIncoming(warp, &following, &last, 1);
    LLVMBuildCondBr(s->builder, LLVMBuildICmp(s->builder, LLVMIntULT, following, s->warps, ""),
                    LLVMGetInstructionParent(warp), after);
    LLVMPositionBuilderAtEnd(s->builder, after);
}

/* Goes on in a new block if the condition holds, and to `otherwise` if not. */
static void only_if(const struct scheduler *s, LLVMValueRef condition, LLVMBasicBlockRef otherwise)
{
    LLVMBasicBlockRef then = new_block(s);
    LLVMBuildCondBr(s->builder, condition, then, otherwise);
    LLVMPositionBuilderAtEnd(s->builder, then);
}

/* Ends the current block by beginning a round, and returns the block that begins one. */
static LLVMBasicBlockRef build_start(struct scheduler *s)
{
    LLVMBasicBlockRef round = new_block(s);
    LLVMValueRef resumed = LLVMBuildIsNotNull(s->builder, LLVMGetParam(s->entry, 3), "");
    set(s, s->open, false);
    if (s->polls)
        only_if(s, LLVMBuildNot(s->builder, resumed, ""), round);
    LLVMValueRef warp = begin_warps(s);
    set_stop(s, state_of(s, warp), START);
    end_warps(s, warp, round);
    /* Warps that were at a barrier before the block was suspended are not seen to arrive in this round. */
    LLVMValueRef unseen = LLVMBuildAnd(s->builder, resumed, LLVMBuildNot(s->builder, get(s, s->open), ""), "");
    LLVMBuildStore(s->builder, s->polls ? unseen : LLVMConstNull(s->i1), s->waiting);
    set(s, s->yielded, false);
    return round;
}

static void build_dispatch(struct scheduler *s, LLVMBasicBlockRef body)
{
    LLVMBuilderRef b = s->builder;
    LLVMValueRef stop = LLVMBuildLoad2(b, s->i32, rh_build_field_address(s->unit, s->state, s->stop_offset), "");
    if (s->polls) {
        stop =
            LLVMBuildSelect(b, get(s, s->open), LLVMBuildAnd(b, stop, rh_integer(s->i32, ~AT_BARRIER), ""), stop, "");
        LLVMBuildStore(b, rh_integer(s->i32, PATIENCE),
                       rh_build_field_address(s->unit, s->block, RH_BLOCK_FIELD(patience)));
    }
    LLVMValueRef dispatch = LLVMBuildSwitch(b, stop, s->next, s->stop_count + 1);
    LLVMAddCase(dispatch, rh_integer(s->i32, START), body);
    for (unsigned i = 0; i < s->stop_count; i++) {
        LLVMValueRef call = s->stops[i].call, jump = LLVMGetBasicBlockTerminator(LLVMGetInstructionParent(call));
        bool is_barrier = rh_op_of_call(call) == RH_OP_BARRIER;
        LLVMAddCase(dispatch, rh_integer(s->i32, FIRST_STOP + i), s->stops[i].resumption);
        rh_position_before(b, jump);
        set_stop(s, s->state, (int)(FIRST_STOP + i) | (is_barrier && s->polls ? AT_BARRIER : 0));
        set(s, is_barrier ? s->waiting : s->yielded, true);
        LLVMSetSuccessor(jump, 0, s->next);
        LLVMInstructionEraseFromParent(call);
    }
}

static void build_round_end(const struct scheduler *s, LLVMBasicBlockRef round)
{
    LLVMBasicBlockRef leave = new_block(s);
    LLVMValueRef yielded = get(s, s->yielded);
    only_if(s, LLVMBuildAnd(s->builder, get(s, s->waiting), LLVMBuildNot(s->builder, yielded, ""), ""), leave);
    LLVMValueRef arriving = rh_build_field_address(s->unit, s->block, RH_BLOCK_FIELD(arriving));
    LLVMBuildStore(s->builder, LLVMBuildLoad2(s->builder, s->i32, arriving, ""),
                   rh_build_field_address(s->unit, s->block, RH_BLOCK_FIELD(counted)));
    LLVMBuildStore(s->builder, LLVMConstNull(s->i32), arriving);
    set(s, s->open, true);
    LLVMBuildBr(s->builder, round);
    LLVMPositionBuilderAtEnd(s->builder, leave);
    LLVMBuildRet(s->builder, LLVMBuildZExt(s->builder, yielded, s->i32, ""));
}

/* Gives the warp's code its position and state, and sends it on to the next warp where it returned. */
static void bind_body(const struct scheduler *s)
{
    RH_EACH_BLOCK (block, s->entry)
        RH_EACH_INSTRUCTION (instruction, block) {
            enum rh_op op = rh_op_of_call(instruction);
            if (op == RH_OP_CPU_THREAD || op == RH_OP_CPU_FRAME) {
                rh_replace(instruction, op == RH_OP_CPU_THREAD ? s->first_thread : s->state);
            } else if (LLVMIsAReturnInst(instruction)) {
                rh_position_before(s->builder, instruction);
                if (s->stop_count)
                    set_stop(s, s->state, FINISHED);
                LLVMBuildBr(s->builder, s->next);
                LLVMInstructionEraseFromParent(instruction);
            }
        }
}

/* Gives the function a new entry block that holds its variables, and returns the old one. */
static LLVMBasicBlockRef begin_prologue(struct scheduler *s)
{
    LLVMBasicBlockRef body = LLVMGetEntryBasicBlock(s->entry);
    LLVMPositionBuilderAtEnd(s->builder, LLVMInsertBasicBlockInContext(s->unit->context, body, ""));
    RH_EACH_INSTRUCTION (instruction, body)
        if (LLVMIsAAllocaInst(instruction)) {
            LLVMInstructionRemoveFromParent(instruction);
            LLVMInsertIntoBuilder(s->builder, instruction);
        }
    s->waiting = LLVMBuildAlloca(s->builder, s->i1, "waiting");
    s->yielded = LLVMBuildAlloca(s->builder, s->i1, "yielded");
    s->open = LLVMBuildAlloca(s->builder, s->i1, "open");
    LLVMValueRef threads = rh_build_thread_count(s->unit, s->block);
    s->warps = LLVMBuildUDiv(s->builder, LLVMBuildAdd(s->builder, threads, rh_integer(s->i32, s->width - 1), ""),
                             rh_integer(s->i32, s->width), "");
    return body;
}

void rh_schedule_warps(struct rh_simd *simd, LLVMValueRef entry, uint64_t frame_size)
{
    struct rh_unit *unit = simd->unit;
    struct scheduler s = {.unit = unit,
                          .builder = unit->builder,
                          .entry = entry,
                          .block = LLVMGetParam(entry, 0),
                          .i1 = LLVMInt1TypeInContext(unit->context),
                          .i32 = LLVMInt32TypeInContext(unit->context),
                          .width = simd->width,
                          .state_size = frame_size};
    struct rh_map resumptions = {.arena = &unit->arena};
    LLVMSetCurrentDebugLocation2(s.builder, NULL);
    find_stops(&s, &resumptions);
    if (s.stop_count) {
        s.stop_offset = rh_align_up(rh_save_live_values(unit, entry, &resumptions, frame_size), sizeof(int32_t));
        s.state_size = s.stop_offset + sizeof(int32_t);
    }
    simd->header->state_size = s.state_size = rh_align_up(s.state_size, frame_size ? RH_CPU_ALIGNMENT : 64);

    LLVMBasicBlockRef body = begin_prologue(&s), round = s.stop_count ? build_start(&s) : NULL;
    s.warp = begin_warps(&s);
    s.first_thread = LLVMBuildNUWMul(s.builder, s.warp, rh_integer(s.i32, s.width), "");
    /* Warps that never stop can all use the first one's state. */
    s.state = s.stop_count ? state_of(&s, s.warp) : LLVMGetParam(entry, 2);
    s.next = new_block(&s);
    if (s.stop_count)
        build_dispatch(&s, body);
    else
        LLVMBuildBr(s.builder, body);
    bind_body(&s);

    LLVMPositionBuilderAtEnd(s.builder, s.next);
    end_warps(&s, s.warp, new_block(&s));
    if (s.stop_count)
        build_round_end(&s, round);
    else
        LLVMBuildRet(s.builder, LLVMConstNull(s.i32));

    /* A pointer that was saved before a yield comes back in another call, so it is not based on these parameters. */
    for (unsigned parameter = 1; parameter <= (s.polls ? 1 : 3); parameter++)
        rh_add_attribute(entry, parameter, "noalias", 0);
    rh_add_attribute(entry, 3, "align", RH_CPU_ALIGNMENT);
}
