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
/* A race's cell has 16 bits for a location. The last quarter is kept for bare lines, of which there are far fewer than
 * stacks. */
enum { MOST_WITH_CALLERS = 3 << 14 };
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

static bool has_scope(const char *symbol, const char *patterns)
{
    char *scope = rh_name_scope(symbol);
    bool has = scope && (patterns ? rh_word_matches(scope, patterns) : rh_name_is_librarys(scope));
    free(scope);
    return has;
}

/* Its line is 0 if it has none. */
static struct rh_check_location describe(struct rh_checks *checks, LLVMMetadataRef source, uint32_t caller)
{
    LLVMMetadataRef scope = LLVMDILocationGetScope(source), file = LLVMDIScopeGetFile(scope);
    if (!file || !LLVMDILocationGetLine(source))
        return (struct rh_check_location){0};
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
    return location;
}

/* Those that give a location give its number plus one, or 0 for none. */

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

static uint32_t add_stack(struct rh_checks *checks, LLVMMetadataRef source, uint32_t root)
{
    if (!source)
        return root;
    uint32_t known = rh_map_get(&checks->lines, source).number;
    if (!known) {
        uint32_t caller = add_stack(checks, LLVMDILocationGetInlinedAt(source), root);
        struct rh_check_location location = describe(checks, source, caller);
        known = location.line ? intern(checks, location) : caller;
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

static bool is_librarys(const struct rh_checks *checks, const struct rh_check_location *location)
{
    return rh_check_is_system_file(checks->text + location->file) || has_scope(checks->text + location->symbol, NULL);
}

/* The innermost line that seems to be the program's own, or else the innermost, without its callers. */
static uint32_t add_line_alone(struct rh_checks *checks, LLVMValueRef instruction)
{
    struct rh_check_location line = {0};
    for (LLVMMetadataRef source = LLVMInstructionGetDebugLoc(instruction);
         source && (!line.line || is_librarys(checks, &line)); source = LLVMDILocationGetInlinedAt(source)) {
        struct rh_check_location next = describe(checks, source, 0);
        if (next.line && (!line.line || !is_librarys(checks, &next)))
            line = next;
    }
    line.is_hip |= rh_metadata(instruction, hip_mark) != NULL;
    return line.line ? intern(checks, line) : 0;
}

uint32_t rh_locate(struct rh_checks *checks, LLVMValueRef instruction)
{
    uint32_t found = checks->table.location_count < MOST_WITH_CALLERS ? add_instruction(checks, instruction, MOST_CALLS)
                                                                      : add_line_alone(checks, instruction);
    if (!found)
        found = append(checks, (struct rh_check_location){.is_hip = rh_metadata(instruction, hip_mark) != NULL});
    return found - 1;
}

void rh_add_title(struct rh_checks *checks)
{
    LLVMMetadataRef kernel = LLVMGetSubprogram(checks->unit->kernel);
    unsigned length = 0;
    LLVMValueRef name = kernel ? operand_of(checks, kernel, NAME_OPERAND) : NULL;
    const char *text = name ? LLVMGetMDString(name, &length) : "";
    checks->table.title = rh_add_check_text(checks, text, length);
}
