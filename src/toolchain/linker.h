/* Runs lld, which makes the images that AMD's GPUs load. */
#ifndef RH_TOOLCHAIN_LINKER_H
#define RH_TOOLCHAIN_LINKER_H

#include "util/buffer.h"

/* Puts the image in an empty buffer, or else the reason for which there is none. It writes no file. */
bool rh_link_image(const void *object, size_t size, struct rh_buffer *result);

#endif
