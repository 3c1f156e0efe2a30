# With the App's settings in deploy/.env: docker compose --file deploy/compose.yaml up --detach
name: superpattern

x-service: &service
  build:
    context: ..
    dockerfile: deploy/Dockerfile
  env_file: .env
  environment:
    REDIS_URL: redis://redis:6379
  depends_on:
    redis:
      condition: service_healthy
  init: true
  restart: unless-stopped
  stop_grace_period: 30s
  mem_limit: 512m
  read_only: true
  tmpfs: [/tmp]
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]

services:
  web:
    <<: *service
    command: [superpattern, serve, --no-worker]
    ports: ["127.0.0.1:8000:8000"] # for a proxy on this machine that terminates TLS

  worker:
    <<: *service
    command: [superpattern, worker]

  redis:
    image: redis:8-alpine
    command: [redis-server, --appendonly, "yes", --maxmemory-policy, noeviction]
    volumes: ["store:/data"]
    restart: unless-stopped
    healthcheck:
      test: [CMD, redis-cli, ping]
      interval: 5s

volumes:
  store:
