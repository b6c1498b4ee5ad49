/* Records the reads of a region that a launch does not write, and that no unordered command has written. No such read
 * can race with anything so far, and only another stream or the host can race with it later. So it does not matter
 * which thread read what, and a *plane* has just a small number for each element: that of a command and a place in its
 * source.
 *
 * The commands that share a plane come one after another, so each may overwrite the numbers of those before. */
#include <pthread.h>
#include <stdlib.h>
#include <sys/mman.h>

#include "check/cells.h"

enum { MOST_NUMBERS = INT16_MAX, LEAST_GROWTH = 256, WIDEST_SHIFT = 4, LEAST_MAPPED = 64 << 10, HUGE_PAGE = 2 << 20 };

struct reader {
    uint64_t tick; /* its command's first */
    uint32_t location;
    int16_t successor; /* while the plane is tidied */
};

struct rh_check_plane {
    int16_t *numbers; /* 0 where nothing has read */
    size_t count;
    unsigned shift, position;
    struct reader *readers; /* by number */
    int reader_count, room, tidied_at;
    struct rh_check_span last; /* the latest command */
    int first;                 /* of its numbers */
    struct rh_check_plane *next;
};

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

static bool comes_before(struct rh_check_span span, const struct rh_check_run *run)
{
    return span.end <= run->clock.ticks[span.hand];
}

static size_t size_of(const struct rh_check_plane *plane)
{
    return plane->count * sizeof *plane->numbers;
}

static struct rh_check_plane *create(const struct rh_check_cells *cells, unsigned shift)
{
    struct rh_check_plane *plane = malloc(sizeof *plane);
    if (!plane)
        return NULL;
    *plane = (struct rh_check_plane){.count = cells->count * RH_CHECK_LINE >> shift,
                                     .shift = shift,
                                     .position = cells->planes ? cells->planes->position + 1 : 0,
                                     .reader_count = 1,
                                     .next = cells->planes};
    size_t size = size_of(plane);
    plane->numbers = size < LEAST_MAPPED
                         ? calloc(1, size)
                         : mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (!plane->numbers || plane->numbers == MAP_FAILED) {
        free(plane);
        return NULL;
    }
    if (size >= 2 * HUGE_PAGE)
        madvise(plane->numbers, size, MADV_HUGEPAGE);
    return plane;
}

void rh_check_drop_planes(struct rh_check_cells *cells, bool for_good)
{
    if (!cells->planes)
        return;
    pthread_mutex_lock(&lock);
    for (struct rh_check_plane *plane = cells->planes, *next; plane; plane = next) {
        next = plane->next;
        if (!for_good && size_of(plane) < LEAST_MAPPED)
            memset(plane->numbers, 0, size_of(plane));
        else if (!for_good)
            madvise(plane->numbers, size_of(plane), MADV_DONTNEED);
        else if (size_of(plane) < LEAST_MAPPED)
            free(plane->numbers);
        else
            munmap(plane->numbers, size_of(plane));
        if (for_good) {
            free(plane->readers);
            free(plane);
        }
    }
    if (for_good)
        cells->planes = NULL;
    pthread_mutex_unlock(&lock);
}

/* Gives up the numbers that no element has any longer, and those of commands that the host has waited for. */
static void tidy(struct rh_check_plane *plane, uint64_t floor)
{
    struct reader *readers = plane->readers;
    for (int i = 0; i < plane->reader_count; i++)
        readers[i].successor = 0;
    for (size_t i = 0; i < plane->count; i++)
        readers[plane->numbers[i]].successor = 1;
    int count = 1;
    for (int i = 0; i < plane->reader_count; i++)
        readers[i].successor = (int16_t)(i && readers[i].successor && readers[i].tick >= floor ? count++ : 0);
    for (size_t i = 0; i < plane->count; i++)
        if (plane->numbers[i]) /* and pages that were never touched stay so */
            plane->numbers[i] = readers[plane->numbers[i]].successor;
    for (int i = 1; i < plane->reader_count; i++)
        if (readers[i].successor)
            readers[readers[i].successor] = readers[i];
    plane->tidied_at = plane->reader_count = count;
}

/* That takes time in the size of the plane, and no other command may be looking at it. */
static bool is_untidy(const struct rh_check_plane *plane, const struct rh_check_run *run)
{
    size_t growth = RH_MIN(RH_MAX(plane->count / 16, LEAST_GROWTH), MOST_NUMBERS / 2);
    return ((size_t)plane->reader_count > 2 * (size_t)plane->tidied_at + growth ||
            (plane->reader_count == MOST_NUMBERS && plane->last.end <= run->floor)) &&
           !rh_check_has_had_company(run);
}

static struct rh_check_plane *plane_for(struct rh_check_cells *cells, const struct rh_check_run *run, unsigned shift)
{
    struct rh_check_plane *found = NULL;
    for (struct rh_check_plane *plane = cells->planes; plane; plane = plane->next) {
        if (plane->shift == shift && plane->last.end == run->command.end)
            return plane;
        if (plane->shift == shift && comes_before(plane->last, run))
            found = plane;
    }
    if (!found && (!cells->planes || cells->planes->position + 1 < RH_CHECK_PLANES) && (found = create(cells, shift)))
        cells->planes = found;
    if (!found)
        return NULL;
    if (is_untidy(found, run))
        tidy(found, run->floor);
    found->last = (struct rh_check_span){run->command.end, run->command.hand};
    found->first = found->reader_count;
    return found;
}

