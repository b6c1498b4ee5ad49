/* Guards the accesses whose pointers have no known base, but may point into a local variable or one of the module's.
 *
 * The run-time side knows the locals. The module's variables have no gaps between them, so there it is the pointer that
 * an address was computed from, its root, which says what variable was meant. */
#include <stdlib.h>

#include "compiler/analysis/effects.h"
#include "compiler/analysis/origins.h"
#include "compiler/instrument/locals.h"

enum { MOST_CANDIDATES = 16, SPARE_BYTES = 64 };
enum { LEAST_GAP = 64 << 10 }; /* after an allocation. It only spares calls */

/* The variable that a root points into. If there is none, they are 0 and the greatest number. If only the run-time side
 * can tell, they are the root and 0. */
struct bounds {
    LLVMValueRef start, extent;
};

static LLVMValueRef root_of(LLVMValueRef pointer)
{
    while (rh_opcode_of(pointer) == LLVMGetElementPtr || rh_opcode_of(pointer) == LLVMAddrSpaceCast)
        pointer = LLVMGetOperand(pointer, 0);
    return pointer;
}

static struct bounds bounds_of_variable(struct rh_locals *locals, LLVMValueRef variable)
{
    uint64_t size = LLVMABISizeOfType(locals->layout, LLVMGlobalGetValueType(variable));
    return (struct bounds){rh_address_bits(locals->checks, variable), rh_integer(locals->checks->i64, (int64_t)size)};
}

static struct bounds choose(LLVMBuilderRef builder, LLVMValueRef condition, struct bounds yes, struct bounds no)
{
    LLVMValueRef start = LLVMBuildSelect(builder, condition, yes.start, no.start, "");
    return (struct bounds){start, LLVMBuildSelect(builder, condition, yes.extent, no.extent, "")};
}

/* Whether a pointer is in the module's segment, as far as the variables that the kernel names and the gap after it. */
static LLVMValueRef is_near_variables(struct rh_locals *locals, LLVMValueRef root)
{
    LLVMBuilderRef builder = locals->unit->builder;
    int64_t offset = 0, furthest = 0;
    for (unsigned i = RH_MOST_POINTEES; i--;)
        if (locals->variables[i]) {
            offset = strtoll(rh_name(locals->variables[i]) + strlen(RH_DATA_PREFIX), NULL, 10);
            furthest = RH_MAX(furthest, offset);
        }
    LLVMValueRef start = LLVMBuildSub(builder, rh_address_bits(locals->checks, locals->variables[0]),
                                      rh_integer(locals->checks->i64, offset), "");
    return LLVMBuildICmp(builder, LLVMIntULT, LLVMBuildSub(builder, rh_address_bits(locals->checks, root), start, ""),
                         rh_integer(locals->checks->i64, furthest + LEAST_GAP), "");
}

static struct bounds look_up(struct rh_locals *locals, LLVMValueRef root)
{
    LLVMBuilderRef builder = locals->unit->builder;
    struct bounds found = {LLVMConstNull(locals->checks->i64), LLVMConstAllOnes(locals->checks->i64)};
    uint64_t pointees = rh_pointees_of(locals, root), candidates = pointees & RH_POINTS_TO_VARIABLES;
    if (LLVMIsAConstant(root))
        return candidates && LLVMIsAGlobalVariable(root) ? bounds_of_variable(locals, root) : found;
    if (!(pointees & ~RH_POINTS_TO_LOCAL) || candidates & locals->shifted ||
        __builtin_popcountll(candidates) > MOST_CANDIDATES)
        return found;
    rh_position_before(builder, LLVMIsAArgument(root)
                                    ? LLVMGetFirstInstruction(LLVMGetEntryBasicBlock(LLVMGetParamParent(root)))
                                    : LLVMGetNextInstruction(root));
    if (pointees & RH_POINTS_TO_UNSEEN)
        found = choose(builder, is_near_variables(locals, root),
                       (struct bounds){rh_address_bits(locals->checks, root), found.start}, found);
    for (; candidates; candidates &= candidates - 1) {
        struct bounds own = bounds_of_variable(locals, locals->variables[__builtin_ctzll(candidates)]);
        LLVMValueRef offset = LLVMBuildSub(builder, rh_address_bits(locals->checks, root), own.start, "");
        found = choose(builder, LLVMBuildICmp(builder, LLVMIntULT, offset, own.extent, ""), own, found);
    }
    return found;
}

/* Moves the builder. */
static struct bounds bounds_of(struct rh_locals *locals, LLVMValueRef pointer)
{
    LLVMBuilderRef builder = locals->unit->builder;
    LLVMValueRef root = root_of(pointer);
    struct bounds *bounds = rh_map_get(&locals->bounds, root).pointer;
    if (bounds)
        return *bounds;
    bounds = rh_map_at(&locals->bounds, root)->pointer = RH_NEW(&locals->unit->arena, struct bounds, 1);
    if (LLVMIsAPHINode(root)) {
        rh_position_before(builder, root);
        bounds->start = LLVMBuildPhi(builder, locals->checks->i64, "");
        bounds->extent = LLVMBuildPhi(builder, locals->checks->i64, "");
        for (unsigned i = 0; i < LLVMCountIncoming(root); i++) {
            LLVMBasicBlockRef from = LLVMGetIncomingBlock(root, i);
            struct bounds incoming = bounds_of(locals, LLVMGetIncomingValue(root, i));
            LLVMAddIncoming(bounds->start, &incoming.start, &from, 1);
            LLVMAddIncoming(bounds->extent, &incoming.extent, &from, 1);
        }
    } else if (LLVMIsASelectInst(root)) { /* a loop may lead back here, so they are made before their operands */
        LLVMValueRef *parts[] = {&bounds->start, &bounds->extent};
        rh_position_before(builder, root);
        for (int i = 0; i < 2; i++) {
            LLVMValueRef blank = LLVMBuildFreeze(builder, LLVMConstNull(locals->checks->i64), "");
            *parts[i] = LLVMBuildSelect(builder, LLVMGetOperand(root, 0), blank, blank, "");
        }
        for (int side = 1; side <= 2; side++) {
            struct bounds chosen = bounds_of(locals, LLVMGetOperand(root, side));
            LLVMSetOperand(bounds->start, side, chosen.start);
            LLVMSetOperand(bounds->extent, side, chosen.extent);
        }
    } else {
        *bounds = look_up(locals, root);
    }
    return *bounds;
}

