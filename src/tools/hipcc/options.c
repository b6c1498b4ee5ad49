#include "tools/hipcc/options.h"

#include <ctype.h>
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "toolchain/clang.h"
#include "tools/hipcc/nvcc.h"
#include "util/file.h"

enum { MAX_RESPONSE_DEPTH = 32, MAX_RESPONSE_BYTES = 64 << 20 };

/* Instrumentation, hardening and side files, which have no meaning for unoptimised device bitcode. */
#define HOST_FLAGS                                                                                                     \
    "-fsanitize* -fno-sanitize* -fprofile* -fcs-profile* -fcoverage* -ftest-coverage --coverage -coverage -pg "        \
    "-finstrument-function* -fxray* -flto* -fno-lto -fwhole-program-vtables -fstack-protector* -fstack-clash* "        \
    "-fcf-protection* -gsplit-dwarf* -gz* -ftime-trace* -fstack-usage -fsave-optimization-record* -MJ* "               \
    "--serialize-diagnostics -fopenmp* -march=* -mtune=* -mcpu=* -mcmodel=* -save-temps* --save-temps* "               \
    "-fvisibility* -frecord-* -grecord-*"
/* The host's output is then not ELF, has guard bytes around its arrays, or names other files after itself. */
#define IN_TURN_FLAGS                                                                                                  \
    "-flto -flto=* -emit-llvm -fsanitize=* -fprofile-arcs -ftest-coverage --coverage -coverage -gsplit-dwarf* "        \
    "-ftime-trace* -fstack-usage -fsave-optimization-record* -MJ* -save-temps* --save-temps*"
#define LINK_FLAGS                                                                                                     \
    "-l* -L* -Wl,* -Xlinker -T -e -u -z -rpath -shared -static -static-* -rdynamic -pie -no-pie -r -s -fuse-ld=* "     \
    "--emit-static-lib"

#define HEADERS ".h .hh .hpp .hxx .cuh"

struct reader {
    struct options *options;
    const char *language; /* from the last -x */
};

static bool add_expanded(struct rh_words *words, const char *word, unsigned depth, size_t *budget);

static bool add_split(struct rh_words *words, const char *text, unsigned depth, size_t *budget)
{
    struct rh_words parts = {0};
    rh_words_split(&parts, text);
    bool added = !parts.failed || fail("out of memory");
    for (size_t i = 0; added && i < parts.count; i++)
        added = add_expanded(words, parts.items[i], depth, budget);
    rh_words_finish(&parts);
    return added;
}

/* As with other compilers, @word stays as it is if there is no such file. */
static bool add_expanded(struct rh_words *words, const char *word, unsigned depth, size_t *budget)
{
    struct rh_buffer file = {0};
    bool added = true;
    if (*word == '@' && depth == MAX_RESPONSE_DEPTH) {
        added = fail("response files are nested more than %d deep, at '%s'", MAX_RESPONSE_DEPTH, word + 1);
    } else if (*word == '@' && rh_file_read(word + 1, *budget, &file)) {
        *budget -= file.size;
        added = add_split(words, file.bytes, depth + 1, budget);
    } else if (*word == '@' && errno != ENOENT) {
        added = fail("cannot read the response file '%s': %s", word + 1, strerror(errno));
    } else {
        rh_words_add(words, word);
    }
    rh_buffer_finish(&file);
    return added;
}

static const char *language_of(const struct options *options, const char *path)
{
    const char *extension = strrchr(path, '.');
    if (!extension)
        return NULL;
    char lower[8] = "";
    for (size_t i = 0; extension[i] && i + 1 < sizeof lower; i++)
        lower[i] = (char)tolower((unsigned char)extension[i]);
    if (rh_word_matches(lower, ".hip .cu"))
        return "hip";
    if (rh_word_matches(lower, ".cpp .cc .cxx .c++ .cp") || !strcmp(extension, ".C"))
        return options->as_clang || options->cuda.architecture ? "c++" : "hip";
    if (rh_word_matches(extension, HEADERS))
        return options->as_clang ? "c++-header" : "hip";
    static const char *const others[][2] = {
        {".c", "c"}, {".i", "cpp-output"}, {".ii", "c++-cpp-output"}, {".s", "assembler"}, {".S", "assembler-with-cpp"},
    };
    for (size_t i = 0; i < RH_COUNT(others); i++)
        if (!strcmp(extension, others[i][0]))
            return others[i][1];
    return NULL;
}

