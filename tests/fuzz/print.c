/* Writes a program as HIP or CUDA, in terms of prelude.h. */
#include <inttypes.h>

#include "program.h"

struct printer {
    FILE *file;
    const struct program *program;
    bool in_kernel;
    int indent;
    const struct statement *loop, *breakable; /* what a plain `continue` and `break` would reach */
};

static const char *const type_names[] = {"u8", "i8", "u16", "i16", "u32", "i32", "u64", "i64", "f32", "f64"};

static const char *const array_names[ARRAY_COUNT] = {
    "in0",    "in1",    "in2",     "result",  "out0",  "out1",         "count0", "count1",       "shared",  "dynamic",
    "local0", "local1", "shared1", "shared2", "board", "shared_board", "locks",  "shared_locks", "records", "local"};

static const char *const builtin_names[BUILTIN_COUNT] = {"small",
                                                         "word",
                                                         "wide",
                                                         "real",
                                                         "i32(blockIdx.x)",
                                                         "i32(blockIdx.y)",
                                                         "i32(blockDim.x)",
                                                         "THREADS",
                                                         "TOTAL",
                                                         "i32(threadIdx.x)",
                                                         "i32(threadIdx.y)",
                                                         "i32(threadIdx.z)",
                                                         "LANE",
                                                         "RANK",
                                                         "GLOBAL",
                                                         "PIXEL",
                                                         "i32(warpSize)"};

static const char *const flat_names[BUILTIN_COUNT] = {[THREADS] = "i32(blockDim.x)",
                                                      [TOTAL] = "i32(gridDim.x * blockDim.x)",
                                                      [LANE] = "i32(threadIdx.x % warpSize)",
                                                      [RANK] = "i32(threadIdx.x)",
                                                      [GLOBAL] = "COLUMN",
                                                      [PIXEL] = "COLUMN"};

/* After $: an operand's number, or a letter that print_field explains. */
static const char *const spellings[OP_COUNT] = {
    [AND] = "$t($0 & $1)",
    [OR] = "$t($0 | $1)",
    [XOR] = "$t($0 ^ $1)",
    [SHIFT_LEFT] = "shl($0, $1)",
    [SHIFT_RIGHT] = "shr($0, $1)",
    [REMAINDER] = "rem($0, $1)",
    [DOT] = "dot($0, $1)",
    [ADD_DOT] = "add_dot($0, $1, $2)",
    [PICK] = "__builtin_amdgcn_perm($0, $1, $2)",
    [PARTS] = "by_parts<$2>($0, $1)",
    [POPULATION] = "population($0)",
    [ADD] = "add($0, $1)",
    [SUBTRACT] = "sub($0, $1)",
    [MULTIPLY] = "mul($0, $1)",
    [DIVIDE] = "quotient($0, $1)",
    [MINIMUM] = "least($0, $1)",
    [MAXIMUM] = "most($0, $1)",
    [NEGATE] = "neg($0)",
    [FMA] = "fma($0, $1, $2)",
    [ROOT] = "sqrt(fabs($0))",
    [FLOOR] = "floor($0)",
    [INDEX_ADD] = "($0 + $1)",
    [INDEX_SUBTRACT] = "($0 - $1)",
    [INDEX_MULTIPLY] = "($0 * $1)",
    [BELOW] = "i32(u32($0) % $1)",
    [LESS] = "($0 < $1)",
    [NOT_LESS] = "!($0 < $1)",
    [EQUAL] = "($0 == $1)",
    [UNEQUAL] = "($0 != $1)",
    [BOTH] = "($0 && $1)",
    [EITHER] = "($0 || $1)",
    [SELECT] = "($0 ? $1 : $2)",
    [CONVERT] = "to<$t>($0)",
    [MIX] = "mix($0, $1)",
    [SCALE] = "ldexp($0, $1)",
    [RAW_SHIFT_LEFT] = "raw_shl($0, $1)",
    [RAW_SHIFT_RIGHT] = "raw_shr($0, $1)",
    [RAW_DIVIDE] = "raw_quotient($0, $1)",
    [RAW_REMAINDER] = "raw_rem($0, $1)",
    [LEADING_ZEROS] = "leading_zeros($0)",
    [TRAILING_ZEROS] = "trailing_zeros($0)",
    [LOWEST_BIT] = "lowest_bit($0)",
    [RAW_CONVERT] = "raw_to<$t>($0)",
    [CONSTANT] = "$c",
    [VARIABLE] = "v$n",
    [BUILTIN] = "$b",
    [MEMBER] = "digest($r)",
    [SAME_RECORD] = "(among($0, &record, &copy0, &copy1) == among($1, &record, &copy0, &copy1))",
    [SAME_ARRAY] = "(among<void>($0, local0, local1, out0) == among<void>($1, local0, local1, out0))",
    [SCRATCH] = "scratch<$n>($0, $1)",
    [ATOMIC_ADD] = "atomicAdd(&$a[$0], $1)",
    [ATOMIC_MINIMUM] = "atomicMin(&$a[$0], $1)",
    [ATOMIC_MAXIMUM] = "atomicMax(&$a[$0], $1)",
    [ATOMIC_AND] = "atomicAnd(&$a[$0], $1)",
    [ATOMIC_OR] = "atomicOr(&$a[$0], $1)",
    [ATOMIC_XOR] = "atomicXor(&$a[$0], $1)",
    [LOCKED_ADD] = "locked_add<$s>($k, $a, $0, $1)",
    [SHUFFLE] = "shuffle$l$0, $1, $w)",
    [SHUFFLE_UP] = "shuffle_up$l$0, $1, $w)",
    [SHUFFLE_DOWN] = "shuffle_down$l$0, $1, $w)",
    [SHUFFLE_XOR] = "shuffle_xor$l$0, $1, $w)",
    [BALLOT] = "u64(__ballot$m$0))",
    [ANY] = "i32(__any$m$0) != 0)",
    [ALL] = "i32(__all$m$0) != 0)",
    [PEERS] = "peers<$s>($0)",
    [FENCE] = "fence<$s>()",
    [HAND_OVER] = "hand_over<$s>($x, $0, $1, $2)",
    [RELAY] = "relay<$s>($x, $0)",
    [UPDATE_MEMBER] = "$r = update<$s, $d>($r, $1, $2)",
    [COPY_RECORD] = "$y",
    [BARRIER] = "__syncthreads()",
    [BARRIER_COUNT] = "__syncthreads_count($0)",
    [CALL] = "$f($p, $0, $1)",
    [CALL_POINTER] = "($2 ? $g : $f)($p, $0, $1)",
};

