/* Accesses whose lanes lie at known distances from one another. The lanes are cut into pieces, each served by one
 * load or store and a shuffle: all of them if they are contiguous, a row of a tile, or one lane if they are far
 * apart. A store must mask out the gaps between its lanes. A load may take them in, and windows.c does that. */
#include <string.h>

#include "compiler/cpu/lower/lower.h"
#include "compiler/cpu/memory/memory.h"

enum { MAX_PIECE = RH_MAX_WIDTH * RH_CACHE_LINE };

struct piece {
    unsigned first, lanes;
    unsigned least;         /* the lane with the lowest address */
    uint64_t bytes, length; /* from there to the end of the highest lane's members; and that in whole elements */
};

static struct piece piece_at(const struct rh_access *access, unsigned first, unsigned lanes)
{
    struct piece piece = {.first = first, .lanes = lanes};
    unsigned most;
    piece.bytes =
        rh_shape_span(&access->traits.shape, first, lanes, &piece.least, &most) + access->count * access->size;
    piece.length = piece.bytes / access->size;
    return piece;
}

static int position(const struct rh_access *access, const struct piece *piece, unsigned lane)
{
    return (int)(rh_shape_offset(&access->traits.shape, lane, piece->least) / (int64_t)access->size);
}

/* For each element of the piece, finds `member * width + lane`, or -1 in a gap. Fails if there are several. */
static bool find_owners(const struct rh_access *access, const struct piece *piece, int *owners)
{
    memset(owners, -1, piece->length * sizeof *owners);
    for (unsigned lane = piece->first; lane < piece->first + piece->lanes; lane++)
        for (unsigned member = 0; member < access->count; member++) {
            int *owner = &owners[position(access, piece, lane) + member];
            if (*owner >= 0)
                return false;
            *owner = (int)(member * access->traits.shape.width + lane);
        }
    return true;
}

/* The most lanes that take at most `stride` elements each and share none. */
static unsigned largest_fit(const struct rh_emitter *e, const struct rh_access *access, uint64_t stride)
{
    int owners[MAX_PIECE];
    unsigned lanes = access->traits.shape.group;
    for (unsigned first = 0; lanes > 1 && first < e->width;) {
        struct piece piece = piece_at(access, first, lanes);
        bool fits = piece.length <= stride * lanes && find_owners(access, &piece, owners);
        first = fits ? first + lanes : 0;
        lanes = fits ? lanes : lanes / 2;
    }
    return lanes;
}

unsigned rh_piece_lanes(const struct rh_emitter *e, const struct rh_access *access, enum rh_packing packing)
{
    if (!rh_is_regular(&access->traits.shape, access->size))
        return 1;
    unsigned tight = largest_fit(e, access, access->count);
    /* A store to each register that the lanes reach beats one for each lane if several share it: more where it is
     * masked, and likely to cross lines, than where it is blended. */
    unsigned sharing = access->traits.place == RH_PLACE_ANY ? 4 : 2;
    if (packing == RH_GAPPED && tight < RH_LEAST_PIECE)
        return largest_fit(e, access, e->simd->processor->vector_bytes / sharing / access->size);
    return tight;
}

/* The lowest address of a group. Unless the processor masks the access, an idle group is sent to scratch space. */
static LLVMValueRef group_start(struct rh_emitter *e, const struct rh_access *access, const struct piece *group,
                                bool must_be_safe)
{
    LLVMValueRef start = rh_reinterpret(e, rh_scalar(e, access->pointer, group->least), e->pointer);
    start = rh_byte_offset(e, start, -(int64_t)access->lead);
    if (!must_be_safe || group->lanes == e->width || rh_is_full(e, e->mask) || group->bytes > RH_CPU_SHARED_MARGIN)
        return start;
    LLVMValueRef active = LLVMBuildAnd(e->builder, e->mask, rh_lane_range(e, group->first, group->lanes), "");
    return LLVMBuildSelect(e->builder, LLVMBuildIsNull(e->builder, active, ""), rh_scratch(e, group->bytes), start, "");
}

