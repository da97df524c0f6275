# shellcheck shell=bash

# On Debian and Ubuntu, installs those of the packages given that are missing. Elsewhere it only names them.
install_packages() {
    if ! command -v dpkg-query >/dev/null; then
        echo "Not installing anything here. What is needed is what Debian calls: $*"
        return
    fi
    local package missing=() as_root=()
    for package in "$@"; do
        dpkg-query -W -f='${Status}' "$package" 2>/dev/null | grep -q 'ok installed' || missing+=("$package")
    done
    ((${#missing[@]})) || return 0
    echo "These packages are needed, and will now be installed: ${missing[*]}"
    ((EUID == 0)) || as_root=(sudo)
    "${as_root[@]}" apt-get update -qq
    "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "${missing[@]}"
}
