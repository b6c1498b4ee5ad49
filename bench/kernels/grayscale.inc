KERNEL void grayscale(int width, int height, GLOBAL const unsigned char *rgb, GLOBAL unsigned char *gray)
{
    int x = GLOBAL_X, y = GLOBAL_Y;
    if (x < width && y < height) {
        int i = y * width + x;
        gray[i] = (77 * rgb[3 * i] + 150 * rgb[3 * i + 1] + 29 * rgb[3 * i + 2]) >> 8;
    }
}