LLVMValueRef rh_within_pages(struct rh_emitter *e, const struct rh_access *access)
{
    LLVMValueRef within = NULL;
    for (unsigned first = 0; first < e->width; first += access->traits.shape.group) {
        struct piece group = piece_at(access, first, access->traits.shape.group);
        LLVMValueRef offset = rh_reinterpret(e, group_start(e, access, &group, false), e->i64);
        offset = LLVMBuildAnd(e->builder, LLVMBuildFreeze(e->builder, offset, ""), rh_i64(e, RH_LEAST_PAGE - 1), "");
        LLVMValueRef last = rh_i64(e, RH_LEAST_PAGE - (int64_t)group.bytes);
        within = rh_both(e, within, LLVMBuildICmp(e->builder, LLVMIntSLE, offset, last, ""));
    }
    return within;
}

/* For `count` elements of a piece from `first`. */
static LLVMValueRef part_mask(struct rh_emitter *e, const struct rh_access *access, const struct piece *piece,
                              unsigned first, unsigned count)
{
    int lanes[MAX_PIECE];
    find_owners(access, piece, lanes);
    for (unsigned i = 0; i < piece->length; i++)
        lanes[i] %= (int)e->width; /* a gap stays -1 */
    return rh_mask_of_lanes(e, access->element, lanes + first, count);
}

static LLVMValueRef piece_mask(struct rh_emitter *e, const struct rh_access *access, const struct piece *piece)
{
    return part_mask(e, access, piece, 0, piece->length);
}

/* The elements in the largest register that a piece fills. */
static unsigned register_count(const struct rh_emitter *e, const struct rh_access *access, const struct piece *piece)
{
    unsigned count = e->simd->processor->vector_bytes / access->size;
    while (count > piece->length)
        count /= 2;
    return count;
}

static LLVMValueRef load_plain(struct rh_emitter *e, const struct rh_access *access, LLVMTypeRef type,
                               LLVMValueRef address)
{
    if (access->traits.place == RH_PLACE_ANY && !access->is_volatile)
        return rh_load_in_order(e, type, address, access->alignment);
    LLVMValueRef load = rh_load(e, type, address, access->alignment);
    LLVMSetVolatile(load, access->is_volatile);
    return load;
}

/* A register at a time. LLVM cuts a long mask of odd length bit by bit. */
static LLVMValueRef load_masked(struct rh_emitter *e, const struct rh_access *access, const struct piece *piece,
                                LLVMValueRef address)
{
    unsigned count = register_count(e, access, piece);
    while (piece->length % count)
        count /= 2;
    LLVMValueRef *parts = RH_NEW(e->analysis->arena, LLVMValueRef, piece->length / count);
    for (unsigned first = 0; first < piece->length; first += count)
        parts[first / count] =
            rh_load_masked(e, LLVMVectorType(access->element, count), rh_byte_offset(e, address, first * access->size),
                           part_mask(e, access, piece, first, count));
    return rh_concat(e, parts, piece->length / count);
}

static LLVMValueRef load_piece(struct rh_emitter *e, const struct rh_access *access, const struct piece *piece,
                               LLVMValueRef address, enum rh_masking masking)
{
    LLVMTypeRef type = LLVMVectorType(access->element, piece->length);
    if (masking == RH_MASKED)
        return load_masked(e, access, piece, address);
    return load_plain(e, access, piece->length == 1 ? access->element : type, address);
}

static LLVMValueRef take_member(struct rh_emitter *e, const struct rh_access *access, const struct piece *piece,
                                LLVMValueRef loaded, unsigned member)
{
    if (piece->length == 1)
        return loaded;
    int indices[RH_MAX_WIDTH];
    for (unsigned i = 0; i < piece->lanes; i++)
        indices[i] = position(access, piece, piece->first + i) + (int)member;
    return rh_pick(e, loaded, indices, piece->lanes);
}

