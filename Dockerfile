FROM python:3.11-slim-trixie AS build
WORKDIR /source
COPY . .
RUN deploy/build-venv.sh /opt/wearables-mcp

FROM python:3.11-slim-trixie
# For `backup` and `restore` on PostgreSQL.
RUN apt-get update \
    && apt-get install --yes --no-install-recommends postgresql-client \
    && rm -rf /var/lib/apt/lists/* \
    && useradd --uid 10001 --user-group --home-dir /data --no-create-home wearables \
    && install -d -o wearables -g wearables -m 0700 /data
COPY --from=build /opt/wearables-mcp /opt/wearables-mcp
ENV PATH=/opt/wearables-mcp/bin:$PATH DATA_DIR=/data
USER 10001:10001
WORKDIR /data
VOLUME /data
EXPOSE 8000
HEALTHCHECK --interval=30s --timeout=10s --start-period=60s \
    CMD ["python", "-c", "import http.client as h; c = h.HTTPConnection('127.0.0.1', 8000); c.request('GET', '/healthz'); exit(c.getresponse().status != 200)"]
ENTRYPOINT ["wearables-mcp"]
CMD ["serve", "--host", "0.0.0.0"]
