FROM node:22-bookworm-slim AS build
WORKDIR /app
COPY . .
# `npm ci` also builds the command and the pages.
RUN npm ci && npm prune --omit=dev --ignore-scripts

FROM node:22-bookworm-slim
WORKDIR /app
COPY --from=build /app/package.json ./
COPY --from=build /app/node_modules node_modules
COPY --from=build /app/db/migrations db/migrations
COPY --from=build /app/dist dist
COPY --from=build /app/web web
RUN ln -s /app/dist/cli/main.js /usr/local/bin/toolweight && install -d -o node -g node /data
USER node
ENV TOOLWEIGHT_HOST=0.0.0.0 TOOLWEIGHT_DB=/data/toolweight.db
VOLUME /data
EXPOSE 4747
HEALTHCHECK --interval=15s --timeout=15s --start-period=30s \
  CMD ["node", "-e", "fetch('http://127.0.0.1:4747/healthz').then((answer) => process.exit(answer.ok ? 0 : 1))"]
ENTRYPOINT ["toolweight"]
CMD ["serve"]
