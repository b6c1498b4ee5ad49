/* Chooses how each load and store is done, from the shape of its address, the mask and the processor. */
#include "compiler/cpu/memory/memory.h"
#include "compiler/analysis/effects.h"
#include "compiler/cpu/lower/lower.h"
#include "util/log.h"

enum { PAGE_SIZE = 4096, WORD_SIZE = 4 };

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

/* Whether the bytes between and around the lanes' addresses are the running block's own. */
static bool is_owned(const struct rh_emitter *e, const struct rh_access *access)
{
    uint64_t span = rh_shape_widest_span(&access->traits.shape) + access->count * access->size;
    if (access->traits.place == RH_PLACE_PRIVATE)
        return access->traits.shape.group == e->width && span == e->width * access->count * access->size;
    return access->traits.place == RH_PLACE_SHARED && span <= RH_CPU_SHARED_MARGIN;
}

static bool can_mask(const struct rh_emitter *e, const struct rh_access *access)
{
    unsigned least = e->simd->processor->least_masked;
    return least && access->size >= least && !access->is_volatile &&
           rh_piece_lanes(e, access, RH_DENSE) >= RH_LEAST_PIECE;
}

static bool can_store_around_gaps(const struct rh_emitter *e, const struct rh_access *access)
{
    return access->is_store && !e->cold &&
           (is_owned(e, access) || (e->simd->processor->mask_registers && !access->is_volatile)) &&
           rh_piece_lanes(e, access, RH_DENSE) < RH_LEAST_PIECE &&
           rh_piece_lanes(e, access, RH_GAPPED) >= RH_LEAST_PIECE;
}

/* Decides how the pattern deals with idle lanes, and returns what must hold for it to be right, if anything. */
static LLVMValueRef plan(struct rh_emitter *e, struct rh_access *access, enum rh_masking *masking)
{
    if ((access->has_gaps = can_store_around_gaps(e, access))) {
        *masking = is_owned(e, access) ? RH_BLENDED : RH_MASKED;
        return NULL;
    }
    *masking = RH_UNMASKED;
    if (rh_is_full(e, e->mask) || (is_owned(e, access) && !access->is_store))
        return NULL;
    if (is_owned(e, access) && rh_piece_lanes(e, access, RH_DENSE) >= RH_LEAST_PIECE) {
        *masking = RH_BLENDED;
        return NULL;
    }
    if (e->cold && access->count > 1)
        return LLVMConstNull(e->i1);
    if (can_mask(e, access)) {
        *masking = RH_MASKED;
        return NULL;
    }
    LLVMValueRef full = rh_test_full(e, e->mask);
    if (access->is_store || rh_shape_widest_span(&access->traits.shape) >= PAGE_SIZE / 2)
        return full;
    return LLVMBuildOr(e->builder, full, rh_within_pages(e, access), "");
}

static void access_shaped(struct rh_emitter *e, struct rh_access *access)
{
    enum rh_masking masking;
    LLVMValueRef needed = plan(e, access, &masking);
    if (needed && LLVMIsNull(needed)) {
        rh_access_anywhere(e, access);
        return;
    }
    LLVMValueRef condition = rh_both(e, rh_guard(e, access->pointer), needed);
    if (!condition) {
        rh_access_pattern(e, access, masking);
        return;
    }
    struct rh_access fallback = *access;
    bool often = access->traits.frail || (needed && access->is_store);
    struct rh_if branch = rh_begin_if(e, condition, often ? RH_EVEN : RH_LIKELY);
    rh_access_pattern(e, access, masking);
    rh_else(e, &branch);
    bool was_cold = e->cold;
    e->cold |= !access->traits.frail;
    rh_access_anywhere(e, &fallback);
    e->cold = was_cold;
    rh_end_if(e, &branch);
    for (unsigned i = 0; !access->is_store && i < access->count; i++)
        access->vectors[i] = rh_either(e, &branch, access->vectors[i], fallback.vectors[i]);
}

/* These are what a user can most usefully rewrite, so the log names the lines that have them, each once. */
static void report_scattered(struct rh_simd *simd, const struct rh_access *access)
{
    unsigned length = 0;
    const char *file = LLVMGetDebugLocFilename(access->anchor, &length);
    struct rh_report report = {length ? file : NULL, length ? LLVMGetDebugLocLine(access->anchor) : 0,
                               access->is_store};
    for (const struct rh_report *old = simd->reports; old && old < simd->reports + simd->report_count; old++)
        if (old->file == report.file && old->line == report.line && old->is_store == report.is_store)
            return;
    RH_PUSH(&simd->unit->arena, simd->reports, simd->report_count, report);
    const char *kernel = simd->unit->request->kernel, *kind = access->is_store ? "scatter" : "gather";
    if (length)
        rh_log("jit", "%s: %.*s:%u: a %s", kernel, (int)length, file, report.line, kind);
    else
        rh_log("jit", "%s: a %s or several (compile with -g for the lines)", kernel, kind);
}

/* Patterns count in elements. */
static bool is_regular(const struct rh_shape *shape, unsigned size)
{
    for (unsigned lane = 0; lane < shape->width; lane++)
        if (rh_shape_offset(shape, lane, lane - lane % shape->group) % (int64_t)size)
            return false;
    return !rh_is_varying(shape) && rh_shape_widest_span(shape) < INT32_MAX;
}

/* How many of a bundle's members of `size` bytes move as one word. Shifts part them for less than shuffles would. */
static unsigned members_in_word(const struct rh_bundle *bundle, unsigned size, const struct rh_shape *shape)
{
    unsigned members = RH_MAX(WORD_SIZE / size, 1);
    bool close = is_regular(shape, size) && rh_shape_widest_span(shape) < (uint64_t)RH_CACHE_LINE * shape->group / 4;
    while (members > 1 && (bundle->count % members || (close && !is_regular(shape, members * size))))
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

static void fetch_ahead(struct rh_emitter *e, const struct rh_access *access, const struct rh_bundle *bundle)
{
    int64_t distance = 0;
    for (unsigned i = 0; !distance && i < bundle->count; i++)
        distance = rh_prefetch_distance(bundle->members[i]);
    if (distance && !e->cold && !rh_map_get(&e->nontemporal, access->anchor).number)
        rh_prefetch(e, access, distance);
}

static void access_bundle(struct rh_emitter *e, const struct rh_bundle *bundle)
{
    LLVMValueRef anchor = bundle->members[bundle->anchor];
    struct rh_traits traits = rh_traits_of(e->analysis, rh_accessed_pointer(anchor));
    unsigned size = rh_element_size(e->analysis->layout, anchor),
             members = members_in_word(bundle, size, &traits.shape);
    struct rh_access access = {.anchor = anchor,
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
                               .is_volatile = LLVMGetVolatile(anchor)};
    if (access.is_store)
        pack_members(e, &access, bundle, size);
    if (is_regular(&traits.shape, access.size) && rh_pass_choose(e->simd->unit, RH_PASS_VECTOR_ACCESSES)) {
        fetch_ahead(e, &access, bundle);
        access_shaped(e, &access);
    } else {
        report_scattered(e->simd, &access);
        rh_access_anywhere(e, &access);
    }
    if (!access.is_store)
        unpack_members(e, &access, bundle, size);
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
        load_flat(e, instruction, &result);
    } else if (rh_surely_uniform(&address)) {
        store_uniform(e, instruction);
    } else if (rh_element_size(e->analysis->layout, instruction)) {
        access_bundle(e, &(struct rh_bundle){.members = &instruction, .count = 1});
    } else {
        rh_define_vector(e, instruction, rh_serialize(e, instruction));
    }
}
