/* The host's stores leave no marks. But the arena's pages are fresh, so nobody has written to one that the operating
 * system has yet to supply, and all of any other counts as written. Filling memory with a pattern would tell more, but
 * would silently change what a program does if its host code counts on zeros. */
#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <sys/mman.h>
#include <unistd.h>

#include "check/region.h"
#include "util/macros.h"

enum { BATCH = 256 };

static bool can_tell;

/* An entry says whether its page is in memory or swapped out. mincore() would take the second for untouched. */
static bool is_supplied(uint64_t entry)
{
    return entry >> 62;
}

/* Where the system does not answer, the pages count as touched. */
static void read_entries(uintptr_t address, size_t count, uint64_t *entries)
{
    int error = errno, file = open("/proc/self/pagemap", O_RDONLY | O_CLOEXEC);
    size_t size = count * sizeof *entries;
    if (file < 0 || pread(file, entries, size, (off_t)(address / getpagesize() * sizeof *entries)) != (ssize_t)size)
        memset(entries, 0xff, size);
    if (file >= 0)
        close(file);
    errno = error;
}

/* Sandboxes lack the file, and under an emulator it may speak of other pages. */
static void try_out(void)
{
    size_t page = (size_t)getpagesize();
    volatile char *trial = mmap(NULL, page, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (trial == MAP_FAILED)
        return;
    uint64_t before, after;
    read_entries((uintptr_t)trial, 1, &before);
    *trial = 1;
    read_entries((uintptr_t)trial, 1, &after);
    can_tell = !is_supplied(before) && is_supplied(after);
    munmap((void *)trial, page);
}

bool rh_check_sees_touches(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, try_out);
    return can_tell;
}

/* It looks a batch ahead, since the next question is likely to be about the next page. */
void rh_check_mark_touched(struct rh_check_region *region, size_t offset, size_t size)
{
    size_t page = (size_t)getpagesize(), end = offset + size;
    for (size_t at = RH_MAX(offset, region->written) & -page; at < end; at += BATCH * page) {
        uint64_t entries[BATCH];
        size_t count = RH_MIN(rh_divide_up(region->size - at, page), BATCH);
        read_entries(region->start + at, count, entries);
        for (size_t i = 0; i < count; i++)
            if (is_supplied(entries[i]))
                rh_check_mark(region, at + i * page, RH_MIN(page, region->size - at - i * page));
    }
}
