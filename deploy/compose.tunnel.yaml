# A Cloudflare Tunnel in place of Caddy. It opens no ports.
services:
  caddy:
    profiles: [unused]

  tunnel:
    image: cloudflare/cloudflared:latest
    restart: unless-stopped
    # Below "fatal", it logs the URL of each failed request, which can hold a key.
    command: tunnel --no-autoupdate --loglevel fatal run
    environment:
      TUNNEL_TOKEN: ${TUNNEL_TOKEN:?Set TUNNEL_TOKEN in deploy/.env}