static void add_input(struct reader *reader, const char *path)
{
    struct options *options = reader->options;
    const char *extension = strrchr(path, '.');
    /* Makefiles written for ROCm's hipcc put -x hip before their objects too. */
    bool binary = extension && rh_word_matches(extension, ".o .a .so .obj");
    const char *language = reader->language && !binary ? reader->language : language_of(options, path);
    if (!language && !strcmp(path, "-"))
        language = options->as_clang ? "c++" : "hip";
    options->arguments[options->count++] = (struct argument){.text = path, .language = language, .input = true};
    options->input_count++;
    options->source_count += language != NULL;
}

/* The value of a flag that is written "-ofile" or "-o file"; NULL if the argument is another flag. */
static const char *value_of(const struct argument *argument, const char *flag)
{
    if (strncmp(argument->text, flag, strlen(flag)) != 0)
        return NULL;
    return argument->text[strlen(flag)] ? argument->text + strlen(flag) : argument->value;
}

static bool take_goal(struct options *options, const char *flag)
{
    static const char *const spellings[GOAL_LINK] = {"-M -MM", "-E --preprocess", "-fsyntax-only", "-S",
                                                     "-c --compile"};
    for (enum goal goal = 0; goal < GOAL_LINK; goal++)
        if (rh_word_matches(flag, spellings[goal])) {
            options->goal = RH_MIN(options->goal, goal);
            return true;
        }
    return false;
}

static bool take_dependency_flag(struct options *options, const struct argument *argument)
{
    const char *flag = argument->text, *value;
    if (rh_word_matches(flag, "-M -MD -MM -MMD -Wp,-MD,* -Wp,-MMD,*")) {
        options->dependency_flag = rh_word_matches(flag, "-MM* -Wp,-MM*") ? "-MMD" : "-MD";
        if (flag[1] == 'W')
            options->dependency_file = strchr(flag + strlen("-Wp,"), ',') + 1;
        take_goal(options, flag);
    } else if ((value = value_of(argument, "-MF"))) {
        options->dependency_file = value;
    } else if ((value = value_of(argument, "-MT")) || (value = value_of(argument, "-MQ"))) {
        RH_WORDS_ADD(&options->dependency_targets, flag[2] == 'T' ? "-MT" : "-MQ", value);
    } else if (!strcmp(flag, "-MP")) {
        options->phony_dependencies = true;
    } else if (!strcmp(flag, "-MG")) {
        options->generated_dependencies = true;
    } else {
        return false;
    }
    return true;
}

static bool take_hip_flag(struct options *options, const char *flag)
{
    if (rh_word_matches(flag, "--genco -genco --cuda-device-only --offload-device-only"))
        options->passes = STEP_DEVICE;
    else if (rh_word_matches(flag, "--cuda-host-only --offload-host-only"))
        options->passes = STEP_HOST;
    else if (rh_word_matches(flag, "--cuda-compile-host-device --offload-host-device"))
        options->passes = STEP_DEVICE | STEP_HOST;
    else if (rh_word_matches(flag, "-fgpu-rdc -fcuda-rdc -fno-gpu-rdc -fno-cuda-rdc"))
        options->relocatable = !rh_word_matches(flag, "-fno-*");
    else if (rh_word_matches(flag, "-cuid=*"))
        options->unit_id = flag + strlen("-cuid=");
    else if (rh_word_matches(flag, "-nogpuinc --no-offload-inc -nohipwrapperinc"))
        options->no_prelude = true;
    else if (!strcmp(flag, "-no-hip-rt"))
        options->no_runtime = true;
    else if (!strcmp(flag, "--device-link"))
        options->links_device = true;
    else if (!strcmp(flag, "--device-lines"))
        options->device_lines = true;
    else if (!strcmp(flag, RH_CLANG_ALLOW_NATIVE))
        options->allows_native = true;
    else
        return false;
    return true;
}

/* Returns whether the flag is hipcc's alone, and goes to no step as it stands. */
static bool take_flag(struct reader *reader, const struct argument *argument)
{
    struct options *options = reader->options;
    const char *flag = argument->text, *value;
    if ((value = value_of(argument, "-o")) || (value = value_of(argument, "--output=")) ||
        (value = value_of(argument, "--output")))
        options->output = value;
    else if ((value = value_of(argument, "-x")))
        reader->language = !strcmp(value, "none") ? NULL : rh_word_matches(value, "cu cuda") ? "hip" : value;
    else if (rh_word_matches(flag, "--help -help -h"))
        options->help = true;
    else if (!strcmp(flag, "--version"))
        options->version = true;
    else if (!strcmp(flag, "-###"))
        options->dry_run = true;
    else
        return take_dependency_flag(options, argument) || take_goal(options, flag) || take_hip_flag(options, flag) ||
               rh_chip_request_take(&options->request, flag, argument->value) ||
               rh_clang_ignores(flag, argument->value);
    return true;
}

static void note_flag(struct options *options, const char *flag)
{
    options->verbose |= rh_word_matches(flag, "-v --verbose");
    options->names_platform |= rh_word_matches(flag, "-D__HIP_PLATFORM_AMD__ -D__HIP_PLATFORM_AMD__=*");
    options->emit_llvm |= !strcmp(flag, "-emit-llvm");
    options->in_turn |= rh_word_matches(flag, IN_TURN_FLAGS);
    options->links_libraries |=
        rh_word_matches(flag, "-l* -Wl,* -Xlinker") && !rh_word_matches(flag, "-Wl,--version -Wl,-v");
    options->no_runtime |= rh_word_matches(flag, "-r --emit-static-lib");
    if (rh_word_matches(flag, "-save-temps* --save-temps*"))
        options->save_temps = strstr(flag, "=obj") ? "obj" : "cwd";
}

static unsigned steps_of(const struct argument *argument)
{
    const char *flag = argument->text;
    if (rh_word_matches(flag, "-std=* --std=* --std"))
        return strstr(argument->value ? argument->value : flag, "++") ? STEP_DEVICE | STEP_HOST | STEP_CXX : STEP_C;
    if (rh_word_matches(flag, LINK_FLAGS))
        return STEP_LINK;
    return rh_word_matches(flag, HOST_FLAGS) ? STEP_ALL & ~STEP_DEVICE : STEP_ALL;
}

static void add_flag(struct reader *reader, struct argument argument)
{
    struct options *options = reader->options;
    unsigned allowed = STEP_ALL;
    if (rh_word_matches(argument.text, "-Xarch_device -Xarch_host")) {
        allowed = strstr(argument.text, "device") ? STEP_DEVICE : STEP_ALL & ~STEP_DEVICE;
        argument = (struct argument){.text = argument.value};
    }
    if (rh_word_matches(argument.text, "-Xarch_gfx*") && argument.value) {
        argument = (struct argument){.text = argument.value, .chip = rh_chip_named(argument.text + strlen("-Xarch_"))};
        allowed = argument.chip ? STEP_DEVICE : 0;
    } else if (take_flag(reader, &argument)) {
        options->names_hip |= reader->language && !strcmp(reader->language, "hip");
        return;
    }
    if (rh_word_matches(argument.text, "-use_fast_math --use_fast_math"))
        argument.text = "-DHIP_FAST_MATH";
    note_flag(options, argument.text);
    options->precompiles |= argument.value && !strcmp(argument.value, "-emit-pch");
    argument.steps = steps_of(&argument) & allowed;
    options->arguments[options->count++] = argument;
}

/* Reads the words from `first` on. */
static bool read_words(struct reader *reader, size_t first)
{
    struct options *options = reader->options;
    const struct rh_words *words = &options->words;
    struct argument *arguments = realloc(options->arguments, (words->count + 1) * sizeof *arguments);
    if (arguments)
        options->arguments = arguments;
    if (!arguments || words->failed)
        return fail("out of memory");
    bool is_sound = true;
    for (size_t i = first; is_sound && i < words->count; i++) {
        const char *word = words->items[i];
        if (!*word)
            continue;
        if (*word != '-' || !word[1])
            add_input(reader, word);
        else if (is_shipment_flag(word))
            is_sound = shipment_take(&options->shipment, word);
        else if (!rh_clang_takes_value(word))
            add_flag(reader, (struct argument){.text = word});
        else if (++i < words->count)
            add_flag(reader, (struct argument){.text = word, .value = words->items[i]});
        else
            return fail("the argument to '%s' is missing", word);
    }
    return is_sound;
}

static bool read_variable(struct reader *reader, const char *name, size_t *budget)
{
    const char *text = getenv(name);
    size_t first = reader->options->words.count;
    reader->language = NULL;
    return !text || (add_split(&reader->options->words, text, 0, budget) && read_words(reader, first));
}

/* A rule that links $^ lists its headers too. */
static void drop_headers(struct options *options)
{
    size_t kept = 0;
    for (size_t i = 0; i < options->count; i++) {
        const struct argument *argument = &options->arguments[i];
        const char *extension = argument->input ? strrchr(argument->text, '.') : NULL;
        if (extension && rh_word_matches(extension, HEADERS) && options->input_count > 1) {
            options->input_count--;
            options->source_count--;
        } else {
            options->arguments[kept++] = *argument;
        }
    }
    options->count = kept;
}

