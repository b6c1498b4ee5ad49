/* Kernels bound by memory: streams and stencils. */
#include "suite.h"

static struct problem saxpy_of(int n)
{
    return (struct problem){
        {n / 256, 1, 1}, {256, 1, 1}, {integer(n), real(0.5f), input(FLOATS, n), output(FLOATS, n)}, .bytes = 12.0 * n};
}

static struct problem saxpy(int scale)
{
    return saxpy_of(scale << 23);
}

static struct problem small_saxpy(int scale)
{
    (void)scale;
    return saxpy_of(1024);
}

static void saxpy_loop(const struct problem *p)
{
    const int n = INTEGER(0);
    const float a = REAL(1), *x = ARRAY(2);
    float *y = ARRAY(3);
#pragma omp parallel for
    for (int i = 0; i < n; i++)
        y[i] = a * x[i] + y[i];
}

const struct benchmark saxpy_benchmark = {"saxpy", saxpy, saxpy_loop, .tolerance = 1e-6};
const struct benchmark whole_program_benchmark = {"whole_program",   small_saxpy,           saxpy_loop,
                                                  .tolerance = 1e-6, .kind = WHOLE_PROGRAM, .kernel = "saxpy"};

static struct problem triad(int scale)
{
    int n = scale << 23;
    return (struct problem){{1024 * scale, 1, 1},
                            {256, 1, 1},
                            {integer(n / 4), real(3), input(FLOATS, n), input(FLOATS, n), output(FLOATS, n)},
                            .bytes = 12.0 * n};
}

static void triad_loop(const struct problem *p)
{
    const int n = 4 * INTEGER(0);
    const float scale = REAL(1), *a = ARRAY(2), *b = ARRAY(3);
    float *out = ARRAY(4);
#pragma omp parallel for
    for (int i = 0; i < n; i++)
        out[i] = a[i] + scale * b[i];
}

const struct benchmark triad_float4_benchmark = {"triad_float4", triad, triad_loop, .tolerance = 1e-6};

static struct problem particles(int scale)
{
    int n = scale << 21;
    return (struct problem){
        {n / 256, 1, 1}, {256, 1, 1}, {integer(n), real(0.01f), output(FLOATS, 7 * n)}, .bytes = 56.0 * n};
}

static void particles_loop(const struct problem *p)
{
    const int n = INTEGER(0);
    const float dt = REAL(1);
    struct {
        float x, y, z, vx, vy, vz, mass;
    } *all = ARRAY(2);
#pragma omp parallel for
    for (int i = 0; i < n; i++) {
        all[i].vz -= dt * all[i].mass;
        all[i].x += dt * all[i].vx;
        all[i].y += dt * all[i].vy;
        all[i].z += dt * all[i].vz;
    }
}

const struct benchmark particles_benchmark = {"particles", particles, particles_loop, .tolerance = 1e-6, .floor = 1};

static struct problem grayscale(int scale)
{
    int width = 3840, height = 2160 * scale, n = width * height;
    return (struct problem){{width / 16, height / 16, 1},
                            {16, 16, 1},
                            {integer(width), integer(height), input(BYTES, 3 * n), output(BYTES, n)},
                            .bytes = 4.0 * n};
}

static void grayscale_loop(const struct problem *p)
{
    const int n = INTEGER(0) * INTEGER(1);
    const uint8_t *rgb = ARRAY(2);
    uint8_t *gray = ARRAY(3);
#pragma omp parallel for
    for (int i = 0; i < n; i++)
        gray[i] = (77 * rgb[3 * i] + 150 * rgb[3 * i + 1] + 29 * rgb[3 * i + 2]) >> 8;
}

const struct benchmark grayscale_benchmark = {"grayscale", grayscale, grayscale_loop, .tolerance = 0};

static struct problem stencil_2d(int scale)
{
    int width = 3000, height = 2000 * scale, n = width * height;
    return (struct problem){{(width + 15) / 16, height / 16, 1},
                            {16, 16, 1},
                            {integer(width), integer(height), input(FLOATS, n), output(FLOATS, n)},
                            .bytes = 8.0 * n};
}

static void stencil_2d_loop(const struct problem *p)
{
    const int width = INTEGER(0), height = INTEGER(1);
    const float *in = ARRAY(2);
    float *out = ARRAY(3);
#pragma omp parallel for
    for (int y = 1; y < height - 1; y++)
        for (int i = y * width + 1; i < (y + 1) * width - 1; i++)
            out[i] = 0.2f * (in[i] + in[i - 1] + in[i + 1] + in[i - width] + in[i + width]);
}

const struct benchmark stencil_2d_benchmark = {"stencil_2d", stencil_2d, stencil_2d_loop, .tolerance = 1e-6};

static struct problem stencil_3d(int scale)
{
    int side = 192, depth = 96 * scale, n = side * side * depth;
    return (struct problem){{side / 32, side / 4, depth / 2},
                            {32, 4, 2},
                            {integer(side), integer(side), integer(depth), input(DOUBLES, n), output(DOUBLES, n)},
                            .bytes = 16.0 * n};
}

static void stencil_3d_loop(const struct problem *p)
{
    const int nx = INTEGER(0), ny = INTEGER(1), nz = INTEGER(2), plane = nx * ny;
    const double *in = ARRAY(3);
    double *out = ARRAY(4);
#pragma omp parallel for
    for (int z = 1; z < nz - 1; z++)
        for (int y = 1; y < ny - 1; y++)
            for (int x = 1; x < nx - 1; x++) {
                int i = z * plane + y * nx + x;
                out[i] = 0.4 * in[i] +
                         0.1 * (in[i - 1] + in[i + 1] + in[i - nx] + in[i + nx] + in[i - plane] + in[i + plane]);
            }
}

const struct benchmark stencil_3d_benchmark = {"stencil_3d", stencil_3d, stencil_3d_loop, .tolerance = 1e-14};

static struct problem transpose(int scale)
{
    int width = 2400, height = 1760 * scale, n = width * height;
    return (struct problem){{width / 32, height / 32, 1},
                            {32, 8, 1},
                            {integer(width), integer(height), input(FLOATS, n), output(FLOATS, n)},
                            .bytes = 8.0 * n};
}

static void transpose_loop(const struct problem *p)
{
    const int width = INTEGER(0), height = INTEGER(1);
    const float *in = ARRAY(2);
    float *out = ARRAY(3);
#pragma omp parallel for
    for (int top = 0; top < height; top += 32)
        for (int x = 0; x < width; x++)
            for (int y = top; y < top + 32; y++)
                out[x * height + y] = in[y * width + x];
}

const struct benchmark transpose_benchmark = {"transpose", transpose, transpose_loop, .tolerance = 0};
