/* printf, as clang lowers it, and failed assertions. */
#include "devlib/conversion.h"
#include "devlib/message.h"

RH_INLINE uint32_t make_tag(uint32_t size, uint32_t flags, bool is_last)
{
    return size << RH_PIECE_SIZE_SHIFT | flags | (is_last ? RH_PIECE_LAST : 0);
}

RH_INLINE uint64_t send_word(uint64_t chain, uint64_t word, bool is_last)
{
    return __rh_send_piece(chain, make_tag(sizeof word, 0, is_last), NULL, word);
}

uint64_t __ockl_printf_begin(uint64_t version)
{
    (void)version;
    return RH_MESSAGE_OUTPUT;
}

uint64_t __ockl_fprintf_stdout_begin(void)
{
    return RH_MESSAGE_OUTPUT;
}

uint64_t __ockl_fprintf_stderr_begin(void)
{
    return RH_MESSAGE_ERROR;
}

/* `size` counts the final zero byte, and is zero for a null pointer. */
uint64_t __ockl_printf_append_string_n(uint64_t chain, const char *string, uint64_t size, uint32_t is_last)
{
    uint32_t kept = size < RH_PIECE_MAX_SIZE ? size : RH_PIECE_MAX_SIZE;
    return __rh_send_piece(chain, make_tag(kept, RH_PIECE_STRING, is_last), string, 0);
}

/* Not a loop, so that a constant count leaves only the calls that are made. */
uint64_t __ockl_printf_append_args(uint64_t chain, uint32_t count, uint64_t a, uint64_t b, uint64_t c, uint64_t d,
                                   uint64_t e, uint64_t f, uint64_t g, uint32_t is_last)
{
#define SEND(index, word)                                                                                              \
    if (count > (index))                                                                                               \
    chain = send_word(chain, word, is_last && count == (index) + 1)
    SEND(0, a);
    SEND(1, b);
    SEND(2, c);
    SEND(3, d);
    SEND(4, e);
    SEND(5, f);
    SEND(6, g);
#undef SEND
    return chain;
}

uint64_t __ockl_fprintf_append_string_n(uint64_t chain, const char *string, uint64_t size, uint32_t is_last)
{
    return __ockl_printf_append_string_n(chain, string, size, is_last);
}

uint64_t __ockl_fprintf_append_args(uint64_t chain, uint32_t count, uint64_t a, uint64_t b, uint64_t c, uint64_t d,
                                    uint64_t e, uint64_t f, uint64_t g, uint32_t is_last)
{
    return __ockl_printf_append_args(chain, count, a, b, c, d, e, f, g, is_last);
}

RH_INLINE uint64_t send_string(uint64_t chain, const char *string, bool is_last)
{
    uint32_t size = 0;
    for (bool more = string; more && size < RH_PIECE_MAX_SIZE; size++)
        more = string[size];
    return __ockl_printf_append_string_n(chain, string, size, is_last);
}

/* The compiler calls this for a pointer that may be a string. Copies of its loops would be slow to compile. */
__attribute__((noinline)) uint64_t __rh_printf_append_pointer(uint64_t chain, const char *format, uint32_t index,
                                                              const char *pointer, uint32_t is_last)
{
    return rh_is_string_argument(format, index) ? send_string(chain, pointer, is_last)
                                                : send_word(chain, (uint64_t)pointer, is_last);
}

_Noreturn void __rh_assert_fail(const char *condition, const char *file, uint32_t line, const char *function)
{
    static const char format[] =
        "%s:%u: %s: block: [%u,%u,%u], thread: [%u,%u,%u] Device-side assertion `%s' failed.\n";
    uint64_t chain = __ockl_printf_append_string_n(RH_MESSAGE_ASSERTION, format, sizeof format, false);
    chain = send_string(chain, file, false);
    chain = send_word(chain, line, false);
    chain = send_string(chain, function, false);
    chain = __ockl_printf_append_args(chain, 6, __rh_block_id_x(), __rh_block_id_y(), __rh_block_id_z(),
                                      __rh_thread_id_x(), __rh_thread_id_y(), __rh_thread_id_z(), 0, false);
    send_string(chain, condition, true);
    __rh_trap();
}

_Noreturn void __rh_abort(void)
{
    static const char format[] = "block: [%u,%u,%u], thread: [%u,%u,%u] called abort().\n";
    uint64_t chain = __ockl_printf_append_string_n(RH_MESSAGE_ERROR, format, sizeof format, false);
    __ockl_printf_append_args(chain, 6, __rh_block_id_x(), __rh_block_id_y(), __rh_block_id_z(), __rh_thread_id_x(),
                              __rh_thread_id_y(), __rh_thread_id_z(), 0, true);
    __rh_trap();
}
