/* Replaces each statement by its instructions. A guard or a label starts a new block, and all code goes ahead of the
 * statement's call, until that is erased. */
#include <string.h>

#include "compiler/dialect/assembly.h"
#include "compiler/dialect/words.h"
#include "compiler/inline_ptx/inline_ptx.h"
#include "compiler/inline_ptx/machine.h"
#include "compiler/ir/compound.h"
#include "compiler/ir/ops.h"

static void (*const lowerings[])(struct rh_ptx_machine *m) = {
#define RH_PTX(names, lower, operands, types, modifiers) rh_ptx_##lower,
#include "compiler/inline_ptx/syntax/instructions.def"
#undef RH_PTX
};

/* Control */

static LLVMBasicBlockRef new_block(struct rh_ptx_machine *m)
{
    return LLVMInsertBasicBlockInContext(m->unit->context, LLVMGetInstructionParent(m->call), "");
}

/* Has the code so far go through `block` on its way to the call, if the condition holds or is NULL. */
static void pass_through(struct rh_ptx_machine *m, LLVMBasicBlockRef block, LLVMValueRef condition)
{
    LLVMSetCurrentDebugLocation2(m->builder, NULL); /* which what is moved would take */
    LLVMBasicBlockRef front = rh_split_before(m->builder, m->call), back = LLVMGetInstructionParent(m->call);
    LLVMInstructionEraseFromParent(LLVMGetBasicBlockTerminator(front));
    LLVMMoveBasicBlockAfter(block, front);
    rh_position_before(m->builder, m->call);
    LLVMPositionBuilderAtEnd(m->builder, front);
    LLVMBuildCondBr(m->builder, condition ? condition : number(m, 1, 1), block, back);
    LLVMPositionBuilderAtEnd(m->builder, block);
    rh_position_before(m->builder, LLVMBuildBr(m->builder, back));
}

/* These two have a block to themselves. */
void rh_ptx_branch(struct rh_ptx_machine *m)
{
    LLVMValueRef jump = LLVMGetBasicBlockTerminator(LLVMGetInsertBlock(m->builder));
    LLVMSetSuccessor(jump, 0, m->labels[m->in->operands->integer]);
}

void rh_ptx_exit(struct rh_ptx_machine *m)
{
    if (LLVMGetFunctionCallConv(m->function) != LLVMAMDGPUKERNELCallConv) {
        m->objection = "only a kernel's own body can end its thread";
        return;
    }
    LLVMValueRef jump = LLVMGetBasicBlockTerminator(LLVMGetInsertBlock(m->builder));
    LLVMBuildRetVoid(m->builder);
    LLVMInstructionEraseFromParent(jump);
}

void rh_ptx_trap(struct rh_ptx_machine *m)
{
    rh_build_intrinsic(m->builder, "llvm.trap", NULL, 0, NULL, 0);
}

void rh_ptx_sleep(struct rh_ptx_machine *m)
{
    rh_build_op(m->builder, RH_OP_YIELD, LLVMVoidTypeInContext(m->unit->context));
}

void rh_ptx_nothing(struct rh_ptx_machine *m)
{
    (void)m;
}

static void lower_instruction(struct rh_ptx_machine *m, size_t index)
{
    const struct rh_ptx_instruction *in = m->in;
    if (in->label) {
        pass_through(m, m->labels[index], NULL);
    } else {
        if (in->guard.kind != RH_PTX_ABSENT)
            pass_through(m, new_block(m), rh_ptx_read(m, &in->guard, *rh_ptx_type_named("pred")));
        else if (is_named(m, "bra exit"))
            pass_through(m, new_block(m), NULL);
        lowerings[in->form](m);
    }
    rh_position_before(m->builder, m->call);
}

/* Statements */

static struct rh_ptx_register describe(const struct rh_register *operand, const char *constraint)
{
    struct rh_ptx_register reg = {.bits = operand->type ? rh_bit_count(operand->type) : 0};
    if (strchr("ni", *constraint) && LLVMIsAConstantInt(operand->value) && reg.bits <= 64) {
        reg.is_constant = true;
        reg.constant = reg.bits == 1 ? !LLVMIsNull(operand->value) : LLVMConstIntGetSExtValue(operand->value);
    }
    return reg;
}

static struct rh_ptx_statement describe_all(struct rh_ptx_machine *m, const struct rh_assembly *assembly)
{
    struct rh_ptx_statement statement = {.operands =
                                             RH_NEW(&m->unit->arena, struct rh_ptx_register, assembly->register_count),
                                         .operand_count = assembly->register_count};
    for (size_t i = 0; i < assembly->register_count; i++)
        statement.operands[i] = describe(&assembly->registers[i], assembly->registers[i].constraint);
    return statement;
}

