/* Gives each value that may be unwritten a shadow, and reports where one decides a branch or an address, or goes to an
 * atomic, to printf or to global memory. A branch that only chooses spoils what it chooses instead. */
#include <llvm-c/DebugInfo.h>

#include "compiler/analysis/effects.h"
#include "compiler/instrument/shadows.h"
#include "compiler/ir/ops.h"

struct phi {
    LLVMValueRef own, bits, source;
};

struct follower {
    struct rh_shadows shadows;
    struct rh_locals *locals;
    struct rh_routine_facts *routine;
    struct rh_basic_block *block;
    struct rh_map tested; /* from a source to the last block that reported it */
    struct phi *phis;
    size_t phi_count;
};

static void define(struct follower *f, LLVMValueRef value, const struct rh_shadow *shadow)
{
    if (shadow)
        rh_map_at(&f->shadows.by_value, value)->pointer = (void *)shadow;
}

/* Builds before the user. */
static void test(struct follower *f, LLVMValueRef user, LLVMValueRef value, enum rh_check_role role)
{
    LLVMValueRef source = rh_source_of(&f->shadows, value);
    const struct rh_basic_block *earlier = rh_map_get(&f->tested, source).pointer;
    if (LLVMIsNull(source) || (earlier && rh_dominates(earlier, f->block)))
        return;
    if (!LLVMIsAConstant(source))
        rh_map_at(&f->tested, source)->pointer = f->block;
    rh_position_before(f->shadows.builder, user);
    rh_build_use(&f->shadows, user, (struct rh_check_site){.need = role}, source, NULL, NULL);
}

static void position_after(const struct follower *f, LLVMValueRef instruction)
{
    LLVMPositionBuilderBefore(f->shadows.builder, LLVMGetNextInstruction(instruction));
    LLVMSetCurrentDebugLocation2(f->shadows.builder, LLVMInstructionGetDebugLoc(instruction));
}

/* Inlining makes many marks of one variable. */
static LLVMValueRef source_of_mark(struct rh_locals *locals, LLVMValueRef mark)
{
    const void *key = rh_variable_of_mark(mark) ? (char *)rh_variable_of_mark(mark) + rh_marks_end(mark) : NULL;
    LLVMValueRef source = key ? rh_map_get(&locals->sources, key).pointer : NULL;
    if (source)
        return source;
    LLVMValueRef site = rh_add_site(locals->checks, mark, rh_site_of_mark(locals->checks, mark));
    source = rh_integer(locals->checks->i32, (int64_t)(LLVMConstIntGetZExtValue(site) + 1) << RH_SOURCE_SHIFT);
    if (key)
        rh_map_at(&locals->sources, key)->pointer = source;
    return source;
}

static LLVMValueRef source_of_choice(const struct follower *f, const struct rh_choice *choice)
{
    if (choice->cell)
        return LLVMBuildLoad2(f->shadows.builder, f->locals->checks->i32, choice->cell, "");
    return choice->source ? choice->source : f->shadows.none;
}

/* Unwritten if the condition of any of the choices that the map has for this block was. */
static const struct rh_shadow *shadow_of_choices(const struct follower *f, const struct rh_map *map)
{
    const struct rh_choices *choices = rh_map_get(map, f->block->ref).pointer;
    LLVMValueRef source = f->shadows.none;
    for (size_t i = 0; choices && i < choices->count; i++)
        source = rh_greater_source(&f->shadows, source, source_of_choice(f, choices->items[i]));
    return rh_whole_shadow(&f->shadows, source);
}

static void follow_branch(struct follower *f, LLVMValueRef branch, LLVMValueRef condition)
{
    struct rh_choice *choice = rh_taint_of(f->locals, condition) ? rh_choice_at(f->locals, f->routine, branch) : NULL;
    if (!choice) {
        test(f, branch, condition, RH_ROLE_BRANCH);
        return;
    }
    choice->source = rh_source_of(&f->shadows, condition);
    rh_position_before(f->shadows.builder, branch);
    if (choice->cell)
        LLVMBuildStore(f->shadows.builder, choice->source, choice->cell);
}