/* In most kernels with loop idioms. */
static const char *const idiom_spellings[OP_COUNT] = {
    [FLOOR] = "floor_after_sines($0)",
    [ATOMIC_ADD] = "swap_sum<__LINE__>(&$a[$0], $1)",
    [ATOMIC_MINIMUM] = "swap_least<__LINE__>(&$a[$0], $1)",
    [ATOMIC_MAXIMUM] = "swap_most<__LINE__>(&$a[$0], $1)",
    [ATOMIC_XOR] = "swap_xor<__LINE__>(&$a[$0], $1)",
};

static const char *const cuda_spellings[OP_COUNT] = {
    [LOCKED_ADD] = "cuda_add<$s>($k, $a, $0, $1)",
    [HAND_OVER] = "hand_back<$s>($x, $0, $1, $2)",
};

/* Of LOAD and STORE. */
static const char *const access_spellings[MANNER_COUNT][2] = {
    [ORDINARY] = {"$a[$0]", "$a[$0] = $1"},
    [VOLATILE] = {"$t(as_volatile($a)[$0])", "as_volatile($a)[$0] = $1"},
    [RELAXED] = {"load_relaxed(&$a[$0])", "store_relaxed(&$a[$0], $1)"},
    [READ_MODIFY_WRITE] = {"atomicAdd(&$a[$0], $t(0))", "atomicExch(&$a[$0], $1)"},
    [NONTEMPORAL] = {"__builtin_nontemporal_load(&$a[$0])", "__builtin_nontemporal_store($1, &$a[$0])"},
    [NONTEMPORAL_HALF] = {"load_as_half(&$a[$0])", NULL},
};

static void print_text(struct printer *p, const struct expression *e, const char *text);

static const char *builtin_name(const struct program *program, enum builtin builtin)
{
    return program->flat && flat_names[builtin] ? flat_names[builtin] : builtin_names[builtin];
}

