#include "power.h"
#if !defined(_OPENACC) || !defined(_OPENMP)
#error "the build must turn both models on"
#endif
submodule (shapes) areas
  implicit none
contains
  module procedure area
    integer :: i, squares(size(sides))
    !$acc parallel loop
    do i = 1, size(sides)
      squares(i) = sides(i)**POWER
    end do
    total = 0
    !$omp parallel do reduction(+:total)
    do i = 1, size(sides)
      total = total + SCALE*squares(i)
    end do
  end procedure
end submodule
