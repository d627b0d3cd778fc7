import { InputError } from '../core/errors.ts';
import { shellWord } from '../core/text/printable.ts';
import { loadAll } from './catalogue.ts';
import type { Manual } from './command.ts';
import { spelling } from './flags.ts';

type Commands = (readonly [name: string, manual: Manual])[];

const SHELLS = new Map([
  ['bash', bash],
  ['zsh', (commands: Commands) => `autoload -U +X bashcompinit && bashcompinit\n${bash(commands)}`],
  ['fish', fish],
]);

export async function completionScript(shell = ''): Promise<string> {
  const render = SHELLS.get(shell);
  if (!render) throw new InputError('completion needs a shell', `Use one of: ${[...SHELLS.keys()].join(', ')}.`);
  return render(await loadAll());
}

function bash(commands: Commands): string {
  const names = commands.map(([name]) => name);
  const cases = commands.flatMap(([name, { flags, actions = {} }]) => {
    const all = Object.entries(flags);
    const words = [...Object.keys(actions), ...all.map(([key, flag]) => spelling(key, flag)), '--help'];
    return [
      ...all.flatMap(([key, { value, offers = [] }]) =>
        value ? [`${name}:--${key}) words='${offers.join(' ')}' ;;`] : [],
      ),
      `${name}:*) words='${words.join(' ')}' ;;`,
    ];
  });
  return `_polaris() {
  local name=\${COMP_WORDS[0]##*/} words=
  if [[ $name != polaris ]]; then name=\${name#polaris-}
  elif ((COMP_CWORD > 1)); then name=\${COMP_WORDS[1]}
  fi
  case $name:\${COMP_WORDS[COMP_CWORD-1]} in
    polaris:*) words='${names.join(' ')} completion' ;;
    completion:*) words='${[...SHELLS.keys()].join(' ')}' ;;
    ${cases.join('\n    ')}
  esac
  COMPREPLY=($(compgen -W "$words" -- "\${COMP_WORDS[COMP_CWORD]}"))
}
complete -o default -F _polaris polaris ${names.map((name) => `polaris-${name}`).join(' ')}`;
}

function fish(commands: Commands): string {
  const lines = commands.flatMap(([name, { summary, flags, actions = {} }]) => {
    const entries = [
      ...Object.entries(actions).map(([action, meaning]) => `-f -a ${action} -d ${shellWord(meaning)}`),
      ...Object.entries(flags).map(([key, flag]) => {
        const value = flag.offers ? ` -x -a '${flag.offers.join(' ')}'` : flag.value ? ' -r' : '';
        return `-l ${spelling(key, flag).slice(2)}${value} -d ${shellWord(flag.describe)}`;
      }),
    ];
    return [
      `complete -c polaris -f -n __fish_use_subcommand -a ${name} -d ${shellWord(summary)}`,
      ...entries.map((entry) => `complete -c polaris -n '__fish_seen_subcommand_from ${name}' ${entry}`),
      ...entries.map((entry) => `complete -c polaris-${name} ${entry}`),
    ];
  });
  return lines.join('\n');
}
