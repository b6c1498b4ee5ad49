/* A kernel's printf. An input is the format, a zero byte, and arguments: each a byte, and then a string of half that
 * length if it is odd, else a word. */
#include "devlib/host/format.h"
#include "devlib/services.h"
#include "target.h"
#include "util/buffer.h"

static void add_piece(struct rh_buffer *message, const uint8_t *bytes, size_t size, bool is_string)
{
    uint64_t tag = size << RH_PIECE_SIZE_SHIFT | (is_string ? RH_PIECE_STRING : 0);
    rh_buffer_append(message, &tag, sizeof tag);
    memcpy(rh_buffer_extend(message, rh_format_piece_words(tag) * sizeof tag), bytes, size);
}

static ssize_t count_bytes(void *total, const char *bytes, size_t size)
{
    (void)bytes;
    *(size_t *)total += size;
    return (ssize_t)size;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    struct rh_buffer message = {0};
    size_t at = strnlen((const char *)data, size);
    add_piece(&message, data, at++, true);
    while (at < size) {
        uint8_t head = data[at++];
        size_t length = RH_MIN(size - at, head % 2 ? head / 2 : sizeof(uint64_t));
        add_piece(&message, data + at, length, head % 2);
        at += length;
    }
    size_t total = 0;
    uint64_t *words = copy_of(message.bytes, message.size);
    FILE *stream = fopencookie(&total, "w", (cookie_io_functions_t){.write = count_bytes});
    int printed = rh_format_message(words, message.size / sizeof *words, stream);
    HOLDS(!fclose(stream) && total == (size_t)RH_MAX(printed, 0));
    free(words);
    rh_buffer_finish(&message);
    return 0;
}
