/* nvcc's options have a long and a short name, take their value after a space or `=`, and take lists with commas. */
#include "tools/hipcc/nvcc.h"

#include <errno.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#include "format/cuda.h"
#include "util/file.h"

enum { MAX_FILE_DEPTH = 32, MAX_FILE_BYTES = 64 << 20 };

/* Code for later architectures is often written with small floats, clusters, wgmma or bulk copies, which are refused.
 */
enum { USUAL_CEILING = 86 };

struct reader {
    struct options *options;
    struct rh_words *words;
    bool named[UINT8_MAX + 1]; /* by architecture */
    unsigned ceiling;
    unsigned file_depth; /* of --options-file */
};

static bool read_all(struct reader *reader, const struct rh_words *given);

/* Those of the host's compiler that would change the kernels' code, which under nvcc they do not reach. */
#define HOST_ONLY                                                                                                      \
    "-O* -ffast-math -fno-fast-math -ffp-* -fno-math-errno -fno-signed-zeros -fno-trapping-math "                      \
    "-funsafe-math-optimizations -ffinite-math-only -fassociative-math -freciprocal-math -funroll* -m*"

/* Warnings were chosen for another compiler, so none is an error. */
static void add_host_flag(struct reader *reader, const char *flag)
{
    if (rh_word_matches(flag, "-Werror* -pedantic-errors -fno-gnu-unique -fopt-info* -fno-var-tracking* -ftree-* "
                              "-fno-tree-* -fno-lifetime-dse -fno-aggressive-loop-optimizations -fcx-* -fconcepts"))
        return;
    if (rh_word_matches(flag, HOST_ONLY))
        rh_words_add(reader->words, "-Xarch_host");
    rh_words_add(reader->words, flag);
}

/* Commas separate, unless they are in quotes or after a backslash. Options for other tools are split at spaces too. */
static void split_list(const char *text, bool at_spaces, struct rh_words *items)
{
    struct rh_buffer item = {0};
    for (bool quoted = false;; text++) {
        if (*text == '\\' && text[1] == ',') {
            rh_buffer_append(&item, ++text, 1);
        } else if (!*text || (*text == ',' && !quoted) || (*text == ' ' && at_spaces)) {
            if (item.size)
                rh_words_printf(items, "%.*s", (int)item.size, item.bytes);
            item.size = 0;
        } else if (*text != '"' || !at_spaces) {
            rh_buffer_append(&item, text, 1);
        }
        quoted ^= *text == '"';
        if (!*text)
            break;
    }
    items->failed |= item.failed;
    rh_buffer_finish(&item);
}

static bool take_host_flag(struct reader *reader, const char *value)
{
    add_host_flag(reader, value);
    return true;
}

/* `native` and `all` ask for nothing, since one compilation serves every device. */
static bool take_architecture(struct reader *reader, const char *value)
{
    unsigned architecture = rh_cuda_architecture_named(value);
    if (!architecture || architecture >= RH_COUNT(reader->named))
        return rh_word_matches(value, "native all all-major") || fail("unsupported GPU architecture '%s'", value);
    reader->named[architecture] = true;
    return true;
}

static bool take_ceiling(struct reader *reader, const char *value)
{
    return (reader->ceiling = rh_cuda_architecture_named(value)) || fail("unsupported GPU architecture '%s'", value);
}

/* As a GPU of the ceiling's architecture would choose. If it could run none, the nearest. */
static unsigned choose_architecture(const struct reader *reader)
{
    unsigned chosen = 0;
    for (unsigned architecture = 0; architecture < RH_COUNT(reader->named); architecture++)
        if (reader->named[architecture] && (!chosen || architecture <= reader->ceiling))
            chosen = architecture;
    return chosen ? chosen : RH_MIN(reader->ceiling, (unsigned)RH_CUDA_USUAL_ARCHITECTURE);
}

static bool take_generation(struct reader *reader, const char *value)
{
    value += *value == '"';
    return strncmp(value, "arch=", strlen("arch=")) != 0 || take_architecture(reader, value + strlen("arch="));
}

static bool take_level(struct reader *reader, const char *value)
{
    rh_words_add(reader->words, "-Xarch_host");
    rh_words_printf(reader->words, "-O%s", value);
    return true;
}

static bool take_file(struct reader *reader, const char *path)
{
    struct rh_buffer text = {0};
    struct rh_words given = {0};
    bool taken = reader->file_depth++ < MAX_FILE_DEPTH || fail("files of options are nested too deep, at '%s'", path);
    if (taken && !rh_file_read(path, MAX_FILE_BYTES, &text))
        taken = fail("cannot read the file of options '%s': %s", path, strerror(errno));
    if (taken) {
        rh_words_split(&given, text.bytes);
        taken = read_all(reader, &given);
    }
    reader->file_depth--;
    rh_words_finish(&given);
    rh_buffer_finish(&text);
    return taken;
}

static bool take_folder(struct reader *reader, const char *value)
{
    reader->options->cuda.folder = rh_words_add(&reader->options->cuda.texts, value);
    return true;
}

static bool take_run_argument(struct reader *reader, const char *value)
{
    rh_words_add(&reader->options->cuda.run_arguments, value);
    return true;
}

#define CODE_OBJECTS "-ptx --ptx -cubin --cubin -fatbin --fatbin"

enum form {
    ALONE,
    VALUE,
    LIST,
    FLAGS,  /* a list for another tool */
    SWITCH, /* its value is true or false */
    CHOICE, /* its value is one of a few words */
};

/* `gives` are hipcc's words, in which %s stands for the value. For a switch or a choice they follow "value:", and the
 * cases are separated by semicolons. A short name of two characters may have its value joined on. */
