/* Lists the functions and the local variables that remain after inlining. */
#include "compiler/analysis/effects.h"
#include "compiler/analysis/origins.h"
#include "compiler/instrument/locals.h"

/* Bytes. A larger variable gets no shadow, and no place in a frame. */
enum { MOST_TRACKED = 32 << 10 };

uint64_t rh_size_of_local(LLVMValueRef alloca)
{
    if (!LLVMIsAConstantInt(LLVMGetOperand(alloca, 0)))
        return 0;
    LLVMTargetDataRef layout = LLVMGetModuleDataLayout(LLVMGetGlobalParent(rh_function_of(alloca)));
    return LLVMABISizeOfType(layout, LLVMGetAllocatedType(alloca)) *
           LLVMConstIntGetZExtValue(LLVMGetOperand(alloca, 0));
}

struct rh_local *rh_local_at(struct rh_locals *locals, LLVMValueRef pointer)
{
    pointer = rh_root_of(pointer);
    if (LLVMIsAPHINode(pointer) || LLVMIsASelectInst(pointer) || LLVMIsAFreezeInst(pointer)) {
        if (!rh_map_get(&locals->bases, pointer).pointer) {
            LLVMValueRef base = rh_base_of(&locals->unit->arena, pointer);
            rh_map_at(&locals->bases, pointer)->pointer = base ? base : pointer;
        }
        pointer = rh_map_get(&locals->bases, pointer).pointer;
    }
    return rh_map_get(&locals->by_alloca, pointer).pointer;
}

struct rh_routine_facts *rh_routine_of(const struct rh_locals *locals, LLVMValueRef function)
{
    return function ? rh_map_get(&locals->by_function, function).pointer : NULL;
}

LLVMValueRef rh_add_local(struct rh_unit *unit, LLVMValueRef function, LLVMTypeRef type, unsigned alignment)
{
    LLVMBuilderRef builder = LLVMCreateBuilderInContext(unit->context);
    LLVMPositionBuilderBefore(builder, LLVMGetFirstInstruction(LLVMGetEntryBasicBlock(function)));
    LLVMValueRef alloca = LLVMBuildAlloca(builder, type, "");
    LLVMSetAlignment(alloca, alignment);
    LLVMDisposeBuilder(builder);
    return alloca;
}

static void judge_uses(struct rh_locals *locals, struct rh_local *local)
{
    struct rh_derived derived = rh_derived_from(&locals->unit->arena, local->alloca, RH_BY_CHOICES_TOO);
    local->is_exposed = derived.is_mixed;
    for (size_t i = 0; i < derived.use_count; i++) {
        LLVMValueRef user = LLVMGetUser(derived.uses[i]), callee = rh_callee(user);
        bool is_address = rh_is_address_use(derived.uses[i]) ||
                          (!LLVMIsAStoreInst(user) && rh_accessed_pointer(user) && !rh_operand_number(derived.uses[i]));
        if (is_address || LLVMIsAMemIntrinsic(user) || LLVMIsAICmpInst(user) || rh_is_lifetime_mark(user))
            continue;
        if (callee && LLVMIsDeclaration(callee))
            local->is_untracked |= !rh_is_pure(callee);
        else
            local->is_exposed = true;
    }
}

static void add_local(struct rh_locals *locals, struct rh_routine_facts *routine, LLVMValueRef alloca)
{
    struct rh_arena *arena = &locals->unit->arena;
    struct rh_local *local = RH_NEW(arena, struct rh_local, 1);
    *local = (struct rh_local){.alloca = alloca, .size = rh_size_of_local(alloca)};
    judge_uses(locals, local);
    if (!local->size || local->size > MOST_TRACKED ||
        LLVMGetInstructionParent(alloca) != LLVMGetEntryBasicBlock(routine->function)) {
        locals->has_unframed |= local->is_exposed;
        local->is_exposed = false;
        local->is_untracked = true;
    }
    rh_map_at(&locals->by_alloca, alloca)->pointer = local;
    RH_PUSH(arena, routine->locals, routine->local_count, local);
}

static void add_routine(struct rh_locals *locals, LLVMValueRef function)
{
    struct rh_arena *arena = &locals->unit->arena;
    struct rh_routine_facts *routine = RH_NEW(arena, struct rh_routine_facts, 1);
    routine->function = function;
    routine->is_widened = rh_is_widened(function);
    routine->parameters = LLVMCountParams(function) / (routine->is_widened ? 3 : 1);
    rh_cfg_init(&routine->cfg, arena, function);
    rh_map_at(&locals->by_function, function)->pointer = routine;
    RH_PUSH(arena, locals->routines, locals->routine_count, routine);
    locals->has_unframed |= LLVMIsFunctionVarArg(LLVMGlobalGetValueType(function));
    RH_EACH_BLOCK (block, function)
        RH_EACH_INSTRUCTION (instruction, block)
            if (LLVMIsAAllocaInst(instruction))
                add_local(locals, routine, instruction);
}

void rh_locals_init(struct rh_locals *locals, struct rh_checks *checks)
{
    struct rh_unit *unit = checks->unit;
    struct rh_map empty = {.arena = &unit->arena};
    *locals = (struct rh_locals){.checks = checks, .unit = unit, .layout = LLVMGetModuleDataLayout(unit->module)};
    locals->by_function = locals->by_alloca = locals->bases = locals->pointees = locals->taints = empty;
    locals->twins = locals->bounds = locals->joined = empty;
    locals->needs = locals->choices = locals->joining = locals->around = locals->effects = locals->sources = empty;
    RH_EACH_FUNCTION (function, unit->module)
        if (!LLVMIsDeclaration(function))
            add_routine(locals, function);
}
