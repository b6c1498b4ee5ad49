/* Prints the reports and writes them to the files as they come, so that a crash loses none, and ends the process with a
 * summary and a status. */
#include "check/outcome.h"

#include <errno.h>
#include <inttypes.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "check/check.h"
#include "check/options.h"
#include "check/region.h"
#include "check/tally.h"
#include "util/file.h"
#include "util/log.h"

enum { STATUS_FAULTS = 1 };
/* Of reports with one headline, so many are printed in full. Notes have a line each, up to a limit. */
enum { MOST_ALIKE = 3, MOST_NOTES = 10 };

static const char baseline_head[] =
    "# Faults that `rosehip check` accepts. Each id stands for one, and outlasts edits of "
    "other lines.\n";

static atomic_bool has_failed, has_trouble;
static atomic_bool is_idle_child; /* forked, and has not used a device itself */
static char *json_path;
static bool has_json_folder;
static unsigned notes;
static int exit_status;

static pthread_mutex_t kernels_lock = PTHREAD_MUTEX_INITIALIZER;
static struct rh_words unchecked_kernels; /* their keys */
static bool has_checked_kernel;

/* Files */

static bool write_json(struct rh_check_report *first)
{
    if (!json_path)
        return true;
    struct rh_buffer text = {0};
    const char *separator = "";
    rh_buffer_printf(&text, "[");
    for (struct rh_check_report *report = first; report; report = report->next)
        if (rh_check_is_shown(report)) {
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

static void take_line(struct rh_words *lines, struct rh_buffer *text)
{
    rh_words_add(lines, text->bytes ? text->bytes : "");
    lines->failed |= text->failed;
    rh_buffer_finish(text);
}

static bool write_sarif(const struct rh_check_report *news)
{
    if (!rh_check_options.sarif)
        return true;
    struct rh_words keys = {0}, lines = {0};
    for (const struct rh_check_report *report = news; report; report = report->next)
        if (rh_check_is_shown(report)) {
            struct rh_buffer text = {0};
            char key[RH_DIGEST_TEXT_SIZE];
            rh_digest_format(&report->identity.report, key);
            rh_check_format_sarif(&text, report,
                                  rh_words_printf(&keys, "%.*s%d", RH_CHECK_ID_DIGITS, key, report->verdict));
            take_line(&lines, &text);
        }
    struct rh_check_ledger ledger = rh_check_sarif_ledger(rh_check_options.sarif);
    bool written = (news && !lines.count) || rh_check_ledger_add(&ledger, &keys, &lines);
    free((char *)ledger.head);
    rh_words_finish(&keys);
    rh_words_finish(&lines);
    return written;
}

/* Finishes the lines, each of which is its own key. */
static bool add_lines(const char *path, const char *head, struct rh_words *lines)
{
    bool written = !path || rh_check_ledger_add(&(struct rh_check_ledger){path, head, NULL}, lines, lines);
    rh_words_finish(lines);
    return written;
}

static bool can_be_accepted(const struct rh_check_report *report)
{
    return rh_check_options.baseline && report->fault.kind != RH_CHECK_DEADLOCK;
}

/* A report that another stands for is written too, or it would come to light once that one is suppressed. */
static bool write_baseline(const struct rh_check_report *news)
{
    struct rh_words lines = {0};
    for (const struct rh_check_report *report = news; report; report = report->next)
        if (report->verdict == RH_VERDICT_FAULT && can_be_accepted(report)) {
            struct rh_buffer text = {0};
            rh_check_format_suppression(&text, report);
            take_line(&lines, &text);
        }
    return add_lines(rh_check_options.baseline, baseline_head, &lines);
}

static bool tally_one(enum rh_check_mark mark, const char *key)
{
    struct rh_words lines = {0};
    rh_words_printf(&lines, "%c %s\n", mark, key);
    return add_lines(rh_check_options.tally, "", &lines);
}

static bool write_tally(const struct rh_check_report *news)
{
    static const char marks[RH_VERDICTS] = {RH_TALLY_FAULT, RH_TALLY_NOTE, RH_TALLY_SUPPRESSED};
    struct rh_words lines = {0};
    for (const struct rh_check_report *report = news; rh_check_options.tally && report; report = report->next) {
        char key[RH_DIGEST_TEXT_SIZE];
        rh_digest_format(&report->identity.report, key);
        if (!report->joined)
            rh_words_printf(&lines, "%c %s\n", marks[report->verdict], key);
        if (report->suppression)
            rh_words_printf(&lines, "%c %s\n", RH_TALLY_USED, report->suppression->text);
        if (report->fault.kind == RH_CHECK_DEADLOCK)
            rh_words_printf(&lines, "%c\n", RH_TALLY_TROUBLE);
    }
    return add_lines(rh_check_options.tally, "", &lines);
}

static void name_own_file(void)
{
    json_path = has_json_folder ? rh_format("%s/%d.json", rh_check_options.json, (int)getpid()) : NULL;
}

bool rh_check_files_init(void)
{
    struct stat status;
    const char *json = rh_check_options.json;
    has_json_folder = json && !stat(json, &status) && S_ISDIR(status.st_mode);
    name_own_file();
    if (json && !has_json_folder)
        json_path = strdup(json);
    return (!json || json_path) && write_json(NULL) && write_sarif(NULL) && write_baseline(NULL);
}

/* As reports come */

static void print(struct rh_buffer *text)
{
    if (text->size)
        fwrite(text->bytes, 1, text->size, stderr);
    rh_buffer_finish(text);
}

static unsigned count_alike(const struct rh_check_report *first, const struct rh_check_report *report)
{
    unsigned count = 0;
    for (; first != report && count < MOST_ALIKE; first = first->next)
        count += !first->joined && first->verdict == report->verdict &&
                 !memcmp(&first->identity.headline, &report->identity.headline, sizeof first->identity.headline);
    return count;
}

void rh_check_publish(struct rh_check_report *first, struct rh_check_report *news)
{
    struct rh_buffer text = {0};
    bool shows = false;
    for (const struct rh_check_report *report = news; report; report = report->next) {
        if (!rh_check_is_shown(report))
            continue;
        shows = true;
        if (report->verdict == RH_VERDICT_FAULT && count_alike(first, report) < MOST_ALIKE)
            rh_check_format_text(&text, report);
        else if (report->verdict == RH_VERDICT_FAULT || notes++ < MOST_NOTES)
            rh_check_format_brief(&text, report);
        else if (notes == MOST_NOTES + 1)
            rh_buffer_printf(&text, "rosehip: note: further notes are only counted\n");
    }
    print(&text);
    bool written = !shows || write_json(first);
    written &= write_sarif(news);
    written &= write_baseline(news);
    if (!write_tally(news) || !written)
        rh_check_note_trouble();
}

void rh_check_note_failure(void)
{
    has_failed = true;
}

void rh_check_note_trouble(void)
{
    if (!atomic_exchange(&has_trouble, true))
        tally_one(RH_TALLY_TROUBLE, "");
}

void rh_check_note_kernel(const char *name, bool is_checked)
{
    char key[RH_CHECK_ID_DIGITS + 1];
    snprintf(key, sizeof key, "%016" PRIx64, rh_hash_64(name, strlen(name)));
    pthread_mutex_lock(&kernels_lock);
    bool is_news = is_checked ? !has_checked_kernel : !rh_words_has(&unchecked_kernels, key);
    has_checked_kernel |= is_checked;
    if (is_news && !is_checked)
        rh_words_add(&unchecked_kernels, key);
    pthread_mutex_unlock(&kernels_lock);
    if (is_news)
        tally_one(is_checked ? RH_TALLY_CHECKED : RH_TALLY_UNCHECKED, is_checked ? "" : key);
}

/* The process's life */

static void note_status(int status, void *context)
{
    (void)context;
    exit_status = status & 0xff;
}

/* A child reports for itself, unless all processes would write one file of JSON. */
static void start_child(void)
{
    rh_check_forget_reports();
    kernels_lock = (pthread_mutex_t)PTHREAD_MUTEX_INITIALIZER;
    free(json_path);
    json_path = NULL;
    is_idle_child = true;
}

void rh_check_note_use(void)
{
    if (is_idle_child && atomic_exchange(&is_idle_child, false))
        name_own_file();
}

void rh_check_outcome_init(void)
{
    on_exit(note_status, NULL);
    pthread_atfork(NULL, NULL, start_child);
}

static struct rh_check_tally take_tally(const struct rh_check_report *first)
{
    const struct rh_check_suppressions *list = &rh_check_options.suppressions;
    size_t counts[RH_VERDICTS] = {0}, unused = 0;
    for (const struct rh_check_report *report = first; report; report = report->next)
        counts[report->verdict] += !report->joined;
    for (size_t i = 0; i < list->count; i++)
        unused += !list->entries[i].is_used;
    /* Under `rosehip check`, only that knows what no process has used. */
    return (struct rh_check_tally){counts[RH_VERDICT_FAULT], counts[RH_VERDICT_NOTE], counts[RH_VERDICT_SUPPRESSED],
                                   rh_check_options.tally ? 0 : unused, unchecked_kernels.count};
}

static void summarise(struct rh_check_report *first, void *fails)
{
    struct rh_check_tally tally = take_tally(first);
    struct rh_buffer text = {0};
    bool has_more = tally.notes || tally.suppressed || tally.unused || tally.unchecked;
    if (tally.faults || (has_more && !rh_check_options.tally)) {
        rh_buffer_printf(&text, "rosehip: check: ");
        rh_check_format_tally(&text, &tally);
        rh_buffer_printf(&text, "\n");
    }
    for (const struct rh_check_report *report = first; report; report = report->next)
        if (!report->joined && report->verdict == RH_VERDICT_FAULT) {
            rh_check_format_summary(&text, report);
            *(bool *)fails |= !can_be_accepted(report);
        }
    if ((tally.faults || tally.notes) && !write_json(first))
        rh_check_note_trouble();
    if (text.size)
        fflush(stdout);
    print(&text);
}

/* Returns whether the run fails. */
static bool wind_up(void)
{
    bool fails = false;
    rh_check_flush();
    rh_check_with_reports(summarise, &fails);
    return fails || has_trouble;
}

/* The program's own destructors, which may free memory, have run by now. Nothing but _exit() can change the status. */
__attribute__((destructor)) static void conclude(void)
{
    if (is_idle_child)
        return;
    if (rh_check_kinds && !has_failed)
        rh_check_record_leaks();
    if ((rh_check_kinds ? wind_up() : has_trouble) && !exit_status) {
        fflush(NULL);
        _exit(STATUS_FAULTS);
    }
}
