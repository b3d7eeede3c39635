! flags: -fopenacc
! devices: host sim
! expect: compile-error
! Constructs in the wrong place, and branches that leave them.
subroutine leaves(a, n)
  integer :: a(10), n, i
  !$acc parallel loop   ! note
  do i = 1, n
    if (a(i) > 0) exit   ! error: branch out
  end do
  !$acc kernels   ! note
  if (n > 0) return   ! error: branch out
  !$acc end kernels
end subroutine
subroutine nests(a, n)
  integer :: a(10, 10), n, i, j
  !$acc parallel   ! note
  !$acc update self(a)   ! error: cannot be nested
  !$acc end parallel
  !$acc parallel loop vector   ! note
  do j = 1, n
    !$acc loop gang   ! error: gang loop cannot be nested in a vector loop
    do i = 1, n
    end do
  end do
end subroutine
subroutine forms(a, n)
  integer :: a(10), n, i
  !$acc parallel loop collapse(2)   ! error: needs 2 nested loops
  do i = 1, n
  end do
  !$acc parallel loop default(none) firstprivate(n)   ! note
  do i = 1, n
    a(i) = 0   ! error: 'a' needs a data clause
  end do
  !$acc atomic update
  n = n*n   ! error: not a valid form
  !$acc atomic read
  n = a(1) + 1   ! error: not a valid form
end subroutine
