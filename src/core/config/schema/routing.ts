import * as z from 'zod/mini';
import { STAGES, TASK_TYPES } from '../vocabulary.ts';
import { orEmpty, section, text } from './values.ts';

function eachOf<Schema extends z.ZodMiniType>(keys: readonly string[], schema: Schema) {
  return orEmpty(section(Object.fromEntries(keys.map((key) => [key, schema]))));
}

const routes = eachOf(['default', ...STAGES, ...TASK_TYPES], text);
const strengths = eachOf(TASK_TYPES, orEmpty(z.record(z.string(), z.number().check(z.gte(0), z.lte(100)))));

export const userRouting = { routes, strengths };

export const projectRouting = { routes, strengths, ownership: orEmpty(z.record(z.string(), text)) };