static const struct option {
    const char *names;
    enum form form;
    const char *gives;
    bool (*take)(struct reader *reader, const char *value);
} table[] = {
    {"-c --compile", ALONE, "-c", NULL},
    {"-dc --device-c", ALONE, "-c -fgpu-rdc", NULL},
    {"-dw --device-w", ALONE, "-c -fno-gpu-rdc", NULL},
    {"-dlink --device-link", ALONE, "--device-link", NULL},
    {"-lib --lib", ALONE, "--emit-static-lib", NULL},
    {CODE_OBJECTS, ALONE, "--genco -D__ROSEHIP_MODULE=1", NULL},
    {"-E --preprocess", ALONE, "-E", NULL},
    {"-M --generate-dependencies", ALONE, "-M", NULL},
    {"-MM --generate-nonsystem-dependencies", ALONE, "-MM", NULL},
    {"-MD --generate-dependencies-with-compile", ALONE, "-MD", NULL},
    {"-MMD --generate-nonsystem-dependencies-with-compile", ALONE, "-MMD", NULL},
    {"-MP --generate-dependency-targets", ALONE, "-MP", NULL},
    {"-MF --dependency-output", VALUE, "-MF %s", NULL},
    {"-MT --dependency-target-name", VALUE, "-MT %s", NULL},
    {"-shared --shared", ALONE, "-shared", NULL},
    {"-r --relocatable-link", ALONE, "-r", NULL},
    {"-rdc --relocatable-device-code", SWITCH, "true:-fgpu-rdc;false:-fno-gpu-rdc", NULL},
    {"-x --x", CHOICE, "cu:-x hip;c:-x c;c++:-x c++", NULL},
    {"-std --std", VALUE, "-std=%s", NULL},
    {"-odir --output-directory", VALUE, "", take_folder},
    {"-optf --options-file", LIST, "", take_file},
    {"-run-args --run-args", LIST, "", take_run_argument},
    {"-include --pre-include", LIST, "-include %s", NULL},
    {"-isystem --system-include", LIST, "-isystem %s", NULL},

    {"-arch --gpu-architecture", VALUE, "", take_architecture},
    {"-gencode --generate-code", LIST, "", take_generation},
    {"--highest-arch", VALUE, "", take_ceiling},
    {"-Xcompiler --compiler-options", FLAGS, "", take_host_flag},
    {"-Xlinker --linker-options", FLAGS, "-Xlinker %s", NULL},
    {"-g --debug", ALONE, "-g", NULL},
    {"-G --device-debug", ALONE, "-Xarch_device -g -Xarch_device -O0", NULL},
    {"-lineinfo --generate-line-info", ALONE, "--device-lines", NULL},
    {"-pg --profile", ALONE, "-pg", NULL},
    {"-w --disable-warnings", ALONE, "-w", NULL},
    {"-use_fast_math --use_fast_math -use-fast-math --use-fast-math", ALONE, "-Xarch_device -fapprox-func", NULL},
    {"-ftz --ftz", SWITCH, "true:-fgpu-flush-denormals-to-zero;false:-fno-gpu-flush-denormals-to-zero", NULL},
    {"-fmad --fmad", SWITCH, "true:;false:-Xarch_device -ffp-contract=off", NULL},
    {"-default-stream --default-stream", CHOICE,
     "legacy:;null:;per-thread:-fgpu-default-stream=per-thread -DCUDA_API_PER_THREAD_DEFAULT_STREAM=1", NULL},
    {"-cudart --cudart", CHOICE, "none:-no-hip-rt;shared:;static:;hybrid:", NULL},
    {"-h --help", ALONE, "--help", NULL},
    {"-V --version", ALONE, "--version", NULL},
    {"-dryrun --dryrun", ALONE, "-###", NULL},

    /* These concern only NVIDIA's own tools, or allow what is always allowed here. */
    {"-code --gpu-code -Xptxas --ptxas-options -Xnvlink --nvlink-options -Xcudafe -Xfatbin --fatbin-options -Xcicc "
     "-Xarchive --archive-options -maxrregcount --maxrregcount -ccbin --compiler-bindir -arbin --archiver-binary "
     "-cudadevrt --cudadevrt -ldir --libdevice-directory -target-dir --target-directory -keep-dir --keep-dir "
     "-threads --threads -split-compile --split-compile -Werror --Werror -diag-suppress --diag-suppress -diag-warn "
     "--diag-warn -diag-error --diag-error -prec-div --prec-div -prec-sqrt --prec-sqrt -machine --machine -dopt --dopt "
     "-compress-mode --compress-mode -static-global-template-stub --static-global-template-stub "
     "-device-entity-has-hidden-visibility --device-entity-has-hidden-visibility -time --time -Ofc --Ofast-compile",
     VALUE, "", NULL},
    {"-extended-lambda --extended-lambda -expt-extended-lambda --expt-extended-lambda -expt-relaxed-constexpr "
     "--expt-relaxed-constexpr -m64 --m64 -link --link -dlto --dlink-time-opt -lto --lto -nodlink --no-device-link "
     "-keep --keep -save-temps --save-temps -res-usage --resource-usage -src-in-ptx --source-in-ptx -restrict "
     "--restrict -Wno-deprecated-gpu-targets --Wno-deprecated-gpu-targets -Wdefault-stream-launch "
     "-Wext-lambda-captures-this "
     "-Wmissing-launch-bounds -forward-unknown-to-host-compiler --forward-unknown-to-host-compiler "
     "-forward-unknown-to-host-linker --forward-unknown-to-host-linker -forward-unknown-opts --forward-unknown-opts "
     "-allow-unsupported-compiler --allow-unsupported-compiler -extra-device-vectorization "
     "--extra-device-vectorization -no-compress --no-compress -err-no --display-error-number -no-err-no "
     "--no-display-error-number -use-local-env --use-local-env -nohdinitlist -nohdmoveforward -noeh --no-exceptions "
     "-ewp --extensible-whole-program -objtemp --objdir-as-tempdir -noprof --dont-use-profile",
     ALONE, "", NULL},

    /* Last, so that no longer name is taken for one of them and a value. */
    {"-o --output-file", VALUE, "-o %s", NULL},
    {"-I --include-path", LIST, "-I%s", NULL},
    {"-D --define-macro", LIST, "-D%s", NULL},
    {"-U --undefine-macro", LIST, "-U%s", NULL},
    {"-L --library-path", LIST, "-L%s", NULL},
    {"-l --library", LIST, "-l%s", NULL},
    {"-O --optimize", VALUE, "", take_level},
    {"-t", VALUE, "", NULL},
};

