/* Gathers a module's variables into one segment, and turns their initial values into an image and relocations. */
#include <inttypes.h>
#include <llvm-c/DebugInfo.h>
#include <llvm-c/Target.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "compiler/pack/steps.h"

#define MANAGED_SUFFIX ".managed"

enum {
    VECTOR_ALIGNMENT = 16,   /* given to any variable that large, so that wide accesses to it can be used */
    MAX_FOLDABLE = 64 << 10, /* a larger constant is stored only once, in the image */
};

struct variable {
    LLVMValueRef value;
    const char *name; /* before it was renamed */
    uint64_t offset, size;
};

struct segment {
    struct rh_unit *unit;
    LLVMTargetDataRef layout;
    struct rh_code_object *object;
    struct variable *variables;
    size_t count;
    char *image;
    struct rh_object_relocation *relocations;
};

/* `number`, plus `bases` times the segment's address. */
struct address {
    uint64_t number;
    int bases;
};

static uint64_t size_of(const struct segment *segment, LLVMTypeRef type)
{
    return LLVMABISizeOfType(segment->layout, type);
}

static bool is_blank(LLVMValueRef constant)
{
    return LLVMIsNull(constant) || LLVMIsAUndefValue(constant);
}

static char *copy_name(struct rh_unit *unit, const char *name, size_t length)
{
    return memcpy(RH_NEW(&unit->arena, char, length + 1), name, length);
}

static uint64_t offset_of(LLVMValueRef renamed)
{
    return strtoull(rh_name(renamed) + strlen(RH_DATA_PREFIX), NULL, 10);
}

/* Layout */

static bool place(struct segment *segment, LLVMValueRef value)
{
    struct rh_code_object *object = segment->object;
    const char *name = rh_name(value);
    uint64_t size = size_of(segment, LLVMGlobalGetValueType(value));
    uint32_t alignment = RH_MAX(LLVMGetAlignment(value), LLVMPreferredAlignmentOfGlobal(segment->layout, value));
    if (size >= VECTOR_ALIGNMENT)
        alignment = RH_MAX(alignment, VECTOR_ALIGNMENT);
    uint64_t offset = rh_align_up(object->data_size, alignment);
    if (alignment > RH_OBJECT_MAX_ALIGNMENT || offset + size >= RH_OBJECT_MAX_DATA)
        return rh_unit_fail(segment->unit, "the size or alignment of the device variable %s is too large",
                            rh_pack_source_name(segment->unit, value));
    object->data_size = offset + RH_MAX(size, 1); /* an empty variable needs a name of its own too */
    object->data_alignment = RH_MAX(object->data_alignment, alignment);
    LLVMSetAlignment(value, alignment);
    struct variable variable = {value, copy_name(segment->unit, name, strlen(name)), offset, size};
    RH_PUSH(&segment->unit->arena, segment->variables, segment->count, variable);

    char renamed[sizeof RH_DATA_PREFIX + 20];
    LLVMSetValueName2(value, renamed, snprintf(renamed, sizeof renamed, RH_DATA_PREFIX "%" PRIu64, offset));
    return true;
}

static bool place_all(struct segment *segment, bool blank)
{
    RH_EACH_GLOBAL (value, segment->unit->module)
        if (LLVMGetPointerAddressSpace(LLVMTypeOf(value)) != RH_SPACE_SHARED &&
            is_blank(LLVMGetInitializer(value)) == blank && !place(segment, value))
            return false;
    return true;
}

/* The value may move, so a debugger has to go through the pointer too. */
static void describe_managed(struct rh_unit *unit, LLVMValueRef value, LLVMValueRef pointer)
{
    enum { DW_OP_DEREF = 0x06, EXPRESSION_OPERAND = 1 };
    LLVMMetadataRef description = rh_variable_description(value);
    if (!description)
        return;
    LLVMDIBuilderRef builder = LLVMCreateDIBuilder(unit->module);
    LLVMReplaceMDNodeOperandWith(LLVMMetadataAsValue(unit->context, description), EXPRESSION_OPERAND,
                                 LLVMDIBuilderCreateExpression(builder, &(uint64_t){DW_OP_DEREF}, 1));
    LLVMDisposeDIBuilder(builder);
    rh_describe_variable(pointer, description);
    rh_describe_variable(value, NULL);
}

/* Clang loads the pointer just ahead of each use, even of a phi, and with the alignment of the value. */
static void mend_load(struct rh_unit *unit, LLVMValueRef load)
{
    LLVMSetAlignment(load, sizeof(uint64_t));
    LLVMValueRef user = load;
    while (user && !LLVMIsAPHINode(user))
        user = LLVMGetNextInstruction(user);
    if (!user)
        return;
    rh_position_before(unit->builder, LLVMGetBasicBlockTerminator(LLVMGetEntryBasicBlock(rh_function_of(load))));
    for (LLVMValueRef next; load != user; load = next) {
        next = LLVMGetNextInstruction(load);
        rh_move_to_builder(unit->builder, load);
    }
}

/* For `__managed__ T x` clang makes the value, "x.managed", and a null pointer "x" through which kernels reach it.
 * Aims that pointer at the value. */
