/* Decides how far to unroll loops, and has LLVM do it. Its own limits suit a CPU: a GPU thread hides the latency of
 * memory only by having many loads under way, and keeps an array in registers only if every index is constant. A
 * loop with a pragma is left to that. */
#include <string.h>

#include "compiler/analysis/counters.h"
#include "compiler/analysis/effects.h"
#include "compiler/opt/bit_loops.h"
#include "compiler/ptx/opt/opt.h"

/* Sizes are in instructions, after unrolling. Measured on an H100 over bench/: half of each size costs a naive matrix
 * product 11%, and as much for arithmetic as for loads costs a hash 40%. */
enum {
    WHOLE_SIZE = 1200,
    PRIVATE_SIZE = 6000, /* for a loop that indexes a private array */
    PART_SIZE = 400,
    ARITHMETIC_SIZE = 128, /* for a loop with no load, whole or in part */
    SHARED_SIZE = 64,
    MAX_COPIES = 16,
    RUN_TIME_COPIES = 4, /* more would leave short loops all in the remainder */
    STRIDE_LOADS = 8,    /* under way in a loop over the grid, which often has one trip and should keep few registers */
    DIVISION_SIZE = 20,
    MAX_ROUNDS = 6,
};

struct body {
    uint64_t size, full_size; /* the second counts what a division expands to */
    unsigned loads;
    bool indexes_private, interacts, calls;
};

unsigned rh_ptx_size_of(LLVMValueRef instruction)
{
    LLVMOpcode opcode = LLVMGetInstructionOpcode(instruction);
    LLVMValueRef callee = rh_callee(instruction);
    if (opcode == LLVMFDiv || (rh_is_division(opcode) && !LLVMIsAConstant(LLVMGetOperand(instruction, 1))) ||
        (callee &&
         (!LLVMIsDeclaration(callee) || strstr(rh_name(callee), "sqrt.rn") || rh_name_starts(callee, "llvm.sqrt."))))
        return DIVISION_SIZE;
    return opcode != LLVMPHI && opcode != LLVMGetElementPtr && !LLVMIsACastInst(instruction);
}

static struct body measure(const struct rh_cfg *cfg, const struct rh_loop *loop)
{
    struct body body = {0};
    for (unsigned i = loop->header->index; i < loop->end; i++)
        RH_EACH_INSTRUCTION (instruction, cfg->blocks.items[i]->ref) {
            LLVMValueRef pointer = rh_accessed_pointer(instruction), callee = rh_callee(instruction);
            body.size += rh_ptx_size_of(instruction) != 0;
            body.full_size += rh_ptx_size_of(instruction);
            body.indexes_private |= pointer && rh_is_private_element(pointer);
            body.loads += LLVMIsALoadInst(instruction) != NULL;
            body.interacts |= rh_interactions(instruction) != 0;
            body.calls |= callee && !LLVMIsDeclaration(callee);
        }
    return body;
}

static bool request_whole(struct rh_unit *unit, const struct rh_cfg *cfg, const struct rh_loop *loop)
{
    struct rh_counter counter;
    struct rh_trips trips;
    bool counts = rh_find_trips(cfg, loop, &counter, &trips);
    uint64_t count = counts ? trips.count : rh_geometric_trips(cfg, loop);
    LLVMValueRef latch = rh_latch_branch(cfg, loop);
    if (!count || rh_has_unroll_pragma(latch))
        return false;
    struct body body = measure(cfg, loop);
    uint64_t room = body.indexes_private ? PRIVATE_SIZE : body.loads ? WHOLE_SIZE : ARITHMETIC_SIZE;
    if (!rh_is_innermost(cfg, loop))
        room = body.indexes_private ? WHOLE_SIZE : 0;
    /* Even with calls, a distance that halves is worth having as constants. */
    if ((counts && body.calls && !body.indexes_private) || count * body.size > room)
        return false;
    rh_request_unrolling(unit, latch, 0, 1);
    return true;
}

