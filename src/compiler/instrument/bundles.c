/* Finds the accesses of one statement that lie side by side, as a struct's members do when it is copied. The run-time
 * side can then judge them as one access, which keeps its records of them short. */
#include <llvm-c/DebugInfo.h>

#include "compiler/analysis/effects.h"
#include "compiler/analysis/pointers.h"
#include "compiler/instrument/steps.h"
#include "compiler/ir/ops.h"
#include "util/log.h"

enum { MOST_BYTES = 64, MOST_ACCESSES = 64 };

struct access {
    uint32_t site;
    LLVMValueRef root;
    int64_t offset;
    LLVMMetadataRef place;
};

/* Consecutive plain accesses, with nothing between them that could wait. */
struct stretch {
    struct rh_checks *checks;
    struct access accesses[MOST_ACCESSES];
    unsigned count;
    unsigned bundles; /* in all stretches */
};

static bool is_same_line(LLVMMetadataRef a, LLVMMetadataRef b)
{
    return a == b || (a && b && LLVMDILocationGetLine(a) == LLVMDILocationGetLine(b) &&
                      LLVMDILocationGetScope(a) == LLVMDILocationGetScope(b) &&
                      LLVMDILocationGetInlinedAt(a) == LLVMDILocationGetInlinedAt(b));
}

static void gather(struct stretch *stretch, unsigned first)
{
    struct rh_check_site *sites = stretch->checks->sites;
    const struct access *leader = &stretch->accesses[first], *members[MOST_ACCESSES] = {leader};
    const struct rh_check_site *model = &sites[leader->site];
    int64_t low = leader->offset, high = low + model->size;
    unsigned count = 1;
    for (const struct access *next = leader + 1; next < stretch->accesses + stretch->count; next++) {
        const struct rh_check_site *site = &sites[next->site];
        bool joins = !site->bundle_size && site->action == model->action && site->cannot_race == model->cannot_race &&
                     next->root == leader->root && is_same_line(next->place, leader->place) &&
                     (next->offset == high || next->offset + site->size == low) &&
                     high - low + site->size <= MOST_BYTES;
        if (!joins && (model->action != RH_ACTION_READ || site->action != RH_ACTION_READ))
            break;
        if (!joins)
            continue;
        low = RH_MIN(low, next->offset);
        high = RH_MAX(high, next->offset + site->size);
        members[count++] = next;
    }
    stretch->bundles += count > 1;
    for (unsigned i = 0; count > 1 && i < count; i++) {
        struct rh_check_site *site = &sites[members[i]->site];
        site->bundle_size = high - low;
        site->bundle_offset = members[i]->offset - low;
        site->ends_bundle = i + 1 == count;
        site->leader = leader->site;
    }
}

static void end_stretch(struct stretch *stretch)
{
    for (unsigned i = 0; i < stretch->count; i++)
        if (!stretch->checks->sites[stretch->accesses[i].site].bundle_size)
            gather(stretch, i);
    stretch->count = 0;
}

/* The checker's other calls take none of the race check's locks, but for those that check a copy. */
static bool may_come_between(const struct rh_checks *checks, LLVMValueRef call)
{
    LLVMValueRef callee = rh_callee(call);
    if (!callee || !LLVMIsDeclaration(callee) || rh_interactions(call) || rh_op_of_call(call) == RH_OP_CPU_CHECK_SYNC ||
        rh_site_of_check(checks, call, NULL))
        return false;
    return rh_op_of_call(call) || LLVMGetIntrinsicID(callee) || rh_is_pure_call(call) ||
           rh_name_starts(callee, "rh.") || rh_name_starts(callee, "rh_check_");
}

static void visit(struct stretch *stretch, LLVMValueRef call)
{
    if (rh_op_of_call(call) != RH_OP_CPU_CHECK_ACCESS) {
        if (!may_come_between(stretch->checks, call))
            end_stretch(stretch);
        return;
    }
    struct access access = {.site = LLVMConstIntGetZExtValue(LLVMGetOperand(call, 0)),
                            .place = LLVMInstructionGetDebugLoc(call)};
    access.root = rh_constant_root(LLVMGetModuleDataLayout(stretch->checks->unit->module), LLVMGetOperand(call, 1),
                                   &access.offset);
    bool is_plain = stretch->checks->sites[access.site].manner == RH_MANNER_PLAIN;
    if (!is_plain || stretch->count == MOST_ACCESSES)
        end_stretch(stretch);
    if (is_plain)
        stretch->accesses[stretch->count++] = access;
}

void rh_find_check_bundles(struct rh_checks *checks)
{
    struct stretch stretch = {.checks = checks};
    RH_EACH_FUNCTION (function, checks->unit->module)
        RH_EACH_BLOCK (block, function) {
            RH_EACH_INSTRUCTION (instruction, block)
                if (LLVMIsACallInst(instruction))
                    visit(&stretch, instruction);
            end_stretch(&stretch);
        }
    if (stretch.bundles)
        rh_log("jit", "%s: bundles for the race check: %u", checks->unit->request->kernel, stretch.bundles);
}