static void bind_managed(struct rh_unit *unit)
{
    RH_EACH_GLOBAL (value, unit->module) {
        const char *name = rh_name(value), *suffix = strrchr(name, '.');
        if (!suffix || strcmp(suffix, MANAGED_SUFFIX) != 0)
            continue;
        LLVMValueRef pointer = LLVMGetNamedGlobalWithLength(unit->module, name, suffix - name);
        if (!pointer)
            continue;
        LLVMSetInitializer(pointer, LLVMConstPointerCast(value, LLVMGlobalGetValueType(pointer)));
        describe_managed(unit, value, pointer);
        RH_EACH_USE (use, pointer)
            if (LLVMIsALoadInst(LLVMGetUser(use)))
                mend_load(unit, LLVMGetUser(use));
    }
}

/* Initial values */

static bool evaluate(const struct segment *segment, LLVMValueRef constant, struct address *result);

static bool evaluate_element(const struct segment *segment, LLVMValueRef gep, struct address *result)
{
    if (!evaluate(segment, LLVMGetOperand(gep, 0), result))
        return false;
    LLVMTypeRef type = LLVMGetGEPSourceElementType(gep);
    for (int i = 1; i < LLVMGetNumOperands(gep); i++) {
        if (!LLVMIsAConstantInt(LLVMGetOperand(gep, i)))
            return false;
        uint64_t index = (uint64_t)LLVMConstIntGetSExtValue(LLVMGetOperand(gep, i));
        if (i > 1 && LLVMGetTypeKind(type) == LLVMStructTypeKind) {
            result->number += LLVMOffsetOfElement(segment->layout, type, index);
            type = LLVMStructGetTypeAtIndex(type, index);
        } else {
            type = i > 1 ? LLVMGetElementType(type) : type;
            result->number += index * size_of(segment, type);
        }
    }
    return true;
}

static bool evaluate_expression(const struct segment *segment, LLVMValueRef expression, struct address *result)
{
    LLVMOpcode opcode = LLVMGetConstOpcode(expression);
    struct address right;
    switch (opcode) {
    case LLVMGetElementPtr:
        return evaluate_element(segment, expression, result);
    case LLVMAddrSpaceCast:
    case LLVMBitCast:
    case LLVMIntToPtr:
    case LLVMPtrToInt:
    case LLVMTrunc:
        return evaluate(segment, LLVMGetOperand(expression, 0), result);
    case LLVMAdd:
    case LLVMSub:
        if (!evaluate(segment, LLVMGetOperand(expression, 0), result) ||
            !evaluate(segment, LLVMGetOperand(expression, 1), &right))
            return false;
        result->number += opcode == LLVMAdd ? right.number : -right.number;
        result->bases += opcode == LLVMAdd ? right.bases : -right.bases;
        return true;
    default:
        return false;
    }
}

static bool evaluate(const struct segment *segment, LLVMValueRef constant, struct address *result)
{
    *result = (struct address){0};
    if (size_of(segment, LLVMTypeOf(constant)) > sizeof result->number)
        return false;
    if (LLVMIsAConstantExpr(constant))
        return evaluate_expression(segment, constant, result);
    if (LLVMIsAConstantInt(constant))
        result->number = LLVMConstIntGetZExtValue(constant);
    else if (LLVMIsAGlobalVariable(constant) && rh_name_starts(constant, RH_DATA_PREFIX))
        *result = (struct address){offset_of(constant), 1};
    else
        return is_blank(constant);
    return true;
}

static bool store_address(struct segment *segment, LLVMValueRef constant, uint64_t offset)
{
    struct address address;
    uint64_t size = size_of(segment, LLVMTypeOf(constant));
    if (!evaluate(segment, constant, &address))
        return false;
    if (!address.bases) {
        memcpy(segment->image + offset, &address.number, size);
        return true;
    }
    RH_PUSH(&segment->unit->arena, segment->relocations, segment->object->relocation_count,
            (struct rh_object_relocation){offset, (int64_t)address.number});
    return address.bases == 1 && size == 8;
}

/* The builder folds constants, and so takes a number of any type and width apart. */
static void store_number(struct segment *segment, LLVMValueRef number, uint64_t offset)
{
    struct rh_unit *unit = segment->unit;
    unsigned bits = LLVMSizeOfTypeInBits(segment->layout, LLVMTypeOf(number));
    LLVMTypeRef whole = LLVMIntTypeInContext(unit->context, bits), word = LLVMInt64TypeInContext(unit->context);
    number = LLVMConstBitCast(number, whole);
    for (unsigned shift = 0; shift < bits; shift += 64) {
        LLVMValueRef rest = LLVMBuildLShr(unit->builder, number, LLVMConstInt(whole, shift, false), "");
        uint64_t part = LLVMConstIntGetZExtValue(LLVMBuildIntCast2(unit->builder, rest, word, false, ""));
        memcpy(segment->image + offset + shift / 8, &part, RH_MIN(sizeof part, rh_divide_up(bits - shift, 8)));
    }
}

