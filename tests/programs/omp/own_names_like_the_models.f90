! flags: -fopenmp
! A procedure of the program's may hold an ordered construct, even if its name begins as OpenACC's routines do.
module history
  implicit none
  integer :: order(200), filled = 0
contains
  subroutine acc_step(i)
    integer, intent(in) :: i
    !$omp ordered
    filled = filled + 1
    order(filled) = i
    !$omp end ordered
  end subroutine
end module

program own_names_like_the_models
  use history
  implicit none
  integer :: i
  !$omp parallel do ordered schedule(dynamic) num_threads(3)
  do i = 1, size(order)
    call acc_step(i)
  end do
  if (any(order /= [(i, i = 1, size(order))])) error stop 1
  print '(a)', 'ok'
end program
