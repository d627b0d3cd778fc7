import { modelChoices } from './choices.ts';
import { launch } from './launch.ts';
import { PRESETS } from './presets.ts';
import type { Agent } from './registry.ts';
import { Session } from './session.ts';
import { scratchPlace } from './placement.ts';

export interface Checkup {
  /** The name and version that the agent gives. */
  title: string | undefined;
  version: string | undefined;
  resume: boolean;
  images: boolean;
  /** Polaris can lend it its tools. The protocol has every agent take a local server, which a remote one can't reach. */
  tools: boolean;
  models: readonly string[];
}

/** Shakes hands and opens a session, which is where most agents find that they are signed out. No prompt is sent. */
export async function checkAgent(agent: Agent, signal: AbortSignal): Promise<Checkup> {
  const place = scratchPlace(agent);
  try {
    const connection = await launch(agent, place);
    const { abilities, offers } = await Session.open(connection, place, signal).finally(() => connection.close());
    return {
      title: abilities.name,
      version: abilities.version,
      resume: abilities.continuesBy !== undefined,
      images: abilities.images,
      tools: !agent.remote,
      models: modelChoices(offers)[0]?.values ?? [],
    };
  } finally {
    place.remove();
  }
}

/** What to tell of a preset's agent that is older than any that Polaris was tested with. */
export function ageWarning({ name, preset }: Agent, version: string | undefined): string | undefined {
  const number = /\d+\.\d+\.\d+/.exec(version ?? '')?.[0];
  if (!preset || !number) return undefined;
  const { oldestTested, install } = PRESETS[preset];
  if (number.localeCompare(oldestTested, 'en', { numeric: true }) >= 0) return undefined;
  return `${name} ${number} is older than ${oldestTested}, the oldest that Polaris was tested with. Update it: ${install}`;
}
