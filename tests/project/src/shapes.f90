module shapes
  implicit none
  interface
    module function area(sides) result(total)
      integer, intent(in) :: sides(:)
      integer :: total
    end function
  end interface
end module
