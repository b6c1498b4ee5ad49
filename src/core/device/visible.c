/* As on ROCm, ROCR_VISIBLE_DEVICES comes first, and HIP_VISIBLE_DEVICES, or else CUDA_VISIBLE_DEVICES, picks from what
 * that leaves. AMD's runtime has applied the first by itself, and NVIDIA's driver the last, and what they hide stays
 * hidden. */
#include "core/device/visible.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "util/log.h"

struct choice {
    const struct rh_device *devices[RH_MAX_DEVICES];
    int count;
};

static const char *after(const char *entry)
{
    const char *comma = strchr(entry, ',');
    return comma ? comma + 1 : NULL;
}

static long number_of(const char *entry)
{
    char *end;
    long number = strtol(entry, &end, 10);
    end += end != entry ? strspn(end, " ") : 0;
    return end != entry && (!*end || *end == ',') ? number : -1;
}

/* "GPU-" and the start of a UUID, as ROCm prints it or in hexadecimal digits as NVIDIA does. */
static bool has_uuid(const struct rh_device *device, const char *entry)
{
    const hipUUID *uuid = &device->info.properties.uuid;
    if (strncmp(entry += strspn(entry, " "), "GPU-", strlen("GPU-")) != 0)
        return false;
    entry += strlen("GPU-");
    size_t length = strcspn(entry, ", ");
    char text[2 * sizeof uuid->bytes + sizeof "----"], *end = text;
    for (size_t i = 0; i < sizeof uuid->bytes; i++)
        end += sprintf(end, i >= 4 && i <= 10 && i % 2 == 0 ? "-%02x" : "%02x", (unsigned char)uuid->bytes[i]);
    return length &&
           (!strncasecmp(text, entry, length) || (length <= sizeof uuid->bytes && !memcmp(uuid->bytes, entry, length)));
}

/* Where a number stands in a list; -1 if it does not. */
static int position_in(const char *list, long number)
{
    for (int position = 0; list && number >= 0; list = after(list), position++)
        if (number_of(list) == number)
            return position;
    return -1;
}

/* Schedulers set several of these variables to the same numbers, which are the machine's. */
static bool shares_numbers(const char *list, const char *applied)
{
    for (; list; list = after(list))
        if (position_in(applied, number_of(list)) < 0)
            return false;
    return true;
}

/* A list ends at the first entry that names no device or repeats one. Returns whether the variable is set. */
static bool apply(const char *variable, const char *applied, struct choice *choice)
{
    const char *list = getenv(variable);
    if (!list || !choice->count)
        return list;
    bool translates = shares_numbers(list, applied);
    struct choice visible = {.count = 0};
    uint32_t seen = 0;
    for (const char *entry = list; entry; entry = after(entry)) {
        long index = translates ? position_in(applied, number_of(entry)) : number_of(entry);
        for (int i = 0; index < 0 && i < choice->count; i++)
            index = has_uuid(choice->devices[i], entry) ? i : index;
        if (index < 0 || index >= choice->count || seen >> index & 1)
            break;
        seen |= 1u << index;
        visible.devices[visible.count++] = choice->devices[index];
    }
    if (!visible.count)
        rh_log_error("%s is \"%s\", which hides every device (there are %d)", variable, list, choice->count);
    *choice = visible;
    return true;
}

int rh_keep_visible(struct rh_device *devices, int count)
{
    static struct rh_device all[RH_MAX_DEVICES];
    struct choice choice = {.count = count};
    for (int i = 0; i < count; i++)
        choice.devices[i] = memcpy(&all[i], &devices[i], sizeof *all);
    bool on_nvidia = count && devices->backend == &rh_nvidia_backend;
    bool on_amd = count && devices->backend == &rh_amd_backend;
    const char *applied = on_nvidia ? getenv("CUDA_VISIBLE_DEVICES") : NULL;
    if (!on_amd && apply("ROCR_VISIBLE_DEVICES", applied, &choice))
        applied = NULL;
    /* People hide their GPUs with CUDA's variable in order to get the CPU. */
    if (!apply("HIP_VISIBLE_DEVICES", applied, &choice) && !on_nvidia && (on_amd || count > 1))
        apply("CUDA_VISIBLE_DEVICES", NULL, &choice);
    for (int i = 0; i < choice.count; i++)
        memcpy(&devices[i], choice.devices[i], sizeof *devices);
    return choice.count;
}
