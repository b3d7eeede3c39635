! List-directed output of every type has gfortran's layout.
program list_output
  implicit none
  type :: point
    integer :: id
    real :: x(2)
    character(3) :: tag
  end type
  type(point) :: points(2) = [point(1, [0.5, 1.5], 'one'), point(2, [2.5, 3.5], 'two')]
  integer :: grid(2, 3) = reshape([1, 2, 3, 4, 5, 6], [2, 3])
  character(8) :: word = 'ab'

  print *, 1_1, -2_2, 3, 4_8, huge(1_16)
  print *, .true., .false._1, 'a', 'b', 1, trim(word) // '!'
  print *, 0.0, 1.0, 0.1, 0.099, 123456789.0, 1e9, -1e-30
  print *, 0d0, 1d0, 0.1d0, 1d16, 1d17, -1d-300
  print *, 1.0_16, 1e-5_16
  print *, (1.0, 2.0), (1e20, -2e-20), (1d0, 2d0)
  print *, grid, grid(2, :), grid(:, 3:1:-2) * 10, grid(1, [3, 1])
  print *, points, points%tag
  print *
  write (*, *, delim='quote') 'a', 'b"'
  write (*, *, decimal='comma') 1.5, (1.0, 2.0)
end program
