#include "core/stream/retire.h"

#include <stdlib.h>
#include <string.h>

#include "core/base/fork.h"
#include "core/stream/stream.h"

struct retiree {
    struct retiree *next;
    struct rh_buffer ends; /* struct rh_stream_end, of those that have not been reached */
    void (*release)(const void *context);
    max_align_t context[];
};

/* Oldest first, which is the order in which they become free. */
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static struct retiree *_Atomic first, *last;
RH_FORGET_AT_FORK(lock);
RH_FORGET_AT_FORK(first);

static bool pass_ends(struct rh_buffer *ends, bool block)
{
    for (struct rh_stream_end end; ends->size; ends->size -= sizeof end) {
        memcpy(&end, ends->bytes + ends->size - sizeof end, sizeof end);
        if (end.device->backend->marker_wait(end.marker, block) == hipErrorNotReady)
            return false;
        end.device->backend->marker_destroy(end.marker);
    }
    rh_buffer_finish(ends);
    return true;
}

void rh_retire(void (*release)(const void *context), const void *context, size_t size)
{
    struct rh_buffer ends = {0};
    bool is_known = true;
    for (int i = 0; i < rh_device_count() && is_known; i++)
        is_known = !rh_streams_mark_ends(rh_device_at(i), &ends);
    struct retiree *retiree = is_known && ends.size ? malloc(sizeof *retiree + size) : NULL;
    if (!retiree) {
        if (!is_known)
            rh_devices_wait(RH_ALL_DEVICES);
        pass_ends(&ends, true);
        release(context);
        return;
    }
    *retiree = (struct retiree){.ends = ends, .release = release};
    memcpy(retiree->context, context, size);
    pthread_mutex_lock(&lock);
    if (first)
        last->next = retiree;
    else
        first = retiree;
    last = retiree;
    pthread_mutex_unlock(&lock);
    rh_retire_collect(false);
}

bool rh_retire_collect(bool block)
{
    bool found = false;
    while (first) {
        pthread_mutex_lock(&lock);
        struct retiree *retiree = first;
        bool takes = retiree && (block || pass_ends(&retiree->ends, false));
        if (takes)
            first = retiree->next;
        pthread_mutex_unlock(&lock);
        if (!takes)
            break;
        pass_ends(&retiree->ends, true);
        retiree->release(retiree->context);
        free(retiree);
        found = true;
    }
    return found;
}
