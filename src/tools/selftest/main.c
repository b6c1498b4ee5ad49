/* rosehip-selftest: compiles the kernels of `rosehip selftest`, or runs one of its checks. See protocol.h. */
#include <errno.h>
#include <hip/hiprtc.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "tools/selftest/protocol.h"
#include "tools/selftest/selftest.h"
#include "util/file.h"

#define EMBED_TEXT(array, file)                                                                                        \
    __asm__(".pushsection .rodata\n" #array ":\n.incbin \"" RH_SOURCE_FOLDER "/" file "\"\n.byte 0\n.popsection");     \
    extern const char array[] __attribute__((visibility("hidden")))

EMBED_TEXT(kernels_text, "kernels.hip");
EMBED_TEXT(shared_text, "shared.h");

static const struct {
    const char *name;
    void (*run)(void);
} checks[] = {
#define RH_CHECK(name, ...) {#name, check_##name},
#include "tools/selftest/checks.def"
};

static void compile(const char *chip, const char *path)
{
    char option[64];
    hiprtcProgram program;
    size_t size = 0;
    snprintf(option, sizeof option, "--offload-arch=%s", chip);
    hiprtcResult result = hiprtcCreateProgram(&program, kernels_text, "kernels.hip", 1, (const char *[]){shared_text},
                                              (const char *[]){"shared.h"});
    if (result)
        fail("hiprtcCreateProgram gave %s", hiprtcGetErrorString(result));
    result = hiprtcCompileProgram(program, 2, (const char *[]){option, "-O3"});
    (result ? hiprtcGetProgramLogSize : hiprtcGetCodeSize)(program, &size);
    char *bytes = on_host(size + 1);
    (result ? hiprtcGetProgramLog : hiprtcGetCode)(program, bytes);
    if (result)
        fail("hiprtcCompileProgram gave %s\n%s", hiprtcGetErrorString(result), bytes);
    if (!rh_file_write(path, bytes, size, 0600))
        fail("cannot write %s: %s", path, strerror(errno));
}

static void run(void (*check)(void), const char *chip, const char *path)
{
    hipDeviceProp_t properties;
    step("opening the device");
    use_code_object(path);
    module();
    TRY(hipGetDeviceProperties(&properties, 0));
    if (strncmp(properties.gcnArchName, chip, strlen(chip)) != 0)
        fail("the device answers as %s", properties.gcnArchName);
    check();
}

int main(int argc, char **argv)
{
    const char *chip = getenv("ROSEHIP_CHIP");
    if (argc == 3 && chip && !strcmp(argv[1], RH_SELFTEST_COMPILE)) {
        compile(chip, argv[2]);
        return EXIT_SUCCESS;
    }
    for (size_t i = 0; argc == 3 && chip && i < RH_COUNT(checks); i++)
        if (!strcmp(argv[1], checks[i].name)) {
            run(checks[i].run, chip, argv[2]);
            step("exiting");
            return EXIT_SUCCESS;
        }
    fail("this program is a part of `rosehip selftest`");
}
