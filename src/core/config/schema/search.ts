import * as z from 'zod/mini';
import { orEmpty, section } from './values.ts';

export const projectSearch = {
  index: orEmpty(section({ drift_threshold: z.number().check(z.gte(0), z.lte(100)) })),
};