/* A power of two lets loads merge into vectors. */
static unsigned choose_copies(const struct rh_trips *trips, const struct body *body)
{
    /* A loop that a block's threads share out, up to a constant, disappears but for the test of its last round. */
    if (!trips->count && trips->from_zero && trips->from_zero <= MAX_COPIES &&
        trips->from_zero * body->size <= WHOLE_SIZE)
        return (unsigned)trips->from_zero;
    unsigned most = (unsigned)RH_MIN((body->loads ? PART_SIZE : ARITHMETIC_SIZE) / RH_MAX(body->size, 1),
                                     trips->count ? MAX_COPIES : RUN_TIME_COPIES),
             copies = 1;
    while (2 * copies <= most)
        copies *= 2;
    return copies;
}

static void request_part(struct rh_unit *unit, const struct rh_cfg *cfg, const struct rh_loop *loop)
{
    struct rh_counter counter;
    struct rh_trips trips;
    if (!rh_find_trips(cfg, loop, &counter, &trips))
        return;
    rh_ptx_widen_indices(unit, cfg, loop);
    struct body body = measure(cfg, loop);
    unsigned copies = choose_copies(&trips, &body);
    /* Lanes that meet must not be parted between the copies and a remainder. */
    while (body.interacts && copies > 1 && (!trips.count || trips.count % copies || copies > RUN_TIME_COPIES))
        copies--;
    if (copies == 1 || body.calls || rh_has_unroll_pragma(rh_latch_branch(cfg, loop)))
        return;
    /* A loop that the lanes share out often has one trip, and a long body gains too little from more to be worth it. */
    if (!trips.count && !trips.from_zero && rh_small_constant(counter.step) >= RH_PTX_LANES &&
        body.full_size > SHARED_SIZE)
        return;
    bool strides = !LLVMIsAConstant(counter.step) && body.loads;
    while (strides && copies > 1 && copies * body.loads > STRIDE_LOADS)
        copies /= 2;
    if (copies > 1 && !(strides && rh_ptx_unroll_strides(unit, cfg, loop, &counter, copies)))
        rh_request_unrolling(unit, rh_latch_branch(cfg, loop), copies, copies > 2 ? 2 : 1);
}

static bool request_wholes(struct rh_unit *unit, const struct rh_cfg *cfg, bool innermost)
{
    bool requested = false;
    for (unsigned i = 0; i < cfg->loop_count && (innermost || !requested); i++)
        if (rh_is_innermost(cfg, cfg->loops[i]) == innermost)
            requested |= request_whole(unit, cfg, cfg->loops[i]);
    return requested;
}

/* Inner loops go first, and what they leave shows whether the outer ones fit too. Failing that, an outer loop may give
 * the inner ones their counts, as in eliminating a small matrix. */
static void unroll_wholly(struct rh_unit *unit, LLVMValueRef function)
{
    for (int round = 0; round < MAX_ROUNDS; round++) {
        struct rh_cfg cfg;
        rh_cfg_init(&cfg, &unit->arena, function);
        if (!request_wholes(unit, &cfg, true) && !request_wholes(unit, &cfg, false))
            return;
        rh_pass_tidy(unit);
        rh_pass_require(unit, function, RH_FORM_LOOPS);
    }
}

static void request_parts(struct rh_unit *unit, LLVMValueRef function)
{
    struct rh_cfg cfg;
    rh_cfg_init(&cfg, &unit->arena, function);
    for (unsigned i = 0; i < cfg.loop_count; i++)
        if (rh_is_innermost(&cfg, cfg.loops[i]))
            request_part(unit, &cfg, cfg.loops[i]);
}

void rh_ptx_unroll(struct rh_unit *unit)
{
    rh_pass_run(unit, NULL, RH_PASS_UNROLL_KNOWN_COUNTS);
    RH_RUN_ON(unit, unit->kernel, COUNT_BITS, rh_replace_bit_loops(unit));
    RH_EACH_FUNCTION (function, unit->module) {
        if (LLVMIsDeclaration(function))
            continue;
        RH_RUN_ON(unit, function, UNROLL_WHOLLY, unroll_wholly(unit, function));
        RH_RUN_ON(unit, function, UNROLL_PARTLY, request_parts(unit, function));
    }
    rh_pass_run(unit, NULL, RH_PASS_UNROLL_REQUESTED);
}
