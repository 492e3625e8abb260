import { createHash, timingSafeEqual } from "node:crypto";
import { Effect } from "effect";

interface RequestAuthorization {
  identifier: string;
  challenge: string;
  authorize(request: { path: string; authorization?: string | undefined }): Effect.Effect<boolean>;
}

const digest = (text: string): Buffer => createHash("sha256").update(text).digest();

/** Admits requests that carry the token, and the platform's health check, which has none. */
export function bearerToken(token: string): RequestAuthorization {
  return {
    identifier: "bearer-token",
    challenge: "Bearer",
    authorize: ({ path, authorization }) =>
      Effect.succeed(path === "/health" || timingSafeEqual(digest(authorization ?? ""), digest(`Bearer ${token}`))),
  };
}
