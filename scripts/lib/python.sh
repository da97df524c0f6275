# shellcheck shell=bash
source scripts/lib/packages.sh

# Runs Python with the packages that FOLDER/requirements.txt names. Each folder has an environment of its own, so that
# several can be installed at once.
# usage: python_with FOLDER ARGUMENT...
python_with() {
    local environment="target/python/$1"
    if [[ ! -x $environment/bin/pip ]]; then
        install_packages python3-venv
        python3 -m venv "$environment"
    fi
    "$environment/bin/pip" install --quiet --disable-pip-version-check --requirement "$1/requirements.txt"
    "$environment/bin/python" -B "${@:2}"
}
