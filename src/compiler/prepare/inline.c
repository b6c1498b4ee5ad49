/* Decides what to inline, callees first, and has LLVM do it. The decision knows nothing of the target or of the
 * launch, because it shapes which operations get fused. */
#include "abi/check.h"
#include "compiler/analysis/effects.h"
#include "compiler/pass/pass.h"
#include "compiler/prepare/passes.h"

/* In instructions after SROA. */
enum {
    TINY = 20,             /* a function this small costs less than a call */
    SMALL = 150,           /* one this small is inlined however many callers it has */
    GROWTH = 6000,         /* what the further copies of any other may add */
    FORCED_GROWTH = 500000 /* the same for one that waits on other threads, which runs far slower out of line */
};

struct node {
    LLVMValueRef function;
    LLVMValueRef next;   /* the instruction that the walk has come to */
    struct node *caller; /* on the walk's path */
    uint64_t size;       /* with its callees inlined */
    bool done, recursive, inlined;
};

struct inliner {
    struct rh_unit *unit;
    struct rh_map nodes, interactions;
};

static LLVMValueRef following(LLVMValueRef instruction)
{
    LLVMValueRef next = LLVMGetNextInstruction(instruction);
    if (next)
        return next;
    LLVMBasicBlockRef block = LLVMGetNextBasicBlock(LLVMGetInstructionParent(instruction));
    return block ? LLVMGetFirstInstruction(block) : NULL;
}

static struct node *enter(struct inliner *inliner, LLVMValueRef function, struct node *caller)
{
    struct node *node = RH_NEW(&inliner->unit->arena, struct node, 1);
    node->function = function;
    node->next = LLVMGetFirstInstruction(LLVMGetFirstBasicBlock(function));
    node->caller = caller;
    rh_map_at(&inliner->nodes, function)->pointer = node;
    return node;
}

/* Inlining would turn `noalias` into a promise about the barriers inside too. On the CPU it would also leave scopes
 * that hold for one call alone, which lanes that run different calls together cannot honour. */
static void weaken_parameters(struct inliner *inliner, LLVMValueRef function, unsigned interactions)
{
    if (!(interactions & RH_ORDERS) && !inliner->unit->target->shares_threads)
        return;
    for (unsigned i = 0; i < LLVMCountParams(function); i++)
        rh_remove_attribute(function, i + 1, "noalias");
}

static bool takes_pointer(LLVMValueRef function)
{
    RH_EACH (LLVMValueRef, parameter, LLVMGetFirstParam(function), LLVMGetNextParam)
        if (LLVMGetTypeKind(LLVMTypeOf(parameter)) == LLVMPointerTypeKind)
            return true;
    return false;
}

/* `noinline` is a hint. A function that works with other threads needs its caller's control flow in view: on the CPU
 * to be suspended, and on NVIDIA to know its lanes. The checker needs to see which variable a pointer came from. */
static bool asks_to_stay(struct inliner *inliner, struct node *node, unsigned interactions)
{
    if (!inliner->unit->target->shares_threads)
        interactions &= inliner->unit->target->knows_lanes ? 0 : RH_READS_LANES;
    if (inliner->unit->request->target.checks & RH_CHECKS(OUT_OF_BOUNDS) && takes_pointer(node->function))
        return false;
    return !interactions && node->size > TINY && rh_attribute(node->function, LLVMAttributeFunctionIndex, "noinline");
}

static void decide(struct inliner *inliner, struct node *node)
{
    node->done = true;
    if (node->function == inliner->unit->kernel || rh_attribute(node->function, LLVMAttributeFunctionIndex, "optnone"))
        return;
    uint64_t calls = 0;
    RH_EACH_USE (use, node->function)
        calls++;
    unsigned interactions = rh_map_get(&inliner->interactions, node->function).number;
    uint64_t budget = interactions ? FORCED_GROWTH : GROWTH;
    node->inlined = !node->recursive && !asks_to_stay(inliner, node, interactions) &&
                    (node->size <= SMALL || node->size * (calls - 1) <= budget);
    rh_remove_attribute(node->function, LLVMAttributeFunctionIndex, "noinline");
    rh_add_attribute(node->function, LLVMAttributeFunctionIndex, node->inlined ? "alwaysinline" : "noinline", 0);
    weaken_parameters(inliner, node->function, interactions);
}

/* Takes one step of a depth-first walk. Every cycle of calls has an edge back into the walk's path, so keeping the
 * targets of those edges breaks them all. */
static struct node *step(struct inliner *inliner, struct node *node)
{
    if (!node->next) {
        decide(inliner, node);
        return node->caller;
    }
    LLVMValueRef function = rh_callee(node->next);
    struct node *callee = NULL;
    if (function && !LLVMIsDeclaration(function)) {
        callee = rh_map_get(&inliner->nodes, function).pointer;
        if (!callee)
            return enter(inliner, function, node);
        callee->recursive |= !callee->done;
    }
    node->size += callee && callee->inlined ? callee->size : 1;
    node->next = following(node->next);
    return node;
}

void rh_inline(struct rh_unit *unit)
{
    struct inliner inliner = {
        .unit = unit, .nodes = {.arena = &unit->arena}, .interactions = rh_find_interactions(unit)};
    for (struct node *node = enter(&inliner, unit->kernel, NULL); node;)
        node = step(&inliner, node);
    rh_pass_tidy(unit);
}
