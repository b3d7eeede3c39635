! flags: -fopenmp -march=native
! A trip of a vector loop reads a strided element that it has just set.
program revisited_elements
  implicit none
  complex(8) :: z(100, 4), want(100, 4)
  integer :: form, i, n, k

  n = 100 + command_argument_count()
  k = 1 + command_argument_count()
  do form = 1, 3
    z = reshape([(cmplx(i, 2*i, 8), i = 1, size(z))], shape(z))
    want = z
    want(:, 1) = z(:, 1)*z(:, 4)
    want(:, 2) = 2*z(:, 4)
    want(:, 3) = real(z(:, 1)*z(:, 4))
    call update(z, n, k, form)
    if (any(z /= want)) error stop form
  end do
  print *, 'ok'
contains
  subroutine update(z, n, k, form)
    integer, intent(in) :: n, k, form
    complex(8), intent(inout) :: z(n, 4)
    integer :: j

    select case (form)
    case (1)
      z(:, k) = z(:, k)*z(:, k + 3)
      z(:, k + 1) = 2*z(:, k + 3)
      z(:, k + 2) = real(z(:, k))
    case (2)
      do j = 1, n
        z(j, k) = z(j, k)*z(j, k + 3)
        z(j, k + 1) = 2*z(j, k + 3)
        z(j, k + 2) = real(z(j, k))
      end do
    case (3)
      !$omp simd
      do j = 1, n
        z(j, k) = z(j, k)*z(j, k + 3)
        z(j, k + 1) = 2*z(j, k + 3)
        z(j, k + 2) = real(z(j, k))
      end do
    end select
  end subroutine
end program
