#include "analyzer/page/page.h"

#include <ostream>
#include <sstream>

// The assembler copies the files in. analyzer/module.mk names them as prerequisites.
asm(R"(
  .pushsection .rodata
tbda_page_style:
  .incbin "analyzer/page/assets/page.css"
  .byte 0
tbda_page_script:
  .irp name, elements, address, glossary, charts, speedup, source, comparison, directives, summary, loop
  .incbin "analyzer/page/assets/\name\().js"
  .endr
  .irp name, filter, tree, divider, visits, main
  .incbin "analyzer/page/assets/\name\().js"
  .endr
  .byte 0
  .popsection
)");
extern "C" [[gnu::visibility("hidden")]] const char tbda_page_style[], tbda_page_script[];

namespace tbda::report {

void write_page(const Page& page, std::ostream& out) {
  out << R"(<!DOCTYPE html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy"
      content="default-src 'none'; script-src 'unsafe-inline'; style-src 'unsafe-inline'">
<title>TBDA</title>
<style>
)" << tbda_page_style
      << R"(</style>
<body>
<noscript>This report needs JavaScript.</noscript>
<script id="report" type="application/json">
)";
  std::ostringstream data;
  write_page_data(page, data);
  // JSON has this character only in strings, where it could end the element.
  std::string_view rest = data.view();
  for (std::size_t at = 0; (at = rest.find('<')) != std::string_view::npos;
       rest.remove_prefix(at + 1)) {
    out << rest.substr(0, at) << "\\u003c";
  }
  out << rest << "</script>\n<script>\n" << tbda_page_script << "</script>\n</body>\n</html>\n";
}

}  // namespace tbda::report
