FROM python:3.11-slim

WORKDIR /app
COPY requirements.txt .
RUN pip install --no-cache-dir --requirement requirements.txt
COPY . .
RUN pip install --no-cache-dir --no-deps . \
    && useradd --system --uid 10001 wearables \
    && install -d -o wearables -m 0700 /data

USER wearables
ENV DATA_DIR=/data
VOLUME /data
EXPOSE 8000
ENTRYPOINT ["wearables-mcp"]
CMD ["serve", "--host", "0.0.0.0"]
