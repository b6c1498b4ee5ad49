/* Notes in the code as clang wrote it what SROA and inlining would lose.
 *
 * Where a local variable's life begins or ends, it is filled with the result of a call, a mark. SROA then works out
 * which values come from that. Each store says what the source stores. And each array is held in memory by a call until
 * its constant indices are known, since SROA drops an access that is out of bounds. */
#include <llvm-c/DebugInfo.h>

#include "compiler/analysis/effects.h"
#include "compiler/analysis/origins.h"
#include "compiler/analysis/pointers.h"
#include "compiler/instrument/locals.h"
#include "compiler/ir/compound.h"
#include "compiler/pass/pass.h"

static const char mark_name[] = "rh.unwritten", hold_name[] = "rh.hold", variable_kind[] = "rh.variable";
static const char result_kind[] = "rh.result", value_kind[] = "rh.value", byte_kind[] = "rh.byte";

enum { MARK_SIZE, MARK_IS_END }; /* its operands */
enum { MOST_PADDINGS = 16 };     /* that are cleared in one variable */

struct variable {
    LLVMValueRef alloca, name, start; /* `start` is where a life began that has had no use yet */
    LLVMMetadataRef place;
    bool has_lifetime, is_passed_on;
};

struct marker {
    struct rh_unit *unit;
    LLVMTargetDataRef layout;
    struct rh_map by_alloca;
    struct variable **variables;
    size_t count;
};

bool rh_is_unwritten_mark(LLVMValueRef value)
{
    return rh_callee(value) && !strcmp(rh_name(rh_callee(value)), mark_name);
}

bool rh_marks_end(LLVMValueRef mark)
{
    return !LLVMIsNull(LLVMGetOperand(mark, MARK_IS_END));
}

LLVMValueRef rh_variable_of_mark(LLVMValueRef mark)
{
    return rh_metadata(mark, variable_kind);
}

struct rh_check_site rh_site_of_mark(struct rh_checks *checks, LLVMValueRef mark)
{
    enum { NAME_OPERAND = 1 };
    LLVMValueRef variable = rh_variable_of_mark(mark), name = variable ? LLVMGetOperand(variable, NAME_OPERAND) : NULL;
    unsigned length = 0;
    const char *text = name ? LLVMGetMDString(name, &length) : NULL;
    return (struct rh_check_site){.base = RH_BASE_PRIVATE,
                                  .need = rh_marks_end(mark) ? RH_ROLE_END : RH_ROLE_BEGINNING,
                                  .variable = length ? rh_add_check_text(checks, text, length) : 0,
                                  .extent = LLVMConstIntGetZExtValue(LLVMGetOperand(mark, MARK_SIZE))};
}

/* Whether arithmetic made the value, and not only the moves and masks that take a struct apart. */
static bool is_worked_out(LLVMValueRef value, unsigned depth)
{
    switch (depth ? LLVMGetInstructionOpcode(value) : 0) {
    case LLVMAdd:
    case LLVMSub:
    case LLVMMul:
    case LLVMUDiv:
    case LLVMSDiv:
    case LLVMFPToSI:
    case LLVMFPToUI:
        return true;
    case LLVMCall:
        return rh_callee(value) && (rh_name_starts(rh_callee(value), "llvm.fpto") || rh_extremum(value));
    case LLVMTrunc:
    case LLVMFreeze:
    case LLVMLShr:
    case LLVMAShr:
        return is_worked_out(LLVMGetOperand(value, 0), depth - 1);
    case LLVMSelect:
    case LLVMPHI:
        for (int i = !!LLVMIsASelectInst(value); i < LLVMGetNumOperands(value); i++)
            if (is_worked_out(LLVMGetOperand(value, i), depth - 1))
                return true;
        return false;
    default:
        return false;
    }
}

