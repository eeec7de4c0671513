! Subscripts and bounds that are read from memory, and arrays within arrays. inputs: 1 | 2
module grids
  implicit none
  type tile
    integer :: n
    real(8), allocatable :: u(:, :), v(:, :)
  end type
  type(tile), allocatable :: tiles(:)
contains
  subroutine scale_rows(n, first, value)
    integer :: n, first(0:n), i, k
    real(8) :: value(*)
    ! expect: guarded.*tbda_apart
    do i = 1, n
      do k = first(i - 1) + 1, first(i)
        value(k) = 2*value(k) + i
      end do
    end do
  end subroutine

  subroutine permute(at, value)
    integer :: at(-1:), i, k
    real(8) :: value(:), x
    ! expect: guarded.*tbda_apart
    do i = 1, size(at) - 2
      x = value(at(i))
      do k = 1, 100
        x = 0.5d0*x + i
      end do
      value(at(i)) = x
    end do
  end subroutine

  subroutine from_list(x, y)
    real(8) :: x(300), y(300)
    integer :: list(40), i, j, n
    ! expect: proved.*private.*list
    do i = 1, 300
      n = 0
      do j = 1, 40
        if (x(i) > x(j)) then
          n = n + 1
          list(n) = j
        end if
      end do
      do j = 1, n
        y(i) = y(i) + list(j)
      end do
    end do
  end subroutine

  subroutine one_tile(t)
    integer :: t, i, j
    ! expect: proved
    do j = 2, tiles(t)%n
      do i = 1, tiles(t)%n
        tiles(t)%u(i, j) = tiles(t)%v(i, j - 1) + i
      end do
    end do
  end subroutine

  subroutine all_tiles()
    integer :: t, i, j
    ! expect: proved
    do t = 1, size(tiles)
      do j = 2, tiles(t)%n
        do i = 2, tiles(t)%n
          tiles(t)%v(i, j) = (tiles(t)%v(i - 1, j) + tiles(t)%v(i, j - 1))/2 + tiles(t)%u(i, j)
        end do
      end do
    end do
  end subroutine
end module

program main
  use grids
  implicit none
  integer, allocatable :: at(:)
  integer :: first(0:300), i, seed, mode
  real(8) :: value(12000) = 1, y(300) = 0, total
  character(8) :: word
  mode = 0
  call get_command_argument(1, word)
  if (word /= '') read (word, *) mode
  allocate (at(600), tiles(16))
  first(0) = 0
  seed = 1
  do i = 1, 300
    seed = mod(seed*13 + 7, 101)
    first(i) = merge(0, first(i - 1) + mod(seed, 40), mode == 1 .and. mod(i, 50) == 9)
    at(2*i - 1) = merge(seed + 1, 301 - i, mode == 2)
    at(2*i) = 1
  end do
  do i = 1, 16
    tiles(i)%n = merge(60, 20, i == 3)
    allocate (tiles(i)%u(60, 60), tiles(i)%v(60, 60), source=1d0*i)
  end do
  call scale_rows(300, first, value)
  call permute(at(1::2), value)
  call from_list(value, y)
  call one_tile(3)
  call all_tiles()
  total = 0
  do i = 1, 12000
    total = total*0.999d0 + value(i) + y(mod(i, 300) + 1) + tiles(mod(i, 16) + 1)%v(20, 20)
  end do
  print *, total
end program
