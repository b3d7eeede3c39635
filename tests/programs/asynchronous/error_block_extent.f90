! expect: compile-error
! Fortran 2018 8.5.4, 12.6.2.5: a BLOCK's attribute ends with it, and asynchronous I/O gives one to the whole unit.
subroutine scopes(a, b)
  implicit none
  real :: a(4, 4), b(4, 4)
  interface
    subroutine take(x)
      real, asynchronous :: x(4)
    end subroutine
  end interface
  call take(a(1, :))
  block
    asynchronous :: a
    call take(a(1, :))          ! error: asynchronous
    associate (row => a(1, :))
      call take(row)            ! error: asynchronous
    end associate
  end block
  call take(a(1, :))
  call take(b(1, :))            ! error: asynchronous
  write(10, asynchronous='yes') b
end subroutine

program error_block_extent
  real :: a(4, 4), b(4, 4)
  call scopes(a, b)
end program
