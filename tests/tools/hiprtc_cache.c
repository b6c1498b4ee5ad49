/* hiprtc runs clang again after any change to what it read, and only then. */
#include <fcntl.h>
#include <ftw.h>
#include <hip/hip_runtime_api.h>
#include <hip/hiprtc.h>
#include <sys/stat.h>

#include "test.h"

#define KERNEL "\nextern \"C\" __global__ void k(int *out) { *out = VALUE; }"
#define FRESH(request, value) CHECK_EQ(compile(request, "hiprtc ran clang"), value)
#define CACHED(request, value) CHECK_EQ(compile(request, "hiprtc found it in the cache"), value)
#define NEVER_CACHED(request, value, reason) (CHECK_EQ(compile(request, reason), value), FRESH(request, value))

enum { TEXT_SIZE = 4096 };

struct request {
    const char *source, *options[3], *header, *expression;
    char log[TEXT_SIZE], lowered[TEXT_SIZE];
};

static char folder[] = "/tmp/rosehip-test-XXXXXX";

static int remove_entry(const char *path, const struct stat *status, int type, struct FTW *walk)
{
    (void)status, (void)type, (void)walk;
    return remove(path);
}

static void leave(void)
{
    nftw(folder, remove_entry, 8, FTW_DEPTH | FTW_PHYS);
}

__attribute__((constructor)) static void enter(void)
{
    char cache[sizeof folder + 8];
    if (getenv("TEST_FOLDER")) /* a child shares its parent's cache */
        return;
    if (!mkdtemp(folder) || chdir(folder) || atexit(leave))
        abort();
    snprintf(cache, sizeof cache, "%s/cache", folder);
    setenv("ROSEHIP_CACHE_DIR", cache, 1);
    setenv("ROSEHIP_LOG", "jit", 1);
    setenv("TEST_FOLDER", folder, 1);
    setenv("TMPDIR", folder, 1);
    unsetenv("ROSEHIP_SKIP");
}

/* Every file has the same time, so that only its text can tell. */
static void put(const char *path, const char *text)
{
    int descriptor = open(path, O_WRONLY | O_CREAT | O_TRUNC, 0700);
    CHECK_EQ(write(descriptor, text, strlen(text)), strlen(text));
    CHECK(!futimens(descriptor, (struct timespec[]){{.tv_sec = 1}, {.tv_sec = 1}}));
    close(descriptor);
}

static int listen_to_errors(void)
{
    int errors = dup(STDERR_FILENO), file = open("said", O_RDWR | O_CREAT | O_TRUNC, 0600);
    dup2(file, STDERR_FILENO);
    close(file);
    return errors;
}

static void check_heard(int errors, const char *expected)
{
    char said[TEXT_SIZE] = {0};
    bool heard = pread(STDERR_FILENO, said, sizeof said - 1, 0) >= 0;
    dup2(errors, STDERR_FILENO);
    close(errors);
    CHECK(heard);
    CHECK_CONTAINS(said, expected);
}

static int run(const void *code)
{
    hipModule_t module = NULL;
    hipFunction_t kernel = NULL;
    int *out = NULL, value = -1, errors = listen_to_errors();
    CHECK_HIP(hipModuleLoadData(&module, code));
    CHECK_HIP(hipModuleGetFunction(&kernel, module, "k"));
    CHECK_HIP(hipMalloc((void **)&out, sizeof value));
    CHECK_HIP(hipModuleLaunchKernel(kernel, 1, 1, 1, 1, 1, 1, 0, NULL, (void *[]){&out}, NULL));
    CHECK_HIP(hipMemcpy(&value, out, sizeof value, hipMemcpyDeviceToHost));
    CHECK_HIP(hipFree(out));
    CHECK_HIP(hipModuleUnload(module));
    check_heard(errors, "");
    return value;
}

static hiprtcProgram build(struct request *request, const char *outcome)
{
    hiprtcProgram program = NULL;
    const char *lowered = "";
    int count = 0;
    while (count < 3 && request->options[count])
        count++;
    CHECK(!hiprtcCreateProgram(&program, request->source, "k", !!request->header, &request->header,
                               (const char *[]){"named.h"}));
    if (request->expression)
        CHECK(!hiprtcAddNameExpression(program, request->expression));
    int errors = listen_to_errors();
    hiprtcResult result = hiprtcCompileProgram(program, count, request->options);
    check_heard(errors, outcome);
    *request->log = 0;
    CHECK(!hiprtcGetProgramLog(program, request->log));
    CHECK_THAT(!result, "%s", request->log);
    if (request->expression)
        CHECK(!hiprtcGetLoweredName(program, request->expression, &lowered));
    snprintf(request->lowered, sizeof request->lowered, "%s", lowered);
    return program;
}

