! flags:
! devices: host sim cuda
! expect: compile-error
! Fortran 2018 15.5.2.4, C1539, C1540: an ASYNCHRONOUS actual that is not simply contiguous may not
! go to an ASYNCHRONOUS dummy that needs contiguous storage. The unmarked calls are legal.
module takers
  implicit none
contains
  subroutine take_fixed(fixed)
    real, asynchronous :: fixed(4)
  end subroutine
  subroutine take_sized(sized)
    real, asynchronous :: sized(*)
  end subroutine
  subroutine take_packed(packed)
    real, asynchronous, contiguous :: packed(:)
  end subroutine
  subroutine take_shaped(shaped)
    real, asynchronous :: shaped(:)
  end subroutine
  subroutine take_plain(plain)
    real :: plain(4)
  end subroutine
  subroutine forward(loose, tight)
    real, asynchronous :: loose(:)
    real, asynchronous, contiguous :: tight(:)
    call take_sized(loose)               ! error: asynchronous
    call take_sized(tight)
    call take_shaped(loose)
  end subroutine
end module

program error_needs_copy
  use takers
  implicit none
  real, asynchronous, target :: grid(4, 4)
  real, asynchronous, pointer :: view(:)
  real, asynchronous, pointer, contiguous :: dense(:)
  real :: ordinary(4, 4)
  view => grid(:, 1)
  dense => grid(:, 2)
  call take_fixed(grid(2, :))            ! error: asynchronous
  call take_sized(grid(1:4:2, 1))        ! error: asynchronous
  call take_packed(grid(2, :))           ! error: asynchronous
  call take_fixed(view)                  ! error: asynchronous
  call take_packed(view)                 ! error: asynchronous
  call take_fixed(grid(:, 3))
  call take_sized(grid(:, 2:3))
  call take_packed(grid(2:3, 4))
  call take_fixed(dense)
  call take_shaped(grid(2, :))
  call take_shaped(view)
  call take_plain(grid(2, :))
  call take_fixed(ordinary(2, :))
end program
