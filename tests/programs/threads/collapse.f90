! flags: -fopenmp -fopenacc
! expect: pass
! A collapsed nest visits each point once, whatever its shape and the number of threads.
program collapse
  use omp_lib
  implicit none
  integer, parameter :: extents(5) = [0, 1, 2, 5, 31]
  integer :: t, x, y, z

  do t = 1, 7, 2
    call omp_set_num_threads(t)
    do x = 1, size(extents)
      do y = 1, size(extents)
        do z = 1, size(extents)
          call visit(extents(x), extents(y), extents(z))
        end do
      end do
    end do
    call narrow_index()
  end do
  print '(a)', 'ok'
contains
  subroutine visit(nx, ny, nz)
    integer, intent(in) :: nx, ny, nz
    integer :: a(nx, -1:2*ny - 2, nz), i, j, k, corner
    a = 0
    !$omp parallel do collapse(3) lastprivate(corner)
    do k = nz, 1, -1
      do j = -1, 2*ny - 2, 2
        do i = 1, nx
          a(i, j, k) = a(i, j, k) + 1
          corner = i + 100*j + 10000*k
        end do
      end do
    end do
    !$omp parallel do collapse(2) schedule(dynamic, 3) private(i)
    do k = 1, nz
      do j = -1, 2*ny - 2, 2
        do i = 1, nx
          a(i, j, k) = a(i, j, k) + 10
        end do
      end do
    end do
    !$omp target teams distribute collapse(3) num_teams(5) dist_schedule(static, 4)
    do k = 1, nz
      do j = 2*ny - 3, -1, -2
        do i = nx, 1, -1
          a(i, j, k) = a(i, j, k) + 100
        end do
      end do
    end do
    !$acc parallel loop collapse(3)
    do k = 1, nz
      do j = -1, 2*ny - 2, 2
        do i = 1, nx
          a(i, j, k) = a(i, j, k) + 1000
        end do
      end do
    end do
    if (any(a(:, -1::2, :) /= 1111) .or. any(a(:, 0::2, :) /= 0)) error stop 1
    if (size(a) > 0 .and. corner /= nx + 100*(2*ny - 3) + 10000) error stop 2
  end subroutine visit

  ! The number of iterations does not fit in the type of the index.
  subroutine narrow_index()
    integer(1) :: i
    integer :: a(-100:100)
    a = 0
    !$omp parallel do
    do i = -100_1, 100_1
      a(i) = a(i) + 1
    end do
    if (any(a /= 1)) error stop 3
  end subroutine narrow_index
end program collapse
