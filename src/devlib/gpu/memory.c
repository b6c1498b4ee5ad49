/* Sixteen aligned bytes go as one access. Not every GPU has an atomic that says so. */
#include "devlib/amd/amd.h"

word4 __rh_load_whole(const word4 *address)
{
    return *(const volatile word4 *)address;
}

void __rh_store_whole(word4 *address, word4 value)
{
    *(volatile word4 *)address = value;
}
