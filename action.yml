name: Polaris QA
description: Runs the project's checks, and fails a change that breaks, removes, skips or weakens its tests.
inputs:
  base:
    description: What to compare with. By default it is what the pull request is merged into, or the commit before a push.
    default: ""
  only:
    description: The stages or checks to run.
    default: checks,guard
  prove:
    description: Set to true to gather evidence, or to require to fail a change that is not proven.
    default: "false"
  allow:
    description: Allowances, one a line, each as RULE[:PATH[:TEST]]=REASON.
    default: ""
  reports:
    description: Reports to write, one a line, each as FORMAT=FILE.
    default: ""
runs:
  using: composite
  steps:
    - name: Build Polaris
      shell: bash
      working-directory: ${{ github.action_path }}
      run: test -d dist || npm ci --no-audit --no-fund
    # A runner of your own is yours to set up.
    - name: Install the sandbox
      if: inputs.prove != 'false' && runner.os == 'Linux' && runner.environment == 'github-hosted'
      shell: bash
      run: |
        "$GITHUB_ACTION_PATH/scripts/bubblewrap.sh" || echo '::warning::bubblewrap could not be set up.'
    - name: Run the gate
      shell: bash
      env:
        QA_BASE: ${{ inputs.base }}
        EVENT_BASE: ${{ github.event.pull_request.base.sha || github.event.merge_group.base_sha || github.event.before }}
        EVENT_HEAD: ${{ github.event.pull_request.head.sha }}
        QA_ONLY: ${{ inputs.only }}
        QA_PROVE: ${{ inputs.prove }}
        QA_ALLOW: ${{ inputs.allow }}
        QA_REPORTS: ${{ inputs.reports }}
      run: |
        flags=(--only "$QA_ONLY" --format 'text,github' --report "markdown=$GITHUB_STEP_SUMMARY")
        # A pull request is checked out as a merge, whose first parent may be newer than the event's base.
        if [[ $EVENT_HEAD && $(git rev-parse --quiet --verify 'HEAD^2') == "$EVENT_HEAD" ]]; then EVENT_BASE='HEAD^1'; fi
        base=${QA_BASE:-$EVENT_BASE}
        # The first push of a branch has only zeros before it.
        if [[ $base == *[!0]* ]]; then flags+=(--base "$base"); fi
        case $QA_PROVE in true) flags+=(--prove) ;; require) flags+=(--require-proof) ;; esac
        while read -r line; do if [[ $line ]]; then flags+=(--allow "$line"); fi; done <<<"$QA_ALLOW"
        while read -r line; do if [[ $line ]]; then flags+=(--report "$line"); fi; done <<<"$QA_REPORTS"
        "$GITHUB_ACTION_PATH/bin/polaris-qa" "${flags[@]}"
