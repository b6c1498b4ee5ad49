/* Parses a statement of inline PTX: its blocks, declarations of registers, labels and instructions. */
#include <ctype.h>
#include <stdlib.h>

#include "compiler/inline_ptx/syntax/scanner.h"
#include "compiler/inline_ptx/syntax/syntax.h"
#include "util/words.h"

enum { MAX_NUMBERED = 4096, MAX_QUOTED = 200 };

#define SPECIAL_REGISTERS                                                                                              \
    "tid.x tid.y tid.z ntid.x ntid.y ntid.z ctaid.x ctaid.y ctaid.z nctaid.x nctaid.y nctaid.z laneid warpid smid "    \
    "lanemask_eq lanemask_lt lanemask_le lanemask_gt lanemask_ge clock clock_hi clock64 globaltimer globaltimer_lo "   \
    "globaltimer_hi dynamic_smem_size"

struct rh_ptx_declaration {
    struct rh_ptx_declaration *outer;
    const char *name;
    size_t numbered; /* the 4 of r<4>, which declares r0 to r3; or zero */
    unsigned depth;
    struct rh_ptx_register *registers;
};

struct parser {
    const char *at;
    struct rh_arena *arena;
    struct rh_ptx_scope *scope;
    struct rh_ptx_statement *statement;
};

static char *copy(struct parser *p, const char *text, size_t length)
{
    return memcpy(RH_NEW(p->arena, char, length + 1), text, length);
}

/* Letters, digits and any of `others`. NULL if there are none. */
static const char *take_word(struct parser *p, const char *others)
{
    peek(&p->at);
    const char *start = p->at;
    while (isalnum((unsigned char)*p->at) || (*p->at && strchr(others, *p->at)))
        p->at++;
    return p->at == start ? NULL : copy(p, start, p->at - start);
}

static const char *take_name(struct parser *p)
{
    return isdigit((unsigned char)peek(&p->at)) ? NULL : take_word(p, "_%");
}

static bool take_integer(struct parser *p, int64_t *value)
{
    struct rh_ptx_operand constant = {0};
    bool taken = rh_ptx_take_constant(&p->at, &constant) && constant.kind == RH_PTX_INTEGER;
    *value = constant.integer;
    return taken;
}

static bool take_end(struct parser *p)
{
    return take(&p->at, ";") || !*p->at;
}

/* Registers */

/* SIZE_MAX unless the text is all digits. */
static size_t number_in(const char *text)
{
    return *text && !text[strspn(text, DIGITS)] ? strtoul(text, NULL, 10) : SIZE_MAX;
}

static struct rh_ptx_register *find_register(const struct parser *p, const char *name)
{
    size_t number = *name == '%' ? number_in(name + 1) : SIZE_MAX;
    if (number < p->statement->operand_count)
        return p->statement->operands[number].bits ? &p->statement->operands[number] : NULL;
    for (const struct rh_ptx_declaration *found = p->scope->innermost; found; found = found->outer) {
        size_t length = strlen(found->name);
        if (strncmp(name, found->name, length) != 0)
            continue;
        if (found->numbered ? number_in(name + length) < found->numbered : !name[length])
            return found->registers + (found->numbered ? number_in(name + length) : 0);
    }
    return NULL;
}

static bool declare(struct parser *p, unsigned bits)
{
    const char *name = take_name(p);
    int64_t numbered = 0;
    if (!name || (take(&p->at, "<") && !(take_integer(p, &numbered) && take(&p->at, ">") && numbered > 0)) ||
        numbered > MAX_NUMBERED)
        return false;
    size_t count = RH_MAX(numbered, 1);
    struct rh_ptx_declaration *declaration = RH_NEW(p->arena, struct rh_ptx_declaration, 1);
    *declaration = (struct rh_ptx_declaration){p->scope->innermost, name, numbered, p->scope->depth,
                                               RH_NEW(p->arena, struct rh_ptx_register, count)};
    for (size_t i = 0; i < count; i++)
        declaration->registers[i].bits = bits;
    p->scope->innermost = declaration;
    return true;
}

static bool parse_declaration(struct parser *p)
{
    const char *word = take(&p->at, ".") ? take_word(p, "") : NULL;
    const struct rh_ptx_type *type = word ? rh_ptx_type_named(word) : NULL;
    do {
        if (!type || !declare(p, type->bits * type->count))
            return false;
    } while (take(&p->at, ","));
    return take_end(p);
}

static bool leave_block(struct rh_ptx_scope *scope)
{
    if (!scope->depth)
        return false;
    scope->depth--;
    while (scope->innermost && scope->innermost->depth > scope->depth)
        scope->innermost = scope->innermost->outer;
    return true;
}

/* Operands */

static bool parse_scalar(struct parser *p, struct rh_ptx_operand *operand)
{
    const char *start = p->at;
    if (rh_ptx_take_constant(&p->at, operand))
        return true;
    p->at = start;
    operand->is_inverted = take(&p->at, "!");
    peek(&p->at);
    start = p->at;
    const char *name = take_name(p);
    if (!name || (take(&p->at, ".") && !(operand->selector = take_word(p, ""))))
        return false;
    if ((operand->reg = find_register(p, name))) {
        operand->kind = RH_PTX_REGISTER;
    } else if (strcmp(name, "_") != 0) {
        name = operand->selector ? copy(p, start, p->at - start) : name;
        bool is_special = *name == '%' && rh_word_matches(name + 1, SPECIAL_REGISTERS);
        operand->kind = is_special ? RH_PTX_SPECIAL : RH_PTX_NAME;
        operand->name = name + is_special;
        operand->selector = NULL;
    }
    return true;
}

