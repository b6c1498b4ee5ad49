/* Inline PTX. An input is the templates of a function's statements, with zero bytes between them. */
#include "compiler/inline_ptx/syntax/syntax.h"
#include "target.h"
#include "util/macros.h"

/* What lowering relies on. */
static void check_operand(const struct rh_ptx_operand *operand)
{
    HOLDS((operand->kind == RH_PTX_REGISTER) == (operand->reg && operand->reg->bits));
    HOLDS(operand->kind != RH_PTX_VECTOR || operand->count > 1);
    HOLDS(operand->kind != RH_PTX_PAIR || operand->count == 2);
    HOLDS(operand->kind != RH_PTX_ADDRESS || (operand->count == 1 && operand->parts->reg));
    for (size_t i = 0; i < operand->count; i++) {
        HOLDS(!operand->parts[i].count && operand->parts[i].kind != RH_PTX_NAME);
        check_operand(&operand->parts[i]);
    }
}

static void parse(struct rh_arena *arena, struct rh_ptx_scope *scope, const char *template)
{
    struct rh_ptx_register operands[] = {{.bits = 32}, {.bits = 16}, {.bits = 64}, {64, true, -3, NULL}, {0}};
    struct rh_ptx_statement statement = {.operands = operands, .operand_count = RH_COUNT(operands)};
    if (!rh_ptx_parse(arena, scope, template, &statement)) {
        HOLDS(statement.refused && !strchr(statement.refused, '\n'));
        return;
    }
    for (size_t i = 0; i < statement.count; i++) {
        const struct rh_ptx_instruction *in = &statement.instructions[i];
        for (const struct rh_ptx_operand *operand = in->operands; operand < in->operands + in->operand_count;
             operand++) {
            check_operand(operand);
            HOLDS(operand->kind != RH_PTX_NAME ||
                  ((size_t)operand->integer < statement.count && statement.instructions[operand->integer].label));
        }
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    struct rh_arena arena = {0};
    struct rh_ptx_scope scope = {0};
    HOLDS(!setjmp(arena.out_of_memory));
    for (size_t at = 0; at < size;) {
        char *template = strndup((const char *)data + at, size - at);
        HOLDS(template);
        parse(&arena, &scope, template);
        at += strlen(template) + 1;
        free(template);
    }
    rh_arena_finish(&arena);
    return 0;
}
