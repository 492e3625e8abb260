import { createHash, timingSafeEqual } from "node:crypto";
import { Effect } from "effect";

interface RequestAuthorization {
  identifier: string;
  challenge: string;
  authorize(request: { path: string; authorization?: string | undefined }): Effect.Effect<boolean>;
}

const digest = (text: string): Buffer => createHash("sha256").update(text).digest();

/**
 * Admits the bearer token, the inspector's login, and the platform's health check, which has neither.
 * With no token and no password there is no authorizer, and Foundry then listens only on loopback.
 */
export function authorizer(variables: NodeJS.ProcessEnv): RequestAuthorization | undefined {
  const { FOUNDRY_TOKEN: token, FOUNDRY_DASHBOARD_USERNAME: user, FOUNDRY_DASHBOARD_PASSWORD: password } = variables;
  const accepted = [
    ...(token ? [`Bearer ${token}`] : []),
    ...(password ? [`Basic ${Buffer.from(`${user || "admin"}:${password}`).toString("base64")}`] : []),
  ].map(digest);
  if (accepted.length === 0) return undefined;
  return {
    identifier: "token-or-login",
    // A browser asks for a login only when it is challenged with Basic.
    challenge: password ? 'Basic realm="Analyst", charset="UTF-8"' : "Bearer",
    authorize: ({ path, authorization = "" }) =>
      Effect.succeed(path === "/health" || accepted.some((known) => timingSafeEqual(known, digest(authorization)))),
  };
}
