! flags: -fopenacc -fcray-pointer
! A construct maps a Cray pointee, unless it sets the pointer itself.
program cray_pointees
  implicit none
  integer :: store(40), view(4, 5), column(4), open_ended(*), i, j
  pointer (at_view, view), (at_column, column), (at_end, open_ended)
  store = 0
  at_view = loc(store(3))
  !$acc parallel loop
  do j = 1, 5
    !$acc loop
    do i = 1, 4
      view(i, j) = i + 4*(j - 1)
    end do
  end do
  if (any(store(3:22) /= [(i, i = 1, 20)])) error stop 1

  !$acc data copy(view)
  !$acc kernels present(view)
  view = 2*view
  !$acc end kernels
  !$acc end data
  if (any(store(3:22) /= [(2*i, i = 1, 20)])) error stop 2

  !$acc parallel loop gang copy(store) private(at_column)
  do j = 1, 10
    at_column = loc(store(4*j - 3))
    !$acc loop vector
    do i = 1, 4
      column(i) = j
    end do
  end do
  if (any(store /= [((j, i = 1, 4), j = 1, 10)])) error stop 3

  at_end = loc(store(37))
  !$acc parallel loop copy(open_ended(1:4))
  do i = 1, 4
    open_ended(i) = -i
  end do
  if (any(store(36:) /= [9, -1, -2, -3, -4])) error stop 4
  print '(a)', 'ok'
end program
