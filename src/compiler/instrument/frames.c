/* Moves each function's exposed variables into one frame, which the run-time side is told of (struct rh_check_frame).
 * It can then say which variable an address of unknown base is in, or near. */
#include "compiler/analysis/effects.h"
#include "compiler/analysis/origins.h"
#include "compiler/instrument/locals.h"

/* Bytes, before and after each variable. Its size is the gap, within these. */
enum { LEAST_GAP = 64, MOST_GAP = 512 };

struct frame {
    struct rh_locals *locals;
    struct rh_routine_facts *routine;
    LLVMBuilderRef builder;
    LLVMValueRef start, body; /* its variable, and the first instruction after all variables */
};

static bool begins_life(LLVMValueRef mark)
{
    return rh_name_starts(rh_callee(mark), "llvm.lifetime.start");
}

static LLVMValueRef at_offset(const struct frame *frame, uint64_t offset)
{
    LLVMValueRef distance = rh_integer(frame->locals->checks->i64, (int64_t)offset);
    return LLVMBuildGEP2(frame->builder, LLVMInt8TypeInContext(frame->locals->unit->context), frame->start, &distance,
                         1, "");
}

static void store_at(const struct frame *frame, uint64_t offset, uint64_t number)
{
    LLVMBuildStore(frame->builder, rh_integer(frame->locals->checks->i32, (int64_t)number), at_offset(frame, offset));
}

static void fill_twin(const struct frame *frame, const struct rh_local *local, int byte)
{
    LLVMBuildMemSet(frame->builder, local->twin, rh_integer(LLVMInt8TypeInContext(frame->locals->unit->context), byte),
                    rh_integer(frame->locals->checks->i64, (int64_t)local->size), LLVMGetAlignment(local->twin));
}

static bool comes_before(const struct rh_cfg *cfg, LLVMValueRef a, LLVMValueRef b)
{
    const struct rh_basic_block *first = rh_cfg_block_of(cfg, a), *second = rh_cfg_block_of(cfg, b);
    if (!first || !second || first != second)
        return first && second && first->index < second->index;
    while (a && a != b)
        a = LLVMGetNextInstruction(a);
    return a;
}

/* Whether something reads the variable after all the ends of its life, in topological order. */
static bool is_read_late(const struct frame *frame, const struct rh_local *local)
{
    struct rh_derived derived = rh_derived_from(&frame->locals->unit->arena, local->alloca, RH_BY_CHOICES_TOO);
    LLVMValueRef last = NULL;
    for (size_t i = 0; i < derived.use_count; i++) {
        LLVMValueRef user = LLVMGetUser(derived.uses[i]);
        if (rh_is_lifetime_mark(user) && !begins_life(user) &&
            (!last || comes_before(&frame->routine->cfg, last, user)))
            last = user;
    }
    for (size_t i = 0; last && i < derived.use_count; i++) {
        LLVMValueRef user = LLVMGetUser(derived.uses[i]);
        if ((LLVMIsALoadInst(user) || LLVMIsAMemIntrinsic(user)) && comes_before(&frame->routine->cfg, last, user))
            return true;
    }
    return false;
}

/* `state` is where an exposed variable's struct rh_check_local is. A twin starts as written, unless a mark follows. */
static void follow_life(const struct frame *frame, const struct rh_local *local, uint64_t state)
{
    bool is_late = local->ending && is_read_late(frame, local), has_life = false;
    RH_EACH_USE (use, local->alloca) {
        LLVMValueRef mark = LLVMGetUser(use);
        if (!rh_is_lifetime_mark(mark))
            continue;
        has_life = true;
        rh_position_before(frame->builder, mark);
        if (local->twin && !local->is_exposed && !is_late)
            rh_build_intrinsic(frame->builder, begins_life(mark) ? "llvm.lifetime.start" : "llvm.lifetime.end",
                               RH_TYPES(LLVMTypeOf(local->twin)), RH_VALUES(local->twin));
        if (local->twin && (begins_life(mark) || is_late)) {
            fill_twin(frame, local, begins_life(mark) ? 0 : -1);
            LLVMBuildStore(frame->builder,
                           begins_life(mark) ? LLVMConstNull(frame->locals->checks->i32) : local->ending,
                           local->source);
        }
        if (local->is_exposed)
            store_at(frame, state + offsetof(struct rh_check_local, is_dead), !begins_life(mark));
        if (local->is_exposed || is_late)
            LLVMInstructionEraseFromParent(mark);
    }
    rh_position_before(frame->builder, frame->body);
    if (local->twin && !has_life)
        fill_twin(frame, local, 0);
}

static void move(const struct frame *frame, LLVMValueRef variable, uint64_t offset)
{
    rh_position_before(frame->builder, LLVMGetNextInstruction(frame->start));
    rh_replace(variable, LLVMBuildPointerCast(frame->builder, at_offset(frame, offset), LLVMTypeOf(variable), ""));
}

