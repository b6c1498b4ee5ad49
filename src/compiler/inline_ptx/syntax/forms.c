/* Finds the line of instructions.def that an instruction fits. */
#include <stdio.h>
#include <string.h>

#include "compiler/inline_ptx/syntax/syntax.h"
#include "util/words.h"

enum { GROUP_SIZE = 256 };

static const struct rh_ptx_type types[] = {
    {"pred", RH_PTX_BITS, 1, 1},     {"b8", RH_PTX_BITS, 8, 1},        {"b16", RH_PTX_BITS, 16, 1},
    {"b32", RH_PTX_BITS, 32, 1},     {"b64", RH_PTX_BITS, 64, 1},      {"b128", RH_PTX_BITS, 128, 1},
    {"u8", RH_PTX_UNSIGNED, 8, 1},   {"u16", RH_PTX_UNSIGNED, 16, 1},  {"u32", RH_PTX_UNSIGNED, 32, 1},
    {"u64", RH_PTX_UNSIGNED, 64, 1}, {"s8", RH_PTX_SIGNED, 8, 1},      {"s16", RH_PTX_SIGNED, 16, 1},
    {"s32", RH_PTX_SIGNED, 32, 1},   {"s64", RH_PTX_SIGNED, 64, 1},    {"f16", RH_PTX_FLOAT, 16, 1},
    {"f16x2", RH_PTX_FLOAT, 16, 2},  {"f32", RH_PTX_FLOAT, 32, 1},     {"f64", RH_PTX_FLOAT, 64, 1},
    {"bf16", RH_PTX_BFLOAT, 16, 1},  {"bf16x2", RH_PTX_BFLOAT, 16, 2}, {"tf32", RH_PTX_TENSOR_FLOAT, 32, 1},
};

static const struct form {
    const char *names, *operands, *types, *modifiers;
} forms[] = {
#define RH_PTX(names, lower, operands, types, modifiers) {names, operands, types, modifiers},
#include "compiler/inline_ptx/syntax/instructions.def"
#undef RH_PTX
};

const struct rh_ptx_type *rh_ptx_type_named(const char *name)
{
    for (size_t i = 0; i < RH_COUNT(types); i++)
        if (!strcmp(name, types[i].name))
            return &types[i];
    return NULL;
}

static bool take_group(const char **groups, char group[GROUP_SIZE])
{
    size_t length = strcspn(*groups, ",");
    snprintf(group, GROUP_SIZE, "%.*s", (int)length, *groups);
    *groups += length + strspn(*groups + length, ", ");
    return length;
}

static bool types_fit(const struct rh_ptx_instruction *in, const char *groups)
{
    char group[GROUP_SIZE];
    unsigned count = 0;
    for (; take_group(&groups, group); count++)
        if (count == in->type_count || !rh_word_matches(in->types[count].name, group))
            return false;
    return count == in->type_count;
}

static bool modifiers_fit(const struct rh_ptx_instruction *in, const char *groups)
{
    char group[GROUP_SIZE];
    unsigned fitting = 0;
    while (take_group(&groups, group)) {
        bool is_optional = *group == '?';
        unsigned count = 0;
        for (unsigned i = 0; i < in->modifier_count; i++)
            count += rh_word_matches(in->modifiers[i], group + is_optional);
        if (count > 1 || (!count && !is_optional))
            return false;
        fitting += count;
    }
    return fitting == in->modifier_count;
}

static bool operand_fits(const struct rh_ptx_operand *operand, char letter);

static bool parts_fit(const struct rh_ptx_operand *operand, enum rh_ptx_operand_kind kind, char letter)
{
    for (size_t i = 0; i < operand->count; i++)
        if (!operand_fits(&operand->parts[i], letter))
            return false;
    return operand->kind == kind;
}

static bool operand_fits(const struct rh_ptx_operand *operand, char letter)
{
    enum rh_ptx_operand_kind kind = operand->kind;
    if ((operand->selector && !strchr("xX", letter)) || (operand->is_inverted && letter != 'p'))
        return false;
    switch (letter) {
    case 'D':
    case 'X':
        return kind == RH_PTX_REGISTER || kind == RH_PTX_ABSENT;
    case 'P':
        return operand_fits(operand, 'D') || parts_fit(operand, RH_PTX_PAIR, 'D');
    case 'V':
        return operand_fits(operand, 'D') || parts_fit(operand, RH_PTX_VECTOR, 'D');
    case 'v':
        return operand_fits(operand, 's') || parts_fit(operand, RH_PTX_VECTOR, 's');
    case 'a':
        return parts_fit(operand, RH_PTX_ADDRESS, 'r');
    case 'r':
        return kind == RH_PTX_REGISTER;
    case 'k':
        return kind == RH_PTX_INTEGER;
    case 'l':
        return kind == RH_PTX_NAME;
    default:
        return kind == RH_PTX_REGISTER || kind == RH_PTX_INTEGER || kind == RH_PTX_REAL || kind == RH_PTX_SPECIAL;
    }
}

static bool operands_fit(const struct rh_ptx_instruction *in, const char *letters)
{
    if (in->operand_count < strcspn(letters, "?"))
        return false;
    for (unsigned i = 0; i < in->operand_count; i++, letters++) {
        letters += *letters == '?';
        if (!*letters || !operand_fits(&in->operands[i], *letters))
            return false;
    }
    return true;
}

bool rh_ptx_find_form(struct rh_ptx_instruction *in)
{
    for (in->form = 0; in->form < RH_COUNT(forms); in->form++) {
        const struct form *form = &forms[in->form];
        if (rh_word_matches(in->name, form->names) && types_fit(in, form->types) &&
            modifiers_fit(in, form->modifiers) && operands_fit(in, form->operands))
            return true;
    }
    return false;
}
