// Draws the Mandelbrot set on the default device, checks it against the host, and writes a picture.
// usage: mandelbrot [FILE.bmp]
#include <hip/hip_runtime.h>

#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <vector>

constexpr int width = 1600, height = 1200, limit = 512;

static void check(hipError_t error)
{
    if (error != hipSuccess) {
        std::fprintf(stderr, "HIP error: %s\n", hipGetErrorString(error));
        std::exit(1);
    }
}

// Spelling out each fused multiply-add makes the host and every device round alike.
__host__ __device__ static int escape_time(int column, int row)
{
    float real = fmaf(column, 3.2f / width, -2.25f), imaginary = fmaf(row, 2.4f / height, -1.2f);
    float x = 0, y = 0;
    int steps = 0;
    for (; steps < limit && fmaf(x, x, y * y) < 4; steps++) {
        float next_x = fmaf(x, x, fmaf(-y, y, real));
        y = fmaf(x + x, y, imaginary);
        x = next_x;
    }
    return steps;
}

__global__ void mandelbrot(int *steps)
{
    int column = blockIdx.x * blockDim.x + threadIdx.x, row = blockIdx.y * blockDim.y + threadIdx.y;
    if (column < width && row < height)
        steps[row * width + column] = escape_time(column, row);
}

// Returns the milliseconds that the kernel took.
static float draw(int *device_steps)
{
    dim3 block(32, 8), grid((width + block.x - 1) / block.x, (height + block.y - 1) / block.y);
    hipEvent_t start, stop;
    check(hipEventCreate(&start));
    check(hipEventCreate(&stop));
    check(hipEventRecord(start));
    mandelbrot<<<grid, block>>>(device_steps);
    check(hipGetLastError());
    check(hipEventRecord(stop));
    check(hipEventSynchronize(stop));
    float milliseconds = 0;
    check(hipEventElapsedTime(&milliseconds, start, stop));
    check(hipEventDestroy(start));
    check(hipEventDestroy(stop));
    return milliseconds;
}

static uint32_t colour(int steps)
{
    float heat = steps == limit ? 0 : sqrtf(steps / 48.0f);
    auto channel = [](float level) { return uint32_t(255 * fminf(fmaxf(level, 0), 1)); };
    return channel(1.3f * heat) << 16 | channel(heat - 0.45f) << 8 | channel(0.35f * heat);
}

static bool write_bmp(const char *path, const std::vector<int> &steps)
{
    // After "BM": the file's size and where its pixels start; then the picture's size, with one plane of 32 bits.
    std::vector<uint32_t> words = {54 + 4 * width * height, 0, 54, 40, width, height, 32 << 16 | 1, 0, 0, 0, 0, 0, 0};
    for (int count : steps)
        words.push_back(colour(count));
    std::FILE *file = std::fopen(path, "wb");
    bool written = file && std::fputs("BM", file) >= 0 && std::fwrite(words.data(), 4 * words.size(), 1, file);
    return file && !std::fclose(file) && written;
}

int main(int argc, char **argv) // NOLINT(bugprone-exception-escape)
{
    hipDeviceProp_t device;
    check(hipGetDeviceProperties(&device, 0));
    std::printf("Device: %s\n", device.name);

    std::vector<int> steps(width * height);
    int *device_steps = nullptr;
    check(hipMalloc(&device_steps, steps.size() * sizeof(int)));
    draw(device_steps); // the first launch compiles the kernel
    std::printf("Drew %d x %d pixels in %.1f ms\n", width, height, draw(device_steps));
    check(hipMemcpy(steps.data(), device_steps, steps.size() * sizeof(int), hipMemcpyDeviceToHost));
    check(hipFree(device_steps));

    int wrong = 0;
    for (int i = 0; i < width * height; i++)
        wrong += steps[i] != escape_time(i % width, i / width);
    if (wrong) {
        std::printf("FAILED: %d pixels differ from the host's\n", wrong);
        return 1;
    }
    std::printf("PASSED: every pixel matches the host's\n");

    const char *path = argc > 1 ? argv[1] : "mandelbrot.bmp";
    if (!write_bmp(path, steps)) {
        std::perror(path);
        return 1;
    }
    std::printf("Wrote %s\n", path);
}
