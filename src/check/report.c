/* A fault is recorded where it happens, and printed when its command ends: the count then says more, and no kernel
 * waits for a host line to be looked up. */
#include "check/report.h"

#include <errno.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "check/check.h"
#include "check/region.h"
#include "util/file.h"
#include "util/log.h"

enum { BUCKETS = 1024, STATUS_FAULTS = 1 };

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static struct rh_check_report *buckets[BUCKETS], *first, **last = &first;
static atomic_bool has_news, has_failed;
static char *json_path, *json_folder;
static atomic_bool is_idle_child; /* forked, and has not used a device itself */
static int exit_status;

static bool is_same_pair(const struct rh_check_fault *a, const struct rh_check_fault *b,
                         bool (*equal)(const struct rh_check_place *, const struct rh_check_place *))
{
    return a->kind == b->kind && ((equal(a->party.place, b->party.place) && equal(a->other.place, b->other.place)) ||
                                  (equal(a->party.place, b->other.place) && equal(a->other.place, b->party.place)));
}

static bool is_identical(const struct rh_check_place *a, const struct rh_check_place *b)
{
    return a == b;
}

static struct rh_check_report *report_for(const struct rh_check_fault *fault)
{
    uintptr_t key = (uintptr_t)fault->party.place + (uintptr_t)fault->other.place;
    struct rh_check_report **bucket = &buckets[key / sizeof(struct rh_check_place) % BUCKETS], *report = *bucket;
    while (report && !is_same_pair(&report->fault, fault, is_identical))
        report = report->next_in_bucket;
    if (report || !(report = malloc(sizeof *report)))
        return report;
    *report = (struct rh_check_report){.fault = *fault, .next_in_bucket = *bucket};
    *bucket = *last = report;
    last = &report->next;
    has_news = true;
    return report;
}

/* Blocks run side by side, so the fault that came first by the clock would differ from run to run. */
static bool comes_earlier(const struct rh_check_party *a, const struct rh_check_party *b)
{
    for (int axis = 2; axis >= 0; axis--)
        if (a->block[axis] != b->block[axis])
            return a->block[axis] < b->block[axis];
    return false;
}

uint64_t rh_check_record(const struct rh_check_fault *fault)
{
    if (!(rh_check_kinds >> fault->kind & 1))
        return 0;
    rh_check_note_use();
    pthread_mutex_lock(&lock);
    struct rh_check_report *report = report_for(fault);
    if (report && !report->printed && comes_earlier(&fault->party, &report->fault.party))
        report->fault = *fault;
    if (report && report->joined && report->joined->fault.kind == fault->kind)
        report = report->joined;
    uint64_t count = report ? ++report->count : UINT64_MAX;
    pthread_mutex_unlock(&lock);
    return count;
}

/* A read that comes too early also finds nothing written yet. The race is the cause. */
static bool explains(const struct rh_check_fault *race, const struct rh_check_fault *fault)
{
    return RH_CHECKS_RACES >> race->kind & 1 && fault->kind == RH_CHECK_UNINITIALIZED &&
           (race->party.place == fault->party.place || race->other.place == fault->party.place);
}

static void join_to_another(struct rh_check_report *report)
{
    for (struct rh_check_report *other = first; other && !report->joined; other = other->next) {
        if (other->printed && !other->joined && is_same_pair(&other->fault, &report->fault, rh_check_place_equal)) {
            other->count += report->count;
            report->joined = other;
        } else if (explains(&other->fault, &report->fault)) {
            report->joined = other;
        }
    }
}

static bool write_json(void)
{
    if (!json_path)
        return true;
    struct rh_buffer text = {0};
    const char *separator = "";
    rh_buffer_printf(&text, "[");
    for (const struct rh_check_report *report = first; report; report = report->next)
        if (report->printed && !report->joined) {
            rh_buffer_printf(&text, "%s\n", separator);
            rh_check_format_json(&text, report);
            separator = ",";
        }
    bool written = rh_buffer_printf(&text, "\n]\n") && rh_file_write(json_path, text.bytes, text.size, 0666);
    if (!written)
        rh_log_error("cannot write %s: %s", json_path, strerror(errno));
    rh_buffer_finish(&text);
    return written;
}

