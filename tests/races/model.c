#include "model.h"

#include <stdlib.h>
#include <string.h>

/* The accesses to a byte make a list, the latest first. Links count from 1. */
struct link {
    struct deed deed;
    int offset;
    size_t next;
};

static struct link *links;
static size_t count, room, latest[MEMORIES][MOST_BYTES];

void model_clear(int memory)
{
    memset(latest[memory], 0, sizeof latest[memory]);
}

void model_add(const struct deed *deed)
{
    for (int offset = deed->offset; offset < deed->offset + deed->size; offset++) {
        if (count == room && !(links = realloc(links, (room = 2 * room + 1) * sizeof *links))) // NOLINT(*realloc*)
            abort();
        links[count] = (struct link){*deed, offset, latest[deed->memory][offset]};
        latest[deed->memory][offset] = ++count;
    }
}

size_t model_count(void)
{
    return count;
}

void model_undo(size_t kept)
{
    for (; count > kept; count--)
        latest[links[count - 1].deed.memory][links[count - 1].offset] = links[count - 1].next;
}

enum verdict model_compare(const struct deed *earlier, const struct deed *later)
{
    if ((!earlier->writes && !later->writes) || (earlier->is_atomic && later->is_atomic))
        return FINE;
    if (earlier->command != later->command)
        return earlier->command <= later->known[earlier->stream] ? FINE : BETWEEN_OTHERS;
    if (earlier->block != later->block)
        return BETWEEN_OTHERS;
    if (earlier->phase != later->phase)
        return FINE;
    if (earlier->warp != later->warp)
        return BETWEEN_OTHERS;
    return earlier->time != later->time || earlier->thread == later->thread ? FINE : BETWEEN_LANES;
}

enum verdict model_judge(const struct deed *deed)
{
    enum verdict worst = FINE;
    for (int offset = deed->offset; offset < deed->offset + deed->size; offset++)
        for (size_t i = latest[deed->memory][offset]; i; i = links[i - 1].next) {
            enum verdict verdict = model_compare(&links[i - 1].deed, deed);
            worst = verdict > worst ? verdict : worst;
        }
    return worst;
}

bool model_has(int memory, int offset, bool (*matches)(const struct deed *deed, const void *context),
               const void *context)
{
    for (size_t i = latest[memory][offset]; i; i = links[i - 1].next)
        if (matches(&links[i - 1].deed, context))
            return true;
    return false;
}