/* A pointer that was stored may be the end of one variable, which is the start of the next. */
static bool may_be_an_end(struct rh_locals *locals, LLVMValueRef pointer)
{
    struct rh_origins origins = rh_origins_of(&locals->unit->arena, pointer);
    for (unsigned i = 0; i < origins.count; i++) {
        uint64_t pointees = rh_pointees_of(locals, origins.items[i]) & ~RH_POINTS_TO_LOCAL;
        if (pointees & RH_POINTS_TO_UNSEEN || __builtin_popcountll(pointees) > 1)
            return true;
    }
    return false;
}

static void guard_variables(struct rh_locals *locals, LLVMValueRef instruction, LLVMValueRef pointer,
                            struct rh_check_site site, LLVMValueRef size)
{
    struct rh_checks *checks = locals->checks;
    LLVMBuilderRef builder = locals->unit->builder;
    struct bounds bounds = bounds_of(locals, pointer);
    rh_position_before(builder, instruction);
    LLVMValueRef address = rh_address_bits(checks, pointer), offset = LLVMBuildSub(builder, address, bounds.start, "");
    LLVMValueRef fine = LLVMBuildOr(builder, rh_build_inside(checks, offset, size, bounds.extent),
                                    LLVMBuildIsNull(builder, size, ""), "");
    if (!(rh_pointees_of(locals, pointer) & RH_POINTS_TO_VARIABLES)) /* this is the same in all lanes, as a rule */
        fine = LLVMBuildIsNotNull(builder, bounds.extent, "");
    else if (may_be_an_end(locals, pointer))
        fine = LLVMBuildOr(builder, fine, LLVMBuildICmp(builder, LLVMIntULT, address, bounds.start, ""), "");
    rh_build_check_if(checks, LLVMBuildNot(builder, fine, ""), "rh_check_overrun",
                      rh_add_site(checks, instruction, site), RH_VALUES(address, bounds.start, bounds.extent));
}

/* A stray access goes to a spare variable, and a stray copy has no length. */
static void guard_locals(struct rh_locals *locals, LLVMValueRef instruction, unsigned operand,
                         struct rh_check_site site, LLVMValueRef size)
{
    struct rh_checks *checks = locals->checks;
    struct rh_routine_facts *routine = rh_routine_of(locals, rh_function_of(instruction));
    LLVMBuilderRef builder = locals->unit->builder;
    LLVMValueRef pointer = LLVMGetOperand(instruction, operand);
    site.need = rh_map_get(&locals->needs, instruction).number == RH_NEEDS_TELLING + 1 ? RH_NEEDS_TELLING : 0;
    site.has_value = !locals->has_unframed;
    LLVMValueRef fine = rh_build_check(checks, "rh_check_reach", checks->i32, rh_add_site(checks, instruction, site),
                                       RH_VALUES(rh_address_bits(checks, pointer), size));
    fine = LLVMBuildIsNotNull(builder, fine, "");
    if (LLVMIsAMemIntrinsic(instruction)) {
        LLVMValueRef length = LLVMGetOperand(instruction, 2);
        LLVMSetOperand(instruction, 2, LLVMBuildSelect(builder, fine, length, LLVMConstNull(LLVMTypeOf(length)), ""));
    } else if (site.size <= SPARE_BYTES) {
        LLVMTypeRef type = LLVMArrayType2(LLVMInt8TypeInContext(locals->unit->context), SPARE_BYTES);
        if (!routine->spare)
            routine->spare = rh_add_local(locals->unit, routine->function, type, SPARE_BYTES);
        LLVMValueRef spare = LLVMBuildPointerCast(builder, routine->spare, LLVMTypeOf(pointer), "");
        LLVMSetOperand(instruction, operand, LLVMBuildSelect(builder, fine, pointer, spare, ""));
    }
}

void rh_guard_unknown(struct rh_locals *locals, LLVMValueRef instruction, unsigned operand, struct rh_check_site site,
                      LLVMValueRef size)
{
    LLVMValueRef pointer = LLVMGetOperand(instruction, operand);
    uint64_t pointees = rh_pointees_of(locals, pointer);
    site.base = RH_BASE_PRIVATE;
    if (pointees & ~RH_POINTS_TO_LOCAL && locals->checks->kinds & RH_CHECKS(OUT_OF_BOUNDS))
        guard_variables(locals, instruction, pointer, site, size);
    if (pointees & RH_POINTS_TO_LOCAL)
        guard_locals(locals, instruction, operand, site, size);
}
