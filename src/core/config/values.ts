import * as z from 'zod/mini';
import { parseDuration } from '../text/units.ts';

/** A map whose keys are all optional and all known. */
export function section<Shape extends z.core.$ZodLooseShape>(shape: Shape) {
  return z.partial(z.strictObject(shape));
}

/** A key with nothing under it, as when its entries are commented out, is an empty map. */
export function orEmpty<Schema extends z.ZodMiniType>(schema: Schema) {
  return z.pipe(
    z.transform((value): unknown => value ?? {}),
    schema,
  );
}

export const text = z.string().check(z.minLength(1));

/** YAML reads `8080` and `true` as other types, but an argument or a variable means them as text. */
export const word = z.pipe(z.union([z.string(), z.number(), z.boolean()]), z.transform(String));

/** `90`, `30m` or `8h`, as milliseconds. */
export const duration = z.pipe(
  z.pipe(word, z.transform(parseDuration)),
  z.number('must be a length of time\nWrite seconds, or a number with a unit: 90, 30m, 8h, 7d.'),
);

export const count = z.int().check(z.positive());

/** `qa.allow`: findings of the guard that a person accepts. */
export const allowances = z.array(
  z.strictObject({ rule: text, path: z.optional(text), test: z.optional(text), reason: text }),
);
