/* Tells the user's code from a library's. A well-known library is told by its namespace, which holds wherever its files
 * lie, and in its own tests too. Any other is told by where it has been put. */
#include <stdlib.h>
#include <unistd.h>

#include "abi/check.h"
#include "check/options.h"
#include "check/source.h"
#include "util/pattern.h"
#include "util/short_name.h"

static const char vendors_folders[] =
    "third_party third-party thirdparty ThirdParty 3rdparty external externals extern "
    "vendor vendored tpl tpls _deps";
/* For the host's inlined functions under -gline-tables-only, which have no symbol. Their source may be missing, or
 * open its namespace with a macro. */
static const char libraries_files[] = "Kokkos_* KokkosExp_*";
static const char libraries_folders[] = "rocprim hipcub thrust cub RAJA camp desul";
static const char users_folders[] = "test tests testing example examples benchmark benchmarks";

static bool ends_with(const char *text, const char *ending)
{
    return strlen(text) >= strlen(ending) && !strcmp(text + strlen(text) - strlen(ending), ending);
}

char *rh_check_function_of(const struct rh_check_place *place)
{
    const char *bare = place->function && *place->function ? place->function : NULL;
    char *scope = rh_name_scope(place->symbol ? place->symbol : "");
    if (!scope || !*scope) {
        free(scope);
        return bare ? strdup(bare) : NULL;
    }
    const char *last = strrchr(scope, ':');
    if (!bare || !strcmp(last ? last + 1 : scope, bare))
        return scope;
    char *name = rh_format("%s::%s", scope, bare);
    free(scope);
    return name;
}

/* The folders above the source root count only for a pattern that speaks of folders, since they differ from one
 * checkout to the next. */
static bool file_matches(const struct rh_check_file *file, const char *pattern)
{
    return file && (rh_pattern_matches(pattern, file->name) || rh_pattern_matches(pattern, file->relative) ||
                    ((!file->relative || strchr(pattern, '/')) && rh_pattern_matches(pattern, file->path)));
}

/* Template arguments do not count, or a type's name would match every function that is handed it. */
bool rh_check_place_matches(const struct rh_check_place *place, const char *pattern)
{
    char *function = rh_check_function_of(place);
    bool matches = rh_pattern_matches(pattern, function) || rh_pattern_matches(pattern, place->function) ||
                   file_matches(rh_check_file_of(place), pattern) ||
                   (!place->file && rh_pattern_matches(pattern, place->address));
    free(function);
    return matches;
}

static bool matches_any(const struct rh_check_place *place, const struct rh_words *patterns)
{
    for (size_t i = 0; i < patterns->count; i++)
        if (rh_check_place_matches(place, patterns->items[i]))
            return true;
    return false;
}

static bool passes_folder(const char *path, const char *names)
{
    bool passes = false;
    for (const char *slash; !passes && (slash = strchr(path, '/')); path = slash + 1) {
        char *folder = strndup(path, slash - path);
        passes = folder && rh_word_matches(folder, names);
        free(folder);
    }
    return passes;
}

static bool has_beside(const char *path, const char *end, const char *name)
{
    char *other = rh_format("%.*s/%s", (int)(end - path), path, name);
    bool has = other && !access(other, F_OK);
    free(other);
    return has;
}

/* A project may have folders with the names of ours. */
static bool is_systems(const char *path)
{
    const char *cuda = strstr(path, "/cuda/include/"), *hip = strstr(path, "/include/hip/");
    if (access(path, F_OK) || (!cuda && !hip))
        return rh_check_is_system_file(path);
    return cuda ? has_beside(path, cuda, "cuda/include/cuda_runtime.h")
                : has_beside(path, hip, "include/hip/hip_runtime.h");
}

