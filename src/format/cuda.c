#include "format/cuda.h"

#include <stdlib.h>
#include <string.h>

#include "util/words.h"

enum { OLDEST = 20, NEWEST = 199 };

const unsigned rh_cuda_architectures[] = {50, 52, 53, 60, 61, 62, 70, 72, 75, 80, 86, 87, 89, 90, 100, 101, 120, 0};

unsigned rh_cuda_architecture_named(const char *name)
{
    if (!rh_word_matches(name, "sm_* compute_* lto_*"))
        return 0;
    char *end;
    unsigned long number = strtoul(strchr(name, '_') + 1, &end, 10);
    end += *end == 'a' || *end == 'f';
    return number >= OLDEST && number <= NEWEST && !strcspn(end, "\",") ? (unsigned)number : 0;
}
