#!/usr/bin/env bash
# deploy.sh, with a stand-in for ssh that runs each command here, among stand-ins for a board's.
source "$(dirname "$0")/harness.sh"

export ROWFLOW_BUILD_DIR=$sandbox/build
deploy=$source_dir/board/deploy.sh
touch calls

stand_in bin/ssh <<'SCRIPT'
[[ " $* " != *' -O exit '* ]] || exit 0
[[ ${*: -2:1} == me@board ]] || exit 255
command=${*: -1}
PATH=$sandbox/board:$PATH exec sh -c "${command//\/etc\/os-release/$sandbox/os-release}"
SCRIPT
stand_in board/dpkg <<<'echo arm64'
stand_in board/id <<<'echo 1000'
stand_in board/sudo <<'SCRIPT'
BY=sudo exec "$@"
SCRIPT
stand_in board/apt-get <<'SCRIPT'
[[ $1 == install ]] || exit 100 # The board has no network.
pwd >"$sandbox/folder"
for file; do
  [[ $file != *.deb ]] || echo "$BY installs $(dpkg-deb --show "$file" | tr '\t' ' ')"
done >>"$sandbox/calls"
exit "${APT_STATUS:-0}"
SCRIPT
stand_in board/rowflow-selftest <<'SCRIPT'
echo "rowflow-selftest $*" >>"$sandbox/calls"
printf %s "${REPORT-the report}" | tee "${*: -1}"
exit "${SELFTEST_STATUS:-0}"
SCRIPT

board_runs() { printf 'ID=%s\nVERSION_ID="%s"\n' "$1" "$2" >os-release; }

# package FOLDER NAME VERSION [ARCHITECTURE]
package() {
  mkdir -p "$1" && install -d -m 755 stage/DEBIAN
  printf '%s\n' "Package: $2" "Version: $3" "Architecture: ${4:-arm64}" "Maintainer: none" \
    "Description: none" >stage/DEBIAN/control
  dpkg-deb --build stage "$1/$2_$3_${4:-arm64}.deb" >/dev/null
}

packages() {
  package "$1" librowflow1 "${@:2}"
  package "$1" rowflow-selftest "${@:2}"
}

# refuses REGEX ARGUMENT...: with that message, and before it installs anything.
refuses() {
  exits_with 1 "$deploy" "${@:2}"
  has err "$1"
  lacks calls .
}

case_installs_tests_and_reports() {
  board_runs ubuntu 22.04
  packages 'my packages' 0.1.0~jetpack6
  exits_with 0 "$deploy" --full me@board 'my packages'
  has calls '^sudo installs librowflow1 0.1.0~jetpack6$'
  has calls '^sudo installs rowflow-selftest '
  has calls '^rowflow-selftest --full '
  has out '^the report$'
  has build/rowflow-selftest.txt '^the report$'
  [[ ! -e $(<folder) ]] || fail "the packages were left on the board"
}

case_replaces_only_a_report_that_is_named() {
  board_runs ubuntu 22.04
  packages debs 0.1.0~jetpack6
  refuses 'it is a package' me@board debs --report debs/librowflow1_*.deb
  REPORT=first exits_with 0 "$deploy" me@board debs
  REPORT=second exits_with 0 "$deploy" me@board debs
  REPORT=third exits_with 0 "$deploy" me@board debs --report build/rowflow-selftest.txt
  has build/rowflow-selftest.txt '^third$'
  has build/rowflow-selftest.txt.~1~ '^first$'
  [[ ! -e build/rowflow-selftest.txt.~2~ ]] || fail "a report that was named got a number"
}

case_chooses_packages_by_release() {
  local board system release target
  for board in ubuntu,{20.04\,jetpack5,22.04\,jetpack6,24.04\,jetpack7} \
    {ubuntu\,26.04,debian\,{12,13,}},aarch64; do
    IFS=, read -r system release target <<<"$board"
    board_runs "$system" "$release"
    packages "build/cross/$target/packages" "0.1.0~$target"
    : >calls
    exits_with 0 "$deploy" me@board
    has calls "installs librowflow1 0.1.0~$target"
  done
  board_runs ubuntu 24.04 # It need not be a Jetson.
  exits_with 0 "$deploy" me@board build/cross/aarch64/packages
}

case_refuses_packages_that_do_not_fit() {
  board_runs ubuntu 20.04
  packages newer 0.1.0~jetpack6
  refuses 'is not for jetpack5.*ubuntu 20.04.*run cross jetpack5' me@board newer
  packages desktop 0.1.0~jetpack5 amd64
  refuses 'is for amd64, but me@board is arm64' me@board desktop
  refuses 'no packages in .*run cross jetpack5' me@board
  package part librowflow1 0.1.0~jetpack5
  refuses 'lacks the package rowflow-selftest' me@board part
  packages part 0.2.0~jetpack5
  refuses 'two versions of librowflow1' me@board part
  board_runs ubuntu 18.04
  refuses 'runs ubuntu 18.04' me@board newer
  refuses 'cannot ask me@away' me@away newer
}

case_tells_what_failed_on_the_board() {
  board_runs debian 12
  packages debs 0.1.0~aarch64
  APT_STATUS=100 exits_with 1 "$deploy" me@board debs
  has err 'cannot install'
  lacks calls '^rowflow-selftest'
  [[ ! -e $(<folder) ]] || fail "the packages were left on the board"
  SELFTEST_STATUS=1 exits_with 1 "$deploy" --report saved me@board debs
  has err 'the self-test failed'
  has saved '^the report$'
  REPORT='' exits_with 1 "$deploy" me@board debs
  has err 'left no report'
}

case_wrong_calls() {
  exits_with 2 "$deploy"
  exits_with 2 "$deploy" --fast me@board
  exits_with 2 "$deploy" me@board debs more
  exits_with 2 "$deploy" me@board --report
  has err '^Usage'
}

"case_$1"
