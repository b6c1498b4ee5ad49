/* Gives the kernel the signature of a PTX entry. */
#include <stdio.h>
#include <string.h>

#include "abi/ptx.h"
#include "compiler/analysis/pointers.h"
#include "compiler/ir/parameters.h"
#include "compiler/prepare/prepare.h"
#include "compiler/ptx/lower/lower.h"

/* On one multiprocessor, of any supported GPU. That many threads get 64 registers each. */
enum { RESIDENT_THREADS = 1024, MAX_RESIDENT_BLOCKS = 16 };
enum { MANY_DIVISIONS = 2 };

/* The driver aligns parameters by their addresses, which start at a multiple of this and no more. */
enum { MAX_ALIGNMENT = 16 };

/* One of the kernel's parameters. Aggregates, and what the driver or LLVM might place otherwise, are passed as bytes.
 */
struct parameter {
    bool as_bytes;
    uint64_t offset, size, alignment;
    uint64_t padding; /* before it, among those bytes */
};

static bool is_ordinary(struct rh_unit *unit, LLVMTypeRef type, struct rh_parameter place)
{
    uint64_t bits = LLVMSizeOfTypeInBits(LLVMGetModuleDataLayout(unit->module), type);
    if (place.is_byref || place.alignment != place.size || place.alignment > MAX_ALIGNMENT)
        return false;
    return type == LLVMInt1TypeInContext(unit->context) ||
           (bits == 8 * place.size && rh_stored_type(unit, type) == type);
}

static struct parameter *lay_out(struct rh_unit *unit)
{
    struct parameter *parameters = RH_NEW(&unit->arena, struct parameter, LLVMCountParams(unit->kernel));
    uint64_t end = 0;
    for (unsigned i = 0; i < LLVMCountParams(unit->kernel); i++) {
        struct rh_parameter place = rh_place_parameter(unit, i, end);
        struct parameter *parameter = &parameters[i];
        *parameter =
            (struct parameter){.as_bytes = !is_ordinary(unit, LLVMTypeOf(LLVMGetParam(unit->kernel, i)), place),
                               .offset = place.offset,
                               .size = place.size,
                               .alignment = RH_MIN(place.alignment, (uint64_t)MAX_ALIGNMENT)};
        parameter->padding = place.offset - rh_align_up(end, parameter->alignment);
        end = place.offset + place.size;
    }
    end = rh_align_up(end, sizeof(uint64_t)) + RH_PTX_HIDDEN_COUNT * sizeof(uint64_t);
    unit->info.reads_arguments = end > rh_ptx_parameter_limit(unit->request->target.ptx_version);
    return parameters;
}

static LLVMValueRef declare_entry(struct rh_unit *unit, const struct parameter *parameters)
{
    unsigned count = LLVMCountParams(unit->kernel);
    LLVMTypeRef *types = RH_NEW(&unit->arena, LLVMTypeRef, count + RH_PTX_HIDDEN_COUNT);
    LLVMGetParamTypes(LLVMGlobalGetValueType(unit->kernel), types);
    for (unsigned i = 0; i < count; i++)
        if (parameters[i].as_bytes)
            types[i] = LLVMPointerTypeInContext(unit->context, RH_SPACE_GENERIC);
    if (unit->info.reads_arguments)
        count = 0;
    /* Integers, since the optimiser would declare that an unused pointer is never read through. */
    for (unsigned i = 0; i < RH_PTX_HIDDEN_COUNT; i++)
        types[count++] = LLVMInt64TypeInContext(unit->context);

    const char *name = rh_ptx_entry_name(unit->request->kernel);
    LLVMSetValueName2(unit->kernel, "", 0);
    LLVMTypeRef type = LLVMFunctionType(LLVMVoidTypeInContext(unit->context), types, count, false);
    LLVMValueRef entry = LLVMAddFunction(unit->module, name, type);
    LLVMSetFunctionCallConv(entry, LLVMPTXKernelCallConv);
    return entry;
}

/* Returns what stands for the old parameter. An aggregate is read where the launch left it: clang has already copied
 * it if the kernel writes to it. */
static LLVMValueRef read_at(struct rh_unit *unit, LLVMValueRef base, uint64_t offset, unsigned index,
                            const struct parameter *parameter)
{
    LLVMValueRef old = LLVMGetParam(unit->kernel, index);
    LLVMValueRef distance = LLVMConstInt(LLVMInt64TypeInContext(unit->context), offset, false);
    LLVMValueRef start =
        LLVMBuildInBoundsGEP2(unit->builder, LLVMInt8TypeInContext(unit->context), base, &distance, 1, "");
    if (!rh_attribute(unit->kernel, index + 1, "byref")) {
        LLVMValueRef stored = LLVMBuildLoad2(unit->builder, rh_stored_type(unit, LLVMTypeOf(old)), start, "");
        LLVMSetAlignment(stored, parameter->alignment);
        return rh_build_from_stored(unit, stored, LLVMTypeOf(old));
    }
    LLVMValueRef pointer = rh_ptx_reinterpret(unit, start, RH_SPACE_CONSTANT);
    rh_redirect_reads(unit, old, start);
    return pointer;
}

static LLVMValueRef pass_in_memory(struct rh_unit *unit, LLVMValueRef entry, unsigned index,
                                   const struct parameter *parameter)
{
    LLVMValueRef base = LLVMBuildIntToPtr(unit->builder, LLVMGetParam(entry, RH_PTX_ARGUMENTS),
                                          LLVMPointerTypeInContext(unit->context, RH_SPACE_GLOBAL), "");
    return read_at(unit, base, parameter->offset, index, parameter);
}

static LLVMValueRef pass_as_bytes(struct rh_unit *unit, LLVMValueRef entry, unsigned index,
                                  const struct parameter *parameter)
{
    LLVMTypeRef bytes = LLVMArrayType2(LLVMInt8TypeInContext(unit->context), parameter->padding + parameter->size);
    unsigned byval = LLVMGetEnumAttributeKindForName("byval", strlen("byval"));
    LLVMAddAttributeAtIndex(entry, index + 1, LLVMCreateTypeAttribute(unit->context, byval, bytes));
    rh_add_attribute(entry, index + 1, "align", parameter->alignment);
    rh_add_attribute(entry, index + 1, "readonly", 0);
    rh_add_attribute(entry, index + 1, "noalias", 0); /* which lets the optimiser drop clang's copy */
    return read_at(unit, LLVMGetParam(entry, index), parameter->padding, index, parameter);
}

void rh_ptx_make_entry(struct rh_unit *unit)
{
    const struct parameter *parameters = lay_out(unit);
    LLVMValueRef entry = declare_entry(unit, parameters);
    rh_move_body(&unit->arena, entry, unit->kernel);
    for (unsigned i = 0; i < LLVMCountParams(unit->kernel); i++) {
        LLVMValueRef value = unit->info.reads_arguments ? NULL : LLVMGetParam(entry, i);
        rh_position_before(unit->builder, LLVMGetFirstInstruction(LLVMGetEntryBasicBlock(entry)));
        if (!value)
            value = pass_in_memory(unit, entry, i, &parameters[i]);
        else if (parameters[i].as_bytes)
            value = pass_as_bytes(unit, entry, i, &parameters[i]);
        else
            rh_copy_attributes(&unit->arena, entry, unit->kernel, i + 1);
        LLVMReplaceAllUsesWith(LLVMGetParam(unit->kernel, i), value);
    }
    LLVMDeleteFunction(unit->kernel);
    unit->kernel = entry;
    if (unit->request->facts.flat)
        rh_ptx_end_spare_blocks(unit);
}

LLVMValueRef rh_ptx_hidden_parameter(struct rh_unit *unit, enum rh_ptx_hidden which)
{
    return LLVMGetParam(unit->kernel, LLVMCountParams(unit->kernel) - RH_PTX_HIDDEN_COUNT + which);
}

static bool divides_often(LLVMValueRef kernel)
{
    unsigned count = 0;
    RH_EACH_BLOCK (block, kernel)
        RH_EACH_INSTRUCTION (instruction, block)
            count += LLVMGetInstructionOpcode(instruction) == LLVMFDiv;
    return count >= MANY_DIVISIONS;
}

/* Left alone, the assembler squeezes most kernels into 32 registers, for the most threads at once. Asked for half as
 * many, it uses the rest to keep more loads under way, but it moves none across a division. A grid that cannot fill the
 * GPU may as well have all the registers. Returns 0 to leave it alone. */
static uint32_t resident_blocks(const struct rh_unit *unit, uint32_t threads)
{
    if (!threads || unit->info.folds) /* such a kernel is too short to gain */
        return 0;
    threads = (uint32_t)rh_align_up(threads, 32);
    if (unit->request->facts.few_blocks)
        return RH_MAX(RH_FEW_THREADS / threads, 1);
    uint32_t blocks = RESIDENT_THREADS / threads;
    return blocks > 1 && blocks <= MAX_RESIDENT_BLOCKS && !divides_often(unit->kernel) ? blocks : 0;
}

void rh_ptx_bound_threads(struct rh_unit *unit)
{
    const uint32_t *block = unit->request->facts.block;
    uint32_t threads = block[0] * block[1] * block[2];
    char text[16];
    snprintf(text, sizeof text, "%u", threads ? threads : rh_launch_bound(unit->kernel));
    rh_add_string_attribute(unit->kernel, "nvvm.maxntid", text);

    uint32_t blocks = resident_blocks(unit, threads);
    snprintf(text, sizeof text, "%u", blocks);
    if (blocks && rh_pass_choose(unit, RH_PASS_GUESS_REGISTERS))
        rh_add_string_attribute(unit->kernel, "nvvm.minctasm", text);
}
