! flags: -fopenmp
! devices: host sim
! expect: pass
! Automatic arrays, dummies, polymorphic objects, implied DOs, associate names and BLOCK locals in regions.
module shapes
  implicit none
  type :: base
    integer :: k = 4
  end type
  type, extends(base) :: child
    integer :: extra = 0
  end type
contains
  subroutine run(n, x, object, text, absent, wrong)
    integer, intent(in) :: n
    integer, intent(inout) :: x(0:), wrong
    class(base), intent(inout) :: object
    character(*), intent(inout) :: text
    real, optional :: absent(:)
    integer :: work(-n:n), i, j
    character(20) :: line
    type(base) :: fresh
    fresh%k = 0
    associate(first => x(0))
      !$omp parallel do num_threads(3) private(work, line, absent, fresh) firstprivate(object, text) &
      !$omp reduction(+:wrong) reduction(max:x)
      do i = 1, 30
        work = [(i*j, j = -n, n)]
        write(line, '(3i3)') (work(j), j = 0, 2)
        read(line, *) (work(j), j = -2, 0)
        block
          integer :: copy(size(work) + i)
          copy = work(0)
          if (sum(copy) /= 2*i*(2*n + 1 + i) .or. present(absent) .or. fresh%k /= 4) wrong = wrong + 1
        end block
        select type (object)
        type is (child)
          if (object%extra < 7 .or. len(text) /= 3) wrong = wrong + 1
          object%extra = 8
        class default
          wrong = wrong + 1
        end select
        text = 'zzz'
        x(mod(i, 3)) = max(x(mod(i, 3)), i)
      end do
      !$omp target map(tofrom: wrong)
      if (first /= 30) wrong = wrong + 1
      first = -1
      !$omp end target
    end associate
  end subroutine
end module
program main
  use shapes
  implicit none
  type(child) :: c
  integer :: x(6), wrong, i, total
  character(3) :: text
  c%extra = 7; x = 0; wrong = 0; text = 'abc'
  call run(2, x(1::2), c, text, wrong=wrong)
  if (wrong /= 0 .or. c%extra /= 7 .or. text /= 'abc' .or. any(x /= [-1, 0, 28, 0, 29, 0])) error stop 1
  !$omp target map(from: total)
  !$omp loop
  do i = 1, 6
    x(i) = i
  end do
  total = i
  !$omp end target
  if (total /= 7) error stop 2
  print '(a)', 'ok'
end program
