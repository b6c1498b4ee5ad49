/* Finds whether a write by absent lanes could end a wait. It may do so through other warps, so what any loop of the
 * kernel waits for counts; and through the host or another kernel, if the kernel does not write that itself. */
#include "compiler/analysis/affine.h"
#include "compiler/analysis/counters.h"
#include "compiler/analysis/effects.h"
#include "compiler/analysis/origins.h"
#include "compiler/analysis/waits.h"
#include "compiler/progress/survey.h"

struct waits {
    struct rh_survey *survey;
    LLVMValueRef *reads;
    size_t count;
    bool has_fence, involves_outsiders;
};

enum contact { NEVER, UNKNOWN, SAME_OBJECT };

static bool calls_program(const struct rh_survey *survey, LLVMValueRef instruction)
{
    LLVMValueRef callee = rh_callee(instruction);
    return callee && !LLVMIsDeclaration(callee) && !rh_has_string_attribute(callee, survey->trusted);
}

static LLVMValueRef written_pointer(LLVMValueRef instruction)
{
    return LLVMIsAMemIntrinsic(instruction) ? LLVMGetOperand(instruction, 0)
           : LLVMIsALoadInst(instruction)   ? NULL
                                            : rh_accessed_pointer(instruction);
}

static uint64_t size_of(const struct rh_unit *unit, LLVMValueRef access)
{
    LLVMTypeRef type =
        LLVMIsALoadInst(access) ? LLVMTypeOf(access) : LLVMTypeOf(LLVMGetOperand(access, !LLVMIsAStoreInst(access)));
    return LLVMStoreSizeOfType(LLVMGetModuleDataLayout(unit->module), type);
}

/* Of the structs in one array, whichever elements they are in. */
static bool are_other_members(struct rh_unit *unit, LLVMValueRef a, LLVMValueRef b)
{
    struct rh_affine sums[2];
    uint64_t factors = UINT64_C(1) << 31;
    if (!rh_accessed_pointer(a) || !rh_accessed_pointer(b))
        return false;
    for (unsigned side = 0; side < 2; side++) {
        rh_affine_address(&(struct rh_affine_rules){.unit = unit}, rh_accessed_pointer(side ? b : a), &sums[side]);
        for (unsigned i = 0; i < sums[side].count; i++)
            factors |= (uint64_t)sums[side].addends[i].factor;
    }
    uint64_t period = factors & -factors, distance = (uint64_t)(sums[1].constant - sums[0].constant) & (period - 1);
    return !sums[0].overflows && !sums[1].overflows && sums[0].root == sums[1].root &&
           !LLVMIsAInstruction(sums[0].root) && distance >= size_of(unit, a) && period - distance >= size_of(unit, b);
}

/* Pointers that were read from memory cannot be told apart, and count as one. */
static enum contact contact_of(const struct rh_survey *survey, LLVMValueRef write, LLVMValueRef read)
{
    struct rh_unit *unit = survey->unit;
    if (!written_pointer(write) || !rh_accessed_pointer(read))
        return written_pointer(write) || calls_program(survey, write) ? SAME_OBJECT : NEVER;
    struct rh_origins written = rh_origins_of(&unit->arena, written_pointer(write));
    struct rh_origins sought = rh_origins_of(&unit->arena, rh_accessed_pointer(read));
    enum contact contact = NEVER;
    for (unsigned i = 0; i < written.count; i++)
        for (unsigned j = 0; j < sought.count; j++) {
            LLVMValueRef a = written.items[i], b = sought.items[j];
            if (!LLVMIsAAllocaInst(a) && !LLVMIsAAllocaInst(b) && rh_origins_may_meet(unit, a, b))
                contact =
                    RH_MAX(contact, a == b || (LLVMIsAInstruction(a) && LLVMIsAInstruction(b)) ? SAME_OBJECT : UNKNOWN);
        }
    return contact && are_other_members(unit, write, read) ? NEVER : contact;
}

bool rh_writes_for(struct rh_survey *survey, LLVMValueRef write, LLVMValueRef read)
{
    return contact_of(survey, write, read) == SAME_OBJECT;
}

static bool is_signal(const struct rh_survey *survey, LLVMValueRef write)
{
    if (calls_program(survey, write))
        return true;
    return written_pointer(write) && (LLVMIsACallInst(write) ? rh_interactions(write) : !rh_is_plain_access(write));
}

