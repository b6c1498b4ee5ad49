#include "util/tree.h"

#include <dlfcn.h>
#include <limits.h>
#include <link.h>
#include <pthread.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static char root[PATH_MAX];

static void drop_last_part(char *path)
{
    char *slash = strrchr(path, '/');
    if (slash)
        *slash = 0;
}

static bool ends_with(const char *path, const char *ending)
{
    size_t length = strlen(path), own = strlen(ending);
    return length >= own && !strcmp(path + length - own, ending);
}

/* Programs and libraries lie one folder below the root, but for those in lib/rosehip. A library that was shipped beside
 * a program is in no tree, and the folder above it may be anyone's: nothing must be run from there. */
static void find_root(void)
{
    Dl_info info;
    struct link_map *map = NULL;
    dladdr1(root, &info, (void **)&map, RTLD_DL_LINKMAP);
    bool is_library = map && *map->l_name;
    if (!realpath(is_library ? map->l_name : "/proc/self/exe", root))
        *root = 0;
    drop_last_part(root);
    if (ends_with(root, "/lib/rosehip"))
        drop_last_part(root);
    if (!is_library || ends_with(root, "/lib") || ends_with(root, "/lib64"))
        drop_last_part(root);
}

const char *rh_tree_root(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, find_root);
    return root;
}

/* A library loaded by a relative path must be found before the program changes its folder. */
__attribute__((constructor)) static void find_root_early(void)
{
    rh_tree_root();
}
