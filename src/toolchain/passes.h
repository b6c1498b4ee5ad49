/* The names of the compiler's passes, and the switches that take them. It needs no LLVM header. */
#ifndef RH_TOOLCHAIN_PASSES_H
#define RH_TOOLCHAIN_PASSES_H

#include <stdbool.h>
#include <stddef.h>

enum rh_pass {
#define RH_PASS(name, kind, form, llvm, summary) RH_PASS_##name,
#include "toolchain/passes.def"
#undef RH_PASS
    RH_PASS_COUNT
};

enum rh_pass_kind { RH_PASS_KIND_REQUIRED, RH_PASS_KIND_OPTIONAL, RH_PASS_KIND_STAGE };

/* Each includes those before it. */
enum rh_form {
    RH_FORM_ANY,
    RH_FORM_REDUCIBLE, /* each loop has one entry, as compiler/cfg/cfg.h needs */
    RH_FORM_LOOPS,     /* and a preheader, one latch and exits of its own; there is no switch or unreachable block */
    RH_FORM_CLOSED,    /* and values leave it only through phis */
};

struct rh_pass_info {
    const char *symbol; /* its name, in capitals */
    enum rh_pass_kind kind;
    enum rh_form form;
    const char *llvm, *summary;
};

extern const struct rh_pass_info rh_passes[RH_PASS_COUNT];

enum { RH_MAX_PASS_PARTS = 16, RH_PASS_NAME_SIZE = 80 };

/* A pass, as "finish", or one of LLVM's within it, as "finish/licm". The second of one name there is "finish/licm.2".
 */
struct rh_pass_part {
    char name[RH_PASS_NAME_SIZE];
    const char *llvm; /* not ended by a zero; NULL for the pass itself */
    int length;
};

/* Writes the pass itself and then LLVM's passes, and returns how many that makes. */
size_t rh_pass_parts(enum rh_pass pass, struct rh_pass_part parts[static RH_MAX_PASS_PARTS]);

/* ROSEHIP_SKIP lists names. The others are topics of ROSEHIP_LOG, each alone or followed by "-" and a name. */
enum rh_switch { RH_SKIP, RH_VERIFY, RH_PRINT, RH_TIME, RH_REMARK, RH_SWITCH_COUNT };

/* Whether a switch is on for any pass. */
bool rh_switch_is_used(enum rh_switch which);
bool rh_any_switch_is_used(void);
/* Whether one asks for a report that only a compilation can give. */
bool rh_switches_want_reports(void);
/* Takes the name of a part. A word such as "licm" names that pass of LLVM's everywhere. */
bool rh_switch_is_on(enum rh_switch which, const char *name, enum rh_pass_kind kind);
/* ROSEHIP_SKIP, or the empty string. */
const char *rh_skipped_passes(void);

/* Finds a word of the switches that names no pass, or none that may be skipped. Returns false if all are right. */
bool rh_switch_is_wrong(enum rh_switch which, char word[static RH_PASS_NAME_SIZE]);

#endif
