// A square filter of any radius, clamped at the edges.
KERNEL void convolve(int width, int height, int radius, GLOBAL const float *filter, GLOBAL const float *in,
                     GLOBAL float *out)
{
    int x = GLOBAL_X, y = GLOBAL_Y;
    if (x >= width || y >= height)
        return;
    float sum = 0;
    for (int dy = -radius; dy <= radius; dy++)
        for (int dx = -radius; dx <= radius; dx++) {
            int column = min(max(x + dx, 0), width - 1), row = min(max(y + dy, 0), height - 1);
            sum += filter[(dy + radius) * (2 * radius + 1) + dx + radius] * in[row * width + column];
        }
    out[y * width + x] = sum;
}