/* In the include folder of a prefix, such as /usr or one of Spack's. */
static bool is_installed(const char *path)
{
    for (const char *at = path; (at = strstr(at, "/include/")); at++)
        if ((has_beside(path, at, "lib") || has_beside(path, at, "lib64") || has_beside(path, at, "share")) &&
            !has_beside(path, at, "CMakeLists.txt") && !has_beside(path, at, "Makefile") &&
            !has_beside(path, at, "src") && !has_beside(path, at, ".git"))
            return true;
    return false;
}

static bool is_header(const char *name)
{
    return !ends_with(name, ".cpp") && !ends_with(name, ".cu") && !ends_with(name, ".hip") && !ends_with(name, ".cc") &&
           !ends_with(name, ".cxx");
}

static bool has_librarys_name(const char *path, const char *name)
{
    return rh_word_matches(name, libraries_files) ||
           (is_header(name) && passes_folder(path, libraries_folders) && !passes_folder(path, users_folders));
}

/* A program may specialise a library's templates, so in a source file the namespace counts only if the file has a
 * library's name too. */
static bool is_librarys(const struct rh_check_place *place, const struct rh_check_file *file)
{
    const char *path = file->relative ? file->relative : file->path;
    if (passes_folder(path, vendors_folders) || is_installed(file->path))
        return true;
    if (!place->symbol && has_librarys_name(path, file->name))
        return true;
    char *function = place->symbol ? rh_check_function_of(place) : rh_check_place_namespace(place);
    bool is = function && rh_name_is_librarys(function) &&
              (is_header(file->name) || !strncasecmp(file->name, function, strcspn(function, ":")) ||
               !strncmp(file->name, "gtest", strlen("gtest")));
    free(function);
    return is;
}

static enum rh_check_owner judge_without_line(const struct rh_check_place *place)
{
    char *function = rh_check_function_of(place);
    enum rh_check_owner owner = RH_OWNER_USER_WITHOUT_LINE;
    if (!place->address)
        owner = RH_OWNER_NOBODY;
    else if (function && rh_word_matches(function, "_start hipMalloc* cudaMalloc* hipLaunch* cudaLaunch*"))
        owner = RH_OWNER_SYSTEM;
    else if (!matches_any(place, &rh_check_options.own) &&
             (matches_any(place, &rh_check_options.libraries) || (function && rh_name_is_librarys(function))))
        owner = RH_OWNER_LIBRARY_WITHOUT_LINE;
    free(function);
    return owner;
}

/* The compiler makes a function for the host that launches a kernel, and gives it the kernel's line. */
static bool is_stub(const struct rh_check_place *place)
{
    return (place->symbol && strstr(place->symbol, "__device_stub__")) ||
           (place->function && strstr(place->function, "__device_stub__"));
}

static enum rh_check_owner judge(const struct rh_check_place *place)
{
    const struct rh_check_file *file = rh_check_file_of(place);
    if (is_stub(place))
        return RH_OWNER_SYSTEM;
    if (!file)
        return judge_without_line(place);
    if (is_systems(file->path))
        return RH_OWNER_SYSTEM;
    if (matches_any(place, &rh_check_options.own))
        return RH_OWNER_USER;
    return matches_any(place, &rh_check_options.libraries) || is_librarys(place, file) ? RH_OWNER_LIBRARY
                                                                                       : RH_OWNER_USER;
}

enum rh_check_owner rh_check_owner_of(struct rh_check_place *place)
{
    if (place && !place->owner)
        place->owner = judge(place);
    return place ? place->owner : RH_OWNER_NOBODY;
}

/* Among the system's own, the outermost says most. */
struct rh_check_place *rh_check_blame(struct rh_check_place *stack)
{
    struct rh_check_place *best = NULL;
    rh_check_place_resolve(stack);
    for (struct rh_check_place *place = stack; place; place = place->caller)
        if (rh_check_owner_of(place) > rh_check_owner_of(best) ||
            (place->owner == RH_OWNER_SYSTEM && rh_check_owner_of(best) == RH_OWNER_SYSTEM))
            best = place;
    return best;
}
