/* Makes an access through a pointer that was chosen among local variables into one access to each of them, and selects.
 * Each then has a known base, so it is checked in line, and the variables can still leave memory. */
#include "compiler/analysis/effects.h"
#include "compiler/analysis/origins.h"
#include "compiler/analysis/pointers.h"
#include "compiler/instrument/locals.h"

enum { MOST_VARIABLES = 4 };

/* The number of the variable that a pointer is into, and how far. */
struct position {
    LLVMValueRef parts[2];
};

enum { WHICH, OFFSET };

struct splitter {
    struct rh_unit *unit;
    LLVMTargetDataRef layout;
    LLVMTypeRef types[2];
    struct rh_map positions;
    int64_t variable_count;
};

static bool is_choice(LLVMValueRef value)
{
    return LLVMIsAPHINode(value) || LLVMIsASelectInst(value);
}

static struct position position_of(struct splitter *s, LLVMValueRef pointer);

/* A loop may lead back to it, so its parts are made before their operands. */
static void choose_position(struct splitter *s, LLVMValueRef choice, struct position *position)
{
    LLVMBuilderRef builder = s->unit->builder;
    bool is_phi = LLVMIsAPHINode(choice);
    rh_position_before(builder, choice);
    for (int part = 0; part < 2; part++) {
        LLVMValueRef blank = is_phi ? NULL : LLVMBuildFreeze(builder, LLVMConstNull(s->types[part]), "");
        position->parts[part] = is_phi ? LLVMBuildPhi(builder, s->types[part], "")
                                       : LLVMBuildSelect(builder, LLVMGetOperand(choice, 0), blank, blank, "");
    }
    for (int i = !is_phi; i < LLVMGetNumOperands(choice); i++) {
        struct position chosen = position_of(s, LLVMGetOperand(choice, i));
        LLVMBasicBlockRef from = is_phi ? LLVMGetIncomingBlock(choice, i) : NULL;
        for (int part = 0; part < 2; part++)
            if (is_phi)
                LLVMAddIncoming(position->parts[part], &chosen.parts[part], &from, 1);
            else
                LLVMSetOperand(position->parts[part], i, chosen.parts[part]);
    }
}

static struct position position_of(struct splitter *s, LLVMValueRef pointer)
{
    struct position *position = rh_map_get(&s->positions, pointer).pointer;
    if (position)
        return *position;
    struct position own = {{LLVMConstNull(s->types[WHICH]), LLVMConstNull(s->types[OFFSET])}};
    if (LLVMIsAAllocaInst(pointer))
        own.parts[WHICH] = rh_integer(s->types[WHICH], ++s->variable_count);
    else if (LLVMIsAInstruction(pointer) && !is_choice(pointer))
        own = position_of(s, LLVMGetOperand(pointer, 0));
    if (LLVMIsAGetElementPtrInst(pointer)) {
        rh_position_before(s->unit->builder, pointer);
        own.parts[OFFSET] = rh_add_gep_offset(s->unit, own.parts[OFFSET], pointer);
    }
    position = rh_map_at(&s->positions, pointer)->pointer = RH_NEW(&s->unit->arena, struct position, 1);
    *position = own;
    if (is_choice(pointer))
        choose_position(s, pointer, position);
    return *position;
}

struct search {
    LLVMTargetDataRef layout;
    LLVMValueRef variable;
    struct rh_map sums; /* with which each choice, and the variable, was come to; times two, plus one */
};

/* Whether all the ways from a pointer back to the variable add up to one constant. */
static bool has_one_offset(struct search *search, LLVMValueRef pointer, uint64_t sum)
{
    int64_t offset;
    LLVMValueRef root = rh_constant_root(search->layout, pointer, &offset);
    uint64_t earlier = rh_map_get(&search->sums, root).number;
    sum += (uint64_t)offset;
    if (root != search->variable && !is_choice(root))
        return rh_root_of(root) != search->variable && (LLVMIsAAllocaInst(rh_root_of(root)) || LLVMIsUndef(root));
    if (earlier)
        return earlier == 2 * sum + 1;
    rh_map_at(&search->sums, root)->number = 2 * sum + 1;
    for (int i = !LLVMIsAPHINode(root); is_choice(root) && i < LLVMGetNumOperands(root); i++)
        if (!has_one_offset(search, LLVMGetOperand(root, i), sum))
            return false;
    return true;
}

