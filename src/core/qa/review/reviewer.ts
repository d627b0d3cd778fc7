import { findAgent } from '../../agents/registry.ts';
import type { Policy } from '../../config/vocabulary.ts';
import { UnavailableError } from '../../errors.ts';
import { parseRoute } from '../../models/route.ts';
import type { Route } from '../../models/types.ts';
import { configuredRoutes, obstacleTo, unavailable } from '../../routing/routes.ts';
import { routeStage, type StageRoute } from '../../routing/stage.ts';
import type { Context } from '../../context.ts';
import type { GateRequest } from '../request.ts';

export interface Reviewer {
  route: Route;
  /** Someone asked for this review, by a flag or a route. */
  isWanted: boolean;
  /** Undefined for a provider, which has no tools. */
  policy: Policy | undefined;
}

/** Undefined if nobody is at hand for a review that nobody asked for. */
export function chooseReviewer(context: Context, request: GateRequest): Reviewer | undefined {
  const isAbsent = request.reviewIsOptional && !request.reviewer && !routeStage(context, 'review');
  return isAbsent ? undefined : chooseAgent(context, request, 'review');
}

/** An exam that has no route of its own is set by the reviewer. */
export function chooseAgent(context: Context, request: GateRequest, stage: 'exam' | 'review'): Reviewer {
  const { reviewer, authors, reviewIsOptional, policy, examStep } = request;
  const isApart = stage === 'exam' && !examStep && configuredRoutes(context.config, stage).length > 0;
  const choice = reviewer && !isApart ? named(context, reviewer) : routeStage(context, stage, { avoid: authors });
  if (!choice) {
    throw new UnavailableError(
      `no agent is at hand to ${stage === 'exam' ? 'examine' : 'review'} the change`,
      'Install or enable one: see polaris-agents list.',
    );
  }
  const agent = findAgent(context.config, choice.route.name);
  const granted = agent && (policy ?? agent.policy);
  // Nobody is there to be asked, and a reviewer that can't read is of little use.
  return {
    route: choice.route,
    isWanted: choice.routed || !reviewIsOptional,
    policy: granted === 'ask' ? 'read' : granted === 'auto' && request.isSandboxed ? 'sandbox' : granted,
  };
}

function named({ config }: Context, text: string): StageRoute {
  const choice = { route: parseRoute(text), source: 'the review' };
  const obstacle = obstacleTo(config, choice);
  if (obstacle) throw unavailable(choice, obstacle);
  return { route: choice.route, routed: true };
}
