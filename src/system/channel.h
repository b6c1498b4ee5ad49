/* Whole messages over a stream socket. Each function fails if the other end has gone, and raises no signal. */
#ifndef RH_SYSTEM_CHANNEL_H
#define RH_SYSTEM_CHANNEL_H

#include <stdbool.h>
#include <stddef.h>

bool rh_channel_send(int socket, const void *bytes, size_t size);
bool rh_channel_receive(int socket, void *bytes, size_t size);

/* A parcel is some bytes that follow their size. */
bool rh_channel_send_parcel(int socket, const void *bytes, size_t size);
/* Returns them with a zero byte after, for the caller to free. NULL on failure; errno is ENOMEM if that is why. */
char *rh_channel_receive_parcel(int socket, size_t *size);

#endif
