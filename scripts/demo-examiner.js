// Stands in for a model in the demo, with fixed answers. Polaris treats them as it would any agent's.
import { serve } from '../bench/acp.js';

const EXAM = `REQUIREMENT: Shipping is free from 50 up
TEST: exam.test.js > large
REQUIREMENT: An empty cart ships free
TEST: exam.test.js > empty
REQUIREMENT: Any other cart still costs 5
TEST: exam.test.js > small
FILE: exam.test.js
~~~js
const { shipping } = require('./shop.js');
const { equal } = require('node:assert');
const test = require('node:test');
test('large', () => equal(shipping(120), 0));
test('empty', () => equal(shipping(0), 0));
test('small', () => equal(shipping(1), 5));
~~~`;

await serve((prompt) => {
  if (prompt.startsWith('You are the reviewer')) return 'The task asks for that.\nVERDICT: FAIL';
  return prompt.includes('# The change') ? 'I found no fault.' : EXAM;
});
