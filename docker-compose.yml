# docker compose run --rm yoink extract --xpath '//main//a' http://demo:8080/
# docs/docker.md describes each service. None publishes a port.

x-image: &image
  build: .
  cap_drop: [ALL]
  security_opt:
    # Docker's default profile denies the user namespaces that Chromium's sandbox is made of.
    - seccomp=./docker/seccomp.json
    - no-new-privileges:true
  stop_grace_period: 30s

x-writer: &writer
  <<: *image
  # Root only until the entrypoint has become a plain user who can write to ./out.
  user: "0:0"
  cap_add: [CHOWN, SETUID, SETGID]
  volumes:
    - ./out:/out
    - ${JOB:-./docker/job.yaml}:/etc/yoink/job.yaml:ro
  depends_on:
    demo: {condition: service_healthy}

x-often: &often
  interval: 2s
  timeout: 5s
  retries: 30

x-checkpoint: &checkpoint postgres://yoink@postgres/yoink?sslmode=disable

services:
  demo:
    <<: *image
    command: [serve-demo, --listen, ":8080", /srv/demo]
    healthcheck:
      <<: *often
      test: [CMD, bash, -c, "exec 3<>/dev/tcp/127.0.0.1/8080"]

  # "docker compose run" starts a service whatever its profile. The profiles keep "up" from starting them all.
  yoink:
    <<: *writer
    profiles: [command]

  job:
    <<: *writer
    profiles: [job]
    command: [crawl, --config, /etc/yoink/job.yaml, --log-format, json]

  # It refuses to start without YOINK_TOKEN. Other containers reach it at http://api:3002.
  api:
    <<: *image
    profiles: [api]
    command: [serve, --listen, ":3002", --data, /data, --log-format, json]
    environment:
      YOINK_TOKEN: ${YOINK_TOKEN:-}
      YOINK_ALLOW_PRIVATE: ${YOINK_ALLOW_PRIVATE:-}
    volumes:
      - jobs:/data
    restart: on-failure:5
    healthcheck:
      <<: *often
      test: [CMD, bash, -c, "exec 3<>/dev/tcp/127.0.0.1/3002 && printf 'GET /healthz HTTP/1.0\\r\\n\\r\\n' >&3 && grep -q '^HTTP/1.. 200' <&3"]

  chromium:
    <<: *image
    profiles: [sidecar]
    entrypoint: [tini, -g, --, chromium-headless-shell]
    command:
      - --remote-debugging-port=9222
      - --user-data-dir=/tmp/profile
      - --disable-dev-shm-usage
      - --disable-gpu
      - --disable-background-networking
      - --disable-component-update
      - --disable-sync
      - --disable-quic
      - --no-first-run
      - about:blank
    healthcheck:
      <<: *often
      test: [CMD, bash, -c, "exec 3<>/dev/tcp/127.0.0.1/9222"]

  remote:
    <<: *writer
    profiles: [sidecar]
    # Chromium binds its debugging port to loopback alone, so this service shares its network.
    network_mode: service:chromium
    environment:
      YOINK_BROWSER_URL: http://127.0.0.1:9222
    depends_on:
      demo: {condition: service_healthy}
      chromium: {condition: service_healthy}

  postgres:
    image: docker.io/library/postgres:17-bookworm
    profiles: [cluster]
    environment:
      POSTGRES_USER: yoink
      # PostgreSQL refuses to start without one. Requiring it here, with ":?", would stop every other service too.
      POSTGRES_PASSWORD: ${PGPASSWORD:-}
    volumes:
      - database:/var/lib/postgresql/data
    healthcheck:
      <<: *often
      # Over TCP, since the server that sets the database up answers on the socket too.
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, yoink]

  crawl:
    <<: *writer
    profiles: [cluster]
    command: [crawl, --config, /etc/yoink/job.yaml, --checkpoint, *checkpoint, --log-format, json]
    environment:
      PGPASSWORD: ${PGPASSWORD:-}
      YOINK_RESUME: ${YOINK_RESUME:-}
    depends_on:
      demo: {condition: service_healthy}
      postgres: {condition: service_healthy}

  worker:
    <<: *image
    profiles: [cluster]
    command: [worker, --checkpoint, *checkpoint, --log-format, json]
    environment:
      PGPASSWORD: ${PGPASSWORD:-}
    restart: on-failure:5
    healthcheck:
      test: [CMD, bash, -c, "exec 3<>/dev/tcp/postgres/5432"]
      interval: 10s
      timeout: 5s
    depends_on:
      postgres: {condition: service_healthy}
      crawl: {condition: service_started}

  s3:
    image: quay.io/minio/minio:RELEASE.2025-01-20T14-49-07Z
    profiles: [nightly]
    # MinIO takes a folder for a bucket. With no password, it would fall back to a well-known one.
    entrypoint:
      - sh
      - -c
      - ': "$${MINIO_ROOT_PASSWORD:?set S3_PASSWORD}"; mkdir -p /data/crawls && exec minio server --quiet /data'
    environment:
      MINIO_ROOT_USER: yoink
      MINIO_ROOT_PASSWORD: ${S3_PASSWORD:-}
      MINIO_BROWSER: "off"
      MINIO_UPDATE: "off"
    volumes:
      - objects:/data
    healthcheck:
      <<: *often
      test: [CMD, bash, -c, "exec 3<>/dev/tcp/127.0.0.1/9000"]

  # Each day has a folder of its own. A second run on the same day goes on where the first one ended.
  nightly:
    <<: *image
    profiles: [nightly]
    entrypoint:
      - sh
      - -c
      - 'day=s3://crawls/$$(date +%F); YOINK_CHECKPOINT=$$day/job.db YOINK_OUTPUT=$$day/books.jsonl exec entrypoint "$$@"'
      - nightly
    command: [crawl, --config, /etc/yoink/job.yaml, --resume, --max-time, 4h, --metrics-addr, ":9090", --log-format, json]
    environment:
      AWS_ENDPOINT_URL: http://s3:9000
      AWS_ACCESS_KEY_ID: yoink
      AWS_SECRET_ACCESS_KEY: ${S3_PASSWORD:-}
    volumes:
      - ${JOB:-./docker/job.yaml}:/etc/yoink/job.yaml:ro
    depends_on:
      demo: {condition: service_healthy}
      s3: {condition: service_healthy}

volumes:
  jobs:
  objects:
  database:
