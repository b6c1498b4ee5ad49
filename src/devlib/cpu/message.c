/* A call keeps a kernel that prints or asserts small, and free of loops that wait. */
#include "devlib/message.h"

uint64_t __rh_send_piece(uint64_t chain, uint32_t tag, const char *string, uint64_t word)
{
    return rh_services_send(__rh_services(), chain, tag, string, word);
}