/* A byte from a variable or a call may be a struct's padding on its way, which shows only once those are gone. */
enum rh_check_role rh_role_of_store(LLVMValueRef store)
{
    enum { DEPTH = 6 };
    if (rh_metadata(store, byte_kind))
        return is_worked_out(LLVMGetOperand(store, 0), DEPTH) ? RH_ROLE_VALUE : RH_ROLE_PIECE;
    return rh_metadata(store, result_kind)  ? RH_ROLE_RESULT
           : rh_metadata(store, value_kind) ? RH_ROLE_VALUE
                                            : RH_ROLE_PIECE;
}

/* Setting a bit-field loads its neighbours from the same place, and keeps them. */
static bool keeps_neighbours(LLVMValueRef value, LLVMValueRef pointer)
{
    value = LLVMGetInstructionOpcode(value) == LLVMOr ? LLVMGetOperand(value, 0) : value;
    if (LLVMGetInstructionOpcode(value) != LLVMAnd || !LLVMIsAConstant(LLVMGetOperand(value, 1)))
        return false;
    value = LLVMGetOperand(value, 0);
    return LLVMIsALoadInst(value) && LLVMGetOperand(value, 0) == pointer;
}

static void note_store(struct rh_unit *unit, LLVMValueRef store)
{
    LLVMValueRef value = LLVMGetOperand(store, 0), pointer = LLVMGetOperand(store, 1);
    if (LLVMIsAAllocaInst(rh_root_of(pointer)) || LLVMIsAExtractValueInst(value) || keeps_neighbours(value, pointer))
        return;
    LLVMOpcode opcode = LLVMGetInstructionOpcode(value);
    bool is_computed = LLVMIsABinaryOperator(value) || opcode == LLVMZExt || opcode == LLVMSExt || opcode == LLVMTrunc;
    const char *kind = is_computed ? result_kind : rh_integer_bits(value) == 8 ? byte_kind : value_kind;
    rh_set_metadata(store, kind, LLVMMDNodeInContext2(unit->context, NULL, 0));
}

struct paddings {
    uint64_t starts[MOST_PADDINGS], ends[MOST_PADDINGS];
    unsigned count;
};

/* Clang spells the padding of a packed struct or a union as an array of bytes. */
static bool is_padding(LLVMTargetDataRef layout, LLVMTypeRef type, unsigned index)
{
    LLVMTypeRef member = rh_member_type(type, index);
    if (!index || LLVMGetTypeKind(member) != LLVMArrayTypeKind ||
        LLVMGetElementType(member) != LLVMInt8TypeInContext(LLVMGetTypeContext(type)))
        return false;
    return LLVMIsPackedStruct(type) ||
           (index + 1 == rh_member_count(type) && rh_member_count(member) < LLVMABIAlignmentOfType(layout, type));
}

static void find_paddings(LLVMTargetDataRef layout, LLVMTypeRef type, uint64_t start, struct paddings *found)
{
    unsigned count = rh_member_count(type);
    for (unsigned i = 0; LLVMGetTypeKind(type) == LLVMArrayTypeKind && i < count; i++) {
        unsigned before = found->count;
        find_paddings(layout, LLVMGetElementType(type), start + i * LLVMABISizeOfType(layout, rh_member_type(type, 0)),
                      found);
        if (found->count == before)
            return;
    }
    for (unsigned i = 0; LLVMGetTypeKind(type) == LLVMStructTypeKind && i < count; i++) {
        uint64_t from = LLVMOffsetOfElement(layout, type, i);
        uint64_t to = i + 1 < count ? LLVMOffsetOfElement(layout, type, i + 1) : LLVMABISizeOfType(layout, type);
        if (!is_padding(layout, type, i)) {
            find_paddings(layout, rh_member_type(type, i), start + from, found);
            from += LLVMABISizeOfType(layout, rh_member_type(type, i));
        }
        if (from < to && found->count < MOST_PADDINGS) {
            found->starts[found->count] = start + from;
            found->ends[found->count++] = start + to;
        }
    }
}

