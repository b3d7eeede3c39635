! flags: -fopenacc
! Work on a GPU's queue is done only when something waits for it, so each wait here matters.
program queues
  use openacc
  implicit none
  integer, parameter :: n = 300
  integer :: a(n), b(n), c(n), weights(4), i, q
  a = 0; b = 0; c = 0

  !$acc data copy(a, b, c)
  !$acc parallel loop async(1)
  do i = 1, n
    a(i) = i
  end do
  !$acc parallel loop async(2) wait(1)
  do i = 1, n
    b(i) = 2*a(i)
  end do
  !$acc wait(2) async(3)
  !$acc update self(b) async(3)
  !$acc wait(3)
  if (any(b /= [(2*i, i = 1, n)])) error stop 1

  ! Each construct keeps the firstprivate values of its own time. There are more queues than streams.
  do q = 1, 70
    weights = q
    !$acc serial async(q) firstprivate(weights)
    c(q) = sum(weights)
    !$acc end serial
  end do
  call acc_wait_all()
  !$acc update self(c) async(1)
  do while (.not. acc_async_test(1))
  end do
  if (any(c(:70) /= [(4*q, q = 1, 70)])) error stop 2

  ! Memory that one queue gives up is not handed to another while a kernel still reads it.
  call add_from_temporary(1, a, 5)
  call add_from_temporary(2, b, 7)
  ! A scalar that kernels copies implicitly does not come back later, when the host has gone on to use it.
  !$acc kernels async(1)
  q = 3
  c(q) = 0
  !$acc end kernels
  q = 9
  !$acc wait
  if (q /= 9) error stop 6
  !$acc end data
  if (any(a /= [(i + 5, i = 1, n)]) .or. any(b /= [(2*i + 7, i = 1, n)])) error stop 3

  if (acc_get_device_type() == acc_device_nvidia) then
    if (acc_get_cuda_stream(1) == 0 .or. acc_get_cuda_stream(1) == acc_get_cuda_stream(2)) error stop 4
    if (acc_get_cuda_stream(acc_async_sync) /= 0) error stop 5
  end if
  print *, 'ok'
contains
  subroutine add_from_temporary(queue, x, value)
    integer, intent(in) :: queue, value
    integer, intent(inout) :: x(n)
    integer, save :: temporaries(n, 2)
    integer :: i
    temporaries(:, queue) = value
    !$acc parallel loop async(queue) present(x) copyin(temporaries(:, queue))
    do i = 1, n
      x(i) = x(i) + temporaries(i, queue)
    end do
  end subroutine
end program
