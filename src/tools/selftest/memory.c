/* Checks of copies, fills, textures and pools. A copy or a fill must also leave the bytes around it alone. */
#include <string.h>

#include "tools/selftest/selftest.h"

enum kind { PAGEABLE, PINNED, DEVICE, KINDS };

static const char *const kind_names[] = {"pageable", "pinned", "device"};

/* Memory, and the host's record of what it should hold. */
struct area {
    char *bytes, *model;
};

static struct area area_of(enum kind kind, size_t size)
{
    char *model = (char *)noise(rh_divide_up(size, sizeof(unsigned)));
    return (struct area){
        kind == DEVICE ? sent(model, size) : memcpy((kind == PINNED ? pinned : on_host)(size), model, size), model};
}

static void try_line(enum kind to_kind, enum kind from_kind, size_t size, size_t to_offset, size_t from_offset)
{
    step("%zu bytes from %s memory + %zu to %s memory + %zu", size, kind_names[from_kind], from_offset,
         kind_names[to_kind], to_offset);
    size_t room = size + 64;
    struct area to = area_of(to_kind, room), from = area_of(from_kind, room);
    TRY(hipMemcpy(to.bytes + to_offset, from.bytes + from_offset, size, hipMemcpyDefault));
    memcpy(to.model + to_offset, from.model + from_offset, size);
    expect_bytes(to.bytes, to.model, room);
}

static void try_box(enum kind to_kind, enum kind from_kind, size_t depth, hipStream_t stream)
{
    enum { WIDTH = 37, HEIGHT = 5, TO_PITCH = 64, TO_ROWS = 7, FROM_PITCH = 45, FROM_ROWS = 6, ROOM = 2048 };
    step("a box of %dx%dx%zu from %s memory to %s memory", WIDTH, HEIGHT, depth, kind_names[from_kind],
         kind_names[to_kind]);
    struct area to = area_of(to_kind, ROOM), from = area_of(from_kind, ROOM);
    hipMemcpy3DParms box = {.srcPtr = {from.bytes, FROM_PITCH, FROM_PITCH, FROM_ROWS},
                            .srcPos = {2, 1, 0},
                            .dstPtr = {to.bytes, TO_PITCH, TO_PITCH, TO_ROWS},
                            .dstPos = {3, 0, 0},
                            .extent = {WIDTH, HEIGHT, depth},
                            .kind = hipMemcpyDefault};
    if (depth > 1)
        TRY(hipMemcpy3DAsync(&box, stream));
    else
        TRY(hipMemcpy2DAsync(to.bytes + 3, TO_PITCH, from.bytes + FROM_PITCH + 2, FROM_PITCH, WIDTH, HEIGHT,
                             hipMemcpyDefault, stream));
    TRY(hipStreamSynchronize(stream));
    for (size_t z = 0; z < depth; z++)
        for (size_t y = 0; y < HEIGHT; y++)
            memcpy(to.model + (z * TO_ROWS + y) * TO_PITCH + 3, from.model + (z * FROM_ROWS + y + 1) * FROM_PITCH + 2,
                   WIDTH);
    expect_bytes(to.bytes, to.model, ROOM);
}

void check_copies(void)
{
    hipStream_t stream = new_stream();
    for (enum kind to = 0; to < KINDS; to++)
        for (enum kind from = 0; from < KINDS; from++) {
            try_line(to, from, 1, 0, 0);
            try_line(to, from, 4099, 3, 1);
            try_line(to, from, 70000, 16, 32);
            try_box(to, from, 1, stream);
            try_box(to, from, 3, stream);
        }
    try_line(DEVICE, PAGEABLE, (5 << 20) + 1, 0, 0);
}

