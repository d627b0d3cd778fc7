import type { SessionReply } from './replies.ts';

/** A setting that an agent offers for a session, and the request that changes it. */
export interface SessionChoice {
  current?: string;
  values: readonly string[];
  request(value: string): [method: string, params: object];
}

/** The modes in which agents ask before they act, the strictest first. */
const ASKING_MODES = ['read-only', 'default', 'ask'];

/** The request that makes the agent ask before it acts, if it has a mode for that. */
export function askingModeRequest(session: SessionReply): [method: string, params: object] | undefined {
  const choice: SessionChoice | undefined = session.modes
    ? {
        values: session.modes.availableModes.map(({ id }) => id),
        request: (modeId) => ['session/set_mode', { modeId }],
      }
    : configOption(session, 'mode');
  const mode = ASKING_MODES.find((each) => choice?.values.includes(each));
  return mode === undefined ? undefined : choice?.request(mode);
}

/** Each way in which the agent lets a model be chosen. The stable one is first. */
export function modelChoices(session: SessionReply): SessionChoice[] {
  const { models } = session;
  const older: SessionChoice | undefined = models && {
    current: models.currentModelId,
    values: models.availableModels.map(({ modelId }) => modelId),
    request: (modelId) => ['session/set_model', { modelId }],
  };
  return [configOption(session, 'model'), older].filter((choice) => choice !== undefined);
}

function configOption({ configOptions }: SessionReply, category: string): SessionChoice | undefined {
  const option = configOptions?.find((each) => (each.category ?? each.id) === category);
  return (
    option && {
      current: option.currentValue,
      values: (option.options ?? [])
        .flatMap((each) => ('value' in each ? each : each.options))
        .map(({ value }) => value),
      request: (value) => ['session/set_config_option', { configId: option.id, value }],
    }
  );
}
