! expect: compile-error
module purity
  implicit none
  integer :: counter
contains
  subroutine tick
    counter = counter + 1
  end subroutine
  pure real function effects(x)
    real, intent(in) :: x
    integer :: calls = 0 ! error: would be saved
    counter = 1 ! error: a pure procedure can change only its own
    call tick ! error: 'tick' is not pure
    print *, x ! error: only internal files
    if (x < 0) stop ! error: ERROR STOP can
    effects = x
  end function
  pure real function loose(x)
    real :: x ! error: must be INTENT\(IN\) or VALUE
    loose = x
  end function
  elemental real function wide(x)
    real, intent(in) :: x(:) ! error: must be a scalar
    wide = 0
  end function
  subroutine loops(a)
    real :: a(:, :)
    integer :: i, j
    do concurrent (i = 1:3)
      call tick ! error: cannot be called in DO CONCURRENT
      if (i == 2) exit ! error: EXIT cannot leave DO CONCURRENT
    end do
    do concurrent (i = 1:3, j = 1:i) ! error: an index of the same header
      a(i, j) = 0
    end do
    do concurrent (i = 1:3) default(none)
      a(i, 1) = 0 ! error: 'a' needs a locality
    end do
  end subroutine
end module
