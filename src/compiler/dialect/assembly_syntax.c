/* Parses a statement of inline assembly, in the syntax of LLVM's assembler for AMD's chips. */
#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "compiler/dialect/assembly.h"
#include "compiler/dialect/words.h"
#include "compiler/ir/compound.h"
#include "devlib/amd/encodings.h"
#include "util/words.h"

#define BLANKS " \t\r"

enum { WORD_SIZE = 48 };

static const struct {
    const char *mnemonic, *sources;
} computations[] = {
#define RH_INSTRUCTION(mnemonic, type, sources, ...) {#mnemonic, sources},
#include "devlib/amd/instructions.def"
#undef RH_INSTRUCTION
};

/* Their operands do not matter. The first that matches counts. */
static const struct {
    const char *mnemonics;
    enum rh_instruction_kind kind;
} controls[] = {
    {"s_nop v_nop s_setprio s_clause s_delay_alu s_wait_alu s_waitcnt_depctr s_icache_inv", RH_ASM_NOTHING},
    {"s_wait_dscnt s_wait_kmcnt s_wait_expcnt s_waitcnt_lgkmcnt s_waitcnt_expcnt", RH_ASM_LOCAL_WAIT},
    {"s_waitcnt* s_wait_loadcnt* s_wait_storecnt* s_wait_samplecnt s_wait_bvhcnt s_wait_idle buffer_wbinvl1* "
     "buffer_wbl2 buffer_inv buffer_invl2 buffer_gl0_inv buffer_gl1_inv global_inv global_wb global_wbinv "
     "s_dcache_inv* s_dcache_wb*",
     RH_ASM_WAIT},
    {"s_barrier", RH_ASM_BARRIER},
    {"s_sleep", RH_ASM_SLEEP},
};

static const struct {
    const char *names;
    unsigned size;
    bool is_signed;
} sizes[] = {{"byte ubyte u8 b8", 1, false}, {"sbyte i8", 1, true},      {"short ushort u16 b16", 2, false},
             {"sshort i16", 2, true},        {"dword b32", 4, false},    {"dwordx2 b64", 8, false},
             {"dwordx3 b96", 12, false},     {"dwordx4 b128", 16, false}};

/* A number from `least` to `most` follows the name, and adds to the control how far it is above `least`. */
static const struct {
    const char *name;
    uint32_t control;
    int least, most;
} dpp_controls[] = {
    {"row_shl:", RH_DPP_ROW_LEFT + 1, 1, 15},    {"row_shr:", RH_DPP_ROW_RIGHT + 1, 1, 15},
    {"row_ror:", RH_DPP_ROW_ROTATE + 1, 1, 15},  {"row_share:", RH_DPP_ROW_SHARE, 0, 15},
    {"row_newbcast:", RH_DPP_ROW_SHARE, 0, 15},  {"row_xmask:", RH_DPP_ROW_XOR, 0, 15},
    {"wave_shl:", RH_DPP_WAVE_LEFT, 1, 1},       {"wave_rol:", RH_DPP_WAVE_ROTATE_LEFT, 1, 1},
    {"wave_shr:", RH_DPP_WAVE_RIGHT, 1, 1},      {"wave_ror:", RH_DPP_WAVE_ROTATE_RIGHT, 1, 1},
    {"row_bcast:", RH_DPP_BROADCAST_15, 15, 15}, {"row_bcast:", RH_DPP_BROADCAST_31, 31, 31},
};

static const struct rh_part whole = {0, 32};

struct parser {
    const char *text; /* the rest of a line */
    const struct rh_assembly *assembly;
    struct rh_instruction *instruction;
};

/* Tokens. Each of these takes nothing if it fails. */

static bool take(struct parser *p, const char *token)
{
    p->text += strspn(p->text, BLANKS);
    size_t length = strlen(token);
    if (strncmp(p->text, token, length) != 0 || (isalnum((unsigned char)token[length - 1]) &&
                                                 (isalnum((unsigned char)p->text[length]) || p->text[length] == '_')))
        return false;
    p->text += length;
    return true;
}

static bool is_at_end(struct parser *p)
{
    return !p->text[strspn(p->text, BLANKS)];
}

static bool take_word(struct parser *p, char word[WORD_SIZE])
{
    size_t length = 0;
    for (p->text += strspn(p->text, BLANKS);
         length < WORD_SIZE - 1 && (isalnum((unsigned char)*p->text) || *p->text == '_');)
        word[length++] = (char)tolower((unsigned char)*p->text++);
    word[length] = 0;
    return length;
}

