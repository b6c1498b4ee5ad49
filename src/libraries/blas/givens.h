/* Makes Givens rotations, plain and modified, as the reference BLAS defines them. Host code and kernels share this. */
#ifndef RH_LIBRARIES_BLAS_GIVENS_H
#define RH_LIBRARIES_BLAS_GIVENS_H

#include <math.h>

#include "libraries/common/number.h"

/* Each is a real and an imaginary part. */
struct rh_rotation {
    double a[2], b[2], c[2], s[2];
};

RH_SHARED void rh_make_real_rotation(struct rh_rotation *g)
{
    double a = g->a[0], b = g->b[0];
    bool a_leads = fabs(a) > fabs(b);
    double r = copysign(hypot(a, b), a_leads ? a : b);
    g->c[0] = r == 0 ? 1 : a / r;
    g->s[0] = r == 0 ? 0 : b / r;
    g->a[0] = r;
    g->b[0] = a_leads || r == 0 ? g->s[0] : g->c[0] == 0 ? 1 : 1 / g->c[0];
}

RH_SHARED void rh_make_complex_rotation(struct rh_rotation *g)
{
    double size = hypot(g->a[0], g->a[1]), norm = hypot(size, hypot(g->b[0], g->b[1]));
    double re = size == 0 ? 0 : g->a[0] / size, im = size == 0 ? 0 : g->a[1] / size;
    g->c[0] = size == 0 ? 0 : size / norm;
    g->s[0] = size == 0 ? 1 : (re * g->b[0] + im * g->b[1]) / norm;
    g->s[1] = size == 0 ? 0 : (im * g->b[0] - re * g->b[1]) / norm;
    g->a[0] = size == 0 ? g->b[0] : re * norm;
    g->a[1] = size == 0 ? g->b[1] : im * norm;
}

/* `h` is rotm's parameters: a flag, and then the matrix by columns. */
struct rh_transform {
    double d1, d2, x1, y1, h[5];
};

/* Whether the flag leaves that parameter in use. The others are implied, and are not written. */
RH_SHARED bool rh_transform_uses(double flag, int i)
{
    return !i || flag == -1 || (flag == 0 && (i == 2 || i == 3)) || (flag == 1 && (i == 1 || i == 4));
}

/* Keeps a weight between 2^-24 and 2^24, by scaling its row of the matrix. Returns that scale. */
RH_SHARED double rh_rescale_weight(double *weight, double *h, int row)
{
    double total = 1;
    while (*weight != 0 && fabs(*weight) < INFINITY && (fabs(*weight) <= 0x1p-24 || fabs(*weight) >= 0x1p24)) {
        double scale = fabs(*weight) < 1 ? 0x1p-12 : 0x1p12;
        *weight /= scale * scale;
        h[0] = -1;
        h[1 + row] *= scale;
        h[3 + row] *= scale;
        total *= scale;
    }
    return total;
}

RH_SHARED void rh_make_transform(struct rh_transform *t)
{
    double p1 = t->d1 * t->x1, p2 = t->d2 * t->y1, q1 = p1 * t->x1, q2 = p2 * t->y1, *h = t->h;
    bool keeps_order = fabs(q1) > fabs(q2);
    if (t->d1 >= 0 && p2 == 0) {
        h[0] = -2;
        return;
    }
    h[0] = keeps_order ? 0 : 1;
    h[1] = keeps_order ? 1 : p1 / p2;
    h[2] = keeps_order ? -t->y1 / t->x1 : -1;
    h[3] = keeps_order ? p2 / p1 : 1;
    h[4] = keeps_order ? 1 : t->x1 / t->y1;
    double u = h[1] * h[4] - h[2] * h[3], d1 = t->d1;
    if (t->d1 < 0 || (keeps_order ? u <= 0 : q2 < 0)) {
        h[0] = -1;
        h[1] = h[2] = h[3] = h[4] = t->d1 = t->d2 = t->x1 = 0;
        return;
    }
    t->d1 = (keeps_order ? d1 : t->d2) / u;
    t->d2 = (keeps_order ? t->d2 : d1) / u;
    t->x1 = (keeps_order ? t->x1 : t->y1) * u;
    t->x1 *= rh_rescale_weight(&t->d1, h, 0);
    rh_rescale_weight(&t->d2, h, 1);
}

#endif
