/* Writes what the tables of the libraries' functions yield: prototypes, entry points, and rows for docs/coverage.md.
 *
 * usage: generate TREE FOLDER TABLE... */
#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "libraries/generate/table.h"
#include "util/file.h"

enum { MOST_LIBRARIES = 32 };

/* Ends the symbols of CUDA's spelling. NVIDIA's libraries are loaded as providers, and their calls to each other must
 * not come here. */
#define CUDA_SUFFIX "_rosehip"

static struct library {
    char *name, *title;
    bool is_cuda;
    struct rh_buffer prototypes, entries, missing, short_names;
    unsigned count, built;
} libraries[MOST_LIBRARIES];

static struct library *library_of(const struct rh_bindings *function)
{
    const char *name = rh_table_value(function, "library");
    struct library *library = libraries;
    while (library < libraries + MOST_LIBRARIES - 1 && library->name && strcmp(library->name, name) != 0)
        library++;
    if (library->name)
        return library;
    library->name = strdup(name);
    library->title = strdup(rh_table_value(function, "title"));
    rh_buffer_printf(&library->prototypes, "/* The functions of %s. Generated. */\n", library->title);
    rh_buffer_printf(&library->entries, "/* The entry points of %s. Generated. */\n", library->title);
    if ((library->is_cuda = rh_table_is_cuda(function)))
        rh_buffer_printf(&library->entries, "#include <%s>\n", rh_table_value(function, "cuda_header"));
    else
        rh_buffer_printf(&library->entries, "#include <%s/%s.h>\n", name, name);
    rh_buffer_printf(&library->entries, "\n#include \"%s\"\n", rh_table_value(function, "includes"));
    rh_buffer_printf(&library->missing, " ");
    return library;
}

static void append_name(struct rh_buffer *text, const char *field)
{
    static const char implied[] = ".address";
    rh_buffer_printf(text, "__");
    for (; *field && strcmp(field, implied) != 0; field++)
        if (*field != ']')
            rh_buffer_append(text, *field == '.' || *field == '[' ? "_" : field, 1);
}

/* A parameter is "TYPE", "TYPE @field", "TYPE @field:converter", or "TYPE @!field" for the converter RH_NEEDED. Its
 * name is reserved, so no program's macro is. */
static void read_parameters(char *list, struct rh_buffer *declared, struct rh_buffer *defined, struct rh_buffer *fields)
{
    unsigned index = 0;
    for (char *parameter; (parameter = rh_table_split(&list, ','));) {
        if (!*parameter || *parameter == '@')
            continue;
        const char *type = rh_table_split(&parameter, '@'), *field = rh_table_split(&parameter, ':');
        if (field && *field == '!') {
            field++;
            parameter = "RH_NEEDED";
        }
        const char *comma = index++ ? ", " : "", *space = type[strlen(type) - 1] == '*' ? "" : " ";
        rh_buffer_printf(declared, "%s%s%s", comma, type, field ? space : "");
        rh_buffer_printf(defined, "%s%s", comma, type);
        if (strcmp(type, "void") != 0 && strcmp(type, "...") != 0)
            rh_buffer_printf(defined, "%sp%u", space, index);
        if (field) {
            append_name(declared, field);
            rh_buffer_printf(fields, ", .%s = %s(%s(%sp%u))", field, parameter, rh_table_converter(type),
                             strchr(type, '*') ? "(void *)" : "", index);
        }
    }
}

/* The bindings whose names start with a dot. Those of a parameter come later, and so hold. */
static void list_fields(const struct rh_bindings *function, struct rh_buffer *fields)
{
    for (const struct rh_binding *at = function->items, *end = at + function->count; at < end; at++) {
        bool holds = at->name[0] == '.';
        for (const struct rh_binding *later = at + 1; holds && later < end; later++)
            holds = strcmp(later->name, at->name) != 0;
        const char *value = holds ? rh_table_value(function, at->name) : "";
        if (*value)
            rh_buffer_printf(fields, ", %s = %s", at->name, value);
    }
}

static void note_missing(struct library *library, const char *name)
{
    char *word = rh_format(" `%s`,", name);
    if (word && !strstr(library->missing.bytes, word))
        rh_buffer_printf(&library->missing, "%s", word);
    free(word);
}

/* cublasSgemm stands for cublasSgemm_v2. */
static void note_short_name(struct library *library, const char *symbol)
{
    static const char mark[] = "_v2";
    const char *at = strstr(symbol, mark);
    if (at)
        rh_buffer_printf(&library->short_names, "#define %.*s%s %s\n", (int)(at - symbol), symbol, at + strlen(mark),
                         symbol);
}

