// Stencils and windows that an edge clips. On a GPU the warps that no edge touches take a path of their own.
#include <algorithm>

#include "engine.h"

// Rows hold three warps, so that the middle one may be far from every edge.
enum { WIDTH = 96, HEIGHT = 24, AREA = WIDTH * HEIGHT };

struct Image {
    const unsigned *in;
    unsigned *out;
    int width, height, radius;
};

template <class Body> __global__ void each_pixel(const unsigned *in, unsigned *out, int width, int height, int radius)
{
    int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
    if (x < width && y < height)
        Body::run(Image{in, out, width, height, radius}, x, y);
}

// The sizes hold still for long enough to become constants, and then change.
template <class Body> static void check_image()
{
    std::vector<unsigned> host_in(AREA);
    for (int k = 0; k < AREA; k++)
        host_in[k] = sample<unsigned>(k);
    Buffer<unsigned> in(AREA, sample<unsigned>);
    auto compare = [&](dim3 block, int width, int height, int radius) {
        std::vector<unsigned> expected(4 * AREA);
        for (int k = 0; k < width * height; k++)
            Body::run(Image{host_in.data(), expected.data(), width, height, radius}, k % width, k / width);
        Buffer<unsigned> out(4 * AREA);
        each_pixel<Body><<<dim3(WIDTH / block.x, HEIGHT / block.y), block>>>(in, out, width, height, radius);
        CHECK_EACH(out, expected[i]);
    };
    for (int launch = 0; launch < STEADY_LAUNCHES; launch++)
        compare(dim3(32, 4), WIDTH, HEIGHT, 2);
    wait_for_specialised_code();
    compare(dim3(32, 4), WIDTH, HEIGHT, 2);
    compare(dim3(32, 4), 77, 21, 1);
    compare(dim3(8, 3), 3, 2, 2);
}

#define PER_PIXEL(name)                                                                                                \
    struct name##_body {                                                                                               \
        static BOTH void run(Image m, int x, int y);                                                                   \
    };                                                                                                                 \
    TEST(name)                                                                                                         \
    {                                                                                                                  \
        check_image<name##_body>();                                                                                    \
    }                                                                                                                  \
    BOTH void name##_body::run(Image m, int x, int y)

PER_PIXEL(guarded_loads)
{
    unsigned sum = 0, count = 0;
    for (int v = y - 1; v <= y + 1; v++)
        for (int k = -2; k <= 2; k++)
            if (x + k >= 0 && x + k < m.width && v >= 0 && v < m.height) {
                sum = 3 * sum + m.in[v * m.width + x + k];
                count++;
            }
    m.out[y * m.width + x] = sum / count;
}

PER_PIXEL(guards_among_tests_of_the_data)
{
    unsigned sum = 0;
    for (int j = -m.radius; j <= m.radius; j++) {
        if (y + j < 0 || y + j >= m.height)
            continue;
        for (int k = -m.radius; k <= m.radius; k++) {
            if (x + k < 0 || x + k >= m.width)
                continue;
            unsigned value = m.in[(y + j) * m.width + x + k];
            if (value % 3 && x + k + 1 < m.width)
                value ^= m.in[(y + j) * m.width + x + k + 1];
            sum = 5 * sum + value;
        }
    }
    m.out[y * m.width + x] = sum;
}

PER_PIXEL(guards_in_a_loop_and_between_stores)
{
    for (int plane = 0; plane < 2; plane++) {
        unsigned sum = 0;
        for (int v = 0; v < m.height; v += 1 + m.in[x] % 7)
            for (int k = -4; k <= 4; k++)
                if (unsigned(x + k) < unsigned(m.width))
                    sum = 3 * sum + m.in[v * m.width + x + k] + plane;
        m.out[plane * AREA + y * m.width + x] = sum;
    }
}

// Each index is small only after it has wrapped.
PER_PIXEL(indices_that_wrap)
{
    unsigned sum = 0, far = 0u - m.radius * m.width, at = y * m.width + x + m.radius * m.width;
    for (unsigned k = 0; k < 8; k++)
        if (at + far + k - 4 < unsigned(m.width * m.height))
            sum = 3 * sum + m.in[at + far + k - 4];
    m.out[y * m.width + x] = sum;
}

PER_PIXEL(clipped_windows)
{
    unsigned sum = 0, best = 0, place = 0;
    for (int v = std::max(y - m.radius, 0); v <= std::min(y + m.radius, m.height - 1); v++)
        for (int u = std::max(x - 1, 0); u < std::min(x + 2, m.width); u++) {
            unsigned value = m.in[v * m.width + u];
            sum = 3 * sum + value;
            place = value > best ? v * m.width + u : place;
            best = std::max(best, value);
        }
    m.out[y * m.width + x] = sum;
    m.out[AREA + y * m.width + x] = place;
}

PER_PIXEL(windows_that_descend_store_and_follow_each_other)
{
    unsigned sum = 0, *own = m.out + 4 * (y * m.width + x);
    int u = std::min(x + 1, m.width - 1);
    for (; u > std::max(x - 3, -1); u--)
        own[x + 1 - u] = sum += m.in[y * m.width + u];
    for (unsigned k = u + 1; k < std::min<unsigned>(u + 6, m.width); k++)
        sum = 3 * sum + m.in[y * m.width + k];
    own[3] ^= sum;
}

PER_PIXEL(windows_at_the_end_of_the_integers)
{
    unsigned sum = 0, first = 0u - (x + y) / 32 * 6 - 1;
    do
        sum = 3 * sum + m.in[first % 64];
    while (++first < 0u - (x + y) / 32 * 6 + 11);
    m.out[y * m.width + x] = sum;
}

// Loads must not move above the stores that they read, or the quotients that place them.
PER_PIXEL(loads_after_divisions)
{
    unsigned *own = m.out + 4 * (y * m.width + x);
    for (int k = 0; k < 4; k++) {
        unsigned value = m.in[(y * m.width + x + k) % AREA];
        own[value % 4] = unsigned((float)(value >> 8) / (float)(own[k] % 100 + 3));
        own[k] += m.in[unsigned(value % 1024 / (k + 2.5f))];
    }
}
