/* A report as text. */
#include <ctype.h>
#include <inttypes.h>
#include <stdlib.h>

#include "check/check.h"
#include "check/outcome.h"
#include "check/source.h"
#include "core/device/chip.h"

#include "util/short_name.h"

enum { LONGEST_SOURCE = 140, LONGEST_PATH = 50, KERNEL_LINES = 8, HOST_LINES = 3 };

static const char *plural(uint64_t count)
{
    return count == 1 ? "" : "s";
}

void rh_check_add_spoken(struct rh_buffer *text, const char *words)
{
    static const char *const names[][2] = {{"hipHostMalloc", "cudaMallocHost"},
                                           {"hipHostFree", "cudaFreeHost"},
                                           {"hipblas", "cublas"},
                                           {"hipfft", "cufft"},
                                           {"hiprand", "curand"},
                                           {"hipsolver", "cusolver"},
                                           {"hipsparse", "cusparse"},
                                           {"hip", "cuda"}};
    const struct rh_chip_choice *choice = rh_chip_if_settled();
    bool is_cuda = choice && choice->architecture && !choice->chip;
    for (const char *at = words; *at;) {
        size_t name = is_cuda && (at == words || at[-1] == ' ') ? 0 : RH_COUNT(names);
        while (name < RH_COUNT(names) && (strncmp(at, names[name][0], strlen(names[name][0])) != 0 ||
                                          (name == RH_COUNT(names) - 1 && !isupper((unsigned char)at[strlen("hip")]))))
            name++;
        rh_buffer_append(text, name < RH_COUNT(names) ? names[name][1] : at,
                         name < RH_COUNT(names) ? strlen(names[name][1]) : 1);
        at += name < RH_COUNT(names) ? strlen(names[name][0]) : 1;
    }
}

/* Without the "./" that a compiler puts before a header that lies beside its source. */
const char *rh_check_tidy_path(const char *path)
{
    while (!strncmp(path, "./", 2))
        path += 2;
    return path;
}

void rh_check_add_place(struct rh_buffer *text, const char *before, const struct rh_check_place *place,
                        const char *after)
{
    if (place && place->file)
        rh_buffer_printf(text, "%s%s:%u%s", before, rh_check_tidy_path(place->file), place->line, after);
    else if (place && place->address)
        rh_buffer_printf(text, "%s%s%s", before, place->address, after);
}

/* Nobody is to open a library's file, so the end of a long path will do. */
static void add_short_place(struct rh_buffer *text, const char *before, struct rh_check_place *place, const char *after)
{
    size_t length = place && place->file && rh_check_owner_of(place) != RH_OWNER_USER ? strlen(place->file) : 0;
    const char *ending =
        length > LONGEST_PATH ? strchr(place->file + length - LONGEST_PATH + strlen("..."), '/') : NULL;
    if (ending)
        rh_buffer_printf(text, "%s...%s:%u%s", before, ending, place->line, after);
    else
        rh_check_add_place(text, before, place, after);
}

void rh_check_add_message(struct rh_buffer *text, const struct rh_check_fault *fault)
{
    rh_check_add_spoken(text, fault->party.action);
    if (fault->size)
        rh_buffer_printf(text, " of %" PRIu64 " byte%s", fault->size, plural(fault->size));
    rh_buffer_printf(text, " ");
    rh_check_add_spoken(text, fault->problem);
    if (fault->lanes)
        rh_buffer_printf(text, " (%#" PRIx64 ")", fault->lanes);
}

/* Only debug information has the lines of lambdas, and it has names that the demangler gives up on. */
void rh_check_add_actor(struct rh_buffer *text, const struct rh_check_party *party)
{
    if (party->agent) {
        rh_check_add_spoken(text, party->agent);
        return;
    }
    bool has_better = party->title && (strstr(party->title, "(lambda at ") || !strncmp(party->kernel, "_Z", 2));
    char *name = rh_short_name(has_better ? party->title : party->kernel);
    rh_buffer_printf(text, "%s", name ? name : party->kernel);
    free(name);
}

static void add_call(struct rh_buffer *text, const char *relation, struct rh_check_place *place)
{
    char *function = rh_check_function_of(place);
    rh_buffer_printf(text, "        %s %s", relation, function ? function : "a function");
    add_short_place(text, " at ", place, "");
    free(function);
}

/* The frames from `place` up to `end`, which are none of the user's, have one line. */
static void add_library(struct rh_buffer *text, const char *relation, struct rh_check_place *place,
                        const struct rh_check_place *end)
{
    struct rh_check_place *shown = NULL;
    unsigned count = 0;
    for (; place && place != end; place = place->caller) {
        bool counts = rh_check_owner_of(place) > RH_OWNER_SYSTEM;
        shown = shown || !counts ? shown : place;
        count += counts;
    }
    if (!shown)
        return;
    add_call(text, relation, shown);
    rh_buffer_printf(text, count > 1 ? ", and %u more of a library's\n" : "\n", count - 1);
}

/* The calls of the same owner's that led to a line. */
static void add_callers(struct rh_buffer *text, struct rh_check_place *line)
{
    unsigned left = line && line->address ? HOST_LINES : KERNEL_LINES;
    for (struct rh_check_place *place = line ? line->caller : NULL; place && left; place = place->caller)
        if (rh_check_owner_of(place) == rh_check_owner_of(line) && rh_check_owner_of(place) > RH_OWNER_SYSTEM) {
            add_call(text, "called from", place);
            rh_buffer_printf(text, "\n");
            left -= rh_check_owner_of(line) == RH_OWNER_USER ? 1 : RH_MIN(left, KERNEL_LINES / HOST_LINES + 1);
        }
}

static void add_source(struct rh_buffer *text, const struct rh_check_place *line)
{
    char *source = rh_check_place_source(line);
    size_t length = source ? strnlen(source, LONGEST_SOURCE) : 0;
    while (length && (source[length] & 0xc0) == 0x80) /* inside a character */
        length--;
    if (source)
        rh_buffer_printf(text, "        %.*s%s\n", (int)length, source, source[length] ? "..." : "");
    free(source);
}

static bool is_in_stack(const struct rh_check_place *line, const struct rh_check_place *stack)
{
    while (stack && stack != line)
        stack = stack->caller;
    return stack;
}

/* The other party's launch is left out if it is the same. */
static void add_launch(struct rh_buffer *text, const struct rh_check_fault *fault, const struct rh_check_party *party,
                       bool is_headline)
{
    struct rh_check_place *line = rh_check_blame(party->launch);
    if (!party->launch || (party == &fault->other && party->launch == fault->party.launch))
        return;
    if (line && !is_headline)
        add_call(text, "launched from", line);
    if (party->launch->range)
        rh_buffer_printf(text, "%s in the range \"%.*s\"", line && !is_headline ? "," : "        launched",
                         RH_SHORT_NAME, party->launch->range);
    if ((line && !is_headline) || party->launch->range)
        rh_buffer_printf(text, "\n");
}

static void add_party(struct rh_buffer *text, const struct rh_check_fault *fault, const struct rh_check_party *party)
{
    if (!party->action)
        return;
    struct rh_check_place *line = rh_check_headline(fault, party);
    rh_buffer_printf(text, "    ");
    rh_check_add_spoken(text, party->action);
    rh_buffer_printf(text, " by ");
    rh_check_add_actor(text, party);
    if (!party->agent && !party->has_no_thread)
        rh_buffer_printf(text, ", block (%u, %u, %u), thread (%u, %u, %u)", party->block[0], party->block[1],
                         party->block[2], party->thread[0], party->thread[1], party->thread[2]);
    add_short_place(text, ", at ", line, "");
    rh_buffer_printf(text, "\n");
    add_source(text, line);
    if (party == &fault->party || party->place != fault->party.place) {
        add_library(text, "inside", party->place, line);
        add_callers(text, line);
    }
    add_launch(text, fault, party, line && !is_in_stack(line, party->place));
}

/* A static local's name starts with its function's, which the report has already given. */
char *rh_check_variable_name(const struct rh_check_memory *memory)
{
    const char *mangled = memory->name;
    if (!mangled || strncmp(mangled, "_ZZ", strlen("_ZZ")) != 0)
        return mangled ? rh_short_name(mangled) : NULL;
    for (const char *at = mangled; (at = strchr(at, 'E')); at++) {
        char *name;
        size_t length = isdigit((unsigned char)at[1]) ? strtoul(at + 1, &name, 10) : 0;
        if (length && length <= strlen(name) && !name[length + strspn(name + length, "_0123456789.")])
            return strndup(name, length);
    }
    return rh_short_name(mangled);
}

/* The line above has given the innermost of the user's. */
static void add_story(struct rh_buffer *text, const char *relation, struct rh_check_place *stack)
{
    struct rh_check_place *line = rh_check_blame(stack), *caller = line ? rh_check_blame(line->caller) : NULL;
    if (rh_check_owner_of(caller) != RH_OWNER_USER)
        return;
    rh_buffer_printf(text, "        %s", relation);
    for (unsigned i = 0; i < HOST_LINES && rh_check_owner_of(caller) == RH_OWNER_USER; i++) {
        rh_check_add_place(text, i ? ", from " : " in a call from ", caller, "");
        caller = rh_check_blame(caller->caller);
    }
    rh_buffer_printf(text, "\n");
}

static void add_memory(struct rh_buffer *text, const struct rh_check_fault *fault)
{
    const struct rh_check_memory *memory = &fault->memory;
    if (!memory->sort) {
        if (fault->address || fault->kind == RH_CHECK_OUT_OF_BOUNDS)
            rh_buffer_printf(text, "    address %#" PRIxPTR ", which is in no allocation\n", fault->address);
        return;
    }
    char *name = rh_check_variable_name(memory);
    rh_buffer_printf(text, "    ");
    if (fault->kind != RH_CHECK_LEAK && memory->offset != RH_CHECK_NO_OFFSET)
        rh_buffer_printf(text, "offset %" PRId64 " in ", memory->offset);
    rh_buffer_printf(text, "%" PRIu64 " byte%s of ", memory->size, plural(memory->size));
    rh_check_add_spoken(text, memory->sort);
    if (name)
        rh_buffer_printf(text, ", the variable %s", name);
    add_short_place(text, ", allocated at ", rh_check_blame(memory->made), "");
    add_short_place(text, ", freed at ", rh_check_blame(memory->freed), "");
    rh_buffer_printf(text, "\n");
    add_story(text, "allocated", memory->made);
    add_story(text, "freed", memory->freed);
    free(name);
}

static void add_headline(struct rh_buffer *text, const struct rh_check_report *report)
{
    const struct rh_check_fault *fault = &report->fault;
    rh_buffer_printf(text, "rosehip: %s%s: ", report->verdict == RH_VERDICT_NOTE ? "note: " : "",
                     rh_check_names[fault->kind]);
    add_short_place(text, "", rh_check_headline(fault, &fault->party), ": ");
    rh_check_add_message(text, fault);
}

static void add_count(struct rh_buffer *text, const struct rh_check_report *report)
{
    rh_buffer_printf(text, ", %" PRIu64 " time%s\n", report->count, plural(report->count));
}

void rh_check_format_text(struct rh_buffer *text, const struct rh_check_report *report)
{
    const struct rh_check_fault *fault = &report->fault;
    const struct rh_check_place *line = rh_check_headline(fault, &fault->party);
    add_headline(text, report);
    add_count(text, report);
    add_party(text, fault, &fault->party);
    add_party(text, fault, &fault->other);
    add_memory(text, fault);
    if (!line || !line->file)
        rh_buffer_printf(text, "    (build with -g to see the line)\n");
}

/* What sets a report apart from others with its headline: the first and the last of its calls. */
static void add_way(struct rh_buffer *text, const struct rh_check_party *party, const struct rh_check_trail *trail)
{
    if (!trail->count && !party->agent) {
        rh_buffer_printf(text, " in ");
        rh_check_add_actor(text, party);
    }
    for (unsigned i = 1; i < trail->count; i++)
        if (!trail->lines[i]->file)
            rh_check_add_place(text, " from ", trail->lines[i], "");
        else if (i == 1 || i == trail->count - 1)
            rh_buffer_printf(text, " from %s:%u", basename(trail->lines[i]->file), trail->lines[i]->line);
}

void rh_check_format_brief(struct rh_buffer *text, const struct rh_check_report *report)
{
    struct rh_check_trail trails[2];
    rh_check_find_trails(&report->fault, trails);
    add_headline(text, report);
    const struct rh_check_place *own = trails[0].lines[0], *other = trails[1].lines[0];
    if (own && other && other->file && own->line != other->line)
        rh_buffer_printf(text, " at %s:%u", basename(other->file), other->line);
    if (trails[0].count > 1)
        rh_buffer_printf(text, ", called");
    add_way(text, &report->fault.party, &trails[0]);
    add_count(text, report);
}

void rh_check_format_summary(struct rh_buffer *text, const struct rh_check_report *report)
{
    struct rh_check_trail trails[2];
    rh_check_find_trails(&report->fault, trails);
    rh_buffer_printf(text, "    %s", rh_check_names[report->fault.kind]);
    add_short_place(text, " at ", trails[0].lines[0], "");
    add_way(text, &report->fault.party, &trails[0]);
    add_count(text, report);
}

/* The same in every process and checkout, and different for faults that share an id. */
static void add_description(struct rh_buffer *text, const struct rh_check_party *party,
                            const struct rh_check_trail *trail)
{
    for (unsigned i = 0; i < trail->count; i++) {
        const struct rh_check_place *line = trail->lines[i];
        const struct rh_check_file *file = rh_check_file_of(line);
        struct rh_check_place brief = {.line = line->line, .address = line->address ? basename(line->address) : NULL};
        brief.file = !file ? NULL : file->relative ? file->relative : file->name;
        rh_check_add_place(text, i ? " from " : "", &brief, "");
    }
    if (!trail->count) {
        rh_check_add_actor(text, party);
        rh_buffer_printf(text, ", place %u", party->place ? party->place->line : 0);
    }
}

void rh_check_format_suppression(struct rh_buffer *text, const struct rh_check_report *report)
{
    const struct rh_check_fault *fault = &report->fault;
    struct rh_check_trail trails[2];
    struct rh_buffer parts[2] = {0};
    rh_check_find_trails(fault, trails);
    add_description(&parts[0], &fault->party, &trails[0]);
    if (fault->other.action)
        add_description(&parts[1], &fault->other, &trails[1]);
    const char *a = parts[0].bytes ? parts[0].bytes : "", *b = parts[1].bytes ? parts[1].bytes : a;
    int order = strcmp(a, b);
    rh_buffer_printf(text, "%s:" RH_CHECK_ID_PREFIX "%s  # ", rh_check_names[fault->kind], report->identity.id);
    if (!fault->other.action)
        rh_buffer_printf(text, "%s at ", fault->party.action);
    rh_buffer_printf(text, "%s%s%s\n", order < 0 ? a : b, order ? ", with " : "", !order ? "" : order < 0 ? b : a);
    rh_buffer_finish(&parts[0]);
    rh_buffer_finish(&parts[1]);
}
