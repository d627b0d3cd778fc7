import { expect, test } from 'vitest';
import { readRequest } from '../../../src/core/task/request.ts';
import { COMMENTS, ISSUE } from '../../support/forge.ts';

// As gh 2.102 and glab 1.91 print them, without some fields.
const GH_JSON =
  '{"body":"It gives 6.\\r\\n","comments":[{"author":{"login":"m"},"body":"Worse for 4."}],"title":"Triple"}';
const GLAB_JSON = '{"iid":12,"description":"It gives 6.","title":"Triple","Notes":[{"body":"Worse for 4."}]}';
const GLAB = `title:\tTriple\nstate:\topen\nassignees:\t\n--\nIt gives 6.\r\n\n--\ncomments/notes:\n\nm commented\nWorse for 4.\n`;

test.each([GH_JSON, GLAB_JSON, GLAB])(
  "a ticket keeps its title and its comments beside the user's words: %s",
  (given) => {
    const { title, text } = readRequest('Only in lib.js', given);
    expect(title).toBe('Triple');
    expect(text).toMatch(/^Only in lib\.js\n\nIt gives 6\.\n[^]*Worse for 4\./);
  },
);

test("a ticket's fields follow its body, without the empty ones", () => {
  expect(readRequest('', ISSUE).text).toMatch(/^<!-- Say[^]*\n\nstate:\tOPEN\n[^]*comments:\t0\nnumber:\t12$/);
});

test.each([
  ['comments', COMMENTS, 'Please add b as well.'],
  ['a body alone', '{"body":"It gives 6.\\nNot 9."}', 'It gives 6.'],
  ['a text that quotes a title', '# Parse this\ntitle:\tOther\n--\n', 'Parse this'],
])('the first line is the title of %s', (_what, given, title) => {
  expect(readRequest('', given).title).toBe(title);
});
