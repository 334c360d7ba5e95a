# Forge on a host of its own, at https://$FORGE_DOMAIN/forge/. `make up COMPOSE_FILE=compose.standalone.yaml` starts it.
name: forge

services:
  forge:
    extends:
      file: compose.yaml
      service: forge
    ports: !reset []
    networks: !override [default]
    environment: !override
      FORGE_ENV: production
      API_KEY_REQUIRED: "true"
      PORT: "8000"
      # Docker takes the network's addresses from these, and only Caddy shares it.
      FORGE_TRUSTED_PROXIES: ${FORGE_TRUSTED_PROXIES:-10.0.0.0/8,172.16.0.0/12,192.168.0.0/16}

  caddy:
    image: caddy:2
    restart: unless-stopped
    depends_on: [forge]
    ports:
      - "80:80"
      - "443:443"
      - "443:443/udp"
    volumes:
      - ./Caddyfile:/etc/caddy/Caddyfile:ro
      - certificates:/data
    environment:
      FORGE_DOMAIN: ${FORGE_DOMAIN:-localhost}
      CADDY_OPTIONS: ${CADDY_OPTIONS:-}
    cap_drop: [ALL]
    cap_add: [NET_BIND_SERVICE]
    security_opt:
      - no-new-privileges:true
    logging:
      driver: local

volumes:
  data:
  certificates:
