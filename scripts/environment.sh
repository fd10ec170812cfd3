# Sourced by the other scripts: moves to the project's root, and defines how .venv is made.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/.."

# Installs the project, with the given extras, at the versions in constraints.txt. Does nothing when that is done.
make_venv() {
    local extras=${1:-} python stamp
    if ! .venv/bin/python -m pip --version >/dev/null 2>&1; then
        for python in "${PYTHON:-python3}" python3.13 python3.12 python3.11 ""; do
            [ -n "$python" ] || { echo "Chartloom needs Python 3.11 or later; set PYTHON to one." >&2; exit 1; }
            "$python" -c 'import sys; sys.exit(sys.version_info < (3, 11))' 2>/dev/null && break
        done
        "$python" -m venv --clear .venv
    fi
    stamp=".venv/installed-$extras-$(cat pyproject.toml constraints.txt <(pwd) | cksum | cut -d' ' -f1)"
    if [ ! -e "$stamp" ]; then
        echo "Installing Chartloom into .venv, which takes a few minutes the first time." >&2
        .venv/bin/python -m pip install --quiet --disable-pip-version-check \
            --constraint constraints.txt --editable ".${extras:+[$extras]}"
        rm -f ".venv/installed-$extras-"*
        touch "$stamp"
    fi
    export PATH="$PWD/.venv/bin:$PATH"
}