static bool store(struct segment *segment, LLVMValueRef constant, uint64_t offset)
{
    LLVMTypeRef type = LLVMTypeOf(constant);
    if (is_blank(constant))
        return true;
    if (LLVMIsAConstantDataSequential(constant)) {
        size_t size;
        const char *bytes = LLVMGetRawDataValues(constant, &size);
        memcpy(segment->image + offset, bytes, size);
        return true;
    }
    if (LLVMIsAConstantInt(constant) || LLVMIsAConstantFP(constant) ||
        (LLVMIsAConstantVector(constant) && LLVMSizeOfTypeInBits(segment->layout, LLVMGetElementType(type)) % 8)) {
        store_number(segment, constant, offset);
        return true;
    }
    if (!LLVMIsAConstantStruct(constant) && !LLVMIsAConstantArray(constant) && !LLVMIsAConstantVector(constant))
        return store_address(segment, constant, offset);
    for (int i = 0; i < LLVMGetNumOperands(constant); i++) {
        uint64_t inner = LLVMIsAConstantStruct(constant) ? LLVMOffsetOfElement(segment->layout, type, i)
                                                         : i * size_of(segment, LLVMGetElementType(type));
        if (!store(segment, LLVMGetOperand(constant, i), offset + inner))
            return false;
    }
    return true;
}

/* The table of globals */

static int compare_globals(const void *a, const void *b)
{
    return strcmp(((const struct rh_object_global *)a)->name, ((const struct rh_object_global *)b)->name);
}

static struct rh_object_global describe(const struct variable *variable)
{
    bool constant = LLVMGetPointerAddressSpace(LLVMTypeOf(variable->value)) == RH_SPACE_CONSTANT;
    return (struct rh_object_global){
        .name = variable->name,
        .offset = variable->offset,
        .size = variable->size,
        .alignment = LLVMGetAlignment(variable->value),
        .kind = constant ? RH_GLOBAL_CONSTANT : RH_GLOBAL_DEVICE,
    };
}

/* Folds each "x.managed" into its "x". Returns how many entries are left. */
static size_t merge_managed(struct rh_unit *unit, struct rh_object_global *globals, size_t count)
{
    size_t kept = 0;
    for (size_t i = 0; i < count; i++) {
        struct rh_object_global value = globals[i], *pointer = NULL;
        const char *suffix = strrchr(value.name, '.');
        if (suffix && !strcmp(suffix, MANAGED_SUFFIX)) {
            value.name = copy_name(unit, value.name, suffix - value.name);
            pointer = bsearch(&value, globals, kept, sizeof value, compare_globals);
        }
        if (pointer) {
            value.pointer_offset = pointer->offset;
            value.kind = RH_GLOBAL_MANAGED;
            *pointer = value;
        } else {
            globals[kept++] = globals[i];
        }
    }
    return kept;
}

static void list_globals(struct segment *segment)
{
    struct rh_object_global *globals = RH_NEW(&segment->unit->arena, struct rh_object_global, segment->count + 1);
    size_t count = 0;
    for (size_t i = 0; i < segment->count; i++)
        if (LLVMGetLinkage(segment->variables[i].value) == LLVMExternalLinkage)
            globals[count++] = describe(&segment->variables[i]);
    qsort(globals, count, sizeof *globals, compare_globals);
    segment->object->globals = globals;
    segment->object->global_count = merge_managed(segment->unit, globals, count);
}

/* A __constant__ variable is constant only while a kernel runs: the host may write it in between. */
static void leave_declaration(const struct variable *variable)
{
    LLVMValueRef value = variable->value;
    bool foldable =
        LLVMIsGlobalConstant(value) && !LLVMIsExternallyInitialized(value) && variable->size <= MAX_FOLDABLE;
    if (!foldable)
        LLVMSetInitializer(value, NULL);
    LLVMSetLinkage(value, foldable ? LLVMAvailableExternallyLinkage : LLVMExternalLinkage);
    LLVMSetExternallyInitialized(value, false);
    LLVMSetUnnamedAddress(value, LLVMNoUnnamedAddr);
    LLVMSetSection(value, "");
}

bool rh_pack_gather_data(struct rh_unit *unit, struct rh_code_object *object)
{
    struct segment segment = {.unit = unit, .layout = LLVMGetModuleDataLayout(unit->module), .object = object};
    object->data_alignment = 1;
    bind_managed(unit);
    /* Variables that start as zero come last, past the image. */
    if (!place_all(&segment, false))
        return false;
    object->image_size = object->data_size;
    if (object->image_size > RH_OBJECT_MAX_SIZE)
        return rh_unit_fail(unit, "the initial values of the device variables take more than 4 GiB");
    if (!place_all(&segment, true))
        return false;

    object->image = segment.image = RH_NEW(&unit->arena, char, object->image_size);
    for (size_t i = 0; i < segment.count; i++)
        if (!store(&segment, LLVMGetInitializer(segment.variables[i].value), segment.variables[i].offset))
            return rh_unit_fail(unit, "the initial value of %s is not known when a module is loaded",
                                segment.variables[i].name);
    object->relocations = segment.relocations;
    list_globals(&segment);
    for (size_t i = 0; i < segment.count; i++)
        leave_declaration(&segment.variables[i]);
    return true;
}