/* Padding counts as written, since libraries copy structs word by word. */
static void fill(struct marker *marker, const struct variable *variable, LLVMValueRef before, bool is_end)
{
    struct rh_unit *unit = marker->unit;
    LLVMBuilderRef builder = unit->builder;
    LLVMTypeRef i8 = LLVMInt8TypeInContext(unit->context), i64 = LLVMInt64TypeInContext(unit->context);
    LLVMValueRef size = rh_integer(i64, (int64_t)rh_size_of_local(variable->alloca));
    rh_position_before(builder, before);
    if (variable->place)
        LLVMSetCurrentDebugLocation2(builder, variable->place);
    LLVMValueRef mark = rh_build_call(builder, mark_name, i8, RH_VALUES(size, rh_integer(i8, is_end)));
    if (variable->name)
        rh_set_metadata(mark, variable_kind, LLVMValueAsMetadata(variable->name));
    LLVMBuildMemSet(builder, variable->alloca, mark, size, LLVMGetAlignment(variable->alloca));
    struct paddings paddings = {.count = 0};
    if (!is_end)
        find_paddings(marker->layout, LLVMGetAllocatedType(variable->alloca), 0, &paddings);
    for (unsigned i = 0; i < paddings.count; i++) {
        LLVMValueRef offset = rh_integer(i64, (int64_t)paddings.starts[i]);
        LLVMBuildMemSet(builder, LLVMBuildGEP2(builder, i8, variable->alloca, &offset, 1, ""), LLVMConstNull(i8),
                        rh_integer(i64, (int64_t)(paddings.ends[i] - paddings.starts[i])), 1);
    }
}

bool rh_type_holds(LLVMTypeRef type, LLVMTypeKind kind)
{
    if (LLVMGetTypeKind(type) == kind)
        return true;
    unsigned count = LLVMGetTypeKind(type) == LLVMStructTypeKind ? rh_member_count(type) : rh_member_count(type) > 0;
    for (unsigned i = 0; i < count; i++)
        if (rh_type_holds(rh_member_type(type, i), kind))
            return true;
    return false;
}

/* A struct with pointers must come apart first, to show where they point. */
static void hold_if_array(struct rh_unit *unit, LLVMValueRef alloca, LLVMValueRef before)
{
    LLVMTypeRef type = LLVMGetAllocatedType(alloca);
    if (LLVMGetTypeKind(type) != LLVMArrayTypeKind &&
        (!rh_type_holds(type, LLVMArrayTypeKind) || rh_type_holds(type, LLVMPointerTypeKind)))
        return;
    rh_position_before(unit->builder, before);
    LLVMValueRef address = LLVMBuildPointerCast(unit->builder, alloca, LLVMPointerTypeInContext(unit->context, 0), "");
    rh_build_call(unit->builder, hold_name, LLVMVoidTypeInContext(unit->context), RH_VALUES(address));
}

static struct variable *variable_at(const struct marker *marker, LLVMValueRef pointer)
{
    return pointer ? rh_map_get(&marker->by_alloca, rh_root_of(pointer)).pointer : NULL;
}

static void add_variable(struct marker *marker, LLVMValueRef alloca)
{
    struct rh_arena *arena = &marker->unit->arena;
    struct variable *variable = rh_map_at(&marker->by_alloca, alloca)->pointer = RH_NEW(arena, struct variable, 1);
    struct rh_derived derived = rh_derived_from(arena, alloca, RH_BY_OFFSETS);
    variable->alloca = alloca;
    for (size_t i = 0; i < derived.use_count; i++) {
        LLVMValueRef user = LLVMGetUser(derived.uses[i]);
        variable->has_lifetime |= rh_is_lifetime_mark(user);
        variable->is_passed_on |=
            !rh_is_address_use(derived.uses[i]) && !rh_is_lifetime_mark(user) && !LLVMIsAMemIntrinsic(user);
    }
    RH_PUSH(arena, marker->variables, marker->count, variable);
}

static struct variable *declared_by(const struct marker *marker, LLVMDbgRecordRef record)
{
    bool declares = LLVMDbgRecordGetKind(record) == LLVMDbgRecordDeclare;
    return declares ? variable_at(marker, LLVMDbgVariableRecordGetValue(record, 0)) : NULL;
}

