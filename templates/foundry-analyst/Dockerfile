FROM node:22-bookworm-slim

# LibreOffice draws the old Office formats, and very long Word files, for the agent to look at. All else works without it.
RUN apt-get update \
  && apt-get install -y --no-install-recommends tini libreoffice-writer libreoffice-calc libreoffice-impress \
  && rm -rf /var/lib/apt/lists/*

WORKDIR /app
COPY package*.json ./
COPY vendor vendor
RUN npm install --omit=dev && npm cache clean --force
COPY . .
RUN mkdir -p /data .foundry && chown node:node /data .foundry

USER node
ENV NODE_ENV=production DATA_DIR=/data
EXPOSE 4141
ENTRYPOINT ["tini", "--"]
CMD ["node_modules/.bin/glove", "foundry", "start", "--host", "0.0.0.0", "--port", "4141"]
