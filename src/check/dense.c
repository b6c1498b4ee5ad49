/* The usual case of all: a warp's plain accesses to consecutive words. Their cells are judged four at a time. */
#include "check/cells.h"

#define INLINE static inline __attribute__((always_inline))

enum { WORDS = 4 };

/* A test's result is the top bit, which no cell has set: not every processor can compare such vectors. The tests are
 * macros because the way to pass a vector to a function depends on the instruction set. */
typedef uint64_t quad __attribute__((vector_size(WORDS * sizeof(uint64_t)), aligned(8), may_alias));
typedef uint32_t narrow_quad __attribute__((vector_size(WORDS * sizeof(uint32_t)), aligned(4), may_alias));

#define BELOW(cells, bound) ((cells) - (bound))
#define AMONG(cells, first, size) (BELOW(cells, (first) + (size)) & ~BELOW(cells, first))
#define ALIKE(a, b, bits) ((((a) ^ (b)) & (bits)) - 1)
#define MANNER_IS(cells, manner) ALIKE(cells, (uint64_t)(manner) << MANNER_SHIFT, 3 << MANNER_SHIFT)
#define BEHIND_BARRIER(view, cells) (BELOW(cells, (view)->barrier) & ~BELOW(cells, (view)->own_first))
#define CHOOSE(test, yes, no) ((no) ^ (((yes) ^ (no)) & -((test) >> 63)))

INLINE bool holds_for_all(const quad *test)
{
    quad half = *test & __builtin_shufflevector(*test, *test, 2, 3, 0, 1);
    return (half[0] & half[1]) >> 63;
}

#define ALL(test) holds_for_all((const quad[]){test})

/* The words of a sweep. The last four may overlap those before, since an access that is repeated changes nothing. */
struct row {
    uint64_t *writes, *reads;
    uint32_t *seconds;
    size_t last;    /* the first of the last four */
    unsigned shift; /* from a word to its lane */
    quad cells;     /* this access's, for the first four */
};

#define EACH_QUAD(i, row)                                                                                              \
    for (size_t next = 0, i; i = RH_MIN(next, (row)->last), next < (row)->last + WORDS; next += WORDS)
#define AT(cells, i) (*(quad *)((cells) + (i)))
#define CELLS(row, i) ((row)->cells + ((i) >> (row)->shift << THREAD_SHIFT))

INLINE void replace(const struct row *row, uint64_t *cells)
{
    EACH_QUAD (i, row)
        AT(cells, i) = CELLS(row, i);
}

/* Whether they are all long past, or the same threads'. */
INLINE bool are_harmless(const struct view *view, const struct row *row, const uint64_t *cells, bool spares_several)
{
    quad fine = ~(quad){0};
    EACH_QUAD (i, row)
        fine &= BELOW(AT(cells, i), view->horizon);
    if (ALL(fine))
        return true;
    fine = ~(quad){0};
    EACH_QUAD (i, row) {
        quad old = AT(cells, i), spared = MANNER_IS(old, SEVERAL) & -(uint64_t)spares_several;
        fine &= BELOW(old, view->horizon) | ALIKE(old, CELLS(row, i), IDENTITY) | (BEHIND_BARRIER(view, old) & ~spared);
    }
    return ALL(fine);
}

/* What note_read() does, for all but flags and the reads of other commands. Returns whether there were none of those.
 */
INLINE bool note_mixed_reads(const struct view *view, const struct row *row)
{
    quad fine = ~(quad){0};
    EACH_QUAD (i, row) {
        quad old = AT(row->reads, i), cells = CELLS(row, i);
        quad is_plain = MANNER_IS(old, RH_MANNER_PLAIN), is_own_block = AMONG(old, view->own_first, view->own_size);
        quad is_own_warp = is_own_block & ALIKE(old, cells, view->warp_bits);
        quad is_over = BELOW(old, view->horizon) | (is_own_block & BELOW(old, view->barrier)) |
                       (is_own_warp & BELOW(old, view->now));
        quad adds = is_own_warp & is_plain & ~is_over;
        quad is_second = adds & ~ALIKE(old, cells, THREAD_MASK << THREAD_SHIFT);
        fine &= is_over | ((is_plain | MANNER_IS(old, SEVERAL)) &
                           (is_own_block | AMONG(old, view->command_first, view->command_size)));
        if (!ALL(~is_second)) {
            narrow_quad *seconds = (narrow_quad *)(row->seconds + i);
            *seconds ^= (*seconds ^ __builtin_convertvector(cells, narrow_quad)) &
                        __builtin_convertvector(-(is_second >> 63), narrow_quad);
        }
        quad marks = CHOOSE(is_second, (quad){0} + (SEVERAL << MANNER_SHIFT), -(adds >> 63) & BYTES);
        AT(row->reads, i) = CHOOSE(is_over, cells, old | marks);
    }
    return ALL(fine);
}