/* Where the variable is not the one chosen, this is some place inside it. */
static LLVMValueRef address_in(struct splitter *s, LLVMValueRef access, LLVMValueRef variable, LLVMValueRef is_chosen,
                               LLVMValueRef offset)
{
    struct search search = {s->layout, variable, {.arena = &s->unit->arena}};
    bool is_fixed = has_one_offset(&search, rh_accessed_pointer(access), 0);
    uint64_t fixed = rh_map_get(&search.sums, variable).number / 2;
    is_fixed &= fixed <= rh_size_of_local(variable) - LLVMStoreSizeOfType(s->layout, rh_accessed_type(access)) &&
                fixed % LLVMGetAlignment(access) == 0;
    offset = is_fixed ? rh_integer(s->types[OFFSET], (int64_t)fixed)
                      : LLVMBuildSelect(s->unit->builder, is_chosen, offset, LLVMConstNull(s->types[OFFSET]), "");
    return LLVMBuildGEP2(s->unit->builder, LLVMInt8TypeInContext(s->unit->context), variable, &offset, 1, "");
}

/* There are none unless the pointer is chosen among a few variables, all with room for the access at their start. */
static struct rh_origins variables_of(struct splitter *s, LLVMValueRef pointer, uint64_t size, unsigned alignment)
{
    struct rh_origins origins = {.count = 0};
    if (is_choice(rh_root_of(pointer)))
        origins = rh_origins_of(&s->unit->arena, pointer);
    bool fits = origins.count > 1 && origins.count <= MOST_VARIABLES && !origins.may_be_null;
    for (unsigned i = 0; fits && i < origins.count; i++) {
        LLVMValueRef variable = origins.items[i];
        fits = LLVMIsAAllocaInst(variable) && rh_size_of_local(variable) >= size &&
               LLVMGetAlignment(variable) >= alignment &&
               LLVMGetInstructionParent(variable) == LLVMGetEntryBasicBlock(rh_function_of(variable));
    }
    origins.count = fits ? origins.count : 0;
    return origins;
}

static bool split(struct splitter *s, LLVMValueRef access)
{
    LLVMBuilderRef builder = s->unit->builder;
    LLVMValueRef pointer = rh_accessed_pointer(access), result = NULL;
    LLVMTypeRef type = rh_accessed_type(access);
    struct rh_origins variables =
        variables_of(s, pointer, LLVMStoreSizeOfType(s->layout, type), LLVMGetAlignment(access));
    if (!variables.count)
        return false;
    struct position position = position_of(s, pointer);
    rh_position_before(builder, access);
    for (unsigned i = 0; i < variables.count; i++) {
        LLVMValueRef which = position_of(s, variables.items[i]).parts[WHICH];
        LLVMValueRef is_chosen = LLVMBuildICmp(builder, LLVMIntEQ, position.parts[WHICH], which, "");
        LLVMValueRef address = address_in(s, access, variables.items[i], is_chosen, position.parts[OFFSET]);
        LLVMValueRef value = LLVMBuildLoad2(builder, type, address, "");
        LLVMSetAlignment(value, LLVMGetAlignment(access));
        if (LLVMIsALoadInst(access)) {
            result = result ? LLVMBuildSelect(builder, is_chosen, value, result, "") : value;
            continue;
        }
        rh_excuse_access(value);
        value = LLVMBuildSelect(builder, is_chosen, LLVMGetOperand(access, 0), value, "");
        LLVMSetAlignment(LLVMBuildStore(builder, value, address), LLVMGetAlignment(access));
    }
    rh_replace(access, result);
    return true;
}

static void spell_if_chosen(struct splitter *s, LLVMValueRef copy)
{
    for (unsigned side = 0; side < 2; side++) {
        struct rh_origins variables = variables_of(s, LLVMGetOperand(copy, side), 1, 1);
        if (variables.count) {
            rh_spell_copy(s->unit, copy, LLVMGetAllocatedType(variables.items[0]));
            return;
        }
    }
}

bool rh_split_chosen_accesses(struct rh_unit *unit)
{
    struct splitter s = {unit,
                         LLVMGetModuleDataLayout(unit->module),
                         {LLVMInt32TypeInContext(unit->context), LLVMInt64TypeInContext(unit->context)},
                         {.arena = &unit->arena},
                         0};
    LLVMValueRef *accesses = NULL;
    size_t count = 0;
    bool changed = false;
    RH_EACH_FUNCTION (function, unit->module)
        if (rh_name_starts(function, "llvm.memcpy.") || rh_name_starts(function, "llvm.memmove."))
            RH_EACH_USE (use, function)
                spell_if_chosen(&s, LLVMGetUser(use));
    RH_EACH_FUNCTION (function, unit->module)
        RH_EACH_BLOCK (block, function)
            RH_EACH_INSTRUCTION (instruction, block)
                if (rh_is_plain_access(instruction))
                    RH_PUSH(&unit->arena, accesses, count, instruction);
    for (size_t i = 0; i < count; i++)
        changed |= split(&s, accesses[i]);
    return changed;
}
