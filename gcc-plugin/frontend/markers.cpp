#include "gcc-plugin/frontend/markers.h"

#include "gcc-plugin/frontend/loop_labels.h"
#include "gcc-plugin/frontend/scopes.h"

namespace tbda::plugin {
namespace {

std::vector<MarkedLoop> marked_loops;  // of the whole unit

gimple* build_marker(Position position) {
  return gimple_build_call_internal(IFN_NOP, 2, build_int_cstu(uint32_type_node, position.loop),
                                    build_int_cstu(uint32_type_node, unsigned(position.phase)));
}

/// Whether the next boundary comes before any code, and has a marker of its own. The labels that
/// the front end puts just ahead of it lie beyond that boundary.
bool is_at_boundary(gimple_stmt_iterator at) {
  for (; !gsi_end_p(at); gsi_next_nondebug(&at)) {
    if (gimple_code(gsi_stmt(at)) != GIMPLE_LABEL) return false;
    if (const auto label = as_loop_label(gsi_stmt(at))) return label->boundary != Boundary::close;
  }
  return false;
}

bool holds_only_clobbers(gimple_seq statements) {
  for (auto at = gsi_start_nondebug(statements); !gsi_end_p(at); gsi_next_nondebug(&at)) {
    if (!gimple_clobber_p(gsi_stmt(at))) return false;
  }
  return true;
}

bool holds_loop(gimple_seq statements) {
  const auto find = [](gimple_stmt_iterator* at, bool* found, walk_stmt_info*) {
    *found = as_loop_label(gsi_stmt(*at)) || gimple_code(gsi_stmt(*at)) == GIMPLE_OMP_FOR;
    return *found ? boolean_true_node : NULL_TREE;
  };
  walk_stmt_info info{};
  return walk_gimple_seq(statements, find, nullptr, &info) != nullptr;
}

class Planter {
 public:
  void plant_in(gimple_seq* statements) {
    for (auto at = gsi_start(*statements); !gsi_end_p(at);) {
      gimple* statement = gsi_stmt(at);
      if (const std::optional<LoopLabel> label = as_loop_label(statement)) {
        cross(*label, at);
        gsi_remove(&at, true);
        continue;
      }
      if (gimple_code(statement) == GIMPLE_LABEL && !is_at_boundary(at)) {
        gsi_insert_after(&at, build_marker(position_), GSI_NEW_STMT);
      } else {
        plant_within(statement);
      }
      gsi_next(&at);
    }
  }

 private:
  void cross(const LoopLabel& label, gimple_stmt_iterator& at) {
    const auto mark = [&] { gsi_insert_before(&at, build_marker(position_), GSI_SAME_STMT); };
    if (label.boundary != Boundary::begin && position_.loop == none) return;
    switch (label.boundary) {
      case Boundary::begin:
        mark();  // a jump from the body to a label just ahead leaves the loop and arrives anew
        marked_loops.push_back({position_, label.form, LOCATION_LOCUS(label.location)});
        position_ = {static_cast<Index>(marked_loops.size() - 1), Phase::head};
        break;
      case Boundary::head:
        position_.phase = Phase::head;
        break;
      case Boundary::body:
        position_.phase = Phase::body;
        break;
      case Boundary::tail:
        position_.phase = Phase::tail;
        break;
      case Boundary::end:
      case Boundary::close:
        position_ = marked_loops[position_.loop].outside;
        break;
    }
    if (label.boundary != Boundary::close) mark();
  }

  void plant_within(gimple* statement) {
    if (auto* bind = dyn_cast<gbind*>(statement)) {
      plant_in(gimple_bind_body_ptr(bind));
    } else if (auto* guarded = dyn_cast<gtry*>(statement)) {
      plant_in_try(guarded);
    } else if (auto* handler = dyn_cast<gcatch*>(statement)) {
      plant_in_handler(gimple_catch_handler_ptr(handler));
    } else if (auto* filter = dyn_cast<geh_filter*>(statement)) {
      plant_in_handler(gimple_eh_filter_failure_ptr(filter));
    } else if (auto* transaction = dyn_cast<gtransaction*>(statement)) {
      plant_in(gimple_transaction_body_ptr(transaction));
    } else if (is_gimple_omp(statement) && gimple_has_substatements(statement)) {
      plant_in_openmp(statement);
    }
  }

  void plant_in_try(gtry* statement) {
    const std::size_t loops_before = marked_loops.size();
    plant_in(gimple_try_eval_ptr(statement));
    // A cleanup can be entered straight from a loop in its scope. One that only ends lives stays
    // unmarked, since GCC treats those specially.
    gimple_seq* cleanup = gimple_try_cleanup_ptr(statement);
    if (marked_loops.size() > loops_before && !holds_only_clobbers(*cleanup) &&
        !is_dispatch(gimple_seq_first_stmt(*cleanup))) {
      plant_in_handler(cleanup);
    } else {
      plant_in(cleanup);
    }
  }

  /// GCC tells the kind of a `try` by the first statement of its second part.
  static bool is_dispatch(gimple* statement) {
    const enum gimple_code code = gimple_code(statement);
    return code == GIMPLE_CATCH || code == GIMPLE_EH_FILTER || code == GIMPLE_EH_MUST_NOT_THROW ||
           code == GIMPLE_EH_ELSE;
  }

  void plant_in_handler(gimple_seq* handler) {
    gimple* marker = build_marker(position_);
    plant_in(handler);
    prepend(marker, handler);
  }

  void plant_in_openmp(gimple* construct) {
    const Position outside = position_;
    const bool is_outlined =
        is_a<gimple_statement_omp_taskreg*>(construct) ||
        (gimple_code(construct) == GIMPLE_OMP_TARGET && is_gimple_omp_offloaded(construct));
    if (is_outlined) position_ = {};
    gimple_seq* body = gimple_omp_body_ptr(construct);
    plant_in(body);
    position_ = outside;

    if (gimple_code(construct) == GIMPLE_OMP_FOR && !gimple_omp_for_combined_p(construct)) {
      gimple* marker = gimple_build_call_internal(IFN_NOP, 0);
      gimple_set_location(marker, gimple_location(construct));
      prepend(marker, body);
    }
  }

  static void prepend(gimple* statement, gimple_seq* statements) {
    gimple_stmt_iterator start = gsi_start(*statements);
    gsi_insert_before(&start, statement, GSI_SAME_STMT);
  }

  Position position_;
};

}  // namespace

void plant_markers() {
  gimple_seq body = gimple_body(current_function_decl);
  if (holds_loop(body)) {
    Planter().plant_in(&body);
    gimple_set_body(current_function_decl, body);
  }
  record_scopes(body);
}

bool is_marker(gimple* statement) { return gimple_call_internal_p(statement, IFN_NOP); }

std::optional<Position> marked_position(gimple* marker) {
  if (gimple_call_num_args(marker) == 0) return std::nullopt;
  return Position{static_cast<Index>(tree_to_uhwi(gimple_call_arg(marker, 0))),
                  static_cast<Phase>(tree_to_uhwi(gimple_call_arg(marker, 1)))};
}

const MarkedLoop& marked_loop(Index loop) { return marked_loops[loop]; }

}  // namespace tbda::plugin
