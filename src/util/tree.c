#include "util/tree.h"

#include <dlfcn.h>
#include <limits.h>
#include <link.h>
#include <pthread.h>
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

/* Programs and libraries lie one folder below the root, but for those in lib/rosehip. */
static void find_root(void)
{
    Dl_info info;
    struct link_map *map = NULL;
    dladdr1(root, &info, (void **)&map, RTLD_DL_LINKMAP);
    if (!realpath(map && *map->l_name ? map->l_name : "/proc/self/exe", root))
        *root = 0;
    drop_last_part(root);
    size_t length = strlen(root), private_length = strlen("/lib/rosehip");
    if (length >= private_length && !strcmp(root + length - private_length, "/lib/rosehip"))
        drop_last_part(root);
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
