# The API, workers, Redis and PostgreSQL on one host. See docs/operations.md.
name: awen

x-redis-password: &redis-password ${REDIS_PASSWORD:?Set it in .env to a long random string}
x-postgres-password: &postgres-password ${POSTGRES_PASSWORD:?Set it in .env to a long random string}

x-queue: &queue
  AWEN_REDIS_URL: redis://redis:6379/0
  REDIS_PASSWORD: *redis-password

x-awen: &awen
  build:
    context: .
    dockerfile: deploy/Dockerfile
  init: true
  restart: unless-stopped
  stop_grace_period: 20s
  read_only: true
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]

services:
  api:
    <<: *awen
    environment:
      <<: *queue
      AWEN_DATABASE_URL: postgresql://awen@postgres:5432/awen
      PGPASSWORD: *postgres-password  # Outside the URL, it needs no encoding.
      AWEN_ADMIN_KEY: ${AWEN_ADMIN_KEY:?Set it in .env to a long random string}
      AWEN_LOG_LEVEL:
      AWEN_PUBLIC_URL:
      AWEN_RATE_LIMIT:
      AWEN_WEBHOOK_ALLOW:
      AWEN_WEBHOOK_KEY:
      FORWARDED_ALLOW_IPS:
    ports: ["${API_ADDRESS:-127.0.0.1:8000}:8000"]
    networks: [default, database, queue]
    volumes: ["uploads:/tmp"]
    depends_on:
      postgres: {condition: service_healthy}
      redis: {condition: service_started}
    healthcheck:
      test: [CMD, python, -c, "import http.client as h; c = h.HTTPConnection('127.0.0.1:8000'); c.request('GET', '/readyz'); exit(c.getresponse().status != 200)"]
      interval: 10s
      timeout: 5s
      start_period: 60s

  worker:
    <<: *awen
    command: [awen-worker]
    environment: *queue
    networks: [queue]
    deploy:
      replicas: 2
    depends_on:
      redis: {condition: service_healthy}
    healthcheck:
      test: [CMD, entrypoint.sh, python, -c, "import os, redis; redis.from_url(os.environ['AWEN_REDIS_URL']).ping()"]
      interval: 30s
      timeout: 10s
      start_period: 30s

  # Redis holds nothing that cannot be lost, so it saves nothing.
  redis:
    image: redis:7-alpine
    command: [redis-server, --save, "", --requirepass, *redis-password]
    environment:
      REDISCLI_AUTH: *redis-password
    restart: unless-stopped
    networks: [queue]
    healthcheck:
      test: [CMD, redis-cli, -e, ping]
      interval: 5s
      timeout: 3s

  postgres:
    image: postgres:15
    environment:
      POSTGRES_USER: awen
      POSTGRES_PASSWORD: *postgres-password
    restart: unless-stopped
    stop_grace_period: 60s
    shm_size: 256mb
    networks: [database]
    volumes: ["postgres:/var/lib/postgresql/data"]
    healthcheck:
      # Over TCP, because the server that first sets the database up listens only on a socket.
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, awen]
      interval: 5s
      timeout: 3s
      start_period: 60s

networks:
  database: {internal: true}
  queue: {internal: true}

volumes:
  postgres:
  uploads:
