/* How a piece of a message (services.h) reaches the host. */
#ifndef RH_DEVLIB_MESSAGE_H
#define RH_DEVLIB_MESSAGE_H

#include "devlib/devlib.h"
#include "devlib/services.h"

/* Each target defines it. The piece holds `string` if its tag says so, and otherwise `word`. */
uint64_t __rh_send_piece(uint64_t chain, uint32_t tag, const char *string, uint64_t word);
/* Each target defines it. Ends a message, and returns the number of characters that it printed, or -1. */
uint64_t __rh_printf_result(uint64_t chain);

#endif
