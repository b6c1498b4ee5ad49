KERNEL void stencil_3d(int nx, int ny, int nz, GLOBAL const double *in, GLOBAL double *out)
{
    int x = GLOBAL_X, y = GLOBAL_Y, z = GLOBAL_Z;
    if (x < 1 || x >= nx - 1 || y < 1 || y >= ny - 1 || z < 1 || z >= nz - 1)
        return;
    int plane = nx * ny, i = z * plane + y * nx + x;
    out[i] = 0.4 * in[i] + 0.1 * (in[i - 1] + in[i + 1] + in[i - nx] + in[i + nx] + in[i - plane] + in[i + plane]);
}
