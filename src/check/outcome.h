/* What becomes of the faults that have been recorded: how they are judged, and where they are written. */
#ifndef RH_CHECK_OUTCOME_H
#define RH_CHECK_OUTCOME_H

#include "check/report.h"
#include "check/suppressions.h"
#include "util/words.h"

enum rh_check_verdict { RH_VERDICT_FAULT, RH_VERDICT_NOTE, RH_VERDICT_SUPPRESSED, RH_VERDICTS };

/* The digests are the same in every process. */
struct rh_check_identity {
    struct rh_digest headline;       /* of the kind and the lines that the report leads to */
    struct rh_digest report;         /* of those and the user's calls that led there */
    struct rh_digest fault;          /* of that, the access and the variable: a line may have several */
    char id[RH_CHECK_ID_DIGITS + 1]; /* the same, but with the text of each line in place of its number */
};

struct rh_check_report {
    struct rh_check_fault fault; /* the first */
    uint64_t count;              /* with the reports that are joined to it */
    struct rh_check_identity identity;
    enum rh_check_verdict verdict;
    const struct rh_check_suppression *suppression;
    struct rh_check_report *joined; /* the report that stands for it */
    char *json;                     /* all that follows its count there, once that is known */
    struct rh_check_report *next;
};

static inline bool rh_check_is_shown(const struct rh_check_report *report)
{
    return !report->joined && report->verdict != RH_VERDICT_SUPPRESSED;
}

/* report.c */

/* Calls `use` with the first of the reports that have been judged, whose counts are then up to date. */
void rh_check_with_reports(void (*use)(struct rh_check_report *first, void *context), void *context);
/* In the child of a fork. */
void rh_check_forget_reports(void);

/* outcome.c */

/* Readies what happens when the process ends. */
void rh_check_outcome_init(void);
/* Finds out whether the files that the options name can be written. */
bool rh_check_files_init(void);
/* Says that the checker could not do all that it was asked to, so that the run fails. */
void rh_check_note_trouble(void);
/* Says that a kernel has been loaded, which the filters may have left out. */
void rh_check_note_kernel(const char *name, bool is_checked);

/* The rest is for one thread at a time: those that report.c calls, and `use`. */

/* Prints `news` and the reports that follow it, and adds them to the files. */
void rh_check_publish(struct rh_check_report *first, struct rh_check_report *news);

/* verdict.c */

#define RH_CHECK_TRAIL 16

/* The lines that tell one party's fault from another's, innermost first. */
struct rh_check_trail {
    struct rh_check_place *lines[RH_CHECK_TRAIL];
    unsigned count;
};

/* The line that a party's part of the report leads to; NULL if nothing is known. */
struct rh_check_place *rh_check_headline(const struct rh_check_fault *fault, const struct rh_check_party *party);
/* That of the fault's party, and that of the other. */
void rh_check_find_trails(const struct rh_check_fault *fault, struct rh_check_trail trails[static 2]);
/* Fills in the identity, the verdict and the suppression. */
void rh_check_give_verdict(struct rh_check_report *report);

/* format.c */

const char *rh_check_tidy_path(const char *path);
/* Appends "file:line", or an address, between two texts, unless the place is NULL. */
void rh_check_add_place(struct rh_buffer *text, const char *before, const struct rh_check_place *place,
                        const char *after);
void rh_check_add_message(struct rh_buffer *text, const struct rh_check_fault *fault);
/* Appends the text, with CUDA's names in a CUDA program. */
void rh_check_add_spoken(struct rh_buffer *text, const char *words);
/* Appends the agent, or the kernel's short name. */
void rh_check_add_actor(struct rh_buffer *text, const struct rh_check_party *party);
/* The caller frees it. NULL if there is no variable. */
char *rh_check_variable_name(const struct rh_check_memory *memory);
void rh_check_format_text(struct rh_buffer *text, const struct rh_check_report *report);
/* Each of these is one line. */
void rh_check_format_brief(struct rh_buffer *text, const struct rh_check_report *report);
void rh_check_format_summary(struct rh_buffer *text, const struct rh_check_report *report);
void rh_check_format_suppression(struct rh_buffer *text, const struct rh_check_report *report);

/* json.c and sarif.c: one line, without its newline. */
void rh_check_format_json(struct rh_buffer *text, struct rh_check_report *report);
/* `key` is to appear in it. */
void rh_check_format_sarif(struct rh_buffer *text, const struct rh_check_report *report, const char *key);

/* A file of lines that several processes add to. */
struct rh_check_ledger {
    const char *path;
    const char *head, *tail; /* around the lines. If there is a tail, they are a JSON array's elements */
};

/* sarif.c. The caller frees the head, which is NULL if memory ran out. */
struct rh_check_ledger rh_check_sarif_ledger(const char *path);

/* ledger.c. Makes the file if need be, and adds each line unless the file has its key. Logs a failure. */
bool rh_check_ledger_add(const struct rh_check_ledger *ledger, const struct rh_words *keys,
                         const struct rh_words *lines);

#endif