/* As one that takes the next piece of work does. */
static bool counts_up(LLVMValueRef atomic)
{
    if (!LLVMIsAAtomicRMWInst(atomic))
        return false;
    LLVMValueRef step = LLVMGetOperand(atomic, 1);
    return LLVMGetAtomicRMWBinOp(atomic) == LLVMAtomicRMWBinOpUIncWrap ||
           (LLVMGetAtomicRMWBinOp(atomic) == LLVMAtomicRMWBinOpAdd &&
            (!LLVMIsAConstant(step) || rh_small_constant(step) > 0));
}

/* Whether a write does nothing that a lane's own attempts do not: it counts the same way, sets the same bits, or swaps
 * only what that lane would have swapped. */
static bool is_same_attempt(LLVMValueRef write, LLVMValueRef attempt)
{
    if (rh_opcode_of(write) != rh_opcode_of(attempt) ||
        (!LLVMIsAAtomicRMWInst(write) && !LLVMIsAAtomicCmpXchgInst(write)))
        return false;
    if (LLVMIsAAtomicRMWInst(write) && LLVMGetAtomicRMWBinOp(write) != LLVMGetAtomicRMWBinOp(attempt))
        return false;
    LLVMValueRef operand = LLVMGetOperand(write, 1), own = LLVMGetOperand(attempt, 1);
    if (counts_up(write) && counts_up(attempt) &&
        (operand == own || (LLVMIsAConstant(operand) && LLVMIsAConstant(own))))
        return true;
    return operand == own && !LLVMIsAInstruction(operand);
}

/* Whether a block is reached only after an attempt has found a value in its word. */
static bool has_found(const struct rh_cfg *cfg, const struct rh_basic_block *block, LLVMValueRef result,
                      LLVMValueRef value)
{
    RH_EACH_USE (use, result) {
        LLVMValueRef user = LLVMGetUser(use);
        bool is_success = LLVMIsAExtractValueInst(user) && *LLVMGetIndices(user);
        bool compares = LLVMIsAICmpInst(user) && LLVMGetICmpPredicate(user) <= LLVMIntNE;
        if ((is_success || compares) && LLVMGetOperand(is_success ? result : user, 1) == value &&
            rh_is_known_on_edge(cfg, block, NULL, user, is_success || LLVMGetICmpPredicate(user) == LLVMIntEQ))
            return true;
        if (LLVMIsAExtractValueInst(user) && !is_success && has_found(cfg, block, user, value))
            return true;
    }
    return false;
}

/* Whether a write only puts back what its lane took on the same trip round a loop, as the release of a lock may. Lanes
 * that are absent from all of that loop have taken nothing yet. */
static bool gives_back(const struct waits *waits, const struct rh_basic_block *header, LLVMValueRef write)
{
    const struct rh_cfg *cfg = &waits->survey->lanes.cfg;
    const struct rh_basic_block *block = rh_cfg_block_of(cfg, write);
    bool swaps = LLVMIsAAtomicRMWInst(write) && LLVMGetAtomicRMWBinOp(write) == LLVMAtomicRMWBinOpXchg;
    if ((!swaps && !LLVMIsAStoreInst(write)) || !block->loop ||
        (rh_loop_has(block->loop, header) && block->loop->header != header))
        return false;
    for (size_t i = 0; i < waits->count; i++) {
        LLVMValueRef attempt = waits->reads[i];
        if (written_pointer(attempt) == written_pointer(write) && rh_cfg_block_of(cfg, attempt)->loop == block->loop &&
            has_found(cfg, block, attempt, LLVMGetOperand(write, swaps)))
            return true;
    }
    return false;
}

/* With no fence, a plain write to what another thread waits for is a race. It counts only if it is plain to see. */
static bool may_end_a_wait(const struct waits *waits, LLVMValueRef write)
{
    bool signals = is_signal(waits->survey, write) || (waits->has_fence && written_pointer(write));
    for (size_t i = 0; i < waits->count; i++)
        if (contact_of(waits->survey, write, waits->reads[i]) >= (signals ? UNKNOWN : SAME_OBJECT) &&
            !is_same_attempt(write, waits->reads[i]))
            return true;
    return signals && waits->involves_outsiders;
}