static void set_frame(const struct frame *frame, LLVMValueRef site, bool is_new)
{
    struct rh_checks *checks = frame->locals->checks;
    rh_build_check(checks, "rh_check_set_frame", checks->nothing, site,
                   RH_VALUES(rh_address_bits(checks, frame->start), rh_integer(checks->i32, is_new)));
}

static uint64_t gap_of(const struct rh_local *local)
{
    return RH_MIN(RH_MAX(local->size, LEAST_GAP), MOST_GAP);
}

static uint64_t state_of(size_t index)
{
    return offsetof(struct rh_check_frame, locals) + index * sizeof(struct rh_check_local);
}

static void lay_out(struct frame *frame, struct rh_local **exposed, size_t count)
{
    struct rh_checks *checks = frame->locals->checks;
    struct rh_unit *unit = checks->unit;
    uint32_t first = checks->table.site_count;
    uint64_t end = state_of(count), alignment = _Alignof(struct rh_check_frame), gap = 0;
    bool has_twins = false;
    for (size_t i = 0; i < count; i++) {
        LLVMValueRef alloca = exposed[i]->alloca;
        uint64_t offset = rh_align_up(end + RH_MAX(gap, gap_of(exposed[i])), LLVMGetAlignment(alloca));
        rh_add_site(checks, alloca,
                    (struct rh_check_site){.base = RH_BASE_PRIVATE,
                                           .need = RH_ROLE_BEGINNING,
                                           .variable = rh_map_get(&checks->local_names, alloca).number,
                                           .extent = exposed[i]->size,
                                           .size = offset,
                                           .has_value = exposed[i]->twin != NULL});
        end = offset + exposed[i]->size;
        gap = gap_of(exposed[i]);
        alignment = RH_MAX(alignment, LLVMGetAlignment(alloca));
        has_twins |= exposed[i]->twin != NULL;
    }
    end = rh_align_up(end + gap, alignment);
    frame->start =
        rh_add_local(unit, frame->routine->function,
                     LLVMArrayType2(LLVMInt8TypeInContext(unit->context), has_twins ? 2 * end : end), alignment);
    rh_position_before(frame->builder, frame->body);
    store_at(frame, offsetof(struct rh_check_frame, count), count);
    store_at(frame, offsetof(struct rh_check_frame, size), end);
    set_frame(frame, rh_integer(checks->i32, first), true);
    for (size_t i = 0; i < count; i++) {
        uint64_t offset = checks->sites[first + i].size;
        follow_life(frame, exposed[i], state_of(i));
        move(frame, exposed[i]->alloca, offset);
        if (exposed[i]->twin) {
            move(frame, exposed[i]->twin, end + offset);
            move(frame, exposed[i]->source, state_of(i) + offsetof(struct rh_check_local, source));
        }
    }
    RH_EACH_BLOCK (block, frame->routine->function)
        if (frame->routine->function != unit->kernel && LLVMIsAReturnInst(LLVMGetBasicBlockTerminator(block))) {
            rh_position_before(frame->builder, LLVMGetBasicBlockTerminator(block));
            set_frame(frame, rh_integer(checks->i32, first), false);
        }
}

static void lay_out_routine(struct rh_locals *locals, struct rh_routine_facts *routine)
{
    struct frame frame = {.locals = locals, .routine = routine, .builder = locals->unit->builder};
    struct rh_local **exposed = NULL;
    size_t count = 0;
    /* All variables go ahead of an instruction that stays. */
    LLVMBasicBlockRef entry = LLVMGetEntryBasicBlock(routine->function);
    rh_position_before(frame.builder, LLVMGetFirstInstruction(entry));
    frame.body = LLVMBuildFreeze(frame.builder, LLVMConstNull(locals->checks->i32), "");
    LLVMPositionBuilderBefore(frame.builder, frame.body);
    RH_EACH (LLVMValueRef, instruction, LLVMGetNextInstruction(frame.body), LLVMGetNextInstruction)
        if (LLVMIsAAllocaInst(instruction) && rh_size_of_local(instruction))
            rh_move_to_builder(frame.builder, instruction);
    for (size_t i = 0; i < routine->local_count; i++) {
        if (routine->locals[i]->is_exposed)
            RH_PUSH(&locals->unit->arena, exposed, count, routine->locals[i]);
        else if (routine->locals[i]->twin)
            follow_life(&frame, routine->locals[i], 0);
    }
    if (count)
        lay_out(&frame, exposed, count);
    LLVMInstructionEraseFromParent(frame.body);
}

void rh_lay_out_frames(struct rh_locals *locals)
{
    for (size_t i = 0; i < locals->routine_count; i++)
        lay_out_routine(locals, locals->routines[i]);
}