static void follow_phis(struct follower *f)
{
    LLVMBuilderRef builder = f->shadows.builder;
    const struct rh_choices *choices = rh_map_get(&f->locals->joining, f->block->ref).pointer;
    LLVMValueRef body = rh_first_after_phis(f->block->ref);
    size_t first = f->phi_count;
    rh_position_before(builder, LLVMGetFirstInstruction(f->block->ref));
    RH_EACH_PHI (own, f->block->ref) {
        enum rh_taint taint = rh_taint_of(f->locals, own);
        if (!taint)
            continue;
        struct phi phi = {own, NULL, LLVMBuildPhi(builder, f->locals->checks->i32, "")};
        if (taint == RH_ANY_BITS)
            phi.bits = LLVMBuildPhi(builder, rh_bits_type(f->shadows.unit, LLVMTypeOf(own)), "");
        RH_PUSH(&f->shadows.unit->arena, f->phis, f->phi_count, phi);
    }
    rh_position_before(builder, body);
    const struct rh_shadow *cause = shadow_of_choices(f, &f->locals->joining);
    for (size_t i = 0; choices && i < choices->count; i++)
        if (choices->items[i]->cell)
            LLVMBuildStore(builder, f->shadows.none, choices->items[i]->cell);
    for (size_t i = first; i < f->phi_count; i++) {
        const struct phi *phi = &f->phis[i];
        const struct rh_shadow *shadow = phi->bits ? rh_bits_shadow(&f->shadows, phi->bits, phi->source, phi->source)
                                                   : rh_whole_shadow(&f->shadows, phi->source);
        define(f, phi->own, rh_spoil(&f->shadows, shadow, LLVMTypeOf(phi->own), cause));
    }
}

static void complete_phi(const struct follower *f, const struct phi *phi)
{
    for (unsigned i = 0; i < LLVMCountIncoming(phi->own); i++) {
        LLVMBasicBlockRef from = LLVMGetIncomingBlock(phi->own, i);
        LLVMValueRef value = LLVMGetIncomingValue(phi->own, i), source = rh_source_of(&f->shadows, value);
        LLVMAddIncoming(phi->source, &source, &from, 1);
        if (!phi->bits)
            continue;
        unsigned same = 0; /* a switch may come by several cases */
        while (LLVMGetIncomingBlock(phi->own, same) != from)
            same++;
        rh_position_before(f->shadows.builder, LLVMGetBasicBlockTerminator(from));
        LLVMValueRef bits = same < i ? LLVMGetIncomingValue(phi->bits, same) : rh_bits_of(&f->shadows, value);
        LLVMAddIncoming(phi->bits, &bits, &from, 1);
    }
}

static void follow_load(struct follower *f, LLVMValueRef load)
{
    LLVMValueRef pointer = LLVMGetOperand(load, 0);
    const struct rh_shadow *cause = rh_shadow_of(&f->shadows, pointer);
    if (cause && !rh_only_looks_up(f->locals, pointer)) {
        test(f, load, pointer, RH_ROLE_ADDRESS);
        cause = NULL;
    }
    position_after(f, load);
    define(f, load, rh_spoil(&f->shadows, rh_load_shadow(&f->shadows, load), LLVMTypeOf(load), cause));
}

/* Where a choice is made by an unwritten value, so is any place that it writes. */
static void follow_store(struct follower *f, LLVMValueRef store)
{
    LLVMValueRef value = LLVMGetOperand(store, 0);
    test(f, store, LLVMGetOperand(store, 1), RH_ROLE_ADDRESS);
    position_after(f, store);
    const struct rh_shadow *cause = shadow_of_choices(f, &f->locals->around);
    rh_store_shadow(&f->shadows, store,
                    rh_spoil(&f->shadows, rh_shadow_of(&f->shadows, value), LLVMTypeOf(value), cause));
}

