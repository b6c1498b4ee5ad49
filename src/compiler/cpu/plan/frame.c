/* Gives each local variable that is still in memory a place in the frame, which holds it for all lanes.
 *
 * One whose address goes nowhere is interleaved: the lanes' copies of each element lie side by side, so that an
 * index that is the same in all lanes makes one vector access. Any other has a slab for each lane. Both are said in
 * scalar code, and the analysis of shapes does the rest. */
#include "compiler/analysis/effects.h"
#include "compiler/analysis/origins.h"
#include "compiler/analysis/pointers.h"
#include "compiler/cpu/plan/plan.h"
#include "compiler/ir/ir.h"
#include "compiler/ir/ops.h"

enum { CONFLICTING_SIZE = 512 };

struct variable {
    struct rh_unit *unit;
    LLVMTargetDataRef layout;
    LLVMTypeRef i8, i32;
    LLVMValueRef alloca, start, lane;
    LLVMValueRef *accesses;
    size_t access_count;
    unsigned element; /* the largest access */
};

/* Whether every pointer into the variable points nowhere else, and is only loaded, stored through or compared. */
static bool stays_home(struct variable *v)
{
    struct rh_derived derived = rh_derived_from(&v->unit->arena, v->alloca, RH_BY_CHOICES_TOO);
    for (size_t i = 0; i < derived.use_count; i++) {
        LLVMValueRef user = LLVMGetUser(derived.uses[i]);
        if (LLVMIsAICmpInst(user))
            continue;
        unsigned size = rh_is_address_use(derived.uses[i]) ? rh_element_size(v->layout, user) : 0;
        if (!size || LLVMGetAlignment(user) < size)
            return false;
        v->element = RH_MAX(v->element, size);
        RH_PUSH(&v->unit->arena, v->accesses, v->access_count, user);
    }
    return v->element && !derived.is_mixed;
}

static LLVMValueRef offset_of(const struct variable *v, LLVMValueRef pointer)
{
    LLVMBuilderRef builder = v->unit->builder;
    if (pointer == v->alloca)
        return LLVMConstNull(v->i32);
    if (LLVMIsAAddrSpaceCastInst(pointer))
        return offset_of(v, LLVMGetOperand(pointer, 0));
    if (!LLVMIsAGetElementPtrInst(pointer))
        return LLVMBuildSub(builder, LLVMBuildPtrToInt(builder, pointer, v->i32, ""),
                            LLVMBuildPtrToInt(builder, v->start, v->i32, ""), "");
    return rh_add_gep_offset(v->unit, offset_of(v, LLVMGetOperand(pointer, 0)), pointer);
}

static LLVMValueRef in_lane(const struct variable *v, uint64_t stride)
{
    LLVMValueRef offset = LLVMBuildMul(v->unit->builder, v->lane, rh_integer(v->i32, (int64_t)stride), "");
    return LLVMBuildGEP2(v->unit->builder, v->i8, v->start, &offset, 1, "");
}

static void interleave(const struct variable *v, unsigned width)
{
    LLVMBuilderRef builder = v->unit->builder;
    LLVMValueRef column = in_lane(v, v->element), low_bits = rh_integer(v->i32, v->element - 1);
    for (size_t i = 0; i < v->access_count; i++) {
        LLVMValueRef access = v->accesses[i];
        rh_position_before(builder, access);
        LLVMValueRef offset = offset_of(v, rh_accessed_pointer(access)), within = LLVMConstNull(v->i32);
        if (rh_element_size(v->layout, access) < v->element)
            within = LLVMBuildAnd(builder, offset, low_bits, "");
        offset = LLVMBuildMul(builder, LLVMBuildSub(builder, offset, within, ""), rh_integer(v->i32, width), "");
        offset = LLVMBuildAdd(builder, offset, within, "");
        LLVMSetOperand(access, !LLVMIsALoadInst(access), LLVMBuildGEP2(builder, v->i8, column, &offset, 1, ""));
        LLVMSetAlignment(access, rh_element_size(v->layout, access));
    }
}

/* Returns the end of the variable's place. */
static uint64_t place(struct rh_simd *simd, LLVMValueRef alloca, uint64_t offset)
{
    struct rh_unit *unit = simd->unit;
    struct variable v = {.unit = unit,
                         .layout = LLVMGetModuleDataLayout(unit->module),
                         .i8 = LLVMInt8TypeInContext(unit->context),
                         .i32 = LLVMInt32TypeInContext(unit->context),
                         .alloca = alloca};
    bool interleaved = stays_home(&v) && rh_pass_choose(unit, RH_PASS_INTERLEAVE_LOCALS);
    uint64_t alignment = RH_MAX(LLVMGetAlignment(alloca), interleaved ? v.element : 1);
    uint64_t size = LLVMABISizeOfType(v.layout, LLVMGetAllocatedType(alloca));
    size = rh_align_up(RH_MAX(size * LLVMConstIntGetZExtValue(LLVMGetOperand(alloca, 0)), 1), alignment);
    /* At such a distance, the lanes' copies of an element would compete for a few sets of the caches. */
    if (!interleaved && size % CONFLICTING_SIZE == 0 && alignment <= RH_CACHE_LINE)
        size += RH_CACHE_LINE;
    offset = rh_align_up(offset, RH_MAX(alignment, simd->processor->vector_bytes));

    rh_position_before(unit->builder, alloca);
    LLVMValueRef frame = rh_build_op(unit->builder, RH_OP_CPU_FRAME, LLVMPointerTypeInContext(unit->context, 0));
    v.start = LLVMBuildGEP2(unit->builder, v.i8, frame, RH_VALUES(rh_integer(v.i32, (int64_t)offset)), "");
    v.lane = LLVMBuildAnd(unit->builder, rh_build_op(unit->builder, RH_OP_CPU_THREAD, v.i32),
                          rh_integer(v.i32, simd->width - 1), "");
    LLVMValueRef address =
        LLVMBuildPointerCast(unit->builder, interleaved ? v.start : in_lane(&v, size), LLVMTypeOf(alloca), "");
    if (interleaved)
        interleave(&v, simd->width);
    rh_replace(alloca, address);
    return offset + size * simd->width;
}

uint64_t rh_lay_out_private(struct rh_simd *simd, LLVMValueRef function)
{
    uint64_t end = 0;
    RH_EACH_INSTRUCTION (instruction, LLVMGetEntryBasicBlock(function))
        if (LLVMIsAAllocaInst(instruction))
            end = place(simd, instruction, end);
    if (end)
        rh_pass_tidy(simd->unit);
    return end;
}
