KERNEL void stencil_2d(int width, int height, GLOBAL const float *in, GLOBAL float *out)
{
    int x = GLOBAL_X, y = GLOBAL_Y, i = y * width + x;
    if (x > 0 && x < width - 1 && y > 0 && y < height - 1)
        out[i] = 0.2f * (in[i] + in[i - 1] + in[i + 1] + in[i - width] + in[i + width]);
}
