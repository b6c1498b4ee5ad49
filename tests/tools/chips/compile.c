/* Gives hiprtc its own arguments, and prints the chip and the warp size that the kernel saw. */
#include <hip/hip_runtime_api.h>
#include <hip/hiprtc.h>
#include <stdio.h>

int main(int argc, const char **argv)
{
    static const char source[] = "#ifndef LANES\n#define LANES warpSize\n#endif\n"
                                 "extern \"C\" __global__ void k() { printf(\"%s:%d\", __amdgcn_processor__ + 3, "
                                 "(int)LANES); }";
    static char code[1 << 20];
    hiprtcProgram program;
    hipModule_t module;
    hipFunction_t kernel;
    return hiprtcCreateProgram(&program, source, "k.hip", 0, NULL, NULL) ||
           hiprtcCompileProgram(program, argc - 1, argv + 1) || hiprtcGetCode(program, code) ||
           hipModuleLoadData(&module, code) || hipModuleGetFunction(&kernel, module, "k") ||
           hipModuleLaunchKernel(kernel, 1, 1, 1, 1, 1, 1, 0, NULL, NULL, NULL) || hipDeviceSynchronize();
}
