! flags: -fopenmp
! Tasks are deferred: two that wait for each other both end, and each has the values from when it was made.
module work
  use omp_lib
  implicit none
  type :: bag
    integer, allocatable :: items(:)
  end type
contains
  recursive integer function fibonacci(n) result(f)
    integer, intent(in) :: n
    integer :: a, b
    f = n
    if (n < 2) return
    !$omp task shared(a) final(n < 8)
    a = fibonacci(n - 1)
    !$omp end task
    !$omp task shared(b) final(n < 8)
    b = fibonacci(n - 2)
    !$omp end task
    !$omp taskwait
    f = a + b
  end function

  subroutine signal(flag)
    integer :: flag
    !$omp atomic write
    flag = 1
  end subroutine

  subroutine await(flag)
    integer :: flag, seen
    do
      !$omp atomic read
      seen = flag
      if (seen == 1) exit
    end do
  end subroutine

  ! Every variable is gone, or has changed, by the time the task may run.
  subroutine spawn(k, text, shaped, gate, out, missing)
    integer :: k, shaped(2:), gate, out(:)
    character(*) :: text
    integer, optional :: missing
    integer :: fixed(-1:1), automatic(k)
    integer, allocatable :: grown(:), never(:)
    integer, pointer :: p(:)
    integer, target, save :: pool(4) = [1, 2, 3, 4]
    character(:), allocatable :: word
    class(*), allocatable :: any
    type(bag) :: b
    fixed = k; automatic = k; grown = [k, k]; word = 'abc'; b%items = [k]; any = k
    p => pool(k:)
    !$omp task depend(in: gate) shared(out)
    if (present(missing) .or. allocated(never) .or. lbound(fixed, 1) /= -1 .or. lbound(shaped, 1) /= 2) error stop 1
    if (text /= 'hi' .or. word /= 'abc' .or. p(1) /= k) error stop 2
    text = 'longer'
    if (len(text) /= 2) error stop 3
    grown = [grown, 0]
    select type (any)
    type is (integer)
      out(k) = sum(fixed) + sum(automatic) + sum(grown) + b%items(1) + sum(shaped) + any
    end select
    !$omp end task
    fixed = 0; automatic = 0; b%items = 0; shaped = 0
    nullify (p)
  end subroutine
end module

program task_parallelism
  use work
  implicit none
  integer :: left, right, made, f, k, gate, out(3), shaped(2), order(6), count
  integer(omp_event_handle_kind) :: event
  integer(omp_depend_kind) :: object
  character(2) :: text
  logical :: inner, outer

  left = 0; right = 0; made = 0; count = 0
  !$omp parallel num_threads(2)
  !$omp masked
  !$omp task
  call signal(left); call await(right)
  !$omp end task
  !$omp task
  call signal(right); call await(left)
  !$omp end task
  call signal(made)
  !$omp end masked
  ! Under a passive wait policy, libomp may fail to wake a thread that came to the barrier before the tasks were made.
  call await(made)
  !$omp barrier

  !$omp single
  f = fibonacci(18)

  !$omp task depend(out: gate) detach(event)
  !$omp end task
  do k = 1, 3
    text = 'hi'; shaped = 100
    call spawn(k, text, shaped, gate, out)
  end do
  call omp_fulfill_event(event)

  !$omp depobj(object) depend(in: count)
  !$omp depobj(object) update(inout)
  do k = 1, 4
    !$omp task depend(depobj: object) depend(out: order(k)) priority(k)
    count = count + 1
    order(k) = count
    !$omp end task
  end do
  !$omp task depend(iterator(i=1:4), in: order(i)) depend(out: order(5))
  order(5) = sum(order(1:4))
  !$omp end task
  !$omp task depend(inout: omp_all_memory)
  order(6) = order(5) + 1
  !$omp end task
  !$omp taskwait depend(in: order(6))
  if (any(order /= [1, 2, 3, 4, 10, 11])) error stop 4
  !$omp depobj(object) destroy

  !$omp task final(.true.)
  !$omp task
  inner = omp_in_final()
  !$omp end task
  !$omp end task
  !$omp task if(.false.)
  outer = omp_in_final()
  !$omp end task
  !$omp end single
  !$omp end parallel
  if (f /= 2584) error stop 5
  if (any(out /= [(7*k + k*k + 200, k=1, 3)])) error stop 6
  if (.not. inner .or. outer) error stop 7
  print '(a)', 'ok'
end program