/* 0 if there is no room. A site takes one number for all the workers. */
static int number_for(struct rh_check_plane *plane, struct rh_check_run *run, const struct rh_check_site *site)
{
    const struct rh_check_kernel *kernel = run->command.kernel;
    if (!run->numbers && !(run->numbers = calloc(kernel->table->site_count, sizeof *run->numbers)))
        return 0;
    int16_t *own = &run->numbers[site - kernel->sites];
    if (*own >= plane->first && *own < plane->reader_count && plane->readers[*own].location == site->location)
        return *own;
    if (plane->reader_count == MOST_NUMBERS)
        return 0;
    if (plane->reader_count >= plane->room) {
        struct reader *readers = realloc(plane->readers, 4 * sizeof *readers * plane->reader_count);
        if (!readers)
            return 0;
        plane->readers = readers;
        plane->room = 4 * plane->reader_count;
    }
    plane->readers[plane->reader_count] = (struct reader){run->command.first, site->location, 0};
    return *own = (int16_t)plane->reader_count++;
}

void rh_check_join_plane(struct rh_check_run *run, struct rh_check_probe *probe)
{
    struct rh_check_cells *cells = probe->cells;
    const struct rh_check_site *site = probe->site;
    unsigned shift = __builtin_ctz(site->size | site->alignment | 1 << WIDEST_SHIFT);
    pthread_mutex_lock(&lock);
    struct rh_check_plane *plane =
        cells->mixed_end <= run->horizon && comes_before(cells->writer, run) ? plane_for(cells, run, shift) : NULL;
    int number = plane ? number_for(plane, run, site) : 0;
    if (number)
        probe->plane =
            (struct rh_check_seat){plane->numbers, cells->writers, (int16_t)number, (int16_t)plane->first, shift};
    pthread_mutex_unlock(&lock);
}

bool rh_check_join_writers(const struct rh_check_run *run, struct rh_check_cells *cells)
{
    bool has_readers = false;
    pthread_mutex_lock(&lock);
    if (cells->writer.end != run->command.end) {
        if (!comes_before(cells->writer, run))
            cells->mixed_end = RH_MAX(cells->mixed_end, cells->writer.end);
        cells->writer = (struct rh_check_span){run->command.end, run->command.hand};
        cells->writers++;
    }
    for (const struct rh_check_plane *plane = cells->planes; plane; plane = plane->next)
        has_readers |= !comes_before(plane->last, run);
    pthread_mutex_unlock(&lock);
    return has_readers;
}

static struct reader reader_of(const struct rh_check_plane *plane, int number)
{
    pthread_mutex_lock(&lock);
    struct reader reader = plane->readers[number];
    pthread_mutex_unlock(&lock);
    return reader;
}

static int number_at(const struct rh_check_plane *plane, size_t offset)
{
    return __atomic_load_n(&plane->numbers[offset >> plane->shift], __ATOMIC_RELAXED);
}

static size_t next_element(const struct rh_check_plane *plane, size_t offset)
{
    return ((offset >> plane->shift) + 1) << plane->shift;
}

void rh_check_look_at_planes(struct rh_check_view *view, uint64_t cell, uintptr_t address, size_t size)
{
    const struct rh_check_run *run = view->run;
    const struct rh_check_cells *cells = view->probe->cells;
    for (const struct rh_check_plane *plane = cells->planes; plane; plane = plane->next) {
        struct rh_check_passed *passed = &view->passed[plane->position];
        if (passed->plane != plane)
            *passed = (struct rh_check_passed){plane, 0};
        for (size_t at = address - cells->base; at < address - cells->base + size; at = next_element(plane, at)) {
            int number = number_at(plane, at);
            if (number <= passed->number)
                continue;
            struct reader reader = reader_of(plane, number);
            uint64_t old = (reader.tick - run->era) << TICK_SHIFT | RH_MIN(reader.location, LAST_LOCATION)
                                                                        << LOCATION_SHIFT;
            if (reader.tick < run->horizon || reader.tick == run->command.first || rh_check_has_ended(view, old)) {
                passed->number = number;
            } else if (!rh_check_command_precedes(view, old)) {
                rh_check_report_reader(view, cells->base + at, old, cell);
                return;
            }
        }
    }
}

bool rh_check_find_unawaited_reader(const struct rh_check_cells *cells, uintptr_t address, size_t size,
                                    struct rh_check_party *party)
{
    bool is_found = false;
    pthread_mutex_lock(&lock);
    for (const struct rh_check_plane *plane = cells->planes; plane && !is_found; plane = plane->next)
        for (size_t at = address - cells->base, passed = 0; !is_found && at < address - cells->base + size;
             at = next_element(plane, at)) {
            size_t number = number_at(plane, at);
            struct rh_check_command command;
            if (!number || number == passed)
                continue;
            passed = number;
            if ((is_found = rh_check_find_unawaited_command(plane->readers[number].tick, &command)))
                *party = rh_check_some_reader(&command, plane->readers[number].location);
        }
    pthread_mutex_unlock(&lock);
    return is_found;
}