static void print_constant(struct printer *p, enum type type, uint64_t value)
{
    if (type == I32)
        fprintf(p->file, (int32_t)value == INT32_MIN ? "i32(%d)" : "%d", (int32_t)value);
    else if (type_is_float(type))
        fprintf(p->file, "%s(%a)", type_names[type], value_to_double(value));
    else
        fprintf(p->file, "%s(%#" PRIx64 ")", type_names[type], value);
}

static void print_member_type(struct printer *p, const struct member *member)
{
    if (member->is_bit_int)
        fprintf(p->file, "%s_BitInt(%d)", member->is_signed ? "" : "unsigned ", member->bits);
    else
        fprintf(p->file, "%c%d", member->is_signed ? 'i' : 'u', member->bits);
}

/* Those that every function has, with their types or without. A kernel gets only the arrays in global memory. */
static void print_parameters(struct printer *p, bool of_kernel, bool typed)
{
    fputs(typed ? "i32 small, u32 word, i64 wide, f32 real" : "small, word, wide, real", p->file);
    for (int k = 0; k < RECORDS; k++) {
        if (!p->program->arrays[k].size || (of_kernel && !array_is_global(k)))
            continue;
        fputs(typed && k < RESULT ? ", const " : ", ", p->file);
        if (typed)
            fprintf(p->file, "%s *", type_names[p->program->arrays[k].type]);
        fputs(array_names[k], p->file);
    }
    if (program_has(p->program, HIDDEN_POINTERS))
        fputs(typed ? ", void *const *table" : ", table", p->file);
}

static void print_record_parameters(struct printer *p)
{
    const struct record *record = &p->program->record;
    for (int k = 0; k < record->member_count; k++) {
        if (record->members[k].length > 1)
            continue;
        fputs(", ", p->file);
        print_member_type(p, &record->members[k]);
        fprintf(p->file, " m%d", k);
    }
    fprintf(p->file, ", %s_record record, %s_record *records", p->program->name, p->program->name);
}

static void print_board_offset(struct printer *p)
{
    fprintf(p->file, "%s * %d", p->program->flat ? "blockIdx.x" : "BLOCK", p->program->board_pitch);
}

/* The table has the address of each array in global memory, and a null pointer for each other. */
static void print_pointer(struct printer *p, const struct expression *e)
{
    const char *name = array_names[e->number], *type = type_names[p->program->arrays[e->number].type];
    if (e->operands[2])
        print_text(p, e, "($2 ? $o : ");
    if (e->route == DIRECT) {
        fputs(name, p->file);
    } else if (e->route != THROUGH_MEMORY) {
        fprintf(p->file, "%s_%s", e->route == SECOND_NAME ? "second" : "third", type);
    } else if (!array_is_global(e->number)) {
        fprintf(p->file, "moved(%s, table[%d])", name, e->number);
    } else if (e->number == BOARD) {
        fprintf(p->file, "((%s *)table[%d] + ", type, e->number);
        print_board_offset(p);
        fputc(')', p->file);
    } else {
        fprintf(p->file, "((%s *)table[%d])", type, e->number);
    }
    if (e->operands[2])
        fputc(')', p->file);
}

static void print_member(struct printer *p, const struct expression *e)
{
    static const char *const places[PLACE_COUNT] = {"record.m$n", "m$n", "among($1, &record, &copy0, &copy1)->m$n",
                                                    "local.m$n", "records[$i].m$n"};
    print_text(p, e, places[e->other]);
    if (e->operands[0])
        print_text(p, e, "[$0]");
}

