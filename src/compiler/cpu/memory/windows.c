/* Loads whose lanes lie at known distances, but not side by side: a stride, a member of structs of odd size, a scale
 * that several lanes share. A *window* is one load of neighbouring bytes, at any alignment. Each register of the result
 * is shuffled out of a few of them.
 *
 * Shuffles within 16 bytes are the cheapest kind, and without AVX-512 the only kind for bytes. So a register may be cut
 * into *cells* of that size, each with windows of its own. The first windows of all the cells are joined into one
 * vector, a *round*; so are the second; and so on. */
#include <limits.h>
#include <string.h>

#include "compiler/cpu/memory/memory.h"

enum { WORD = 4, CELL_BYTES = 16, MOST_CELLS = 4, MOST_LANES = 16, MOST_ROUNDS = 8, NO_ROUND = UINT8_MAX };

/* Costs are in halves of an instruction. */
enum { STEP = 2, LOAD = 1, LOAD_ACROSS_LINES = 2, TOO_DEAR = INT_MAX / RH_MAX_WIDTH };

struct window {
    unsigned group, bytes; /* no bytes if the cell needs none in that round */
    int64_t start;         /* from the group's first lane */
};

struct loading {
    struct rh_emitter *e;
    const struct rh_access *access;
    uint64_t wanted;    /* the lanes that may be active */
    unsigned lanes;     /* in a register of the result */
    int64_t lane_bytes; /* of all its members */
};

/* How one register of each member is made. */
struct layout {
    unsigned first, cells, bytes; /* its first lane, and the most that a window has */
    unsigned rounds, unit;        /* the largest power of two of bytes that move together */
    struct window windows[MOST_ROUNDS][MOST_CELLS];
    struct source {
        uint8_t round, byte;
    } sources[RH_MAX_BUNDLE][MOST_LANES];
    unsigned cost;
};

static struct loading begin(struct rh_emitter *e, const struct rh_access *access)
{
    /* Narrow elements are most often widened next, so they are made for as many lanes as words would be. */
    return (struct loading){.e = e,
                            .access = access,
                            .wanted = LLVMIsAConstantInt(e->mask) ? LLVMConstIntGetZExtValue(e->mask) : UINT64_MAX,
                            .lanes = RH_MIN(e->width, e->simd->processor->vector_bytes / RH_MAX(access->size, WORD)),
                            .lane_bytes = (int64_t)access->count * access->size};
}

static unsigned group_of(const struct loading *l, unsigned lane)
{
    return lane / l->access->traits.shape.group;
}

static int64_t offset_of(const struct loading *l, unsigned lane)
{
    const struct rh_shape *shape = &l->access->traits.shape;
    return rh_shape_offset(shape, lane, lane - lane % shape->group);
}

/* A byte between two that are read, less than a page apart, shares a page with one of them. So a window stays among the
 * lanes that are that close to its first. */
static struct window window_from(const struct loading *l, unsigned lane, int64_t start, unsigned bytes)
{
    int64_t low = start, high = start;
    unsigned group = l->access->traits.shape.group, first = lane - lane % group;
    for (unsigned other = first; other < first + group; other++) {
        int64_t offset = offset_of(l, other);
        if (l->wanted >> other & 1 && offset > start - RH_LEAST_PAGE && offset < start + RH_LEAST_PAGE) {
            low = RH_MIN(low, offset);
            high = RH_MAX(high, offset + l->lane_bytes);
        }
    }
    while (bytes > high - low)
        bytes /= 2;
    return (struct window){group_of(l, lane), bytes, RH_MIN(start, high - bytes)};
}

/* Finds the lowest element of a cell that no window holds yet. */
static bool find_missing(const struct loading *l, const struct layout *layout, unsigned cell, unsigned *lane,
                         int64_t *start)
{
    unsigned each = l->lanes / layout->cells;
    bool found = false;
    for (unsigned i = cell * each; i < (cell + 1) * each; i++)
        for (unsigned member = 0, own = layout->first + i; member < l->access->count; member++) {
            int64_t offset = offset_of(l, own) + member * l->access->size;
            if (l->wanted >> own & 1 && layout->sources[member][i].round == NO_ROUND &&
                (!found || (group_of(l, own) == group_of(l, *lane) && offset < *start))) {
                found = true;
                *lane = own;
                *start = offset;
            }
        }
    return found;
}

