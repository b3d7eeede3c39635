! flags: -fopenacc -fsanitize=offload
! devices: sim
! Storage that was stale when it was freed starts afresh, even if what writes it next is not followed.
program main
  integer :: k
  do k = 1, 2
    call step(k)
  end do
  print '(a)', 'ok'
contains
  subroutine step(k)
    integer :: k, fixed(100), copy(100)
    integer, allocatable :: heap(:)
    allocate (heap(100))
    copy = fixed + heap
    call use(copy)
    fixed = 0
    heap = 0
    !$acc kernels copyin(fixed, heap)
    fixed = k
    heap = k
    !$acc end kernels
  end subroutine
  subroutine use(x)
    integer :: x(:)
  end subroutine
end program