/* Returns what the kernel stores. */
static int compile(struct request *request, const char *outcome)
{
    hiprtcProgram program = build(request, outcome);
    size_t size = 0;
    CHECK(!hiprtcGetCodeSize(program, &size));
    char *code = malloc(size + 1);
    int value = hiprtcGetCode(program, code) ? -1 : run(code);
    free(code);
    CHECK(!hiprtcDestroyProgram(&program));
    return value;
}

TEST(arguments_log_and_names)
{
    struct request request = {.source =
                                  "#include <named.h>\n#warning mind\ntemplate <int> __global__ void t() {}" KERNEL,
                              .options = {"-DA=1"},
                              .header = "#define VALUE A",
                              .expression = "t<1>"};
    FRESH(&request, 1);
    struct request first = request;
    CACHED(&request, 1);
    CHECK_CONTAINS(request.log, "k:2:2: warning: mind");
    CHECK_STR(request.log, first.log);
    CHECK_STR(request.lowered, "_Z1tILi1EEvv");
    request.options[0] = "-DA=2";
    FRESH(&request, 2);
    request.header = "#define VALUE A + 1";
    FRESH(&request, 3);
    request.expression = "t<2>";
    FRESH(&request, 3);
    CHECK_STR(request.lowered, "_Z1tILi2EEvv");
    request.source = "#define VALUE 4\ntemplate <int> __global__ void t() {}" KERNEL;
    FRESH(&request, 4);
    CHECK(!mkdir("elsewhere", 0700) && !chdir("elsewhere"));
    CACHED(&first, 1);
    CHECK(!chdir(folder));
}

TEST(headers_that_change_appear_and_go)
{
    struct request request = {.source = "#include <outer.h>" KERNEL, .options = {"-Iearly", "-I./la te/", "-Iouter"}};
    CHECK(!mkdir("outer", 0700) && !mkdir("la te", 0700) && !mkdir("la te/sub", 0700));
    put("outer/outer.h", "#define NAME \"sub/inner.h\"\n#include NAME");
    put("la te/sub/inner.h", "#define VALUE 1");
    FRESH(&request, 1);
    put("la te/sub/inner.h", "#define VALUE 1");
    put("unrelated.h", "");
    CACHED(&request, 1);
    put("la te/sub/inner.h", "#define VALUE 2");
    FRESH(&request, 2);
    CHECK(!mkdir("early", 0700) && !mkdir("early/sub", 0700));
    put("early/sub/inner.h", "#define VALUE 3");
    FRESH(&request, 3);
    CHECK(!mkdir("outer/sub", 0700));
    put("outer/sub/inner.h", "#define VALUE 4");
    FRESH(&request, 4);
    CHECK(!remove("outer/sub/inner.h"));
    FRESH(&request, 3);
}

TEST(has_include_through_macros)
{
    struct request request = {.source = "#define HAS(x) __has_include(x)\n#define ALIAS HAS\n"
                                        "#define FOUND __has_include(<two.h>)\n"
                                        "#if FOUND\n#define VALUE 2\n#elif ALIAS(<one.h>)\n#define VALUE 1\n"
                                        "#else\n#define VALUE 0\n#endif" KERNEL,
                              .options = {"-Iasked"}};
    CHECK(!mkdir("asked", 0700));
    FRESH(&request, 0);
    CACHED(&request, 0);
    put("asked/one.h", "");
    FRESH(&request, 1);
    put("asked/two.h", "");
    FRESH(&request, 2);
}

TEST(has_include_and_the_environment)
{
    struct request request = {
        .source = "#if __has_include(<maybe.h>)\n#define VALUE 1\n#else\n#define VALUE 0\n#endif" KERNEL};
    CHECK(!mkdir("more", 0700));
    FRESH(&request, 0);
    setenv("CPATH", "more", 1);
    FRESH(&request, 0);
    CACHED(&request, 0);
    put("more/maybe.h", "");
    FRESH(&request, 1);
    unsetenv("CPATH");
    CACHED(&request, 0);
}

TEST(a_header_above_the_source)
{
    struct request request = {.source = "#include \"../above.h\"" KERNEL};
    put("above.h", "#define VALUE 1");
    FRESH(&request, 1);
    CACHED(&request, 1);
    put("above.h", "#define VALUE 2");
    FRESH(&request, 2);
}

