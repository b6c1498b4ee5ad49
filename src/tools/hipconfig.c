/* hipconfig: tells build scripts where HIP is, in the words that ROCm's hipconfig uses. */
#include <hip/hip_version.h>
#include <stdio.h>
#include <stdlib.h>

#include "toolchain/clang.h"
#include "toolchain/compiler.h"
#include "util/tree.h"

enum question { PATH, ROCM_PATH, CLANG_PATH, COMPILER, PLATFORM, RUNTIME, CPP_CONFIG, VERSION, QUESTION_COUNT };

static const struct {
    const char *flags, *label;
} questions[QUESTION_COUNT] = {
    [PATH] = {"-p --path", "HIP_PATH"},
    [ROCM_PATH] = {"-R --rocmpath", "ROCM_PATH"},
    [CLANG_PATH] = {"-l --hipclangpath", "HIP_CLANG_PATH"},
    [COMPILER] = {"-c --compiler", "HIP_COMPILER"},
    [PLATFORM] = {"-P --platform", "HIP_PLATFORM"},
    [RUNTIME] = {"-r --runtime", "HIP_RUNTIME"},
    [CPP_CONFIG] = {"-C --cpp_config", "CPP_CONFIG"},
    [VERSION] = {"-v --version", "HIP version"},
};

static const char help[] = "usage: hipconfig [options]\n"
                           "\n"
                           "  -p, --path            the root of this tree\n"
                           "  -R, --rocmpath        the same\n"
                           "  -l, --hipclangpath    the folder in which hipcc answers as clang++\n"
                           "  -c, --compiler        clang\n"
                           "  -P, --platform        amd\n"
                           "  -r, --runtime         rocclr\n"
                           "  -C, --cpp_config      the flags with which another compiler builds host code\n"
                           "  -v, --version         the version of HIP\n"
                           "  -f, --full            all of these (the default)\n"
                           "      --clangd          a .clangd file, with which an editor reads HIP as hipcc does\n"
                           "      --check           whether hipcc has what it needs\n"
                           "  -n, --newline         end the answer with a new line\n"
                           "  -h, --help\n";

static void answer(enum question question)
{
    static const char *const fixed[QUESTION_COUNT] = {[COMPILER] = "clang", [PLATFORM] = "amd", [RUNTIME] = "rocclr"};
    if (fixed[question])
        fputs(fixed[question], stdout);
    else if (question == VERSION)
        printf("%d.%d.%d-rosehip", HIP_VERSION_MAJOR, HIP_VERSION_MINOR, HIP_VERSION_PATCH);
    else if (question == CPP_CONFIG) /* without "=1": ROCm's ends in "=", and Makefiles delete that sign */
        printf(" -D__HIP_PLATFORM_AMD__ -I%s/include", rh_tree_root());
    else
        printf("%s%s", rh_tree_root(), question == CLANG_PATH ? "/lib/rosehip/bin" : "");
}

static void answer_all(void)
{
    fputs("HIP version: ", stdout);
    answer(VERSION);
    puts("\nRosehip version: " RH_VERSION "\n\n==hipconfig");
    for (enum question question = 0; question < VERSION; question++) {
        printf("%-19s:", questions[question].label);
        answer(question);
        putchar('\n');
    }
}

static bool check(void)
{
    struct rh_clang clang;
    const char *reason;
    bool has_clang = rh_clang_init(&clang, &reason);
    printf("clang: %s\n", has_clang ? clang.path : reason);
    rh_clang_finish(&clang);
    char *error;
    rh_compiler_adopt();
    bool has_compiler = !rh_compiler_try(&error);
    printf("kernel compiler: %s\n", has_compiler ? "good" : error ? error : "out of memory");
    free(error);
    return has_clang && has_compiler;
}

static void print_yaml_item(const char *text)
{
    fputs("    - '", stdout);
    for (; *text; text++) {
        if (*text == '\'')
            putchar('\'');
        putchar(*text);
    }
    puts("'");
}

/* clangd reads the compile commands but does not run hipcc, so it has to be told what hipcc adds. The host pass sees
 * the device's code too. */
static bool print_clangd_settings(void)
{
    struct rh_clang clang;
    struct rh_words flags = {0};
    const char *reason;
    bool found = rh_clang_init(&clang, &reason);
    if (found) {
        RH_WORDS_ADD(&flags, "-xhip", "--cuda-host-only", "-D__ROSEHIP__=1", "-D__HIP_PLATFORM_AMD__=1");
        rh_clang_add_hip(&clang, rh_chips, false, true, &flags);
        rh_clang_add_headers(&flags);
        puts("If:\n  PathMatch: .*\\.(hip|cu|cuh|cpp|cc|cxx|hpp|hh)\n"
             "CompileFlags:\n  Remove: [--offload-arch=*, --amdgpu-target=*, -x]\n  Add:");
        for (size_t i = 0; i < flags.count; i++)
            print_yaml_item(flags.items[i]);
    } else {
        fprintf(stderr, "hipconfig: %s\n", reason);
    }
    bool printed = found && !flags.failed;
    rh_words_finish(&flags);
    rh_clang_finish(&clang);
    return printed;
}

int main(int argc, char **argv)
{
    bool answered = false, newline = false, good = true;
    for (int i = 1; i < argc; i++) {
        enum question question = 0;
        while (question < QUESTION_COUNT && !rh_word_matches(argv[i], questions[question].flags))
            question++;
        if (rh_word_matches(argv[i], "-n --newline")) {
            newline = true;
            continue;
        }
        if (question < QUESTION_COUNT) {
            answer(question);
        } else if (rh_word_matches(argv[i], "-f --full")) {
            answer_all();
        } else if (rh_word_matches(argv[i], "--check")) {
            good &= check();
        } else if (rh_word_matches(argv[i], "--clangd")) {
            good &= print_clangd_settings();
        } else if (rh_word_matches(argv[i], "-h --help")) {
            fputs(help, stdout);
        } else {
            fprintf(stderr, "hipconfig: unknown option '%s'\n%s", argv[i], help);
            return 2;
        }
        answered = true;
    }
    if (!answered)
        answer_all();
    if (newline)
        putchar('\n');
    return !good;
}
