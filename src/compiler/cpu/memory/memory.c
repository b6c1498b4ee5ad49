/* Loads and stores: those that stay scalar, and the packing of the rest into accesses for ways.c. */
#include "compiler/cpu/memory/memory.h"
#include "compiler/analysis/effects.h"
#include "compiler/cpu/lower/lower.h"

enum { WORD_SIZE = 4 };

/* One scalar load for each group of lanes. A group with no active lane may hold any address. */
static void load_flat(struct rh_emitter *e, LLVMValueRef load, const struct rh_shape *shape)
{
    LLVMValueRef pointer = LLVMGetOperand(load, 0);
    struct rh_value value = {0};
    for (unsigned lane = 0; lane < e->width; lane += shape->group) {
        LLVMValueRef address = rh_scalar(e, pointer, lane), *base = &value.bases[lane / shape->group];
        if (shape->group == e->width || rh_is_full(e, e->mask)) {
            *base = rh_copy(e, load, &address);
            continue;
        }
        LLVMValueRef active = LLVMBuildAnd(e->builder, e->mask, rh_lane_range(e, lane, shape->group), "");
        LLVMValueRef safe = rh_scratch(e, LLVMABISizeOfType(e->analysis->layout, LLVMTypeOf(load)));
        address = rh_reinterpret(e, address, e->pointer);
        address = LLVMBuildSelect(e->builder, LLVMBuildIsNull(e->builder, active, ""), safe, address, "");
        *base = rh_load(e, LLVMTypeOf(load), address, LLVMGetAlignment(load));
        LLVMSetVolatile(*base, LLVMGetVolatile(load));
        LLVMSetOrdering(*base, LLVMGetOrdering(load));
    }
    *rh_value_of(e, load) = value;
}

/* Of lanes that store to one address, the last wins. */
static void store_uniform(struct rh_emitter *e, LLVMValueRef store)
{
    struct rh_spilled value = rh_spill(e, LLVMGetOperand(store, 0));
    LLVMValueRef inputs[] = {rh_fetch(e, &value, rh_end_lane(e, true)), rh_scalar(e, LLVMGetOperand(store, 1), 0)};
    rh_copy(e, store, inputs);
}

/* How many of a bundle's members of `size` bytes move as one word. Shifts part them for less than shuffles would. But
 * stores that lie close share an instruction only if they are whole words apart. */
static unsigned members_in_word(const struct rh_bundle *bundle, unsigned size, const struct rh_shape *shape)
{
    unsigned members = RH_MAX(WORD_SIZE / size, 1);
    bool close = LLVMIsAStoreInst(bundle->members[0]) && rh_is_regular(shape, size) &&
                 rh_shape_widest_span(shape) < (uint64_t)RH_CACHE_LINE * shape->group / 4;
    while (members > 1 && (bundle->count % members || (close && !rh_is_regular(shape, members * size))))
        members /= 2;
    return members;
}

static LLVMValueRef member_shift(struct rh_emitter *e, const struct rh_access *access, unsigned member, unsigned size)
{
    return rh_integers(e, access->element, 8 * (member * size % access->size));
}

static void pack_members(struct rh_emitter *e, struct rh_access *access, const struct rh_bundle *bundle, unsigned size)
{
    LLVMTypeRef word = rh_wide(e, access->element);
    LLVMTypeRef part = size < access->size ? rh_wide(e, LLVMIntTypeInContext(e->simd->unit->context, 8 * size)) : word;
    for (unsigned i = 0; i < bundle->count; i++) {
        LLVMValueRef value = rh_reinterpret(e, rh_vector(e, LLVMGetOperand(bundle->members[i], 0)), part);
        LLVMValueRef *packed = &access->vectors[i * size / access->size];
        if (part != word) /* an undefined member must not spoil its neighbours */
            value =
                LLVMBuildShl(e->builder, LLVMBuildZExt(e->builder, LLVMBuildFreeze(e->builder, value, ""), word, ""),
                             member_shift(e, access, i, size), "");
        *packed = *packed ? LLVMBuildOr(e->builder, *packed, value, "") : value;
    }
}

static void unpack_members(struct rh_emitter *e, const struct rh_access *access, const struct rh_bundle *bundle,
                           unsigned size)
{
    for (unsigned i = 0; i < bundle->count; i++) {
        LLVMValueRef value = access->vectors[i * size / access->size];
        if (size < access->size)
            value = LLVMBuildTrunc(e->builder, LLVMBuildLShr(e->builder, value, member_shift(e, access, i, size), ""),
                                   rh_wide(e, LLVMIntTypeInContext(e->simd->unit->context, 8 * size)), "");
        rh_define_vector(e, bundle->members[i], rh_reinterpret(e, value, rh_wide(e, LLVMTypeOf(bundle->members[i]))));
    }
}

static struct rh_access access_of(const struct rh_emitter *e, const struct rh_bundle *bundle)
{
    LLVMValueRef anchor = bundle->members[bundle->anchor];
    struct rh_traits traits = rh_traits_of(e->analysis, rh_accessed_pointer(anchor));
    unsigned size = rh_element_size(e->analysis->layout, anchor),
             members = members_in_word(bundle, size, &traits.shape);
    return (struct rh_access){.anchor = anchor,
                              .count = bundle->count / members,
                              .lead = bundle->anchor * size,
                              .pointer = rh_accessed_pointer(anchor),
                              .traits = traits,
                              .element = members == 1
                                             ? rh_accessed_type(anchor)
                                             : LLVMIntTypeInContext(e->simd->unit->context, 8 * size * members),
                              .size = size * members,
                              .alignment = RH_MIN(size, LLVMGetAlignment(anchor)),
                              .is_store = LLVMIsAStoreInst(anchor),
                              .is_volatile = LLVMGetVolatile(anchor),
                              .is_mapped = bundle->is_mapped && members == 1};
}

static void access_bundle(struct rh_emitter *e, const struct rh_bundle *bundle)
{
    struct rh_access access = access_of(e, bundle);
    unsigned size = rh_element_size(e->analysis->layout, access.anchor);
    if (access.is_store)
        pack_members(e, &access, bundle, size);
    for (unsigned i = 0; !access.prefetch_distance && i < bundle->count; i++)
        access.prefetch_distance = rh_prefetch_distance(bundle->members[i]);
    rh_access_memory(e, &access);
    if (!access.is_store)
        unpack_members(e, &access, bundle, size);
}

/* What short groups share often lies close together, and is then loaded as one vector. */
static bool load_by_groups(struct rh_emitter *e, LLVMValueRef load)
{
    struct rh_traits result = rh_traits_of(e->analysis, load);
    if (!rh_has_short_groups(e, &result) || !LLVMIsAConstantInt(e->mask) || LLVMGetVolatile(load) ||
        !rh_element_size(e->analysis->layout, load))
        return false;
    struct rh_access access = access_of(e, &(struct rh_bundle){.members = &load, .count = 1});
    struct rh_emitter few = rh_group_emitter(e, result.shape.group);
    unsigned group = access.traits.shape.group;
    access.traits.shape = rh_shape_sample(&access.traits.shape, result.shape.group);
    if (!rh_is_regular(&access.traits.shape, 1) || !rh_prefers_windows(&few, &access) ||
        !rh_pass_choose(e->simd->unit, RH_PASS_VECTORS_FOR_GROUPS))
        return false;
    LLVMValueRef origins[RH_MAX_GROUPS];
    for (unsigned lane = 0; lane < e->width; lane += group)
        origins[lane / group] = rh_reinterpret(e, rh_scalar(e, access.pointer, lane), e->pointer);
    rh_load_windows(&few, &access, origins);
    rh_define_by_group(e, load, rh_deal_groups(&few, access.vectors[0]));
    return true;
}

void rh_emit_access(struct rh_emitter *e, LLVMValueRef instruction)
{
    const struct rh_bundle *bundle = rh_map_get(&e->bundles, instruction).pointer;
    struct rh_traits address = rh_traits_of(e->analysis, rh_accessed_pointer(instruction));
    struct rh_shape result = rh_traits_of(e->analysis, instruction).shape;
    if (bundle && rh_pass_choose(e->simd->unit, RH_PASS_COALESCE)) {
        if (bundle->members[bundle->anchor] == instruction)
            access_bundle(e, bundle);
    } else if (!rh_is_varying(&result)) {
        if (!load_by_groups(e, instruction))
            load_flat(e, instruction, &result);
    } else if (rh_surely_uniform(&address)) {
        store_uniform(e, instruction);
    } else if (rh_element_size(e->analysis->layout, instruction)) {
        access_bundle(e, &(struct rh_bundle){.members = &instruction, .count = 1});
    } else {
        rh_define_vector(e, instruction, rh_serialize(e, instruction));
    }
}
