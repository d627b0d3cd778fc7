import * as z from 'zod/mini';
import { STAGES, TASK_TYPES } from '../vocabulary.ts';
import { orEmpty, section, text } from './values.ts';

const routes = orEmpty(section(Object.fromEntries(['default', ...STAGES, ...TASK_TYPES].map((key) => [key, text]))));

export const userRouting = { routes };

export const projectRouting = { routes, ownership: orEmpty(z.record(z.string(), text)) };
