# From the repository's root: docker build --file deploy/Dockerfile --tag superpattern .
FROM python:3.11-slim

WORKDIR /src
COPY pyproject.toml requirements.txt README.md LICENSE ./
COPY bot bot
COPY rules_store rules_store
# As constraints, the pins bring in no test tools.
RUN pip install --no-cache-dir --constraint requirements.txt . \
    && useradd --create-home superpattern \
    && install --directory --owner superpattern --mode 700 /data

USER superpattern
WORKDIR /data
ENV SUPERPATTERN_DATA_DIR=/data PORT=8000
VOLUME /data
EXPOSE 8000
CMD ["superpattern", "serve"]
