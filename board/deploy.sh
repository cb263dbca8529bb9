#!/usr/bin/env bash
# Installs Rowflow's packages on a board over ssh, tests them there, and brings the report back.
source "$(dirname "$0")/../scripts/lib/common.sh"

usage() {
  cat <<'USAGE'
Usage: deploy.sh [--full] [--managed] [--report FILE] [USER@]HOST [PACKAGE_DIR]

  PACKAGE_DIR        The .deb files (build/cross/TARGET/packages, for the board's release)
  --full, --managed  Go to rowflow-selftest
  --report FILE      Where to save its report (build/rowflow-selftest.txt, whose older
                     reports get numbers)

The exit status is 1 if anything failed, the self-test included, and 2 for a wrong call.
USAGE
}

wrong_call() {
  usage >&2
  exit 2
}

operands=()
selftest=rowflow-selftest
report=$build_dir/rowflow-selftest.txt
backup=numbered # Nobody named the default, and it may be another board's.
while (($#)); do
  case $1 in
  --full | --managed) selftest+=" $1" ;;
  --report)
    (($# > 1)) || wrong_call
    report=$2
    backup=none
    shift
    ;;
  -h | --help) usage && exit ;;
  -* | '') wrong_call ;;
  *) operands+=("$1") ;;
  esac
  shift
done
((${#operands[@]} == 1 || ${#operands[@]} == 2)) || wrong_call
host=${operands[0]}
mkdir -p "$(dirname "$report")"

# All calls share one connection, so that a password is asked for once.
work=$(mktemp -d)
connection=(-x -o ControlMaster=auto -o "ControlPath=$work/ssh" -o ControlPersist=60
  -o ServerAliveInterval=30)
# on_board [SSH_OPTION] COMMAND
on_board() { ssh "${connection[@]}" "${@:1:$#-1}" -- "$host" "${@: -1}"; }

clean_up() {
  [[ -z ${remote:-} ]] || on_board -n "rm -rf $remote" || true
  ssh "${connection[@]}" -O exit -- "$host" 2>/dev/null || true
  rm -rf "$work"
}
trap clean_up EXIT

# The target of `./run cross` whose packages install on this distribution and release.
target_for() {
  case $1-$2 in
  ubuntu-20.04) echo jetpack5 ;;
  ubuntu-22.04) echo jetpack6 ;;
  ubuntu-24.04) echo jetpack7 ;;
  ubuntu-24.10 | ubuntu-2[5-9].* | ubuntu-[3-9][0-9].*) echo aarch64 ;;
  debian-1[2-9] | debian-[2-9][0-9] | debian-) echo aarch64 ;; # Testing has no number.
  *) return 1 ;;
  esac
}

check_packages() {
  local file name version made_for seen=' '
  for file in "${files[@]}"; do
    [[ ! $file -ef $report ]] || fail "will not overwrite $report with the report: it is a package"
    name=$(dpkg-deb --field "$file" Package) || fail "$file is not a package"
    version=$(dpkg-deb --field "$file" Version)
    made_for=$(dpkg-deb --field "$file" Architecture)
    [[ $made_for == "$architecture" || $made_for == all ]] ||
      fail "${file##*/} is for $made_for, but $host is $architecture"
    [[ $version == *"~$target" || ($target == jetpack7 && $version == *~aarch64) ]] ||
      fail "${file##*/} is not for $target, which $host needs for its $system $release." \
        "Make those packages with: ./run cross $target"
    [[ $seen != *" $name "* ]] || fail "$packages has two versions of $name. Remove one"
    seen+="$name "
  done
  [[ $seen == *" rowflow-selftest "* ]] || fail "$packages lacks the package rowflow-selftest"
}

# A login script may print too, so each answer is the last line.
# shellcheck disable=SC2016 # The board expands it.
answer=$(on_board -n '. /etc/os-release && echo "$(dpkg --print-architecture),$ID,$VERSION_ID"') ||
  fail "cannot ask $host for its release"
IFS=, read -r architecture system release <<<"${answer##*$'\n'}"
target=$(target_for "$system" "$release") ||
  fail "$host runs $system $release. There are packages for Ubuntu 20.04, 22.04 and 24.04" \
    "(JetPack 5, 6 and 7), newer ones, and Debian 12 and newer"

packages=${operands[1]:-$build_dir/cross/$target/packages}
files=("$packages"/*.deb)
[[ -e ${files[0]} ]] || fail "there are no packages in $packages. Make them with: ./run cross $target"
check_packages

say "Copying ${#files[@]} packages for $target to $host"
answer=$(on_board -n 'mktemp -d /tmp/rowflow.XXXXXX') || fail "cannot make a folder on $host"
remote=$(grep -Ex '/tmp/rowflow\.[[:alnum:]]+' <<<"${answer##*$'\n'}") ||
  fail "cannot make a folder on $host"
tar -C "$packages" -chf - -- "${files[@]##*/}" | on_board "tar -C $remote -xof -" ||
  fail "cannot copy the packages to $host"

say "Installing them"
terminal=-n
[[ ! -t 0 ]] || terminal=-t # For sudo's password.
# apt reads files as a user of its own. A board with no network may have the dependencies already,
# and a new build has the old one's version.
on_board "$terminal" "cd $remote && chmod -R a+rX . &&
  if [ \$(id -u) = 0 ]; then sudo=; else sudo=sudo; fi && { \$sudo apt-get update -qq || true; } &&
  \$sudo apt-get install --yes --no-remove --reinstall --allow-downgrades ./*.deb" ||
  fail "cannot install the packages on $host"

say "Running $selftest"
status=0
on_board -n "$selftest --report $remote/report.txt >/dev/null" || status=$?
on_board -n "test -s $remote/report.txt && cat $remote/report.txt" >"$work/report" ||
  fail "the self-test left no report on $host (exit status $status)"
[[ $backup == none || ! -f $report ]] || cp --force --backup=$backup -- "$report" "$report"
tee "$report" <"$work/report"
((status == 0)) || fail "the self-test failed on $host. The report is in $report"
say "The report is in $report"