INLINE bool note_reads(const struct view *view, const struct row *row)
{
    uint64_t first = load(row->reads), sort = (IDENTITY & ~(THREAD_MASK << THREAD_SHIFT)) | view->warp_bits;
    quad from_first = {0}, from_own = {0};
    EACH_QUAD (i, row) {
        from_first |= AT(row->reads, i) ^ first;
        from_own |= AT(row->reads, i) ^ CELLS(row, i);
    }
    if (ALL(ALIKE(from_own, 0, IDENTITY | BYTES)) ||
        (read_stands(view, first, row->cells[0]) && ALL(ALIKE(from_first, 0, sort))))
        return true;
    quad are_over = ~(quad){0};
    EACH_QUAD (i, row)
        are_over &= BELOW(AT(row->reads, i), view->horizon) | BEHIND_BARRIER(view, AT(row->reads, i));
    if (!ALL(are_over))
        return note_mixed_reads(view, row);
    replace(row, row->reads);
    return true;
}

INLINE bool write_row(const struct view *view, const struct row *row, const struct rh_check_sweep *sweep)
{
    bool locks = !view->region->is_shared; /* no other worker looks at that, and no two of these lanes at one word */
    if (locks && sweep->address % LOCK_SPAN + sweep->count * sweep->size > LOCK_SPAN)
        return false;
    if (locks)
        rh_check_lock(view->state, sweep->address);
    if (!are_harmless(view, row, row->writes, true) || !are_harmless(view, row, row->reads, false))
        return false;
    replace(row, row->writes);
    for (size_t i = 0; locks && sweep->values && i < sweep->count; i++)
        if (sweep->size == 4)
            memcpy((char *)sweep->address + i * 4, value_of(sweep, i), 4);
        else
            memcpy((char *)sweep->address + i * 8, value_of(sweep, i), 8);
    return true;
}

INLINE bool access_densely(const struct view *restrict view, const struct rh_check_sweep *sweep)
{
    unsigned shift = __builtin_ctzl(sweep->size / 4);
    size_t word = sweep->address / 4 - view->first_word;
    const struct row row = {.writes = view->cells.writes + word,
                            .reads = view->cells.reads + word,
                            .seconds = view->cells.seconds + word,
                            .last = ((size_t)sweep->count << shift) - WORDS,
                            .shift = shift,
                            .cells =
                                view->cell | BYTES | (((quad){0, 1, 2, 3} >> shift) + sweep->thread) << THREAD_SHIFT};
    if (view->site->action != RH_ACTION_READ)
        return write_row(view, &row, sweep);
    return are_harmless(view, &row, row.writes, false) && note_reads(view, &row);
}

#ifdef __x86_64__
__attribute__((target("avx2"))) static bool access_with_avx2(const struct view *view,
                                                             const struct rh_check_sweep *sweep)
{
    return access_densely(view, sweep);
}
#endif

bool rh_check_access_densely(const struct view *view, const struct rh_check_sweep *sweep)
{
    size_t size = sweep->size;
    if (sweep->stride != (int64_t)size || (size != 4 && size != 8 && size != 16) || sweep->address % 4 ||
        sweep->count * size < WORDS * sizeof(uint32_t) || view->site->manner != RH_MANNER_PLAIN)
        return false;
#ifdef __x86_64__
    if (__builtin_cpu_supports("avx2"))
        return access_with_avx2(view, sweep);
#endif
    return access_densely(view, sweep);
}
