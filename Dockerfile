# docs/installing.md says how to use this image. With no command it serves the studies that are stored in /data.

FROM debian:bookworm-slim AS build
RUN apt-get update && apt-get install -y --no-install-recommends make
WORKDIR /src
COPY scripts/install-packages scripts/
RUN scripts/install-packages build
COPY . .
RUN make CFLAGS=-O2 LDFLAGS=-s

FROM debian:bookworm-slim
RUN apt-get update \
    && apt-get install -y --no-install-recommends \
        ca-certificates libcairo2 libcmark0.30.2 libcurl4 libdeflate0 libexpat1 libgif7 libglib2.0-0 libgnutls30 libgomp1 \
        libjansson4 libjpeg62-turbo liblapacke liblbfgs0 libmicrohttpd12 libnifticdf2 libopenblas0-openmp \
        libpng16-16 libsodium23 libsqlite3-0 libssl3 libwebp7 libwebpdemux2 libyaml-0-2 libzip4 zlib1g \
    && rm -rf /var/lib/apt/lists/* \
    && useradd --uid 10001 --user-group --home-dir /data --no-create-home --shell /usr/sbin/nologin tercet \
    && install -d -o tercet -g tercet -m 700 /data
COPY --from=build /src/build/tercet /usr/local/bin/tercet
COPY LICENSE /usr/share/doc/tercet/
USER 10001:10001
WORKDIR /data
# A missing library fails the build here, rather than the first start.
RUN tercet --version
VOLUME /data
EXPOSE 8421
ENTRYPOINT ["tercet"]
CMD ["serve", "--data", "/data", "--host", "0.0.0.0", "--port", "8421"]
