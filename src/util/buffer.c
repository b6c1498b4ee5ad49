#include "util/buffer.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static bool reserve(struct rh_buffer *buffer, size_t extra)
{
    if (extra > SIZE_MAX / 4 - buffer->size)
        return false;
    size_t needed = buffer->size + extra + 1;
    if (needed <= buffer->capacity)
        return true;
    size_t capacity = RH_MAX(needed, 2 * buffer->capacity + 64);
    char *bytes = realloc(buffer->bytes, capacity);
    if (!bytes)
        return false;
    buffer->bytes = bytes;
    buffer->capacity = capacity;
    return true;
}

void *rh_buffer_extend(struct rh_buffer *buffer, size_t size)
{
    buffer->failed = buffer->failed || !reserve(buffer, size);
    if (buffer->failed)
        return NULL;
    buffer->size += size;
    return memset(buffer->bytes + buffer->size - size, 0, size + 1);
}

bool rh_buffer_append(struct rh_buffer *buffer, const void *bytes, size_t size)
{
    void *room = rh_buffer_extend(buffer, size);
    if (room && size)
        memcpy(room, bytes, size);
    return room != NULL;
}

bool rh_buffer_printf(struct rh_buffer *buffer, const char *format, ...)
{
    char *text;
    va_list arguments;
    va_start(arguments, format);
    int length = vasprintf(&text, format, arguments);
    va_end(arguments);
    if (length < 0) {
        buffer->failed = true;
        return false;
    }
    bool appended = rh_buffer_append(buffer, text, (size_t)length);
    free(text);
    return appended;
}

bool rh_buffer_align(struct rh_buffer *buffer, size_t alignment)
{
    return rh_buffer_extend(buffer, rh_align_up(buffer->size, alignment) - buffer->size) != NULL;
}

void rh_buffer_finish(struct rh_buffer *buffer)
{
    free(buffer->bytes);
    *buffer = (struct rh_buffer){0};
}

char *rh_format(const char *format, ...)
{
    char *text;
    va_list arguments;
    va_start(arguments, format);
    int length = vasprintf(&text, format, arguments);
    va_end(arguments);
    return length < 0 ? NULL : text;
}
