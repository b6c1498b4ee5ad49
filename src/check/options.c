/* What the user asks for, and the start of a checked process. */
#include "check/options.h"

#include <errno.h>
#include <stdlib.h>
#include <unistd.h>

#include "check/check.h"
#include "check/kinds.h"
#include "check/outcome.h"
#include "check/region.h"
#include "check/source.h"
#include "util/log.h"

uint32_t rh_check_kinds;
struct rh_check_options rh_check_options;

bool rh_check_parse(const char *list, uint32_t *kinds)
{
    *kinds = 0;
    do {
        size_t length = strcspn(list, ",");
        if (!rh_check_kinds_named(list, length)) {
            rh_log_error("there is no check named '%.*s': the kinds are " RH_CHECK_KIND_LIST, (int)length, list);
            return false;
        }
        *kinds |= rh_check_kinds_named(list, length);
        list += length;
    } while (*list++);
    return true;
}

static const char *setting(const char *variable)
{
    const char *value = getenv(variable);
    return value && *value ? value : NULL;
}

/* A comma inside brackets, as between a template's arguments, does not divide. */
static bool read_list(const char *variable, char separator, struct rh_words *words)
{
    for (const char *item = setting(variable), *end; item && *item; item = end + (*end != 0)) {
        int depth = 0;
        item += strspn(item, " ");
        for (end = item; *end && (*end != separator || (depth > 0 && separator == ',')); end++)
            depth += (*end == '<' || *end == '(') - (*end == '>' || *end == ')');
        if (end > item)
            rh_words_printf(words, "%.*s", (int)(end - item), item);
    }
    return !words->failed;
}

char *rh_check_absolute(const char *path)
{
    char *folder = *path == '/' ? NULL : getcwd(NULL, 0);
    char *whole = rh_format("%s%s%s", folder ? folder : "", folder ? "/" : "", path);
    free(folder);
    return whole;
}

static bool read_path(const char *variable, char **path)
{
    return !setting(variable) || (*path = rh_check_absolute(setting(variable)));
}

static bool read_root(struct rh_check_options *options)
{
    const char *root = setting("ROSEHIP_CHECK_SOURCE_ROOT");
    options->names_root = root;
    root = root ? root : setting(RH_CHECK_ROOT_VARIABLE);
    if ((options->root = root ? realpath(root, NULL) : rh_check_default_root()) || !root)
        return true;
    rh_log_error("cannot use the source root %s: %s", root, strerror(errno));
    return false;
}

static bool read_lane_races(struct rh_check_options *options)
{
    const char *level = setting("ROSEHIP_CHECK_LANE_RACES");
    if (!level)
        return true;
    options->lane_races = !strcmp(level, "note") ? RH_LANE_RACES_NOTE : RH_LANE_RACES_ERROR;
    if (!strcmp(level, "note") || !strcmp(level, "error"))
        return true;
    rh_log_error("a lane race can be a 'note' or an 'error', not '%s'", level);
    return false;
}

static bool is_same_file(const char *a, const char *b)
{
    char *first = realpath(a, NULL), *second = realpath(b, NULL);
    bool is_same = first && second && !strcmp(first, second);
    free(first);
    free(second);
    return is_same;
}

/* What the file that is being written already has is not written again. */
static bool read_suppressions(struct rh_check_options *options)
{
    struct rh_words paths = {0};
    bool is_read = read_list("ROSEHIP_CHECK_SUPPRESSIONS", ':', &paths);
    if (options->baseline && !access(options->baseline, F_OK))
        rh_words_add(&paths, options->baseline);
    for (size_t i = 0; is_read && i < paths.count; i++) {
        size_t first = 0;
        while (first < i && !is_same_file(paths.items[first], paths.items[i]))
            first++;
        is_read = first < i || rh_check_suppressions_read(&options->suppressions, paths.items[i]);
    }
    rh_words_finish(&paths);
    return is_read;
}

bool rh_check_options_read(void)
{
    struct rh_check_options *options = &rh_check_options;
    return read_list("ROSEHIP_CHECK_OWN", ',', &options->own) &&
           read_list("ROSEHIP_CHECK_LIBRARY", ',', &options->libraries) &&
           read_list("ROSEHIP_CHECK_KERNELS", ',', &options->kernels) &&
           read_list("ROSEHIP_CHECK_SKIP_KERNELS", ',', &options->skipped) &&
           read_path("ROSEHIP_CHECK_JSON", &options->json) && read_path("ROSEHIP_CHECK_SARIF", &options->sarif) &&
           read_path("ROSEHIP_CHECK_WRITE_SUPPRESSIONS", &options->baseline) &&
           read_path(RH_CHECK_TALLY_VARIABLE, &options->tally) && read_root(options) && read_lane_races(options) &&
           read_suppressions(options);
}

static bool start(const char *list)
{
    const char *device = setting("ROSEHIP_DEVICE");
    uint32_t kinds;
    if (!rh_check_parse(list, &kinds))
        return false;
    if (device && strcmp(device, "cpu") != 0) {
        rh_log_error("ROSEHIP_CHECK works on the CPU alone, but ROSEHIP_DEVICE is \"%s\"", device);
        return false;
    }
    if (!rh_check_options_read() || !rh_check_arena_init() || !rh_check_files_init())
        return false;
    rh_check_kinds = kinds;
    if (kinds & RH_CHECKS(HOST_ACCESS))
        rh_check_watch_host();
    return true;
}

bool rh_check_start(void)
{
    const char *list = setting("ROSEHIP_CHECK");
    if (!list || !strcmp(list, "0"))
        return true;
    rh_check_outcome_init();
    bool has_started = start(list);
    if (!has_started) /* a program that finds no device may well skip its tests */
        rh_check_note_trouble();
    return has_started;
}
