import type { Route } from './types.ts';

/** Reads `NAME` or `NAME/MODEL`. A model's own name may hold slashes. */
export function parseRoute(text: string): Route {
  const [name = '', ...rest] = text.trim().split('/');
  const model = rest.join('/');
  return model ? { name, model } : { name };
}

export function formatRoute({ name, model }: Route): string {
  return model ? `${name}/${model}` : name;
}