/* What an exchange stores may have padding, or the neighbours of a narrower value. */
static void follow_atomic(struct follower *f, LLVMValueRef atomic)
{
    LLVMValueRef value = LLVMGetOperand(atomic, LLVMGetNumOperands(atomic) - 1);
    const struct rh_shadow *shadow = rh_shadow_of(&f->shadows, value);
    bool exchanges = LLVMIsAAtomicCmpXchgInst(atomic) || LLVMGetAtomicRMWBinOp(atomic) == LLVMAtomicRMWBinOpXchg;
    test(f, atomic, LLVMGetOperand(atomic, 0), RH_ROLE_ADDRESS);
    if (!exchanges || (shadow && !shadow->bits)) {
        test(f, atomic, value, RH_ROLE_ATOMIC);
        shadow = NULL;
    }
    position_after(f, atomic);
    rh_store_shadow(&f->shadows, atomic, shadow);
}

static void follow_copy(struct follower *f, LLVMValueRef call)
{
    test(f, call, LLVMGetOperand(call, 0), RH_ROLE_ADDRESS);
    if (!LLVMIsAMemSetInst(call) && !rh_only_looks_up(f->locals, LLVMGetOperand(call, 1)))
        test(f, call, LLVMGetOperand(call, 1), RH_ROLE_ADDRESS);
    test(f, call, LLVMGetOperand(call, 2), RH_ROLE_ADDRESS);
    position_after(f, call);
    (LLVMIsAMemSetInst(call) ? rh_fill_shadow : rh_copy_shadow)(&f->shadows, call);
}

static void follow_into(struct follower *f, LLVMValueRef call, const struct rh_routine_facts *callee)
{
    LLVMBuilderRef builder = f->shadows.builder;
    rh_position_before(builder, call);
    for (unsigned i = 0; i < callee->parameters; i++) {
        LLVMSetOperand(call, callee->parameters + 2 * i, rh_bits_of(&f->shadows, LLVMGetOperand(call, i)));
        LLVMSetOperand(call, callee->parameters + 2 * i + 1, rh_source_of(&f->shadows, LLVMGetOperand(call, i)));
    }
    if (!callee->result)
        return;
    position_after(f, call);
    LLVMValueRef source = LLVMBuildExtractValue(builder, call, 2, "");
    LLVMValueRef blank = LLVMConstNull(rh_bits_type(f->shadows.unit, LLVMTypeOf(call)));
    LLVMValueRef bits = LLVMBuildInsertValue(builder, blank, LLVMBuildExtractValue(builder, call, 1, ""), 0, "");
    define(f, call, rh_bits_shadow(&f->shadows, bits, source, source));
}

static void follow_return(struct follower *f, LLVMValueRef end)
{
    LLVMBuilderRef builder = f->shadows.builder;
    LLVMValueRef result = LLVMGetOperand(end, 0);
    if (!LLVMIsAInsertValueInst(result))
        return;
    LLVMValueRef value = LLVMGetOperand(result, 1);
    rh_position_before(builder, end);
    result = LLVMBuildInsertValue(builder, result, rh_bits_of(&f->shadows, value), 1, "");
    LLVMSetOperand(end, 0, LLVMBuildInsertValue(builder, result, rh_source_of(&f->shadows, value), 2, ""));
}

static void follow(struct follower *f, LLVMValueRef instruction)
{
    LLVMValueRef callee = rh_callee(instruction), condition = rh_condition_of(instruction);
    const struct rh_routine_facts *routine = rh_routine_of(f->locals, callee);
    if (LLVMIsALoadInst(instruction)) {
        follow_load(f, instruction);
    } else if (LLVMIsAStoreInst(instruction)) {
        follow_store(f, instruction);
    } else if (rh_accessed_pointer(instruction)) {
        follow_atomic(f, instruction);
    } else if (LLVMIsAMemIntrinsic(instruction)) {
        follow_copy(f, instruction);
    } else if (condition) {
        follow_branch(f, instruction, condition);
    } else if (LLVMIsAReturnInst(instruction) && f->routine->result) {
        follow_return(f, instruction);
    } else if (routine && routine->is_widened) {
        follow_into(f, instruction, routine);
    } else if (rh_is_unwritten_mark(instruction)) {
        define(f, instruction, rh_whole_shadow(&f->shadows, source_of_mark(f->locals, instruction)));
    } else if (rh_taint_of(f->locals, instruction)) {
        position_after(f, instruction);
        define(f, instruction, rh_compute_shadow(&f->shadows, instruction));
    } else if (callee && (rh_name_starts(callee, "rh_services_") || rh_op_of_function(callee) == RH_OP_BARRIER_COUNT)) {
        for (unsigned i = 0; i < LLVMGetNumArgOperands(instruction); i++)
            test(f, instruction, LLVMGetOperand(instruction, i), RH_ROLE_CALL);
    }
}

