/* A kernel's name, made long enough to be shortened. The C++ library's demangler is not ours to test, so a mangled
 * name is longer than it takes. */
#include "util/short_name.h"

#include "target.h"
#include "util/buffer.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    const char *text = (const char *)data;
    int length = (int)strnlen(text, size);
    char *names[] = {rh_format("%0*d%.*s", RH_SHORT_NAME, 0, length, text),
                     rh_format("_Z%.*s%1100s", length, text, "")};
    char *results[RH_COUNT(names)];
    HOLDS(rh_short_names((const char *const *)names, RH_COUNT(names), results));
    for (size_t i = 0; i < RH_COUNT(names); i++) {
        char *name = rh_short_name(names[i]);
        HOLDS(name && strlen(name) <= RH_SHORT_NAME);
        rh_kernel_name_matches("^a*b$", names[i]);
        free(name);
        free(results[i]);
        free(names[i]);
    }
    return 0;
}
