/* Decides how far to unroll loops, and has LLVM do it. Its own limits suit a CPU: a GPU thread hides the latency of
 * memory only by having many loads under way, and keeps an array in registers only if every index is constant. A
 * loop with a pragma is left to that. */
#include <string.h>

#include "compiler/ir/effects.h"
#include "compiler/ptx/counted.h"
#include "compiler/ptx/passes.h"

/* Sizes are in instructions, after unrolling. Measured on an H100 over bench/: half of each size costs a naive matrix
 * product 11%, and as much for arithmetic as for loads costs a hash 40%. */
enum {
    WHOLE_SIZE = 1200,
    PRIVATE_SIZE = 6000, /* for a loop that indexes a private array */
    PART_SIZE = 400,
    ARITHMETIC_SIZE = 128, /* for a loop with no load, whole or in part */
    MAX_COPIES = 16,
    RUN_TIME_COPIES = 4, /* more would leave short loops all in the remainder */
    MAX_ROUNDS = 4,
};

#define TIDY "instcombine<no-verify-fixpoint>,simplifycfg"
#define UNROLL "loop-unroll<O3;no-partial;no-runtime>,sroa," TIDY

struct body {
    uint64_t size;
    bool loads, indexes_private, interacts, calls;
};

static bool is_private_element(LLVMValueRef pointer)
{
    bool varies = false;
    for (; LLVMIsAGetElementPtrInst(pointer) || LLVMIsAAddrSpaceCastInst(pointer); pointer = LLVMGetOperand(pointer, 0))
        for (int i = 1; i < LLVMGetNumOperands(pointer); i++)
            varies |= !LLVMIsAConstant(LLVMGetOperand(pointer, i));
    return varies &&
           (LLVMIsAAllocaInst(pointer) ||
            (LLVMIsAArgument(pointer) && LLVMGetPointerAddressSpace(LLVMTypeOf(pointer)) == RH_SPACE_GENERIC));
}

static struct body measure(const struct rh_cfg *cfg, const struct rh_loop *loop)
{
    struct body body = {0};
    for (unsigned i = loop->header->index; i < loop->end; i++)
        RH_EACH_INSTRUCTION (instruction, cfg->blocks.items[i]->ref) {
            LLVMValueRef pointer = rh_accessed_pointer(instruction), callee = rh_callee(instruction);
            body.size +=
                !LLVMIsAPHINode(instruction) && !LLVMIsAGetElementPtrInst(instruction) && !LLVMIsACastInst(instruction);
            body.indexes_private |= pointer && is_private_element(pointer);
            body.loads |= LLVMIsALoadInst(instruction) != NULL;
            body.interacts |= rh_interactions(instruction) != 0;
            body.calls |= callee && !LLVMIsDeclaration(callee);
        }
    return body;
}

static LLVMValueRef latch_of(const struct rh_counter *counter)
{
    return LLVMGetBasicBlockTerminator(counter->latch->ref);
}

static bool has_pragma(LLVMValueRef latch)
{
    LLVMValueRef node = rh_metadata(latch, "llvm.loop");
    unsigned count = node ? LLVMGetMDNodeNumOperands(node) : 0;
    for (unsigned i = 1; i < count; i++) {
        LLVMValueRef property = LLVMGetOperand(node, i);
        unsigned length = 0;
        const char *name = LLVMIsAMDNode(property) && LLVMGetNumOperands(property) && LLVMGetOperand(property, 0)
                               ? LLVMGetMDString(LLVMGetOperand(property, 0), &length)
                               : NULL;
        if (name && length > strlen("llvm.loop.unroll.") &&
            !memcmp(name, "llvm.loop.unroll.", strlen("llvm.loop.unroll.")))
            return true;
    }
    return false;
}

static LLVMMetadataRef property(struct rh_unit *unit, const char *name, LLVMMetadataRef value)
{
    LLVMMetadataRef operands[] = {LLVMMDStringInContext2(unit->context, name, strlen(name)), value};
    return LLVMMDNodeInContext2(unit->context, operands, value ? 2 : 1);
}

static LLVMMetadataRef count_property(struct rh_unit *unit, unsigned copies)
{
    LLVMValueRef count = LLVMConstInt(LLVMInt32TypeInContext(unit->context), copies, false);
    return property(unit, "llvm.loop.unroll.count", LLVMValueAsMetadata(count));
}

/* With `copies` 0, asks for the whole loop. The follow-ups leave the driver's assembler free to unroll further, and
 * have the remainder take its iterations in pairs. */
static void request(struct rh_unit *unit, LLVMValueRef latch, unsigned copies)
{
    LLVMMetadataRef progress = property(unit, "llvm.loop.mustprogress", NULL);
    LLVMMetadataRef properties[] = {
        progress,
        copies ? count_property(unit, copies) : property(unit, "llvm.loop.unroll.full", NULL),
        property(unit, "llvm.loop.unroll.followup_unrolled", progress),
        property(unit, "llvm.loop.unroll.followup_remainder", copies > 2 ? count_property(unit, 2) : progress),
    };
    rh_set_metadata(latch, "llvm.loop",
                    rh_distinct_node(&unit->arena, unit->context, properties, RH_COUNT(properties)));
}

static bool request_whole(struct rh_unit *unit, const struct rh_cfg *cfg, const struct rh_loop *loop)
{
    struct rh_counter counter;
    struct rh_trips trips;
    if (!rh_find_trips(cfg, loop, &counter, &trips) || !trips.count || has_pragma(latch_of(&counter)))
        return false;
    struct body body = measure(cfg, loop);
    if (body.calls || trips.count * body.size > (body.indexes_private ? PRIVATE_SIZE
                                                 : body.loads         ? WHOLE_SIZE
                                                                      : ARITHMETIC_SIZE))
        return false;
    request(unit, latch_of(&counter), 0);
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
    if (copies > 1 && !body.interacts && !body.calls && !has_pragma(latch_of(&counter)))
        request(unit, latch_of(&counter), copies);
}

/* Inner loops go first, and what they leave shows whether the outer ones fit too. */
static bool unroll_wholly(struct rh_unit *unit, LLVMValueRef function, struct rh_cfg *cfg)
{
    for (int round = 0;; round++) {
        bool requested = false;
        rh_cfg_init(cfg, &unit->arena, function);
        for (unsigned i = 0; i < cfg->loop_count && round < MAX_ROUNDS; i++)
            if (rh_is_innermost(cfg, cfg->loops[i]))
                requested |= request_whole(unit, cfg, cfg->loops[i]);
        if (!requested)
            return true;
        if (!rh_unit_optimize_function(unit, function,
                                       "loop(loop-unroll-full),sroa," TIDY
                                       ",gvn,loop-mssa(licm),dse,loop(indvars)," RH_LOOP_FORM))
            return false;
    }
}

bool rh_ptx_unroll(struct rh_unit *unit)
{
    /* LLVM knows some counts that are not spelt as constants, such as that of `k = lane; k < 256; k += 32`. */
    if (!rh_unit_optimize(unit, "function(" UNROLL "," RH_LOOP_FORM ")"))
        return false;
    RH_EACH_FUNCTION (function, unit->module) {
        struct rh_cfg cfg;
        if (LLVMIsDeclaration(function))
            continue;
        if (!unroll_wholly(unit, function, &cfg))
            return false;
        for (unsigned i = 0; i < cfg.loop_count; i++)
            if (rh_is_innermost(&cfg, cfg.loops[i]))
                request_part(unit, &cfg, cfg.loops[i]);
    }
    return rh_unit_optimize(unit, "function(loop-mssa(licm)," UNROLL ",correlated-propagation," UNROLL ")");
}
