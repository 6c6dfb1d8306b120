# Secrets come from docker/.env, which you make: see docs/deployment.md.
name: termbank

x-termbank: &termbank
  image: termbank:cpu
  init: true
  restart: unless-stopped
  environment:
    DATABASE_URL: postgres://termbank:${POSTGRES_PASSWORD:?set it in docker/.env}@postgres:5432/termbank
    REDIS_URL: redis://:${REDIS_PASSWORD:?set it in docker/.env}@redis:6379/0
    TERMBANK_URL: ${TERMBANK_URL:-}
    TERMBANK_ENCODER: ${TERMBANK_ENCODER:-}
    TERMBANK_TIME_ZONE: ${TERMBANK_TIME_ZONE:-}
    TERMBANK_OIDC_ISSUER: ${TERMBANK_OIDC_ISSUER:-}
    TERMBANK_OIDC_CLIENT_ID: ${TERMBANK_OIDC_CLIENT_ID:-}
    TERMBANK_OIDC_CLIENT_SECRET: ${TERMBANK_OIDC_CLIENT_SECRET:-}
    TERMBANK_LLM_URL: ${TERMBANK_LLM_URL:-}
    TERMBANK_LLM_MODEL: ${TERMBANK_LLM_MODEL:-}
    TERMBANK_LLM_KEY: ${TERMBANK_LLM_KEY:-}
    TERMBANK_LLM_SECONDS: ${TERMBANK_LLM_SECONDS:-}
    TERMBANK_API_RATE: ${TERMBANK_API_RATE:-}
    TERMBANK_STALE_SECONDS: ${TERMBANK_STALE_SECONDS:-}
  volumes:
    - data:/data
    - models:/models

x-worker: &worker
  <<: *termbank
  pull_policy: never
  depends_on:
    web: {condition: service_healthy}
  healthcheck:
    test: [CMD, termbank, worker, --check]
    interval: 60s
    timeout: 30s
    start_period: 60s

services:
  web:
    <<: *termbank
    # The workers use this image too. Builds that run at once cannot share its name.
    build: {context: .., dockerfile: docker/Dockerfile, target: cpu}
    command: [serve, --host, 0.0.0.0, --port, "8000", --no-workers]
    ports:
      - 127.0.0.1:8000:8000
    depends_on:
      postgres: {condition: service_healthy}
      redis: {condition: service_healthy}
    healthcheck:
      test: [CMD, python, -c, "import urllib.request; urllib.request.urlopen('http://127.0.0.1:8000/health/ready')"]
      interval: 10s
      timeout: 5s
      start_period: 120s

  short-worker:
    <<: *worker
    command: [worker, --queue, short]

  model-worker:
    <<: *worker
    command: [worker, --queue, gpu]

  postgres:
    image: postgres:17
    restart: unless-stopped
    shm_size: 256m
    environment:
      POSTGRES_USER: termbank
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?set it in docker/.env}
    volumes:
      - postgres:/var/lib/postgresql/data
    healthcheck:
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, termbank]
      interval: 5s

  # Redis only carries the news that a job waits, so it keeps nothing on disk.
  redis:
    image: redis:7.2
    restart: unless-stopped
    command: [redis-server, --save, "", --requirepass, "${REDIS_PASSWORD:?set it in docker/.env}"]
    environment:
      REDISCLI_AUTH: ${REDIS_PASSWORD:?set it in docker/.env}
    healthcheck:
      test: [CMD-SHELL, redis-cli ping | grep -q PONG]
      interval: 5s

volumes:
  data:
  models:
  postgres:
