! Statements and names that are not what they seem, and storage that gfortran treats apart.
! inputs: other
module shapes
  integer :: total
  common /sums/ total
  type function_t
    integer :: calls = 0, cells(3000) = 0
  end type
contains
  type(function_t) pure function filled()
    ! expect: declined .*pure
    do i = 1, 3000
      filled%cells(i) = i
    end do
  end function

  subroutine gather(a, n, found)
    integer :: a(2 * n), dofs(2), found
    do k = 1, 2
      ! expect: guarded.*private\(dofs\)
      do i = 1, n
        dofs = [2 * i - 1, 2 * i]
        found = found + a(dofs(1)) + a(dofs(2))
      end do
      print *, found
    end do
  end subroutine

  subroutine nested_copies(a, m, n, k, found)
    integer :: a(m + 8, n), found
    ! expect: guarded.*parallel do
    do 20 j = 1, n
      ! expect: guarded.*simd
      inner: do 10 i = 1, m
        a(i + k, j) = a(i, j) + 1
10    end do inner
      found = found + j
20  continue
  end subroutine

  subroutine numbered(a, state, m)
    integer :: a(100, 30)
    type(function_t) :: state
    do j = 1, 30
      do i = 1, m
        state%calls = state%calls + 1
        a(i, j) = state%calls
      end do
      a(100, j) = j
    end do
  end subroutine

  subroutine on_the_heap
    type(function_t), allocatable :: owned
    allocate (owned)
    ! expect: declined .*allocatable scalar owned
    do i = 1, 3000
      owned%cells(i) = i
    end do
    print *, owned%cells(5)
  end subroutine

  subroutine large
    save
    block
      integer(8) :: table(int(4e6, kind=8)), offset
      offset = 0
      ! expect: proved.*linear\(offset:5000000000_8\)
      do i = 1, 3000
        table(i) = offset
        offset = offset + 5000000000_8
      end do
      print *, table(2999)
    end block
  end subroutine
end module

program main
  use shapes, running => total
  integer :: a(3000), found, twice
  type(function_t) :: state
  namelist /settings/ twice
  state = filled()
  a = state%cells
  found = 0
  running = 0
  call gather(a, 1500, found)
  call nested_copies(a, 142, 20, 8, found)
  call numbered(a, state, 99 * command_argument_count())
  call on_the_heap
  call large
  call hosted
  ! expect: declined
  do i = 1, 3000
    running = running + a(i)
  end do
  print *, running, found, state%calls
contains
  subroutine hosted
    ! expect: declined .*NAMELIST
    do k = 1, 3000
      twice = 2 * k
      a(k) = a(k) + twice
    end do
  end subroutine
end program