/* Clang gives the device pass no OpenMP, but both passes must see the same declarations. */
static const char *openmp_version(const struct options *options)
{
    static const char *const dates[][2] = {{"31", "201107"}, {"40", "201307"}, {"45", "201511"},
                                           {"50", "201811"}, {"52", "202111"}, {"60", "202411"}};
    const char *date = "202011";
    bool is_on = false;
    for (size_t i = 0; i < options->count; i++) {
        const char *flag = options->arguments[i].text;
        if (rh_word_matches(flag, "-fopenmp -fopenmp=libomp -fopenmp=libiomp5 -fno-openmp"))
            is_on = strcmp(flag, "-fno-openmp") != 0;
        for (size_t j = 0; j < RH_COUNT(dates) && rh_word_matches(flag, "-fopenmp-version=*"); j++)
            date = strcmp(strchr(flag, '=') + 1, dates[j][0]) ? date : dates[j][1];
    }
    return is_on ? date : NULL;
}

/* A precompiled header suits one pass at most, so HIP does without; CMake names the header too. Ours are empty. */
static void spare_precompiled_headers(struct options *options)
{
    for (struct argument *argument = options->arguments; argument + 1 < options->arguments + options->count; argument++)
        if (argument->value && !strcmp(argument->value, "-include-pch") && argument[1].value) {
            struct stat file;
            bool is_ours = !stat(argument[1].value, &file) && !file.st_size;
            argument->steps = argument[1].steps = is_ours ? 0 : STEP_CXX | STEP_C;
        } else if (argument->value && !strcmp(argument->value, "-emit-pch")) {
            argument->steps = STEP_CXX | STEP_C;
        }
}

static bool choose_chips(struct rh_chip_request *request)
{
    const char *reason;
    if (request->unknown) {
        fprintf(stderr, "hipcc: %s: '%.*s' is none of the chips " RH_CHIPS_IN_WORDS "%s\n",
                request->chips ? "warning" : "error", (int)strcspn(request->unknown, ","), request->unknown,
                request->chips ? ", and is left out" : "");
        return request->chips;
    }
    const struct rh_chip *chip = request->chips ? rh_first_chip(request->chips) : rh_default_chip(&reason);
    if (!chip)
        return fail("%s", reason);
    request->chips |= rh_chip_bit(chip);
    return true;
}

bool options_init(struct options *options, int argc, char **argv)
{
    *options = (struct options){.goal = GOAL_LINK, .passes = STEP_DEVICE | STEP_HOST};
    options->as_clang = argc && strstr(basename(argv[0]), "clang");
    struct reader reader = {.options = options};
    size_t budget = MAX_RESPONSE_BYTES;
    bool is_nvcc = argc && strstr(basename(argv[0]), "nvcc");
    if (is_nvcc && !nvcc_read(options, argc, argv))
        return false;
    for (int i = 1; i < argc && !is_nvcc; i++)
        if (!add_expanded(&options->words, argv[i], 0, &budget))
            return false;
    if (!read_words(&reader, 0))
        return false;
    if (options->source_count && !is_nvcc && !read_variable(&reader, "HIPCC_COMPILE_FLAGS_APPEND", &budget))
        return false;
    if (is_nvcc)
        options->request = (struct rh_chip_request){.chips = rh_chip_bit(rh_chips)};
    if (!choose_chips(&options->request))
        return false;
    options->openmp = openmp_version(options);
    spare_precompiled_headers(options);
    if (options->passes == STEP_DEVICE)
        options->goal = RH_MIN(options->goal, GOAL_OBJECT);
    if (options->goal == GOAL_LINK)
        drop_headers(options);
    return options->goal != GOAL_LINK || is_nvcc || (!options->input_count && !options->links_libraries) ||
           read_variable(&reader, "HIPCC_LINK_FLAGS_APPEND", &budget);
}

void options_finish(struct options *options)
{
    rh_words_finish(&options->words);
    rh_words_finish(&options->dependency_targets);
    rh_words_finish(&options->cuda.run_arguments);
    rh_words_finish(&options->cuda.texts);
    free(options->arguments);
}

void options_add_flags(const struct options *options, enum step step, const struct rh_chip *chip,
                       struct rh_words *command)
{
    for (size_t i = 0; i < options->count; i++) {
        const struct argument *argument = &options->arguments[i];
        if (argument->steps & step && (!argument->chip || argument->chip == chip))
            rh_words_add_all(command, (const char *[]){argument->text, argument->value}, argument->value ? 2 : 1);
    }
}
