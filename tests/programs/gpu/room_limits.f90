! flags: -fopenacc
! Large private arrays take no more of a GPU's memory than it has, even if the host cannot tell how many are used.
program room_limits
  implicit none
  integer, pointer :: gone(:)
  call few_iterations(5000000, [4])
  call first_thread(2000000, 40)
  allocate (gone(400000000))
  deallocate (gone)
  call branch_not_taken(gone, 300)
  allocate (gone(300), source=2)
  call branch_not_taken(gone, 40)
  deallocate (gone)
  print '(a)', 'ok'
contains
  subroutine few_iterations(n, last)
    integer, intent(in) :: n, last(1)
    integer :: work(n), k, total
    total = 0
    !$acc parallel loop private(work) reduction(+:total)
    do k = 1, last(1)
      work(k) = k
      work(n - k) = 2*k
      total = total + work(k) + work(n - k)
    end do
    if (total /= 30) error stop 1
  end subroutine

  subroutine first_thread(n, m)
    integer, intent(in) :: n, m
    integer :: a(m, m), i, k
    !$acc parallel loop gang
    do k = 1, m
      !$acc loop vector
      do i = 1, m
        a(i, k) = i + k
      end do
      if (k > 1) then
        block
          integer :: work(n)
          work(n - k) = a(m, k)
          work(k) = a(2, k)
          a(1, k) = work(n - k) - work(k)
        end block
      end if
    end do
    if (any(a(1, 2:) /= m - 2)) error stop 2
  end subroutine

  subroutine branch_not_taken(p, m)
    integer, pointer, intent(in) :: p(:)
    integer, intent(in) :: m
    integer :: got(m), k
    !$acc parallel loop
    do k = 1, m
      got(k) = 0
      if (associated(p)) then
        block
          real(8) :: work(size(p))
          work = k*p
          got(k) = int(sum(work))
        end block
      end if
    end do
    if (any(got /= [(merge(600*k, 0, associated(p)), k = 1, m)])) error stop 3
  end subroutine
end program
