/* How the compiler's process is talked to. Its one argument is RH_VERSION, and its standard input and error are one
 * socket. It serves an order at a time, and ends when the other end closes.
 *
 * An order is followed by parcels (system/channel.h): ROSEHIP_LOG, ROSEHIP_SKIP, the kernel's name, libdevice's path,
 * and for each input a byte for `predates_chips` and its bitcode. The compiler sends RH_ORDER_TAKEN, what it has to
 * print, RH_ANSWER_FOLLOWS, the answer, and a parcel with the result or the reason why there is none. */
#ifndef RH_ABI_PROTOCOL_H
#define RH_ABI_PROTOCOL_H

#include "abi/request.h"

enum rh_order_kind { RH_ORDER_NOTHING, RH_ORDER_PACK, RH_ORDER_COMPILE, RH_ORDER_IDENTIFY };

struct rh_order {
    uint32_t kind;        /* enum rh_order_kind */
    uint32_t input_count; /* 0 for those of the order before */
    uint32_t listing;     /* enum rh_listing */
    uint32_t is_spare;    /* the process should end soon, unless another order comes */
    struct rh_target target;
    struct rh_facts facts;
};

enum { RH_ANSWER_FOLLOWS, RH_ORDER_TAKEN };

struct rh_answer_head {
    uint32_t outcome; /* enum rh_outcome */
    uint32_t is_last; /* the process is ending */
    struct rh_code_info info;
};

#endif