static LLVMValueRef add_cell(const struct follower *f, LLVMValueRef body)
{
    LLVMValueRef cell = rh_add_local(f->shadows.unit, f->routine->function, f->locals->checks->i32, sizeof(uint32_t));
    rh_position_before(f->shadows.builder, body);
    LLVMBuildStore(f->shadows.builder, f->shadows.none, cell);
    return cell;
}

static void add_variables(struct follower *f)
{
    struct rh_routine_facts *routine = f->routine;
    LLVMValueRef start = LLVMGetFirstInstruction(LLVMGetEntryBasicBlock(routine->function));
    for (size_t i = 0; i < routine->local_count; i++) {
        struct rh_local *local = routine->locals[i];
        if (!local->is_tainted)
            continue;
        LLVMTypeRef type = LLVMGetAllocatedType(local->alloca);
        uint64_t count = LLVMConstIntGetZExtValue(LLVMGetOperand(local->alloca, 0));
        local->twin = rh_add_local(f->shadows.unit, routine->function, count == 1 ? type : LLVMArrayType2(type, count),
                                   LLVMGetAlignment(local->alloca));
        rh_map_at(&f->locals->twins, local->twin)->pointer = local;
        local->source = add_cell(f, start);
    }
    RH_EACH_OF (block, routine->cfg.blocks) {
        struct rh_choice *choice = rh_map_get(&f->locals->choices, LLVMGetBasicBlockTerminator(block->ref)).pointer;
        if (choice && choice->is_tainted && !rh_dominates(choice->start, choice->join))
            choice->cell = add_cell(f, start);
    }
}

static void follow_routine(struct follower *f)
{
    struct rh_routine_facts *routine = f->routine;
    struct rh_arena *arena = &f->shadows.unit->arena;
    LLVMValueRef *instructions = NULL;
    size_t count = 0, next = 0;
    RH_EACH_OF (block, routine->cfg.blocks)
        for (LLVMValueRef at = rh_first_after_phis(block->ref); at; at = LLVMGetNextInstruction(at))
            RH_PUSH(arena, instructions, count, at);
    add_variables(f);
    for (unsigned i = 0; routine->is_widened && i < routine->parameters; i++) {
        LLVMValueRef parameter = LLVMGetParam(routine->function, i);
        LLVMValueRef bits = LLVMGetParam(routine->function, routine->parameters + 2 * i),
                     source = LLVMGetNextParam(bits);
        enum rh_taint taint = rh_taint_of(f->locals, parameter);
        if (taint)
            define(f, parameter,
                   taint == RH_ANY_BITS ? rh_bits_shadow(&f->shadows, bits, source, source)
                                        : rh_whole_shadow(&f->shadows, source));
    }
    RH_EACH_OF (block, routine->cfg.blocks) {
        f->block = block;
        follow_phis(f);
        while (next < count && LLVMGetInstructionParent(instructions[next]) == block->ref)
            follow(f, instructions[next++]);
    }
    for (size_t i = 0; i < f->phi_count; i++)
        complete_phi(f, &f->phis[i]);
}

void rh_follow_unwritten(struct rh_locals *locals)
{
    struct rh_unit *unit = locals->unit;
    for (size_t i = 0; i < locals->routine_count; i++)
        follow_routine(&(struct follower){
            .shadows = {locals, unit, unit->builder, LLVMConstNull(locals->checks->i32), {.arena = &unit->arena}},
            .locals = locals,
            .routine = locals->routines[i],
            .tested = {.arena = &unit->arena}});
}
