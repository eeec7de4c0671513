! Long names and long lines, which a narrow window must still hold.
module hydrodynamics
  type field_type
    real :: volume_flux_across_the_left_face_of_each_cell_at_the_half_step(40, 40) = 1
    real :: density(40, 40) = 1
  end type
contains
  subroutine advect_momentum_along_the_first_axis_of_the_staggered_grid(field_of_this_tile)
    type(field_type) :: field_of_this_tile
    do k = 1, 40
      do j = 2, 40
        field_of_this_tile%volume_flux_across_the_left_face_of_each_cell_at_the_half_step(j, k) = field_of_this_tile%density(j-1, k)
        field_of_this_tile%density(j, k) = field_of_this_tile%volume_flux_across_the_left_face_of_each_cell_at_the_half_step(j, k)
      end do
    end do
  end subroutine
end module

program main
  use hydrodynamics
  type(field_type) :: field
  call advect_momentum_along_the_first_axis_of_the_staggered_grid(field)
end program
