/* Views, parameter blocks and the captures of lambdas arrive in structs. The pointers and integers that the kernel
 * reads from them become parameters, so that facts apply to them as to any other. */
#include "compiler/analysis/pointers.h"
#include "compiler/ir/parameters.h"
#include "compiler/prepare/passes.h"

/* Bytes of arguments. On NVIDIA the members are passed again, and older drivers allow 4 KiB in all. */
enum { MOST_ARGUMENTS = 3072 };

struct read {
    LLVMValueRef load;
    struct rh_argument_member member;
};

struct reads {
    struct read *all;
    size_t count;
};

static void add_read(struct rh_unit *unit, struct reads *reads, LLVMValueRef load, int64_t offset, uint64_t start,
                     uint64_t size)
{
    LLVMTypeRef type = LLVMTypeOf(load);
    bool is_pointer = type == LLVMPointerTypeInContext(unit->context, RH_SPACE_GENERIC);
    unsigned bytes = type == LLVMInt32TypeInContext(unit->context)                 ? 4
                     : is_pointer || type == LLVMInt64TypeInContext(unit->context) ? 8
                                                                                   : 0;
    if (bytes && offset >= 0 && (uint64_t)offset + bytes <= size && (start + offset) % bytes == 0 &&
        rh_metadata(load, "invariant.load") && LLVMGetFirstUse(load))
        RH_PUSH(&unit->arena, reads->all, reads->count, ((struct read){load, {start + offset, bytes, is_pointer}}));
}

static void find_reads_of(struct rh_unit *unit, struct reads *reads, LLVMValueRef parameter, uint64_t start,
                          uint64_t size)
{
    LLVMTargetDataRef layout = LLVMGetModuleDataLayout(unit->module);
    int64_t offset;
    RH_EACH_BLOCK (block, unit->kernel)
        RH_EACH_INSTRUCTION (load, block)
            if (LLVMIsALoadInst(load) && rh_constant_root(layout, LLVMGetOperand(load, 0), &offset) == parameter)
                add_read(unit, reads, load, offset, start, size);
}

static struct reads find_reads(struct rh_unit *unit)
{
    struct reads reads = {0};
    uint64_t end = 0;
    for (unsigned i = 0; i < LLVMCountParams(unit->kernel); i++) {
        struct rh_parameter parameter = rh_place_parameter(unit, i, end);
        if ((end = parameter.offset + parameter.size) > MOST_ARGUMENTS)
            return (struct reads){0};
        if (parameter.is_byref)
            find_reads_of(unit, &reads, LLVMGetParam(unit->kernel, i), parameter.offset, parameter.size);
    }
    return reads;
}

/* Its position in the list, or the list's length. */
static uint32_t look_up(const struct rh_code_info *info, struct rh_argument_member member)
{
    uint32_t i = 0;
    while (i < info->member_count &&
           (info->members[i].offset != member.offset || info->members[i].size != member.size ||
            info->members[i].is_pointer != member.is_pointer))
        i++;
    return i;
}

static void list_members(struct rh_unit *unit, const struct reads *reads, bool pointers)
{
    struct rh_code_info *info = &unit->info;
    for (size_t i = 0; i < reads->count && LLVMCountParams(unit->kernel) + info->member_count < RH_FACT_ARGUMENTS; i++)
        if (reads->all[i].member.is_pointer == pointers && look_up(info, reads->all[i].member) == info->member_count)
            info->members[info->member_count++] = reads->all[i].member;
}

static void add_parameters(struct rh_unit *unit)
{
    LLVMTypeRef types[RH_FACT_ARGUMENTS];
    LLVMValueRef old = unit->kernel;
    unsigned count = LLVMCountParams(old);
    LLVMGetParamTypes(LLVMGlobalGetValueType(old), types);
    for (const struct rh_argument_member *m = unit->info.members; m < unit->info.members + unit->info.member_count; m++)
        types[count++] = m->is_pointer ? LLVMPointerTypeInContext(unit->context, RH_SPACE_GLOBAL)
                                       : LLVMIntTypeInContext(unit->context, 8 * m->size);
    LLVMSetValueName2(old, "", 0);
    unit->kernel = LLVMAddFunction(unit->module, unit->request->kernel,
                                   LLVMFunctionType(LLVMVoidTypeInContext(unit->context), types, count, false));
    rh_move_body(&unit->arena, unit->kernel, old);
    for (unsigned i = 0; i < LLVMCountParams(old); i++) {
        rh_copy_attributes(&unit->arena, unit->kernel, old, i + 1);
        LLVMReplaceAllUsesWith(LLVMGetParam(old, i), LLVMGetParam(unit->kernel, i));
    }
    LLVMDeleteFunction(old);
}

void rh_unpack_members(struct rh_unit *unit)
{
    struct reads reads = LLVMGetFirstUse(unit->kernel) ? (struct reads){0} : find_reads(unit);
    unsigned first = LLVMCountParams(unit->kernel);
    list_members(unit, &reads, true);
    list_members(unit, &reads, false);
    if (!unit->info.member_count)
        return;
    add_parameters(unit);
    for (const struct read *read = reads.all; read < reads.all + reads.count; read++) {
        uint32_t index = look_up(&unit->info, read->member);
        if (index == unit->info.member_count)
            continue;
        LLVMValueRef value = LLVMGetParam(unit->kernel, first + index);
        rh_position_before(unit->builder, read->load);
        rh_replace(read->load, read->member.is_pointer
                                   ? LLVMBuildAddrSpaceCast(unit->builder, value, LLVMTypeOf(read->load), "")
                                   : value);
    }
}
