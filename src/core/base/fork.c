#include "core/base/fork.h"

#include <stdbool.h>
#include <string.h>

static struct rh_forgotten *entries;

void rh_fork_register(struct rh_forgotten *entry)
{
    memcpy(entry->initial, entry->variable, entry->size);
    entry->next = entries;
    entries = entry;
}

void rh_fork_forget(void)
{
    static bool is_grandchild;
    for (const struct rh_forgotten *entry = entries; entry; entry = entry->next) {
        if (!is_grandchild)
            memcpy(entry->abandoned, entry->variable, entry->size);
        memcpy(entry->variable, entry->initial, entry->size);
    }
    is_grandchild = true;
}
