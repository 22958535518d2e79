# Two replicas on PostgreSQL, behind nginx. docs/deployment.md says how to start it.
x-replica: &replica
  build: .
  restart: unless-stopped
  stop_grace_period: 30s
  environment:
    TOOLWEIGHT_DB: postgres://toolweight@postgres/toolweight
    PGPASSWORD: ${POSTGRES_PASSWORD:?Set POSTGRES_PASSWORD}
  depends_on:
    postgres:
      condition: service_healthy

services:
  replica-1: *replica
  replica-2: *replica

  postgres:
    image: postgres:15
    restart: unless-stopped
    environment:
      POSTGRES_USER: toolweight
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?Set POSTGRES_PASSWORD}
    volumes:
      - postgres:/var/lib/postgresql/data
    healthcheck:
      # Over TCP, because the server that initialises the volume listens only on a socket.
      test: [CMD, pg_isready, --host=127.0.0.1, --username=toolweight]
      interval: 5s
      retries: 20

  balancer:
    image: nginx:stable
    restart: unless-stopped
    ports:
      - 127.0.0.1:4747:80
    configs:
      - source: balancer
        target: /etc/nginx/conf.d/default.conf
    depends_on:
      replica-1: { condition: service_healthy, restart: true }
      replica-2: { condition: service_healthy, restart: true }

configs:
  balancer:
    content: |
      upstream replicas {
        server replica-1:4747;
        server replica-2:4747;
        keepalive 32;
      }
      server {
        listen 80;
        client_max_body_size 0;
        large_client_header_buffers 4 256k;
        location / {
          proxy_pass http://replicas;
          proxy_http_version 1.1;
          proxy_connect_timeout 2s;
          proxy_read_timeout 10m;
          proxy_request_buffering off;
          proxy_set_header Connection "";
          proxy_set_header Host $$http_host;
          proxy_set_header X-Forwarded-For $$remote_addr;
        }
      }

volumes:
  postgres:
