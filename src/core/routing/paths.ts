const MAX_PATH_LENGTH = 300;

const SEPARATORS = /[\s"'`<>,;|=]+/;
const FILE_NAME = /\.[a-z][a-z\d]{0,9}$|^(Dockerfile|Containerfile|Makefile|Jenkinsfile|Gemfile|Procfile|Justfile)$/i;
/** Written like files, but they are not. */
const LOOKALIKES = /^(e\.g|i\.e|(node|next|nuxt|vue|react|three|d3|chart|express|nest|ember|alpine)\.js)$|:\/\//i;

/** The words of a prompt that look like files or folders, each once, in order. */
export function mentionedPaths(prompt: string): string[] {
  const words = prompt.split(SEPARATORS).filter((word) => word.length <= MAX_PATH_LENGTH && /[./]|file/.test(word));
  const paths = words.map(withoutPunctuation).filter((word) => /\w\/|\/\w/.test(word) || FILE_NAME.test(word));
  return [...new Set(paths.filter((path) => !LOOKALIKES.test(path)))];
}

/** Takes off what prose and stack traces put around a path: `(./src/app.ts:12:3).` */
function withoutPunctuation(word: string): string {
  return word
    .replace(/\]\(.*/, '')
    .replace(/^[([{*@]+/, '')
    .replace(/[)\]}*.:!?]+$/, '')
    .replace(/(:\d+|#L\d+|\(\d+).*$/, '')
    .replace(/^\.\//, '');
}
