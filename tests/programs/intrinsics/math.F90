! expect: pass
#ifndef SELF
#define SELF "math.F90"
#include "twice.inc"
#else
real, INPUT :: s = 0.5
real(8), INPUT :: x = 0.5d0, angle(4) = [30, 90, 180, -270]
real(10), INPUT :: e = 0.5
real(16), INPUT :: q = 0.5
complex(8), INPUT :: z = (0.5d0, 2d0)
integer, INPUT :: n = 2

ASSERT(NEAR(sqrt(x), 0.7071067811865476d0) .and. NEAR(exp(x), 1.6487212707001282d0) .and. NEAR(log(x), -0.6931471805599453d0))
ASSERT(NEAR(log10(x), -0.3010299956639812d0) .and. hypot(6 * x, 4d0) == 5 .and. NEAR(x**x, sqrt(x)))
ASSERT(NEAR(sin(x), 0.479425538604203d0) .and. NEAR(cos(x), 0.8775825618903728d0) .and. NEAR(tan(x), 0.5463024898437905d0))
ASSERT(NEAR(asin(sin(x)), x) .and. NEAR(acos(cos(x)), x) .and. NEAR(atan(tan(x)), x) .and. NEAR(cotan(x), 1 / tan(x)))
ASSERT(NEAR(atan2(x, -x), 2.356194490192345d0) .and. NEAR(atan(-x, -x), -2.356194490192345d0))
ASSERT(NEAR(sinh(x), 0.5210953054937474d0) .and. NEAR(cosh(x), 1.1276259652063807d0) .and. NEAR(tanh(x), 0.46211715726000974d0))
ASSERT(NEAR(asinh(sinh(x)), x) .and. NEAR(acosh(cosh(4 * x)), 4 * x) .and. NEAR(atanh(tanh(x)), x))
ASSERT(NEAR(erf(x), 0.5204998778130465d0) .and. NEAR(erfc(x), 0.4795001221869535d0))
ASSERT(NEAR(erfc_scaled(x), 0.6156903441929259d0) .and. NEAR(erfc_scaled(200 * x), 0.005641613782989433d0))
ASSERT(NEAR(erfc_scaled(12 * x), exp(36d0) * erfc(6d0)) .and. NEAR(erfc_scaled(12 * q), exp(36.0_16) * erfc(6.0_16)))
ASSERT(NEAR(gamma(x), 1.772453850905516d0) .and. NEAR(gamma(-x), -3.544907701811032d0) .and. NEAR(log_gamma(x), 0.5723649429247001d0))
ASSERT(NEAR(bessel_j0(x), 0.9384698072408129d0) .and. NEAR(bessel_j1(x), 0.2422684576748739d0))
ASSERT(NEAR(bessel_y0(x), -0.44451873350670656d0) .and. NEAR(bessel_y1(x), -1.471472392670243d0))
ASSERT(NEAR(bessel_jn(n, x), 0.03060402345868264d0) .and. NEAR(bessel_yn(n, x), -5.441370837174266d0))
ASSERT(all(NEAR(bessel_jn(0, n, x), ([bessel_j0(x), bessel_j1(x), bessel_jn(2, x)]))))
ASSERT(all(sind(angle) == [0.5d0, 1d0, 0d0, 1d0]) .and. all(cosd(angle(2:)) == [0, -1, 0]) .and. NEAR(tand(90 * x), 1d0))
ASSERT(NEAR(asind(x), 30d0) .and. NEAR(acosd(x), 60d0) .and. NEAR(atand(2 * x), 45d0) .and. NEAR(atan2d(x, -x), 135d0))
ASSERT(NEAR(sinpi(x), 1d0) .and. NEAR(cospi(2 * x), -1d0) .and. NEAR(acospi(-2 * x), 1d0))

ASSERT(NEAR(sin(s), 0.47942555) .and. NEAR(exp(s), 1.6487212) .and. NEAR(bessel_j0(s), 0.9384698) .and. NEAR(erfc_scaled(s), 0.61569035))
ASSERT(NEAR(sin(e), 0.47942553860420300027_10) .and. NEAR(sqrt(e), 0.70710678118654752440_10) .and. nint(e) == 1)
ASSERT(NEAR(sin(q), 0.479425538604203000273287935215571388_16) .and. NEAR(sqrt(q), 0.707106781186547524400844362104849039_16))
ASSERT(NEAR(4 * atan(2 * q), 3.14159265358979323846264338327950288_16) .and. NEAR(gamma(q)**2, acos(-2 * q)) .and. floor(-q) == -1)

ASSERT(NEAR(sqrt(z)**2, z) .and. NEAR(exp(log(z)), z) .and. NEAR(sin(z) / cos(z), tan(z)) .and. NEAR(sinh(z) / cosh(z), tanh(z)))
ASSERT(NEAR(sin(z), (1.8036926955321817d0, 3.1828694483371489d0)) .and. NEAR(z**z, exp(z * log(z))))
ASSERT(NEAR(sin(asin(z)), z) .and. NEAR(cos(acos(z)), z) .and. NEAR(tan(atan(z)), z))
ASSERT(NEAR(sinh(asinh(z)), z) .and. NEAR(cosh(acosh(z)), z) .and. NEAR(tanh(atanh(z)), z))
ASSERT(dsqrt(x) == sqrt(x) .and. alog(s) == log(s) .and. cdabs(z) == abs(z) .and. datan2(x, x) == atan2(x, x))
#endif
