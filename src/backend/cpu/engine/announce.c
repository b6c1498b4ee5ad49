/* Tells debuggers and profilers about code that no file holds. */
#include <fcntl.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "backend/cpu/engine/program.h"
#include "util/demangle.h"
#include "util/environment.h"
#include "util/macros.h"

/* The JIT interface of gdb's manual, which lldb reads too. A debugger finds these two names in each library, so they
 * are exported, but bound to this library's own whoever else has them. */
enum { NO_ACTION, REGISTER, UNREGISTER };

__attribute__((visibility("protected"))) struct {
    uint32_t version, action;
    struct rh_announcement *relevant, *first;
} __jit_debug_descriptor = {.version = 1};

__attribute__((visibility("protected"), noinline)) void __jit_debug_register_code(void)
{
    __asm__ volatile("" ::: "memory");
}

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

static void notify(struct rh_announcement *announcement, uint32_t action)
{
    __jit_debug_descriptor.relevant = announcement;
    __jit_debug_descriptor.action = action;
    __jit_debug_register_code();
    __jit_debug_descriptor.action = NO_ACTION;
}

void rh_announce_image(struct rh_announcement *announcement)
{
    pthread_mutex_lock(&lock);
    announcement->next = __jit_debug_descriptor.first;
    if (announcement->next)
        announcement->next->previous = announcement;
    __jit_debug_descriptor.first = announcement;
    notify(announcement, REGISTER);
    pthread_mutex_unlock(&lock);
}

void rh_retract_image(struct rh_announcement *announcement)
{
    if (!announcement->image)
        return;
    pthread_mutex_lock(&lock);
    *(announcement->previous ? &announcement->previous->next : &__jit_debug_descriptor.first) = announcement->next;
    if (announcement->next)
        announcement->next->previous = announcement->previous;
    notify(announcement, UNREGISTER);
    pthread_mutex_unlock(&lock);
    free(announcement->image);
}

/* The file has to outlive the process, so it is written only on request. perf sets PERF_BUILDID_DIR for what it runs.
 */
static bool wants_map(void)
{
    const char *text = rh_getenv("ROSEHIP_PERF_MAP");
    return text && *text ? strcmp(text, "0") != 0 : rh_getenv("PERF_BUILDID_DIR") != NULL;
}

void rh_announce_function(const char *name, const void *start, size_t size)
{
    if (!wants_map())
        return;
    char path[64];
    snprintf(path, sizeof path, "/tmp/perf-%d.map", getpid());
    int file = open(path, O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC | O_NOFOLLOW | O_NONBLOCK, 0600);
    if (file < 0)
        return;
    struct stat status;
    char *plain = rh_demangle(name);
    if (plain && fstat(file, &status) == 0 && S_ISREG(status.st_mode) && status.st_uid == geteuid())
        dprintf(file, "%zx %zx %s\n", (size_t)start, size, plain);
    free(plain);
    close(file);
}
