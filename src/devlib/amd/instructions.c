/* A function for each of the instructions that inline assembly may use. */
#include "devlib/amd/amd.h"

union word {
    uint32_t u;
    int32_t i;
    float f;
    half2 h;
    bfloat2 b;
    short2 s;
    ushort2 w;
};

#define RH_INSTRUCTION(mnemonic, type, sources, ...)                                                                   \
    uint32_t __rh_isa_##mnemonic(uint32_t first, uint32_t second, uint32_t third, uint32_t old, bool clamps)           \
    {                                                                                                                  \
        union word a = {first}, b = {second}, c = {third}, d = {old};                                                  \
        (void)b, (void)c, (void)d, (void)clamps;                                                                       \
        return (union word){.type = (__VA_ARGS__)}.u;                                                                  \
    }
#include "devlib/amd/instructions.def"