static void print(struct rh_buffer *text)
{
    if (text->size)
        fwrite(text->bytes, 1, text->size, stderr);
    rh_buffer_finish(text);
}

void rh_check_flush(void)
{
    if (!has_news)
        return;
    struct rh_buffer text = {0};
    pthread_mutex_lock(&lock);
    has_news = false;
    struct rh_check_report *news = first;
    while (news && news->printed)
        news = news->next;
    for (struct rh_check_report *report = news; report; report = report->next) {
        rh_check_place_resolve(report->fault.party.place);
        rh_check_place_resolve(report->fault.other.place);
        join_to_another(report);
        report->printed = true;
    }
    for (const struct rh_check_report *report = news; report; report = report->next)
        if (!report->joined) {
            rh_check_place_resolve(report->fault.memory.made);
            rh_check_place_resolve(report->fault.memory.freed);
            rh_check_format_text(&text, report);
        }
    write_json();
    pthread_mutex_unlock(&lock);
    print(&text);
}

void rh_check_note_failure(void)
{
    has_failed = true;
}

static void note_status(int status, void *context)
{
    (void)context;
    exit_status = status & 0xff;
}

/* A child reports for itself, unless all processes would write one file. */
static void start_child(void)
{
    lock = (pthread_mutex_t)PTHREAD_MUTEX_INITIALIZER;
    memset(buckets, 0, sizeof buckets);
    for (struct rh_check_report *report = first, *next; report; report = next) {
        next = report->next;
        free(report);
    }
    *(last = &first) = NULL;
    free(json_path);
    json_path = NULL;
    is_idle_child = true;
}

static void name_own_file(void)
{
    json_path = json_folder ? rh_format("%s/%d.json", json_folder, (int)getpid()) : NULL;
}

void rh_check_note_use(void)
{
    if (is_idle_child && atomic_exchange(&is_idle_child, false))
        name_own_file();
}

bool rh_check_outcome_init(void)
{
    const char *path = getenv("ROSEHIP_CHECK_JSON");
    on_exit(note_status, NULL);
    pthread_atfork(NULL, NULL, start_child);
    if (!path || !*path)
        return true;
    char *folder = *path == '/' ? NULL : getcwd(NULL, 0); /* the program may move to another */
    json_path = rh_format("%s%s%s", folder ? folder : "", folder ? "/" : "", path);
    free(folder);
    struct stat status;
    if (json_path && !stat(json_path, &status) && S_ISDIR(status.st_mode)) {
        json_folder = json_path;
        name_own_file();
    }
    return json_path && write_json();
}

/* The program's own destructors, which may free memory, have run by now. Nothing but _exit() can change the status. */
__attribute__((destructor)) static void conclude(void)
{
    if (!rh_check_kinds || is_idle_child)
        return;
    if (!has_failed)
        rh_check_record_leaks();
    rh_check_flush();
    struct rh_buffer text = {0};
    unsigned count = 0;
    pthread_mutex_lock(&lock);
    for (const struct rh_check_report *report = first; report; report = report->next)
        count += report->printed && !report->joined;
    if (count) {
        rh_buffer_printf(&text, "rosehip: check: %u fault%s found\n", count, count == 1 ? "" : "s");
        for (const struct rh_check_report *report = first; report; report = report->next)
            if (report->printed && !report->joined)
                rh_check_format_summary(&text, report);
        write_json();
    }
    pthread_mutex_unlock(&lock);
    if (!count)
        return;
    fflush(NULL);
    print(&text);
    fflush(stderr);
    if (!exit_status)
        _exit(STATUS_FAULTS);
}
