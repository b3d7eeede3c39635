! flags: -fopenacc -fsanitize=offload
! devices: sim
! expect: report
! A smaller result would fit in the variable's storage, but the assignment frees that all the same.
program result_reshapes_mapped
  implicit none
  call shrink()
contains
  function filled(n)
    integer, intent(in) :: n
    integer :: filled(n)
    filled = n
  end function
  subroutine shrink()
    integer, allocatable :: a(:)
    a = filled(2)
    a = filled(5)
    a = filled(4)
    if (size(a) /= 4 .or. any(a /= 4)) error stop 1
    !$acc enter data create(a)
    a = filled(4)
    a = filled(3) ! report: freed-while-mapped
  end subroutine
end program
