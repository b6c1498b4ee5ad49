/* Reports in SARIF 2.1.0, the format that code hosts read to show a finding at its line. */
#include <ctype.h>
#include <errno.h>
#include <stdlib.h>

#include "check/check.h"
#include "check/kinds.h"
#include "check/outcome.h"
#include "check/source.h"
#include "util/json.h"

struct rh_check_ledger rh_check_sarif_ledger(const char *path)
{
    struct rh_buffer head = {0};
    rh_buffer_printf(&head, "{\"$schema\": \"https://json.schemastore.org/sarif-2.1.0.json\", \"version\": \"2.1.0\", "
                            "\"runs\": [{\"tool\": {\"driver\": {\"name\": \"Rosehip\", \"version\": \"" RH_VERSION
                            "\", \"rules\": [");
    for (int kind = 0; kind < RH_CHECK_KINDS; kind++)
        rh_buffer_printf(&head, "%s\n{\"id\": \"%s\", \"shortDescription\": {\"text\": \"%s\"}}", kind ? "," : "",
                         rh_check_names[kind], rh_check_meanings[kind]);
    if (!rh_buffer_printf(&head, "\n]}}, \"results\": ["))
        rh_buffer_finish(&head);
    return (struct rh_check_ledger){path, head.bytes, "\n]}]}\n"};
}

/* Braces would mark arguments there, and brackets links. Finishes the words. */
static void add_message(struct rh_buffer *text, struct rh_buffer *words)
{
    struct rh_buffer escaped = {0};
    for (const char *at = words->bytes; at && *at; at++)
        rh_buffer_printf(&escaped, strchr("{}", *at) ? "%1$c%1$c" : strchr("[]", *at) ? "\\%1$c" : "%1$c", *at);
    rh_buffer_printf(text, "\"message\": {\"text\": ");
    rh_json_add_string(text, escaped.bytes ? escaped.bytes : "");
    rh_buffer_printf(text, "}");
    rh_buffer_finish(&escaped);
    rh_buffer_finish(words);
}

static void add_uri(struct rh_buffer *text, const char *path)
{
    rh_buffer_printf(text, "\"artifactLocation\": {\"uri\": \"%s", *path == '/' ? "file://" : "");
    for (const unsigned char *at = (const unsigned char *)path; *at; at++)
        rh_buffer_printf(text, (*at < 0x80 && isalnum(*at)) || strchr("/-._~", *at) ? "%c" : "%%%02X", *at);
    rh_buffer_printf(text, "\"%s}", *path == '/' ? "" : ", \"uriBaseId\": \"%SRCROOT%\"");
}

/* The members of a location. A code host refuses one without a file, so the program stands in. */
static void add_location(struct rh_buffer *text, const struct rh_check_place *place)
{
    const struct rh_check_file *file = rh_check_file_of(place);
    char *function = place ? rh_check_function_of(place) : NULL;
    rh_buffer_printf(text, "\"physicalLocation\": {");
    add_uri(text, !file ? program_invocation_short_name : file->relative ? file->relative : file->path);
    if (file)
        rh_buffer_printf(text, ", \"region\": {\"startLine\": %u}", place->line);
    rh_buffer_printf(text, "}");
    if (function) {
        rh_buffer_printf(text, ", \"logicalLocations\": [{\"kind\": \"function\", \"fullyQualifiedName\": ");
        rh_json_add_string(text, function);
        rh_buffer_printf(text, "}]");
    }
    free(function);
}

/* Something that a report tells of: an access, a launch, an allocation or a free. */
struct event {
    const char *what;
    const struct rh_check_party *by; /* may be NULL */
    struct rh_check_place *stack, *line;
};

static void add_title(struct rh_buffer *text, const struct event *event)
{
    struct rh_buffer words = {0};
    rh_check_add_spoken(&words, event->what);
    if (event->by) {
        rh_buffer_printf(&words, " by ");
        rh_check_add_actor(&words, event->by);
    }
    add_message(text, &words);
}

