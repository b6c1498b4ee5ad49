/* The table that tells the run-time side what each site is and where it stands in the source. */
#include <llvm-c/DebugInfo.h>

#include "compiler/instrument/locations.h"
#include "compiler/instrument/steps.h"

/* Keeps an overrun of a shared variable out of the next, where a pointer of unknown origin would hide it. */
enum { LEAST_GAP = 256 };

uint32_t rh_add_check_text(struct rh_checks *checks, const char *text, size_t length)
{
    uint32_t start = checks->table.text_size;
    for (size_t i = 0; i <= length; i++)
        RH_PUSH(&checks->unit->arena, checks->text, checks->table.text_size, i < length ? text[i] : '\0');
    return start;
}

static void name_local(struct rh_checks *checks, LLVMDbgRecordRef record)
{
    enum { NAME_OPERAND = 1 };
    LLVMValueRef address =
        LLVMDbgRecordGetKind(record) == LLVMDbgRecordDeclare ? LLVMDbgVariableRecordGetValue(record, 0) : NULL;
    if (!LLVMIsAAllocaInst(address))
        return;
    LLVMValueRef variable = LLVMMetadataAsValue(checks->unit->context, LLVMDbgVariableRecordGetVariable(record));
    LLVMValueRef name = LLVMGetOperand(variable, NAME_OPERAND);
    unsigned length = 0;
    const char *text = name ? LLVMGetMDString(name, &length) : NULL;
    uint32_t offset = rh_add_check_text(checks, text, length);
    rh_map_at(&checks->local_names, address)->number = offset;
}

void rh_checks_init(struct rh_checks *checks, struct rh_unit *unit)
{
    *checks = (struct rh_checks){.unit = unit,
                                 .kinds = unit->request->target.checks,
                                 .i32 = LLVMInt32TypeInContext(unit->context),
                                 .i64 = LLVMInt64TypeInContext(unit->context),
                                 .pointer = LLVMPointerTypeInContext(unit->context, 0),
                                 .nothing = LLVMVoidTypeInContext(unit->context)};
    checks->files = checks->lines = checks->local_names = (struct rh_map){.arena = &unit->arena};
    rh_add_check_text(checks, "", 0);
    rh_add_title(checks);
    RH_EACH_GLOBAL (variable, unit->module)
        if (LLVMGetPointerAddressSpace(LLVMTypeOf(variable)) == RH_SPACE_SHARED) {
            struct rh_check_variable entry = {
                .name = rh_add_check_text(checks, rh_name(variable), strlen(rh_name(variable))),
                .is_dynamic = LLVMIsDeclaration(variable)};
            RH_PUSH(&unit->arena, checks->variables, checks->table.variable_count, entry);
        }
    RH_EACH_FUNCTION (function, unit->module)
        RH_EACH_BLOCK (block, function)
            RH_EACH_INSTRUCTION (instruction, block)
                RH_EACH (LLVMDbgRecordRef, record, LLVMGetFirstDbgRecord(instruction), LLVMGetNextDbgRecord)
                    name_local(checks, record);
}

/* By name, since passes may delete a variable between its instrumentation and its placing. */
uint32_t rh_shared_variable_number(const struct rh_checks *checks, LLVMValueRef variable)
{
    uint32_t number = 0;
    while (strcmp(checks->text + checks->variables[number].name, rh_name(variable)) != 0)
        number++;
    return number;
}

uint64_t rh_check_place_shared(struct rh_unit *unit, LLVMValueRef variable, uint64_t offset, uint64_t size)
{
    if (!unit->checks)
        return 0;
    struct rh_check_variable *entry = &unit->checks->variables[rh_shared_variable_number(unit->checks, variable)];
    entry->offset = offset;
    entry->size = size;
    return RH_MAX(size, LEAST_GAP);
}

LLVMValueRef rh_add_site(struct rh_checks *checks, LLVMValueRef instruction, struct rh_check_site site)
{
    site.location = rh_locate(checks, instruction);
    checks->table.actions |= 1u << site.action;
    RH_PUSH(&checks->unit->arena, checks->sites, checks->table.site_count, site);
    return rh_integer(checks->i32, checks->table.site_count - 1);
}

const struct rh_check_site *rh_check_site(const struct rh_unit *unit, uint32_t number)
{
    return &unit->checks->sites[number];
}

void rh_check_add_table(struct rh_unit *unit)
{
    const struct rh_checks *checks = unit->checks;
    if (!checks)
        return;
    const struct {
        const void *bytes;
        size_t size;
    } parts[] = {{&checks->table, sizeof checks->table},
                 {checks->sites, checks->table.site_count * sizeof *checks->sites},
                 {checks->locations, checks->table.location_count * sizeof *checks->locations},
                 {checks->variables, checks->table.variable_count * sizeof *checks->variables},
                 {checks->text, checks->table.text_size}};
    LLVMValueRef members[RH_COUNT(parts)];
    for (size_t i = 0; i < RH_COUNT(parts); i++)
        members[i] = LLVMConstStringInContext2(unit->context, parts[i].bytes, parts[i].size, true);
    LLVMValueRef contents = LLVMConstStructInContext(unit->context, members, RH_COUNT(members), true);
    LLVMValueRef variable = LLVMAddGlobal(unit->module, LLVMTypeOf(contents), RH_CHECK_TABLE);
    LLVMSetInitializer(variable, contents);
    LLVMSetGlobalConstant(variable, true);
    LLVMSetAlignment(variable, _Alignof(struct rh_check_site));
}
