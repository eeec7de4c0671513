// What is known of a loop travels from the schedule tree to the AST in a mark above its band. The
// mark's name holds the loop's iterator, since the AST may split the loop or do without it.
#include "polyhedral/schedule/nest.h"

#include <fmt/format.h>

namespace tbda::polyhedral {
namespace {

isl::union_map at_same_time(const isl::union_map& pairs, const isl::multi_union_pw_aff& time) {
  return time.size() == 0 ? pairs : pairs.eq_at(time);
}

isl::schedule_node mark_band(const isl::schedule_node_band& band,
                             const isl::union_map& dependences) {
  const isl::union_set inside = isl::manage(isl_schedule_node_get_domain(band.get()));
  isl::union_map open = at_same_time(dependences.intersect_domain(inside).intersect_range(inside),
                                     band.prefix_schedule_multi_union_pw_aff());
  const int depth = isl_schedule_node_get_schedule_depth(band.get());
  const int members = static_cast<int>(band.n_member());
  isl::schedule_node node = band;
  for (int member = 0; member < members; ++member) {
    const isl::union_map uncarried = at_same_time(open, band.partial_schedule().at(member));
    std::vector<std::string> words;
    if (open.is_subset(uncarried)) words.emplace_back("parallel");
    if (members > 1 && band.permutable()) {
      words.push_back(fmt::format("tileable (c{} to c{})", depth, depth + members - 1));
    }
    if (!words.empty()) {
      const std::string mark = fmt::format("c{} {}", depth + member, fmt::join(words, ", "));
      node = node.insert_mark(identifier(band.ctx(), mark));
    }
    open = uncarried;
  }
  return node;
}

class NestWriter {
 public:
  Nest nest() && { return {std::move(lines_)}; }

  void write(const isl::ast_node& node) {
    if (node.isa<isl::ast_node_block>()) {
      node.as<isl::ast_node_block>().children().foreach ([&](const auto& child) { write(child); });
    } else if (node.isa<isl::ast_node_mark>()) {
      write_marked(node.as<isl::ast_node_mark>());
    } else if (node.isa<isl::ast_node_for>()) {
      write_loop(node.as<isl::ast_node_for>());
    } else if (node.isa<isl::ast_node_if>()) {
      const auto test = node.as<isl::ast_node_if>();
      write_nested("if (" + test.cond().to_C_str() + ")", "", test.then_node());
      if (test.has_else_node()) write_nested("else", "", test.else_node());
    } else {
      const std::string call = node.as<isl::ast_node_user>().expr().to_C_str();
      lines_.push_back({indent_ + call + ";", "", call.substr(0, call.find('('))});
    }
  }

 private:
  void write_nested(const std::string& head, const std::string& marks, const isl::ast_node& body) {
    lines_.push_back({indent_ + head + " {", marks});
    indent_ += "  ";
    write(body);
    indent_.resize(indent_.size() - 2);
    lines_.push_back({indent_ + "}"});
  }

  void write_marked(const isl::ast_node_mark& mark) {
    const std::string text = mark.id().name();
    const std::string iterator = text.substr(0, text.find(' '));
    marks_[iterator] = text.substr(iterator.size() + 1);
    write(mark.node());
    marks_.erase(iterator);
  }

  void write_loop(const isl::ast_node_for& loop) {
    const std::string iterator = loop.iterator().to_C_str();
    write_nested(fmt::format("for (int {0} = {1}; {2}; {0} += {3})", iterator,
                             loop.init().to_C_str(), loop.cond().to_C_str(), loop.inc().to_C_str()),
                 marks_[iterator], loop.body());
  }

  std::map<std::string, std::string> marks_;  // by iterator
  std::string indent_;
  std::vector<Nest::Line> lines_;
};

}  // namespace

Nest write_nest(const isl::schedule& schedule, const isl::union_map& dependences) {
  const isl::schedule_node marked =
      schedule.root().map_descendant_bottom_up([&](const isl::schedule_node& node) {
        const bool is_band = node.isa<isl::schedule_node_band>();
        return is_band ? mark_band(node.as<isl::schedule_node_band>(), dependences) : node;
      });
  const isl::set anything = isl::space::unit(schedule.ctx()).universe_set();
  NestWriter writer;
  writer.write(isl::ast_build::from_context(anything).node_from(marked.schedule()));
  return std::move(writer).nest();
}

}  // namespace tbda::polyhedral
