import { createAdapter, type ModelAdapter, providers } from "glove-core";

/** The provider that WORKBENCH_PROVIDER names, or else the first of glove-core's whose API key is set. */
export function chosenProvider(): string | undefined {
  // AWS credentials are often set for other reasons, so Bedrock must be asked for by name.
  const hasKey = (variable: string): boolean => variable.endsWith("_API_KEY") && Boolean(process.env[variable]);
  return process.env.WORKBENCH_PROVIDER || Object.values(providers).find(({ envVar }) => hasKey(envVar))?.id;
}

export function providerModel(provider: string, { stream }: { stream: boolean }): ModelAdapter {
  const { WORKBENCH_MODEL: model, WORKBENCH_BASE_URL: baseURL } = process.env;
  return createAdapter({ provider, stream, maxTokens: 8192, model: model || undefined, baseURL: baseURL || undefined });
}
