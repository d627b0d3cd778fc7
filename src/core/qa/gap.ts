/** Something that the gate did not see. It is said beside the verdict, which only `base-not-run` lowers. */
export interface Gap {
  kind:
    | 'project-unchecked'
    | 'code-uncovered'
    | 'tests-unread'
    | 'tests-unknown'
    | 'base-unknown'
    | 'base-not-run'
    | 'failures-ignored'
    | 'check-not-due'
    | 'narrowed'
    | 'failure-unexplained'
    | 'files-rewritten'
    | 'stale-build'
    | 'check-not-run'
    | 'no-change';
  message: string;
  paths: string[];
}
