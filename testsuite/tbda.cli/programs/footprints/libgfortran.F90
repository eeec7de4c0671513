! The cases of libgfortran for judge.c, one on a line.
module cases
  use iso_c_binding
  implicit none
  type block
    integer :: n, dim, status, place(1), pair(2), shifts(2)
    real :: a(2, 3), b(3, 2), square(2, 2), out(2, 3), v(6), x
    logical :: mask(2, 3), flags(3), yes
    character(4) :: names(3), names_out(3), key
    character(12) :: text, gaps, line, message
    character(3, kind=4) :: wide, wide_out
    real, pointer :: p(:), q(:), whole(:, :), result(:, :)
    complex :: z
  end type
  interface
    logical(c_bool) function is_chosen(line) bind(c)
      import
      integer(c_int), value :: line
    end function
  end interface
contains
  subroutine prepare(address) bind(c)
    type(c_ptr), value :: address
    type(block), pointer :: m
    integer :: i
    call c_f_pointer(address, m)
    if (storage_size(m) > 8 * MEMORY_SIZE) error stop
    m%n = -1; m%dim = 1; m%status = -1; m%pair = -1; m%shifts = [1, 2]; m%x = 0.1
    m%a = reshape([(1.1 * i, i = 1, 6)], [2, 3]); m%b = transpose(m%a) + 1
    m%v = [(0.3 * i, i = 1, 6)]; m%mask = m%a > 2.5; m%flags = [.true., .false., .true.]
    m%names = ['abcd', 'zbcd', 'bcd ']; m%key = 'bcd'; m%text = ' 12 34 5.5'; m%gaps = '1,,3'
    m%wide = 4_'ab'; m%yes = .true.
    m%p => m%v(1:5:2); m%q => m%v(1:5:2); m%whole => m%a; m%result => m%out
  end subroutine

  subroutine double(v)
    real :: v(3)
    v = 2 * v
  end subroutine

#define CASE if (is_chosen(__LINE__))

  subroutine run_cases(address) bind(c)
    type(c_ptr), value :: address
    type(block), pointer :: m
    call c_f_pointer(address, m)
    CASE m%n = merge(1, 0, associated(m%p, m%q))
    CASE call double(m%p)
    CASE m%square = matmul(m%whole, m%b)
    CASE m%result = cshift(m%whole, m%dim, 2)
    CASE m%out = cshift(m%a, m%shifts, 2)
    CASE m%out = eoshift(m%whole, 1, m%x, m%dim)
    CASE m%out = reshape(m%p, [2, 3], m%v)
    CASE m%out = spread(m%p, m%dim, 2)
    CASE m%v(1:4) = pack(m%whole, m%mask)
    CASE m%out = unpack(m%v, m%mask, m%x)
    CASE m%v(1:3) = sum(m%whole, m%dim)
    CASE m%v(1:3) = product(m%whole, m%dim, m%mask)
    CASE m%v(1:3) = maxval(m%whole, m%dim, m%yes)
    CASE m%v(1:3) = norm2(m%whole, m%dim)
    CASE m%flags = all(m%mask, m%dim)
    CASE m%pair = maxloc(m%whole)
    CASE m%pair = minloc(m%whole, m%mask)
    CASE m%pair = findloc(m%whole, m%a(2, 2), m%mask)
    CASE m%v(1:3) = bessel_jn(1, 3, m%x)

    CASE m%n = maxloc(m%names, 1)
    CASE m%n = minloc(m%names, 1)
    CASE m%n = findloc(m%names, m%key, 1)
    CASE m%n = findloc(m%names, m%names(1)(2:4), 1, m%flags)
    CASE m%place = findloc(m%names, m%names(1)(2:m%dim + 3))
    CASE m%place = maxloc(m%names)
    CASE m%key = maxval(m%names)
    CASE m%key = minval(m%names, m%flags)
    CASE m%names_out = eoshift(m%names, 1, m%text(2:5))
    CASE m%names_out = spread(m%text(2:5), 1, 3)
    CASE m%names_out = unpack(m%names, m%flags, m%text(2:5))

    CASE m%n = index(m%names(1), m%key(1:3))
    CASE m%n = scan(m%names(2), m%key)
    CASE m%n = verify(m%names(2), m%key)
    CASE m%n = len_trim(m%text)
    CASE m%n = merge(1, 0, m%key < m%text)
    CASE m%line = trim(m%key) // m%names(2)
    CASE m%line = adjustl(m%text)
    CASE m%line = max(m%key, m%text, m%names(2))
    CASE m%n = len_trim(m%wide)
    CASE m%wide_out = adjustr(m%wide)

    CASE write (m%line, '(i3, a, f4.1)') m%dim, m%key, m%x
    CASE write (m%line, '(3f4.1)') m%p
    CASE write (m%line, '(a)') m%wide
    CASE write (m%names_out, '(i4)') m%shifts
    CASE write (m%line, '(i3, i20)', iostat=m%status) m%dim, m%dim
    CASE write (m%wide_out, '(i2)') m%dim
    CASE read (m%text, *) m%pair, m%x
    CASE read (m%text, '(2f3.0)') m%z
    CASE read (m%text, '(a)') m%key
    CASE read (m%gaps, *) m%n, m%dim, m%status
    CASE read (m%gaps, *) m%pair
    CASE read (m%text, *, iostat=m%status, iomsg=m%message) m%n
    CASE read (m%key, *, iostat=m%status, iomsg=m%message) m%n
    CASE read (m%names, '(a)') m%names_out
    CASE inquire (file=m%key, exist=m%yes, number=m%n)
    CASE call system_clock(count_rate=m%n)
  end subroutine
end module
