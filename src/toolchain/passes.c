#include "toolchain/passes.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "util/environment.h"

const struct rh_pass_info rh_passes[RH_PASS_COUNT] = {
#define RH_PASS(name, kind, form, llvm, summary) {#name, RH_PASS_KIND_##kind, RH_FORM_##form, llvm, summary},
#include "toolchain/passes.def"
#undef RH_PASS
};

static const char *const topics[RH_SWITCH_COUNT] = {
    [RH_VERIFY] = "verify", [RH_PRINT] = "ir", [RH_TIME] = "time", [RH_REMARK] = "remarks"};

/* Appends the names in one of LLVM's passes, without their options and what wraps them. Returns where it ends. */
static const char *spell_part(const char *llvm, char *name)
{
    const char *separator = "/";
    for (int depth = 0; *llvm && (*llvm != ',' || depth);) {
        size_t length = strcspn(llvm, "(),<"), used = strlen(name);
        if (length && llvm[length] != '(') {
            snprintf(name + used, RH_PASS_NAME_SIZE - used, "%s%.*s", separator, (int)length, llvm);
            separator = "+";
        }
        depth += (*llvm == '(') - (*llvm == ')');
        llvm += length ? length : *llvm == '<' ? strcspn(llvm, ">") + 1 : 1;
    }
    return llvm;
}

static void number_repeat(struct rh_pass_part *parts, size_t index)
{
    char *name = parts[index].name;
    size_t length = strlen(name);
    int number = 1;
    for (size_t i = 1; i < index; i++)
        number += strcspn(parts[i].name, ".") == length && !memcmp(parts[i].name, name, length);
    if (number > 1)
        snprintf(name + length, RH_PASS_NAME_SIZE - length, ".%d", number);
}

size_t rh_pass_parts(enum rh_pass pass, struct rh_pass_part parts[static RH_MAX_PASS_PARTS])
{
    const struct rh_pass_info *info = &rh_passes[pass];
    size_t count = 1;
    parts[0] = (struct rh_pass_part){0};
    for (size_t i = 0; info->symbol[i]; i++)
        parts[0].name[i] = (char)(info->symbol[i] == '_' ? '-' : tolower((unsigned char)info->symbol[i]));
    for (const char *llvm = info->llvm, *end; *llvm; llvm = end + (*end == ',')) {
        parts[count] = parts[0];
        end = spell_part(llvm, parts[count].name);
        parts[count].llvm = llvm;
        parts[count].length = (int)(end - llvm);
        number_repeat(parts, count++);
    }
    return count;
}

const char *rh_skipped_passes(void)
{
    const char *list = rh_getenv("ROSEHIP_SKIP");
    return list ? list : "";
}

static const char *list_of(enum rh_switch which)
{
    const char *list = which == RH_SKIP ? rh_skipped_passes() : rh_getenv("ROSEHIP_LOG");
    return list ? list : "";
}

/* Copies the next name that the list gives the switch, and returns false at its end. "all" stands for every pass. The
 * log's own "all" verifies, and prints the stages. */
static bool next_word(enum rh_switch which, const char **list, char word[static RH_PASS_NAME_SIZE])
{
    while (*(*list += strspn(*list, ", "))) {
        size_t length = strcspn(*list, ", "), skip = which == RH_SKIP ? 0 : strlen(topics[which]);
        const char *item = *list;
        *list += length;
        if (skip && length == 3 && !memcmp(item, "all", 3) && (which == RH_VERIFY || which == RH_PRINT))
            return strcpy(word, which == RH_VERIFY ? "all" : "stages");
        if (skip && (strncmp(item, topics[which], skip) != 0 || (length > skip && item[skip] != '-')))
            continue;
        skip += skip && length > skip;
        snprintf(word, RH_PASS_NAME_SIZE, "%.*s", length > skip ? (int)(length - skip) : 3,
                 length > skip ? item + skip : "all");
        return true;
    }
    return false;
}

static bool names(enum rh_switch which, const char *word, const char *name, enum rh_pass_kind kind)
{
    const char *own = strchr(name, '/');
    size_t length = strlen(word);
    if (which == RH_SKIP && kind != RH_PASS_KIND_OPTIONAL)
        return false;
    return !strcmp(word, "all") || !strcmp(word, name) || (!strcmp(word, "stages") && kind == RH_PASS_KIND_STAGE) ||
           (own && strcspn(own + 1, ".") == length && !memcmp(own + 1, word, length));
}

bool rh_switch_is_used(enum rh_switch which)
{
    char word[RH_PASS_NAME_SIZE];
    return next_word(which, &(const char *){list_of(which)}, word);
}

bool rh_any_switch_is_used(void)
{
    for (enum rh_switch which = 0; which < RH_SWITCH_COUNT; which++)
        if (rh_switch_is_used(which))
            return true;
    return false;
}

bool rh_switches_want_reports(void)
{
    return rh_switch_is_used(RH_PRINT) || rh_switch_is_used(RH_TIME) || rh_switch_is_used(RH_REMARK);
}

bool rh_switch_is_on(enum rh_switch which, const char *name, enum rh_pass_kind kind)
{
    char word[RH_PASS_NAME_SIZE];
    for (const char *list = list_of(which); next_word(which, &list, word);)
        if (names(which, word, name, kind))
            return true;
    return false;
}

static bool names_any(enum rh_switch which, const char *word)
{
    struct rh_pass_part parts[RH_MAX_PASS_PARTS];
    for (enum rh_pass pass = 0; pass < RH_PASS_COUNT; pass++)
        for (size_t i = rh_pass_parts(pass, parts); i--;)
            if (names(which, word, parts[i].name, rh_passes[pass].kind))
                return true;
    return false;
}

bool rh_switch_is_wrong(enum rh_switch which, char word[static RH_PASS_NAME_SIZE])
{
    for (const char *list = list_of(which); next_word(which, &list, word);)
        if (!names_any(which, word))
            return true;
    return false;
}
