/* The atomics on floats that the GPU lacks, gets wrong or is slow at. They are assembly so that no pass rearranges
 * them. */
#include <stdio.h>
#include <string.h>

#include "compiler/analysis/uniformity.h"
#include "compiler/ptx/lower/lower.h"
#include "util/buffer.h"

#define ONE_ADDRESS "rh.one_address"

/* An atomic, in the words of PTX. In assembly, $0 is its result, $1 its address and $2 its operand. */
struct spelling {
    unsigned space, bits;
    char where[16]; /* scope and space */
    bool is_used;
};

/* Of any other instruction, an exchange. */
static LLVMAtomicRMWBinOp operation_on_reals(LLVMValueRef instruction)
{
    LLVMTypeKind kind = LLVMGetTypeKind(LLVMTypeOf(instruction));
    return LLVMIsAAtomicRMWInst(instruction) && (kind == LLVMFloatTypeKind || kind == LLVMDoubleTypeKind)
               ? LLVMGetAtomicRMWBinOp(instruction)
               : LLVMAtomicRMWBinOpXchg;
}

static bool is_unused_sum(LLVMValueRef instruction)
{
    return operation_on_reals(instruction) == LLVMAtomicRMWBinOpFAdd && !LLVMGetFirstUse(instruction);
}

static bool has_unused_sum(LLVMValueRef function)
{
    RH_EACH_BLOCK (block, function)
        RH_EACH_INSTRUCTION (instruction, block)
            if (is_unused_sum(instruction))
                return true;
    return false;
}

void rh_ptx_note_common_sums(struct rh_unit *unit)
{
    if (!has_unused_sum(unit->kernel))
        return;
    rh_pass_require(unit, unit->kernel, RH_FORM_CLOSED);
    struct rh_uniformity uniformity;
    rh_uniformity_init(&uniformity, unit, unit->kernel, RH_PTX_LANES);
    RH_EACH_BLOCK (block, unit->kernel)
        RH_EACH_INSTRUCTION (sum, block)
            if (is_unused_sum(sum) && rh_is_uniform_value(&uniformity, LLVMGetOperand(sum, 0)))
                rh_set_metadata(sum, ONE_ADDRESS, LLVMMDNodeInContext2(unit->context, NULL, 0));
}

/* If a whole warp is here with one address, it sums its operands, as AMD's GPUs do, and only its first lane goes on.
 * The note on the instruction says just that this is likely. */
static void sum_over_warp(struct rh_buffer *text, const struct spelling *atomic)
{
    rh_buffer_printf(text,
                     ".reg .b32 lanes, low, high; activemask.b32 lanes; setp.ne.u32 is, lanes, -1; @is bra alone;\n"
                     "match.all.sync.b64 lanes|is, $1, -1; @!is bra alone;\n");
    for (unsigned distance = RH_PTX_LANES / 2; distance; distance /= 2) {
        if (atomic->bits == 64)
            rh_buffer_printf(text,
                             "mov.b64 {low, high}, value; shfl.sync.bfly.b32 low, low, %u, 31, -1;\n"
                             "shfl.sync.bfly.b32 high, high, %u, 31, -1; mov.b64 other, {low, high};\n",
                             distance, distance);
        else
            rh_buffer_printf(text, "shfl.sync.bfly.b32 other, value, %u, 31, -1;\n", distance);
        rh_buffer_printf(text, "add.rn.f%u value, value, other;\n", atomic->bits);
    }
    rh_buffer_printf(text, "mov.u32 lanes, %%laneid; setp.ne.u32 is, lanes, 0; @is bra done;\nalone:\n");
}

/* The GPU's addition to a float in global memory flushes denormals. That cannot show if the addend is 2^-100 or more
 * in size, so smaller ones take a loop. */
static void spell_sum(struct rh_buffer *text, const struct spelling *atomic)
{
    bool may_flush = atomic->bits == 32 && atomic->space != RH_SPACE_SHARED;
    if (may_flush)
        rh_buffer_printf(text, "abs.f32 other, value; setp.lt.f32 is, other, 0f0d800000; @is bra rarely;\n");
    rh_buffer_printf(text, "%s%s.add.f%u %s[$1], value;\n", atomic->is_used ? "atom" : "red", atomic->where,
                     atomic->bits, atomic->is_used ? "$0, " : "");
    if (may_flush)
        rh_buffer_printf(
            text,
            "bra done;\nrarely: ld.relaxed%s.b32 $0, [$1];\n"
            "again: mov.b32 seen, $0; add.rn.f32 other, seen, value; setp.eq.b32 is, other, seen; @is bra done;\n"
            "atom%s.cas.b32 $0, [$1], seen, other; setp.eq.b32 is, $0, seen; @!is bra again;\n",
            atomic->where, atomic->where);
}

