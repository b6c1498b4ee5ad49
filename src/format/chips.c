#include "format/chips.h"

#include <stdlib.h>
#include <string.h>

#include "util/words.h"

enum { USUAL_SHARED = 64 << 10 };

#define RDNA(number, major, minor) {"gfx" #number, major, minor, 32, USUAL_SHARED}
#define GCN(number, major, minor) {"gfx" #number, major, minor, 64, USUAL_SHARED}

/* Those with 32 lanes come first, since NVIDIA's GPUs run them at full speed. */
const struct rh_chip rh_chips[] = {
    RDNA(1030, 10, 3), RDNA(1031, 10, 3),
    RDNA(1032, 10, 3), RDNA(1033, 10, 3),
    RDNA(1034, 10, 3), RDNA(1035, 10, 3),
    RDNA(1036, 10, 3), RDNA(1100, 11, 0),
    RDNA(1101, 11, 0), RDNA(1102, 11, 0),
    RDNA(1103, 11, 0), RDNA(1150, 11, 5),
    RDNA(1151, 11, 5), RDNA(1152, 11, 5),
    RDNA(1153, 11, 5), RDNA(1200, 12, 0),
    RDNA(1201, 12, 0), RDNA(1010, 10, 1),
    RDNA(1011, 10, 1), RDNA(1012, 10, 1),
    RDNA(1013, 10, 1), GCN(90a, 9, 0),
    GCN(942, 9, 4),    GCN(908, 9, 0),
    GCN(906, 9, 0),    {"gfx950", 9, 5, 64, 160 << 10},
    GCN(900, 9, 0),    GCN(902, 9, 0),
    GCN(904, 9, 0),    GCN(909, 9, 0),
    GCN(90c, 9, 0),    GCN(803, 8, 0),
};
const size_t rh_chip_count = RH_COUNT(rh_chips);
_Static_assert(RH_COUNT(rh_chips) <= RH_MAX_CHIPS, "a set is one word");

/* Early names of a chip, and families, which stand for their first member. */
static const char *const aliases[][2] = {
    {"gfx940", "gfx942"},         {"gfx941", "gfx942"},           {"gfx9-generic", "gfx900"},
    {"gfx9-4-generic", "gfx942"}, {"gfx10-1-generic", "gfx1010"}, {"gfx10-3-generic", "gfx1030"},
    {"gfx11-generic", "gfx1100"}, {"gfx12-generic", "gfx1200"},
};

/* ROCm's hipcc hands a list of chips to a shell, so builds get away with several flags in one argument. */
static size_t separator_length(const char *text)
{
    static const char flag[] = " --offload-arch=";
    return !strncmp(text, flag, strlen(flag)) ? strlen(flag) : *text == ',';
}

static bool names(const char *text, const char *name)
{
    size_t length = strlen(name);
    return !strncmp(text, name, length) && (!text[length] || text[length] == ':' || separator_length(text + length));
}

static const char *next_name(const char *text)
{
    while (*text && !separator_length(text))
        text++;
    return *text ? text + separator_length(text) : NULL;
}

const struct rh_chip *rh_chip_named(const char *name)
{
    for (size_t i = 0; i < RH_COUNT(aliases); i++)
        name = names(name, aliases[i][0]) ? aliases[i][1] : name;
    for (size_t i = 0; i < rh_chip_count; i++)
        if (names(name, rh_chips[i].name))
            return &rh_chips[i];
    return NULL;
}

unsigned rh_chip_number(const struct rh_chip *chip)
{
    return (unsigned)strtoul(chip->name + strlen("gfx"), NULL, 16);
}

const struct rh_chip *rh_default_chip(const char **reason)
{
    const char *name = getenv("ROSEHIP_CHIP");
    *reason = "ROSEHIP_CHIP names none of the chips " RH_CHIPS_IN_WORDS;
    return name && *name ? rh_chip_named(name) : rh_chips;
}

void rh_chips_print(rh_chip_set set, struct rh_buffer *text)
{
    for (const char *separator = ""; set; set &= set - 1, separator = ", ")
        rh_buffer_printf(text, "%s%s", separator, rh_first_chip(set)->name);
}

/* Other names, such as `native` and NVIDIA's, ask for nothing. Nor does gfx000, which is ROCm's for the host. */
static void take_list(struct rh_chip_request *request, const char *list, bool removes)
{
    for (const char *name = list; name; name = next_name(name)) {
        const struct rh_chip *chip = rh_chip_named(name);
        if (removes)
            request->chips &= names(name, "all") ? 0 : chip ? ~rh_chip_bit(chip) : UINT64_MAX;
        else if (chip)
            request->chips |= rh_chip_bit(chip);
        else if (!strncmp(name, "gfx", strlen("gfx")) && !names(name, "gfx000"))
            request->unknown = name;
    }
}

bool rh_chip_request_take(struct rh_chip_request *request, const char *flag, const char *value)
{
    if (rh_word_matches(flag, "-mwavefrontsize64 -mno-wavefrontsize64")) {
        request->wide = !strcmp(flag, "-mwavefrontsize64");
        return true;
    }
    if (!rh_word_matches(flag, "--offload-arch* --no-offload-arch* --amdgpu-target* --cuda-gpu-arch* "
                               "--no-cuda-gpu-arch* --gpu-architecture* -mcpu=gfx*"))
        return false;
    take_list(request, strchr(flag, '=') ? strchr(flag, '=') + 1 : value, rh_word_matches(flag, "--no-*"));
    return true;
}