static bool parse_part(struct parser *p, struct rh_ptx_operand *whole)
{
    struct rh_ptx_operand part = {0};
    bool parsed = parse_scalar(p, &part);
    RH_PUSH(p->arena, whole->parts, whole->count, part);
    return parsed;
}

static bool parse_operand(struct parser *p, struct rh_ptx_operand *operand)
{
    if (take(&p->at, "[")) {
        operand->kind = RH_PTX_ADDRESS;
        return parse_part(p, operand) &&
               ((peek(&p->at) != '+' && *p->at != '-') || take_integer(p, &operand->integer)) && take(&p->at, "]");
    }
    if (take(&p->at, "{")) {
        operand->kind = RH_PTX_VECTOR;
        do {
            if (!parse_part(p, operand))
                return false;
        } while (take(&p->at, ","));
        if (!take(&p->at, "}"))
            return false;
    } else if (!parse_part(p, operand)) {
        return false;
    } else if (take(&p->at, "|")) {
        operand->kind = RH_PTX_PAIR;
        return parse_part(p, operand);
    }
    if (operand->count == 1)
        *operand = *operand->parts;
    return true;
}

/* Instructions */

static bool parse_suffix(struct parser *p, struct rh_ptx_instruction *in)
{
    const char *word = take_word(p, "_:");
    const struct rh_ptx_type *type = word ? rh_ptx_type_named(word) : NULL;
    if (!word || in->modifier_count == RH_PTX_MAX_MODIFIERS || (type && in->type_count == RH_PTX_MAX_TYPES))
        return false;
    if (type)
        in->types[in->type_count++] = *type;
    else
        in->modifiers[in->modifier_count++] = word;
    return true;
}

static const char *unknown_name(const struct rh_ptx_operand *operands, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        const char *name =
            operands[i].kind == RH_PTX_NAME ? operands[i].name : unknown_name(operands[i].parts, operands[i].count);
        if (name)
            return name;
    }
    return NULL;
}

static bool parse_instruction(struct parser *p, struct rh_ptx_instruction *in)
{
    if (take(&p->at, "@") && !(parse_scalar(p, &in->guard) && in->guard.kind == RH_PTX_REGISTER && !in->guard.selector))
        return false;
    if (!(in->name = take_name(p)))
        return false;
    if (in->guard.kind == RH_PTX_ABSENT && take(&p->at, ":")) {
        in->label = in->name;
        return true;
    }
    while (take(&p->at, "."))
        if (!parse_suffix(p, in))
            return false;
    for (; !take_end(p); in->operand_count++)
        if (in->operand_count == RH_PTX_MAX_OPERANDS || (in->operand_count && !take(&p->at, ",")) ||
            !parse_operand(p, &in->operands[in->operand_count]))
            return false;
    if (rh_ptx_find_form(in))
        return true;
    if (unknown_name(in->operands, in->operand_count))
        p->statement->reason = "it names something that is no declared or supported register";
    return false;
}

/* Up to its semicolon, on one line. */
static const char *quote(struct parser *p, const char *start)
{
    char *text = RH_NEW(p->arena, char, MAX_QUOTED + 1);
    for (size_t size = 0; size < MAX_QUOTED;) {
        const char *before = start;
        if (!peek(&start) || *start == ';')
            break;
        text[size] = *start++;
        if (size && start - before > 1)
            text[size] = ' ', start--;
        size++;
    }
    return text;
}

/* How many labels have the name. Sets *index to the last. */
static size_t count_labels(const struct rh_ptx_statement *statement, const char *name, int64_t *index)
{
    size_t count = 0;
    for (size_t i = 0; i < statement->count; i++)
        if (statement->instructions[i].label && !strcmp(statement->instructions[i].label, name)) {
            *index = (int64_t)i;
            count++;
        }
    return count;
}

static bool resolve_labels(struct rh_ptx_statement *statement)
{
    for (size_t i = 0; i < statement->count; i++) {
        struct rh_ptx_operand *target = statement->instructions[i].operands;
        if (target->kind == RH_PTX_NAME && count_labels(statement, target->name, &target->integer) != 1) {
            statement->refused = statement->instructions[i].text;
            statement->reason = "its label must stand once in the same asm statement";
            return false;
        }
    }
    return true;
}

static bool parse_item(struct parser *p, const char *text)
{
    if (take(&p->at, ";"))
        return true;
    if (take(&p->at, "{")) {
        p->scope->depth++;
        return true;
    }
    if (take(&p->at, "}"))
        return leave_block(p->scope);
    if (take(&p->at, ".reg"))
        return parse_declaration(p);
    struct rh_ptx_instruction in = {.text = text};
    if (!parse_instruction(p, &in))
        return false;
    RH_PUSH(p->arena, p->statement->instructions, p->statement->count, in);
    return true;
}

bool rh_ptx_parse(struct rh_arena *arena, struct rh_ptx_scope *scope, const char *template,
                  struct rh_ptx_statement *statement)
{
    struct parser p = {rh_ptx_restore(arena, template, statement), arena, scope, statement};
    while (peek(&p.at)) {
        const char *text = quote(&p, p.at);
        if (!parse_item(&p, text)) {
            statement->refused = text;
            return false;
        }
    }
    return resolve_labels(statement);
}
