#include "testsuite/generator/random_program.h"

#include <fmt/format.h>

#include <vector>

#include "testsuite/generator/random.h"

namespace tbda::generator {
namespace {

constexpr int loop_depth = 3;

// No counter exceeds 255, so every subscript stays within these arrays.
constexpr const char* prologue = R"(#include "narration.h"
typedef unsigned long Value;
Value a[20000], b[20000], matrix[2000][2000], total;
union { Value wide[20000]; unsigned narrow[40000]; unsigned char bytes[160000]; } mixed;
struct { Value x; unsigned y, z; } records[20000];
int table[16] = {3, 1, 4, 1, 5, 9, 2, 6, 5, 3, 5, 8, 9, 7, 9, 3};
)";

/// Only braced lists order their elements, so the arguments of a call draw at most one number.
class Writer {
 public:
  explicit Writer(std::uint64_t seed) : random_(seed) {}

  std::string run() {
    for (int function = 1; function <= random_functions; ++function) {
      line("void f{}(int depth, int n, Value* p, Value* q);", function);
    }
    for (int function = 1; function <= random_functions; ++function) {
      line("void f{0}(int depth, int n, Value* p, Value* q) {{ ENTER({0})", function);
      line("Value t = n; int k = 0;");
      for (int count = random_.between(1, 2); count > 0; --count) loop();
      line("WRITE(total) = t + k;");
      line("LEAVE }}");
    }
    line("int main(void) {{ ENTER(0)");
    for (int function = 1; function <= random_functions; ++function) {
      line("CALL f{}(0, 5, a + 10000, {} + 10001);", function, random_.one_of({"a", "b"}));
    }
    line("LEAVE }}");
    return text_;
  }

 private:
  template <class... Arguments>
  void line(fmt::format_string<Arguments...> pattern, Arguments&&... arguments) {
    text_ += fmt::format(pattern, std::forward<Arguments>(arguments)...) + "\n";
  }

  std::string counter() { return "(long)" + random_.one_of(counters_); }

  std::string affine(std::initializer_list<int> factors) {
    std::string sum = std::to_string(random_.between(-2, 2));
    for (const std::string& name : counters_) {
      if (random_.percent(name == counters_.back() ? 80 : 35)) {
        sum += fmt::format(" + {} * (long){}", random_.one_of(factors), name);
      }
    }
    return random_.percent(10) ? sum + " + n" : sum;
  }

  std::string place(bool is_affine) {
    std::string subscript = affine({1, 1, 1, 1, -1, 2, 8});
    if (!is_affine && random_.percent(30)) {
      line("k = READ(table[({}) & 15]);", subscript);
      subscript = "k";
    }
    if (random_.percent(15)) {
      const std::vector subscripts{affine({1, -1}), affine({1, -1})};
      return fmt::format("matrix[1000 + {}]", fmt::join(subscripts, "][1000 + "));
    }
    const char* pattern = random_.one_of(
        {"a[10000 + {}]", "a[10000 + {}]", "b[10000 + {}]", "p[{}]", "p[{}]", "q[{}]", "total",
         "mixed.wide[10000 + {}]", "mixed.narrow[20000 + {}]", "mixed.bytes[80000 + {}]",
         "records[10000 + {}].x", "records[10000 + {}].z"});
    return fmt::format(fmt::runtime(pattern), subscript);
  }

  void access(bool is_affine) {
    const std::string accessed = place(is_affine);
    // An update multiplies, lest it be the step of an induction variable.
    const char* pattern = random_.one_of({"t += READ({});", "t = 3 * t + READ({});",
                                          "WRITE({}) = t;", "WRITE({}) = 7;", "UPDATE({}) *= 3;"});
    line(fmt::runtime(pattern), accessed);
  }

  std::string condition() {
    const std::string tested = counter();
    const char* pattern = random_.one_of(
        {"{} % 3 == 1", "{} > 2", "{} + depth == n", "READ(table[{} & 15]) > 4", "t % 4 == {}"});
    return fmt::format(fmt::runtime(pattern), tested);
  }

  void call() {
    const std::vector arguments{counter(), std::string(random_.one_of({"p", "q", "p + 1"})),
                                std::string(random_.one_of({"p", "q - 2", "b + 10000"}))};
    line("if (depth < 2) {{ CALL f{}(depth + 1, 3 & {}); }}", random_.between(1, random_functions),
         fmt::join(arguments, ", "));
  }

  void statement(bool is_innermost, bool may_continue) {
    const std::int64_t kind = random_.below(10);
    if (kind < 2) {
      line("if ({}) {{", condition());
      statement(is_innermost, may_continue);
      if (random_.percent(30)) {
        line("}} else {{");
        access(false);
      }
      line("}}");
    } else if (kind < 3) {
      const char* jump = random_.one_of({"BREAK", "RETURN", may_continue ? "continue;" : "BREAK"});
      line("if ({}) {{ {} }}", condition(), jump);
    } else if (kind < 4 && counters_.size() < loop_depth && !is_innermost) {
      call();
    } else if (kind < 7 && !is_innermost) {
      loop();
    } else {
      access(false);
    }
  }

  std::string bound(bool is_innermost) {
    if (random_.percent(20)) return "n";
    if (!counters_.empty() && random_.percent(20)) return counter();
    return std::to_string(random_.between(1, is_innermost ? 24 : 4));
  }

  void loop() {
    struct Form {
      const char* head;  // of the counter, its type and its bound
      const char* tail;
      bool may_continue = true;
    };
    constexpr Form upwards{"LOOP for ({1} {0} = 0; TOP({0} < {2}); {0}++ NEXT) {{", "}}"};
    constexpr Form wrapping{"LOOP for (unsigned char {0} = 250; TOP({0} != {2}); {0}++ NEXT) {{",
                            "}}"};
    const bool is_innermost = counters_.size() + 1 == loop_depth || random_.percent(35);
    const Form form = random_.one_of<Form>({
        upwards,
        upwards,
        upwards,
        is_innermost ? wrapping : upwards,
        {"LOOP for ({1} {0} = {2}; TOP({0} > 0); {0}-- NEXT) {{", "}}"},
        {"LOOP for ({1} {0} = 1; TOP({0} <= {2}); {0} += 2 NEXT) {{", "}}"},
        {"LOOP for ({1} {0} = 0; TOP({0} < READ(table[0])); {0}++ NEXT) {{", "}}"},
        {"{{ {1} {0} = 0; LOOP while (TOP({0} < {2})) {{", "{0}++ NEXT; }} }}", false},
        {"{{ {1} {0} = 0; LOOP do {{", "}} while (BOTTOM(++{0} < {2})); }}"},
    });
    const std::string name = fmt::format("i{}", counters_.size());
    const char* type = random_.one_of({"int", "int", "long", "unsigned", "unsigned long", "short"});
    const std::string limit = bound(is_innermost);

    line(fmt::runtime(form.head), name, type, limit);
    counters_.push_back(name);
    const bool is_affine = is_innermost && random_.percent(60);
    for (int count = random_.between(1, 4); count > 0; --count) {
      is_affine ? access(true) : statement(is_innermost, form.may_continue);
    }
    counters_.pop_back();
    line(fmt::runtime(form.tail), name, type, limit);
  }

  Random random_;
  std::string text_ = prologue;
  std::vector<std::string> counters_;  // of the open loops
};

}  // namespace

std::string random_program(std::uint64_t seed) { return Writer(seed).run(); }

}  // namespace tbda::generator
