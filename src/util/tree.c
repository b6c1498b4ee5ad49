#include "util/tree.h"

#include <dlfcn.h>
#include <fcntl.h>
#include <limits.h>
#include <link.h>
#include <pthread.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { BUILD_ID_SIZE = 8 }; /* the shortest that any linker makes */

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

/* A linker puts the note that holds it just after the headers. */
static bool read_build_id(const char *path, char id[static BUILD_ID_SIZE])
{
    static const char note[] = "\3\0\0\0GNU";
    char start[4096];
    int descriptor = open(path, O_RDONLY | O_CLOEXEC);
    if (descriptor < 0)
        return false;
    bool was_read = read(descriptor, start, sizeof start) == sizeof start;
    close(descriptor);
    const char *found = was_read ? memmem(start, sizeof start - BUILD_ID_SIZE, note, sizeof note) : NULL;
    if (found)
        memcpy(id, found + sizeof note, BUILD_ID_SIZE);
    return found;
}

/* Takes the first tree on PATH that has this very library, since no other's compiler is sure to suit it. */
static void find_installed_twin(const char *library)
{
    char own[BUILD_ID_SIZE], other[BUILD_ID_SIZE], path[2 * PATH_MAX], tree[PATH_MAX];
    const char *folders = read_build_id(library, own) ? secure_getenv("PATH") : NULL;
    for (const char *end; folders && *folders; folders = end + (*end != 0)) {
        end = strchrnul(folders, ':');
        snprintf(path, sizeof path, "%.*s/rosehip", (int)(end - folders), folders);
        if (*path != '/' || !realpath(path, tree))
            continue;
        drop_last_part(tree);
        drop_last_part(tree);
        snprintf(path, sizeof path, "%s/lib/librosehip.so.1", tree);
        if (read_build_id(path, other) && !memcmp(own, other, sizeof own)) {
            memcpy(root, tree, sizeof root);
            return;
        }
    }
}

static bool has_tools(void)
{
    char path[2 * PATH_MAX];
    snprintf(path, sizeof path, "%s/lib/rosehip", root);
    return !access(path, F_OK);
}

/* Programs and libraries lie one folder below the root, but for those in lib/rosehip. A library that was shipped beside
 * a program is in no tree, and the folder above it may be anyone's: nothing must be run from there. */
static void find_root(void)
{
    Dl_info info;
    struct link_map *map = NULL;
    char file[PATH_MAX];
    dladdr1(root, &info, (void **)&map, RTLD_DL_LINKMAP);
    bool is_library = map && *map->l_name;
    if (!realpath(is_library ? map->l_name : "/proc/self/exe", file))
        return;
    memcpy(root, file, sizeof root);
    drop_last_part(root);
    if (ends_with(root, "/lib/rosehip"))
        drop_last_part(root);
    if (!is_library || ends_with(root, "/lib") || ends_with(root, "/lib64"))
        drop_last_part(root);
    if (is_library && !has_tools())
        find_installed_twin(file);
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