/* Sets *value if it is part of the word. */
static const struct option *find_option(const char *word, const char **value)
{
    char name[64];
    size_t length = strcspn(word, "=");
    *stpncpy(name, word, RH_MIN(length, sizeof name - 1)) = 0;
    for (const struct option *option = table; option < table + RH_COUNT(table); option++)
        if (rh_word_matches(name, option->names) && (option->form != ALONE || !word[length])) {
            *value = word[length] ? word + length + 1 : NULL;
            return option;
        }
    name[2] = 0;
    *value = word + 2;
    for (const struct option *option = table; option < table + RH_COUNT(table); option++)
        if (option->form != ALONE && rh_word_matches(name, option->names))
            return option;
    return NULL;
}

static void give(struct reader *reader, const char *words, const char *value)
{
    for (size_t length; (length = strcspn(words, " ;")); words += length + (words[length] == ' ')) {
        bool has_value = length >= 2 && !strncmp(words + length - 2, "%s", 2);
        rh_words_printf(reader->words, "%.*s%s", (int)length - 2 * has_value, words, has_value ? value : "");
    }
}

static bool take_value(struct reader *reader, const struct option *option, const char *word, const char *value)
{
    const char *gives = option->gives;
    if (option->form == SWITCH || option->form == CHOICE) {
        size_t length = strlen(value);
        while (gives && (strncmp(gives, value, length) != 0 || gives[length] != ':'))
            gives = strchr(gives, ';') ? strchr(gives, ';') + 1 : NULL;
        if (!gives)
            return fail("'%s' is no value of the option %.*s", value, (int)strcspn(word, "="), word);
        gives += length + 1;
    }
    give(reader, gives, value);
    return !option->take || option->take(reader, value);
}

static bool take_option(struct reader *reader, const struct option *option, const char *word, const char *value)
{
    if (option->form != LIST && option->form != FLAGS)
        return take_value(reader, option, word, value);
    struct rh_words items = {0};
    split_list(value, option->form == FLAGS, &items);
    bool taken = !items.failed || fail("out of memory");
    for (size_t i = 0; taken && i < items.count; i++)
        taken = take_value(reader, option, word, items.items[i]);
    rh_words_finish(&items);
    return taken;
}

static bool take_own_flag(struct cuda_options *cuda, const char *word)
{
    if (rh_word_matches(word, CODE_OBJECTS))
        cuda->code_ending = rh_words_printf(&cuda->texts, ".%s", strrchr(word, '-') + 1);
    if (rh_word_matches(word, "-v --verbose"))
        cuda->verbose = true;
    else if (rh_word_matches(word, "-run --run"))
        cuda->runs = true;
    else if (rh_word_matches(word, "-arch-ls --list-gpu-arch -code-ls --list-gpu-code"))
        cuda->listed = strstr(word, "arch") ? "compute_" : "sm_";
    else
        return false;
    return true;
}

/* What nvcc does not know goes on as it is, so hipcc's own options work too. */
static bool read_all(struct reader *reader, const struct rh_words *given)
{
    bool is_sound = !given->failed || fail("out of memory");
    for (size_t i = 0; is_sound && i < given->count; i++) {
        const char *word = given->items[i], *value = NULL;
        if (take_own_flag(&reader->options->cuda, word))
            continue;
        const struct option *option = *word == '-' && word[1] ? find_option(word, &value) : NULL;
        bool needs_next = option ? option->form != ALONE && !value : rh_clang_takes_value(word);
        if (needs_next && ++i == given->count)
            return fail("the argument to '%s' is missing", word);
        if (option)
            is_sound = take_option(reader, option, word, needs_next ? given->items[i] : value ? value : "");
        else if (needs_next)
            RH_WORDS_ADD(reader->words, word, given->items[i]);
        else if (*word == '@')
            is_sound = take_file(reader, word + 1);
        else
            add_host_flag(reader, word);
    }
    return is_sound;
}

bool nvcc_read(struct options *options, int argc, char **argv)
{
    struct reader reader = {.options = options, .words = &options->words, .ceiling = USUAL_CEILING};
    struct rh_words given = {0};
    const char *before = getenv("NVCC_PREPEND_FLAGS"), *after = getenv("NVCC_APPEND_FLAGS");
    rh_words_split(&given, before ? before : "");
    rh_words_add_all(&given, (const char *const *)argv + 1, (size_t)argc - 1);
    rh_words_split(&given, after ? after : "");
    bool is_sound = read_all(&reader, &given);
    rh_words_finish(&given);
    options->cuda.architecture = choose_architecture(&reader);
    return is_sound;
}
