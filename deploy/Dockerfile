# From the repository's root: docker build --file deploy/Dockerfile --tag superpattern .
FROM python:3.11-slim

WORKDIR /src
COPY requirements.txt ./
RUN pip install --no-cache-dir --requirement requirements.txt \
    && useradd --uid 10001 --no-log-init --create-home superpattern \
    && install --directory --owner superpattern --mode 700 /data
COPY pyproject.toml README.md LICENSE ./
COPY bot bot
COPY rules_store rules_store
RUN pip install --no-cache-dir --no-deps .

USER 10001
WORKDIR /data
ENV SUPERPATTERN_DATA_DIR=/data PORT=8000
VOLUME /data
EXPOSE 8000
CMD ["superpattern", "serve"]