/* $1, or with a modifier, ${1:c}. */
static const struct rh_register *take_register(struct parser *p, unsigned *number)
{
    struct parser rest = *p;
    char *end;
    if (!take(&rest, "$"))
        return NULL;
    bool has_braces = take(&rest, "{");
    unsigned long read = strtoul(rest.text, &end, 10);
    if (end == rest.text || read >= p->assembly->register_count)
        return NULL;
    rest.text = end;
    const struct rh_register *found = &p->assembly->registers[read];
    if (!found->type || !rh_word_count(found->type) || (has_braces && !take(&rest, ":c}") && !take(&rest, "}")))
        return NULL;
    *p = rest;
    *number = found->home;
    return found;
}

static bool take_integer(struct parser *p, int64_t *value)
{
    struct parser rest = *p;
    unsigned number;
    const struct rh_register *found = take_register(&rest, &number);
    char *end;
    if (found && found->value && LLVMIsAConstantInt(found->value) && rh_word_count(found->type) <= 2) {
        *value = LLVMConstIntGetSExtValue(found->value);
        *p = rest;
        return true;
    }
    *value = strtoll(p->text, &end, 0);
    if (end == p->text || *end == '.' || isalpha((unsigned char)*end))
        return false;
    p->text = end;
    return true;
}

static bool take_within(struct parser *p, int64_t least, int64_t most, uint32_t *value)
{
    int64_t read;
    bool fits = take_integer(p, &read) && read >= least && read <= most;
    *value = fits ? (uint32_t)read : 0;
    return fits;
}

/* Digits with a point among them. It is not left to strtod(), which heeds the program's locale. */
static bool take_real(struct parser *p, uint32_t *bits)
{
    struct parser rest = *p;
    double value = 0, scale = take(&rest, "-") ? -1 : 1;
    const char *digit = rest.text, *point = digit + strspn(digit, "0123456789");
    if (point == digit || *point != '.')
        return false;
    for (; digit == point || isdigit((unsigned char)*digit); digit++) {
        value = digit == point ? value : 10 * value + (*digit - '0');
        scale *= digit > point ? 10 : 1;
    }
    float real = (float)(value / scale);
    memcpy(bits, &real, sizeof real);
    p->text = digit;
    return true;
}

/* Operands */

static bool take_target(struct parser *p)
{
    return take_register(p, &p->instruction->target) && p->assembly->registers[p->instruction->target].is_result;
}

static bool take_plain_source(struct parser *p, struct rh_source *source)
{
    unsigned number = 0;
    bool is_register = take_register(p, &number);
    source->number = (int)number;
    return is_register;
}

/* `type` is as in instructions.def. What a constant means to a pair of numbers depends on the chip. */
static bool take_source(struct parser *p, char type, struct rh_source *source)
{
    *source = (struct rh_source){.number = -1, .part = whole};
    if (type == 'f' && take_real(p, &source->constant))
        return true;
    struct parser start = *p;
    if (p->text[strspn(p->text, BLANKS)] != '$' && take_within(p, INT32_MIN, UINT32_MAX, &source->constant))
        return !source->constant || strchr("uif", type);
    *p = start;
    unsigned brackets = 0;
    bool has_bars = false;
    if (type == 'f') {
        brackets += source->is_negated = take(p, "neg(");
        source->is_negated |= !brackets && take(p, "-");
        brackets += source->is_absolute = take(p, "abs(");
        source->is_absolute |= has_bars = take(p, "|");
    } else {
        brackets += source->is_signed = take(p, "sext(");
    }
    bool is_read = take_plain_source(p, source) && (!has_bars || take(p, "|"));
    for (; is_read && brackets; brackets--)
        is_read = take(p, ")");
    return is_read;
}

/* Modifiers */

static bool take_part(struct parser *p, struct rh_part *part)
{
    static const struct {
        const char *name;
        struct rh_part part;
    } parts[] = {{"BYTE_0", {0, 8}},  {"BYTE_1", {8, 8}},   {"BYTE_2", {16, 8}}, {"BYTE_3", {24, 8}},
                 {"WORD_0", {0, 16}}, {"WORD_1", {16, 16}}, {"DWORD", {0, 32}}};
    for (size_t i = 0; i < RH_COUNT(parts); i++)
        if (take(p, parts[i].name)) {
            *part = parts[i].part;
            return true;
        }
    return false;
}

static bool take_dpp_control(struct parser *p, uint32_t *control)
{
    uint32_t n;
    if (take(p, "quad_perm:")) {
        *control = 0;
        for (unsigned i = 0; i < 4; i++) {
            if (!take(p, i ? "," : "[") || !take_within(p, 0, 3, &n))
                return false;
            *control |= n << 2 * i;
        }
        return take(p, "]");
    }
    for (size_t i = 0; i < RH_COUNT(dpp_controls); i++) {
        struct parser rest = *p;
        if (take(&rest, dpp_controls[i].name) && take_within(&rest, dpp_controls[i].least, dpp_controls[i].most, &n)) {
            *control = dpp_controls[i].control + n - dpp_controls[i].least;
            *p = rest;
            return true;
        }
    }
    *control = take(p, "row_mirror") ? RH_DPP_ROW_MIRROR : take(p, "row_half_mirror") ? RH_DPP_HALF_ROW_MIRROR : 0;
    return *control;
}

