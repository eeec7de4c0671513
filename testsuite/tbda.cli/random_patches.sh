# A patch gives the serial program's results on every input. FIRST_SEED and SEEDS run more.

hunt() { python3 -B "$TESTSUITE/patches/hunt.py" --first "${FIRST_SEED:-0}" "$@"; }

test_default_patches_of_random_programs_are_right() {
  hunt --count "${SEEDS:-40}" >&2
}

test_observed_patches_of_random_programs_are_right_on_the_profiled_input() {
  hunt --count "${SEEDS:-12}" --observed >&2
}

# The runtime that judges the patches lets right directives pass, and tells each kind of wrong one.
test_harness_tells_right_directives_from_wrong_ones() {
  python3 -B "$TESTSUITE/patches/self_test.py"
}
