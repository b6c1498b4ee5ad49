/* When lanes at known distances may share vector loads and stores, given that some of them may be idle. */
#include "compiler/cpu/memory/memory.h"
#include "util/log.h"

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

/* Whether a load has nothing to gain from windows: it fills parts of registers as it lies, or whole ones with structs.
 */
static bool is_dense(const struct rh_emitter *e, const struct rh_access *access)
{
    unsigned lanes = rh_piece_lanes(e, access, RH_DENSE);
    return lanes == e->width || lanes * access->size >= (access->count == 1 ? 16 : e->simd->processor->vector_bytes);
}

/* Decides how the pattern deals with idle lanes, and returns what must hold for it to be right, if anything. */
static LLVMValueRef plan(struct rh_emitter *e, struct rh_access *access, enum rh_masking *masking)
{
    if ((access->has_gaps = can_store_around_gaps(e, access))) {
        *masking = is_owned(e, access) ? RH_BLENDED : RH_MASKED;
        return NULL;
    }
    *masking = RH_UNMASKED;
    access->in_windows = !access->is_store && !is_dense(e, access) && rh_prefers_windows(e, access);
    if (rh_is_full(e, e->mask) || (is_owned(e, access) && !access->is_store) ||
        (access->in_windows && LLVMIsAConstantInt(e->mask)))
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
    if (access->is_store || rh_shape_widest_span(&access->traits.shape) >= RH_LEAST_PAGE / 2)
        return full;
    return LLVMBuildOr(e->builder, full, rh_within_pages(e, access), "");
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

bool rh_is_regular(const struct rh_shape *shape, unsigned size)
{
    for (unsigned lane = 0; lane < shape->width; lane++)
        if (rh_shape_offset(shape, lane, lane - lane % shape->group) % (int64_t)size)
            return false;
    return !rh_is_varying(shape) && rh_shape_widest_span(shape) < INT32_MAX;
}

struct rh_offer rh_offer_pattern(struct rh_emitter *e, struct rh_access *access)
{
    if (!rh_is_regular(&access->traits.shape, access->is_store ? access->size : 1) ||
        !rh_pass_choose(e->simd->unit, RH_PASS_VECTOR_ACCESSES)) {
        report_scattered(e->simd, access);
        return (struct rh_offer){0};
    }
    if (access->prefetch_distance && !e->cold && !rh_map_get(&e->nontemporal, access->anchor).number)
        rh_prefetch(e, access, access->prefetch_distance);
    LLVMValueRef needed = plan(e, access, &access->masking);
    if (needed && LLVMIsNull(needed))
        return (struct rh_offer){0};
    return (struct rh_offer){.serves = true,
                             .condition = rh_both(e, rh_guard(e, access->pointer), needed),
                             .often_fails = access->traits.frail || (needed && access->is_store),
                             .leaves_cold = !access->traits.frail};
}