static void name_variables(struct marker *marker, LLVMValueRef instruction)
{
    RH_EACH (LLVMDbgRecordRef, record, LLVMGetFirstDbgRecord(instruction), LLVMGetNextDbgRecord) {
        struct variable *variable = declared_by(marker, record);
        if (variable && !variable->name) {
            variable->name = LLVMMetadataAsValue(marker->unit->context, LLVMDbgVariableRecordGetVariable(record));
            variable->place = LLVMDbgRecordGetDebugLoc(record);
        }
    }
}

/* Most variables are stored to at once, and need no mark. */
static void settle(struct marker *marker, struct variable *variable, LLVMValueRef user)
{
    if (!variable || !variable->start)
        return;
    bool is_filled = LLVMIsAStoreInst(user) && variable_at(marker, LLVMGetOperand(user, 1)) == variable &&
                     LLVMStoreSizeOfType(marker->layout, rh_accessed_type(user)) >= rh_size_of_local(variable->alloca);
    if (!is_filled)
        fill(marker, variable, variable->start, false);
    variable->start = NULL;
}

static void begin(struct marker *marker, struct variable *variable, LLVMValueRef start)
{
    settle(marker, variable, NULL);
    variable->start = start;
}

/* At -O0 a life has no start of its own, so the declaration stands in. That of a parameter comes after its store, but
 * like all in the first block it is passed only once. */
static void mark_instruction(struct marker *marker, LLVMValueRef instruction, bool is_first_block)
{
    RH_EACH (LLVMDbgRecordRef, record, is_first_block ? NULL : LLVMGetFirstDbgRecord(instruction),
             LLVMGetNextDbgRecord) {
        struct variable *variable = declared_by(marker, record);
        if (variable && !variable->has_lifetime && !LLVMIsAPHINode(instruction))
            variable->start = instruction;
    }
    if (rh_is_lifetime_mark(instruction)) {
        struct variable *variable = variable_at(marker, LLVMGetOperand(instruction, 0));
        if (variable && rh_name_starts(rh_callee(instruction), "llvm.lifetime.start"))
            begin(marker, variable, LLVMGetNextInstruction(instruction));
        else if (variable && variable->is_passed_on)
            fill(marker, variable, instruction, true);
    } else if (!LLVMIsAAddrSpaceCastInst(instruction) && !LLVMIsAGetElementPtrInst(instruction)) {
        for (int i = 0; i < LLVMGetNumOperands(instruction); i++)
            settle(marker, variable_at(marker, LLVMGetOperand(instruction, i)), instruction);
    }
    bool returns = LLVMIsAReturnInst(instruction) && rh_function_of(instruction) != marker->unit->kernel;
    for (size_t i = 0; returns && i < marker->count; i++)
        if (!marker->variables[i]->has_lifetime && marker->variables[i]->is_passed_on)
            fill(marker, marker->variables[i], instruction, true);
}

static void mark_lives(struct marker *marker, LLVMValueRef function, LLVMValueRef body)
{
    RH_EACH_BLOCK (block, function)
        RH_EACH_INSTRUCTION (instruction, block) {
            name_variables(marker, instruction);
            if (LLVMIsAStoreInst(instruction))
                note_store(marker->unit, instruction);
        }
    for (size_t i = 0; i < marker->count; i++)
        marker->variables[i]->start = marker->variables[i]->has_lifetime ? NULL : body;
    RH_EACH_BLOCK (block, function) {
        RH_EACH_INSTRUCTION (instruction, block)
            mark_instruction(marker, instruction, block == LLVMGetEntryBasicBlock(function));
        for (size_t i = 0; i < marker->count; i++)
            settle(marker, marker->variables[i], NULL);
    }
}

