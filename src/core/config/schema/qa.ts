import * as z from 'zod/mini';
import { orEmpty, section, word } from './values.ts';

export const qaSettings = { qa: orEmpty(section({ checks: orEmpty(z.record(z.string(), word)) })) };
