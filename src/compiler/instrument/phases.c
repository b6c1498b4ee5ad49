/* Finds the reads of shared memory that cannot race. A phase is all that threads can run from one barrier to the next.
 * Most kernels write a variable in one phase and read it in another, and those reads then need no shadow. */
#include "compiler/instrument/steps.h"
#include "compiler/ir/ops.h"

struct phase {
    struct rh_checks *checks;
    struct rh_map seen; /* blocks */
    LLVMValueRef *starts;
    size_t start_count;
    struct rh_check_site **reads;
    size_t read_count;
    uint64_t written; /* a bit for each variable, some of them sharing one */
};

static bool is_barrier(LLVMValueRef instruction)
{
    return rh_op_of_call(instruction) == RH_OP_BARRIER || rh_op_of_call(instruction) == RH_OP_BARRIER_COUNT;
}

struct rh_check_site *rh_site_of_check(const struct rh_checks *checks, LLVMValueRef instruction, LLVMValueRef *address)
{
    bool is_range = rh_callee(instruction) && !strcmp(rh_name(rh_callee(instruction)), "rh_check_range");
    if (!is_range && rh_op_of_call(instruction) != RH_OP_CPU_CHECK_ACCESS)
        return NULL;
    if (address)
        *address = LLVMGetOperand(instruction, is_range ? 3 : 1);
    return &checks->sites[LLVMConstIntGetZExtValue(LLVMGetOperand(instruction, is_range))];
}

/* All variables without a size are the same memory. */
static uint64_t variables_of(const struct rh_checks *checks, const struct rh_check_site *site)
{
    if (site->base != RH_BASE_SHARED)
        return site->base == RH_BASE_UNKNOWN && !site->is_global ? UINT64_MAX : 0;
    return UINT64_C(1) << (checks->variables[site->variable].is_dynamic ? 63 : site->variable % 63);
}

static void follow(struct phase *phase, LLVMValueRef instruction)
{
    struct rh_arena *arena = &phase->checks->unit->arena;
    for (; !LLVMIsATerminatorInst(instruction); instruction = LLVMGetNextInstruction(instruction)) {
        struct rh_check_site *site = rh_site_of_check(phase->checks, instruction, NULL);
        if (is_barrier(instruction))
            return;
        if (rh_callee(instruction) && !LLVMIsDeclaration(rh_callee(instruction)))
            phase->written = UINT64_MAX;
        else if (site && site->action != RH_ACTION_READ)
            phase->written |= variables_of(phase->checks, site);
        else if (site && site->base == RH_BASE_SHARED)
            RH_PUSH(arena, phase->reads, phase->read_count, site);
    }
    for (unsigned i = 0; i < LLVMGetNumSuccessors(instruction); i++)
        if (!rh_map_at(&phase->seen, LLVMGetSuccessor(instruction, i))->number++)
            RH_PUSH(arena, phase->starts, phase->start_count,
                    LLVMGetFirstInstruction(LLVMGetSuccessor(instruction, i)));
}

static void judge_phase(struct rh_checks *checks, LLVMValueRef start)
{
    struct phase phase = {.checks = checks, .seen = {.arena = &checks->unit->arena}};
    follow(&phase, start);
    for (size_t i = 0; i < phase.start_count; i++)
        follow(&phase, phase.starts[i]);
    for (size_t i = 0; i < phase.read_count; i++)
        if (phase.written & variables_of(checks, phase.reads[i]))
            phase.reads[i]->cannot_race = false;
}

void rh_find_safe_reads(struct rh_checks *checks)
{
    LLVMValueRef kernel = checks->unit->kernel;
    RH_EACH_BLOCK (block, kernel)
        RH_EACH_INSTRUCTION (instruction, block) {
            struct rh_check_site *site = rh_site_of_check(checks, instruction, NULL);
            if (site && site->action == RH_ACTION_READ && site->base == RH_BASE_SHARED)
                site->cannot_race = true;
        }
    judge_phase(checks, LLVMGetFirstInstruction(LLVMGetEntryBasicBlock(kernel)));
    RH_EACH_BLOCK (block, kernel)
        RH_EACH_INSTRUCTION (instruction, block)
            if (is_barrier(instruction))
                judge_phase(checks, LLVMGetNextInstruction(instruction));
}