static void note_function(struct rh_unit *unit, LLVMValueRef function)
{
    struct marker marker = {unit, LLVMGetModuleDataLayout(unit->module), {.arena = &unit->arena}, NULL, 0};
    LLVMValueRef body = NULL;
    RH_EACH_INSTRUCTION (instruction, LLVMGetEntryBasicBlock(function)) {
        if (!LLVMIsAAllocaInst(instruction) || !rh_size_of_local(instruction)) {
            body = body ? body : instruction;
            continue;
        }
        add_variable(&marker, instruction);
        if (body) {
            LLVMPositionBuilderBefore(unit->builder, body);
            rh_move_to_builder(unit->builder, instruction);
        }
    }
    if (unit->request->target.checks & RH_CHECKS(UNINITIALIZED))
        mark_lives(&marker, function, body);
    for (size_t i = 0; unit->request->target.checks & RH_CHECKS(OUT_OF_BOUNDS) && i < marker.count; i++)
        hold_if_array(unit, marker.variables[i]->alloca, body);
}

void rh_check_note_declarations(struct rh_unit *unit, const char *from_library)
{
    if (unit->debugging || !(unit->request->target.checks & (RH_CHECKS(UNINITIALIZED) | RH_CHECKS(OUT_OF_BOUNDS))))
        return;
    RH_EACH_FUNCTION (function, unit->module)
        if (!LLVMIsDeclaration(function) && !rh_has_string_attribute(function, from_library))
            note_function(unit, function);
    if (LLVMGetNamedFunction(unit->module, mark_name))
        rh_mark_pure(LLVMGetNamedFunction(unit->module, mark_name));
}

/* Sets *is_plain to whether all that reaches the array is at a constant offset. */
static bool is_overrun(struct rh_unit *unit, LLVMValueRef alloca, bool *is_plain)
{
    LLVMTargetDataRef layout = LLVMGetModuleDataLayout(unit->module);
    struct rh_derived derived = rh_derived_from(&unit->arena, alloca, RH_BY_OFFSETS);
    uint64_t extent = rh_size_of_local(alloca);
    *is_plain = true;
    for (size_t i = 0; i < derived.use_count; i++) {
        LLVMValueRef user = LLVMGetUser(derived.uses[i]);
        uint64_t size = 0;
        if (rh_is_address_use(derived.uses[i]))
            size = LLVMStoreSizeOfType(layout, rh_accessed_type(user));
        else if (LLVMIsAMemIntrinsic(user))
            size = (uint64_t)rh_small_constant(LLVMGetOperand(user, 2));
        else if (rh_is_lifetime_mark(user) || (rh_callee(user) && !strcmp(rh_name(rh_callee(user)), hold_name)))
            continue;
        int64_t offset;
        if (!size || rh_constant_root(layout, LLVMGetUsedValue(derived.uses[i]), &offset) != alloca)
            *is_plain = false;
        else if (size > extent || (uint64_t)offset > extent - size)
            return true;
    }
    return false;
}

bool rh_release_arrays(struct rh_unit *unit, bool only_plain)
{
    LLVMValueRef hold = LLVMGetNamedFunction(unit->module, hold_name);
    bool released = false, is_plain;
    if (!hold)
        return false;
    RH_EACH_USE (use, hold) {
        LLVMValueRef call = LLVMGetUser(use), alloca = rh_root_of(LLVMGetOperand(call, 0));
        if (LLVMIsAAllocaInst(alloca) && !is_overrun(unit, alloca, &is_plain) && (is_plain || !only_plain)) {
            LLVMInstructionEraseFromParent(call);
            released = true;
        }
    }
    return released;
}

static void remove_calls(struct rh_unit *unit, const char *name)
{
    LLVMValueRef function = LLVMGetNamedFunction(unit->module, name);
    if (!function)
        return;
    RH_EACH_USE (use, function) {
        LLVMValueRef call = LLVMGetUser(use);
        rh_replace(call, LLVMGetFirstUse(call) ? LLVMConstNull(LLVMTypeOf(call)) : NULL);
    }
    LLVMDeleteFunction(function);
}

void rh_forget_holds(struct rh_unit *unit)
{
    remove_calls(unit, hold_name);
}

void rh_forget_marks(struct rh_unit *unit)
{
    remove_calls(unit, mark_name);
}
