/* A report as text, and as JSON. */
#include <inttypes.h>
#include <stdlib.h>

#include "check/check.h"
#include "check/report.h"
#include "util/demangle.h"
#include "util/json.h"

static const char *plural(uint64_t count)
{
    return count == 1 ? "" : "s";
}

static bool is_known(const struct rh_check_place *place)
{
    return place && (place->file || place->address);
}

static void add_place(struct rh_buffer *text, const char *before, const struct rh_check_place *place, const char *after)
{
    if (is_known(place) && place->file)
        rh_buffer_printf(text, "%s%s:%u%s", before, place->file, place->line, after);
    else if (is_known(place))
        rh_buffer_printf(text, "%s%s%s", before, place->address, after);
}

static void add_message(struct rh_buffer *text, const struct rh_check_fault *fault)
{
    rh_buffer_printf(text, "%s", fault->party.action);
    if (fault->size)
        rh_buffer_printf(text, " of %" PRIu64 " byte%s", fault->size, plural(fault->size));
    rh_buffer_printf(text, " %s", fault->problem);
    if (fault->lanes)
        rh_buffer_printf(text, " (%#" PRIx64 ")", fault->lanes);
}

static void add_party(struct rh_buffer *text, const struct rh_check_party *party)
{
    if (!party->action)
        return;
    rh_buffer_printf(text, "    %s by %s", party->action, party->agent ? party->agent : party->kernel);
    if (!party->agent)
        rh_buffer_printf(text, ", block (%u, %u, %u), thread (%u, %u, %u)", party->block[0], party->block[1],
                         party->block[2], party->thread[0], party->thread[1], party->thread[2]);
    add_place(text, ", at ", party->place, "");
    char *source = rh_check_place_source(party->place);
    rh_buffer_printf(text, source ? "\n        %s\n" : "%s\n", source ? source : "");
    free(source);
}

/* A static local's name starts with its function's, which the report has already given. */
static char *variable_name(const char *mangled)
{
    char *name = rh_demangle(mangled), *last = name ? strrchr(name, ':') : NULL;
    if (last && !strncmp(mangled, "_ZZ", strlen("_ZZ")))
        memmove(name, last + 1, strlen(last + 1) + 1);
    return name;
}

static void add_memory(struct rh_buffer *text, const struct rh_check_fault *fault)
{
    const struct rh_check_memory *memory = &fault->memory;
    if (!memory->sort) {
        if (fault->address || fault->kind == RH_CHECK_OUT_OF_BOUNDS)
            rh_buffer_printf(text, "    address %#" PRIxPTR ", which is in no allocation\n", fault->address);
        return;
    }
    char *name = memory->name ? variable_name(memory->name) : NULL;
    rh_buffer_printf(text, "    ");
    if (fault->kind != RH_CHECK_LEAK && memory->offset != RH_CHECK_NO_OFFSET)
        rh_buffer_printf(text, "offset %" PRId64 " in ", memory->offset);
    rh_buffer_printf(text, "%" PRIu64 " byte%s of %s", memory->size, plural(memory->size), memory->sort);
    if (name)
        rh_buffer_printf(text, ", the variable %s", name);
    add_place(text, ", allocated at ", memory->made, "");
    add_place(text, ", freed at ", memory->freed, "");
    rh_buffer_printf(text, "\n");
    free(name);
}

void rh_check_format_text(struct rh_buffer *text, const struct rh_check_report *report)
{
    const struct rh_check_fault *fault = &report->fault;
    rh_buffer_printf(text, "rosehip: %s: ", rh_check_names[fault->kind]);
    add_place(text, "", fault->party.place, ": ");
    add_message(text, fault);
    rh_buffer_printf(text, ", %" PRIu64 " time%s\n", report->count, plural(report->count));
    add_party(text, &fault->party);
    add_party(text, &fault->other);
    add_memory(text, fault);
    if (!fault->party.place || !fault->party.place->file)
        rh_buffer_printf(text, "    (build with -g to see the line)\n");
}

void rh_check_format_summary(struct rh_buffer *text, const struct rh_check_report *report)
{
    const struct rh_check_fault *fault = &report->fault;
    rh_buffer_printf(text, "    %s", rh_check_names[fault->kind]);
    add_place(text, " at ", fault->party.place, "");
    if (!is_known(fault->party.place) && !fault->party.agent)
        rh_buffer_printf(text, " in %s", fault->party.kernel);
    rh_buffer_printf(text, ", %" PRIu64 " time%s\n", report->count, plural(report->count));
}

/* Each of these adds ", " and a member, unless it has no value. */

static void add_string(struct rh_buffer *text, const char *key, const char *value)
{
    if (!value)
        return;
    rh_buffer_printf(text, ", \"%s\": ", key);
    rh_json_add_string(text, value);
}

static void add_owned_string(struct rh_buffer *text, const char *key, char *value)
{
    add_string(text, key, value);
    free(value);
}

static void add_place_member(struct rh_buffer *text, const char *key, const struct rh_check_place *place)
{
    struct rh_buffer value = {0};
    add_place(&value, "", place, "");
    add_owned_string(text, key, value.bytes);
}

static void add_party_members(struct rh_buffer *text, const struct rh_check_party *party)
{
    add_string(text, party->agent ? "agent" : "kernel", party->agent ? party->agent : party->kernel);
    if (!party->agent)
        rh_buffer_printf(text, ", \"block\": [%u, %u, %u], \"thread\": [%u, %u, %u]", party->block[0], party->block[1],
                         party->block[2], party->thread[0], party->thread[1], party->thread[2]);
    if (!party->place || !party->place->file)
        return;
    add_string(text, "file", party->place->file);
    rh_buffer_printf(text, ", \"line\": %u", party->place->line);
    add_owned_string(text, "source", rh_check_place_source(party->place));
}

static void add_memory_member(struct rh_buffer *text, const struct rh_check_memory *memory)
{
    if (!memory->sort)
        return;
    rh_buffer_printf(text, ", \"memory\": {\"size\": %" PRIu64, memory->size);
    if (memory->offset != RH_CHECK_NO_OFFSET)
        rh_buffer_printf(text, ", \"offset\": %" PRId64, memory->offset);
    add_string(text, "sort", memory->sort);
    add_owned_string(text, "variable", memory->name ? variable_name(memory->name) : NULL);
    add_place_member(text, "allocated", memory->made);
    add_place_member(text, "freed", memory->freed);
    rh_buffer_printf(text, "}");
}

void rh_check_format_json(struct rh_buffer *text, const struct rh_check_report *report)
{
    const struct rh_check_fault *fault = &report->fault;
    struct rh_buffer message = {0};
    add_message(&message, fault);
    rh_buffer_printf(text, "{\"kind\": \"%s\", \"count\": %" PRIu64, rh_check_names[fault->kind], report->count);
    add_owned_string(text, "message", message.bytes);
    add_string(text, "action", fault->party.action);
    add_party_members(text, &fault->party);
    if (fault->other.action) {
        rh_buffer_printf(text, ", \"other\": {\"action\": \"%s\"", fault->other.action);
        add_party_members(text, &fault->other);
        rh_buffer_printf(text, "}");
    }
    add_memory_member(text, &fault->memory);
    rh_buffer_printf(text, "}");
}
