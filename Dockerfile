FROM golang:1.26 AS build
# Lets go fetch the patch release that go.mod asks for.
ENV GOTOOLCHAIN=auto
WORKDIR /src
COPY go.mod go.sum ./
RUN go mod download
COPY . .
RUN CGO_ENABLED=0 go build -trimpath -ldflags="-s -w" -o werkbank .
RUN mkdir /empty

# The binary alone: docker build --target slim
FROM scratch AS slim
COPY --from=build /etc/ssl/certs/ca-certificates.crt /etc/ssl/certs/
COPY --from=build --chown=65532:65532 /empty /data
COPY --from=build --chown=65532:65532 /empty /tmp
COPY --from=build /src/werkbank /werkbank
USER 65532:65532
ENV WERKBANK_ADDR=0.0.0.0:8080 WERKBANK_DATA=/data XDG_CACHE_HOME=/data/cache
VOLUME /data
EXPOSE 8080
HEALTHCHECK --interval=30s --timeout=10s --start-period=10s CMD ["/werkbank", "health"]
ENTRYPOINT ["/werkbank"]

# The default: with LibreOffice for old formats, and tesseract for scans.
FROM debian:bookworm-slim
ARG OCR_PACKAGES="tesseract-ocr-eng tesseract-ocr-deu"
RUN apt-get update \
	&& apt-get install -y --no-install-recommends ca-certificates tini fonts-dejavu-core \
		libreoffice-writer-nogui libreoffice-calc-nogui libreoffice-impress-nogui tesseract-ocr $OCR_PACKAGES \
	&& rm -rf /var/lib/apt/lists/* \
	&& groupadd --gid 65532 werkbank \
	&& useradd --uid 65532 --gid 65532 --no-create-home --home-dir /data werkbank \
	&& install -d -o werkbank -g werkbank /data
COPY --from=build /src/werkbank /werkbank
USER 65532:65532
ENV WERKBANK_ADDR=0.0.0.0:8080 WERKBANK_DATA=/data XDG_CACHE_HOME=/data/cache
VOLUME /data
EXPOSE 8080
HEALTHCHECK --interval=30s --timeout=10s --start-period=10s CMD ["/werkbank", "health"]
# tini reaps the processes of a LibreOffice that was stopped at a limit.
ENTRYPOINT ["/usr/bin/tini", "--", "/werkbank"]
