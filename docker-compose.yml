# nginx in front of two servers and one Redis. See docs/operating.md.
#
#   docker compose up --build --detach

x-locked-down: &locked-down
  restart: unless-stopped
  read_only: true
  tmpfs: [/tmp]
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  ulimits:
    nofile: 65536
  logging:
    driver: local # It rotates its files.

x-server: &server
  <<: *locked-down
  build: .
  init: true
  # Docker's default of 10 s would kill a server that is still sealing the rounds of your own games.
  stop_grace_period: 15s
  environment:
    KIBITZ_STORE: redis://redis:6379
    KIBITZ_TRUSTED_PROXIES: 172.29.84.10
    KIBITZ_PUBLIC_URL: ${KIBITZ_PUBLIC_URL:-}
    KIBITZ_TIME_ZONE: ${KIBITZ_TIME_ZONE:-}
    KIBITZ_WORKERS: ${KIBITZ_WORKERS:-}
    KIBITZ_NO_RATE_LIMITS: ${KIBITZ_NO_RATE_LIMITS:-}
  depends_on:
    redis:
      condition: service_healthy

services:
  nginx:
    <<: *locked-down
    image: nginx:1.28-alpine
    user: nginx
    entrypoint: [nginx, -p, /tmp, -e, stderr, -c, /etc/nginx/nginx.conf]
    volumes: ["./deploy/nginx.conf:/etc/nginx/nginx.conf:ro"]
    ports: ["${KIBITZ_PUBLISH:-8000}:8080"]
    networks:
      front:
        ipv4_address: 172.29.84.10
    healthcheck:
      test: [CMD, wget, -q, -O, /dev/null, "http://127.0.0.1:8080/healthz"]
      interval: 5s
    depends_on:
      server-1:
        condition: service_healthy
      server-2:
        condition: service_healthy

  # The addresses are fixed because nginx looks up a name only once, and a new container would get another.
  server-1:
    <<: *server
    networks:
      back:
      front:
        ipv4_address: 172.29.84.11

  server-2:
    <<: *server
    networks:
      back:
      front:
        ipv4_address: 172.29.84.12

  redis:
    <<: *locked-down
    image: redis:7.2-alpine
    user: redis
    command: [redis-server, /etc/redis.conf]
    volumes: ["./deploy/redis.conf:/etc/redis.conf:ro", "games:/data"]
    networks: [back]
    healthcheck:
      # While it loads its data it answers LOADING.
      test: [CMD-SHELL, "redis-cli ping | grep -q PONG"]
      interval: 2s
      start_period: 2m

networks:
  front:
    ipam:
      config:
        - subnet: 172.29.84.0/24
  back:
    internal: true

volumes:
  games:
