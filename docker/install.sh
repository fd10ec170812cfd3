#!/usr/bin/env bash
# The steps of the Dockerfile, for Debian 12. Usage: install.sh system|wheel|cpu|languages|cuda|chartloom
set -euo pipefail
export DEBIAN_FRONTEND=noninteractive VIRTUAL_ENV=/opt/venv UV_NO_CACHE=1
export UV_COMPILE_BYTECODE=${UV_COMPILE_BYTECODE:-1}  # a pod cannot write it, and each worker would compile anew
uv=$VIRTUAL_ENV/bin/uv

debian() {
    apt-get update -qq
    apt-get install -qq --yes --no-install-recommends "$@"
    apt-get clean
    rm -rf /var/lib/apt/lists/*
}

case ${1:-} in
system)
    # KubeRay's probes use wget, and Playwright's driver libatomic.
    debian ca-certificates chromium fontconfig libatomic1 python3-venv wget \
        fonts-comic-neue fonts-crosextra-caladea fonts-crosextra-carlito fonts-dancingscript fonts-dejavu-core \
        fonts-dejavu-extra fonts-lato fonts-liberation fonts-noto-cjk \
        fonts-open-sans fonts-roboto-unhinted
    python3 -m venv $VIRTUAL_ENV
    $VIRTUAL_ENV/bin/pip install --quiet --no-cache-dir uv==0.14.0
    groupadd --gid 10001 chartloom
    useradd --uid 10001 --gid 10001 --create-home chartloom
    ;;
wheel)
    CHARTLOOM_ECHARTS_TARBALL=/source/echarts.tgz \
        $uv build --wheel --build-constraints /source/constraints.txt --out-dir /wheel /source
    ;;
cpu)
    debian libreoffice-{calc,draw,impress,writer}-nogui  # for the older Office formats
    $uv pip install -r /source/pyproject.toml --extra cluster --extra render --extra evaluate \
        -c /source/constraints.txt
    ;;
languages)
    debian r-base-core r-cran-ggplot2 r-cran-jsonlite \
        lmodern texlive-fonts-recommended texlive-latex-extra texlive-pictures
    ;;
cuda)
    debian g++ python3-dev  # Triton and DeepSpeed compile kernels at first use
    $uv pip install -r /source/pyproject.toml --extra cluster --extra render --extra train --extra vllm \
        --extra evaluate -c /source/constraints-cuda.txt
    # The wheels' toolkit, laid out as compilers expect it.
    ln -s $VIRTUAL_ENV/lib/python3.11/site-packages/nvidia/cu13 /usr/local/cuda
    ln -s lib /usr/local/cuda/lib64
    for library in /usr/local/cuda/lib/lib*.so.*; do
        [ -e "${library%%.so.*}.so" ] || ln -s "${library##*/}" "${library%%.so.*}.so"
    done
    ;;
chartloom)
    $uv pip install --no-deps /wheel/*.whl
    ;;
*)
    echo "Usage: $0 system|wheel|cpu|languages|cuda|chartloom" >&2
    exit 2
    ;;
esac
