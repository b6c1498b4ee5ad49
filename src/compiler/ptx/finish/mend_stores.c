/* LLVM stores the low bits of a wide register by naming a narrow type, and keeps floats in the same registers as
 * integers. If a floating-point instruction wrote the register, ptxas 13.0 stores its value converted to an integer
 * instead of its bits. So the text is rewritten to store from the result of an integer conversion. */
#include <stdlib.h>
#include <string.h>

#include "compiler/ptx/finish/finish.h"
#include "util/buffer.h"

/* Of a register as LLVM names them, or 0 for one of another kind. */
static unsigned width_of(const char *name)
{
    if (strncmp(name, "%r", 2) != 0)
        return 0;
    return name[2] == 's' ? 16 : name[2] == 'd' ? 64 : name[2] >= '0' && name[2] <= '9' ? 32 : 0;
}

static size_t name_length(const char *name)
{
    return strcspn(name, ",};\n");
}

/* Takes a line such as "\tst.global.v2.b8 \t[%rd1], {%r1, %r2};\n". Returns where its registers start, or NULL if it is
 * not a store from registers wider than its type. */
static const char *truncated_registers(const char *line, const char *end)
{
    if (strncmp(line, "\tst.", strlen("\tst.")) != 0)
        return NULL;
    const char *type = memrchr(line, '.', strcspn(line, " \n")), *address_end = memchr(line, ']', end - line);
    const char *first = address_end ? memchr(address_end, '%', end - address_end) : NULL;
    unsigned bits = (unsigned)strtoul(type + 2, NULL, 10);
    return first && bits && width_of(first) > bits ? first : NULL;
}

static const char *next_register(const char *after, const char *end)
{
    const char *next = memchr(after, '%', end - after);
    return next ? next : end;
}

static void rewrite(struct rh_buffer *text, const char *line, const char *first, const char *end)
{
    unsigned width = width_of(first), other = width == 32 ? 16 : 32, count = 0;
    rh_buffer_printf(text, "\t{\n");
    for (const char *name = first; name < end; name = next_register(name + 1, end), count++)
        rh_buffer_printf(text, "\t.reg .b%u %%low%u;\n\tcvt.u%u.u%u %%low%u, %.*s;\n", other, count, other, width,
                         count, (int)name_length(name), name);
    count = 0;
    for (const char *name = first; name < end; name = next_register(line, end)) {
        rh_buffer_printf(text, "%.*s%%low%u", (int)(name - line), line, count++);
        line = name + name_length(name);
    }
    rh_buffer_printf(text, "%.*s\t}\n", (int)(end - line), line);
}

bool rh_ptx_mend_stores(struct rh_code *code)
{
    struct rh_buffer text = {0};
    for (const char *line = code->bytes, *end; *line; line = end) {
        end = strchrnul(line, '\n');
        end += *end != 0;
        const char *first = truncated_registers(line, end);
        if (first)
            rewrite(&text, line, first, end);
        else
            rh_buffer_append(&text, line, (size_t)(end - line));
    }
    if (text.failed) {
        rh_buffer_finish(&text);
        return false;
    }
    free(code->bytes);
    code->bytes = text.bytes;
    code->size = text.size + 1;
    return true;
}
