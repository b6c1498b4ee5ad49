/* Asks Linux whether anything but a command could still write to memory. Whatever cannot be found out counts as yes. */
#include <dirent.h>
#include <inttypes.h>
#include <linux/futex.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/syscall.h>

#include "check/hangs/state.h"
#include "check/region.h"
#include "util/file.h"

enum { MOST_TEXT = 64 << 20 };

#define EACH_WORD(word, words)                                                                                         \
    for (const uintptr_t *word = (words)->slots; word && word < (words)->slots + (words)->capacity; word++)            \
        if (*word)

static bool is_mapped_shared(const struct rh_addresses *words)
{
    struct rh_buffer text = {0};
    bool is_shared = !rh_file_read("/proc/thread-self/maps", MOST_TEXT, &text);
    for (char *line = text.bytes; !is_shared && line && *line; line = strchr(line, '\n'), line += line != NULL) {
        uintptr_t start = strtoull(line, &line, 16), end = strtoull(line + 1, &line, 16);
        if (strnlen(line, sizeof " rwx") == sizeof " rwx" && line[strlen(" rwx")] == 's')
            EACH_WORD (word, words)
                is_shared |= *word >= start && *word < end;
    }
    rh_buffer_finish(&text);
    return is_shared;
}

static bool handles(int number)
{
    struct sigaction action;
    return !sigaction(number, NULL, &action) && action.sa_handler != SIG_DFL && action.sa_handler != SIG_IGN;
}

/* Those that come by themselves, or from another process that works with this one. */
static bool handles_events(void)
{
    bool any = handles(SIGALRM) || handles(SIGVTALRM) || handles(SIGUSR1) || handles(SIGUSR2) || handles(SIGCHLD) ||
               handles(SIGIO);
    for (int number = SIGRTMIN; number <= SIGRTMAX && !any; number++)
        any = handles(number);
    return any;
}

/* A kernel that serves until it is told to stop may be told by one of these. */
static bool handles_signals(void)
{
    return handles(SIGINT) || handles(SIGTERM) || handles(SIGHUP) || handles(SIGQUIT) || handles_events();
}

static bool is_host_visible(const struct rh_addresses *words)
{
    EACH_WORD (word, words) {
        const struct rh_check_region *region = rh_check_region_find(*word);
        if (region && region->is_host_visible)
            return true;
    }
    return false;
}

bool rh_hang_is_exposed(const struct rh_addresses *words)
{
    return (handles_signals() && is_host_visible(words)) || is_mapped_shared(words);
}

static bool read_of_thread(long thread, const char *name, struct rh_buffer *text)
{
    char path[64];
    snprintf(path, sizeof path, "/proc/self/task/%ld/%s", thread, name);
    return rh_file_read(path, MOST_TEXT, text) && text->size;
}

static const char *field_of(const struct rh_buffer *status, const char *name)
{
    const char *line = strstr(status->bytes, name);
    return line ? line + strlen(name) : "";
}

/* Whether only another thread of this process, or a signal's handler, can wake it. A wait for one of glibc's mutexes
 * does not count, since the runtime's own threads hold those now and then. */
static bool sleeps_for_good(long thread)
{
    enum { NUMBER, ADDRESS, OPERATION, VALUE, TIMEOUT, FIELDS, CONTENDED_MUTEX = 2 };
    struct rh_buffer text = {0};
    uint64_t call[FIELDS] = {0};
    char *at = read_of_thread(thread, "syscall", &text) ? text.bytes : NULL;
    for (int i = 0; at && i < FIELDS; i++)
        call[i] = strtoull(at, &at, 0);
    rh_buffer_finish(&text);
    int operation = (int)call[OPERATION] & FUTEX_CMD_MASK;
    if (call[NUMBER] != SYS_futex || call[TIMEOUT] ||
        (operation == FUTEX_WAIT ? (uint32_t)call[VALUE] == CONTENDED_MUTEX : operation != FUTEX_WAIT_BITSET))
        return false;
    return call[OPERATION] & FUTEX_PRIVATE_FLAG ||
           !is_mapped_shared(&(struct rh_addresses){.slots = &(uintptr_t){call[ADDRESS]}, .count = 1, .capacity = 1});
}

/* What these do is accounted for by the streams. The compiler's threads are not among them: the host may wait for one.
 */
static bool is_runtimes_own(const struct rh_buffer *status)
{
    static const char *const names[] = {"rosehip-stream\n", "rosehip-worker\n", "rosehip-console\n"};
    for (size_t i = 0; i < RH_COUNT(names); i++)
        if (!strncmp(field_of(status, "Name:\t"), names[i], strlen(names[i])))
            return true;
    return false;
}

/* Adds what changes whenever the thread does anything. Returns false if it may be able to. */
static bool add_thread(long thread, uint64_t *fingerprint)
{
    const struct rh_hang_wait *wait = rh_hang_process.host_waits;
    while (wait && wait->thread != thread)
        wait = wait->next;
    struct rh_buffer status = {0};
    bool is_still = wait ? rh_hang_is_pending(wait) : read_of_thread(thread, "status", &status);
    uint64_t trace = wait ? wait->since : 0;
    if (!wait && is_still && !is_runtimes_own(&status) && *field_of(&status, "\nState:\t") != 'Z') {
        trace = strtoull(field_of(&status, "\nvoluntary_ctxt_switches:"), NULL, 10);
        is_still = trace && *field_of(&status, "\nState:\t") == 'S' && sleeps_for_good(thread) && !handles_events();
    }
    rh_buffer_finish(&status);
    if (trace)
        *fingerprint = (*fingerprint ^ (trace << 1 | !wait) ^ (uint64_t)thread << 40) * UINT64_C(0x9e3779b97f4a7c15);
    return is_still;
}

uint64_t rh_hang_host_fingerprint(void)
{
    DIR *threads = opendir("/proc/self/task");
    uint64_t fingerprint = 1;
    bool is_still = threads;
    for (const struct dirent *entry; is_still && (entry = readdir(threads));)
        is_still = entry->d_name[0] == '.' || add_thread(strtol(entry->d_name, NULL, 10), &fingerprint);
    if (threads)
        closedir(threads);
    return is_still ? fingerprint : 0;
}
