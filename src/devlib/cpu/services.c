/* Calls keep a kernel that prints, asserts or allocates small, and free of loops that wait. */
#include "devlib/message.h"

uint64_t __rh_send_piece(uint64_t chain, uint32_t tag, const char *string, uint64_t word)
{
    return rh_services_send(__rh_services(), chain, tag, string, word);
}

uint64_t __rh_printf_result(uint64_t chain)
{
    return __rh_send_piece(chain, RH_PIECE_QUESTION | RH_PIECE_LAST, NULL, 0);
}

uint64_t __ockl_dm_alloc(uint64_t size)
{
    return rh_services_allocate(__rh_services(), size, __rh_block_id_x());
}

void __ockl_dm_dealloc(uint64_t address)
{
    rh_services_free(__rh_services(), address, __rh_block_id_x());
}
