! What a specific name such as dsqrt stands for when it is an actual argument.
! Each is named for the generic function and for the type and kind of its arguments.

pure integer(4) function ferry_abs_i4(x) result(r); integer(4), intent(in) :: x; r = abs(x); end
pure integer(4) function ferry_sign_i4(x, y) result(r); integer(4), intent(in) :: x, y; r = sign(x, y); end
pure integer(4) function ferry_dim_i4(x, y) result(r); integer(4), intent(in) :: x, y; r = dim(x, y); end
pure integer(4) function ferry_mod_i4(x, y) result(r); integer(4), intent(in) :: x, y; r = mod(x, y); end

pure real(4) function ferry_abs_r4(x) result(r); real(4), intent(in) :: x; r = abs(x); end
pure real(4) function ferry_aint_r4(x) result(r); real(4), intent(in) :: x; r = aint(x); end
pure real(4) function ferry_anint_r4(x) result(r); real(4), intent(in) :: x; r = anint(x); end
pure real(4) function ferry_sqrt_r4(x) result(r); real(4), intent(in) :: x; r = sqrt(x); end
pure real(4) function ferry_exp_r4(x) result(r); real(4), intent(in) :: x; r = exp(x); end
pure real(4) function ferry_log_r4(x) result(r); real(4), intent(in) :: x; r = log(x); end
pure real(4) function ferry_log10_r4(x) result(r); real(4), intent(in) :: x; r = log10(x); end
pure real(4) function ferry_sin_r4(x) result(r); real(4), intent(in) :: x; r = sin(x); end
pure real(4) function ferry_cos_r4(x) result(r); real(4), intent(in) :: x; r = cos(x); end
pure real(4) function ferry_tan_r4(x) result(r); real(4), intent(in) :: x; r = tan(x); end
pure real(4) function ferry_asin_r4(x) result(r); real(4), intent(in) :: x; r = asin(x); end
pure real(4) function ferry_acos_r4(x) result(r); real(4), intent(in) :: x; r = acos(x); end
pure real(4) function ferry_atan_r4(x) result(r); real(4), intent(in) :: x; r = atan(x); end
pure real(4) function ferry_sinh_r4(x) result(r); real(4), intent(in) :: x; r = sinh(x); end
pure real(4) function ferry_cosh_r4(x) result(r); real(4), intent(in) :: x; r = cosh(x); end
pure real(4) function ferry_tanh_r4(x) result(r); real(4), intent(in) :: x; r = tanh(x); end
pure real(4) function ferry_asinh_r4(x) result(r); real(4), intent(in) :: x; r = asinh(x); end
pure real(4) function ferry_acosh_r4(x) result(r); real(4), intent(in) :: x; r = acosh(x); end
pure real(4) function ferry_atanh_r4(x) result(r); real(4), intent(in) :: x; r = atanh(x); end
pure real(4) function ferry_erf_r4(x) result(r); real(4), intent(in) :: x; r = erf(x); end
pure real(4) function ferry_erfc_r4(x) result(r); real(4), intent(in) :: x; r = erfc(x); end
pure integer function ferry_nint_r4(x) result(r); real(4), intent(in) :: x; r = nint(x); end
pure real(4) function ferry_sign_r4(x, y) result(r); real(4), intent(in) :: x, y; r = sign(x, y); end
pure real(4) function ferry_dim_r4(x, y) result(r); real(4), intent(in) :: x, y; r = dim(x, y); end
pure real(4) function ferry_mod_r4(x, y) result(r); real(4), intent(in) :: x, y; r = mod(x, y); end
pure real(4) function ferry_atan2_r4(x, y) result(r); real(4), intent(in) :: x, y; r = atan2(x, y); end

pure real(4) function ferry_abs_c4(x) result(r); complex(4), intent(in) :: x; r = abs(x); end
pure real(4) function ferry_aimag_c4(x) result(r); complex(4), intent(in) :: x; r = aimag(x); end
pure complex(4) function ferry_conjg_c4(x) result(r); complex(4), intent(in) :: x; r = conjg(x); end
pure complex(4) function ferry_sqrt_c4(x) result(r); complex(4), intent(in) :: x; r = sqrt(x); end
pure complex(4) function ferry_exp_c4(x) result(r); complex(4), intent(in) :: x; r = exp(x); end
pure complex(4) function ferry_log_c4(x) result(r); complex(4), intent(in) :: x; r = log(x); end
pure complex(4) function ferry_sin_c4(x) result(r); complex(4), intent(in) :: x; r = sin(x); end
pure complex(4) function ferry_cos_c4(x) result(r); complex(4), intent(in) :: x; r = cos(x); end

