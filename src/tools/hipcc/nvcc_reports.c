/* Build systems read these as NVIDIA's nvcc prints them. */
#include <stdio.h>

#include "format/cuda.h"
#include "tools/hipcc/nvcc.h"
#include "util/tree.h"

bool nvcc_print_help(void)
{
    return fputs(
               "usage: nvcc [options] files...\n"
               "\n"
               "Compiles CUDA for every device that Rosehip has. Files ending in .cu are CUDA, and others are for the\n"
               "host alone. The options are those of NVIDIA's nvcc, and of hipcc. These matter most:\n"
               "\n"
               "  -c, -E, -o FILE           stop at an object or preprocessed text; name the output\n"
               "  -arch=sm_NN, -gencode     the value of __CUDA_ARCH__, which the device then answers as. Of several,\n"
               "                            the highest up to sm_86 is taken. The default is sm_75\n"
               "  --highest-arch=sm_NN      another limit than sm_86 for that choice\n"
               "  -O3, -g, -lineinfo        optimise the host's code; keep debug information; keep the kernels' lines\n"
               "  -dc, -rdc=true, -dlink    let device code use other files; link that code into an object\n"
               "  -Xcompiler, -Xlinker      give options to the host's compiler, which is clang, or to the linker\n"
               "  --use_fast_math           approximate division, roots and functions of floats\n"
               "  -fatbin, -cubin, -ptx     make a code object, for cuModuleLoad\n"
               "  --aot=TARGET,...          compile kernels now, so that the program needs no compiler to run\n"
               "  --help, --version\n",
               stdout) >= 0;
}

bool nvcc_print_version(void)
{
    return printf("Rosehip " RH_VERSION ", in the place of nvcc: NVIDIA (R) Cuda compiler driver\n"
                  "Cuda compilation tools, release %d.%d, V%d.%d.0\n",
                  RH_CUDA_MAJOR, RH_CUDA_MINOR, RH_CUDA_MAJOR, RH_CUDA_MINOR) > 0;
}

bool nvcc_list_architectures(const char *prefix)
{
    for (const unsigned *architecture = rh_cuda_architectures; *architecture; architecture++)
        printf("%s%u\n", prefix, *architecture);
    return true;
}

/* CMake links with the program that starts the last line, and gives other linkers the libraries in it. */
void nvcc_print_settings(unsigned architecture)
{
    const char *root = rh_tree_root();
    fprintf(stderr, "#$ NVVMIR_LIBRARY_DIR=%s/cuda/nvvm/libdevice\n", root); /* CMake takes only a root from it */
    fprintf(stderr, "#$ compiling with -arch compute_%u\n", architecture);
    fprintf(stderr,
            "#$ _HERE_=%s/cuda/bin\n#$ TOP=%s/cuda\n#$ PATH=%s/cuda/bin\n#$ INCLUDES=\"-I%s/cuda/include\"\n"
            "#$ LIBRARIES=\"-L%s/cuda/lib64\"\n"
            "#$ \"%s/lib/rosehip/bin/clang++\" \"-L%s/cuda/lib64\" -lcudadevrt -lcudart_static\n",
            root, root, root, root, root, root, root);
}
