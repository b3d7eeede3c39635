! flags: -fopenmp
! expect: pass
! Tasks that run at once without libomp's knowledge still own their children, groups and dependences.
module trees
  implicit none
contains
  ! Every third level is undeferred, so tasks that ran at once go on to defer children.
  recursive integer function leaves(depth) result(n)
    integer, intent(in) :: depth
    integer :: left, right
    n = 1
    if (depth == 0) return
    !$omp task shared(left) if(mod(depth, 3) /= 0) final(depth == 4)
    left = leaves(depth - 1)
    !$omp end task
    !$omp task shared(right) if(mod(depth, 3) /= 0)
    right = leaves(depth - 1)
    !$omp end task
    !$omp taskwait
    n = left + right
  end function

  recursive subroutine visit(path, total)
    integer, intent(in) :: path(:)
    integer, intent(inout) :: total
    integer, allocatable :: longer(:)
    integer :: i
    if (size(path) == 6) then
      !$omp atomic
      total = total + sum(path)
      return
    end if
    do i = 1, 3
      longer = [path, i]
      !$omp task shared(total) firstprivate(longer)
      call visit(longer, total)
      !$omp end task
    end do
  end subroutine

  recursive integer function grouped(depth) result(n)
    integer, intent(in) :: depth
    integer :: i
    n = 1
    if (depth == 0) return
    !$omp taskgroup task_reduction(+:n)
    do i = 1, 3
      !$omp task in_reduction(+:n) if(i == 2)
      n = n + grouped(depth - 1)
      !$omp end task
    end do
    !$omp end taskgroup
  end function

  integer function chained() result(x)
    integer :: i
    x = 0
    !$omp task if(.false.) shared(x)
    do i = 1, 9
      !$omp task depend(inout: x) shared(x) if(i /= 5)
      x = 10*x + i
      !$omp end task
    end do
    !$omp taskwait
    !$omp end task
  end function
end module

program task_plain
  use omp_lib
  use trees
  implicit none
  integer :: threads, total, before, i, squares(5000)
  logical :: final
  do threads = 1, 4
    total = 0
    squares = 0
    !$omp parallel num_threads(threads)
    if (leaves(13) /= 2**13) error stop 1
    if (grouped(5) /= 364) error stop 2
    if (chained() /= 123456789) error stop 3
    !$omp single
    call visit([integer ::], total)
    do i = 1, size(squares)
      !$omp task firstprivate(i)
      squares(i) = i*i
      !$omp end task
    end do
    !$omp end single
    !$omp end parallel
    if (total /= 12*3**6) error stop 4
    if (any(squares /= [(i*i, i=1, size(squares))])) error stop 5
  end do

  ! These are not plain: they ask about their task, and change its settings.
  before = omp_get_max_threads()
  !$omp task final(.true.) if(.false.) shared(final)
  final = omp_in_final()
  call omp_set_num_threads(before + 1)
  !$omp end task
  if (.not. final .or. omp_get_max_threads() /= before) error stop 6
  print *, 'ok'
end program