/* Where a masked store is slow, only a vector that the mask cuts through uses one. */
static void store_masked(struct rh_emitter *e, const struct rh_access *access, const struct piece *piece,
                         LLVMValueRef address, LLVMValueRef value, const int *owners)
{
    LLVMValueRef mask = piece_mask(e, access, piece);
    if (!e->simd->processor->slow_masked_stores) {
        rh_store_masked(e, value, address, mask);
        return;
    }
    /* Otherwise the arithmetic for each vector would sink into its branch, and all that it needs would spill. */
    LLVMValueRef copy = rh_scratch(e, piece->length * access->size);
    LLVMSetVolatile(rh_store(e, value, copy, access->size), true);
    for (unsigned first = 0, count; first < piece->length; first += count) {
        count = RH_MIN(piece->length - first, e->simd->processor->vector_bytes / access->size);
        uint64_t lanes = 0;
        for (unsigned i = first; i < first + count; i++)
            lanes |= UINT64_C(1) << owners[i] % e->width;
        LLVMValueRef all = LLVMConstInt(e->mask_type, lanes, false),
                     active = LLVMBuildAnd(e->builder, e->mask, all, "");
        LLVMValueRef part = rh_load(e, LLVMVectorType(access->element, count),
                                    rh_byte_offset(e, copy, first * access->size), access->size);
        LLVMValueRef place = rh_byte_offset(e, address, first * access->size);
        struct rh_if whole = rh_begin_if(e, LLVMBuildICmp(e->builder, LLVMIntEQ, active, all, ""), RH_EVEN);
        rh_store(e, part, place, access->alignment);
        rh_else(e, &whole);
        struct rh_if any = rh_begin_if(e, LLVMBuildIsNotNull(e->builder, active, ""), RH_EVEN);
        rh_store_masked(e, part, place, rh_slice(e, mask, first, count));
        rh_end_if(e, &any);
        rh_end_if(e, &whole);
    }
}

/* A register at a time. The last overlaps the one before, since a load just past its end would have to wait for it. */
static void store_around_gaps(struct rh_emitter *e, const struct rh_access *access, const struct piece *piece,
                              LLVMValueRef address, LLVMValueRef members, const int *owners)
{
    unsigned count = register_count(e, access, piece);
    for (unsigned done = 0; done < piece->length; done += count) {
        unsigned first = RH_MIN(done, piece->length - count);
        int own[RH_MAX_WIDTH], lanes[RH_MAX_WIDTH];
        for (unsigned i = 0; i < count; i++) {
            own[i] = first + i < done ? -1 : owners[first + i];
            lanes[i] = own[i] % (int)e->width;
        }
        rh_store_masked(e, rh_pick(e, members, own, count), rh_byte_offset(e, address, first * access->size),
                        rh_mask_of_lanes(e, access->element, lanes, count));
    }
}

static void store_piece(struct rh_emitter *e, const struct rh_access *access, const struct piece *piece,
                        LLVMValueRef address, LLVMValueRef members, enum rh_masking masking)
{
    int owners[MAX_PIECE];
    find_owners(access, piece, owners);
    if (access->has_gaps && masking == RH_MASKED) {
        store_around_gaps(e, access, piece, address, members, owners);
        return;
    }
    LLVMValueRef value =
        piece->length == 1 ? rh_get_member(e, members, piece->first) : rh_pick(e, members, owners, piece->length);
    LLVMTypeRef type = LLVMTypeOf(value);
    if (masking == RH_MASKED) {
        store_masked(e, access, piece, address, value, owners);
        return;
    }
    if (masking == RH_UNMASKED && rh_store_nontemporal(e, access, value, address))
        return;
    if (masking == RH_BLENDED)
        value = rh_blend(e, piece_mask(e, access, piece), value, load_plain(e, access, type, address));
    if (access->traits.place == RH_PLACE_ANY && !access->is_volatile)
        rh_store_in_order(e, value, address, access->alignment, RH_STORE_PLAIN);
    else
        LLVMSetVolatile(rh_store(e, value, address, access->alignment), access->is_volatile);
}

/* LLVM shuffles well between vectors and structs of up to four members with no gaps. But where crossing is slow, its
 * shuffles of four loaded members are only good if those of a store cancel them. */
static bool is_better_transposed(const struct rh_emitter *e, const struct rh_access *access)
{
    unsigned most = e->simd->processor->slow_crossing && !access->is_mapped && !access->is_store ? 3 : 4;
    return rh_can_transpose(access) && (access->count > most || rh_piece_lanes(e, access, RH_DENSE) == 1);
}

