/* rocm_agent_enumerator: names the architectures to compile for, which CMake and many Makefiles ask for. Any
 * device here can be any chip, so the answer is the default one, except that an AMD GPU gives its own. As amdgpu-arch
 * or offload-arch it leaves out the host. */
#include <hip/hip_runtime_api.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "format/chips.h"
#include "util/words.h"

static const char help[] = "usage: rocm_agent_enumerator [-t ALL|CPU|GPU] [--help] [--version]\n"
                           "\n"
                           "Prints the chip to give to --offload-arch: the one in ROSEHIP_CHIP, or else gfx1030.\n"
                           "Under ROSEHIP_DEVICE=amd it is the GPU's own, unless ROSEHIP_CHIP names one.\n"
                           "`rosehip info` lists the devices.\n";

static bool uses_amd(void)
{
    const char *device = getenv("ROSEHIP_DEVICE");
    return device && !strcmp(device, "amd");
}

int main(int argc, char **argv)
{
    const char *type = argc && strstr(basename(argv[0]), "-arch") ? "GPU" : "ALL";
    for (int i = 1; i < argc; i++) {
        if (rh_word_matches(argv[i], "-h --help"))
            return fputs(help, stdout) < 0;
        if (rh_word_matches(argv[i], "--version"))
            return puts("Rosehip " RH_VERSION) < 0;
        if (rh_word_matches(argv[i], "-t") && i + 1 < argc && rh_word_matches(argv[i + 1], "ALL CPU GPU")) {
            type = argv[++i];
        } else if (!rh_word_matches(argv[i], "-name --only=all --only=amdgpu")) {
            fprintf(stderr, "rocm_agent_enumerator: unknown option '%s'\n%s", argv[i], help);
            return 2;
        }
    }
    const char *reason;
    const struct rh_chip *chip = rh_default_chip(&reason);
    if (!chip) {
        fprintf(stderr, "rocm_agent_enumerator: %s\n", reason);
        return 1;
    }
    hipDeviceProp_t gpu;
    if (uses_amd() && hipGetDeviceProperties(&gpu, 0))
        return 1; /* the runtime has said why */
    if (rh_word_matches(type, "ALL CPU"))
        puts("gfx000"); /* ROCm's name for the host, which callers skip */
    if (rh_word_matches(type, "ALL GPU"))
        puts(uses_amd() ? gpu.gcnArchName : chip->name);
    return 0;
}