/* Notes the elements that a window holds, and returns the end of the last. */
static int64_t take_elements(const struct loading *l, struct layout *layout, unsigned cell, unsigned round)
{
    const struct window *window = &layout->windows[round][cell];
    unsigned each = l->lanes / layout->cells, size = l->access->size;
    int64_t end = 0;
    for (unsigned i = cell * each; i < (cell + 1) * each; i++)
        for (unsigned member = 0, own = layout->first + i; member < l->access->count; member++) {
            int64_t byte = offset_of(l, own) + member * size - window->start;
            if (!(l->wanted >> own & 1) || layout->sources[member][i].round != NO_ROUND ||
                group_of(l, own) != window->group || byte < 0 || byte + size > window->bytes)
                continue;
            layout->sources[member][i] = (struct source){round, cell * layout->bytes + byte};
            while (byte % layout->unit)
                layout->unit /= 2;
            end = RH_MAX(end, byte + size);
        }
    return end;
}

static bool cover_cell(const struct loading *l, struct layout *layout, unsigned cell)
{
    unsigned lane = 0;
    int64_t start = 0;
    for (unsigned round = 0; find_missing(l, layout, cell, &lane, &start); round++) {
        if (round == MOST_ROUNDS)
            return false;
        struct window *window = &layout->windows[round][cell];
        *window = window_from(l, lane, start, layout->bytes);
        int64_t end = take_elements(l, layout, cell, round);
        while (window->bytes > CELL_BYTES && end <= window->bytes / 2)
            window->bytes /= 2;
        layout->rounds = RH_MAX(layout->rounds, round + 1);
    }
    return true;
}

/* Lists the rounds that a member takes elements from. */
static unsigned find_rounds(const struct loading *l, const struct layout *layout, unsigned member, unsigned *rounds)
{
    unsigned count = 0;
    for (unsigned round = 0; round < layout->rounds; round++) {
        bool is_used = false;
        for (unsigned i = 0; i < l->lanes; i++)
            is_used |= layout->sources[member][i].round == round;
        if (is_used)
            rounds[count++] = round;
    }
    return count;
}

/* Of a shuffle of one vector, or of two. */
static unsigned shuffle_cost(const struct rh_processor *processor, const struct layout *layout, bool of_two)
{
    bool is_narrow = layout->unit < WORD;
    if (layout->bytes == CELL_BYTES)
        return !of_two ? STEP : !is_narrow ? STEP + 1 : processor->mask_registers ? 2 * STEP : 3 * STEP;
    if (processor->slow_crossing || (layout->unit == 1 && !processor->permute_bytes))
        return (of_two ? STEP : 0) + (1 + of_two) * (is_narrow ? 4 * STEP : STEP);
    return of_two && is_narrow ? 2 * STEP + 1 : STEP;
}

static unsigned cost_of(const struct loading *l, const struct layout *layout)
{
    const struct rh_processor *processor = l->e->simd->processor;
    unsigned cost = 0, rounds[MOST_ROUNDS];
    for (unsigned round = 0; round < layout->rounds; round++)
        for (unsigned cell = 0; cell < layout->cells; cell++) {
            const struct window *window = &layout->windows[round][cell];
            if (window->bytes && !(cell && !memcmp(window, window - 1, sizeof *window)))
                cost += (window->bytes < RH_CACHE_LINE ? LOAD : LOAD_ACROSS_LINES) + (cell ? STEP : 0);
        }
    for (unsigned member = 0; member < l->access->count; member++) {
        unsigned count = find_rounds(l, layout, member, rounds);
        if (count)
            cost += count / 2 * shuffle_cost(processor, layout, true) +
                    count % 2 * shuffle_cost(processor, layout, false) + (count - 1) / 2 * STEP;
    }
    return cost;
}

static struct layout lay_out(const struct loading *l, unsigned first, unsigned cells, unsigned bytes)
{
    struct layout layout = {.first = first, .cells = cells, .bytes = bytes, .unit = l->access->size, .cost = TOO_DEAR};
    memset(layout.sources, NO_ROUND, sizeof layout.sources);
    for (unsigned cell = 0; cell < cells; cell++)
        if (!cover_cell(l, &layout, cell))
            return layout;
    layout.cost = cost_of(l, &layout);
    return layout;
}

static struct layout best_layout(const struct loading *l, unsigned first)
{
    struct layout in_cells = lay_out(l, first, RH_MAX(l->lanes * l->access->size / CELL_BYTES, 1), CELL_BYTES);
    struct layout whole = lay_out(l, first, 1, l->e->simd->processor->vector_bytes);
    return whole.cost < in_cells.cost ? whole : in_cells;
}