TEST(what_cannot_be_known)
{
    put("stamp.h", "#define VALUE sizeof __TIME__");
    NEVER_CACHED(&(struct request){.source = "#include \"stamp.h\"" KERNEL}, 9, "it uses the date or the time");
    struct request request = {.source = KERNEL, .options = {"-DVALUE=sizeof __DATE__"}};
    CHECK_EQ(compile(&request, "it uses the date or the time"), 12);
    request = (struct request){.source = "#define HAS(x) __has_include(<x.h>)" KERNEL, .options = {"-DVALUE=1"}};
    CHECK_EQ(compile(&request, "a macro gives the name"), 1);
    request.source = "#define HAS(x) __has_include(x)\n#if HAS(<VALUE.h>)\n#endif" KERNEL;
    CHECK_EQ(compile(&request, "a macro gives the name"), 1);
    put("options", "-DVALUE=2");
    request = (struct request){.source = KERNEL, .options = {"@options"}};
    CHECK_EQ(compile(&request, "it has the option @options"), 2);
}

TEST_CHILD(names_the_chip)
{
    hiprtcProgram program =
        build(&(struct request){.source = "#warning chip\n#ifdef __gfx90a__\n#warning wide\n#endif"}, "");
    char log[TEXT_SIZE];
    CHECK(!hiprtcGetProgramLog(program, log));
    puts(log);
    CHECK(!hiprtcDestroyProgram(&program));
}

TEST(the_default_chip)
{
    char output[TEXT_SIZE];
    CHECK_EQ(test_child("names_the_chip", "ROSEHIP_CHIP=gfx1100", output, sizeof output), 0);
    CHECK(strstr(output, "warning: chip") && !strstr(output, "warning: wide"));
    CHECK_EQ(test_child("names_the_chip", "ROSEHIP_CHIP=gfx90a", output, sizeof output), 0);
    CHECK_CONTAINS(output, "warning: wide");
}

static void put_clang(const char *resources, const char *option)
{
    char script[2 * TEXT_SIZE];
    snprintf(script, sizeof script, "#!/bin/sh\nunset ROSEHIP_CLANG\nexec '%s/../../../bin/clang' %s \"$@\"", resources,
             option);
    put("clang", script);
}

TEST(another_clang)
{
    struct request request = {.source = "#ifndef VALUE\n#define VALUE 1\n#endif" KERNEL};
    char resources[TEXT_SIZE] = "";
    // NOLINTNEXTLINE(bugprone-command-processor,cert-env33-c): the command is a constant
    FILE *answer = popen("'" TEST_BINARY_DIR "/../../bin/hipcc' -print-resource-dir", "r");
    REQUIRE(CHECK(answer));
    bool answered = fgets(resources, sizeof resources, answer);
    REQUIRE(CHECK(!pclose(answer) && answered && *resources == '/'));
    resources[strcspn(resources, "\n")] = 0;
    char usual[TEXT_SIZE];
    const char *chosen = getenv("ROSEHIP_CLANG");
    snprintf(usual, sizeof usual, "%s", chosen ? chosen : "");
    setenv("ROSEHIP_CLANG", "./clang", 1);
    put_clang(resources, "");
    FRESH(&request, 1);
    CACHED(&request, 1);
    put_clang(resources, "-DVALUE=2");
    FRESH(&request, 2);
    setenv("ROSEHIP_CLANG", usual, 1);
}

TEST(bitcode_and_linking)
{
    struct request request = {.source = KERNEL, .options = {"-fgpu-rdc", "-DVALUE=7"}};
    for (int round = 0; round < 3; round++) {
        request.options[1] = round == 2 ? "-DVALUE=8" : "-DVALUE=7";
        hiprtcProgram program = build(&request, round == 1 ? "found it in the cache" : "ran clang");
        hiprtcLinkState link = NULL;
        size_t size = 0;
        void *code = NULL;
        CHECK(!hiprtcGetBitcodeSize(program, &size));
        char *bitcode = malloc(size + 1);
        CHECK(!hiprtcGetBitcode(program, bitcode) && !hiprtcLinkCreate(0, NULL, NULL, &link));
        CHECK(!hiprtcLinkAddData(link, hipJitInputLLVMBitcode, bitcode, size, "", 0, NULL, NULL));
        int errors = listen_to_errors();
        hiprtcResult result = hiprtcLinkComplete(link, &code, &size);
        check_heard(errors, round == 1 ? "code object: read from the cache" : "");
        if (CHECK(!result))
            CHECK_EQ(run(code), round == 2 ? 8 : 7);
        free(bitcode);
        CHECK(!hiprtcLinkDestroy(link) && !hiprtcDestroyProgram(&program));
    }
}
