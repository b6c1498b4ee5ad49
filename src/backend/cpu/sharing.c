/* Memory that lives in a file without a name: allocations that another process opens, and virtual memory. */
#include <fcntl.h>
#include <pthread.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "backend/cpu/cpu.h"
#include "backend/cpu/engine/excuse.h"
#include "core/base/range.h"
#include "system/shared_file.h"
#include "util/macros.h"

enum { READ_WRITE = PROT_READ | PROT_WRITE, UNBACKED = MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE };

struct ticket {
    struct rh_shared_file_name file;
    uint64_t offset, size;
};

_Static_assert(sizeof(struct ticket) <= RH_SHARED_MEMORY_HANDLE_SIZE, "a ticket is a handle");

struct exported {
    struct rh_range pages;
    int descriptor;
};

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static struct rh_range_set exports;

static struct rh_range pages_around(void *address, size_t size)
{
    size_t offset = (uintptr_t)address % rh_page_size();
    return (struct rh_range){(char *)address - offset, rh_align_up(offset + size, rh_page_size())};
}

/* Work that is under way may be writing to it. That faults, waits in is_exported(), and tries again.
 * ThreadSanitizer cannot see that order, and would report a race in the C library's forms of these calls. */
static bool move_piece(char *start, size_t size, int descriptor, off_t offset)
{
    bool moved = !mprotect(start, size, PROT_READ);
    for (ssize_t done = 0, count; moved && (size_t)done < size; done += count)
        moved = (count = syscall(SYS_pwrite64, descriptor, start + done, size - (size_t)done, offset + done)) > 0;
    if (moved && syscall(SYS_mmap, start, size, READ_WRITE, MAP_SHARED | MAP_FIXED, descriptor, offset) != -1)
        return true;
    mprotect(start, size, READ_WRITE);
    return false;
}

static bool is_exported(const void *address)
{
    pthread_mutex_lock(&lock);
    bool found = rh_range_find(&exports, address, 1);
    pthread_mutex_unlock(&lock);
    return found;
}

/* In pieces, so that little of it is in memory twice. */
static bool move_to_file(const struct rh_range *pages, int descriptor)
{
    enum { PIECE_SIZE = 8 << 20 };
    if (!rh_check_kinds) /* whose own faults are meant; the core has waited for the device instead */
        rh_faults_begin_excusing(is_exported);
    bool moved = true;
    for (size_t done = 0; moved && done < pages->size; done += PIECE_SIZE)
        moved = move_piece(pages->start + done, RH_MIN(PIECE_SIZE, pages->size - done), descriptor, (off_t)done);
    if (!rh_check_kinds)
        rh_faults_end_excusing();
    return moved;
}

static struct exported *export_pages_in_place(struct rh_range pages)
{
    struct exported *exported = malloc(sizeof *exported);
    if (!exported)
        return NULL;
    *exported = (struct exported){pages, rh_shared_file_create(pages.size)};
    if (exported->descriptor >= 0 && !rh_range_insert(&exports, &exported->pages)) {
        if (move_to_file(&pages, exported->descriptor))
            return exported;
        rh_range_remove(&exports, &exported->pages);
    }
    if (exported->descriptor >= 0)
        close(exported->descriptor);
    free(exported);
    return NULL;
}

hipError_t rh_cpu_export(struct rh_hardware *hardware, void *address, size_t size,
                         char handle[RH_SHARED_MEMORY_HANDLE_SIZE])
{
    (void)hardware;
    if (rh_check_kinds) {
        rh_check_share(address);
        rh_check_open(address, size);
    }
    pthread_mutex_lock(&lock);
    struct exported *exported = rh_range_find(&exports, address, 1);
    if (exported || (exported = export_pages_in_place(pages_around(address, size)))) {
        struct ticket ticket = {rh_shared_file_name(exported->descriptor), (uintptr_t)address % rh_page_size(), size};
        memset(handle, 0, RH_SHARED_MEMORY_HANDLE_SIZE);
        memcpy(handle, &ticket, sizeof ticket);
    }
    pthread_mutex_unlock(&lock);
    if (rh_check_kinds)
        rh_check_close();
    return exported ? hipSuccess : hipErrorOutOfMemory;
}

bool rh_cpu_withdraw(void *address)
{
    bool usable = true;
    pthread_mutex_lock(&lock);
    struct exported *exported = rh_range_find(&exports, address, 1);
    if (exported) {
        usable =
            mmap(exported->pages.start, exported->pages.size, READ_WRITE, UNBACKED | MAP_FIXED, -1, 0) != MAP_FAILED;
        rh_range_remove(&exports, &exported->pages);
        close(exported->descriptor);
        free(exported);
    }
    pthread_mutex_unlock(&lock);
    return usable;
}