void check_fills(void)
{
    enum { ROOM = 20000, PITCH = 100, WIDTH = 37, HEIGHT = 9 };
    static const struct {
        size_t unit, offset, count;
    } fills[] = {{1, 0, 1}, {1, 3, 4099}, {1, 256, 16384}, {2, 6, 1001}, {4, 12, 3333}};
    for (enum kind kind = PINNED; kind < KINDS; kind++) {
        struct area area = area_of(kind, ROOM);
        for (size_t i = 0; i < RH_COUNT(fills); i++) {
            size_t unit = fills[i].unit, offset = fills[i].offset, count = fills[i].count;
            step("%zu words of %zu bytes in %s memory + %zu", count, unit, kind_names[kind], offset);
            unsigned value = *noise(1);
            TRY(unit == 1   ? hipMemset(area.bytes + offset, (unsigned char)value, count)
                : unit == 2 ? hipMemsetD16(area.bytes + offset, (unsigned short)value, count)
                            : hipMemsetD32(area.bytes + offset, (int)value, count));
            for (size_t k = 0; k < count; k++)
                memcpy(area.model + offset + k * unit, &value, unit);
            expect_bytes(area.bytes, area.model, ROOM);
        }
        step("rows of %s memory", kind_names[kind]);
        TRY(hipMemset2D(area.bytes + 1, PITCH, 0x5a, WIDTH, HEIGHT));
        for (size_t y = 0; y < HEIGHT; y++)
            memset(area.model + 1 + y * PITCH, 0x5a, WIDTH);
        expect_bytes(area.bytes, area.model, ROOM);
    }
}

void check_textures(void)
{
    enum { SIDE = 8, COUNT = SIDE * SIDE };
    step("linear memory, and an array with a linear filter");
    float texels[COUNT];
    for (size_t i = 0; i < COUNT; i++)
        texels[i] = (float)(i * i % 23);
    hipChannelFormatDesc format = {32, 0, 0, 0, hipChannelFormatKindFloat};
    hipResourceDesc linear = {hipResourceTypeLinear,
                              .res.linear = {sent(texels, sizeof texels), format, sizeof texels}};
    hipResourceDesc square = {.resType = hipResourceTypeArray};
    hipTextureDesc plain = {.filterMode = hipFilterModePoint};
    hipTextureDesc filtered = {{hipAddressModeClamp, hipAddressModeClamp}, .filterMode = hipFilterModeLinear};
    hipTextureObject_t line, image;
    size_t pitch = SIDE * sizeof *texels;
    TRY(hipMallocArray(&square.res.array.array, &format, SIDE, SIDE, 0));
    TRY(hipMemcpy2DToArray(square.res.array.array, 0, 0, texels, pitch, pitch, SIDE, hipMemcpyHostToDevice));
    TRY(hipCreateTextureObject(&line, &linear, &plain, NULL));
    TRY(hipCreateTextureObject(&image, &square, &filtered, NULL));
    float *out = on_device(2 * sizeof texels);
    RUN("sample", 1, COUNT, &out, &line, &image);
    out = fetched(out, 2 * sizeof texels);
    for (size_t i = 0; i < COUNT; i++) {
        expect_near("tex1Dfetch in thread", i, out[2 * i], texels[i], 0);
        expect_near("tex2D in thread", i, out[2 * i + 1], 0.75 * texels[i] + 0.25 * texels[i + (i % SIDE < SIDE - 1)],
                    0);
    }
}

void check_pools(void)
{
    enum { ROUNDS = 4 };
    if (!attribute(hipDeviceAttributeMemoryPoolsSupported))
        skip("the device has no pools");
    step("memory that is freed and used again with no wait");
    hipStream_t stream = new_stream();
    unsigned *wanted = noise(MIXED), *words = sent(wanted, MIXED_SIZE);
    for (unsigned round = 0; round < ROUNDS; round++) {
        void *spare;
        TRY(hipMallocAsync(&spare, (size_t)MIXED_SIZE << round % 2 * 8, stream));
        mix(stream, spare, words, round);
        mix(stream, words, spare, 0);
        TRY(hipFreeAsync(spare, stream));
        wanted = mixed(mixed(wanted, round), 0);
    }
    TRY(hipStreamSynchronize(stream));
    expect_words(words, wanted, MIXED);
}