static void access_structs(struct rh_emitter *e, struct rh_access *access)
{
    LLVMValueRef starts[RH_MAX_WIDTH];
    for (unsigned first = 0; first < e->width; first += access->traits.shape.group) {
        struct piece group = piece_at(access, first, access->traits.shape.group);
        LLVMValueRef start = group_start(e, access, &group, !access->is_store);
        for (unsigned lane = first; lane < first + group.lanes; lane++)
            starts[lane] = rh_byte_offset(e, start, rh_shape_offset(&access->traits.shape, lane, group.least));
    }
    if (access->is_store)
        rh_store_structs(e, access, starts);
    else
        rh_load_structs(e, access, starts);
}

static void load_windows(struct rh_emitter *e, struct rh_access *access)
{
    LLVMValueRef origins[RH_MAX_GROUPS];
    for (unsigned first = 0; first < e->width; first += access->traits.shape.group) {
        struct piece group = piece_at(access, first, access->traits.shape.group);
        LLVMValueRef start = group_start(e, access, &group, !LLVMIsAConstantInt(e->mask));
        origins[first / group.lanes] =
            rh_byte_offset(e, start, rh_shape_offset(&access->traits.shape, first, group.least));
    }
    rh_load_windows(e, access, origins);
}

/* Lanes that span several rows of a tile are taken row by row. */
static void prefetch_lanes(struct rh_emitter *e, const struct rh_access *access, int64_t distance, unsigned first,
                           unsigned lanes)
{
    struct piece piece = piece_at(access, first, lanes);
    uint64_t bytes = piece.bytes;
    unsigned half = lanes / 2;
    uint64_t in_halves = piece_at(access, first, half).bytes + piece_at(access, first + half, half).bytes;
    if (half >= RH_MIN_GROUP && bytes >= in_halves + RH_CACHE_LINE) {
        prefetch_lanes(e, access, distance, first, half);
        prefetch_lanes(e, access, distance, first + half, half);
    } else if (bytes <= (uint64_t)RH_CACHE_LINE * lanes) {
        LLVMValueRef start = LLVMBuildFreeze(e->builder, group_start(e, access, &piece, false), "");
        start = rh_build_later_address(e->simd->unit, e->block, access->anchor, start, distance);
        for (uint64_t offset = 0; offset < bytes; offset += RH_CACHE_LINE)
            rh_build_prefetch(e->simd->unit, start, (int64_t)offset);
    }
}

void rh_prefetch(struct rh_emitter *e, const struct rh_access *access, int64_t distance)
{
    for (unsigned first = 0; first < e->width; first += access->traits.shape.group)
        prefetch_lanes(e, access, distance, first, access->traits.shape.group);
}

void rh_access_pattern(struct rh_emitter *e, struct rh_access *access)
{
    enum rh_masking masking = access->masking;
    if (masking == RH_UNMASKED && access->in_windows) {
        load_windows(e, access);
        return;
    }
    if (masking == RH_UNMASKED && is_better_transposed(e, access)) {
        access_structs(e, access);
        return;
    }
    unsigned count = access->count, group_lanes = access->traits.shape.group;
    unsigned lanes = rh_piece_lanes(e, access, access->has_gaps ? RH_GAPPED : RH_DENSE);
    LLVMValueRef parts[RH_MAX_BUNDLE][RH_MAX_WIDTH], members = NULL, start = NULL;
    if (access->is_store) {
        memcpy(parts[0], access->vectors, count * sizeof(LLVMValueRef));
        members = rh_concat(e, parts[0], count);
    }
    struct piece group = {0};
    for (unsigned first = 0; first < e->width; first += lanes) {
        if (first % group_lanes == 0) {
            group = piece_at(access, first, group_lanes);
            bool all_active = access->is_store && masking == RH_UNMASKED;
            start = group_start(e, access, &group, masking != RH_MASKED && !all_active);
        }
        struct piece piece = piece_at(access, first, lanes);
        LLVMValueRef address =
            rh_byte_offset(e, start, rh_shape_offset(&access->traits.shape, piece.least, group.least));
        if (access->is_store) {
            store_piece(e, access, &piece, address, members, masking);
            continue;
        }
        LLVMValueRef loaded = load_piece(e, access, &piece, address, masking);
        for (unsigned member = 0; member < count; member++)
            parts[member][first / lanes] = take_member(e, access, &piece, loaded, member);
    }
    for (unsigned member = 0; !access->is_store && member < count; member++)
        access->vectors[member] = rh_concat(e, parts[member], e->width / lanes);
}