static void add_stack(struct rh_buffer *text, const struct event *event)
{
    const char *separator = "";
    rh_buffer_printf(text, "{");
    add_title(text, event);
    rh_buffer_printf(text, ", \"frames\": [");
    for (struct rh_check_place *place = event->stack; place; place = place->caller)
        if (place->file || rh_check_owner_of(place) > RH_OWNER_SYSTEM) {
            rh_buffer_printf(text, "%s{\"location\": {", separator);
            add_location(text, place);
            rh_buffer_printf(text, "}}");
            separator = ", ";
        }
    rh_buffer_printf(text, "]}");
}

static void add_events(struct rh_buffer *text, const struct event *events, size_t count)
{
    rh_buffer_printf(text, ", \"relatedLocations\": [");
    for (size_t i = 1, added = 0; i < count; i++)
        if (events[i].line && events[i].line->file) {
            rh_buffer_printf(text, "%s{\"id\": %zu, ", added++ ? ", " : "", i);
            add_location(text, events[i].line);
            rh_buffer_printf(text, ", ");
            add_title(text, &events[i]);
            rh_buffer_printf(text, "}");
        }
    rh_buffer_printf(text, "], \"stacks\": [");
    for (size_t i = 0, added = 0; i < count; i++)
        if (rh_check_blame(events[i].stack)) {
            rh_buffer_printf(text, "%s", added++ ? ", " : "");
            add_stack(text, &events[i]);
        }
    rh_buffer_printf(text, "]");
}

static void add_summary(struct rh_buffer *text, const struct rh_check_fault *fault, const struct rh_check_place *other)
{
    struct rh_buffer words = {0};
    char *variable = rh_check_variable_name(&fault->memory);
    rh_check_add_message(&words, fault);
    if (other && other->file)
        rh_buffer_printf(&words, " (%s:%u)", basename(other->file), other->line);
    if (variable)
        rh_buffer_printf(&words, ", in the variable %s", variable);
    rh_buffer_printf(&words, ", by ");
    rh_check_add_actor(&words, &fault->party);
    rh_buffer_printf(&words, ".");
    add_message(text, &words);
    free(variable);
}

void rh_check_format_sarif(struct rh_buffer *text, const struct rh_check_report *report, const char *key)
{
    const struct rh_check_fault *fault = &report->fault;
    const struct rh_check_party *party = &fault->party, *other = &fault->other;
    struct rh_check_place *other_launch = other->launch == party->launch ? NULL : other->launch;
    char *others_action = rh_format("the other's %s", other->action ? other->action : "");
    const struct event events[] = {
        {party->action, party, party->place, rh_check_headline(fault, party)},
        {others_action ? others_action : "", other, other->place, rh_check_headline(fault, other)},
        {"the launch", NULL, party->launch, rh_check_blame(party->launch)},
        {"the other's launch", NULL, other_launch, rh_check_blame(other_launch)},
        {"the allocation", NULL, fault->memory.made, rh_check_blame(fault->memory.made)},
        {"the free", NULL, fault->memory.freed, rh_check_blame(fault->memory.freed)}};
    rh_buffer_printf(text, "{\"ruleId\": \"%s\", \"ruleIndex\": %d, \"level\": \"%s\", ", rh_check_names[fault->kind],
                     fault->kind, report->verdict == RH_VERDICT_NOTE ? "note" : "error");
    add_summary(text, fault, events[1].line);
    rh_buffer_printf(text, ", \"locations\": [{");
    add_location(text, events[0].line);
    rh_buffer_printf(text, "}], \"partialFingerprints\": {\"rosehipId/v1\": \"%s\"}, \"properties\": {\"key\": \"%s\"}",
                     report->identity.id, key);
    add_events(text, events, RH_COUNT(events));
    rh_buffer_printf(text, "}");
    free(others_action);
}