hipError_t rh_cpu_import(struct rh_hardware *hardware, const char handle[RH_SHARED_MEMORY_HANDLE_SIZE], void **address,
                         size_t *size)
{
    (void)hardware;
    struct ticket ticket;
    memcpy(&ticket, handle, sizeof ticket);
    if (ticket.offset >= rh_page_size() || !ticket.size || ticket.size > PTRDIFF_MAX)
        return hipErrorInvalidValue;
    int descriptor = rh_shared_file_open(&ticket.file, ticket.offset + ticket.size);
    if (descriptor < 0)
        return hipErrorInvalidValue;
    char *start = mmap(NULL, ticket.offset + ticket.size, READ_WRITE, MAP_SHARED, descriptor, 0);
    close(descriptor);
    if (start == MAP_FAILED)
        return hipErrorOutOfMemory;
    *address = start + ticket.offset;
    *size = ticket.size;
    return hipSuccess;
}

void rh_cpu_close(struct rh_hardware *hardware, void *address, size_t size)
{
    (void)hardware;
    struct rh_range pages = pages_around(address, size);
    munmap(pages.start, pages.size);
}

struct file_pages {
    int descriptor;
    size_t charged;
};

static hipError_t reserve(struct rh_hardware *hardware, size_t size, size_t alignment, void *hint, void **address)
{
    (void)hardware;
    alignment = RH_MAX(alignment, rh_page_size());
    size_t slack = alignment - rh_page_size();
    char *mapping = size > SIZE_MAX - slack ? MAP_FAILED : mmap(hint, size + slack, PROT_NONE, UNBACKED, -1, 0);
    if (mapping == MAP_FAILED)
        return hipErrorOutOfMemory;
    size_t before = rh_align_up((uintptr_t)mapping, alignment) - (uintptr_t)mapping;
    if (before)
        munmap(mapping, before);
    if (slack - before)
        munmap(mapping + before + size, slack - before);
    *address = mapping + before;
    return hipSuccess;
}

static void unreserve(struct rh_hardware *hardware, void *address, size_t size)
{
    (void)hardware;
    munmap(address, size);
}

static hipError_t wrap(int descriptor, size_t charged, struct rh_pages **result)
{
    struct file_pages *pages = descriptor < 0 ? NULL : malloc(sizeof *pages);
    if (pages) {
        *pages = (struct file_pages){descriptor, charged};
        *result = (struct rh_pages *)pages;
        return hipSuccess;
    }
    if (descriptor >= 0)
        close(descriptor);
    rh_pages_refund(charged);
    return hipErrorOutOfMemory;
}

static hipError_t create(struct rh_hardware *hardware, size_t size, bool shareable, struct rh_pages **pages)
{
    (void)hardware, (void)shareable;
    return rh_pages_charge(size) ? wrap(rh_shared_file_create(size), size, pages) : hipErrorOutOfMemory;
}

static void destroy(struct rh_hardware *hardware, struct rh_pages *handle)
{
    (void)hardware;
    struct file_pages *pages = (struct file_pages *)handle;
    close(pages->descriptor);
    rh_pages_refund(pages->charged);
    free(pages);
}

static hipError_t map(struct rh_hardware *hardware, void *address, size_t size, struct rh_pages *pages)
{
    (void)hardware;
    int descriptor = ((struct file_pages *)pages)->descriptor;
    bool failed = mmap(address, size, PROT_NONE, MAP_SHARED | MAP_FIXED, descriptor, 0) == MAP_FAILED;
    return failed ? hipErrorOutOfMemory : hipSuccess;
}

static hipError_t unmap(struct rh_hardware *hardware, void *address, size_t size)
{
    (void)hardware;
    return mmap(address, size, PROT_NONE, UNBACKED | MAP_FIXED, -1, 0) == MAP_FAILED ? hipErrorOutOfMemory : hipSuccess;
}

static hipError_t protect(struct rh_hardware *accessor, void *address, size_t size, hipMemAccessFlags access)
{
    (void)accessor;
    int protection = access == hipMemAccessFlagsProtReadWrite ? READ_WRITE : access ? PROT_READ : PROT_NONE;
    return mprotect(address, size, protection) ? hipErrorOutOfMemory : hipSuccess;
}

static hipError_t export_pages(struct rh_hardware *hardware, struct rh_pages *pages, int *descriptor)
{
    (void)hardware;
    *descriptor = fcntl(((struct file_pages *)pages)->descriptor, F_DUPFD_CLOEXEC, 0);
    return *descriptor < 0 ? hipErrorOperatingSystem : hipSuccess;
}

static hipError_t import_pages(struct rh_hardware *hardware, int descriptor, struct rh_pages **pages, size_t *size)
{
    (void)hardware;
    struct stat status;
    if (fstat(descriptor, &status) || !S_ISREG(status.st_mode) || !status.st_size ||
        (size_t)status.st_size % rh_page_size())
        return hipErrorInvalidValue;
    *size = (size_t)status.st_size;
    return wrap(fcntl(descriptor, F_DUPFD_CLOEXEC, 0), 0, pages);
}

const struct rh_virtual_memory rh_cpu_virtual_memory = {
    reserve, unreserve, create, destroy, map, unmap, protect, export_pages, import_pages,
};
