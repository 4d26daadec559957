# docs/reference/deployment.md explains this file, and the settings that it reads from .env.
name: baobian

x-baobian: &baobian
  build: .
  restart: unless-stopped
  init: true
  env_file: .env
  environment:
    DATABASE_URL: postgres://baobian:${POSTGRES_PASSWORD:?}@database/baobian
    CELERY_BROKER_URL: redis://broker/0
    BAOBIAN_SECRET_KEY: ${BAOBIAN_SECRET_KEY:?}
    BAOBIAN_FILES: ${BAOBIAN_FILES:-/files}
    BAOBIAN_ALLOWED_HOSTS: ${BAOBIAN_ALLOWED_HOSTS:-localhost}
  volumes: [files:/files]
  depends_on:
    database: {condition: service_healthy}
    broker: {condition: service_started}
  healthcheck: {disable: true}

services:
  migrate:
    <<: *baobian
    command: [baobian, migrate]
    restart: on-failure
  web:
    <<: *baobian
    command: [baobian, web, --host, 0.0.0.0]
    ports: ["${BAOBIAN_LISTEN:-127.0.0.1:8000}:8000"]
    healthcheck: {disable: false}
  quick:
    <<: *baobian
    command: [baobian, worker, quick]
  models:
    <<: *baobian
    command: [baobian, worker, models, neural]
  sweeper:
    <<: *baobian
    command: [baobian, sweeper]
  database:
    image: postgres:17
    restart: unless-stopped
    shm_size: 256m
    environment:
      POSTGRES_USER: baobian
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?}
    volumes: [database:/var/lib/postgresql/data]
    healthcheck:
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, baobian]
      interval: 5s
  broker:
    image: redis:7
    restart: unless-stopped
    command: [redis-server, --save, ""]

volumes:
  database:
  files:
