# docker build --target cpu --tag chartloom:0.1.0-cpu .      The other targets are `languages` and `cuda`.
ARG DEBIAN=debian:12.12-slim
ARG NODE=node:22.20.0-bookworm-slim

FROM ${NODE} AS echarts
WORKDIR /echarts
# The package's build checks the version and the checksum.
RUN npm pack echarts@6.1.0 --ignore-scripts && mv echarts-*.tgz echarts.tgz

FROM ${DEBIAN} AS system
ENV PATH=/opt/venv/bin:/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin \
    LANG=C.UTF-8 RAY_USAGE_STATS_ENABLED=0 HF_HUB_DISABLE_TELEMETRY=1 DO_NOT_TRACK=1
COPY docker/install.sh /usr/local/sbin/install-chartloom
RUN install-chartloom system
WORKDIR /home/chartloom
CMD ["chartloom", "--help"]

FROM system AS wheel
COPY --from=echarts /echarts/echarts.tgz /source/
COPY pyproject.toml hatch_build.py constraints.txt README.md LICENSE /source/
COPY lib /source/lib
COPY jobs /source/jobs
RUN install-chartloom wheel

# Libraries come before the code, so that a new commit changes only a small last layer.
FROM system AS cpu-libraries
COPY pyproject.toml constraints.txt /source/
RUN install-chartloom cpu

FROM cpu-libraries AS cpu
COPY --from=wheel /wheel /wheel
RUN install-chartloom chartloom
USER 10001:10001

# With R and LaTeX, for the jobs that run plotting scripts.
FROM cpu-libraries AS languages
RUN install-chartloom languages
COPY --from=wheel /wheel /wheel
RUN install-chartloom chartloom
USER 10001:10001

# CUDA and its compiler come as wheels and the driver from the node, so all targets share one Python, as Ray requires.
FROM system AS cuda
COPY pyproject.toml docker/constraints-cuda.txt /source/
RUN install-chartloom cuda
# `chart2code --language` runs each script beside the model that wrote it.
RUN install-chartloom languages
ENV CUDA_HOME=/usr/local/cuda NVIDIA_DRIVER_CAPABILITIES=compute,utility VLLM_NO_USAGE_STATS=1 \
    PATH=${PATH}:/usr/local/cuda/bin:/usr/local/nvidia/bin LD_LIBRARY_PATH=/usr/local/nvidia/lib64
COPY --from=wheel /wheel /wheel
RUN install-chartloom chartloom
USER 10001:10001
