KERNEL void mandelbrot(int width, int height, int limit, GLOBAL int *counts)
{
    int column = GLOBAL_X, row = GLOBAL_Y;
    if (column >= width || row >= height)
        return;
    float cx = 3.0f * column / width - 2.0f, cy = 2.5f * row / height - 1.25f, x = 0, y = 0;
    int count = 0;
    while (count < limit && x * x + y * y <= 4.0f) {
        float next = x * x - y * y + cx;
        y = 2.0f * x * y + cy;
        x = next;
        count++;
    }
    counts[row * width + column] = count;
}
