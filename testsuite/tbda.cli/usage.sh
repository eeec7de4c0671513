test_help_is_printed_on_standard_output() {
  expect_status 0 tbda --help
  expect_match '[Uu]sage' stdout
  expect_empty stderr
}

test_unknown_command_is_refused() {
  expect_error 'help' tbda frobnicate
}
