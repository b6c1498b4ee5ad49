/* The locations form a tree: each is a line of a function, under the call that it was inlined into. */
#include "compiler/instrument/locations.h"

#include <llvm-c/DebugInfo.h>
#include <stdlib.h>

#include "compiler/instrument/steps.h"
#include "util/hash.h"
#include "util/short_name.h"
#include "util/words.h"

/* Of a scope's metadata. */
enum { PARENT_OPERAND = 1, NAME_OPERAND = 2, SYMBOL_OPERAND = 3 };
/* A race's cell has room for this many. */
enum { SMALL_NUMBERS = 4095 };
/* Calls that were not inlined, and are followed outwards. */
enum { MOST_CALLS = 8 };

static const char hip_mark[] = "rh.hip_library";

/* With -gline-tables-only a function's metadata lacks its symbol, and so its namespace. */
void rh_check_note_functions(struct rh_unit *unit, bool (*is_from_hip_library)(LLVMValueRef function))
{
    if (!(unit->request->target.checks & RH_CHECKS_ALL))
        return;
    RH_EACH_FUNCTION (function, unit->module) {
        const char *name = rh_name(function);
        if (LLVMGetSubprogram(function))
            LLVMReplaceMDNodeOperandWith(LLVMMetadataAsValue(unit->context, LLVMGetSubprogram(function)),
                                         SYMBOL_OPERAND, LLVMMDStringInContext2(unit->context, name, strlen(name)));
        if (!unit->is_cuda || !is_from_hip_library(function))
            continue;
        RH_EACH_BLOCK (block, function)
            RH_EACH_INSTRUCTION (instruction, block)
                rh_set_metadata(instruction, hip_mark, LLVMMDNodeInContext2(unit->context, NULL, 0));
    }
}

static LLVMValueRef operand_of(const struct rh_checks *checks, LLVMMetadataRef node, unsigned number)
{
    return LLVMGetOperand(LLVMMetadataAsValue(checks->unit->context, node), number);
}

/* LLVM keeps one copy of each string, so its address will do as a key. */
static uint32_t add_string(struct rh_checks *checks, const char *text, unsigned length)
{
    if (length && !rh_map_get(&checks->files, text).number)
        rh_map_at(&checks->files, text)->number = rh_add_check_text(checks, text, length);
    return length ? rh_map_get(&checks->files, text).number : 0;
}

static uint32_t add_operand(struct rh_checks *checks, LLVMMetadataRef node, unsigned number)
{
    unsigned length = 0;
    const char *text =
        operand_of(checks, node, number) ? LLVMGetMDString(operand_of(checks, node, number), &length) : "";
    return add_string(checks, text, length);
}

/* Its name without template arguments, which the symbol has. */
static uint32_t add_bare_name(struct rh_checks *checks, LLVMMetadataRef function)
{
    unsigned length = 0, bare = 0;
    LLVMValueRef name = operand_of(checks, function, NAME_OPERAND);
    const char *text = name ? LLVMGetMDString(name, &length) : "";
    if (length > strlen("operator") && !memcmp(text, "operator", strlen("operator")))
        bare = strlen("operator") + 1;
    while (bare < length && text[bare] != '<')
        bare++;
    return add_string(checks, text, bare);
}

/* These return a location's number plus one, or 0 for none. */

static uint32_t append(struct rh_checks *checks, struct rh_check_location location)
{
    RH_PUSH(&checks->unit->arena, checks->locations, checks->table.location_count, location);
    return checks->table.location_count;
}

static uint32_t intern(struct rh_checks *checks, struct rh_check_location location)
{
    union rh_word *known = rh_map_at(&checks->lines, (void *)(uintptr_t)(rh_hash_64(&location, sizeof location) | 1));
    if (!known->number)
        known->number = append(checks, location);
    return known->number;
}

static bool has_scope(const char *symbol, const char *patterns)
{
    char *scope = rh_name_scope(symbol);
    bool has = scope && (patterns ? rh_word_matches(scope, patterns) : rh_name_is_librarys(scope));
    free(scope);
    return has;
}

static uint32_t add_line(struct rh_checks *checks, LLVMMetadataRef source, uint32_t caller)
{
    LLVMMetadataRef scope = LLVMDILocationGetScope(source), file = LLVMDIScopeGetFile(scope);
    if (!file || !LLVMDILocationGetLine(source))
        return caller;
    while (LLVMGetMetadataKind(scope) != LLVMDISubprogramMetadataKind)
        scope = LLVMValueAsMetadata(operand_of(checks, scope, PARENT_OPERAND));
    unsigned folder_length = 0, name_length = 0;
    const char *folder = LLVMDIFileGetDirectory(file, &folder_length),
               *name = LLVMDIFileGetFilename(file, &name_length);
    struct rh_check_location location = {.line = LLVMDILocationGetLine(source), .caller = caller};
    location.folder = add_string(checks, folder, folder_length);
    location.file = add_string(checks, name, name_length);
    location.symbol = add_operand(checks, scope, SYMBOL_OPERAND);
    location.function = add_bare_name(checks, scope);
    location.is_hip = (caller && checks->locations[caller - 1].is_hip) ||
                      has_scope(checks->text + location.symbol, "rocprim::* hipcub::* cub::* thrust::*");
    return intern(checks, location);
}

