FROM python:3.11-slim-bookworm AS build
COPY . /source
RUN python -m venv /opt/kith && /opt/kith/bin/pip install --no-cache-dir "/source[postgres]"

FROM python:3.11-slim-bookworm
# Pictures draw Latin, Greek and Cyrillic with matplotlib's own font. These cover names in other scripts.
RUN apt-get update \
    && apt-get install --yes --no-install-recommends fonts-noto-core fonts-noto-cjk \
    && rm -rf /var/lib/apt/lists/*
RUN useradd --uid 10001 --user-group --home-dir /data --shell /usr/sbin/nologin kith \
    && install -d -o kith -g kith -m 700 /data
COPY --from=build /opt/kith /opt/kith

# matplotlib's list of fonts stays out of the volume, where it would outlive the fonts of one image.
ENV PATH=/opt/kith/bin:$PATH \
    KITH_DATABASE_URL=sqlite:////data/kith.db \
    KITH_CACHE_FOLDER=/data/cache \
    KITH_SETTINGS=/data/kith.toml \
    MPLCONFIGDIR=/tmp/matplotlib
USER 10001:10001
WORKDIR /data
VOLUME /data
EXPOSE 8080

HEALTHCHECK --interval=30s --timeout=5s --start-period=120s \
    CMD ["python", "-c", "import http.client as h; c = h.HTTPConnection('127.0.0.1', 8080); c.request('GET', '/health'); exit(c.getresponse().status != 200)"]
ENTRYPOINT ["kith"]
# Loopback inside a container cannot be reached from outside it. `docker run --publish` decides who can connect.
CMD ["serve", "--http", "--host", "0.0.0.0"]
