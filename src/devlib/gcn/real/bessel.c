/* The Bessel functions of orders 0 and 1. Near their zeros only the absolute error is small. The formulas are
 * Abramowitz and Stegun's 9.1.10, 9.1.11, 9.2.5 and 9.2.6, with fits at Chebyshev's nodes in place of the series. */
#include "devlib/gcn/real/table.h"
#include "devlib/real/trigonometric.h"

real OCML(sincos)(real x, RH_PRIVATE real *cosine);

enum { NEAR_TERMS = EITHER(7, 12), FAR_TERMS = EITHER(7, 19) };

/* For each order n and x below 4, in x^2 / 8 - 1: (J / (x / 2)^n - 1) / x^2, and (Y - 2 (J log(x) - n / x) / pi) / x^n.
 */
#ifdef RH_DOUBLE
static const real near_fits[2][2][NEAR_TERMS] = {
    {{-0x1.3250f9d9471adp-3, 0x1.42dc723e41fbep-4, -0x1.355ef74636a57p-6, 0x1.48236b508607bp-9, -0x1.b729d160f0e98p-13,
      0x1.93fffdce33b6dp-17, -0x1.0f13a4ac5bf52p-21, 0x1.150f58ce647b8p-26, -0x1.bdc0f6e2f5a4dp-32,
      0x1.2198b43a0a254p-37, -0x1.366e30a2f7802p-43, 0x1.16eeb1653733p-49},
     {0x1.1de47f3d61dbbp-1, 0x1.a1331a69b9ad2p-5, -0x1.9d62c655f0455p-2, 0x1.3403132dcde1p-3, -0x1.9408055c4321bp-6,
      0x1.343e1fcd27f81p-9, -0x1.36d3e48879edep-13, 0x1.bf1726016777ap-18, -0x1.e2dff94444aa3p-23,
      0x1.968175cb92654p-28, -0x1.12a87d03e93c6p-33, 0x1.302334dbd0e29p-39}},
    {{-0x1.6f1d3f45d9e32p-4, 0x1.e6622b6496424p-6, -0x1.4f69726975ae7p-8, 0x1.15c52177f5b57p-11, -0x1.312fe856d1abdp-15,
      0x1.dc9ab6875ac6cp-20, -0x1.15f2d35a84e41p-24, 0x1.f69f9f84d3878p-30, -0x1.6a9c37d9c6b15p-35,
      0x1.ab2da0806a1d7p-41, -0x1.a2d85b46788dap-47, 0x1.5ad4c9db03a87p-53},
     {0x1.51dd34f6a80cp-4, 0x1.369daf19b82a4p-3, -0x1.9cc7b4993edeap-4, 0x1.79eb3dc1c8d59p-6, -0x1.6fd45fc637c6ep-9,
      0x1.c22abaa98d851p-13, -0x1.7c6b170a09e1dp-17, 0x1.d7d9ec14d6248p-22, -0x1.c0736d0dc6037p-27,
      0x1.514dc2f8cf45ap-32, -0x1.9c0dbf796d724p-38, 0x1.a081f4f4cfbfcp-44}}};
#else
static const real near_fits[2][2][NEAR_TERMS] = {{{-0x1.3250fap-3f, 0x1.42dc72p-4f, -0x1.355ef8p-6f, 0x1.4822f2p-9f,
                                                   -0x1.b729ap-13f, 0x1.94f292p-17f, -0x1.0f7532p-21f},
                                                  {0x1.1de48p-1f, 0x1.a134a2p-5f, -0x1.9d62c8p-2f, 0x1.340004p-3f,
                                                   -0x1.940732p-6f, 0x1.35c5c4p-9f, -0x1.37a74cp-13f}},
                                                 {{-0x1.6f1d4p-4f, 0x1.e6622cp-6f, -0x1.4f6972p-8f, 0x1.15c4eap-11f,
                                                   -0x1.312fd4p-15f, 0x1.dd76bap-20f, -0x1.16422cp-24f},
                                                  {0x1.51dd34p-4f, 0x1.369db6p-3f, -0x1.9cc7b4p-4f, 0x1.79e9ap-6f,
                                                   -0x1.6fd3fep-9f, 0x1.c3c7f6p-13f, -0x1.7d2f66p-17f}}};
#endif