/* A function that has an `answer` returns that field of the call, or nothing, instead of its status. */
static void write_body(struct library *library, const struct rh_bindings *function, const char *fields)
{
    bool gives_status = !rh_table_has(function, "answer");
    const char *answer = gives_status ? "" : rh_table_value(function, "answer");
    struct rh_buffer *text = &library->entries;
    if (*answer)
        rh_buffer_printf(text, "    %s answer = {0};\n", rh_table_value(function, "result"));
    rh_buffer_printf(text, "    struct %s call = {%s};\n", rh_table_value(function, "call"), fields);
    if (*answer)
        rh_buffer_printf(text, "    call.%s = (void *)&answer;\n", answer);
    rh_buffer_printf(text, "    %srh_%s_status(%s(&call));\n%s}\n", gives_status ? "return " : "", library->name,
                     rh_table_value(function, "handler"), *answer ? "    return answer;\n" : "");
}

static void add_function(const struct rh_bindings *function)
{
    struct library *library = library_of(function);
    const char *symbol = rh_table_value(function, "symbol"), *result = rh_table_value(function, "result");
    const char *handler = rh_table_value(function, "handler");
    bool is_missing = !strcmp(handler, "none");
    struct rh_buffer declared = {0}, defined = {0}, fields = {0};
    rh_buffer_printf(&fields, ".name = \"%s\"", symbol);
    if (!is_missing && strcmp(handler, "own") != 0)
        list_fields(function, &fields);
    read_parameters(rh_table_value(function, "parameters"), &declared, &defined, &fields);

    rh_buffer_printf(&library->prototypes, "%s %s(%s)", result, symbol, declared.bytes);
    if (library->is_cuda) {
        rh_buffer_printf(&library->prototypes, " __asm__(\"%s" CUDA_SUFFIX "\")", symbol);
        note_short_name(library, symbol);
    }
    rh_buffer_printf(&library->prototypes, ";\n");
    library->count++;
    library->built += !is_missing;
    if (is_missing) {
        note_missing(library, rh_table_value(function, "name"));
        rh_buffer_printf(&library->entries,
                         "\nRH_EXPORT %s %s(%s)\n{\n    return rh_%s_status(rh_not_built(\"%s\"));\n}\n", result,
                         symbol, defined.bytes, library->name, symbol);
    } else if (strcmp(handler, "own") != 0) {
        rh_buffer_printf(&library->entries, "\nRH_EXPORT %s %s(%s)\n{\n", result, symbol, defined.bytes);
        write_body(library, function, fields.bytes);
    }
    rh_buffer_finish(&declared);
    rh_buffer_finish(&defined);
    rh_buffer_finish(&fields);
}

/* Leaves a file alone if it has not changed, so that nothing is rebuilt. Frees the path. */
static void save(char *path, const struct rh_buffer *text)
{
    struct rh_buffer before = {0};
    if (!path || text->failed)
        rh_table_fail("out of memory");
    bool is_same = rh_file_read(path, text->size, &before) && before.size && !strcmp(before.bytes, text->bytes);
    char *slash = strrchr(path, '/');
    *slash = 0;
    bool has_folder = rh_file_make_folders(path, 0777);
    *slash = '/';
    if (!is_same && !(has_folder && rh_file_replace(path, text->bytes, text->size, 0666)))
        rh_table_fail("cannot write %s: %s", path, strerror(errno));
    rh_buffer_finish(&before);
    free(path);
}

int main(int argc, char **argv)
{
    struct rh_buffer rows = {0};
    for (int i = 3; i < argc; i++)
        rh_table_read(argv[i], add_function);
    for (struct library *library = libraries; library->name; library++) {
        save(rh_format(library->is_cuda ? "%s/cuda/include/detail/%s/functions.h" : "%s/include/%s/detail/functions.h",
                       argv[1], library->name),
             &library->prototypes);
        if (library->short_names.size)
            save(rh_format("%s/cuda/include/detail/%s/short_names.h", argv[1], library->name), &library->short_names);
        save(rh_format("%s/%s.c", argv[2], library->name), &library->entries);
        library->missing.bytes[library->missing.size - 1] = 0;
        rh_buffer_printf(&rows, "| %s | %u of %u |%s |\n", library->title, library->built, library->count,
                         library->missing.bytes + (library->built < library->count));
    }
    if (rows.size)
        save(rh_format("%s/coverage.md", argv[2]), &rows);
    rh_buffer_finish(&rows);
    return EXIT_SUCCESS;
}
