# docker build -f docker/Dockerfile --target cpu -t termbank:cpu .
# docker build -f docker/Dockerfile --target gpu -t termbank:gpu .

FROM python:3.11-slim-bookworm AS base
ENV PIP_NO_CACHE_DIR=1 PYTHONUNBUFFERED=1 \
    TERMBANK_HOME=/data HF_HOME=/models NUMBA_CACHE_DIR=/models/numba
# New volumes take their owner from these folders.
RUN useradd --create-home --uid 1000 termbank && install -d -o termbank -g termbank /data /data/files /models
COPY requirements.txt /tmp/
EXPOSE 8000
ENTRYPOINT ["termbank"]
CMD ["serve", "--host", "0.0.0.0"]

FROM base AS wheel
COPY . /source
RUN pip wheel --no-deps --wheel-dir /wheel /source

# PyPI's torch brings the CUDA libraries; the host gives the driver.
FROM base AS gpu
RUN pip install -r /tmp/requirements.txt
RUN --mount=from=wheel,source=/wheel,target=/wheel pip install --no-deps /wheel/*.whl
ENV NVIDIA_DRIVER_CAPABILITIES=compute,utility
USER termbank
WORKDIR /home/termbank

FROM base AS cpu
RUN pip install --no-deps --index-url https://download.pytorch.org/whl/cpu "$(grep -o '^torch==[0-9.]*' /tmp/requirements.txt)" \
    && pip install -r /tmp/requirements.txt
RUN --mount=from=wheel,source=/wheel,target=/wheel pip install --no-deps /wheel/*.whl
USER termbank
WORKDIR /home/termbank
