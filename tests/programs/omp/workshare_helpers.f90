! flags: -fopenmp
! devices: host sim
! expect: pass
! All the threads of a team take part in the statements of a workshare construct, in their order.
module threads
  use omp_lib
  implicit none
  integer :: mine(100000)
  !$omp threadprivate(mine)
  interface
    pure integer function number() bind(c, name='omp_get_thread_num')
    end function
  end interface
contains
  subroutine orphan(x, y, total)
    integer, allocatable :: x(:, :), y(:, :)
    integer(8) :: total
    !$omp workshare
    y = x(2:, :) + 1
    x(:, 2:) = x(:, :size(x, 2) - 1)
    total = sum(int(y, 8))
    !$omp end workshare nowait
  end subroutine
end module

program main
  use threads
  implicit none
  integer, parameter :: n = 400
  integer, allocatable :: a(:, :), b(:, :), who(:)
  integer :: i, j, round, place(2), size_of_team
  integer(8) :: total

  allocate (who(100000))
  do size_of_team = 1, 5, 2
    a = reshape([((i + j, i = 1, n), j = 1, n)], [n, n])
    !$omp parallel num_threads(size_of_team) private(round)
    do round = 1, 3
      call orphan(a, b, total)
      !$omp barrier
    end do
    mine = 0
    !$omp workshare
    forall (i = 1:size(who)) who(i) = number()
    where (a > n) a = -a
    place = minloc(a)
    !$omp end workshare
    !$omp workshare
    mine = mine + 1
    !$omp end workshare
    if (any(mine /= merge(1, 0, omp_get_thread_num() == 0))) error stop 1
    !$omp end parallel
    if (any(shape(b) /= [n - 1, n]) .or. total /= sum([((int(i + max(j - 2, 1) + 1, 8), i = 2, n), j = 1, n)])) error stop 2
    if (any(abs(a) /= reshape([((i + max(j - 3, 1), i = 1, n), j = 1, n)], [n, n])) .or. any(a > n) .or. any(place /= n)) error stop 3
    if (maxval(who) /= size_of_team - 1) error stop 4
  end do

  call orphan(a, b, total)
  if (total /= sum(b)) error stop 5
  a = 1
  !$omp target parallel num_threads(3) map(a, total)
  !$omp workshare
  a(:, :) = a + 1
  total = sum(a)
  !$omp end workshare
  !$omp end target parallel
  if (total /= 2*n*n) error stop 6
  print '(a)', 'ok'
end program
