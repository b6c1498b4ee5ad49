/* Reads and writes shipped code. Facts and what the runtime knows of the code go field by field, since their forms in
 * memory change from one release to the next. The machine code is trusted, as the bitcode is. */
#include "format/shipped_code.h"

#include <string.h>

#include "format/code_object_format.h"

static const struct rh_stored_variant *records_of(const struct rh_shipped_code *shipped)
{
    return (const void *)(shipped->targets + shipped->target_count);
}

static uint64_t order_of(uint32_t target, uint32_t kernel)
{
    return (uint64_t)target << 32 | kernel;
}

static bool members_are_sound(const struct rh_stored_variant *record, const struct rh_object_kernel *kernel)
{
    if (record->member_count && (uint64_t)record->member_count + kernel->argument_count > RH_STORED_MEMBERS)
        return false;
    for (const struct rh_stored_member *m = record->members; m < record->members + record->member_count; m++)
        if ((m->size != 4 && m->size != 8) || m->is_pointer > 1 ||
            (uint32_t)m->offset + m->size > kernel->argument_size)
            return false;
    return true;
}

static bool is_sound(const struct rh_shipped_code *shipped, const struct rh_code_object *object,
                     const struct rh_stored_variant *record)
{
    if (record->target >= shipped->target_count || record->kernel >= object->kernel_count || !record->code_size ||
        record->code_offset > shipped->size || record->code_size > shipped->size - record->code_offset)
        return false;
    const char *end = (const char *)shipped->bytes + record->code_offset + record->code_size;
    return members_are_sound(record, &object->kernels[record->kernel]) &&
           (shipped->targets[record->target].machine != RH_MACHINE_NVIDIA || !end[-1]);
}

bool rh_shipped_code_parse(const void *bytes, size_t size, const struct rh_code_object *object,
                           struct rh_shipped_code *shipped)
{
    const struct rh_stored_shipment *counts = bytes;
    *shipped = (struct rh_shipped_code){0};
    if (size < sizeof *counts)
        return !size;
    if (counts->target_count * sizeof *shipped->targets + counts->variant_count * sizeof(struct rh_stored_variant) >
        size - sizeof *counts)
        return false;
    *shipped =
        (struct rh_shipped_code){bytes, size, (const void *)(counts + 1), counts->target_count, counts->variant_count};
    for (size_t i = 0; i < shipped->target_count; i++)
        if (shipped->targets[i].name[sizeof shipped->targets->name - 1])
            return false;
    uint64_t previous = 0;
    const struct rh_stored_variant *record = records_of(shipped);
    for (size_t i = 0; i < shipped->variant_count; i++, record++) {
        if (!is_sound(shipped, object, record) || order_of(record->target, record->kernel) < previous)
            return false;
        previous = order_of(record->target, record->kernel);
    }
    return true;
}

static uint32_t has(uint32_t flags, uint32_t flag)
{
    return (flags & flag) != 0;
}

struct rh_shipped_variant rh_shipped_code_variant(const struct rh_shipped_code *shipped, size_t index)
{
    const struct rh_stored_variant *record = &records_of(shipped)[index];
    struct rh_shipped_variant variant = {
        .target = record->target,
        .kernel = record->kernel,
        .facts = {.block = {record->block[0], record->block[1], record->block[2]},
                  .small_grid = has(record->facts, RH_STORED_SMALL_GRID),
                  .long_rows = has(record->facts, RH_STORED_LONG_ROWS),
                  .small_arrays = has(record->facts, RH_STORED_SMALL_ARRAYS),
                  .flat = has(record->facts, RH_STORED_FLAT),
                  .few_blocks = has(record->facts, RH_STORED_FEW_BLOCKS),
                  .aligned = record->aligned,
                  .distinct = record->distinct,
                  .huge = record->huge,
                  .long_axes = record->long_axes},
        .code.info = {.static_shared = record->static_shared,
                      .own_shared = record->own_shared,
                      .private_size = record->private_size,
                      .specialisable = record->specialisable,
                      .folds = record->folds,
                      .uses_services = has(record->traits, RH_STORED_USES_SERVICES),
                      .assumes_64_lanes = has(record->traits, RH_STORED_ASSUMES_64_LANES),
                      .recurses = has(record->traits, RH_STORED_RECURSES),
                      .is_delicate = has(record->traits, RH_STORED_DELICATE),
                      .may_wait = has(record->traits, RH_STORED_MAY_WAIT),
                      .reads_arguments = has(record->traits, RH_STORED_READS_ARGUMENTS),
                      .spreads = has(record->traits, RH_STORED_SPREADS),
                      .member_count = record->member_count},
        .code.bytes = (char *)shipped->bytes + record->code_offset,
        .code.size = record->code_size,
    };
    for (uint32_t i = 0; i < record->member_count; i++) {
        struct rh_stored_member member = record->members[i];
        variant.code.info.members[i] = (struct rh_argument_member){member.offset, member.size, member.is_pointer};
    }
    return variant;
}

