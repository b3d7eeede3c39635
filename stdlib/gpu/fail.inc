! The interface of the routine in reports.f90, for a format that ends in a NUL.
subroutine ferry_fail(site, format, a, b, c) bind(c)
  integer(8), value :: site, a, b, c
  character, intent(in) :: format(*)
end subroutine