static void print_field(struct printer *p, const struct expression *e, char letter)
{
    switch (letter) {
    case 't':
        fputs(type_names[e->type], p->file);
        break;
    case 'c':
        print_constant(p, e->type, e->constant);
        break;
    case 'n':
        fprintf(p->file, "%d", e->number);
        break;
    case 'b':
        fputs(builtin_name(p->program, e->number), p->file);
        break;
    case 'a':
        print_pointer(p, e);
        break;
    case 'o':
        fputs(array_names[e->other], p->file);
        break;
    case 's':
        fprintf(p->file, "%d", e->spelling);
        break;
    case 'i':
        fputs(builtin_name(p->program, GLOBAL), p->file);
        break;
    case 'k': /* the locks that guard an array */
        fputs(array_names[array_is_global(e->number) ? LOCKS : SHARED_LOCKS], p->file);
        break;
    case 'x': /* the block's two words to wait on */
        fputs(e->number == LOCKS ? "locks + LOCK_COUNT + 2 * BLOCK" : "shared_locks + LOCK_COUNT", p->file);
        break;
    case 'r':
        print_member(p, e);
        break;
    case 'd':
        fprintf(p->file, "%d", p->program->record.members[e->number].bits);
        break;
    case 'y':
        print_text(p, e, e->other == IN_LOCAL ? "local = records[$i]" : "records[$i] = local");
        break;
    case 'w':
        fprintf(p->file, e->number ? "%d" : "warpSize", e->number);
        break;
    case 'l': /* opens a shuffle's arguments with its lanes */
        fprintf(p->file, e->mask == NONE ? "<false>(__ballot(1), " : "<true>(v%d, ", e->mask);
        break;
    case 'm': /* opens a vote's */
        fprintf(p->file, e->mask == NONE ? "(" : "_sync(v%d, ", e->mask);
        break;
    case 'f': /* a function, and the one after it */
    case 'g':
        fprintf(p->file, "%s_helper%d", p->program->name, e->number + (letter == 'g'));
        break;
    default:
        print_parameters(p, false, false);
    }
}

static void print_expression(struct printer *p, const struct expression *e)
{
    bool has_idioms = program_has(p->program, LOOP_IDIOMS) && !program_has(p->program, LONG_HELPERS);
    if (e->op == LOAD || e->op == STORE)
        print_text(p, e, access_spellings[e->manner][e->op == STORE]);
    else if (program_has(p->program, CUDA) && cuda_spellings[e->op])
        print_text(p, e, cuda_spellings[e->op]);
    else
        print_text(p, e, (has_idioms && idiom_spellings[e->op] ? idiom_spellings : spellings)[e->op]);
}

static void print_text(struct printer *p, const struct expression *e, const char *text)
{
    for (; *text; text++) {
        if (*text != '$')
            fputc(*text, p->file);
        else if (*++text <= '2')
            print_expression(p, e->operands[*text - '0']);
        else
            print_field(p, e, *text);
    }
}

/* One line. In the text, $v is the statement's variable, $i its id, $0 its value, $1 its entry and $2 its step. */
static void print_line(struct printer *p, const struct statement *s, const char *text)
{
    fprintf(p->file, "%*s", 4 * p->indent, "");
    for (; *text; text++) {
        if (*text != '$')
            fputc(*text, p->file);
        else if (*++text <= '2')
            print_expression(p, *text == '0' ? s->value : *text == '1' ? s->entry : s->step);
        else
            fprintf(p->file, *text == 'v' ? "v%d" : "%d", *text == 'v' ? s->variable : s->id);
    }
    fputc('\n', p->file);
}

static void print_statement(struct printer *p, const struct statement *s);

static void print_body(struct printer *p, const struct statement *s)
{
    p->indent++;
    for (; s; s = s->next)
        if (!p->program->removed[s->id])
            print_statement(p, s);
    p->indent--;
}

static void print_if(struct printer *p, const struct statement *s)
{
    if (s->variable != NONE) {
        struct expression ballot = {.op = BALLOT, .mask = s->mask, .operands = {s->value}};
        print_line(p, &(struct statement){.variable = s->variable, .value = &ballot}, "$v = $0;");
    }
    print_line(p, s, "if ($0) {");
    print_body(p, s->bodies[0]);
    if (s->bodies[1]) {
        print_line(p, s, "} else {");
        print_body(p, s->bodies[1]);
    }
    print_line(p, s, "}");
}

static void print_loop(struct printer p, const struct statement *s)
{
    p.loop = p.breakable = s;
    if (s->kind != FOR)
        print_line(&p, s, "$v = 0;");
    if (s->kind == TANGLE)
        print_line(&p, s, "if ($1) goto middle$i;");
    print_line(&p, s, s->kind == FOR ? "for ($v = 0; $v < $0; $v++) {" : "do {");
    print_body(&p, s->bodies[0]);
    if (s->kind == TANGLE) {
        print_line(&p, s, "middle$i:;");
        print_body(&p, s->bodies[1]);
    }
    print_line(&p, s, s->kind == FOR ? "next$i:; } after$i:;" : "next$i:; } while ($v++, $v < $0); after$i:;");
}

