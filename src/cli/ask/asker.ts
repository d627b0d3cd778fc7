import { LimitError } from '../../core/errors.ts';
import { callModel } from '../../core/models/call.ts';
import { Conversation } from '../../core/models/conversation.ts';
import { schemaPrompt, schemaRetryPrompt } from '../../core/models/prompts.ts';
import { formatRoute } from '../../core/models/route.ts';
import type { AnswerSchema } from '../../core/models/schema.ts';
import type { Answer, ModelRequest, Route } from '../../core/models/types.ts';
import { inForeground } from '../../core/process/foreground.ts';
import { routeStage } from '../../core/routing/stage.ts';
import { routeTask } from '../../core/routing/task.ts';
import { oneLine } from '../../core/text/printable.ts';
import { listSome } from '../../core/text/units.ts';
import type { Context } from '../../core/context.ts';
import { terminalApprover } from '../approval.ts';
import type { CommandContext } from '../command.ts';
import { EXIT } from '../exit.ts';
import { type TurnFailure, TurnView } from '../views/turn.ts';
import type { AskFlags } from './manual.ts';
import { type Attachments, composeQuestion } from './question.ts';

/** Another place for a turn than the current folder, and what its files add to the result in JSON. */
interface Elsewhere {
  place: Pick<ModelRequest, 'folder' | 'env'>;
  result(): Promise<object>;
}

/** Puts messages to an agent as the flags say, and shows what comes back. */
export class Asker {
  private readonly view: TurnView;
  private conversation: Conversation | undefined;

  constructor(
    private readonly context: Context,
    private readonly session: CommandContext,
    private readonly flags: AskFlags,
    private agent: string | undefined,
    /** They go with the first message that is answered. */
    private attachments: Attachments | undefined,
    private readonly schema?: AnswerSchema,
  ) {
    this.view = new TurnView(
      session.terminal,
      flags.events ? 'events' : flags.json ? 'json' : flags.final || schema ? 'final' : 'text',
      flags.chat,
    );
  }

  /** Takes one turn, and gives the exit code that its ending calls for. */
  async ask(message: string, draft?: Elsewhere): Promise<number> {
    const { context, session, flags, view, attachments, schema } = this;
    const conversation = await this.openConversation();
    const { route, taskType } = this.choose(message, conversation?.route);
    const question = await composeQuestion(context, session, { message, attachments, withCode: flags.context });
    const request: ModelRequest = {
      ...question,
      prompt: schema ? `${question.prompt}\n\n${schemaPrompt(schema.schema)}` : question.prompt,
      system: flags.system,
      schema: schema?.schema,
      accepts: schema && ((text) => 'json' in schema.read(text)),
      route,
      taskType,
      stage: 'ask',
      folder: flags.bare ? undefined : context.cwd,
      ...draft?.place,
      policy: flags.policy,
      timeoutMs: flags.timeout,
      cache: flags.cache,
      keepOpen: flags.chat,
      approve: terminalApprover(session.terminal, view.breakLine),
      signal: session.signal,
      onEvent: view.show,
    };
    view.streams = session.terminal.stdout.isTerminal && (await inForeground());
    session.terminal.progress(`waiting for ${route.name}…`);
    const call = (prompt: string) =>
      (conversation?.ask({ ...request, prompt }) ?? callModel(context, { ...request, prompt })).catch(
        (error: unknown) => {
          view.fail(error);
          throw error;
        },
      );
    let answer = await call(request.prompt);
    let reading = schema?.read(answer.finalText);
    if (reading && 'problem' in reading && answer.stopReason === 'end_turn') {
      const first = answer;
      answer = await call(`${request.prompt}\n\n${schemaRetryPrompt(first.finalText, reading.problem)}`);
      answer = {
        ...answer,
        refused: [...first.refused, ...answer.refused],
        forbiddenWrites: [...first.forbiddenWrites, ...answer.forbiddenWrites],
      };
      reading = schema?.read(answer.finalText);
    }
    const objection =
      reading && 'problem' in reading
        ? `the answer does not fit the schema: ${reading.problem}`
        : this.objectionTo(answer);
    const fault = reading && 'problem' in reading ? 'schema' : 'strict';
    const failure = endingOf(answer) ?? (objection ? { fault, message: objection } : undefined);
    const typed = reading && { json: 'json' in reading && !objection ? reading.json : undefined };
    view.finish(answer, failure, typed, await draft?.result());
    this.attachments = undefined;
    const code = this.conclude(answer);
    if (objection) session.terminal.error(objection);
    return objection ? EXIT.no : code;
  }

  private objectionTo({ refused, forbiddenWrites, finalText }: Answer): string | undefined {
    if (!this.flags.strict) return undefined;
    if (refused.length > 0)
      return `a request was refused: ${listSome(refused.map(({ title }) => oneLine(title, 100)))}`;
    if (forbiddenWrites.length > 0) return `the policy did not allow the change to ${listSome(forbiddenWrites)}`;
    return finalText.trim() ? undefined : 'the answer is empty';
  }

  async close(): Promise<void> {
    await this.conversation?.close();
  }

  private async openConversation(): Promise<Conversation | undefined> {
    const { context, flags } = this;
    if (flags.session === undefined && !flags.chat) return undefined;
    this.conversation ??= await Conversation.open(context, {
      name: flags.session,
      summaryRoute: () => routeStage(context, 'summary')?.route,
      signal: this.session.signal,
      onEvent: this.view.show,
    });
    return this.conversation;
  }

  /** A conversation stays with whoever answered last, unless the command line names someone else. */
  private choose(prompt: string, last: Route | undefined): Pick<ModelRequest, 'route' | 'taskType'> {
    const agent = this.agent ?? (last && formatRoute(last));
    const { route, taskType, reason, scores } = routeTask(this.context, {
      prompt,
      agent,
      attachments: this.attachments?.paths,
    });
    if (!agent && Object.keys(scores).length > 1) this.view.note(oneLine(`asking ${route.name}: ${reason}`));
    this.agent = formatRoute(route);
    return { route: { name: route.name, model: this.flags.model ?? route.model }, taskType };
  }

  private conclude(answer: Answer): number {
    const { terminal } = this.session;
    const ending = endingOf(answer);
    if (ending?.fault === 'limit') throw new LimitError(ending.message);
    if (ending) terminal.warn(ending.message);
    else if (!answer.text.trim()) terminal.warn(`${answer.agent} ended its turn without a word`);
    if (answer.refused.length > 0 && !this.flags.bare && !this.flags.policy && !terminal.stderr.isTerminal) {
      this.view.note('Some requests were refused. --policy auto allows them, and --policy read allows reading.');
    }
    return ending ? EXIT.no : EXIT.ok;
  }
}

/** Why a turn stopped short of its end, if it did. */
function endingOf({ agent, stopReason }: Answer): TurnFailure | undefined {
  if (stopReason === 'end_turn') return undefined;
  if (stopReason === 'max_tokens')
    return { fault: 'limit', message: `${agent} reached its token limit, so the answer is cut short` };
  if (stopReason === 'max_turn_requests')
    return { fault: 'limit', message: `${agent} reached its limit of steps for one turn` };
  return { fault: 'refusal', message: `${agent} ${stopReason === 'refusal' ? 'refused' : 'gave up its turn'}` };
}
