/* A CUDA source, of which only constraints, percent signs and blanks may change, and nothing more the second time. */
#include "toolchain/respell.h"
#include "target.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    char *text = copy_of(data, size);
    bool changed = rh_respell(text, size);
    HOLDS(changed == (memcmp(text, data, size) != 0));
    for (size_t i = 0; i < size; i++)
        HOLDS((uint8_t)text[i] == data[i] || (text[i] == ',' && (data[i] == ' ' || data[i] == '\t')) ||
              (data[i] == '%' ? text[i] == '$' : text[i] == 'v' && strchr("lhfdcq", data[i])));
    HOLDS(!rh_respell(text, size));
    free(text);
    return 0;
}
