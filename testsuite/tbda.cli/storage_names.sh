# Reports name storage by its whole access path, as the source does.

# expect_carried LINE NAMES: the `storage` of the flow edges that the loop on that line carries.
expect_carried() {
  expect_equal "$(jq -r --argjson line "$1" '[.loops[] | select(.line == $line).id] as $ids
    | [.edges[] | select(.kind == "flow" and (.carrier | IN($ids[]))).storage] | unique | join(" ")' \
    report.json)" "$2"
}

# profile_with COMPILER ARGUMENTS...: also leaves the JSON report in report.json.
profile_with() {
  tbda cc "$@" -o app
  tbda run -o app.tbda -- ./app
  tbda report app.tbda --format=json -o report.json
}

test_members_lists_and_callees_in_c() {
  cat >app.c <<'C'
#include <stdlib.h>
struct atom { double x, v; };
struct mesh { double *force, *mass; struct atom atoms[9]; struct { int count; } totals; };
struct node { struct node* next; struct mesh* owner; };
void scan(double* to, int i);
void pass_on(struct mesh* m, int i) { scan(m->mass + 1, i - 1); }
void run(struct mesh* mesh, struct node* list) {
  for (int i = 1; i < 9; i++) mesh->force[i] = mesh->force[i - 1] + 1;
  for (int i = 1; i < 9; i++) mesh->atoms[i].x = mesh->atoms[i - 1].x + 1;
  for (int i = 2; i < 9; i++) pass_on(mesh, i);
  for (struct node* n = list; n; n = n->next) n->owner->totals.count = n->owner->totals.count * 3 + 1;
  for (int i = 1; i < 9; i++) { mesh->force[i % 2] += i; mesh->mass[i] = 1; }
}
int main(void) {
  struct mesh mesh = {calloc(9, 8), calloc(9, 8)};
  struct node last = {0, &mesh}, first = {&last, &mesh};
  run(&mesh, &first);
}
C
  echo 'void scan(double* to, int i) { to[i] = to[i - 1] + 1; }' >scan.c
  for level in -O0 -O2; do
    profile_with gcc $level app.c scan.c
    expect_carried 8 'mesh->force'
    expect_carried 9 'mesh->atoms[].x'
    expect_carried 10 'mesh->mass'
    expect_carried 11 'n n->owner->totals.count'
  done
  expect_json '.loops[] | select(.line == 10).witness
    | [.name, .storage, .sink.storage] == ["to", "mesh->mass", "to"]' report.json
  expect_json '[.loops[] | select(.line == 12).variables[] | select(.class == "reduction").paths]
    == [["mesh->force"]]' report.json
  expect_status 0 tbda report app.tbda --loop 3 --edges
  expect_match 'sequential: flow dependence on mesh->mass' stdout
  expect_match '^  read +scan\.c:1 ' stdout
  expect_match '^flow +mesh->mass ' stdout
  expect_status 0 tbda report app.tbda --loop 3 --fold --format=dot
  expect_match 'flow mesh-(>|&gt;)mass' stdout
}

test_a_parameter_that_was_given_another_value_keeps_its_name() {
  cat >app.c <<'C'
double a[9], b[9];
void scan(double* to, int i) { to = b; to[i] = to[i - 1] + 1; }
int main(void) { for (int i = 1; i < 9; i++) scan(a, i); }
C
  profile_with gcc app.c
  expect_carried 3 to
}

test_accessors_containers_and_lambdas() {
  cat >app.cpp <<'C'
#include <list>
#include <memory>
#include <vector>
struct Atom { double x, v; };
class Domain {
  std::vector<double> m_x = std::vector<double>(9), m_y = m_x;
 public:
  std::vector<Atom> atoms = std::vector<Atom>(9);
  double& x(int i) { return m_x[i]; }
  double& y(int i) { return m_y[i]; }
  __attribute__((noinline)) void step(int i) { y(i) = y(i - 1) + 1; }
  void scan() { for (int i = 1; i < 9; i++) x(i) = x(i - 1) + 1; }
};
Domain global;
int main() {
  auto owned = std::make_unique<Domain>();
  Domain& domain = *owned;
  for (int i = 1; i < 9; i++) domain.x(i) = domain.x(i - 1) + 1;
  for (int i = 1; i < 9; i++) owned->atoms[i].v = owned->atoms[i - 1].v + 1;
  for (int i = 1; i < 9; i++) domain.step(i);
  for (int i = 1; i < 9; i++) global.y(i) = global.y(i - 1) + 1;
  [&] { for (int i = 1; i < 9; i++) domain.y(i) = domain.y(i - 1) + 1; }();
  std::list<Domain*> all(3, &domain);
  for (Domain* one : all) one->x(0) = one->x(0) * 3 + 1;
  domain.scan();
}
C
  profile_with g++ -O1 app.cpp
  expect_carried 12 m_x
  expect_carried 18 domain.m_x
  expect_carried 19 'owned->atoms[].v'
  expect_carried 20 domain.m_y
  expect_carried 21 global.m_y
  expect_carried 22 domain.m_y
  expect_json '.loops[] | select(.line == 24) | any(.variables[]; .paths == ["one->m_x"])' report.json
}

test_components_and_dummies_in_fortran() {
  cat >app.f90 <<'F'
module grids
  type field
    real, allocatable :: u(:), v(:)
  end type
contains
  subroutine scan(a, i)
    real :: a(:)
    a(i) = a(i - 1) + 1
  end subroutine
end module
program app
  use grids
  type(field) :: grid, tiles(2)
  real :: kept(9)
  common /shared/ kept
  allocate(grid%u(9), grid%v(9), tiles(2)%u(9), source=0.0)
  kept = 0
  do i = 2, 9; grid%u(i) = grid%u(i - 1) + 1; end do
  do i = 2, 9; call scan(grid%v, i); end do
  do i = 2, 9; call scan(tiles(2)%u(1:9), i); end do
  do i = 2, 9; kept(i) = kept(i - 1) + 1; end do
end program
F
  profile_with gfortran -O1 app.f90
  expect_carried 18 grid%u
  expect_carried 19 grid%v
  expect_carried 20 'tiles(:)%u'
  expect_carried 21 kept
  expect_json 'all(.edges[]; .storage // "" | test("bound|stride|offset|data|rank") | not)' report.json
}

test_compare_names_members_and_parameters() {
  cat >app.c <<'C'
#include <stdlib.h>
struct cells { int* count; double *u, *v; };
struct grid { struct cells* cells; };
void scale(struct grid* g, int box) {
  for (int i = 0; i < g->cells->count[box]; i++) g->cells->u[i] = 2 * g->cells->v[i];
}
int main(void) {
  int count[1] = {32};
  struct cells c = {count, calloc(32, 8), calloc(32, 8)};
  scale(&(struct grid){&c}, 0);
}
C
  profile app.c
  expect_status 0 tbda compare app.tbda --all
  expect_match 'g->cells->count\[box\] = 32' stdout
  expect_match 'anti g->cells->v -> g->cells->u ' stdout
  tbda compare app.tbda --format=json -o compare.json
  expect_json 'any(.edges[]; [.variable, .storage, .source.storage] == ["g", "g->cells->u", "g->cells->v"])' \
    compare.json
}
