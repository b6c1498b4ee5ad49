/* Finds which of the exposed locals and of the module's variables each value may point into, in any order of the code.
 * What a variable holds is kept as a whole. The exposed locals count as one, and so does all memory that is not local.
 */
#include "compiler/analysis/effects.h"
#include "compiler/analysis/pointers.h"
#include "compiler/instrument/locals.h"
#include "compiler/ir/compound.h"

struct search {
    struct rh_locals *locals;
    unsigned variable_count;
    uint64_t in_exposed, in_common, in_variables; /* what those two hold, and what the module's variables start with */
    uint64_t holders;                             /* the variables that have pointers */
    bool changed;
};

static bool is_offset(LLVMValueRef value)
{
    return rh_opcode_of(value) == LLVMGetElementPtr || rh_opcode_of(value) == LLVMAddrSpaceCast ||
           rh_opcode_of(value) == LLVMPtrToInt;
}

uint64_t rh_pointees_of(const struct rh_locals *locals, LLVMValueRef value)
{
    while (LLVMIsAConstantExpr(value) && is_offset(value))
        value = LLVMGetOperand(value, 0);
    return rh_map_get(&locals->pointees, value).number;
}

static void add(struct search *search, uint64_t *set, uint64_t more)
{
    search->changed |= (more & ~*set) != 0;
    *set |= more;
}

static void add_to_value(struct search *search, LLVMValueRef value, uint64_t more)
{
    if (more)
        add(search, &rh_map_at(&search->locals->pointees, value)->number, more);
}

/* SROA may have made an integer of a pointer, but not a float. */
static bool may_be_pointer(LLVMTypeRef type)
{
    LLVMTypeKind kind = LLVMGetTypeKind(type);
    return kind == LLVMPointerTypeKind || rh_is_compound(type) ||
           (kind == LLVMIntegerTypeKind && LLVMGetIntTypeWidth(type) >= 64);
}

static uint64_t held_at(struct search *search, LLVMValueRef pointer)
{
    const struct rh_local *local = rh_local_at(search->locals, pointer);
    if (local)
        return local->is_exposed ? search->in_exposed : local->pointees;
    LLVMValueRef root = rh_root_of(pointer);
    if (LLVMIsAArgument(root) && LLVMGetPointerAddressSpace(LLVMTypeOf(root)) == RH_SPACE_CONSTANT)
        return 0;
    uint64_t places = rh_pointees_of(search->locals, pointer);
    return search->in_common | (places & RH_POINTS_TO_LOCAL ? search->in_exposed : 0) |
           (places & search->holders ? search->in_variables : 0);
}

/* Unless it `is_pointer`, what goes to common memory is a struct's other members far more often than not. */
static void put_at(struct search *search, LLVMValueRef pointer, uint64_t pointees, bool is_pointer)
{
    struct rh_local *local = rh_local_at(search->locals, pointer);
    if (local ? local->is_exposed : rh_pointees_of(search->locals, pointer) & RH_POINTS_TO_LOCAL)
        add(search, &search->in_exposed, pointees);
    else if (local)
        add(search, &local->pointees, pointees);
    else if (is_pointer)
        add(search, &search->in_common, pointees);
}

static void visit_call(struct search *search, LLVMValueRef call)
{
    struct rh_routine_facts *callee = rh_routine_of(search->locals, rh_callee(call));
    if (LLVMIsAMemIntrinsic(call) && !LLVMIsAMemSetInst(call))
        put_at(search, LLVMGetOperand(call, 0), held_at(search, LLVMGetOperand(call, 1)), false);
    for (unsigned i = 0; callee && i < callee->parameters; i++)
        add_to_value(search, LLVMGetParam(callee->function, i),
                     rh_pointees_of(search->locals, LLVMGetOperand(call, i)));
    if (callee)
        add_to_value(search, call, callee->pointees);
    else if (LLVMGetTypeKind(LLVMTypeOf(call)) == LLVMPointerTypeKind && LLVMGetNumArgOperands(call))
        add_to_value(search, call, rh_pointees_of(search->locals, LLVMGetOperand(call, 0)));
}

static void ignore_index(void *context, LLVMValueRef index, int64_t scale)
{
    (void)context, (void)index, (void)scale;
}

