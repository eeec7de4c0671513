// Counters stay within -8..20 and coefficients within -2..2, which keeps subscripts within bounds.
#include "testsuite/generator/random_nest.h"

#include <fmt/format.h>

#include <vector>

#include "testsuite/generator/random.h"

namespace tbda::generator {
namespace {

constexpr std::size_t max_depth = 3;

constexpr const char* prelude = R"(#define MIN(a, b) ((a) < (b) ? (a) : (b))
#define MAX(a, b) ((a) > (b) ? (a) : (b))
unsigned a[400], b[400], grid[400][400], flat[40 * 40], total;
union { unsigned word[400]; unsigned short half[800]; } mixed;
int data[400];
)";

class NestWriter {
 public:
  NestWriter(std::uint64_t seed, NestKind kind) : random_(seed), kind_(kind) {}

  std::string program() {
    std::string text = prelude;
    std::string calls;
    for (int number = 0; number < random_nests; ++number) {
      text += fmt::format("void nest{}(int n, int m, int width, unsigned *p) {{\n", number);
      text += "unsigned s = 0;\n" + loop();
      if (random_.percent(30)) text += loop();
      text += "total = s;\n}\n";
      for (int call = 0; call < (kind_ == NestKind::fixed ? 1 : 3); ++call) {
        const std::int64_t n = random_.between(0, 8);
        const std::int64_t m = random_.between(-2, 4);
        calls += fmt::format("nest{}({}, {}, 32, {});\n", number, n, m,
                             random_.one_of({"a", "b + 1", "flat"}));
      }
    }
    return text + "int main(void) {\nfor (int i = 0; i < 400; i++) data[i] = i * i / 3 % 7;\n" +
           calls + "}\n";
  }

 private:
  bool is_parametric(int chance) { return kind_ != NestKind::fixed && random_.percent(chance); }
  bool is_irregular(int chance) { return kind_ == NestKind::irregular && random_.percent(chance); }

  std::string number(int low, int high) { return std::to_string(random_.between(low, high)); }
  std::string counter() { return random_.one_of(counters_); }

  std::string affine() {
    std::string text = number(-2, 2);
    for (const std::string& name : counters_) {
      if (random_.percent(55))
        text += " + " + (random_.percent(75) ? "" : number(-2, 2) + " * ") + name;
    }
    return is_parametric(15) ? text + " + m" : text;
  }

  std::string datum() { return "data[200 + " + affine() + "]"; }

  std::string subscript() {
    if (is_irregular(20)) return "200 + " + datum();
    const std::string sum = "200 + " + affine();
    return random_.percent(10) ? "(" + sum + random_.one_of({") / 2", ") % 3"}) : sum;
  }

  std::string element() {
    if (is_irregular(15)) return "p[" + subscript() + "]";
    if (is_parametric(10)) {
      const std::string row = counter();
      return fmt::format("flat[({} + 9) * width + {} + 9]", row, counter());
    }
    const std::string first = subscript();
    switch (random_.below(8)) {
      case 0:
        return random_.one_of({"s", "total"});
      case 1:
        return random_.one_of({"mixed.word[", "mixed.half[200 + "}) + first + "]";
      case 2:
      case 3:
        return "grid[" + first + "][" + subscript() + "]";
      default:
        return random_.one_of({"a[", "a[", "b["}) + first + "]";
    }
  }

  std::string assignment() {
    std::string text = element();
    text += random_.one_of({" = ", " = ", " += "});
    text += element();
    return text + (random_.percent(40) ? " + " + element() : " + 1") + ";\n";
  }

  std::string condition() {
    if (is_irregular(50)) return datum() + " > 2";
    const std::string left = counter();
    if (random_.percent(25)) return left + " % 2 == 0";
    const std::string comparison = random_.one_of({" < ", " >= ", " == ", " != "});
    return left + comparison + (random_.percent(50) ? counter() + " + 1" : number(1, 4));
  }

  std::string statement() {
    if (counters_.size() < max_depth && random_.percent(40)) return loop();
    if (!random_.percent(25)) return assignment();
    std::string text = "if (" + condition() + ") ";
    if (random_.percent(15)) return text + random_.one_of({"break;\n", "continue;\n"});
    text += assignment();
    return random_.percent(30) ? text + "else " + assignment() : text;
  }

  std::string bound(int low, int high, const char* extreme) {
    if (!counters_.empty() && is_irregular(15)) return datum();
    std::string plain = is_parametric(40) ? (low > 0 ? "n" : "m") : number(low, high);
    if (counters_.empty() || random_.percent(60)) return plain;
    const std::string outer = counter();
    const std::string moving = outer + " + " + number(-1, 2);
    return random_.percent(70) ? moving : fmt::format("{}({}, {})", extreme, moving, plain);
  }

  std::string loop() {
    const std::string name(1, "ijk"[counters_.size()]);
    const std::string low = bound(0, 2, "MAX");
    const std::string high = bound(4, 8, "MIN");
    const int step = random_.one_of({1, 1, 1, 2, 3});
    std::string text =
        random_.percent(75)
            ? fmt::format("for (int {0} = {1}; {0} < {2}; {0} += {3})", name, low, high, step)
            : fmt::format("for (int {0} = {2}; {0} >= {1}; {0} -= {3})", name, low, high, step);
    counters_.push_back(name);
    text += " {\n";
    for (auto left = random_.between(1, 2); left > 0; --left) text += statement();
    counters_.pop_back();
    return text + "}\n";
  }

  Random random_;
  NestKind kind_;
  std::vector<std::string> counters_;
};

}  // namespace

std::string random_nest_program(std::uint64_t seed, NestKind kind) {
  return NestWriter(seed, kind).program();
}

}  // namespace tbda::generator