static bool is_up_to_outsiders(const struct rh_survey *survey, const struct rh_loop *loop, LLVMValueRef read)
{
    const struct rh_cfg *cfg = &survey->lanes.cfg;
    struct rh_affine address;
    if (!rh_accessed_pointer(read) || counts_up(read))
        return !rh_accessed_pointer(read);
    rh_affine_address(&(struct rh_affine_rules){.unit = survey->unit}, rh_accessed_pointer(read), &address);
    for (unsigned i = 0; i < address.count; i++)
        if (!rh_is_invariant(cfg, loop, address.addends[i].value) && !LLVMIsACallInst(address.addends[i].value))
            return false;
    RH_EACH_OF (block, cfg->blocks)
        RH_EACH_INSTRUCTION (write, block->ref)
            if (!is_same_attempt(write, read) && contact_of(survey, write, read) == SAME_OBJECT)
                return false;
    return true;
}

static bool has_fence(const struct rh_cfg *cfg)
{
    RH_EACH_OF (block, cfg->blocks)
        RH_EACH_INSTRUCTION (instruction, block->ref)
            if (LLVMIsAtomic(instruction) && rh_interactions(instruction) & RH_FENCES)
                return true;
    return false;
}

bool rh_awaits_absent_lanes(struct rh_survey *survey)
{
    struct rh_unit *unit = survey->unit;
    const struct rh_cfg *cfg = &survey->lanes.cfg;
    struct waits waits = {.survey = survey, .has_fence = has_fence(cfg)};
    struct rh_basic_blocks headers = {0};
    for (unsigned i = 0; i < cfg->loop_count; i++) {
        const struct rh_loop *loop = cfg->loops[i];
        struct rh_awaited awaited = rh_find_awaited(unit, &survey->interactions, cfg, survey->lanes.nodes, loop);
        if (awaited.count && !rh_is_known_to_end(cfg, loop))
            rh_basic_blocks_add(&unit->arena, &headers, loop->header);
        for (size_t j = 0; j < awaited.count; j++) {
            LLVMValueRef read = awaited.reads[j];
            RH_PUSH(&unit->arena, waits.reads, waits.count, read);
            waits.involves_outsiders |=
                (waits.has_fence || !rh_is_plain_access(read)) && is_up_to_outsiders(survey, loop, read);
        }
    }
    RH_EACH_OF (header, headers) {
        struct rh_prospects prospects = rh_prospects_of_absent(survey, header, NULL);
        unit->progress.may_wait_apart |= prospects.are_absent;
        for (size_t i = 0; i < prospects.count; i++)
            if (may_end_a_wait(&waits, prospects.instructions[i]) &&
                !gives_back(&waits, header, prospects.instructions[i]))
                return true;
    }
    return false;
}

static bool may_read_beyond_block(struct rh_arena *arena, LLVMValueRef instruction)
{
    if (LLVMIsACallInst(instruction))
        return !rh_op_of_call(instruction) && !rh_is_pure_call(instruction) && !rh_is_lifetime_mark(instruction);
    if (!rh_accessed_pointer(instruction) || LLVMIsAStoreInst(instruction))
        return false;
    struct rh_origins origins = rh_origins_of(arena, rh_accessed_pointer(instruction));
    for (unsigned i = 0; i < origins.count; i++)
        if (LLVMGetPointerAddressSpace(LLVMTypeOf(origins.items[i])) != RH_SPACE_SHARED)
            return true;
    return false;
}

/* Any read counts, since a loop may pass it on to a flag that is awaited. */
bool rh_waits_within_block(struct rh_survey *survey)
{
    struct rh_unit *unit = survey->unit;
    const struct rh_cfg *cfg = &survey->lanes.cfg;
    struct rh_map interactions = rh_find_interactions(unit);
    RH_EACH_FUNCTION (function, unit->module)
        if (function != unit->kernel && rh_map_get(&interactions, function).number & RH_ORDERS)
            return false;
    bool waits = false;
    for (unsigned i = 0; i < cfg->loop_count; i++) {
        if (!rh_find_awaited(unit, &interactions, cfg, survey->lanes.nodes, cfg->loops[i]).count)
            continue;
        RH_EACH_OF (block, rh_loop_blocks(cfg, cfg->loops[i]))
            RH_EACH_INSTRUCTION (instruction, block->ref)
                if (may_read_beyond_block(&unit->arena, instruction))
                    return false;
        waits = true;
    }
    return waits;
}