static size_t count_before(const struct rh_shipped_code *shipped, uint64_t order)
{
    size_t low = 0, high = shipped->variant_count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        const struct rh_stored_variant *record = &records_of(shipped)[middle];
        if (order_of(record->target, record->kernel) < order)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

size_t rh_shipped_code_find(const struct rh_shipped_code *shipped, uint32_t target, uint32_t kernel, size_t *first)
{
    *first = count_before(shipped, order_of(target, kernel));
    return count_before(shipped, order_of(target, kernel) + 1) - *first;
}

static uint32_t flag_if(uint32_t condition, uint32_t flag)
{
    return condition ? flag : 0;
}

static struct rh_stored_variant record_for(const struct rh_shipped_variant *variant, uint64_t code_offset)
{
    const struct rh_facts *facts = &variant->facts;
    const struct rh_code_info *info = &variant->code.info;
    struct rh_stored_variant record = {
        .target = variant->target,
        .kernel = variant->kernel,
        .code_offset = code_offset,
        .code_size = variant->code.size,
        .block = {facts->block[0], facts->block[1], facts->block[2]},
        .facts = flag_if(facts->small_grid, RH_STORED_SMALL_GRID) | flag_if(facts->long_rows, RH_STORED_LONG_ROWS) |
                 flag_if(facts->small_arrays, RH_STORED_SMALL_ARRAYS) | flag_if(facts->flat, RH_STORED_FLAT) |
                 flag_if(facts->few_blocks, RH_STORED_FEW_BLOCKS),
        .aligned = facts->aligned,
        .distinct = facts->distinct,
        .huge = facts->huge,
        .long_axes = facts->long_axes,
        .static_shared = info->static_shared,
        .own_shared = info->own_shared,
        .private_size = info->private_size,
        .specialisable = info->specialisable,
        .folds = info->folds,
        .traits = flag_if(info->uses_services, RH_STORED_USES_SERVICES) |
                  flag_if(info->assumes_64_lanes, RH_STORED_ASSUMES_64_LANES) |
                  flag_if(info->recurses, RH_STORED_RECURSES) | flag_if(info->may_wait, RH_STORED_MAY_WAIT) |
                  flag_if(info->is_delicate, RH_STORED_DELICATE) |
                  flag_if(info->reads_arguments, RH_STORED_READS_ARGUMENTS) | flag_if(info->spreads, RH_STORED_SPREADS),
        .member_count = info->member_count,
    };
    for (uint32_t i = 0; i < info->member_count; i++) {
        struct rh_argument_member member = info->members[i];
        record.members[i] = (struct rh_stored_member){member.offset, member.size, member.is_pointer};
    }
    return record;
}

/* The first of the kernel's variants that has the same code as this one. Many facts change nothing. */
static size_t first_twin(const struct rh_shipped_variant *variants, size_t index)
{
    const struct rh_shipped_variant *own = &variants[index];
    const struct rh_shipped_variant *other = own;
    while (other > variants && other[-1].kernel == own->kernel && other[-1].target == own->target)
        other--;
    while (other->code.size != own->code.size || memcmp(other->code.bytes, own->code.bytes, own->code.size) != 0)
        other++;
    return (size_t)(other - variants);
}

bool rh_shipped_code_write(const struct rh_shipped_target *targets, size_t target_count,
                           const struct rh_shipped_variant *variants, size_t variant_count, struct rh_buffer *section)
{
    struct rh_stored_shipment counts = {(uint32_t)target_count, (uint32_t)variant_count};
    rh_buffer_append(section, &counts, sizeof counts);
    rh_buffer_append(section, targets, target_count * sizeof *targets);
    size_t table = section->size;
    rh_buffer_extend(section, variant_count * sizeof(struct rh_stored_variant));
    for (size_t i = 0; i < variant_count && !section->failed; i++) {
        struct rh_stored_variant *records = (void *)(section->bytes + table);
        size_t twin = first_twin(variants, i);
        records[i] = record_for(&variants[i], twin < i ? records[twin].code_offset : section->size);
        if (twin == i)
            rh_buffer_append(section, variants[i].code.bytes, variants[i].code.size);
    }
    return !section->failed;
}
