# In this folder: echo TERCET_DOMAIN=study.example.org >.env && docker compose up -d
name: tercet
services:
  tercet:
    build: ../..
    # Only Caddy can reach it, since it publishes no port.
    command: >-
      serve --data /data --host 0.0.0.0 --backups /data/backups
      --url https://${TERCET_DOMAIN:?give the name of your site} --proxy 172.29.84.0/24
    volumes:
      - data:/data
    ulimits:
      nofile: 65536
    stop_grace_period: 30s
    restart: unless-stopped

  caddy:
    image: caddy:2
    environment:
      TERCET_DOMAIN: ${TERCET_DOMAIN}
      TERCET_UPSTREAM: tercet:8421
    ports:
      - "80:80"
      - "443:443"
    volumes:
      - ../Caddyfile:/etc/caddy/Caddyfile:ro
      - certificates:/data
    restart: unless-stopped

networks:
  default:
    ipam:
      config:
        - subnet: 172.29.84.0/24

volumes:
  data:
  certificates:
