/* A report as JSON, with whole names and whole stacks. */
#include "util/json.h"

#include <inttypes.h>
#include <stdlib.h>

#include "check/check.h"
#include "check/outcome.h"
#include "check/source.h"
#include "util/demangle.h"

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

static void add_spoken(struct rh_buffer *text, const char *key, const char *words)
{
    struct rh_buffer value = {0};
    rh_check_add_spoken(&value, words ? words : "");
    add_owned_string(text, key, value.bytes);
}

static void add_frame(struct rh_buffer *text, struct rh_check_place *place)
{
    enum rh_check_owner owner = rh_check_owner_of(place);
    const struct rh_check_file *file = rh_check_file_of(place);
    rh_buffer_printf(text, "{\"owner\": \"%s\"",
                     owner == RH_OWNER_SYSTEM                                        ? "system"
                     : owner == RH_OWNER_USER || owner == RH_OWNER_USER_WITHOUT_LINE ? "user"
                                                                                     : "library");
    add_owned_string(text, "function",
                     place->symbol && *place->symbol ? rh_demangle(place->symbol) : rh_check_function_of(place));
    if (file) {
        add_string(text, "file", file->path);
        rh_buffer_printf(text, ", \"line\": %u", place->line);
    }
    add_string(text, "address", place->address);
    rh_buffer_printf(text, "}");
}

static void add_stack(struct rh_buffer *text, const char *key, struct rh_check_place *stack)
{
    if (!rh_check_blame(stack))
        return;
    const char *separator = "";
    rh_buffer_printf(text, ", \"%s\": [", key);
    for (struct rh_check_place *place = stack; place; place = place->caller)
        if (rh_check_owner_of(place) != RH_OWNER_NOBODY) {
            rh_buffer_printf(text, "%s", separator);
            add_frame(text, place);
            separator = ", ";
        }
    rh_buffer_printf(text, "]");
}

static void add_party(struct rh_buffer *text, const struct rh_check_fault *fault, const struct rh_check_party *party)
{
    const struct rh_check_place *line = rh_check_headline(fault, party);
    add_spoken(text, "agent", party->agent);
    add_string(text, "kernel", party->agent ? NULL : party->kernel);
    if (!party->agent && !party->has_no_thread)
        rh_buffer_printf(text, ", \"block\": [%u, %u, %u], \"thread\": [%u, %u, %u]", party->block[0], party->block[1],
                         party->block[2], party->thread[0], party->thread[1], party->thread[2]);
    if (line && line->file) {
        add_string(text, "file", rh_check_tidy_path(line->file));
        rh_buffer_printf(text, ", \"line\": %u", line->line);
        add_owned_string(text, "source", rh_check_place_source(line));
    }
    add_stack(text, "stack", party->place);
    add_stack(text, "launch", party->launch);
    add_string(text, "range", party->launch ? party->launch->range : NULL);
}

static void add_story(struct rh_buffer *text, const char *key, const char *stack_key, struct rh_check_place *stack)
{
    struct rh_buffer value = {0};
    rh_check_add_place(&value, "", rh_check_blame(stack), "");
    add_owned_string(text, key, value.bytes);
    add_stack(text, stack_key, stack);
}

static void add_memory(struct rh_buffer *text, const struct rh_check_memory *memory)
{
    if (!memory->sort)
        return;
    rh_buffer_printf(text, ", \"memory\": {\"size\": %" PRIu64, memory->size);
    if (memory->offset != RH_CHECK_NO_OFFSET)
        rh_buffer_printf(text, ", \"offset\": %" PRId64, memory->offset);
    add_spoken(text, "sort", memory->sort);
    add_owned_string(text, "variable", rh_check_variable_name(memory));
    add_story(text, "allocated", "allocation_stack", memory->made);
    add_story(text, "freed", "free_stack", memory->freed);
    rh_buffer_printf(text, "}");
}

static char *rest_of(const struct rh_check_report *report)
{
    const struct rh_check_fault *fault = &report->fault;
    struct rh_buffer text = {0}, message = {0};
    rh_check_add_message(&message, fault);
    add_owned_string(&text, "message", message.bytes);
    add_string(&text, "level", report->verdict == RH_VERDICT_NOTE ? "note" : "error");
    add_string(&text, "id", report->identity.id);
    add_spoken(&text, "action", fault->party.action);
    add_party(&text, fault, &fault->party);
    if (fault->other.action) {
        rh_buffer_printf(&text, ", \"other\": {\"action\": \"");
        rh_check_add_spoken(&text, fault->other.action);
        rh_buffer_printf(&text, "\"");
        add_party(&text, fault, &fault->other);
        rh_buffer_printf(&text, "}");
    }
    add_memory(&text, &fault->memory);
    if (text.failed)
        rh_buffer_finish(&text);
    return text.bytes;
}

void rh_check_format_json(struct rh_buffer *text, struct rh_check_report *report)
{
    if (!report->json)
        report->json = rest_of(report);
    rh_buffer_printf(text, "{\"kind\": \"%s\", \"count\": %" PRIu64 "%s}", rh_check_names[report->fault.kind],
                     report->count, report->json ? report->json : "");
}