/* From 4 on, in 8 / x - 1: Hankel's P and Q, over the root of pi. */
#ifdef RH_DOUBLE
static const real far_fits[2][2][FAR_TERMS] = {
    {{0x1.208e19313e93dp-1, -0x1.3663529835995p-10, -0x1.1bf0b9cb60953p-11, 0x1.75901f6999c67p-15, 0x1.4ce92b8fa2fap-18,
      -0x1.3ca4ac93d85bap-19, 0x1.5adf535274e35p-22, 0x1.e7cd0bc0db9aep-25, -0x1.8e4ce2890de81p-25,
      0x1.cab58776d9bdbp-27, -0x1.d918a4e4d839bp-31, -0x1.57df8e18e4aadp-30, 0x1.baa21a6cf98d3p-31,
      -0x1.596f12dd093ebp-32, 0x1.ee27208ac87dep-35, 0x1.e645dc2210acp-35, -0x1.8388d828645e6p-35,
      0x1.95a898070b998p-39, 0x1.11f3b6078adbap-38},
     {-0x1.1e55fc0077561p-7, -0x1.197caa7346f8ep-7, 0x1.b905d6c827926p-13, 0x1.b90d83433ac36p-15,
      -0x1.587fc5a963632p-17, 0x1.a366bc486f062p-24, 0x1.ff6007e489bdcp-22, -0x1.3e9eefe0f1654p-23,
      0x1.dd82e45c0d3f1p-27, 0x1.2dae27a1180e2p-27, -0x1.7f2d8214f611dp-28, 0x1.ca99e0427f688p-30,
      -0x1.12a48f18422afp-33, -0x1.75bda1e2cd5b2p-33, 0x1.37bc2337a2362p-33, -0x1.5a4fb4affc23ep-34,
      0x1.b69be3cdafb0ep-37, 0x1.137467167117p-36, -0x1.e71f2d9706f9dp-38}},
    {{0x1.21626d0578553p-1, 0x1.055b9368fb7ap-9, 0x1.e82a2246b530bp-11, -0x1.ed022f07c24a7p-15, -0x1.e2cf1c47d5164p-18,
      0x1.89561f9127c77p-19, -0x1.80d721df70158p-22, -0x1.42c93b6b3ddadp-24, 0x1.d1841849e45f7p-25,
      -0x1.f9b65056f8c37p-27, 0x1.7a15f8c3f6b67p-31, 0x1.95de7d52196b2p-30, -0x1.ed45ff6cda566p-31,
      0x1.722d56312e736p-32, -0x1.e2114bbd1f246p-35, -0x1.14c1f49a73b74p-34, 0x1.a6a8bb8e81c7ep-35,
      -0x1.7038be2e95bb7p-39, -0x1.3687e9d9e54a8p-38},
     {0x1.af846dbd11121p-6, 0x1.ac160b1849dbp-6, -0x1.3a33a21a09edp-12, -0x1.472938bb20ce4p-14, 0x1.b49e95e5090dap-17,
      0x1.2395190339d1fp-25, -0x1.3d6970eddfa4bp-21, 0x1.6e81201c5f85bp-23, -0x1.cec201ccf5225p-27,
      -0x1.6f084f120e209p-27, 0x1.b1f3ca5e2f05fp-28, -0x1.eea561a310b1fp-30, 0x1.b92d46cd16489p-34,
      0x1.ba624131ee8afp-33, -0x1.59b5d655ad50fp-33, 0x1.6e874f6dc5752p-34, -0x1.a13722a53ff11p-37,
      -0x1.2b7f7ceaf347ap-36, 0x1.022bd0bae93ffp-37}}};
#else
static const real far_fits[2][2][FAR_TERMS] = {{{0x1.208e1ap-1f, -0x1.3662c2p-10f, -0x1.1bf166p-11f, 0x1.75024cp-15f,
                                                 0x1.4f9ee8p-18f, -0x1.2bdff6p-19f, 0x1.03d88p-22f},
                                                {-0x1.1e55fcp-7f, -0x1.197cc8p-7f, 0x1.b90616p-13f, 0x1.ba0444p-15f,
                                                 -0x1.58a4a4p-17f, -0x1.2b4426p-23f, 0x1.063b5p-21f}},
                                               {{0x1.21626ep-1f, 0x1.055b38p-9f, 0x1.e82aeap-11f, -0x1.ec4e9p-15f,
                                                 -0x1.e5f3bp-18f, 0x1.73ee22p-19f, -0x1.1bbdc2p-22f},
                                                {0x1.af846ep-6f, 0x1.ac161cp-6f, -0x1.3a33b6p-12f, -0x1.47b678p-14f,
                                                 0x1.b4b7ccp-17f, 0x1.481d7ep-22f, -0x1.42bc64p-21f}}};
#endif

RH_INLINE real near(real x, int32_t order, bool is_second_kind)
{
    real t = x * x, u = fused(t, 0.125f, -1), power = order ? x : 1;
    real j = fused(t, from_table(u, near_fits[order][0], NEAR_TERMS), 1) * (order ? 0.5f * x : 1);
    if (!is_second_kind)
        return j;
    real y = fused(TWO_OVER_PI * j, OCML(log)(x), power * from_table(u, near_fits[order][1], NEAR_TERMS));
    return order ? pick(x == 0, -INF, y - TWO_OVER_PI / x) : y;
}

/* The phase is x less an eighth of a turn, and a quarter less for order 1 and for the second kind. */
RH_INLINE real far(real x, int32_t order, bool is_second_kind)
{
    real cosine, sine = OCML(sincos)(x, (RH_PRIVATE real *)&cosine), u = 8 / x - 1;
    real p = from_table(u, far_fits[order][0], FAR_TERMS), q = from_table(u, far_fits[order][1], FAR_TERMS);
    int32_t quarters = order + is_second_kind;
    real sum = sine + cosine, difference = sine - cosine;
    real value = quarters == 1 ? fused(p, difference, q * sum) : fused(p, sum, -q * difference);
    return pick(x == INF, 0, (quarters == 2 ? -value : value) * OCML(rsqrt)(x));
}

RH_INLINE real bessel(real x, int32_t order, bool is_second_kind)
{
    return x < 4 ? near(x, order, is_second_kind) : far(x, order, is_second_kind);
}

real OCML(j0)(real x)
{
    return bessel(ABS(x), 0, false);
}

real OCML(j1)(real x)
{
    return flip(bessel(ABS(x), 1, false), bits_of(x));
}

real OCML(y0)(real x)
{
    return bessel(x, 0, true);
}

real OCML(y1)(real x)
{
    return bessel(x, 1, true);
}
