/* cub/ and thrust/ lead to libraries that are written in HIP. Their warp functions have no masks, and go ahead with
 * whichever lanes are at them. CUB's interface says which lanes take part in each call, so this marks the call with
 * those. */
#include <stdlib.h>
#include <string.h>

#include "compiler/analysis/effects.h"
#include "compiler/progress/progress.h"
#include "compiler/progress/survey.h"
#include "util/demangle.h"

enum { LANES = 32, WHOLE_WARP = -1, LAST_ARGUMENT = -2 };

/* By the start of the name of a class or function. The first that fits counts. */
static const struct collective {
    const char *name;
    int lanes; /* the place of the template argument that gives their number, if it is not one of the above */
} collectives[] = {
    {"WarpReduce", 1},
    {"WarpScan", 1},
    {"WarpExchange", 2},
    {"WarpMergeSort", 2},
    {"BlockMergeSortStrategy", 2},
    {"WarpLoad", 3},
    {"WarpStore", 3},
    {"Block", WHOLE_WARP},
    {"MatchAny", WHOLE_WARP},
    {"Shuffle", LAST_ARGUMENT},
    {"WARP_", LAST_ARGUMENT},
};

/* As cuda/include/detail/hide_cuda.h marks them. */
bool rh_is_from_hip_library(LLVMValueRef function)
{
    static const char key[] = "llvm.assume", mark[] = "rosehip_hip_library";
    LLVMAttributeRef attribute = LLVMGetStringAttributeAtIndex(function, LLVMAttributeFunctionIndex, key, strlen(key));
    unsigned length;
    const char *text = attribute ? LLVMGetStringAttributeValue(attribute, &length) : NULL;
    return text && memmem(text, length, mark, strlen(mark));
}

static bool has_library(LLVMModuleRef module)
{
    RH_EACH_FUNCTION (function, module)
        if (rh_is_from_hip_library(function))
            return true;
    return false;
}

struct rh_collectives rh_find_collectives(struct rh_unit *unit)
{
    struct rh_collectives found = {0};
    if (!unit->is_cuda || !has_library(unit->module))
        return found;
    struct rh_map interactions = rh_find_interactions(unit);
    if (rh_is_from_hip_library(unit->kernel)) {
        unit->is_cuda = !(rh_map_get(&interactions, unit->kernel).number & RH_READS_LANES);
        return found;
    }
    RH_EACH_FUNCTION (function, unit->module)
        if (rh_is_from_hip_library(function) && rh_map_get(&interactions, function).number & RH_READS_LANES)
            RH_EACH_USE (use, function)
                if (rh_callee(LLVMGetUser(use)) == function &&
                    !rh_is_from_hip_library(rh_function_of(LLVMGetUser(use))))
                    RH_PUSH(&unit->arena, found.calls, found.count, LLVMGetUser(use));
    return found;
}

/* Looks at the parts of a mangled name, up to its first template arguments. */
static const struct collective *look_up(const char *name)
{
    const char *part = !strncmp(name, "_ZNK", 4) ? name + 4 : !strncmp(name, "_ZN", 3) ? name + 3 : "";
    if (strncmp(part, "3cub", 4) != 0)
        return NULL;
    char *text;
    for (size_t length; (length = strtoul(part, &text, 10)) && length <= strlen(text); part = text + length)
        for (size_t i = 0; i < RH_COUNT(collectives); i++)
            if (!strncmp(text, collectives[i].name, strlen(collectives[i].name)))
                return &collectives[i];
    return NULL;
}

/* Zero if the function has no such argument. */
static unsigned long lanes_of(LLVMValueRef function, const struct collective *collective)
{
    if (collective->lanes == WHOLE_WARP)
        return LANES;
    char *name = rh_demangle(rh_name(function));
    const char *at = name ? strstr(name, collective->name) : NULL;
    int depth = 0, place = 0;
    for (at = at ? strchr(at, '<') : NULL; at && *at && place < collective->lanes; at++) {
        depth += (*at == '<' || *at == '(') - (*at == '>' || *at == ')');
        place += *at == ',' && depth == 1;
    }
    unsigned long lanes = at ? strtoul(at, NULL, 10) : 0;
    free(name);
    return lanes;
}

static LLVMValueRef build_members(struct rh_unit *unit, LLVMValueRef call)
{
    LLVMBuilderRef builder = unit->builder;
    LLVMTypeRef i32 = LLVMInt32TypeInContext(unit->context);
    const struct collective *collective = look_up(rh_name(rh_callee(call)));
    if (collective && collective->lanes == LAST_ARGUMENT) {
        LLVMValueRef mask = LLVMGetOperand(call, RH_MAX(LLVMGetNumArgOperands(call), 1) - 1);
        return rh_integer_bits(mask) >= LANES ? LLVMBuildTrunc(builder, mask, i32, "") : LLVMConstNull(i32);
    }
    unsigned long lanes = collective ? lanes_of(rh_callee(call), collective) : 0;
    if (!lanes || lanes >= LANES)
        return rh_integer(i32, lanes ? -1 : 0);
    LLVMValueRef lane = rh_build_op(builder, RH_OP_LANE_ID, i32), size = rh_integer(i32, (int64_t)lanes);
    LLVMValueRef first = lanes & (lanes - 1) ? LLVMBuildSub(builder, lane, LLVMBuildURem(builder, lane, size, ""), "")
                                             : LLVMBuildAnd(builder, lane, rh_integer(i32, -(int64_t)lanes), "");
    return LLVMBuildShl(builder, rh_integer(i32, (INT64_C(1) << lanes) - 1), first, "");
}

static void mark(struct rh_unit *unit, const char *name, LLVMValueRef *arguments, unsigned count)
{
    LLVMValueRef function =
        rh_callee(rh_build_call(unit->builder, name, LLVMVoidTypeInContext(unit->context), arguments, count));
    rh_add_attribute(function, LLVMAttributeFunctionIndex, "convergent", 0);
    rh_add_attribute(function, LLVMAttributeFunctionIndex, "nounwind", 0);
    rh_add_attribute(function, LLVMAttributeFunctionIndex, "willreturn", 0);
    rh_add_attribute(function, LLVMAttributeFunctionIndex, "memory", RH_MEMORY_INACCESSIBLE);
}

void rh_mark_collectives(struct rh_unit *unit, const struct rh_collectives *found)
{
    for (size_t i = 0; i < found->count; i++) {
        rh_position_before(unit->builder, found->calls[i]);
        mark(unit, RH_COLLECTIVE_BEGIN, RH_VALUES(build_members(unit, found->calls[i])));
        rh_position_before(unit->builder, LLVMGetNextInstruction(found->calls[i]));
        mark(unit, RH_COLLECTIVE_END, NULL, 0);
    }
}
