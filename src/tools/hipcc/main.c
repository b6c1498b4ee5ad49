/* hipcc: compiles and links HIP programs, with clang's arguments. */
#include <hip/hip_version.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "toolchain/compiler.h"
#include "toolchain/process.h"
#include "tools/hipcc/nvcc.h"
#include "util/tree.h"

static const char help[] =
    "usage: hipcc [options] files...\n"
    "\n"
    "Compiles HIP for every device that Rosehip has. Files ending in .hip, .cu, .cpp, .cc or .cxx are HIP, and .c is\n"
    "C; objects and libraries are linked, with the runtime. The options are clang's. These matter most:\n"
    "\n"
    "  -c, -S, -E, -o FILE       stop at an object, assembly or preprocessed text; name the output\n"
    "  -O0 ... -O3, -g           optimise (-O3 is the default); keep debug information\n"
    "  --genco                   make a code object, for hipModuleLoad\n"
    "  -fgpu-rdc                 let device code use functions and variables of other files\n"
    "  --offload-arch=CHIP       compile as that chip, which the device then answers as; the default is gfx1030\n"
    "  --allow-native-builtins   accept builtins and assembly that only a GPU with that very chip can run\n"
    "  --aot=TARGET,...          compile kernels now, so that the program needs no compiler to run: for x86-64,\n"
    "                            x86-64-v2, x86-64-v3, x86-64-v4, armv8-a, native, sm_70 upward,\n"
    "                            or an AMD chip such as gfx942\n"
    "  --aot-blocks=BLOCK,...    the blocks to specialise that code for, such as 256,16x16, or none\n"
    "  -Xarch_host ARG           give an argument to the host pass alone\n"
    "  -Xarch_device ARG         give an argument to the device pass alone\n"
    "  -MD, -MF FILE, -MT NAME   write a rule for make that covers both passes\n"
    "  -v, -###, --save-temps    show the commands; only show them; keep the intermediate files\n"
    "  --help, --version\n"
    "\n"
    "HIPCC_COMPILE_FLAGS_APPEND and HIPCC_LINK_FLAGS_APPEND add options, and ROSEHIP_CLANG names the clang to run.\n";

/* Questions such as -print-search-dirs and -dumpmachine, and the complaint that there is no input. */
static bool ask_clang(struct driver *driver)
{
    struct rh_words command = {0};
    rh_clang_begin(&driver->clang, &command);
    /* CMake takes the HIP that clang says it has found, which would be the system's. */
    rh_words_printf(&command, "--rocm-path=%s", rh_tree_root());
    options_add_flags(&driver->options, STEP_ALL, NULL, &command);
    if (driver->options.version)
        rh_words_add(&command, "--version");
    return driver_wait(driver_start(driver, &command, NULL));
}

/* Build scripts read the first line as ROCm's hipcc prints it. */
static bool print_version(struct driver *driver)
{
    if (!driver->options.as_clang)
        printf("HIP version: %d.%d.%d-rosehip\nRosehip " RH_VERSION "\n", HIP_VERSION_MAJOR, HIP_VERSION_MINOR,
               HIP_VERSION_PATCH);
    fflush(stdout);
    return ask_clang(driver);
}

static bool build(struct driver *driver)
{
    struct options *options = &driver->options;
    bool device_link = options->passes == STEP_DEVICE && options->goal == GOAL_OBJECT && !options->source_count;
    if (options->output && options->goal != GOAL_LINK && options->goal != GOAL_SYNTAX && options->source_count > 1)
        return fail("cannot name one output with -o for several sources");
    if (options->goal != GOAL_LINK && !options->source_count && !device_link)
        return fail("there is no source to compile");
    bool built = true;
    for (size_t i = 0; i < options->count; i++)
        if (options->arguments[i].language)
            built &= compile_source(driver, &options->arguments[i]);
    if (device_link)
        return link_device_only(driver);
    return built && dependencies_write(driver) &&
           (options->goal != GOAL_LINK || (options->links_device ? link_device_to_object : link_inputs)(driver));
}

/* For nvcc's --run. */
static bool run_program(struct driver *driver)
{
    const char *path = driver->options.output ? driver->options.output : "a.out";
    struct rh_words command = {0};
    rh_words_printf(&command, "%s%s", strchr(path, '/') ? "" : "./", path);
    rh_words_extend(&command, &driver->options.cuda.run_arguments);
    unsetenv("ROSEHIP_WITHIN_HIPCC");
    return driver_wait(driver_start(driver, &command, NULL));
}

static bool run_as_nvcc(struct driver *driver)
{
    const struct options *options = &driver->options;
    if (options->help || options->version)
        return options->help ? nvcc_print_help() : nvcc_print_version();
    if (options->cuda.listed)
        return nvcc_list_architectures(options->cuda.listed);
    if (options->cuda.verbose || options->dry_run)
        nvcc_print_settings(options->cuda.architecture);
    if (!options->input_count && !options->links_libraries)
        return fail("there is no input file");
    return build(driver) && (!options->cuda.runs || options->goal != GOAL_LINK || run_program(driver));
}

static bool run(struct driver *driver)
{
    if (driver->options.cuda.architecture)
        return run_as_nvcc(driver);
    if (driver->options.help)
        return fputs(help, stdout) >= 0;
    if (driver->options.version)
        return print_version(driver);
    bool links = driver->options.links_libraries && driver->options.goal == GOAL_LINK;
    return driver->options.input_count || links ? build(driver) : ask_clang(driver);
}

int main(int argc, char **argv)
{
    /* A script in clang's place that runs hipcc would multiply without end. */
    if (getenv("ROSEHIP_WITHIN_HIPCC"))
        return !fail("the clang that hipcc ran has run hipcc: set ROSEHIP_CLANG to a real clang");
    setenv("ROSEHIP_WITHIN_HIPCC", "1", true);
    rh_compiler_adopt();
    struct driver driver;
    bool succeeded = driver_init(&driver, argc, argv) && run(&driver);
    driver_finish(&driver);
    return !succeeded;
}
