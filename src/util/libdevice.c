#include "util/libdevice.h"

#include <glob.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "util/macros.h"

#define IN_TOOLKIT "/nvvm/libdevice/libdevice.10.bc"

static const char *const toolkit_variables[] = {"CUDA_HOME", "CUDA_PATH", "CONDA_PREFIX"};

static const char *const patterns[] = {
    "/usr/local/cuda" IN_TOOLKIT,
    "/usr/local/cuda-*" IN_TOOLKIT,
    "/opt/cuda" IN_TOOLKIT,
    "/usr/lib/cuda" IN_TOOLKIT,
    "/usr/lib/nvidia-cuda-toolkit/libdevice/libdevice.10.bc",
};

static char *in_toolkit(const char *root)
{
    char *path;
    if (!root || !*root || asprintf(&path, "%s" IN_TOOLKIT, root) < 0)
        return NULL;
    if (!access(path, R_OK))
        return path;
    free(path);
    return NULL;
}

static char *last_match(const char *pattern)
{
    glob_t matches = {0};
    char *path = glob(pattern, 0, NULL, &matches) ? NULL : strdup(matches.gl_pathv[matches.gl_pathc - 1]);
    globfree(&matches);
    return path;
}

char *rh_find_libdevice(void)
{
    const char *chosen = getenv("ROSEHIP_LIBDEVICE");
    if (chosen && *chosen)
        return strdup(chosen);
    char *path = NULL;
    for (size_t i = 0; !path && i < RH_COUNT(toolkit_variables); i++)
        path = in_toolkit(getenv(toolkit_variables[i]));
    for (size_t i = 0; !path && i < RH_COUNT(patterns); i++)
        path = last_match(patterns[i]);
    return path;
}