static bool take_computing_modifier(struct parser *p, bool may_clamp)
{
    struct rh_instruction *in = p->instruction;
    if (take(p, "clamp"))
        return in->clamps = may_clamp;
    if (take(p, "src0_sel:"))
        return take_part(p, &in->sources[0].part);
    if (take(p, "src1_sel:"))
        return take_part(p, &in->sources[1].part);
    if (take(p, "dst_sel:"))
        return take_part(p, &in->result.part);
    if (take(p, "dst_unused:")) {
        in->result.rest = take(p, "UNUSED_PAD") ? RH_REST_ZERO : take(p, "UNUSED_SEXT") ? RH_REST_SIGN : RH_REST_KEPT;
        return in->result.rest != RH_REST_KEPT || take(p, "UNUSED_PRESERVE");
    }
    if (take(p, "row_mask:"))
        return take_within(p, 0, 15, &in->dpp.rows);
    if (take(p, "bank_mask:"))
        return take_within(p, 0, 15, &in->dpp.banks);
    if (take(p, "bound_ctrl:")) /* either digit sets it */
        return in->dpp.zeroes = take_within(p, 0, 1, &(uint32_t){0});
    return in->dpp.is_used = take_dpp_control(p, &in->dpp.control);
}

static bool take_access_modifier(struct parser *p)
{
    char word[WORD_SIZE];
    if (take(p, "offset:"))
        return take_integer(p, &p->instruction->access.offset);
    if (take(p, "th:"))
        return take_word(p, word);
    bool is_scope = take(p, "scope:");
    if (!take_word(p, word))
        return false;
    bool is_coherent = rh_word_matches(word, is_scope ? "scope_se scope_dev scope_sys" : "glc dlc scc sc0 sc1");
    p->instruction->access.is_coherent |= is_coherent;
    return is_coherent || rh_word_matches(word, is_scope ? "scope_cu" : "slc nt");
}

/* Instructions */

static bool parse_computation(struct parser *p, const char *sources)
{
    struct rh_instruction *in = p->instruction;
    in->kind = RH_ASM_COMPUTE;
    in->result.part = whole;
    in->dpp.rows = in->dpp.banks = 15;
    bool is_read = take_target(p);
    for (; is_read && isalpha((unsigned char)*sources); sources++)
        is_read = take(p, ",") && take_source(p, *sources, &in->sources[in->source_count++]);
    while (is_read && !is_at_end(p))
        is_read = take_computing_modifier(p, *sources == '!');
    return is_read;
}

static bool is_wide(const struct parser *p, const struct rh_source *source)
{
    return rh_word_count(p->assembly->registers[source->number].type) == 2;
}

/* `name` is what follows flat_ or global_. */
static bool parse_access(struct parser *p, const char *name, bool is_global)
{
    struct rh_instruction *in = p->instruction;
    in->kind = *name == 'l' ? RH_ASM_LOAD : RH_ASM_STORE;
    for (size_t i = 0; i < RH_COUNT(sizes); i++)
        if (rh_word_matches(strchr(name, '_') + 1, sizes[i].names)) {
            in->access.size = sizes[i].size;
            in->access.is_signed = sizes[i].is_signed;
        }
    in->source_count = 1;
    bool is_read = in->kind == RH_ASM_LOAD
                       ? take_target(p) && take(p, ",") && take_plain_source(p, in->sources)
                       : take_plain_source(p, in->sources) && take(p, ",") && take_register(p, &in->target);
    if (is_read && is_global)
        is_read = take(p, ",") && (take(p, "off") || take_plain_source(p, &in->sources[in->source_count++]));
    while (is_read && !is_at_end(p))
        is_read = take_access_modifier(p);
    return is_read && in->access.size && is_wide(p, &in->sources[in->source_count - 1]);
}

static bool waits_only_locally(const char *line)
{
    return (strstr(line, "lgkmcnt") || strstr(line, "expcnt")) && !strstr(line, "vmcnt");
}

static void drop_encoding(char *mnemonic)
{
    char *last = strrchr(mnemonic, '_');
    if (last && rh_word_matches(last, "_e32 _e64 _sdwa _dpp")) {
        *last = 0;
        drop_encoding(mnemonic);
    }
}