/* Most attempts at a minimum or maximum change nothing, which a load shows. The rest need no loop: as integers, numbers
 * with no sign keep their order and those with one reverse it. Only a NaN in memory has to be swapped out. */
static void spell_extreme(struct rh_buffer *text, const struct spelling *atomic, bool is_maximum)
{
    const char *same = is_maximum ? "max" : "min", *reversed = is_maximum ? "min" : "max", *where = atomic->where;
    unsigned bits = atomic->bits;
    rh_buffer_printf(text, "ld.relaxed%s.b%u $0, [$1]; testp.notanumber.f%u is, value; @is bra done;\n", where, bits,
                     bits);
    rh_buffer_printf(text, "again: mov.b%u seen, $0; testp.number.f%u is, seen; @is bra number;\n", bits, bits);
    rh_buffer_printf(text, "atom%s.cas.b%u $0, [$1], seen, value; setp.eq.b%u is, $0, seen; @is bra done; bra again;\n",
                     where, bits, bits);
    rh_buffer_printf(text, "number: %s.f%u other, seen, value; setp.eq.b%u is, other, seen; @is bra done;\n", same,
                     bits, bits);
    rh_buffer_printf(text, "setp.lt.s%u is, value, 0; @is atom%s.%s.u%u $0, [$1], value;\n", bits, where, reversed,
                     bits);
    rh_buffer_printf(text, "@!is atom%s.%s.s%u $0, [$1], value;\n", where, same, bits);
}

static struct spelling spelling_of(struct rh_unit *unit, LLVMValueRef instruction)
{
    struct spelling atomic = {.space = LLVMGetPointerAddressSpace(LLVMTypeOf(LLVMGetOperand(instruction, 0))),
                              .bits = LLVMGetTypeKind(LLVMTypeOf(instruction)) == LLVMFloatTypeKind ? 32 : 64,
                              .is_used = LLVMGetFirstUse(instruction)};
    bool is_system = LLVMGetAtomicSyncScopeID(instruction) == LLVMGetSyncScopeID(unit->context, "", 0);
    if (atomic.space == RH_SPACE_SHARED)
        strcpy(atomic.where, ".cta.shared");
    else
        snprintf(atomic.where, sizeof atomic.where, "%s%s", is_system ? ".sys" : ".gpu", atomic.space ? ".global" : "");
    return atomic;
}

static void spell(struct rh_unit *unit, LLVMValueRef instruction)
{
    LLVMAtomicRMWBinOp operation = operation_on_reals(instruction);
    if (operation != LLVMAtomicRMWBinOpFAdd && operation != LLVMAtomicRMWBinOpFMax &&
        operation != LLVMAtomicRMWBinOpFMin)
        return;
    struct spelling atomic = spelling_of(unit, instruction);
    if (atomic.space != RH_SPACE_GENERIC && atomic.space != RH_SPACE_GLOBAL && atomic.space != RH_SPACE_SHARED)
        return;
    struct rh_buffer text = {0};
    rh_buffer_printf(&text, "{ .reg .pred is; .reg .b%u value, seen, other; mov.b%u value, $2;\n", atomic.bits,
                     atomic.bits);
    if (is_unused_sum(instruction) && rh_metadata(instruction, ONE_ADDRESS) &&
        rh_pass_choose(unit, RH_PASS_COMBINE_ATOMICS))
        sum_over_warp(&text, &atomic);
    if (operation == LLVMAtomicRMWBinOpFAdd)
        spell_sum(&text, &atomic);
    else
        spell_extreme(&text, &atomic, operation == LLVMAtomicRMWBinOpFMax);
    rh_buffer_printf(&text, "done: }");
    if (text.failed)
        rh_unit_fail(unit, "out of memory");
    else
        rh_replace(instruction, rh_ptx_build_assembly(
                                    unit, text.bytes, atomic.bits == 64 ? "=&l,l,l,~{memory}" : "=&r,l,r,~{memory}",
                                    LLVMTypeOf(instruction),
                                    RH_VALUES(LLVMGetOperand(instruction, 0), LLVMGetOperand(instruction, 1))));
    rh_buffer_finish(&text);
}

void rh_ptx_spell_float_atomics(struct rh_unit *unit)
{
    rh_lower_each(unit, spell);
}
