import { isAlias } from '../code/chain.ts';
import { type Code, code, findAll, isBinding, part, stringOf } from '../code/code.ts';
import type { SourceFile } from '../languages/parse.ts';
import { stemOf } from '../paths.ts';

/** The bindings at a file's top level, by name. What it exports by default has the empty name. */
function bindingsOf({ root }: SourceFile): Map<string, Code> {
  const bindings = new Map<string, Code>();
  const collect = (node: Code) => {
    if (isBinding(node)) bindings.set(part(node, 0).name.replace(/^exports$/, ''), part(node, 1));
    else if (node.kind === 'function') bindings.set(node.name, node);
    else if (node.kind === 'list') bindings.set('', node);
    else if (/^(block|other|definition)$/.test(node.kind)) node.parts.forEach(collect);
  };
  collect(root);
  return bindings;
}

/**
 * Puts in the place of an import what it stands for, if that is in another changed file and is a mark
 * or has the name of one of the framework's functions.
 */
export function linkImports(file: SourceFile, files: readonly SourceFile[]): SourceFile {
  const links = new Map<Code, Code>();
  for (const binding of findAll(file.root, (node) => isBinding(node) && part(node, 1).kind === 'import')) {
    const [{ name: local }, imported] = [part(binding, 0), part(binding, 1)];
    const source = stringOf(part(imported, 0))?.split(/[./]/) ?? [];
    const home = files.find(
      (other) => other !== file && other.dialect === file.dialect && source.includes(stemOf(other.path)),
    );
    if (!home) continue;
    const bindings = bindingsOf(home);
    const isBuiltIn = file.dialect.builtIn.test(local);
    const value = bindings.get(imported.name.split('.').at(-1) ?? '') ?? (isBuiltIn ? bindings.get('') : undefined);
    if (!value || !(isBuiltIn || (isAlias(value) && value.kind !== 'name'))) continue;
    const inHome = (node: Code) =>
      node.kind === 'name' && bindings.get(node.name)?.kind === 'import' ? bindings.get(node.name) : undefined;
    links.set(imported, replace(value, inHome, binding.offset));
  }
  return links.size === 0 ? file : { ...file, root: replace(file.root, (node) => links.get(node)) };
}

function replace(node: Code, replacement: (node: Code) => Code | undefined, offset?: number): Code {
  if (node.parts.length === 0 && node.kind !== 'name') return node;
  const parts = () => node.parts.map((each) => replace(each, replacement, offset));
  return replacement(node) ?? { ...node, ...code(node.kind, node.name, parts(), offset ?? node.offset) };
}
