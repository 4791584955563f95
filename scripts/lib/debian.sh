# shellcheck shell=bash source-path=scripts/lib
# Unpacks Debian packages into build/debian/ without installing them: another architecture's
# libraries would upgrade this machine's libc, and a kernel would change how it boots.
source "$(dirname "${BASH_SOURCE[0]}")/common.sh"

# shellcheck disable=SC2034
bochs_packages=(bochs bochs-term bochsbios vgabios isolinux syslinux-common xorriso cpio)

# run_private_apt ARCHITECTURE TYPE COMMAND...: apt-get or apt-cache on this machine's Debian
# mirrors, with lists of its own. TYPE is deb or deb-src.
run_private_apt() {
  local state=$root/build/debian/apt-$1-$2
  local options=(-o "Dir::Etc::SourceList=$state/sources.list" -o Dir::Etc::SourceParts=-
    -o "Dir::State::Lists=$state/lists" -o Dir::State::Status=/dev/null -o "Dir::Cache=$state"
    -o "APT::Architecture=$1" -o "APT::Architectures=$1" -o "APT::Sandbox::User=$(id -un)")
  if [[ ! -e $state/updated ]]; then
    mkdir -p "$state/lists/partial"
    # shellcheck disable=SC2016
    apt-get indextargets --no-release-info --format '$(REPO_URI) $(RELEASE) $(COMPONENT)' \
      'Identifier: Packages' 'Component: main' | sort -u |
      awk -v type="$2" -v release="$(. /etc/os-release && echo "$VERSION_CODENAME")" \
        '$2 ~ "^" release "(-updates|-security)?$" && $1 ~ /\/debian(-security)?\/$/ {
           print type, "[signed-by=/usr/share/keyrings/debian-archive-keyring.gpg]", $0 }' \
        >"$state/sources.list"
    [[ -s $state/sources.list ]] || exit_with_error "this step needs Debian's package mirrors"
    apt-get -qq "${options[@]}" update --error-on=any >&2 ||
      exit_with_error "could not list Debian's packages"
    touch "$state/updated"
  fi
  "$3" "${options[@]}" "${@:4}"
}

# unpack_packages NAME ARCHITECTURE PACKAGE...: into build/debian/NAME.
unpack_packages() (
  local directory=$root/build/debian/$1 file
  [[ -d $directory ]] && return
  rm -rf "$directory.partial" && mkdir -p "$directory.partial" && cd "$directory.partial" || return
  run_private_apt "$2" deb apt-get -qq download "${@:3}"
  for file in *.deb; do dpkg-deb --extract "$file" . && rm "$file"; done
  mv "$directory.partial" "$directory"
)

# unpack_source PACKAGE: its patched source, into build/debian/PACKAGE.
unpack_source() (
  local directory=$root/build/debian/$1
  [[ -d $directory ]] && return
  install_packages dpkg-dev
  rm -rf "$directory.partial" && mkdir -p "$directory.partial" && cd "$directory.partial" || return
  run_private_apt "$(dpkg --print-architecture)" deb-src apt-get -qq source "$1"
  mv ./*/ "$directory" && rm -r "$directory.partial"
)
