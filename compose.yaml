# Forge on the mesh. `make up` makes the network and a key, and starts it. See docs/deploy.md.
name: forge

services:
  forge:
    build:
      context: .
      args: [GO_IMAGE, NODE_IMAGE, BASE_IMAGE, EXTRA_PACKAGES, OSV_URL]
    restart: unless-stopped
    ports:
      - "8002:8000"
    networks: [friday_mesh]
    volumes:
      - data:/data
    env_file:
      - path: .env
        required: false
    environment:
      # .env cannot change these, so with no key Forge refuses to start.
      FORGE_ENV: production
      API_KEY_REQUIRED: "true"
      PORT: "8000"
      # A peer that .env sets to nothing is not contacted.
      FRIDAY_URL: ${FRIDAY_URL-http://friday:10000}
      INFERENCE_URL: ${INFERENCE_URL-http://inference:8000}
      MEMORA_URL: ${MEMORA_URL-http://memora:8000}
      INTELX_URL: ${INTELX_URL-http://intelx:8000}
      FUTURIS_URL: ${FUTURIS_URL-http://futuris:8000}
      CORTEX_URL: ${CORTEX_URL-http://cortex:8000}
      SENTINEL_URL: ${SENTINEL_URL-http://sentinel:8000}
      STRATEX_URL: ${STRATEX_URL-http://stratex:8000}
    cap_drop: [ALL]
    security_opt:
      - no-new-privileges:true
      # The sandbox's `namespaces` tier needs the next three. Without them it falls back on `landlock`.
      - seccomp=./deploy/seccomp.json
      # The kernel mounts no fresh /proc while parts of the container's own are masked.
      - systempaths=unconfined
      # Where AppArmor is on, docker-default denies mount. Load deploy/apparmor.profile, and set this to `forge`.
      - apparmor=${FORGE_APPARMOR:-docker-default}
    logging:
      driver: local # it rotates, which Docker's default does not

networks:
  friday_mesh:
    external: true

volumes:
  data:
