/** Something that the gate did not see. It fails nothing, and is said beside the verdict. */
export interface Gap {
  kind:
    | 'project-unchecked'
    | 'code-uncovered'
    | 'tests-unread'
    | 'tests-unknown'
    | 'base-unknown'
    | 'failures-ignored'
    | 'check-not-due'
    | 'stale-build'
    | 'no-change';
  message: string;
  paths: string[];
}
