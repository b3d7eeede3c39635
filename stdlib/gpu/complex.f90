! C's functions of complex numbers, which libdevice lacks.
module ferry_gpu_complex
  implicit none
  private
  interface
    pure real(8) function log1p(x) bind(c)
      real(8), value :: x
    end function
  end interface
contains
  pure real(8) function z_abs(z) bind(c, name="cabs")
    complex(8), value :: z
    z_abs = hypot(z%re, z%im)
  end function

  pure complex(8) function z_sqrt(z) bind(c, name="csqrt")
    complex(8), value :: z
    real(8) :: large, small
    large = sqrt(abs(z%re)/2 + z_abs(z/2))
    small = 0
    if (large /= 0) small = abs(z%im)/(2*large)
    z_sqrt = cmplx(merge(large, small, z%re >= 0), sign(merge(small, large, z%re >= 0), z%im), 8)
  end function

  pure complex(8) function z_exp(z) bind(c, name="cexp")
    complex(8), value :: z
    z_exp = cmplx(exp(z%re)*cos(z%im), z%im, 8)
    if (z%im /= 0) z_exp%im = exp(z%re)*sin(z%im)
  end function

  pure complex(8) function z_log(z) bind(c, name="clog")
    complex(8), value :: z
    real(8) :: large, small
    large = max(abs(z%re), abs(z%im))
    small = min(abs(z%re), abs(z%im))
    z_log = cmplx(log(z_abs(z)), atan2(z%im, z%re), 8)
    ! Near the unit circle the modulus has lost the digits that matter.
    if (large > 0.7d0 .and. large < 1.4d0) z_log%re = log1p((large - 1)*(large + 1) + small*small)/2
  end function

  pure complex(8) function z_pow(z, w) bind(c, name="cpow")
    complex(8), value :: z, w
    z_pow = merge(1, 0, w == 0)
    if (z /= 0) z_pow = z_exp(w*z_log(z))
  end function

  pure complex(8) function z_sinh(z) bind(c, name="csinh")
    complex(8), value :: z
    z_sinh = cmplx(sinh(z%re)*cos(z%im), cosh(z%re)*sin(z%im), 8)
  end function

  pure complex(8) function z_cosh(z) bind(c, name="ccosh")
    complex(8), value :: z
    z_cosh = cmplx(cosh(z%re)*cos(z%im), sinh(z%re)*sin(z%im), 8)
  end function

  pure complex(8) function z_tanh(z) bind(c, name="ctanh")
    complex(8), value :: z
    real(8) :: t
    t = tanh(z%re)
    z_tanh = cmplx(t, sin(z%im)*cos(z%im)/cosh(z%re)**2, 8)/(t*t + (cos(z%im)/cosh(z%re))**2)
  end function

  ! The inverse functions take the forms that Kahan gave, which keep the signs on their branch cuts.
  pure complex(8) function z_asin(z) bind(c, name="casin")
    complex(8), value :: z
    complex(8) :: below, above
    below = z_sqrt(cmplx(1 - z%re, -z%im, 8))
    above = z_sqrt(cmplx(1 + z%re, z%im, 8))
    z_asin = cmplx(atan2(z%re, real(below*above)), asinh(aimag(conjg(below)*above)), 8)
  end function

  pure complex(8) function z_acos(z) bind(c, name="cacos")
    complex(8), value :: z
    complex(8) :: below, above
    below = z_sqrt(cmplx(1 - z%re, -z%im, 8))
    above = z_sqrt(cmplx(1 + z%re, z%im, 8))
    z_acos = cmplx(2*atan2(below%re, above%re), asinh(aimag(conjg(above)*below)), 8)
  end function

  pure complex(8) function z_acosh(z) bind(c, name="cacosh")
    complex(8), value :: z
    z_acosh = z_acos(z)
    z_acosh = cmplx(abs(z_acosh%im), sign(z_acosh%re, z%im), 8)
  end function

  pure complex(8) function z_atanh(z) bind(c, name="catanh")
    complex(8), value :: z
    real(8) :: x
    x = abs(z%re)
    z_atanh = cmplx(sign(log1p(4*x/((1 - x)**2 + z%im**2))/4, z%re), atan2(2*z%im, (1 - x)*(1 + x) - z%im**2)/2, 8)
  end function

  ! These multiply by i and by -i, without touching the sign of a zero.
  pure complex(8) function left(z)
    complex(8), value :: z
    left = cmplx(-z%im, z%re, 8)
  end function

  pure complex(8) function right(z)
    complex(8), value :: z
    right = cmplx(z%im, -z%re, 8)
  end function

  pure complex(8) function z_sin(z) bind(c, name="csin")
    complex(8), value :: z
    z_sin = right(z_sinh(left(z)))
  end function

  pure complex(8) function z_cos(z) bind(c, name="ccos")
    complex(8), value :: z
    z_cos = z_cosh(left(z))
  end function

  pure complex(8) function z_tan(z) bind(c, name="ctan")
    complex(8), value :: z
    z_tan = right(z_tanh(left(z)))
  end function

  pure complex(8) function z_asinh(z) bind(c, name="casinh")
    complex(8), value :: z
    z_asinh = right(z_asin(left(z)))
  end function

  pure complex(8) function z_atan(z) bind(c, name="catan")
    complex(8), value :: z
    z_atan = right(z_atanh(left(z)))
  end function
end module
