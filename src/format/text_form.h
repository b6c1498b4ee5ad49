/* A code object or bitcode as text. It stands in for PTX, which programs keep in C strings. */
#ifndef RH_FORMAT_TEXT_FORM_H
#define RH_FORMAT_TEXT_FORM_H

#include "util/buffer.h"

/* Appends the text, without a null. Fails if memory runs out. */
bool rh_text_form_write(const void *bytes, size_t size, struct rh_buffer *text);

/* These read up to `size` bytes or a null, whichever comes first. */
bool rh_is_text_form(const char *text, size_t size);
/* Appends the bytes, up to any damage, which their reader will notice. Fails if memory runs out. */
bool rh_text_form_read(const char *text, size_t size, struct rh_buffer *bytes);

#endif
