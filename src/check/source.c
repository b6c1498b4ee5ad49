#include "check/source.h"

#include <ctype.h>
#include <search.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "check/options.h"
#include "util/file.h"

enum { LARGEST_FILE = 64 << 20 };

struct file {
    char *recorded; /* by the compiler */
    struct rh_check_file public;
    struct rh_buffer text;
    bool was_read;
};

static void *files;

static int compare_files(const void *a, const void *b)
{
    return strcmp(((const struct file *)a)->recorded, ((const struct file *)b)->recorded);
}

/* The length of the folder above `path` that has a .git, or 0. */
static size_t checkout_above(const char *path, bool outermost)
{
    size_t found = 0;
    for (size_t length = strlen(path); length && (outermost || !found); length--) {
        char *git = path[length] == '/' || !path[length] ? rh_format("%.*s/.git", (int)length, path) : NULL;
        found = git && !access(git, F_OK) ? length : found;
        free(git);
    }
    return found;
}

char *rh_check_default_root(void)
{
    char *folder = getcwd(NULL, 0);
    size_t length = folder ? checkout_above(folder, false) : 0;
    if (length)
        folder[length] = '\0';
    return folder;
}

static char *real_file(const char *path)
{
    struct stat status;
    return path && !stat(path, &status) && S_ISREG(status.st_mode) ? realpath(path, NULL) : NULL;
}

/* A program that was built elsewhere has its sources under the root, at some ending of their paths. */
static char *find(const char *recorded, const char *file)
{
    char *path = real_file(recorded);
    if (!path)
        path = real_file(file);
    for (const char *ending = recorded; !path && rh_check_options.root && ending; ending = strchr(ending + 1, '/')) {
        char *guess = rh_format("%s/%s", rh_check_options.root, ending);
        path = real_file(guess);
        free(guess);
    }
    return path ? path : strdup(recorded);
}

/* A build outside the tree runs in no checkout, so the file's own stands in. */
static const char *below_root(const char *path)
{
    const char *root = rh_check_options.root;
    size_t length = root && root[1] ? strlen(root) : 0;
    if (*path != '/')
        return path;
    if (!length || strncmp(path, root, length) != 0 || path[length] != '/')
        length = rh_check_options.names_root || (root && checkout_above(root, false)) ? 0 : checkout_above(path, true);
    return length ? path + length + 1 : NULL;
}

static struct file *file_of(const struct rh_check_place *place)
{
    if (!place || !place->file)
        return NULL;
    bool is_whole = *place->file == '/' || !place->folder || !*place->folder;
    struct file wanted = {.recorded = is_whole ? strdup(place->file) : rh_format("%s/%s", place->folder, place->file)};
    struct file **known = wanted.recorded ? tfind(&wanted, &files, compare_files) : NULL;
    char *path = wanted.recorded && !known ? find(wanted.recorded, place->file) : NULL;
    struct file *file = path ? malloc(sizeof *file) : NULL;
    if (!file) {
        free(path);
        free(wanted.recorded);
        return known ? *known : NULL;
    }
    *file = wanted;
    file->public = (struct rh_check_file){path, below_root(path), basename(path)};
    tsearch(file, &files, compare_files);
    return file;
}

const struct rh_check_file *rh_check_file_of(const struct rh_check_place *place)
{
    struct file *file = file_of(place);
    return file ? &file->public : NULL;
}

/* Gives the start of the place's line, and that of the definition around it, which is taken to follow the last brace
 * in the first column. */
static const char *line_of(const struct rh_check_place *place, const char **definition)
{
    struct file *file = file_of(place);
    char *real = file && !file->was_read ? real_file(file->public.path) : NULL;
    if (real && !rh_file_read(real, LARGEST_FILE, &file->text))
        rh_buffer_finish(&file->text);
    free(real);
    if (!file)
        return NULL;
    file->was_read = true;
    const char *line = *definition = file->text.bytes;
    for (unsigned number = 1; line && number < place->line; number++) {
        bool closes = *line == '}';
        line = strchr(line, '\n');
        line = line && line[1] ? line + 1 : NULL;
        *definition = closes ? line : *definition;
    }
    return line;
}

char *rh_check_place_source(const struct rh_check_place *place)
{
    const char *definition, *line = line_of(place, &definition);
    line = line ? line + strspn(line, " \t") : NULL;
    return line ? strndup(line, strcspn(line, "\r\n")) : NULL;
}

char *rh_check_place_namespace(const struct rh_check_place *place)
{
    static const char keyword[] = "namespace ";
    const char *definition, *line = line_of(place, &definition), *name = NULL;
    int depth = 0;
    for (const char *at = line ? file_of(place)->text.bytes : NULL; at && at < line; at++) {
        if (!strncmp(at, "//", 2) || !strncmp(at, "/*", 2)) {
            if (!(at = strstr(at + 1, at[1] == '/' ? "\n" : "*/")))
                break;
        } else if (*at == '{' || *at == '}') {
            depth += *at == '{' ? 1 : -1;
        } else if (!depth && !strncmp(at, keyword, strlen(keyword))) {
            name = at + strlen(keyword);
        }
        name = !depth && (*at == '}' || *at == ';') ? NULL : name;
    }
    return name ? rh_format("%.*s::", (int)strcspn(name, " \t\r\n{:"), name) : NULL;
}

/* Skips blanks, and stops at a comment as at the line's end. */
static char next_code(const char **at)
{
    while (**at != '\n' && isspace((unsigned char)**at))
        ++*at;
    return **at == '\n' || !**at || !strncmp(*at, "//", 2) ? '\0' : *(*at)++;
}

static bool is_same_code(const char *a, const char *b)
{
    for (char c; (c = next_code(&a)) == next_code(&b);)
        if (!c)
            return true;
    return false;
}

void rh_check_place_essence(const struct rh_check_place *place, struct rh_buffer *text)
{
    const char *earlier, *line = line_of(place, &earlier);
    unsigned number = line ? 0 : place->line;
    for (; line && earlier < line; earlier = strchrnul(earlier, '\n') + 1)
        number += is_same_code(earlier, line);
    for (char c; line && (c = next_code(&line));)
        rh_buffer_append(text, &c, 1);
    rh_buffer_printf(text, "\n%u\n", number);
}
