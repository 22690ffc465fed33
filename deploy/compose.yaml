# Kitebase on PostgreSQL and Redis. docs/deployment.md has the steps.

name: kitebase

x-kitebase: &kitebase
  build: ..
  env_file: .env
  environment:
    DATABASE_URL: postgres://kitebase:${POSTGRES_PASSWORD:?Set it in deploy/.env}@postgres/kitebase
    REDIS_URL: redis://redis:6379/0
  volumes:
    - home:/data
  init: true
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]

x-service: &service
  <<: *kitebase
  restart: unless-stopped
  # A mail that is under way gets 30 seconds. Docker's default of 10 would leave its fate unknown.
  stop_grace_period: 40s
  depends_on:
    migrate:
      condition: service_completed_successfully
    redis:
      condition: service_healthy

services:
  migrate:
    <<: *kitebase
    command: [migrate, --no-input]
    healthcheck:
      disable: true
    depends_on:
      postgres:
        condition: service_healthy

  web:
    <<: *service
    ports:
      - 127.0.0.1:8000:8000

  worker:
    <<: *service
    command: [worker]
    healthcheck:
      disable: true
    deploy:
      replicas: 2

  postgres:
    image: postgres:15
    restart: unless-stopped
    environment:
      POSTGRES_USER: kitebase
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD}
    volumes:
      - database:/var/lib/postgresql/data
    healthcheck:
      # Over TCP: while it sets itself up, it already answers on its socket.
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, kitebase]
      interval: 5s
      retries: 24

  redis:
    image: redis:7
    restart: unless-stopped
    command: [redis-server, --save, ""]
    healthcheck:
      test: [CMD, redis-cli, ping]
      interval: 5s

volumes:
  database:
  home:
