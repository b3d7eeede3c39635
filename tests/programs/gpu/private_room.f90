! flags: -fopenacc
! env: FERRY_CUDA_HEAP_MB=1
! Private arrays whose size the host knows take nothing from a GPU's heap, however many threads or gangs have one.
program private_room
  implicit none
  integer :: levels
  do levels = 7, 607, 600
    call each_thread(600, levels)
    call each_gang(600, levels)
  end do
  print '(a)', 'ok'
contains
  subroutine each_thread(columns, levels)
    integer, intent(in) :: columns, levels
    integer :: up(levels), odd(0:2), got(columns), i, k
    !$acc parallel loop private(up, odd)
    do i = 1, columns
      odd = i
      up(1) = odd(mod(i, 3))
      do k = 2, levels
        up(k) = up(k - 1) + 1
      end do
      got(i) = up(levels) + up(1)
    end do
    if (any(got /= [(2*i + levels - 1, i = 1, columns)])) error stop 1
  end subroutine

  subroutine each_gang(columns, levels)
    integer, intent(in) :: columns, levels
    integer :: line(levels), fixed(2000), got(levels, columns), i, k
    !$acc parallel loop gang private(line, fixed)
    do i = 1, columns
      !$acc loop vector
      do k = 1, levels
        line(k) = i*k
        fixed(k + 1000) = i
      end do
      !$acc loop vector
      do k = 1, levels
        got(k, i) = line(levels + 1 - k) + fixed(1001)
      end do
    end do
    if (any(got /= reshape([((i*(levels + 2 - k), k = 1, levels), i = 1, columns)], shape(got)))) error stop 2
  end subroutine
end program
