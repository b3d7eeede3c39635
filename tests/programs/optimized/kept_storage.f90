! Assignments of records and polymorphic variables whose old storage may fit the new value, or may not.
module keepers
  implicit none
  type leaf
    integer, allocatable :: v(:, :)
    character(:), allocatable :: name, names(:)
    real, allocatable :: one
  end type
  type tree
    type(leaf), allocatable :: leaves(:)
    type(leaf) :: pair(2)
    integer, pointer :: seen(:) => null()
    procedure(twice), pointer, nopass :: f => null()
    character(3) :: tag = 'old'
  end type
  type, extends(tree) :: grove
    integer :: count = 0
  end type
  type chain
    integer :: value
    type(chain), allocatable :: next
  end type
  type shape
    integer :: size = 0
  end type
  type, extends(shape) :: plain
    integer :: more = 0
  end type
  type, extends(shape) :: owner
    integer, allocatable :: items(:)
  end type
  type, extends(shape) :: ending
  contains
    final :: finish
  end type
  integer :: finished = 0
contains
  integer function twice(i)
    integer, intent(in) :: i
    twice = 2*i
  end function

  subroutine finish(e)
    type(ending), intent(inout) :: e
    finished = finished + e%size
  end subroutine

  subroutine copy(to, from)
    type(tree), intent(inout) :: to
    class(tree), intent(in) :: from
    to = from
  end subroutine

  subroutine records()
    integer, target :: far(5)
    type(tree) :: a
    type(grove) :: b
    integer :: i
    allocate (b%leaves(0:1))
    allocate (b%leaves(1)%v(-1:0, 3), source=7)
    b%leaves(0)%name = 'first'
    b%pair(2) = leaf(reshape([1, 2], [1, 2]), 'pair', ['ab', 'cd'], 1.5)
    b%seen => far(2:4)
    b%f => twice
    b%tag = 'new'
    do i = 1, 2
      call copy(a, b)
      if (any(lbound(a%leaves) /= 0) .or. any(lbound(a%leaves(1)%v) /= [-1, 1]) .or. any(a%leaves(1)%v /= 6 + i)) error stop 1
      if (.not. associated(a%seen, far(2:4)) .or. a%f(4) /= 8 .or. a%tag /= 'new' .or. a%pair(2)%one /= 1.5) error stop 2
      b%leaves(1)%v = 8
      if (a%leaves(1)%v(0, 3) /= 6 + i .or. allocated(a%leaves(0)%v) .or. any(a%pair(2)%names /= ['ab', 'cd'])) error stop 3
    end do

    ! The same sizes with other bounds, other lengths, and parts that are gone
    deallocate (b%leaves(1)%v, b%pair(2)%one)
    allocate (b%leaves(1)%v(2, 3), source=9)
    b%leaves(0)%name = 'longer than it was'
    b%pair(2)%names = ['efg', 'hij']
    a = b%tree
    if (any(lbound(a%leaves(1)%v) /= 1) .or. any(a%leaves(1)%v /= 9) .or. len(a%leaves(0)%name) /= 18) error stop 4
    if (allocated(a%pair(2)%one) .or. len(a%pair(2)%names) /= 3 .or. a%pair(2)%names(2) /= 'hij') error stop 5
    i = 1
    a%leaves(1) = a%leaves(i)
    a%pair = a%pair(2:1:-1)
    a%leaves(0) = a%pair(1)
    if (a%leaves(0)%name /= 'pair' .or. any(a%leaves(1)%v /= 9) .or. allocated(a%pair(2)%name)) error stop 6
    deallocate (b%leaves)
    a = b%tree
    if (allocated(a%leaves)) error stop 7
  end subroutine

  subroutine lists()
    type(leaf), allocatable :: list(:)
    type(chain) :: c
    integer :: i
    allocate (list(6))
    do i = 1, 6
      list(i) = leaf(name=repeat('x', i))
    end do
    list = list(6:1:-1)
    list = list(:)
    list = list([1, 1, 2, 3, 4, 5, 6])
    list = list(len(list(2)%name) - 3:)
    list = pack(list, [(len(list(i)%name) /= 3, i=1, 5)])
    list = [list(:1), list(3:)]
    list = cshift(list, 1)
    if (any([(len(list(i)%name), i=1, size(list))] /= [2, 1, 5])) error stop 8
    do i = 1, 2
      list(1) = leaf(name='constant')
      list(2) = list(1)
      list(1)%name(1:1) = 'C'
      if (list(2)%name /= 'constant') error stop 9
    end do

    c%value = 1
    c%next = chain(2)
    c%next%next = chain(3)
    c = c%next
    if (c%value /= 2 .or. c%next%value /= 3 .or. allocated(c%next%next)) error stop 10
  end subroutine

  subroutine polymorphic()
    class(shape), allocatable :: s, t, many(:), others(:)
    class(*), allocatable :: anything, things(:)
    integer :: i
    do i = 1, 2
      t = plain(i, 10*i)
      s = t
      if (storage_size(s) /= storage_size(plain()) .or. s%size /= i) error stop 11
    end do
    do i = 1, 2
      t = owner(i, [i])
      s = t
      select type (t)
      type is (owner)
        t%items = -1
      end select
      select type (s)
      type is (owner)
        if (s%items(1) /= i) error stop 12
      class default
        error stop 13
      end select
    end do
    deallocate (s, t)
    allocate (ending :: s, t)
    s%size = 100
    s = t
    if (finished /= 100) error stop 14

    many = [(plain(i, -i), i=1, 6)]
    allocate (others(0:2), mold=many)
    others = many(::2)
    if (lbound(others, 1) /= 0 .or. any(others%size /= [1, 3, 5])) error stop 15
    others = many(4:)
    many = many(6:1:-1)
    if (any(others%size /= [4, 5, 6]) .or. any(many%size /= [6, 5, 4, 3, 2, 1])) error stop 16
    many = [(owner(i, [i]), i=1, 3)]
    others = many
    deallocate (many)
    select type (others)
    type is (owner)
      if (any([(others(i)%items(1), i=1, 3)] /= [1, 2, 3])) error stop 17
    class default
      error stop 18
    end select

    anything = 1
    anything = 2.5
    anything = 3.5
    select type (anything)
    type is (real)
      if (anything /= 3.5) error stop 19
    class default
      error stop 20
    end select
    anything = 'abc'
    anything = 'defg'
    anything = 'hijk'
    allocate (things(2), source=anything)
    anything = things(2)
    select type (anything)
    type is (character(*))
      if (anything /= 'hijk' .or. len(anything) /= 4) error stop 21
    class default
      error stop 22
    end select
  end subroutine
end module

program kept_storage
  use keepers
  call records()
  call lists()
  call polymorphic()
  print '(a)', 'ok'
end program
