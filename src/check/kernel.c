/* A kernel's table, copied out of its code, and the names that it gives to threads and lines. */
#include <stdlib.h>

#include "check/outcome.h"
#include "check/run.h"
#include "util/demangle.h"

static struct rh_check_kernel *_Atomic kernels; /* only so that a leak checker sees them */

static const char *text_at(const struct rh_check_kernel *kernel, uint32_t offset)
{
    return offset ? kernel->text + offset : NULL;
}

static struct rh_check_place place_of(const struct rh_check_kernel *kernel, const struct rh_check_location *location,
                                      uint32_t number)
{
    return (struct rh_check_place){.folder = text_at(kernel, location->folder),
                                   .file = text_at(kernel, location->file),
                                   .line = location->file ? location->line : number,
                                   .function = text_at(kernel, location->function),
                                   .symbol = text_at(kernel, location->symbol),
                                   .caller = location->caller ? &kernel->places[location->caller - 1] : NULL,
                                   .is_cuda = kernel->table->is_cuda && !location->is_hip};
}

/* A kernel that the filters leave out has no table, nor has one that only answers for its attributes. */
struct rh_check_kernel *rh_check_kernel_create(const char *name, const struct rh_check_table *table,
                                               const struct rh_cpu_header *header, const void *code, size_t code_size)
{
    static const struct rh_check_table empty;
    table = table ? table : &empty;
    if (table != &empty || !rh_check_covers(name))
        rh_check_note_kernel(name, table != &empty);
    size_t size = sizeof *table + table->site_count * sizeof(struct rh_check_site) +
                  table->location_count * sizeof(struct rh_check_location) +
                  table->variable_count * sizeof(struct rh_check_variable) + table->text_size;
    struct rh_check_kernel *kernel = calloc(1, sizeof *kernel + table->location_count * sizeof *kernel->places + size);
    if (!kernel || !(kernel->name = rh_demangle(name))) {
        free(kernel);
        return NULL;
    }
    kernel->is_unchecked = table == &empty;
    kernel->warp_size = header->width;
    kernel->polls = header->flags & RH_CPU_POLLS;
    kernel->code = (uintptr_t)code;
    kernel->code_size = code_size;
    kernel->places = (struct rh_check_place *)(kernel + 1);
    kernel->table = memcpy(kernel->places + table->location_count, table, size);
    kernel->sites = (const struct rh_check_site *)(kernel->table + 1);
    const struct rh_check_location *locations = (const struct rh_check_location *)(kernel->sites + table->site_count);
    kernel->variables = (const struct rh_check_variable *)(locations + table->location_count);
    kernel->text = (const char *)(kernel->variables + table->variable_count);
    for (uint32_t i = 0; i < table->location_count; i++)
        kernel->places[i] = place_of(kernel, &locations[i], i);
    kernel->next = atomic_exchange(&kernels, kernel);
    return kernel;
}

bool rh_check_may_wait(const struct rh_check_kernel *kernel)
{
    return kernel->polls;
}

static void unravel(uint64_t number, const uint32_t shape[3], uint32_t coordinates[3])
{
    for (int axis = 0; axis < 3; axis++) {
        bool is_last = number < shape[axis]; /* which spares most divisions */
        coordinates[axis] = is_last ? number : number % shape[axis];
        number = is_last ? 0 : number / shape[axis];
    }
}

struct rh_check_party rh_check_party_of(const struct rh_check_command *command, uint64_t block, uint32_t thread,
                                        uint32_t location, const char *action)
{
    const struct rh_check_kernel *kernel = command->kernel;
    if (!kernel)
        return (struct rh_check_party){.action = action, .agent = command->agent, .place = command->place};
    struct rh_check_party party = {.action = action,
                                   .kernel = kernel->name,
                                   .title = text_at(kernel, kernel->table->title),
                                   .launch = command->place,
                                   .place =
                                       location < kernel->table->location_count ? &kernel->places[location] : NULL};
    unravel(block, command->grid, party.block);
    unravel(thread, command->block, party.thread);
    return party;
}

struct rh_check_party rh_check_party_at(const struct rh_check_block *state, const struct rh_check_site *site,
                                        uint32_t thread)
{
    static const char *const actions[] = {
        [RH_ACTION_READ] = "read",           [RH_ACTION_WRITE] = "write", [RH_ACTION_UPDATE] = "atomic update",
        [RH_ACTION_ALLOCATE] = "allocation", [RH_ACTION_FREE] = "free",   [RH_ACTION_ARRIVE] = "wait",
        [RH_ACTION_NAME_LANES] = "call"};
    return rh_check_party_of(&state->run->command, state->number, thread, site->location, actions[site->action]);
}

void rh_check_record_at(const struct rh_check_block *state, const struct rh_check_site *site, uint32_t thread,
                        struct rh_check_fault fault)
{
    fault.party = rh_check_party_at(state, site, thread);
    rh_check_record(&fault);
}
