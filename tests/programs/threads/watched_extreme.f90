! flags: -fopenmp
! A thread that a function lets in sees the maximum so far.
module turns
  implicit none
  integer :: turn = 0
contains
  integer function await(mine) result(now)
    integer, intent(in) :: mine
    do
      !$omp atomic read seq_cst
      now = turn
      if (now == mine) exit
    end do
  end function

  integer function pass(next)
    integer, intent(in) :: next
    !$omp atomic write seq_cst
    turn = next
    pass = next
  end function

  subroutine watch(seen)
    use omp_lib
    real, intent(out) :: seen(:)
    real :: top
    integer :: i, k

    top = 0
    !$omp parallel num_threads(2) private(k)
    if (omp_get_thread_num() == 0) then
      do i = 1, size(seen)
        k = await(0)
        top = max(top, real(i))
        k = pass(1)
      end do
    else
      do i = 1, size(seen)
        k = await(1)
        seen(i) = top
        k = pass(0)
      end do
    end if
    !$omp end parallel
  end subroutine
end module

program watched_extreme
  use turns
  implicit none
  real :: seen(30)
  integer :: i

  call watch(seen)
  if (any(seen /= [(i, i = 1, 30)])) error stop 1
  print *, 'ok'
end program