static void print_range(struct printer *p, const struct statement *s)
{
    if (s->count)
        fprintf(p->file, s->count == NONE ? "#pragma unroll\n" : "#pragma unroll %d\n", s->count);
    print_line(p, s, "for ($v = $1; $0; $v = $2) {");
    print_body(p, s->bodies[0]);
    print_line(p, s, "}");
}

static void print_switch(struct printer p, const struct statement *s)
{
    static const char *const labels[MAX_BODIES] = {"case 0:;", "case 1:;", "case 2:;", "default:;"};
    p.breakable = s;
    print_line(&p, s, "switch ($0) {");
    for (int k = 0; k < MAX_BODIES; k++) {
        print_line(&p, s, labels[k]);
        print_body(&p, s->bodies[k]);
    }
    print_line(&p, s, "} after$i:;");
}

static void print_statement(struct printer *p, const struct statement *s)
{
    switch (s->kind) {
    case ASSIGN:
        print_line(p, s, s->variable == NONE ? "$0;" : "$v = $0;");
        break;
    case IF:
        print_if(p, s);
        break;
    case FOR:
    case DO:
    case TANGLE:
        print_loop(*p, s);
        break;
    case SWITCH:
        print_switch(*p, s);
        break;
    case SCOPE:
    case GRAPH:
    case PHASE:
        print_line(p, s, s->kind != PHASE ? "{" : "__syncthreads(); {");
        print_body(p, s->bodies[0]);
        print_line(p, s, s->kind != PHASE ? "} after$i:;" : "} __syncthreads();");
        break;
    case RANGE:
        print_range(p, s);
        break;
    case COPIES:
        for (int k = 0; k < s->count; k++)
            print_body(p, s->bodies[0]);
        break;
    case LABEL:
        print_line(p, s, "label$i:;");
        break;
    case GOTO:
        print_line(p, s->target, "goto label$i;");
        break;
    case BREAK:
        print_line(p, s->target, s->target == p->breakable ? "break;" : "goto after$i;");
        break;
    case CONTINUE:
        print_line(p, s->target, s->target == p->loop ? "continue;" : "goto next$i;");
        break;
    case RETURN:
        print_line(p, s, p->in_kernel ? "return;" : "return v0;");
    }
}

static bool uses(const struct expression *e, int array)
{
    if (!e)
        return false;
    bool names = (e->op >= LOAD && e->op <= LOCKED_ADD) || e->op == HAND_OVER || e->op == RELAY;
    if (e->op >= CALL || (names && (e->number == array || (e->operands[2] && e->other == array))))
        return true;
    if (array == SHARED_LOCKS ? e->op == LOCKED_ADD && !array_is_global(e->number)
                              : e->op == SAME_ARRAY && array_is_private(array))
        return true;
    return uses(e->operands[0], array) || uses(e->operands[1], array) || uses(e->operands[2], array);
}

static bool body_uses(const struct program *program, const struct statement *s, int array)
{
    for (; s; s = s->next) {
        bool used = uses(s->value, array) || uses(s->entry, array) || uses(s->step, array);
        for (int k = 0; k < MAX_BODIES && !used; k++)
            used = body_uses(program, s->bodies[k], array);
        if (used && !program->removed[s->id])
            return true;
    }
    return false;
}

/* Only those in use, so that a kernel without shared memory need have no barrier. */
static void print_arrays(struct printer *p, const struct statement *body)
{
    static const char *const shared_fill = "fill(%s, RANK, THREADS, %d, 0); __syncthreads();\n";
    for (int k = SHARED; k < RECORDS; k++) {
        const struct array *array = &p->program->arrays[k];
        if (!array->size || array_is_global(k) || !body_uses(p->program, body, k))
            continue;
        if (k == DYNAMIC_SHARED)
            fprintf(p->file, "    extern __shared__ u64 words[]; auto *dynamic = (%s *)words; ",
                    type_names[array->type]);
        else
            fprintf(p->file, "    %s%s %s[%d]; ", array_is_private(k) ? "" : "__shared__ ", type_names[array->type],
                    array_names[k], array->size);
        const char *fill = array_is_private(k) ? "fill(%s, 0, 1, %d, RANK);\n" : shared_fill;
        fprintf(p->file, k == SHARED_LOCKS ? "clear(%s, %d);\n" : fill, array_names[k], array->size);
    }
}