/* Code that counts from one keeps `a - 1`, which may well point into another variable. */
static void note_shift(struct rh_locals *locals, LLVMValueRef value)
{
    for (; is_offset(value); value = LLVMGetOperand(value, 0)) {
        if (rh_opcode_of(value) == LLVMGetElementPtr && rh_walk_gep(locals->layout, value, ignore_index, NULL) < 0)
            locals->shifted |= rh_pointees_of(locals, value);
    }
}

static void visit(struct search *search, struct rh_routine_facts *routine, LLVMValueRef instruction)
{
    struct rh_locals *locals = search->locals;
    LLVMValueRef first = LLVMGetNumOperands(instruction) ? LLVMGetOperand(instruction, 0) : NULL;
    LLVMOpcode opcode = LLVMGetInstructionOpcode(instruction);
    if (opcode == LLVMCall) {
        visit_call(search, instruction);
        for (unsigned i = 0; i < LLVMGetNumArgOperands(instruction); i++)
            note_shift(locals, LLVMGetOperand(instruction, i));
    } else if (opcode == LLVMStore && may_be_pointer(LLVMTypeOf(first))) {
        put_at(search, LLVMGetOperand(instruction, 1), rh_pointees_of(locals, first),
               !rh_integer_bits(first) || rh_opcode_of(first) == LLVMPtrToInt);
        note_shift(locals, first);
    } else if (opcode == LLVMRet && first) {
        add(search, &routine->pointees, rh_pointees_of(locals, first));
    } else if (opcode == LLVMAlloca || !may_be_pointer(LLVMTypeOf(instruction))) {
        return;
    } else if (rh_accessed_pointer(instruction)) {
        add_to_value(search, instruction, held_at(search, first));
    } else if (opcode == LLVMGetElementPtr || opcode == LLVMAddrSpaceCast) {
        add_to_value(search, instruction, rh_pointees_of(locals, first));
    } else if (opcode != LLVMSub || !rh_pointees_of(locals, LLVMGetOperand(instruction, 1))) {
        for (int i = 0; i < LLVMGetNumOperands(instruction); i++) {
            add_to_value(search, instruction, rh_pointees_of(locals, LLVMGetOperand(instruction, i)));
            note_shift(locals, LLVMGetOperand(instruction, i));
        }
    }
}

/* Only a small constant keeps its contents in the code. */
static void note_contents(struct search *search, LLVMValueRef contents)
{
    search->in_variables |= contents ? rh_pointees_of(search->locals, contents) : RH_POINTS_TO_UNSEEN;
    if (contents)
        note_shift(search->locals, contents);
    for (int i = 0;
         (LLVMIsAConstantArray(contents) || LLVMIsAConstantStruct(contents)) && i < LLVMGetNumOperands(contents); i++)
        note_contents(search, LLVMGetOperand(contents, i));
}

void rh_find_pointees(struct rh_locals *locals)
{
    struct search search = {.locals = locals};
    RH_EACH_GLOBAL (variable, locals->unit->module) {
        LLVMTypeRef type = LLVMGlobalGetValueType(variable);
        if (rh_name_starts(variable, RH_DATA_PREFIX) && search.variable_count < RH_MOST_POINTEES &&
            LLVMTypeIsSized(type) && LLVMABISizeOfType(locals->layout, type)) {
            locals->variables[search.variable_count] = variable;
            add_to_value(&search, variable, UINT64_C(1) << search.variable_count++);
        }
    }
    for (unsigned i = 0; i < search.variable_count; i++)
        if (rh_type_holds(LLVMGlobalGetValueType(locals->variables[i]), LLVMPointerTypeKind)) {
            search.holders |= UINT64_C(1) << i;
            note_contents(&search, LLVMGetInitializer(locals->variables[i]));
        }
    for (size_t i = 0; i < locals->routine_count; i++)
        for (size_t j = 0; j < locals->routines[i]->local_count; j++)
            if (locals->routines[i]->locals[j]->is_exposed)
                add_to_value(&search, locals->routines[i]->locals[j]->alloca, RH_POINTS_TO_LOCAL);
    while (search.changed) {
        search.changed = false;
        for (size_t i = 0; i < locals->routine_count; i++)
            RH_EACH_OF (block, locals->routines[i]->cfg.blocks)
                RH_EACH_INSTRUCTION (instruction, block->ref)
                    visit(&search, locals->routines[i], instruction);
    }
}