/* Of a load for each lane: of an element, or of a row of a square that structs.c transposes. */
static unsigned cost_by_lanes(const struct loading *l)
{
    const struct rh_access *access = l->access;
    if (!rh_can_transpose(access))
        return l->lanes * access->count * (LOAD + STEP);
    unsigned side = CELL_BYTES / access->size;
    return rh_divide_up(access->count, side) * (l->lanes * (LOAD + STEP) + side * (side / 2 - 1) * STEP);
}

bool rh_prefers_windows(struct rh_emitter *e, const struct rh_access *access)
{
    struct loading l = begin(e, access);
    unsigned cost = 0;
    for (unsigned first = 0; first < e->width; first += l.lanes)
        cost += best_layout(&l, first).cost;
    return cost < e->width / l.lanes * cost_by_lanes(&l);
}

/* Gives a vector of units. */
static LLVMValueRef load_round(const struct loading *l, const struct layout *layout, unsigned round,
                               const LLVMValueRef *origins)
{
    struct rh_emitter *e = l->e;
    LLVMTypeRef unit = LLVMIntTypeInContext(e->simd->unit->context, 8 * layout->unit);
    LLVMValueRef cells[MOST_CELLS];
    for (unsigned cell = 0; cell < layout->cells; cell++) {
        const struct window *window = &layout->windows[round][cell];
        cells[cell] = LLVMGetPoison(LLVMVectorType(unit, layout->bytes / layout->unit));
        if (!window->bytes)
            continue;
        LLVMValueRef load = rh_load(e, LLVMVectorType(unit, window->bytes / layout->unit),
                                    rh_byte_offset(e, origins[window->group], window->start), 1);
        LLVMSetVolatile(load, l->access->is_volatile);
        cells[cell] = rh_slice(e, load, 0, layout->bytes / layout->unit);
    }
    return rh_concat(e, cells, layout->cells);
}

/* Shuffles two rounds at a time, and blends each such pair into those before. */
static LLVMValueRef take_member(const struct loading *l, const struct layout *layout, unsigned member,
                                const LLVMValueRef *loaded)
{
    struct rh_emitter *e = l->e;
    unsigned rounds[MOST_ROUNDS], count = find_rounds(l, layout, member, rounds);
    unsigned units = l->access->size / layout->unit, length = l->lanes * units;
    LLVMTypeRef type = LLVMVectorType(LLVMIntTypeInContext(e->simd->unit->context, 8 * l->access->size), l->lanes);
    LLVMValueRef result = NULL;
    for (unsigned pair = 0; pair < count; pair += 2) {
        unsigned one = rounds[pair], other = rounds[RH_MIN(pair + 1, count - 1)];
        int picks[RH_CACHE_LINE], blend[RH_CACHE_LINE];
        for (unsigned i = 0; i < length; i++) {
            struct source source = layout->sources[member][i / units];
            unsigned place = source.byte / layout->unit + i % units;
            picks[i] = source.round == one     ? (int)place
                       : source.round == other ? (int)(place + rh_member_count(LLVMTypeOf(loaded[one])))
                                               : -1;
            blend[i] = (int)(picks[i] < 0 ? i : length + i);
        }
        LLVMValueRef picked =
            rh_build_shuffle(e->builder, e->analysis->arena, loaded[one], loaded[other], picks, 0, length);
        result = result ? rh_build_shuffle(e->builder, e->analysis->arena, result, picked, blend, 0, length) : picked;
    }
    return result ? LLVMBuildBitCast(e->builder, result, type, "") : LLVMGetPoison(type);
}

void rh_load_windows(struct rh_emitter *e, struct rh_access *access, const LLVMValueRef *origins)
{
    struct loading l = begin(e, access);
    LLVMValueRef parts[RH_MAX_BUNDLE][RH_MAX_WIDTH], loaded[MOST_ROUNDS];
    for (unsigned first = 0; first < e->width; first += l.lanes) {
        struct layout layout = best_layout(&l, first);
        for (unsigned round = 0; round < layout.rounds; round++)
            loaded[round] = load_round(&l, &layout, round, origins);
        for (unsigned member = 0; member < access->count; member++)
            parts[member][first / l.lanes] = take_member(&l, &layout, member, loaded);
    }
    for (unsigned member = 0; member < access->count; member++)
        access->vectors[member] =
            rh_reinterpret(e, rh_concat(e, parts[member], e->width / l.lanes), rh_wide(e, access->element));
}
