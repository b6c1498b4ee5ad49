/* Writes a program as HIP, in terms of prelude.h. */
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

static const char *const array_names[ARRAY_COUNT] = {"in0",    "in1",    "in2",    "result",  "out0",   "out1",
                                                     "count0", "count1", "shared", "dynamic", "local0", "local1"};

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
                                                         "PIXEL"};

/* After $: an operand's number, or a letter that print_field explains. */
static const char *const spellings[OP_COUNT] = {
    [AND] = "$t($0 & $1)",
    [OR] = "$t($0 | $1)",
    [XOR] = "$t($0 ^ $1)",
    [SHIFT_LEFT] = "shl($0, $1)",
    [SHIFT_RIGHT] = "shr($0, $1)",
    [REMAINDER] = "rem($0, $1)",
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
    [CONSTANT] = "$c",
    [VARIABLE] = "v$n",
    [BUILTIN] = "$b",
    [LOAD] = "$a[$0]",
    [STORE] = "$a[$0] = $1",
    [ATOMIC_ADD] = "atomicAdd(&$a[$0], $1)",
    [ATOMIC_MINIMUM] = "atomicMin(&$a[$0], $1)",
    [ATOMIC_MAXIMUM] = "atomicMax(&$a[$0], $1)",
    [ATOMIC_AND] = "atomicAnd(&$a[$0], $1)",
    [ATOMIC_OR] = "atomicOr(&$a[$0], $1)",
    [ATOMIC_XOR] = "atomicXor(&$a[$0], $1)",
    [SHUFFLE] = "shuffle$l$0, $1, $w)",
    [SHUFFLE_UP] = "shuffle_up$l$0, $1, $w)",
    [SHUFFLE_DOWN] = "shuffle_down$l$0, $1, $w)",
    [SHUFFLE_XOR] = "shuffle_xor$l$0, $1, $w)",
    [BALLOT] = "u64(__ballot$m$0))",
    [ANY] = "i32(__any$m$0) != 0)",
    [ALL] = "i32(__all$m$0) != 0)",
    [BARRIER] = "__syncthreads()",
    [BARRIER_COUNT] = "__syncthreads_count($0)",
    [CALL] = "$f($p, $0, $1)",
    [CALL_POINTER] = "($2 ? $g : $f)($p, $0, $1)",
};

static void print_constant(struct printer *p, enum type type, uint64_t value)
{
    if (type == I32)
        fprintf(p->file, (int32_t)value == INT32_MIN ? "i32(%d)" : "%d", (int32_t)value);
    else if (type_is_float(type))
        fprintf(p->file, "%s(%a)", type_names[type], value_to_double(value));
    else
        fprintf(p->file, "%s(%#" PRIx64 ")", type_names[type], value);
}

/* The scalar arguments and the first `arrays` arrays, with their types or without. */
static void print_parameters(struct printer *p, int arrays, bool typed)
{
    fputs(typed ? "i32 small, u32 word, i64 wide, f32 real" : "small, word, wide, real", p->file);
    for (int k = 0; k < arrays; k++) {
        fputs(typed && k < RESULT ? ", const " : ", ", p->file);
        if (typed)
            fprintf(p->file, "%s *", type_names[p->program->arrays[k].type]);
        fputs(array_names[k], p->file);
    }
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
        fputs(builtin_names[e->number], p->file);
        break;
    case 'a':
        fputs(array_names[e->number], p->file);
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
        print_parameters(p, ARRAY_COUNT, false);
    }
}

static void print_expression(struct printer *p, const struct expression *e)
{
    for (const char *at = spellings[e->op]; *at; at++) {
        if (*at != '$')
            fputc(*at, p->file);
        else if (*++at <= '2')
            print_expression(p, e->operands[*at - '0']);
        else
            print_field(p, e, *at);
    }
}

/* One line. In the text, $v is the statement's variable, $i its id, $0 its value and $1 its entry. */
static void print_line(struct printer *p, const struct statement *s, const char *text)
{
    fprintf(p->file, "%*s", 4 * p->indent, "");
    for (; *text; text++) {
        if (*text != '$')
            fputc(*text, p->file);
        else if (*++text <= '1')
            print_expression(p, *text == '0' ? s->value : s->entry);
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
    case PHASE:
        print_line(p, s, s->kind == SCOPE ? "{" : "__syncthreads(); {");
        print_body(p, s->bodies[0]);
        print_line(p, s, s->kind == SCOPE ? "} after$i:;" : "} __syncthreads();");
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
    if (e->op >= CALL || (e->op >= LOAD && e->op <= ATOMIC_XOR && e->number == array))
        return true;
    return uses(e->operands[0], array) || uses(e->operands[1], array) || uses(e->operands[2], array);
}

static bool body_uses(const struct program *program, const struct statement *s, int array)
{
    for (; s; s = s->next) {
        bool used = uses(s->value, array) || uses(s->entry, array);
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
    for (int k = SHARED; k < ARRAY_COUNT; k++) {
        const struct array *array = &p->program->arrays[k];
        if (!body_uses(p->program, body, k))
            continue;
        if (k == DYNAMIC_SHARED)
            fprintf(p->file, "    extern __shared__ u64 words[]; auto *dynamic = (%s *)words; ",
                    type_names[array->type]);
        else
            fprintf(p->file, "    %s%s %s[%d]; ", k == SHARED ? "__shared__ " : "", type_names[array->type],
                    array_names[k], array->size);
        fprintf(p->file, k < PRIVATES ? shared_fill : "fill(%s, 0, 1, %d, RANK);\n", array_names[k], array->size);
    }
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
    print_parameters(p, p->in_kernel ? SHARED : ARRAY_COUNT, true);
    fputs(p->in_kernel ? ")\n{\n   " : ", u32 v1, i32 v2)\n{\n   ", p->file);
    for (int k = 0; k < function->variable_count; k++)
        if (p->in_kernel || (k != PARAMETER && k != DEPTH))
            fprintf(p->file, " %s v%d = 0;", type_names[function->variables[k]], k);
    fputc('\n', p->file);
    if (p->in_kernel && p->program->idle_layers > 0)
        fputs("    if (blockIdx.z > 0) return;\n", p->file);
    if (p->in_kernel)
        print_arrays(p, function->body);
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
    for (int k = 0; k < program->function_count; k++)
        print_function(&p, k);
}

const char *program_array_name(int array)
{
    return array_names[array];
}