static void print_prologue(struct printer *p, const struct statement *body)
{
    const struct program *program = p->program;
    if (program->idle_layers > 0)
        fputs("    if (blockIdx.z > 0) return;\n", p->file);
    if (program->board_pitch) {
        fputs("    board += ", p->file);
        print_board_offset(p);
        fputs(";\n", p->file);
    }
    if (program->record.size)
        fprintf(p->file, "    %s_record copy0 = record, copy1 = record, local = record;\n", program->name);
    print_arrays(p, body);
}

static void print_record(struct printer *p)
{
    const struct record *record = &p->program->record;
    bool pragma = record->packing > 1 || (record->packing && record->member_count % 2);
    if (pragma)
        fprintf(p->file, "#pragma pack(push, %d)\n", record->packing);
    fprintf(p->file, "struct %s%s_record {\n", record->packing && !pragma ? "__attribute__((packed)) " : "",
            p->program->name);
    for (int k = 0; k < record->member_count; k++) {
        fputs("    ", p->file);
        print_member_type(p, &record->members[k]);
        fprintf(p->file, record->members[k].length > 1 ? " m%d[%d];" : " m%d;", k, record->members[k].length);
        fprintf(p->file, " // at %d\n", record->members[k].offset);
    }
    fprintf(p->file, "}; // %d bytes\n%s\n", record->size, pragma ? "#pragma pack(pop)\n" : "");
}

static void print_function(struct printer *p, int number)
{
    const struct function *function = &p->program->functions[number];
    p->in_kernel = number == p->program->function_count - 1;
    if (p->in_kernel)
        fprintf(p->file, "extern \"C\" __global__ void %s(", p->program->name);
    else
        fprintf(p->file, "static __device__ %su32 %s_helper%d(", function->noinline ? "__attribute__((noinline)) " : "",
                p->program->name, number);
    print_parameters(p, p->in_kernel, true);
    if (p->in_kernel && p->program->record.size)
        print_record_parameters(p);
    fputs(p->in_kernel ? ")\n{\n   " : ", u32 v1, i32 v2)\n{\n   ", p->file);
    for (int k = 0; k < function->variable_count; k++)
        if (p->in_kernel || (k != PARAMETER && k != DEPTH))
            fprintf(p->file, " %s v%d = 0;", type_names[function->variables[k]], k);
    fputc('\n', p->file);
    if (p->in_kernel)
        print_prologue(p, function->body);
    print_body(p, function->body);
    fputs(p->in_kernel ? "}\n\n" : "    return v0;\n}\n\n", p->file);
}

void program_print(const struct program *program, FILE *file)
{
    struct printer p = {.file = file, .program = program};
    const uint64_t *arguments = program->arguments;
    fprintf(file, "// Grid %dx%dx%d, block %dx%dx%d; small = %d, word = %#x, wide = %#" PRIx64 ", real = %a.\n",
            program->grid[0], program->grid[1], 1 + program->idle_layers, program->block[0], program->block[1],
            program->block[2], (int)arguments[SMALL_ARGUMENT], (unsigned)arguments[WORD_ARGUMENT],
            arguments[WIDE_ARGUMENT], value_to_double(arguments[FLOAT_ARGUMENT]));
    fputs("// Features:", file);
    for (int k = 0; k < FEATURE_COUNT; k++)
        if (program_has(program, k))
            fprintf(file, " %s", feature_name(k));
    fputs(program->misaligned ? ". The arrays are misaligned.\n" : ".\n", file);
    if (program->record.size)
        print_record(&p);
    if (program_has(program, SHARED_NAMES)) {
        const char *type = type_names[program->arrays[DYNAMIC_SHARED].type];
        fprintf(file, "extern __shared__ %s second_%s[], third_%s[];\n\n", type, type, type);
    }
    for (int k = 0; k < program->function_count; k++)
        print_function(&p, k);
}

const char *program_array_name(int array)
{
    return array_names[array];
}
