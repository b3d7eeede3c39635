! flags: -fopenmp -fsanitize=offload
! devices: sim
! expect: report
! stderr: a\(1,40\), but only a\(1:100,1:2\) is on the device
! The column lies far past the section, where another variable could have been.
program main
  real :: a(100, 50), b(100, 100)
  integer :: i
  a = 1
  !$omp target teams distribute parallel do map(to: a(:, 1:2)) map(from: b)
  do i = 1, 100
    b(i, 1) = a(i, 40) ! report: unmapped-access
  end do
end program
