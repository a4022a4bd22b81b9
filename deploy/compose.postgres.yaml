# PostgreSQL in place of SQLite.
services:
  app:
    environment:
      DATABASE_URL: postgres://wearables:${POSTGRES_PASSWORD:?Set POSTGRES_PASSWORD in deploy/.env}@postgres/wearables
    depends_on:
      postgres:
        condition: service_healthy

  postgres:
    # No newer than the pg_dump in the app's image.
    image: postgres:17
    restart: unless-stopped
    # By default a failed statement is logged with its values.
    command: postgres -c log_min_error_statement=panic -c log_error_verbosity=terse
    environment:
      POSTGRES_USER: wearables
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?Set POSTGRES_PASSWORD in deploy/.env}
    volumes:
      - postgres:/var/lib/postgresql/data
    healthcheck:
      test: [CMD, pg_isready, --host=127.0.0.1, --username=wearables]
      interval: 5s
      retries: 12

volumes:
  postgres:
