/* hipcc's command line, from two response files that may name each other. A zero byte divides the input. */
#include "target.h"
#include "tools/hipcc/options.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    char *text = copy_of(data, size);
    for (size_t i = 0; i < size; i++) /* so that no file outside this folder is named */
        text[i] = text[i] == '/' ? '_' : text[i];
    size_t first = strnlen(text, size), second = RH_MIN(first + 1, size);
    write_file("outer", text, first);
    write_file("inner", text + second, size - second);
    free(text);

    struct options options;
    if (options_init(&options, 2, (char *[]){"hipcc", "@outer", NULL})) {
        struct rh_words command = {0};
        options_add_flags(&options, STEP_ALL, NULL, &command);
        HOLDS(!command.failed && options.source_count <= options.input_count && options.input_count <= options.count);
        rh_words_finish(&command);
    }
    options_finish(&options);
    return 0;
}