pure integer(8) function ferry_abs_i8(x) result(r); integer(8), intent(in) :: x; r = abs(x); end
pure integer(8) function ferry_sign_i8(x, y) result(r); integer(8), intent(in) :: x, y; r = sign(x, y); end
pure integer(8) function ferry_dim_i8(x, y) result(r); integer(8), intent(in) :: x, y; r = dim(x, y); end
pure integer(8) function ferry_mod_i8(x, y) result(r); integer(8), intent(in) :: x, y; r = mod(x, y); end

pure real(8) function ferry_abs_r8(x) result(r); real(8), intent(in) :: x; r = abs(x); end
pure real(8) function ferry_aint_r8(x) result(r); real(8), intent(in) :: x; r = aint(x); end
pure real(8) function ferry_anint_r8(x) result(r); real(8), intent(in) :: x; r = anint(x); end
pure real(8) function ferry_sqrt_r8(x) result(r); real(8), intent(in) :: x; r = sqrt(x); end
pure real(8) function ferry_exp_r8(x) result(r); real(8), intent(in) :: x; r = exp(x); end
pure real(8) function ferry_log_r8(x) result(r); real(8), intent(in) :: x; r = log(x); end
pure real(8) function ferry_log10_r8(x) result(r); real(8), intent(in) :: x; r = log10(x); end
pure real(8) function ferry_sin_r8(x) result(r); real(8), intent(in) :: x; r = sin(x); end
pure real(8) function ferry_cos_r8(x) result(r); real(8), intent(in) :: x; r = cos(x); end
pure real(8) function ferry_tan_r8(x) result(r); real(8), intent(in) :: x; r = tan(x); end
pure real(8) function ferry_asin_r8(x) result(r); real(8), intent(in) :: x; r = asin(x); end
pure real(8) function ferry_acos_r8(x) result(r); real(8), intent(in) :: x; r = acos(x); end
pure real(8) function ferry_atan_r8(x) result(r); real(8), intent(in) :: x; r = atan(x); end
pure real(8) function ferry_sinh_r8(x) result(r); real(8), intent(in) :: x; r = sinh(x); end
pure real(8) function ferry_cosh_r8(x) result(r); real(8), intent(in) :: x; r = cosh(x); end
pure real(8) function ferry_tanh_r8(x) result(r); real(8), intent(in) :: x; r = tanh(x); end
pure real(8) function ferry_asinh_r8(x) result(r); real(8), intent(in) :: x; r = asinh(x); end
pure real(8) function ferry_acosh_r8(x) result(r); real(8), intent(in) :: x; r = acosh(x); end
pure real(8) function ferry_atanh_r8(x) result(r); real(8), intent(in) :: x; r = atanh(x); end
pure real(8) function ferry_erf_r8(x) result(r); real(8), intent(in) :: x; r = erf(x); end
pure real(8) function ferry_erfc_r8(x) result(r); real(8), intent(in) :: x; r = erfc(x); end
pure integer function ferry_nint_r8(x) result(r); real(8), intent(in) :: x; r = nint(x); end
pure real(8) function ferry_sign_r8(x, y) result(r); real(8), intent(in) :: x, y; r = sign(x, y); end
pure real(8) function ferry_dim_r8(x, y) result(r); real(8), intent(in) :: x, y; r = dim(x, y); end
pure real(8) function ferry_mod_r8(x, y) result(r); real(8), intent(in) :: x, y; r = mod(x, y); end
pure real(8) function ferry_atan2_r8(x, y) result(r); real(8), intent(in) :: x, y; r = atan2(x, y); end

pure real(8) function ferry_abs_c8(x) result(r); complex(8), intent(in) :: x; r = abs(x); end
pure real(8) function ferry_aimag_c8(x) result(r); complex(8), intent(in) :: x; r = aimag(x); end
pure complex(8) function ferry_conjg_c8(x) result(r); complex(8), intent(in) :: x; r = conjg(x); end
pure complex(8) function ferry_sqrt_c8(x) result(r); complex(8), intent(in) :: x; r = sqrt(x); end
pure complex(8) function ferry_exp_c8(x) result(r); complex(8), intent(in) :: x; r = exp(x); end
pure complex(8) function ferry_log_c8(x) result(r); complex(8), intent(in) :: x; r = log(x); end
pure complex(8) function ferry_sin_c8(x) result(r); complex(8), intent(in) :: x; r = sin(x); end
pure complex(8) function ferry_cos_c8(x) result(r); complex(8), intent(in) :: x; r = cos(x); end

pure real(8) function ferry_dprod_r4(x, y) result(r); real(4), intent(in) :: x, y; r = dprod(x, y); end
pure integer function ferry_len_s1(x) result(r); character(*), intent(in) :: x; r = len(x); end
pure integer function ferry_index_s1(x, y) result(r); character(*), intent(in) :: x, y; r = index(x, y); end
