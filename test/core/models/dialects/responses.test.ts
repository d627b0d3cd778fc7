import { expect, test } from 'vitest';
import { responses } from '../../../../src/core/models/dialects/responses.ts';

const whole = (...content) => ({ status: 'completed', error: null, output: [{ type: 'message', content }] });
const cut = (reason) => ({ type: 'response.incomplete', response: { incomplete_details: { reason } } });

test.each([
  ['a whole reply', whole({ type: 'output_text', text: 'Hi' }), { text: 'Hi', stopReason: 'end_turn' }],
  ['a whole refusal', whole({ type: 'refusal', refusal: 'No' }), { text: 'No', stopReason: 'refusal' }],
  ['a streamed refusal', { type: 'response.refusal.delta', delta: 'No' }, { text: 'No', stopReason: 'refusal' }],
  ['thinking', { type: 'response.reasoning_summary_text.delta', delta: 'Hm' }, { thinking: 'Hm' }],
  ['the limit of tokens', cut('max_output_tokens'), { stopReason: 'max_tokens' }],
  ['an unknown ending', cut('new'), { failure: 'it stopped for the reason "new"' }],
  ['an error', { type: 'error', code: 'server_error', message: 'Oh' }, { failure: 'server_error: Oh' }],
  [
    'a failed response',
    { type: 'response.failed', response: { error: { code: 'server_error', message: 'Oh' } } },
    { failure: 'server_error: Oh' },
  ],
  ["another API's reply", { choices: [] }, undefined],
])('%s is read', (_, data, delta) => {
  expect(responses.read(data, undefined)).toEqual(delta);
});