static uint32_t add_stack(struct rh_checks *checks, LLVMMetadataRef source, uint32_t root)
{
    if (!source)
        return root;
    uint32_t known = rh_map_get(&checks->lines, source).number;
    if (!known) {
        known = add_line(checks, source, add_stack(checks, LLVMDILocationGetInlinedAt(source), root));
        rh_map_at(&checks->lines, source)->number = known;
    }
    return known;
}

static LLVMValueRef function_of(LLVMValueRef instruction)
{
    return LLVMGetBasicBlockParent(LLVMGetInstructionParent(instruction));
}

/* NULL unless other functions have just one call of it. */
static LLVMValueRef only_call(LLVMValueRef function)
{
    LLVMValueRef call = NULL;
    RH_EACH_USE (use, function) {
        LLVMValueRef user = LLVMGetUser(use);
        if (rh_callee(user) != function || (call && function_of(user) != function))
            return NULL;
        call = function_of(user) == function ? call : user;
    }
    return call;
}

static uint32_t add_instruction(struct rh_checks *checks, LLVMValueRef instruction, int calls)
{
    LLVMValueRef call = calls ? only_call(function_of(instruction)) : NULL;
    return add_stack(checks, LLVMInstructionGetDebugLoc(instruction),
                     call ? add_instruction(checks, call, calls - 1) : 0);
}

uint32_t rh_locate(struct rh_checks *checks, LLVMValueRef instruction)
{
    uint32_t found = add_instruction(checks, instruction, MOST_CALLS);
    return (found ? found
                  : append(checks, (struct rh_check_location){.is_hip = !!rh_metadata(instruction, hip_mark)})) -
           1;
}

/* Numbering */

static bool is_librarys(const struct rh_checks *checks, const struct rh_check_location *location)
{
    return rh_check_is_system_file(checks->text + location->file) || has_scope(checks->text + location->symbol, NULL);
}

/* The innermost line of the stack that seems to be the program's own, without its callers. */
static uint32_t line_alone(struct rh_checks *checks, uint32_t stack)
{
    const struct rh_check_location *own = &checks->locations[stack];
    while (own->caller && is_librarys(checks, own))
        own = &checks->locations[own->caller - 1];
    struct rh_check_location line = is_librarys(checks, own) ? checks->locations[stack] : *own;
    line.caller = 0;
    return line.line ? intern(checks, line) - 1 : stack;
}

static bool can_be_in_cell(const struct rh_check_site *site)
{
    return site->action <= RH_ACTION_UPDATE && site->base != RH_BASE_PRIVATE;
}

struct numbering {
    uint32_t *numbers; /* of each location, plus one */
    uint32_t count;
};

static void number(struct numbering *numbering, uint32_t location)
{
    if (!numbering->numbers[location])
        numbering->numbers[location] = ++numbering->count;
}

/* Numbers the accesses' locations, and then as many of their stacks as there is room for. */
static struct numbering number_accesses(struct rh_checks *checks)
{
    struct numbering numbering = {RH_NEW(&checks->unit->arena, uint32_t, checks->table.location_count + 1), 0};
    const struct rh_check_site *end = checks->sites + checks->table.site_count;
    for (const struct rh_check_site *site = checks->sites; site < end; site++)
        if (can_be_in_cell(site))
            number(&numbering, site->location);
    for (const struct rh_check_site *site = checks->sites; site < end && numbering.count < SMALL_NUMBERS; site++)
        if (can_be_in_cell(site))
            number(&numbering, site->stack);
    return numbering;
}

/* A cell names the earlier access of a race by a small number. If the stacks are too many for that, it names some by
 * their lines alone. */
void rh_number_locations(struct rh_checks *checks)
{
    struct rh_check_site *end = checks->sites + checks->table.site_count;
    struct numbering numbering = number_accesses(checks);
    if (numbering.count > SMALL_NUMBERS) {
        for (struct rh_check_site *site = checks->sites; site < end; site++)
            site->location = can_be_in_cell(site) ? line_alone(checks, site->stack) : site->stack;
        numbering = number_accesses(checks);
        for (struct rh_check_site *site = checks->sites; site < end; site++)
            site->location = numbering.numbers[site->stack] ? site->stack : site->location;
    }
    uint32_t count = checks->table.location_count;
    struct rh_check_location *sorted = RH_NEW(&checks->unit->arena, struct rh_check_location, count + 1);
    for (uint32_t i = 0; i < count; i++)
        number(&numbering, i);
    for (uint32_t i = 0; i < count; i++) {
        struct rh_check_location location = checks->locations[i];
        location.caller = location.caller ? numbering.numbers[location.caller - 1] : 0;
        sorted[numbering.numbers[i] - 1] = location;
    }
    checks->locations = sorted;
    for (struct rh_check_site *site = checks->sites; site < end; site++) {
        site->location = numbering.numbers[site->location] - 1;
        site->stack = numbering.numbers[site->stack] - 1;
    }
}

void rh_add_title(struct rh_checks *checks)
{
    LLVMMetadataRef kernel = LLVMGetSubprogram(checks->unit->kernel);
    unsigned length = 0;
    LLVMValueRef name = kernel ? operand_of(checks, kernel, NAME_OPERAND) : NULL;
    const char *text = name ? LLVMGetMDString(name, &length) : "";
    checks->table.title = rh_add_check_text(checks, text, length);
}
