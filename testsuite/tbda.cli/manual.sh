# The manual says what the product does.

root=$TESTSUITE/..

# blocks LANGUAGE PAGE: the lines of its code blocks in that language.
blocks() { sed -n "/^\`\`\`$1\$/,/^\`\`\`\$/{/^\`\`\`/d;p}" "$2"; }

# expect_shown PAGE: each line that it shows as output is in the file stdout.
expect_shown() {
  blocks text "$1" >shown
  expect_match . shown
  grep -vxFf stdout shown >missing || true
  expect_empty missing
}

test_tutorial() {
  cp "$root"/examples/springs/* .
  blocks sh "$root/docs/tutorial.md" >commands
  expect_status 0 bash -e -o pipefail commands
  expect_shown "$root/docs/tutorial.md"
  expect_match '^4 directives; .* measured' stderr
  expect_equal "$(cat ./*.c | grep -c '#pragma omp parallel')" 4
}

# Its `make` commands are what runs these tests.
test_readme() {
  ln -s "$root/examples" .
  blocks sh "$root/README.md" | grep '^tbda ' >commands
  expect_status 0 bash -e commands
  expect_shown "$root/README.md"
}

test_every_command_and_option_is_described() {
  tbda --help | sed -n '/^Commands:/,/^$/s/^  \([a-z]\+\) .*/\1/p' >commands
  expect_match '^report$' commands
  for command in $(<commands); do
    expect_match "^\| \[\`$command[ \`]" "$root/docs/commands.md"
    tbda "$command" --help | sed -En 's/^  (-.,)?(--[a-z-]+).*/\2/p' >options
    expect_match '^--help$' options
    for option in $(<options); do
      grep -qE -e "$option([^a-z-]|\$)" "$root"/docs/*.md || fail "no page has $command $option"
    done
  done
}

test_architecture_covers_every_folder() {
  (cd "$root" && find analyzer gcc-plugin polyhedral runtime -type d) >folders
  expect_match '^analyzer/report$' folders
  for folder in $(<folders); do
    grep -qE "[\`/]${folder##*/}/\`" "$root"/docs/{architecture,engine}.md || fail "no page has $folder"
  done
}

test_links_lead_somewhere() {
  for page in "$root/README.md" "$root"/docs/*.md; do
    for link in $(grep -oP '\]\(\K[^):]+(?=\))' "$page" || (($? == 1))); do
      echo "$link" >>links
      local file=${link%#*} target=$page
      [[ -z $file ]] || target=$(dirname "$page")/$file
      [[ -e $target ]] || fail "$page links to $link"
      [[ $link == *#* ]] || continue
      sed -En '/^#+ /{s/^#+ //; s/[^[:alnum:] _-]//g; s/ /-/g; s/.*/\L&/p}' "$target" >anchors
      expect_match "^${link#*#}\$" anchors
    done
  done
  expect_match '\.md#' links
}