/* An input that is tied to an output shares its variable. A bool or a char has a word, as it may serve as scratch. */
static void enter(struct rh_ptx_machine *m, const struct rh_assembly *assembly, struct rh_ptx_register *operands)
{
    for (size_t i = 0; i < assembly->register_count; i++) {
        const struct rh_register *operand = &assembly->registers[i];
        if (!operands[i].bits || operands[i].is_constant)
            continue;
        operands[i].home = operands[operand->home].home;
        if (!operands[i].home)
            operands[i].home =
                rh_ptx_variable(m, m->function, operands[i].bits < 16 ? integer_type(m, 32) : operand->type);
        if (operand->value)
            rh_ptx_write(m, &(struct rh_ptx_operand){RH_PTX_REGISTER, .reg = &operands[i]}, operand->value, false);
    }
}

static LLVMValueRef gather_results(struct rh_ptx_machine *m, const struct rh_assembly *assembly,
                                   struct rh_ptx_register *operands)
{
    LLVMTypeRef type = LLVMTypeOf(m->call);
    LLVMValueRef results = LLVMGetTypeKind(type) == LLVMStructTypeKind ? LLVMGetPoison(type) : NULL;
    for (unsigned i = 0, count = 0; i < assembly->register_count; i++) {
        LLVMTypeRef wanted = assembly->registers[i].type;
        if (!assembly->registers[i].is_result)
            continue;
        LLVMValueRef value =
            operands[i].bits ? rh_ptx_cast(m, rh_ptx_contents(m, &operands[i]), wanted, false) : LLVMConstNull(wanted);
        if (!results)
            return value;
        results = rh_build_with_member(m->builder, results, count++, value);
    }
    return results;
}

/* A clobber of memory is a fence within the thread. An access has it on both sides. */
static void lower_statement(struct rh_ptx_machine *m, const struct rh_assembly *assembly,
                            const struct rh_ptx_statement *statement)
{
    bool accesses = false;
    m->labels = RH_NEW(&m->unit->arena, LLVMBasicBlockRef, statement->count);
    for (size_t i = 0; i < statement->count; i++) {
        m->labels[i] = statement->instructions[i].label ? new_block(m) : NULL;
        accesses |= rh_word_matches(statement->instructions[i].name, "ld* st atom red cp");
    }
    rh_position_before(m->builder, m->call);
    enter(m, assembly, statement->operands);
    if (assembly->clobbers_memory)
        rh_ptx_build_fence(m, LLVMAtomicOrderingSequentiallyConsistent, "singlethread");
    for (size_t i = 0; i < statement->count && !m->objection; i++) {
        m->in = &statement->instructions[i];
        lower_instruction(m, i);
    }
    if (m->objection)
        return;
    if (assembly->clobbers_memory && accesses)
        rh_ptx_build_fence(m, LLVMAtomicOrderingSequentiallyConsistent, "singlethread");
    rh_replace(m->call, gather_results(m, assembly, statement->operands));
}

static struct rh_ptx_refusal translate_statement(struct rh_ptx_machine *m, struct rh_ptx_scope *scope)
{
    struct rh_assembly assembly;
    bool is_amds = rh_parse_assembly(&m->unit->arena, m->call, &assembly);
    struct rh_ptx_statement statement = describe_all(m, &assembly);
    const char *template = LLVMGetInlineAsmAsmString(LLVMGetCalledValue(m->call), &(size_t){0});
    bool is_ptx = rh_ptx_parse(&m->unit->arena, scope, template, &statement);
    if (is_amds && (!is_ptx || !statement.count))
        return (struct rh_ptx_refusal){0};
    if (!is_ptx)
        return (struct rh_ptx_refusal){m->call, statement.refused, statement.reason};
    lower_statement(m, &assembly, &statement);
    return m->objection ? (struct rh_ptx_refusal){m->call, m->in->text, m->objection} : (struct rh_ptx_refusal){0};
}

/* Clang leaves the statements in the source's order, in which one may declare registers for later ones. */
static struct rh_ptx_refusal translate_function(struct rh_ptx_machine *m)
{
    LLVMValueRef *calls = NULL;
    size_t count = 0;
    RH_EACH_BLOCK (block, m->function)
        RH_EACH_INSTRUCTION (instruction, block)
            if (rh_is_assembly(instruction))
                RH_PUSH(&m->unit->arena, calls, count, instruction);
    struct rh_ptx_scope scope = {0};
    struct rh_ptx_refusal refusal = {0};
    for (size_t i = 0; i < count && !refusal.call; i++) {
        m->call = calls[i];
        refusal = translate_statement(m, &scope);
    }
    return refusal;
}

struct rh_ptx_refusal rh_translate_inline_ptx(struct rh_unit *unit)
{
    struct rh_ptx_machine m = {.unit = unit, .builder = unit->builder, .carries = {.arena = &unit->arena}};
    struct rh_ptx_refusal refusal = {0};
    RH_EACH_FUNCTION (function, unit->module) {
        m.function = function;
        if (!refusal.call && rh_has_string_attribute(function, RH_CUDA_ATTRIBUTE))
            refusal = translate_function(&m);
    }
    if (!refusal.call)
        rh_ptx_pass_carries(&m);
    return refusal;
}
