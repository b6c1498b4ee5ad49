/* Says which accesses cannot overlap, given `__restrict__` and the `distinct` fact.
 *
 * LLVM's `noalias` on a parameter also promises that no call touches that memory, and a barrier is the point where
 * other threads do. So the promise goes on the loads and stores themselves, as alias scopes, and only on those whose
 * pointer can be traced: a pointer read from memory may point anywhere. The attribute stays, or is added, only where
 * no other thread's write can become visible. */
#include "compiler/analysis/effects.h"
#include "compiler/analysis/origins.h"
#include "compiler/pass/pass.h"
#include "compiler/prepare/passes.h"

/* Where a pointer may come from. The low bits stand for the exclusive parameters. */
#define EXCLUSIVE UINT64_C(0xffffffff)
#define ELSEWHERE (UINT64_C(1) << 32) /* memory that no exclusive parameter points into */
#define UNKNOWN (UINT64_C(1) << 33)

struct aliasing {
    struct rh_unit *unit;
    uint32_t exclusive;
    struct rh_map parameters;
    LLVMMetadataRef scopes[RH_FACT_ARGUMENTS];
    uint64_t read, written; /* the origins of all accesses */
};

static bool is_pointer(LLVMValueRef value)
{
    return LLVMGetTypeKind(LLVMTypeOf(value)) == LLVMPointerTypeKind;
}

static uint64_t classify(const struct aliasing *aliasing, LLVMValueRef origin)
{
    if (LLVMIsAArgument(origin))
        return rh_map_get(&aliasing->parameters, origin).number;
    /* An argument may be the address of a __device__ variable. */
    return LLVMIsAAllocaInst(origin) ||
                   (LLVMIsAGlobalVariable(origin) && LLVMGetPointerAddressSpace(LLVMTypeOf(origin)) != RH_SPACE_GLOBAL)
               ? ELSEWHERE
               : UNKNOWN;
}

static uint64_t origin_of(const struct aliasing *aliasing, LLVMValueRef pointer)
{
    struct rh_origins origins = rh_origins_of(&aliasing->unit->arena, pointer);
    uint64_t origin = origins.may_be_null || !origins.count ? ELSEWHERE : 0;
    for (unsigned i = 0; i < origins.count; i++)
        origin |= classify(aliasing, origins.items[i]);
    return origin;
}

/* Adds to the scopes that inlining has left on the access. */
static void add_scopes(struct aliasing *aliasing, LLVMValueRef access, const char *kind, uint32_t parameters)
{
    if (!parameters)
        return;
    struct rh_unit *unit = aliasing->unit;
    LLVMValueRef old = rh_metadata(access, kind);
    unsigned count = old ? LLVMGetMDNodeNumOperands(old) : 0;
    LLVMValueRef *values = RH_NEW(&unit->arena, LLVMValueRef, count);
    LLVMMetadataRef *list = RH_NEW(&unit->arena, LLVMMetadataRef, count + __builtin_popcount(parameters));
    if (old)
        LLVMGetMDNodeOperands(old, values);
    for (unsigned i = 0; i < count; i++)
        list[i] = LLVMValueAsMetadata(values[i]);
    for (; parameters; parameters &= parameters - 1)
        list[count++] = aliasing->scopes[__builtin_ctz(parameters)];
    rh_set_metadata(access, kind, LLVMMDNodeInContext2(unit->context, list, count));
}

static void visit_access(struct aliasing *aliasing, LLVMValueRef access, LLVMValueRef pointer)
{
    uint64_t origin = origin_of(aliasing, pointer);
    *(LLVMIsALoadInst(access) ? &aliasing->read : &aliasing->written) |= origin;
    if (origin & UNKNOWN || rh_interactions(access))
        return;
    /* Membership promises that the access lies in those scopes and nowhere else. */
    if (!(origin & ELSEWHERE))
        add_scopes(aliasing, access, "alias.scope", origin & EXCLUSIVE);
    add_scopes(aliasing, access, "noalias", aliasing->exclusive & ~origin);
}

static void visit_call(struct aliasing *aliasing, LLVMValueRef call)
{
    LLVMValueRef callee = rh_callee(call);
    if (callee && !LLVMIsDeclaration(callee))
        aliasing->written |= UNKNOWN;
    for (unsigned i = 0; i < LLVMGetNumArgOperands(call); i++) {
        LLVMValueRef argument = LLVMGetOperand(call, i);
        if (is_pointer(argument))
            *(LLVMIsAMemIntrinsic(call) && i == 1 ? &aliasing->read : &aliasing->written) |=
                origin_of(aliasing, argument);
    }
}

static void find_exclusive(struct aliasing *aliasing)
{
    struct rh_unit *unit = aliasing->unit;
    LLVMMetadataRef domain = rh_distinct_node(&unit->arena, unit->context, NULL, 0);
    for (unsigned i = 0; i < LLVMCountParams(unit->kernel); i++) {
        LLVMValueRef parameter = LLVMGetParam(unit->kernel, i);
        bool exclusive = i < RH_FACT_ARGUMENTS && is_pointer(parameter) &&
                         !rh_attribute(unit->kernel, i + 1, "byref") &&
                         (unit->request->facts.distinct >> i & 1 || rh_attribute(unit->kernel, i + 1, "noalias")) &&
                         rh_pass_choose(unit, RH_PASS_ALIAS_SCOPES);
        /* The fact about another argument holds whatever the members point to. */
        uint64_t otherwise = rh_member_at(unit, i) ? UNKNOWN : ELSEWHERE;
        rh_map_at(&aliasing->parameters, parameter)->number = exclusive ? UINT64_C(1) << i : otherwise;
        if (exclusive) {
            aliasing->exclusive |= UINT32_C(1) << i;
            aliasing->scopes[i] = rh_distinct_node(&unit->arena, unit->context, &domain, 1);
        }
    }
}

static bool may_be_noalias(const struct aliasing *aliasing, unsigned index, unsigned interactions)
{
    if (index >= RH_FACT_ARGUMENTS || !(aliasing->exclusive >> index & 1) || interactions & (RH_POLLS | RH_FENCES))
        return false;
    bool written = aliasing->written >> index & 1;
    if (interactions & RH_WAITS && (written || aliasing->written & UNKNOWN))
        return false;
    if (rh_attribute(aliasing->unit->kernel, index + 1, "noalias"))
        return true;
    return !(aliasing->written & UNKNOWN) && !(written && aliasing->read & UNKNOWN);
}

void rh_mark_aliasing(struct rh_unit *unit)
{
    struct aliasing aliasing = {.unit = unit, .parameters = {.arena = &unit->arena}};
    find_exclusive(&aliasing);
    RH_EACH_BLOCK (block, unit->kernel)
        RH_EACH_INSTRUCTION (instruction, block) {
            LLVMValueRef pointer = rh_accessed_pointer(instruction);
            if (pointer)
                visit_access(&aliasing, instruction, pointer);
            else if (LLVMIsACallInst(instruction))
                visit_call(&aliasing, instruction);
        }

    struct rh_map interactions = rh_find_interactions(unit);
    for (unsigned i = 0; i < LLVMCountParams(unit->kernel); i++) {
        if (may_be_noalias(&aliasing, i, rh_map_get(&interactions, unit->kernel).number))
            rh_add_attribute(unit->kernel, i + 1, "noalias", 0);
        else
            rh_remove_attribute(unit->kernel, i + 1, "noalias");
    }
}