static bool parse_instruction(struct parser *p)
{
    struct rh_instruction *in = p->instruction;
    const char *line = p->text;
    char word[WORD_SIZE];
    int64_t number;
    if (take(p, "(")) /* hipCUB's spelling of no wait */
        return take_integer(p, &number) && take(p, ")") && is_at_end(p);
    if (!take_word(p, word))
        return false;
    drop_encoding(word);
    for (size_t i = 0; i < RH_COUNT(computations); i++)
        if (!strcmp(word, computations[i].mnemonic)) {
            in->mnemonic = computations[i].mnemonic;
            return parse_computation(p, computations[i].sources);
        }
    if (rh_word_matches(word, "flat_load_* flat_store_* global_load_* global_store_*"))
        return parse_access(p, strchr(word, '_') + 1, *word == 'g');
    if (rh_word_matches(word, "s_memtime s_memrealtime")) {
        in->kind = !strcmp(word, "s_memtime") ? RH_ASM_CLOCK : RH_ASM_WALL_CLOCK;
        return take_target(p) && is_at_end(p);
    }
    if (rh_word_matches(word, "s_barrier_signal s_barrier_wait")) {
        in->kind = !strcmp(word, "s_barrier_wait") ? RH_ASM_BARRIER : RH_ASM_NOTHING;
        return take_integer(p, &number) && (int16_t)number == -1 && is_at_end(p);
    }
    for (size_t i = 0; i < RH_COUNT(controls); i++)
        if (rh_word_matches(word, controls[i].mnemonics)) {
            in->kind =
                controls[i].kind == RH_ASM_WAIT && waits_only_locally(line) ? RH_ASM_LOCAL_WAIT : controls[i].kind;
            return true;
        }
    return false;
}

/* Statements */

static char *copy_text(struct rh_arena *arena, const char *text, size_t length)
{
    return memcpy(RH_NEW(arena, char, length + 1), text, length);
}

static void read_constraints(struct rh_arena *arena, LLVMValueRef call, struct rh_assembly *assembly)
{
    size_t length;
    const char *text = LLVMGetInlineAsmConstraintString(LLVMGetCalledValue(call), &length);
    LLVMTypeRef results = LLVMTypeOf(call);
    unsigned argument = 0, result = 0;
    for (char *rest, *item = strtok_r(copy_text(arena, text, length), ",", &rest); item;
         item = strtok_r(NULL, ",", &rest)) {
        assembly->clobbers_memory |= !strcmp(item, "~{memory}");
        if (*item == '~')
            continue;
        bool is_in_memory = strchr(item, '*');
        struct rh_register next = {
            .constraint = item, .is_result = *item == '=' && !is_in_memory, .home = assembly->register_count};
        if (next.is_result) {
            next.type = LLVMGetTypeKind(results) == LLVMStructTypeKind ? rh_member_type(results, result++) : results;
        } else {
            next.value = LLVMGetOperand(call, argument++);
            next.type = is_in_memory ? NULL : LLVMTypeOf(next.value);
        }
        if (isdigit((unsigned char)*item) && strtoul(item, NULL, 10) < next.home)
            next.home = strtoul(item, NULL, 10);
        RH_PUSH(arena, assembly->registers, assembly->register_count, next);
    }
}

/* And the quotes that a mnemonic may be in, and the dollar that clang puts before a bar. */
static void blank_comments(char *text)
{
    while (*text) {
        size_t length = *text == '"' || !strncmp(text, "$|", 2);
        if (*text == ';' || *text == '#' || !strncmp(text, "//", 2))
            length = strcspn(text, "\n");
        else if (!strncmp(text, "/*", 2) && strstr(text + 2, "*/"))
            length = strstr(text + 2, "*/") + 2 - text;
        memset(text, ' ', length);
        text += RH_MAX(length, 1);
    }
}

/* With its operands as the source has them. */
static const char *quote(char *line)
{
    line += strspn(line, BLANKS);
    for (char *end = line + strlen(line); end > line && strchr(BLANKS, end[-1]);)
        *--end = 0;
    for (char *dollar = line; (dollar = strchr(dollar, '$'));)
        *dollar = '%';
    return line;
}

bool rh_parse_assembly(struct rh_arena *arena, LLVMValueRef call, struct rh_assembly *assembly)
{
    *assembly = (struct rh_assembly){0};
    read_constraints(arena, call, assembly);
    size_t length;
    const char *original = LLVMGetInlineAsmAsmString(LLVMGetCalledValue(call), &length);
    char *text = copy_text(arena, original, length);
    blank_comments(text);
    for (char *rest, *line = strtok_r(text, "\n", &rest); line; line = strtok_r(NULL, "\n", &rest)) {
        struct rh_instruction instruction = {0};
        struct parser parser = {line, assembly, &instruction};
        if (!is_at_end(&parser) && !parse_instruction(&parser)) {
            assembly->refused = quote(line);
            return false;
        }
        RH_PUSH(arena, assembly->instructions, assembly->instruction_count, instruction);
    }
    return true;
}
